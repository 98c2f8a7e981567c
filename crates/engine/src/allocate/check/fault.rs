//! The ways in which an allocation can be wrong.

use phiscope_ir::Span;

use crate::base::refusal::Refusal;

#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    /// A phi is left, or a machine's constraint is not met.
    #[error("{0}")]
    Malformed(String),
    #[error("`{0}` is one register too many")]
    TooManyRegisters(String),
    #[error("the parameters are not as many as they were")]
    ParametersChanged,
    #[error("this instruction has gone, or has left its place")]
    InstructionLost,
    #[error("this instruction has become another")]
    InstructionChanged,
    #[error("an instruction that is no move, store, reload or jump has been added to {0}")]
    InstructionAdded(String),
    #[error("a value is spilled to an element of `{0}` that the program can see")]
    SlotNotPrivate(String),
    #[error("control leaves {0} for other blocks than it did")]
    EdgeChanged(String),
    #[error("{place} may not hold {value} here")]
    WrongValue { place: String, value: String },
}

impl Fault {
    pub(super) fn at(self, span: Span) -> Refusal {
        Refusal::from(self).at(span)
    }
}

impl From<Fault> for Refusal {
    fn from(fault: Fault) -> Refusal {
        Refusal::new(format!("the allocation is wrong: {fault}"), "this is a bug in phiscope; please report it")
    }
}
