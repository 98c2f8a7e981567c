//! The checker's own liveness, so that a fault in the allocators' cannot hide itself.

use cranelift_entity::SecondaryMap;
use phiscope_ir::{Block, Function, Var};
use rustc_hash::FxHashSet;

use super::TASK;
use crate::base::refusal::Refusal;
use crate::base::tracer::Listening;

/// The names that are live at the top of each block, above its phis.
pub(super) type LiveIn = SecondaryMap<Block, FxHashSet<Var>>;

pub(super) fn live_in(function: &Function, trace: &mut impl Listening) -> Result<LiveIn, Refusal> {
    let mut assigned: FxHashSet<(Block, Var)> = FxHashSet::default();
    // Names that are live at the top of a block, and are still to be followed back from there.
    let mut pending: Vec<(Block, Var)> = Vec::new();
    for &block in function.blocks() {
        assigned.extend(function.phis(block).map(|phi| (block, function.inst(phi).defs[0])));
        for instruction in function.body(block).map(|inst| function.inst(inst)) {
            pending.extend(instruction.uses().map(|(_, var)| (block, var)).filter(|read| !assigned.contains(read)));
            assigned.extend(instruction.defs.iter().map(|&var| (block, var)));
        }
        for edge in function.outgoing(block).iter().map(|&edge| function.edge(edge)) {
            let passed = function.phis(edge.to).map(|phi| function.inst(phi).operands[edge.position as usize]);
            let names = passed.filter_map(|operand| Some((block, operand.name()?)));
            pending.extend(names.filter(|read| !assigned.contains(read)));
        }
    }

    let mut live = LiveIn::new();
    while let Some((block, var)) = pending.pop() {
        if live[block].insert(var) {
            let before = function.incoming(block).iter().map(|&edge| (function.edge(edge).from, var));
            pending.extend(before.filter(|read| !assigned.contains(read)));
            trace.spend(function.incoming(block).len());
            trace.check_budget(&TASK)?;
        }
    }
    Ok(live)
}
