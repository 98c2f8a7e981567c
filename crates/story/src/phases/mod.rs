//! A file per phase: its pseudocode, what its events change, its sentences and its panels.

pub(crate) mod blocks;
mod dominators;
pub(crate) mod ends;
mod fold;
mod frontiers;
mod liveness;
mod order;
mod place;
mod promote;
mod rename;
mod slots;
pub(crate) mod walk;

use phiscope_engine::{Event, Phase};
use phiscope_ir::{Block, Function};

use crate::facts::Facts;
use crate::history::Time;
use crate::story::Subject;
use crate::{Algorithm, Frame, Panel, Telling};

/// What a phase's file gives, apart from the handling of its own events.
struct Script {
    title: &'static str,
    algorithm: Algorithm,
    /// The sentence of the phase's first step.
    opening: &'static str,
    /// A block's badge, and whether the block is marked.
    badge: fn(&Frame, Block) -> (String, bool),
    panels: fn(&Frame) -> Vec<Panel>,
}

fn script(phase: Option<Phase>) -> Script {
    match phase {
        Some(Phase::Order) => order::SCRIPT,
        Some(Phase::Dominators) => dominators::SCRIPT,
        Some(Phase::Frontiers) => frontiers::SCRIPT,
        Some(Phase::Liveness) => liveness::SCRIPT,
        Some(Phase::Place(form)) => place::script(form),
        Some(Phase::Rename(walk)) => rename::script(walk),
        Some(Phase::Slots(round)) => slots::script(round),
        Some(Phase::Promote(walk)) => promote::script(walk),
        Some(Phase::Fold) => fold::SCRIPT,
        _ => blocks::SCRIPT,
    }
}

/// Notes what an event changes. If it is a step of its own, gives what the step is about.
pub(crate) fn record(facts: &mut Facts, function: &Function, now: Time, event: Event) -> Option<Subject> {
    match event {
        Event::Order(event) => order::record(facts, function, now, event),
        Event::Dominators(event) => dominators::record(facts, function, now, event),
        Event::Frontiers(event) => frontiers::record(facts, function, now, event),
        Event::Liveness(event) => liveness::record(facts, function, now, event),
        Event::Place(event) => place::record(facts, now, event),
        Event::Rename(event) => rename::record(facts, function, now, event),
        Event::Walk(event) => walk::record(facts, now, event),
        Event::Slots(event) => slots::record(facts, function, now, event),
        Event::Promote(event) => promote::record(facts, function, now, event),
        Event::Fold(event) => Some(fold::record(function, event)),
        _ => None,
    }
}

pub(crate) fn tell(frame: &Frame, event: Event) -> Telling {
    match event {
        Event::Order(event) => order::tell(frame, event),
        Event::Dominators(event) => dominators::tell(frame, event),
        Event::Frontiers(event) => frontiers::tell(frame, event),
        Event::Liveness(event) => liveness::tell(frame, event),
        Event::Place(event) => place::tell(frame, event),
        Event::Rename(event) => rename::tell(frame, event),
        Event::Walk(event) => walk::tell(frame, event),
        Event::Slots(event) => slots::tell(frame, event),
        Event::Promote(event) => promote::tell(frame, event),
        Event::Fold(event) => fold::tell(frame, event),
        _ => Telling::new(None, frame.story.fill(script(frame.chapter.phase).opening, &[])),
    }
}

pub(crate) fn title(phase: Option<Phase>) -> &'static str {
    script(phase).title
}

pub(crate) fn algorithm(phase: Option<Phase>) -> Algorithm {
    script(phase).algorithm
}

pub(crate) fn badge(frame: &Frame, block: Block) -> (String, bool) {
    (script(frame.chapter.phase).badge)(frame, block)
}

pub(crate) fn panels(frame: &Frame) -> Vec<Panel> {
    (script(frame.chapter.phase).panels)(frame)
}
