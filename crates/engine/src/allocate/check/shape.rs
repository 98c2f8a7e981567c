//! What can be checked without following values: that the allocated function has the original's instructions and edges,
//! with nothing added but moves, and no more registers than it may have.

use std::collections::BTreeSet;

use cranelift_entity::EntityRef;
use phiscope_ir::{Block, Edge, Function, Inst, Op, Operand, Var, is_local_array, verify_out_of_ssa};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Versions;
use super::fault::Fault;
use super::transfer::Role;
use crate::base::refusal::Refusal;

pub(super) fn check(versions: Versions, registers: usize) -> Result<(), Refusal> {
    let Versions { original, allocated } = versions;
    verify_out_of_ssa(allocated).map_err(|violation| Fault::Malformed(violation.to_string()))?;
    if original.signature().params.len() != allocated.signature().params.len() {
        return Err(Fault::ParametersChanged.into());
    }
    check_count(allocated, registers)?;
    for &block in original.blocks() {
        check_instructions(versions, block)?;
        check_edges(versions, block)?;
    }
    Ok(check_additions(versions)?)
}

/// No class has more than K registers that are assigned.
fn check_count(allocated: &Function, registers: usize) -> Result<(), Fault> {
    let defs = allocated.instructions().flat_map(|inst| allocated.inst(inst).defs).copied();
    let used: BTreeSet<Var> = defs.filter(|&var| !allocated.keeps_name(var) && !allocated.is_pseudo(var)).collect();
    let mut counts: FxHashMap<Option<&str>, usize> = FxHashMap::default();
    for var in used {
        let count = counts.entry(allocated.class(var).map(|class| class.name.as_str())).or_default();
        *count += 1;
        if *count > registers {
            return Err(Fault::TooManyRegisters(allocated.spelling(var).to_string()));
        }
    }
    Ok(())
}

/// Each instruction that computes is in its block and its order still, and does what it did.
fn check_instructions(versions @ Versions { original, allocated }: Versions, block: Block) -> Result<(), Refusal> {
    // A jump may come or go with the order of the blocks, and the edges say where it leads.
    let computes = |&inst: &Inst| versions.role(inst) == Role::Computation && original.inst(inst).op != Op::Jump;
    let mut found = allocated.body(block).filter(computes);
    for inst in original.body(block).filter(computes) {
        let [before, after] = [original.inst(inst), allocated.inst(inst)];
        if found.next() != Some(inst) {
            return Err(Fault::InstructionLost.at(before.span));
        }
        let outline = |each: phiscope_ir::Instruction| (each.op, each.defs.len(), each.operands.len());
        if outline(before) != outline(after) || original.array(inst) != allocated.array(inst) {
            return Err(Fault::InstructionChanged.at(before.span));
        }
    }
    Ok(())
}

/// Each arm leads where it did, if need be through new blocks.
fn check_edges(versions @ Versions { original, allocated }: Versions, block: Block) -> Result<(), Fault> {
    let end = |&edge: &Edge| {
        let onward = |&block: &Block| match allocated.arms(block) {
            &[edge] if versions.is_new(block) && allocated.incoming(block).len() == 1 => Some(allocated.edge(edge).to),
            _ => None,
        };
        std::iter::successors(Some(allocated.edge(edge).to), onward).last()
    };
    let targets = original.arms(block).iter().map(|&edge| Some(original.edge(edge).to));
    if allocated.arms(block).iter().map(end).eq(targets) {
        Ok(())
    } else {
        Err(Fault::EdgeChanged(original.block_name(block).to_owned()))
    }
}

/// All that is added moves a value or jumps. Its slots are in one array, which each call has to itself, and in
/// elements that the program does not use.
fn check_additions(versions @ Versions { original, allocated }: Versions) -> Result<(), Fault> {
    // An index of `None` is one that the program computes.
    let element = |function: &Function, inst| match function.inst(inst).operands[0] {
        Operand::Int(index) => Some(index),
        _ => None,
    };
    let accesses = original.instructions().filter_map(|inst| Some((original.array(inst)?, element(original, inst))));
    let seen: FxHashSet<(&str, Option<i64>)> = accesses.collect();

    let mut area = None;
    for inst in allocated.instructions() {
        match versions.role(inst) {
            Role::Stray => {
                return Err(Fault::InstructionAdded(allocated.block_name(allocated.block_of(inst)).to_owned()));
            }
            Role::Store { slot, .. } | Role::Reload { slot, .. } => {
                let array = allocated.array(inst).unwrap_or_default();
                let is_local = is_local_array(array);
                let is_seen = seen.contains(&(array, Some(slot))) || seen.contains(&(array, None));
                if !is_local || is_seen || *area.get_or_insert(array) != array {
                    return Err(Fault::SlotNotPrivate(array.to_owned()));
                }
            }
            _ => {}
        }
    }
    Ok(())
}

impl Versions<'_> {
    pub(super) fn is_new(self, block: Block) -> bool {
        block.index() >= self.original.block_count()
    }
}
