//! Where each value is defined and used, kept true while one value replaces another.

use cranelift_entity::EntityRef;
use cranelift_entity::packed_option::PackedOption;
use phiscope_ir::{Block, Editor, Effect, Function, Inst, Op, Operand, Var};

use crate::ssa::Skeleton;
use crate::{Refusal, Tracer};

const END: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Value {
    /// `None` for a parameter.
    definition: PackedOption<Inst>,
    /// The newest of its uses, which are chained.
    uses: u32,
}

#[derive(Clone, Copy)]
struct Use {
    inst: Inst,
    index: u32,
    next: u32,
}

pub(super) struct Values {
    values: Vec<Value>,
    uses: Vec<Use>,
    /// Each block's preorder number in the dominator tree and the size of its subtree, which is 0 if it is unreachable.
    subtrees: Vec<(u32, u32)>,
    /// New phis that no load can see, sorted. Forms other than pruned make them.
    pub(super) idle_phis: Vec<Inst>,
}

impl Values {
    pub(super) fn of(function: &Function, skeleton: &Skeleton) -> Values {
        let (table, uses) =
            (vec![Value::unseen(); function.names().len()], Vec::with_capacity(function.inst_count() * 3 / 2));
        let mut values = Values {
            values: table,
            uses,
            subtrees: skeleton.dominators.subtrees(&skeleton.order),
            idle_phis: Vec::new(),
        };
        for inst in (0..function.inst_count()).map(Inst::new) {
            let instruction = function.inst(inst);
            instruction.defs.iter().for_each(|def| values.values[def.index()].definition = inst.into());
            instruction.uses().for_each(|(index, var)| values.add_use(var, inst, index));
        }
        values
    }

    pub(super) fn define(&mut self, var: Var, inst: Inst) {
        self.values.resize(self.values.len().max(var.index() + 1), Value::unseen());
        self.values[var.index()].definition = inst.into();
    }

    pub(super) fn definition(&self, var: Var) -> Option<Inst> {
        self.values[var.index()].definition.expand()
    }

    #[inline]
    pub(super) fn add_use(&mut self, var: Var, inst: Inst, index: usize) {
        let next = std::mem::replace(&mut self.values[var.index()].uses, self.uses.len() as u32);
        self.uses.push(Use { inst, index: index as u32, next });
    }

    /// The instructions that have `var` as an operand, with its position. Removed ones are among them.
    #[inline]
    pub(super) fn uses(&self, var: Var) -> impl Iterator<Item = (Inst, usize)> + '_ {
        let at = |place: u32| self.uses.get(place as usize);
        std::iter::successors(at(self.values[var.index()].uses), move |last| at(last.next))
            .map(|found| (found.inst, found.index as usize))
    }

    /// Puts `value` wherever `var` is used, and tells how many places that was.
    #[inline]
    pub(super) fn replace(&mut self, editor: &mut Editor<impl Tracer>, var: Var, value: Operand) -> u32 {
        let (mut place, mut count) = (std::mem::replace(&mut self.values[var.index()].uses, END), 0);
        while let Some(found) = self.uses.get_mut(place as usize) {
            let (this, next) = (place, found.next);
            place = next;
            // A load that has become a copy no longer reads the slot that it is listed under.
            if editor.inst(found.inst).operands[found.index as usize] != Operand::Name(var) {
                continue;
            }
            editor.set_operand(found.inst, found.index as usize, value);
            count += u32::from(!editor.is_removed(found.inst));
            if let Operand::Name(new) = value {
                found.next = std::mem::replace(&mut self.values[new.index()].uses, this);
            }
        }
        count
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
            if let Some((user, _)) = self.uses(var).find(|found| !is_sound(found) && !function.is_removed(found.0)) {
                let reason =
                    format!("`{}` is used here, but some path arrives without defining it", function.spelling(var));
                return Err(Refusal {
                    reason,
                    hint: "in LLVM IR a definition must dominate its uses",
                    span: function.inst(user).span,
                });
            }
        }
        Ok(())
    }
}

impl Value {
    fn unseen() -> Value {
        Value { definition: None.into(), uses: END }
    }
}
