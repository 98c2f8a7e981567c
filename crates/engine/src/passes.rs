//! The table of passes, which feeds the page, `--passes` and the tests.

use phiscope_ir::{Function, Span, Violation, verify, verify_ssa};

use crate::options::choices;
use crate::{Algorithm, Form, Options, Tracer, braun, control, loops, mem2reg, ssa};

choices! {
    Pass {
        Ssa "ssa",
        Mem2Reg "mem2reg",
        /// Classifies edges and finds loops. It changes nothing.
        Loops "loops",
        /// Finds post-dominators and control dependence. It changes nothing.
        ControlDependence "control-dependence",
    }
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

impl Refusal {
    /// Refuses for `reason` unless `holds`.
    pub(crate) fn unless(holds: bool, hint: &'static str, reason: impl FnOnce() -> String) -> Result<(), Refusal> {
        if holds { Ok(()) } else { Err(Refusal { reason: reason(), hint, span: Span::default() }) }
    }
}

impl Pass {
    /// The pass that puts this function's variables into SSA form.
    pub fn building_ssa(function: &Function) -> Pass {
        if function.signature().has_slots { Pass::Mem2Reg } else { Pass::Ssa }
    }

    pub fn form(self, options: Options) -> Form {
        match (self, options.algorithm) {
            (_, Algorithm::Braun) => Form::Pruned,
            (Pass::Mem2Reg, _) => options.form.unwrap_or(Form::Pruned),
            _ => options.form.unwrap_or_default(),
        }
    }

    pub fn run(self, function: &mut Function, options: Options, trace: &mut impl Tracer) -> Result<(), Refusal> {
        let (has_slots, is_braun) = (function.signature().has_slots, options.algorithm == Algorithm::Braun);
        match self {
            Pass::Ssa => {
                Refusal::unless(!has_slots, "its variables are stack slots: use `mem2reg`", || {
                    "the names of LLVM IR are in SSA form already".into()
                })?;
                if is_braun {
                    braun::construct(function, options.fold_copies, trace);
                    return Ok(());
                }
                ssa::construct(function, self.form(options), options, trace)
            }
            Pass::Mem2Reg => {
                Refusal::unless(has_slots, "use `ssa`", || {
                    "`mem2reg` promotes the stack slots of LLVM IR, and this is not LLVM IR".into()
                })?;
                Refusal::unless(!is_braun, "choose the algorithm `cytron` or `dj`", || {
                    "`mem2reg` places its phis before it renames, which Braun's algorithm does not".into()
                })?;
                mem2reg::run(function, self.form(options), options, trace)
            }
            Pass::Loops => loops::run(function, options, trace),
            Pass::ControlDependence => {
                control::find(function, trace);
                Ok(())
            }
        }
    }

    /// Checks what this pass promises of its result.
    pub fn verify(self, function: &Function) -> Result<(), Violation> {
        if matches!(self, Pass::Ssa | Pass::Mem2Reg) { verify_ssa(function) } else { verify(function) }
    }
}
