//! The walk that replaces loads and stores. It is renaming, with values on the stacks in place of new names: a
//! store pushes what it would have stored, and a load is whatever is on top.

use std::collections::HashSet;

use cranelift_entity::EntityRef;
use phiscope_ir::{Block, Edge, Editor, Effect, Function, Inst, Op, Operand, Silent, Var};

use super::values::Values;
use crate::liveness::Liveness;
use crate::sets::Lists;
use crate::sites::Sites;
use crate::ssa::Skeleton;
use crate::walk::{self, Visitor};
use crate::{Form, Phase, Tracer, Walk};

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    Phi {
        phi: Inst,
        slot: Var,
        name: Var,
    },
    Store {
        inst: Inst,
        slot: Var,
        value: Operand,
    },
    /// The load has become a copy of `value`.
    Load {
        inst: Inst,
        slot: Var,
        value: Operand,
    },
    /// The copy's uses have been given `value`, and the copy is gone.
    Forward {
        inst: Inst,
        slot: Var,
        value: Operand,
        uses: u32,
    },
    Fill {
        phi: Inst,
        edge: Edge,
        slot: Var,
        value: Operand,
    },
    Pop {
        slot: Var,
        value: Operand,
    },
    /// The slot is gone, and with it this many instructions that only spoke of it.
    Delete {
        slot: Var,
        alloca: Inst,
        markers: u32,
    },
}

#[derive(Clone, Copy)]
pub(super) struct NewPhi {
    pub(super) inst: Inst,
    pub(super) slot: Var,
    version: u32,
}

/// The phis that this round has placed.
pub(super) struct NewPhis {
    pub(super) all: Vec<NewPhi>,
    by_block: Lists<Block, NewPhi>,
}

impl NewPhis {
    /// Numbers the phis from instruction `first` on in block order, so that their names do not depend on the walk.
    pub(super) fn name(
        function: &Function,
        skeleton: &Skeleton,
        sites: &Sites,
        first: usize,
        form: Form,
        values: &mut Values,
    ) -> NewPhis {
        let placed = |inst| NewPhi { inst, slot: function.inst(inst).defs[0], version: 0 };
        let mut all: Vec<NewPhi> = (first..function.inst_count()).map(Inst::new).map(placed).collect();
        let taken = if all.is_empty() { HashSet::new() } else { numbered_names(function) };
        let mut liveness = (form != Form::Pruned).then(|| Liveness::new(&skeleton.graph, &skeleton.order, sites));
        for phis in all.chunk_by_mut(|a, b| a.slot == b.slot) {
            if let Some(live_in) = liveness.as_mut().map(|liveness| liveness.walk(phis[0].slot, &mut Silent)) {
                values
                    .idle_phis
                    .extend(phis.iter().map(|phi| phi.inst).filter(|&phi| !live_in.contains(function.block_of(phi))));
            }
            phis.sort_unstable_by_key(|phi| function.block_of(phi.inst));
            let stem = function.text(function.name(phis[0].slot).stem).trim_start_matches('%');
            let free = (1..).filter(|&version| !taken.contains(&(stem, version)));
            phis.iter_mut().zip(free).for_each(|(phi, version)| phi.version = version);
        }
        let pairs: Vec<_> = all.iter().map(|&phi| (function.block_of(phi.inst), phi)).collect();
        NewPhis { by_block: Lists::group(function.block_count(), &pairs), all }
    }
}

/// The values and blocks that are already called something like `x.1`.
fn numbered_names(function: &Function) -> HashSet<(&str, u32)> {
    let values = function.names().map(|var| function.text(function.name(var).stem));
    let names = values.chain(function.blocks().iter().map(|&block| function.block_name(block)));
    let dot =
        |name: &str| name.bytes().rposition(|byte| !byte.is_ascii_digit()).filter(|&at| name.as_bytes()[at] == b'.');
    names
        .filter_map(|name| {
            dot(name).and_then(|at| Some((name[..at].trim_start_matches('%'), name[at + 1..].parse().ok()?)))
        })
        .collect()
}

#[derive(Clone, Copy)]
struct Slot {
    var: Var,
    top: Operand,
    stores: u32,
    last_store: Option<Inst>,
}

struct Promoter<'a, 'e, T> {
    editor: &'a mut Editor<'e, T>,
    values: &'a mut Values,
    phis: &'a NewPhis,
    slots: Vec<Slot>,
    /// Each name's place in `slots`, or a number past its end.
    places: Vec<u32>,
    /// All stacks in one: each push, with the value that it covered.
    pushes: Vec<(usize, Operand)>,
    body: Vec<Inst>,
}

/// Gives each slot that is stored exactly once, with that store, sorted by slot.
pub(super) fn promote(
    editor: &mut Editor<impl Tracer>,
    skeleton: &Skeleton,
    chosen: &[Var],
    phis: &NewPhis,
    values: &mut Values,
    walk: Walk,
) -> Vec<(Var, Inst)> {
    editor.trace.tell(Phase::Promote(walk));
    let mut places = vec![u32::MAX; editor.names().len()];
    (0..).zip(chosen).for_each(|(place, slot)| places[slot.index()] = place);
    let slots = chosen.iter().map(|&var| Slot { var, top: Operand::Undef, stores: 0, last_store: None }).collect();
    let mut promoter = Promoter { editor, values, phis, slots, places, pushes: Vec::new(), body: Vec::new() };
    walk.over(skeleton, &mut promoter);
    chosen.iter().for_each(|&slot| promoter.delete(slot));
    let mut only_stores: Vec<_> = promoter
        .slots
        .iter()
        .filter(|slot| slot.stores == 1)
        .filter_map(|slot| Some((slot.var, slot.last_store?)))
        .collect();
    only_stores.sort_unstable();
    only_stores
}

impl<T: Tracer> Promoter<'_, '_, T> {
    #[inline]
    fn place_of(&self, address: Operand) -> Option<usize> {
        self.places.get(address.name()?.index()).map(|&place| place as usize).filter(|&place| place < self.slots.len())
    }

    fn push(&mut self, place: usize, value: Operand) {
        self.pushes.push((place, std::mem::replace(&mut self.slots[place].top, value)));
    }

    fn load(&mut self, inst: Inst, place: usize) {
        let (Slot { var: slot, top: value, .. }, name) = (self.slots[place], self.editor.inst(inst).defs[0]);
        self.editor.make_copy(inst, value);
        self.editor.trace.tell(Event::Load { inst, slot, value });
        let uses = self.values.uses.replace(self.editor, name, value);
        self.editor.remove(inst);
        self.editor.trace.tell(Event::Forward { inst, slot, value, uses });
    }

    fn store(&mut self, inst: Inst, place: usize, value: Operand, is_reachable: bool) {
        let slot = &mut self.slots[place];
        (slot.stores, slot.last_store) = (slot.stores + 1, Some(inst));
        let slot = slot.var;
        // Unreachable code may use a value before its definition, and that value may be a load still to come.
        let value = if is_reachable { value } else { Operand::Undef };
        self.push(place, value);
        self.editor.remove(inst);
        self.editor.trace.tell(Event::Store { inst, slot, value });
    }

    /// Removes the `alloca`, and the markers and casts that speak of it. What a debugger was told of its address is void.
    fn delete(&mut self, slot: Var) {
        let (mut address, mut casts, mut markers) = (Some(slot), Vec::new(), 0);
        while let Some(var) = address {
            let mut is_mentioned = false;
            for (inst, index) in self.values.uses.of(var) {
                let user = self.editor.inst(inst);
                match user.op {
                    Op::Foreign(Effect::Store) => is_mentioned |= index == 0,
                    Op::Phi | Op::Foreign(Effect::Debug) => is_mentioned = true,
                    _ if self.editor.is_removed(inst) => {}
                    op => {
                        casts.extend_from_slice(user.defs);
                        markers += u32::from(op != Op::Foreign(Effect::Declare));
                        self.editor.remove(inst);
                    }
                }
            }
            if is_mentioned {
                let mentions = self.values.uses.of(var).filter(|&(inst, index)| match self.editor.inst(inst).op {
                    Op::Foreign(Effect::Store) => index == 0,
                    op => matches!(op, Op::Phi | Op::Foreign(Effect::Debug)),
                });
                for (inst, index) in mentions.collect::<Vec<_>>() {
                    self.editor.set_operand(inst, index, Operand::Undef);
                }
            }
            address = casts.pop();
        }
        let alloca = self.values.definition(slot).expect("a slot is defined by its alloca");
        self.editor.remove(alloca);
        self.editor.trace.tell(Event::Delete { slot, alloca, markers });
    }
}

impl<T: Tracer> Visitor for Promoter<'_, '_, T> {
    fn tell(&mut self, event: walk::Event) {
        self.editor.trace.tell(event);
    }

    fn height(&self) -> usize {
        self.pushes.len()
    }

    fn instructions(&mut self, block: Block) {
        for &NewPhi { inst: phi, slot, version } in self.phis.by_block.of(block) {
            let name = self.editor.add_version(slot, version, None);
            self.editor.set_def(phi, 0, name);
            self.values.define(name, phi);
            self.push(self.places[slot.index()] as usize, Operand::Name(name));
            self.editor.trace.tell(Event::Phi { phi, slot, name });
        }
        let (mut body, is_reachable) = (std::mem::take(&mut self.body), self.values.is_reachable(block));
        body.extend(self.editor.body(block));
        for inst in body.drain(..) {
            let instruction = self.editor.inst(inst);
            match (instruction.op, instruction.operands) {
                (Op::Foreign(Effect::Load), &[address]) if let Some(place) = self.place_of(address) => {
                    self.load(inst, place)
                }
                (Op::Foreign(Effect::Store), &[value, address]) if let Some(place) = self.place_of(address) => {
                    self.store(inst, place, value, is_reachable)
                }
                _ => {}
            }
        }
        self.body = body;
    }

    fn fill(&mut self, edge: Edge) {
        let (to, position) = (self.editor.edge(edge).to, self.editor.edge(edge).position as usize);
        for &NewPhi { inst: phi, slot, .. } in self.phis.by_block.of(to) {
            let value = self.slots[self.places[slot.index()] as usize].top;
            self.editor.set_operand(phi, position, value);
            value.name().inspect(|&var| self.values.uses.add(var, phi, position));
            self.editor.trace.tell(Event::Fill { phi, edge, slot, value });
        }
    }

    fn pop_to(&mut self, height: usize) {
        for (place, covered) in self.pushes.drain(height..).rev() {
            let value = std::mem::replace(&mut self.slots[place].top, covered);
            self.editor.trace.tell(Event::Pop { slot: self.slots[place].var, value });
        }
    }
}
