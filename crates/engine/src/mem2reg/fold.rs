//! Removing the new phis that choose nothing, as LLVM does before it finishes.
//!
//! `undef` may be taken to be any value, so it agrees with every other operand. The price is that the value which
//! stands in for it must exist on that path too.

use std::collections::VecDeque;

use cranelift_entity::EntityRef;
use phiscope_ir::{Editor, Function, Inst, Operand, Var};

use super::promote::NewPhis;
use super::values::Values;
use crate::{Phase, Tracer};

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    Folded {
        phi: Inst,
        slot: Var,
        value: Operand,
        reason: Reason,
    },
    /// Its operands are `value` and `undef`, but `value` does not dominate it.
    Kept {
        phi: Inst,
        slot: Var,
        value: Operand,
    },
    Done {
        folded: u32,
        left: u32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// Each operand is the value, or the phi itself.
    OneValue,
    /// Or `undef`.
    Undefined,
    /// The slot's only store stores this constant or argument.
    OnlyStore,
}

pub(super) fn fold(editor: &mut Editor<impl Tracer>, phis: &NewPhis, only_stores: &[(Var, Inst)], values: &mut Values) {
    editor.trace.tell(Phase::Fold);
    // The round's phis have consecutive ids. Each has its slot here while it is off the worklist.
    let first = phis.all.iter().map(|phi| phi.inst.index()).min().unwrap_or(0);
    let mut resting: Vec<Option<Var>> = vec![None; phis.all.len()];
    let mut worklist: VecDeque<(Inst, Var)> = phis.all.iter().map(|phi| (phi.inst, phi.slot)).collect();
    let mut folded = 0;
    while let Some((phi, slot)) = worklist.pop_front() {
        let only_store = only_stores
            .binary_search_by_key(&slot, |&(slot, _)| slot)
            .ok()
            .map(|place| editor.inst(only_stores[place].1).operands[0]);
        let constant = only_store.filter(|value| value.name().is_none_or(|var| values.definition(var).is_none()));
        let is_available = |&(value, reason): &(Operand, Reason)| {
            reason == Reason::OneValue || values.is_available(editor, value, editor.block_of(phi))
        };
        let Some((value, reason)) =
            constant.map(|value| (value, Reason::OnlyStore)).or_else(|| common(editor, phi).filter(is_available))
        else {
            resting[phi.index() - first] = Some(slot);
            continue;
        };
        let name = editor.inst(phi).defs[0];
        for (user, _) in values.uses.of(name) {
            worklist.extend(
                resting.get_mut(user.index().wrapping_sub(first)).and_then(Option::take).map(|slot| (user, slot)),
            );
        }
        editor.remove(phi);
        values.uses.replace(editor, name, value);
        editor.trace.tell(Event::Folded { phi, slot, value, reason });
        folded += 1;
    }
    for phi in phis.all.iter().take(if editor.trace.is_listening() { usize::MAX } else { 0 }) {
        if let Some((value, _)) = common(editor, phi.inst).filter(|_| !editor.is_removed(phi.inst)) {
            editor.trace.tell(Event::Kept { phi: phi.inst, slot: phi.slot, value });
        }
    }
    editor.trace.tell(Event::Done { folded, left: phis.all.len() as u32 - folded });
}

/// The one value that a phi can give, if there is only one.
fn common(function: &Function, phi: Inst) -> Option<(Operand, Reason)> {
    let (phi, mut value, mut reason) = (function.inst(phi), None, Reason::OneValue);
    for &operand in phi.operands.iter().filter(|&&operand| operand != Operand::Name(phi.defs[0])) {
        if matches!(operand, Operand::Undef | Operand::Poison) {
            reason = Reason::Undefined;
        } else if !function.same_value(*value.get_or_insert(operand), operand) {
            return None;
        }
    }
    Some(value.map_or((Operand::Undef, Reason::OneValue), |value| (value, reason)))
}
