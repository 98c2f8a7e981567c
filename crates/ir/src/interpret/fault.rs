//! The ways in which a run can stop before its end.

use std::io;

use crate::ids::Span;

/// Why a run stopped early.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// An integer was divided by zero, for a quotient or a remainder.
    #[error("division by zero")]
    DivisionByZero,
    /// The name or array element that is spelled here was needed, and had no value.
    #[error(
        "`{0}` is undefined here: on the path that the run took, no value was assigned to it or to what it was copied from"
    )]
    Undefined(String),
    /// The run took more steps than this, and may never end.
    #[error("the run went past its limit of {0} steps")]
    StepLimit(u64),
    /// The program leaves open something that the run needs, such as the value of `?`.
    #[error("cannot decide {0}")]
    Undecidable(String),
    /// The program did something that has no meaning, such as using freed memory, or it ran out of room.
    #[error("{0}")]
    Invalid(String),
    /// The arguments do not fit the parameters of the function that was to be run.
    #[error("{0}")]
    Arguments(String),
    /// What the program printed could not be written.
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
}

/// A fault, with its place in the source.
#[derive(Debug, thiserror::Error)]
#[error("{fault}")]
#[non_exhaustive]
pub struct RunError {
    /// What went wrong.
    pub fault: Fault,
    /// The instruction that was running, or the function if none had started.
    pub span: Span,
    /// How many steps the run had taken.
    pub steps: u64,
}
