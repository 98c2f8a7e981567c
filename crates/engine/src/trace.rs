//! The events of all algorithms, and a tracer that keeps them.

use phiscope_ir::{Edit, Trace};

use crate::dominators::{fingers, semi, sets};
use crate::{
    DominatorMethod, Form, FrontierMethod, Walk, braun, chains, control, exit, frontiers, leave, liveness, loops,
    mem2reg, order, place, registers, rename, reshape, spill, walk,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Phase {
    Order,
    Dominators(DominatorMethod),
    Frontiers(FrontierMethod),
    Liveness,
    Place(Form),
    Rename(Walk),
    /// With the round, counted from 1.
    Slots(u32),
    Promote(Walk),
    Fold,
    Dj(Form),
    Lookup,
    Cycles,
    Loops,
    PostDominators,
    Dependence,
    Exit,
    Spill,
    Repair,
    /// Filling the tentative phis of a repair.
    Tentative,
    Unite,
    Accesses {
        sparse: bool,
    },
    Link {
        sparse: bool,
        walk: Walk,
    },
    Reshape(reshape::Kind),
    Registers,
    Isolate,
    Coalesce,
    Sequence,
}

/// The edits after this take away what an analysis put into the function only to show it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scaffolding;

macro_rules! events {
    ($($(#[$doc:meta])* $variant:ident($event:ty),)*) => {
        /// An edit comes before the event that explains it.
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[non_exhaustive]
        pub enum Event { $($(#[$doc])* $variant($event)),* }

        $(impl From<$event> for Event {
            fn from(event: $event) -> Event {
                Event::$variant(event)
            }
        })*
    };
}

events! {
    Begin(Phase),
    Edit(Edit),
    Scaffolding(Scaffolding),
    Exit(exit::Event),
    Spill(spill::Event),
    Chains(chains::Event),
    Order(order::Event),
    Fingers(fingers::Event),
    Sets(sets::Event),
    Semi(semi::Event),
    Runner(frontiers::runner::Event),
    BottomUp(frontiers::bottom_up::Event),
    Liveness(liveness::Event),
    Place(place::Event),
    Worklist(place::worklist::Event),
    Dj(place::dj::Event),
    Braun(braun::Event),
    Loops(loops::Event),
    Control(control::Event),
    Rename(rename::Event),
    Walk(walk::Event),
    Slots(mem2reg::slots::Event),
    Promote(mem2reg::promote::Event),
    Fold(mem2reg::fold::Event),
    Reshape(reshape::Event),
    Registers(registers::Event),
    Leave(leave::Event),
}

/// What every algorithm here is generic over. `phiscope_ir::Silent` and `Log` are the two that exist.
pub trait Tracer: Trace<Event> + Trace<Edit> {
    #[inline(always)]
    fn tell(&mut self, event: impl Into<Event>) {
        Trace::<Event>::emit(self, event.into());
    }

    #[inline(always)]
    fn is_listening(&self) -> bool {
        Trace::<Event>::listening(self)
    }
}

impl<T: Trace<Event> + Trace<Edit>> Tracer for T {}

/// Keeps events up to a limit. Past it, only those that are needed to show the result of each phase.
#[derive(Debug)]
pub struct Log {
    events: Vec<Event>,
    limit: usize,
    abridged: bool,
}

impl Log {
    pub fn new(limit: usize) -> Log {
        Log { events: Vec::new(), limit, abridged: false }
    }

    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// Keeps only what is needed to show the result of each phase, from here on too.
    pub fn abridge(&mut self) {
        self.abridged = true;
        self.events.retain(is_essential);
    }

    pub fn is_abridged(&self) -> bool {
        self.abridged
    }
}

fn is_essential(event: &Event) -> bool {
    use fingers::Event::{Assign, Only, Root};
    use semi::Event::{Ancestor, Copy, Settle};
    matches!(
        event,
        Event::Begin(_)
            | Event::Edit(_)
            | Event::Scaffolding(_)
            | Event::Order(order::Event::Finish { .. } | order::Event::Unreachable(_))
            | Event::Fingers(Root(_) | Only { .. } | Assign { .. })
            | Event::Sets(sets::Event::Start(_) | sets::Event::Pick { .. })
            | Event::Semi(semi::Event::Root(_) | Settle { .. } | Copy { .. } | Ancestor { .. })
    )
}

impl Trace<Event> for Log {
    fn emit(&mut self, event: Event) {
        if !self.abridged && self.events.len() == self.limit {
            self.abridge();
        }
        if !self.abridged || is_essential(&event) {
            self.events.push(event);
        }
    }

    fn listening(&self) -> bool {
        !self.abridged
    }
}

impl Trace<Edit> for Log {
    fn emit(&mut self, edit: Edit) {
        self.tell(edit);
    }
}
