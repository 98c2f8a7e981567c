//! Where each value is defined, and whether it is there where it is needed.

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, SecondaryMap};
use phiscope_ir::{Block, Effect, Function, Inst, Op, Operand, Var};

use crate::Refusal;
use crate::ssa::Skeleton;
use crate::uses::Uses;

pub(super) struct Values {
    /// `None` for a parameter.
    definitions: SecondaryMap<Var, PackedOption<Inst>>,
    pub(super) uses: Uses,
    /// Each block's preorder number in the dominator tree and the size of its subtree, which is 0 if it is unreachable.
    subtrees: Vec<(u32, u32)>,
    /// New phis that no load can see, sorted. Forms other than pruned make them.
    pub(super) idle_phis: Vec<Inst>,
}

impl Values {
    pub(super) fn of(function: &Function, skeleton: &Skeleton) -> Values {
        let (mut definitions, mut uses) = (SecondaryMap::new(), Uses::sized_for(function));
        definitions.resize(function.names().len());
        for inst in (0..function.inst_count()).map(Inst::new) {
            let instruction = function.inst(inst);
            instruction.defs.iter().for_each(|&def| definitions[def] = inst.into());
            instruction.uses().for_each(|(index, var)| uses.add(var, inst, index));
        }
        Values { definitions, uses, subtrees: skeleton.dominators.subtrees(&skeleton.order), idle_phis: Vec::new() }
    }

    pub(super) fn define(&mut self, var: Var, inst: Inst) {
        self.definitions[var] = inst.into();
    }

    pub(super) fn definition(&self, var: Var) -> Option<Inst> {
        self.definitions[var].expand()
    }

    fn dominates(&self, above: Block, below: Block) -> bool {
        let ((first, size), (number, _)) = (self.subtrees[above.index()], self.subtrees[below.index()]);
        number.wrapping_sub(first) < size
    }

    pub(super) fn is_reachable(&self, block: Block) -> bool {
        self.subtrees[block.index()].1 > 0
    }

    /// Whether `value` is there on entering `block`, whichever way control comes.
    pub(super) fn is_available(&self, function: &Function, value: Operand, block: Block) -> bool {
        let Some(inst) = value.name().and_then(|var| self.definition(var)) else { return true };
        let home = function.block_of(inst);
        if !function.inst(inst).op.is_terminator() {
            return home != block && self.dominates(home, block);
        }
        // The result of an `invoke` exists only along its first edge, so that must be the only way in.
        function.outgoing(home).first().is_some_and(|&normal| {
            let next = function.edge(normal).to;
            let is_inside = |from: Block| self.dominates(next, from) || !self.is_reachable(from);
            self.dominates(next, block)
                && function.incoming(next).iter().all(|&edge| edge == normal || is_inside(function.edge(edge).from))
        })
    }

    /// The walk relies on meeting a load before its uses, so input that is not in SSA form is turned away.
    pub(super) fn check_dominance(&self, function: &Function) -> Result<(), Refusal> {
        for var in function.names() {
            let Some((definition, home)) = self.definition(var).map(|inst| (inst, function.block_of(inst))) else {
                continue;
            };
            let is_sound = |&(user, index): &(Inst, usize)| {
                let block = function.block_of(user);
                match function.inst(user).op {
                    Op::Phi => {
                        let from = function.edge(function.incoming(block)[index]).from;
                        self.dominates(home, from) || !self.is_reachable(from)
                    }
                    Op::Foreign(Effect::Declare | Effect::Debug) => true,
                    _ if block == home => {
                        definition < user || !self.is_reachable(block) || function.inst(definition).op == Op::Phi
                    }
                    _ => self.dominates(home, block) || !self.is_reachable(block),
                }
            };
            if let Some((user, _)) = self.uses.of(var).find(|found| !is_sound(found) && !function.is_removed(found.0)) {
                let reason =
                    format!("`{}` is used here, but some path arrives without defining it", function.spelling(var));
                return Err(Refusal {
                    reason,
                    hint: "in LLVM IR a definition must dominate its uses".into(),
                    span: function.inst(user).span,
                });
            }
        }
        Ok(())
    }
}
