//! The table of passes, which feeds the page, `--passes` and the tests.

use phiscope_ir::{Function, Span, Violation, verify_ssa};

use crate::{Form, Tracer, Walk, mem2reg, ssa};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pass {
    Ssa,
    Mem2Reg,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// Left out, each pass takes its usual form.
    pub form: Option<Form>,
    pub walk: Walk,
}

/// Why a pass does not apply. The function is unchanged.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{reason}")]
#[non_exhaustive]
pub struct Refusal {
    pub reason: String,
    pub hint: &'static str,
    pub span: Span,
}

impl Pass {
    pub const ALL: &[Pass] = &[Pass::Ssa, Pass::Mem2Reg];

    pub fn id(self) -> &'static str {
        match self {
            Pass::Ssa => "ssa",
            Pass::Mem2Reg => "mem2reg",
        }
    }

    /// The pass that puts this function's variables into SSA form.
    pub fn building_ssa(function: &Function) -> Pass {
        if function.signature().has_slots { Pass::Mem2Reg } else { Pass::Ssa }
    }

    pub fn form(self, options: Options) -> Form {
        options.form.unwrap_or(match self {
            Pass::Ssa => Form::Minimal,
            Pass::Mem2Reg => Form::Pruned,
        })
    }

    pub fn run(self, function: &mut Function, options: Options, trace: &mut impl Tracer) -> Result<(), Refusal> {
        let refuse = |reason: &str, hint| Err(Refusal { reason: reason.to_owned(), hint, span: Span::default() });
        match (self, function.signature().has_slots) {
            (Pass::Ssa, true) => {
                return refuse(
                    "the names of LLVM IR are in SSA form already",
                    "its variables are stack slots: use `mem2reg`",
                );
            }
            (Pass::Mem2Reg, false) => {
                return refuse("`mem2reg` promotes the stack slots of LLVM IR, and this is not LLVM IR", "use `ssa`");
            }
            (Pass::Ssa, false) => ssa::construct(function, self.form(options), options.walk, trace),
            (Pass::Mem2Reg, true) => mem2reg::run(function, self.form(options), options.walk, trace)?,
        }
        Ok(())
    }

    /// Checks what this pass promises of its result.
    pub fn verify(self, function: &Function) -> Result<(), Violation> {
        verify_ssa(function)
    }
}
