//! Telling that a function has been converted to SSA form already, so that it can stay as it is.

use phiscope_ir::{Function, Trace, verify_ssa};

use crate::analysis::flow_analysis::{self, FlowAnalysis};
use crate::base::options::Options;
use crate::base::refusal::Refusal;
use crate::base::tracer::tracer;

/// Opens the finding that there is nothing to convert.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Begin;

/// The function stays as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kept;

tracer!(flow_analysis::Tracer + Trace<Begin> + Trace<Kept>);

/// Code may assign each name once by chance, and still wants its versions. What shows that somebody has converted it is
/// a phi, or else a version on every name.
pub fn is_converted(function: &Function) -> bool {
    let has_phi = function.blocks().iter().any(|&block| function.phis(block).next().is_some());
    let has_versions = || {
        let used = function.instructions().flat_map(|inst| function.inst(inst).uses()).map(|(_, var)| var);
        let mut names = function.definitions().chain(used).filter(|&var| !function.keeps_name(var)).peekable();
        names.peek().is_some() && names.all(|var| function.is_version(var))
    };
    (has_phi || has_versions()) && verify_ssa(function).is_ok()
}

/// The rule of SSA form speaks of dominators, so they are still found.
pub(super) fn keep(function: &Function, options: Options, trace: &mut impl Tracer) -> Result<(), Refusal> {
    FlowAnalysis::find(function, options.dominators, trace)?;
    trace.emit(Begin);
    trace.emit(Kept);
    Ok(())
}
