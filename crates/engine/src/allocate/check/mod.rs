//! Proves an allocation right, as regalloc2's checker does. It uses none of the allocators' code, nor their liveness.
//!
//! It runs the allocated program on symbols. Each register and slot holds a set of the original program's names: those
//! whose value it has on every path. `transfer` says what each kind of instruction does to those sets, and `shape`
//! checks beforehand that the program is still the same but for its places and its moves.
//!
//! Sets only shrink as more paths are found, so an operand that is missing once is missing for good. Liveness serves only
//! to forget names, which cannot make a wrong allocation pass.

mod contents;
mod fault;
mod liveness;
mod shape;
mod transfer;

use cranelift_entity::SecondaryMap;
use phiscope_ir::{Block, Function};

use crate::analysis::order::Order;
use crate::base::budget::Task;
use crate::base::refusal::Refusal;
use crate::base::tracer::Listening;
use contents::Pairs;
use transfer::{Role, Transfer};

const TASK: Task = Task { what: "checking the allocation", hint: "allocate a smaller function" };
/// About how many steps of work it takes to carry one value in one place along an edge.
const STEPS_PER_PAIR: usize = 20;

/// Instructions, blocks and edges of the original have the same ids in the allocated function.
#[derive(Clone, Copy)]
struct Versions<'a> {
    original: &'a Function,
    allocated: &'a Function,
}

/// Gives how many reads it has checked.
pub(super) fn check(
    original: &Function,
    allocated: &Function,
    registers: usize,
    trace: &mut impl Listening,
) -> Result<u32, Refusal> {
    let versions = Versions { original, allocated };
    shape::check(versions, registers)?;
    let mut transfer = Transfer::new(versions, liveness::live_in(original, trace)?);

    let order = Order::of(allocated);
    let mut at_top: SecondaryMap<Block, Option<Pairs>> = SecondaryMap::new();
    let mut is_stale: SecondaryMap<Block, bool> = SecondaryMap::new();
    at_top[allocated.entry()] = Some(transfer.on_entry());
    is_stale[allocated.entry()] = true;
    while order.postorder().any(|block| is_stale[block]) {
        for block in order.reverse_postorder() {
            trace.spend(1);
            if !std::mem::take(&mut is_stale[block]) {
                continue;
            }
            let mut contents = at_top[block].iter().flatten().copied().collect();
            for &inst in allocated.places(block) {
                trace.spend(transfer.step(inst, &mut contents)? * STEPS_PER_PAIR);
                trace.check_budget(&TASK)?;
            }
            for &edge in allocated.arms(block) {
                let target = allocated.edge(edge).to;
                let mut brought = transfer.cross(edge, &contents);
                trace.spend(brought.len() * STEPS_PER_PAIR);
                if let Some(known) = &at_top[target] {
                    brought = &brought & known;
                }
                is_stale[target] |= at_top[target].as_ref() != Some(&brought);
                at_top[target] = Some(brought);
            }
        }
    }
    let computing = original.instructions().filter(|&inst| versions.role(inst) == Role::Computation);
    Ok(computing.map(|inst| original.inst(inst).uses().count() as u32).sum())
}

#[cfg(test)]
mod tests;
