//! Whether a function is in SSA form already, and where it falls short.

use cranelift_entity::SecondaryMap;
use phiscope_ir::{Function, Var};

use crate::Unassigned;
use crate::unassigned::missed;

/// How often each name is defined. A parameter is, once.
pub(crate) fn definition_counts(function: &Function) -> SecondaryMap<Var, u32> {
    let mut counts = SecondaryMap::new();
    let insts = function.blocks().iter().flat_map(|&block| function.insts(block));
    insts
        .flat_map(|inst| function.inst(inst).defs)
        .chain(&function.signature().params)
        .for_each(|&def| counts[def] += 1);
    counts
}

/// Up to `most` names that are defined somewhere, and that some path reaches a use of before any definition.
pub(crate) fn undominated(function: &Function, most: usize) -> Vec<Unassigned> {
    let counts = definition_counts(function);
    missed(function, most, &|var| counts[var] > 0, false)
}
