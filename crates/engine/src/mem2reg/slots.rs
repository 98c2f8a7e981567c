//! Which slots can be promoted: those whose every access is in plain sight.

use cranelift_entity::EntityRef;
use phiscope_ir::{Effect, Function, Inst, Op, Var};

use super::values::Values;
use crate::sites::{Sites, Survey};
use crate::ssa::Skeleton;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    Promotable {
        slot: Var,
        alloca: Inst,
        loads: u32,
        stores: u32,
    },
    /// `culprit` is the first instruction that forbids it.
    Stays {
        slot: Var,
        culprit: Inst,
        obstacle: Obstacle,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Obstacle {
    /// Its `alloca` is not in the entry block.
    Dynamic,
    /// Its address is itself stored.
    Stored,
    /// Its address goes to a call, a comparison, a phi or the like.
    Escapes,
    Volatile,
    Indexed,
    /// It is read or written as another type, or cast so that it could be.
    Retyped,
}

/// The slots that are still in memory, each with its `alloca`.
pub(super) struct Slots(Vec<(Var, Inst)>);

impl Slots {
    pub(super) fn of(function: &Function) -> Slots {
        let allocas = (0..function.inst_count())
            .map(Inst::new)
            .filter(|&inst| function.inst(inst).op == Op::Foreign(Effect::Alloca));
        Slots(
            allocas
                .filter(|&inst| !function.is_removed(inst))
                .map(|inst| (function.inst(inst).defs[0], inst))
                .collect(),
        )
    }

    pub(super) fn count(&self) -> usize {
        self.0.len()
    }

    pub(super) fn judge(&self, function: &Function, values: &Values) -> Vec<Event> {
        self.0.iter().map(|&(slot, alloca)| judge(function, values, slot, alloca)).collect()
    }

    /// Takes out the slots that `judge` has found promotable.
    pub(super) fn take(&mut self, verdicts: &[Event]) -> Vec<Var> {
        let mut verdicts = verdicts.iter();
        self.0
            .extract_if(.., |_| matches!(verdicts.next(), Some(Event::Promotable { .. })))
            .map(|(slot, _)| slot)
            .collect()
    }
}

fn judge(function: &Function, values: &Values, slot: Var, alloca: Inst) -> Event {
    if function.block_of(alloca) != function.entry() {
        return Event::Stays { slot, culprit: alloca, obstacle: Obstacle::Dynamic };
    }
    let live_uses = |var| values.uses.of(var).filter(|&(inst, _)| !function.is_removed(inst));
    let feeds_only = |defs: &[Var], allowed: &[Effect]| {
        let is_allowed = |effect| allowed.contains(&effect) || matches!(effect, Effect::Declare | Effect::Debug);
        defs.iter()
            .flat_map(|&def| live_uses(def))
            .all(|(user, _)| matches!(function.inst(user).op, Op::Foreign(effect) if is_allowed(effect)))
    };
    let (ty, mut loads, mut stores) = (function.inst(alloca).ty, 0, 0);
    let obstacle = |(inst, index): (Inst, usize)| {
        let user = function.inst(inst);
        let Op::Foreign(effect) = user.op else {
            return values.idle_phis.binary_search(&inst).is_err().then_some((inst, Obstacle::Escapes));
        };
        loads += u32::from(effect == Effect::Load);
        stores += u32::from(effect == Effect::Store);
        let obstacle = match effect {
            Effect::Store if index == 0 => Obstacle::Stored,
            Effect::Load | Effect::Store if user.ty != ty => Obstacle::Retyped,
            Effect::Load | Effect::Store | Effect::Lifetime | Effect::Assume | Effect::Declare | Effect::Debug => {
                return None;
            }
            Effect::Alias if feeds_only(user.defs, &[Effect::Lifetime, Effect::Assume]) => return None,
            Effect::SpaceCast if feeds_only(user.defs, &[Effect::Lifetime]) => return None,
            Effect::Volatile => Obstacle::Volatile,
            Effect::Index | Effect::Alias if user.ty.is_none() => Obstacle::Indexed,
            Effect::Alias | Effect::SpaceCast => Obstacle::Retyped,
            _ => Obstacle::Escapes,
        };
        Some((inst, obstacle))
    };
    match live_uses(slot).filter_map(obstacle).min_by_key(|&(inst, _)| inst) {
        Some((culprit, obstacle)) => Event::Stays { slot, culprit, obstacle },
        None => Event::Promotable { slot, alloca, loads, stores },
    }
}

pub(super) fn sites(function: &Function, skeleton: &Skeleton, chosen: &[Var]) -> Sites {
    let (mut survey, mut is_chosen) = (Survey::new(function), vec![false; function.names().len()]);
    chosen.iter().for_each(|slot| is_chosen[slot.index()] = true);
    for &block in function.blocks().iter().filter(|&&block| skeleton.order.reaches(block)) {
        for inst in function.body(block) {
            let instruction = function.inst(inst);
            let slot = || instruction.operands.last()?.name().filter(|var| is_chosen[var.index()]);
            match instruction.op {
                Op::Foreign(Effect::Load) if let Some(slot) = slot() => survey.read(slot, block, inst),
                Op::Foreign(Effect::Store) if let Some(slot) = slot() => survey.write(slot, block),
                _ => {}
            }
        }
    }
    survey.finish()
}
