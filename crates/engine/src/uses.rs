//! Where each name is used, kept true while one value replaces another.

use cranelift_entity::SecondaryMap;
use phiscope_ir::{Editor, Function, Inst, Operand, Var};

use crate::Tracer;

#[derive(Clone, Copy)]
struct Use {
    inst: Inst,
    index: u32,
    next: u32,
}

/// The uses of a name are chained, newest first. A link is one more than a place in `all`, so 0 ends a chain.
#[derive(Default)]
pub(crate) struct Uses {
    newest: SecondaryMap<Var, u32>,
    all: Vec<Use>,
}

impl Uses {
    pub(crate) fn sized_for(function: &Function) -> Uses {
        let mut newest = SecondaryMap::new();
        newest.resize(function.names().len());
        Uses { newest, all: Vec::with_capacity(function.inst_count() * 3 / 2) }
    }

    pub(crate) fn of_all(function: &Function) -> Uses {
        let mut uses = Uses::sized_for(function);
        for inst in function.blocks().iter().flat_map(|&block| function.insts(block)) {
            function.inst(inst).uses().for_each(|(index, var)| uses.add(var, inst, index));
        }
        uses
    }

    #[inline]
    pub(crate) fn add(&mut self, var: Var, inst: Inst, index: usize) {
        let next = std::mem::replace(&mut self.newest[var], self.all.len() as u32 + 1);
        self.all.push(Use { inst, index: index as u32, next });
    }

    /// The instructions that have `var` as an operand, with its position. Removed ones are among them.
    #[inline]
    pub(crate) fn of(&self, var: Var) -> impl Iterator<Item = (Inst, usize)> + '_ {
        let follow = |link: u32| self.all.get((link as usize).wrapping_sub(1));
        std::iter::successors(follow(self.newest[var]), move |last| follow(last.next))
            .map(|found| (found.inst, found.index as usize))
    }

    /// Puts `value` wherever `var` is used, and tells how many places that was.
    #[inline]
    pub(crate) fn replace(&mut self, editor: &mut Editor<impl Tracer>, var: Var, value: Operand) -> u32 {
        let (mut link, mut count) = (std::mem::take(&mut self.newest[var]), 0);
        while let Some(found) = self.all.get_mut((link as usize).wrapping_sub(1)) {
            let this = std::mem::replace(&mut link, found.next);
            // A load that has become a copy no longer reads the slot that it is listed under.
            if editor.inst(found.inst).operands[found.index as usize] != Operand::Name(var) {
                continue;
            }
            editor.set_operand(found.inst, found.index as usize, value);
            count += u32::from(!editor.is_removed(found.inst));
            if let Operand::Name(new) = value {
                found.next = std::mem::replace(&mut self.newest[new], this);
            }
        }
        count
    }
}
