//! How many instructions a function runs, before the passes and after each.
//!
//! The count is of what a machine would run. No machine has a phi, so code in SSA form is counted as it would be after
//! leaving that form: a phi costs the copies that coalescing cannot remove, which is mostly none. To count each phi as
//! an instruction would make building SSA form look like a loss, and to count none would make a swap look free. A jump
//! is an instruction, and a fall-through is not.

use std::borrow::Cow;

use phiscope_engine::{Call, Options, Pass};
use phiscope_ir::{Finished, Function, Interpreter, RunError, verify_out_of_ssa};
use phiscope_syntax::Language;

use super::{Listener, Run, noted_arguments};

/// A longer run is not counted, so that a page stays quick.
const STEP_LIMIT: u64 = 300_000;
/// Nor is a function with more instructions than this taken out of SSA form to be counted.
const SIZE_LIMIT: usize = 20_000;

/// The function as a machine would be given it, unless that takes too much work.
pub(crate) fn without_phis(function: &Function) -> Option<Cow<'_, Function>> {
    if verify_out_of_ssa(function).is_ok() {
        return Some(Cow::Borrowed(function));
    }
    if function.size() > SIZE_LIMIT {
        return None;
    }
    let mut copy = function.clone();
    Call::from(Pass::OutOfSsa).run(&mut copy, Options::default(), &mut Listener::Nobody).ok()?;
    Some(Cow::Owned(copy))
}

impl Run {
    /// How many instructions the story's function runs once that many of the passes are done, on the arguments that
    /// the program notes. `None` if the run does not end well, is too long, or never calls the function.
    pub fn executed(&self, passes: usize) -> Option<u64> {
        self.executed_by(self.story.after(passes))
    }

    /// The same count for another version of the story's function.
    pub(super) fn executed_by(&self, function: &Function) -> Option<u64> {
        if self.program.language() == Language::Llvm {
            return None;
        }
        let function = without_phis(function)?;
        Some(self.short_run(&function).ok()?.instructions).filter(|&count| count > 0)
    }

    /// Runs the program on the arguments that it notes, with `function` in the place of the story's.
    pub(super) fn short_run(&self, function: &Function) -> Result<Finished, RunError> {
        let functions = self.program.functions();
        let start = self.program.find("main").map_or(function, |main| &functions[main]);
        let arguments: Vec<&str> = noted_arguments(self.story.source()).collect();
        Interpreter::new(functions, STEP_LIMIT, &mut std::io::sink()).counting(function).run(start, &arguments)
    }
}
