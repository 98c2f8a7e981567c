//! A file per phase: its pseudocode, what its events change, its sentences and its panels.

pub(crate) mod blocks;
mod bottom_up;
mod braun;
pub(crate) mod chains;
mod coalesce;
mod control;
mod dj;
pub(crate) mod ends;
mod exit;
mod fingers;
mod fold;
mod isolate;
mod liveness;
mod loops;
mod order;
mod place;
mod promote;
mod registers;
mod rename;
mod repair;
mod reshape;
mod runner;
mod semi;
mod sequence;
mod sets;
mod slots;
mod spill;
pub(crate) mod walk;

use phiscope_engine::{DominatorMethod, Event, FrontierMethod, Phase};
use phiscope_ir::{Block, Edge, Function};

use crate::facts::Facts;
use crate::history::Time;
use crate::story::Subject;
use crate::{Algorithm, Frame, Panel, Telling, Tree, shape};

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
        Some(Phase::Dominators(DominatorMethod::CooperHarveyKennedy)) => fingers::SCRIPT,
        Some(Phase::Dominators(DominatorMethod::Sets)) => sets::SCRIPT,
        Some(Phase::Dominators(method)) => semi::script(method),
        Some(Phase::Frontiers(FrontierMethod::Runner)) => runner::SCRIPT,
        Some(Phase::Frontiers(_)) => bottom_up::SCRIPT,
        Some(Phase::Dj(form)) => dj::script(form),
        Some(Phase::Lookup) => braun::LOOKUP,
        Some(Phase::Cycles) => braun::CYCLES,
        Some(Phase::Loops) => loops::SCRIPT,
        Some(Phase::PostDominators) => control::POST_DOMINATORS,
        Some(Phase::Dependence) => control::DEPENDENCE,
        Some(Phase::Liveness) => liveness::SCRIPT,
        Some(Phase::Place(form)) => place::script(form),
        Some(Phase::Rename(walk)) => rename::script(walk),
        Some(Phase::Slots(round)) => slots::script(round),
        Some(Phase::Promote(walk)) => promote::script(walk),
        Some(Phase::Fold) => fold::SCRIPT,
        Some(Phase::Exit) => exit::SCRIPT,
        Some(Phase::Spill) => spill::SCRIPT,
        Some(Phase::Repair) => repair::LOOKUP,
        Some(Phase::Tentative) => repair::FILL,
        Some(Phase::Unite) => repair::UNITE,
        Some(Phase::Accesses { sparse }) => chains::accesses(sparse),
        Some(Phase::Link { sparse, .. }) => chains::linking(sparse),
        Some(Phase::Reshape(kind)) => reshape::script(kind),
        Some(Phase::Registers) => registers::SCRIPT,
        Some(Phase::Isolate) => isolate::SCRIPT,
        Some(Phase::Coalesce) => coalesce::SCRIPT,
        Some(Phase::Sequence) => sequence::SCRIPT,
        _ => blocks::SCRIPT,
    }
}

/// Notes what the start of a phase says about its pass.
pub(crate) fn begin(facts: &mut Facts, now: Time, phase: Phase) {
    match phase {
        Phase::Dominators(_) => facts.tree = Tree::Growing,
        Phase::Lookup => facts.tree = Tree::None,
        Phase::PostDominators => {
            facts.tree = Tree::PostDominators;
            facts.exits_found.add(now, ());
        }
        _ => {}
    }
}

/// Notes what an event changes. If it is a step of its own, gives what the step is about.
pub(crate) fn record(facts: &mut Facts, function: &Function, now: Time, event: Event) -> Option<Subject> {
    match event {
        Event::Order(event) => order::record(facts, function, now, event),
        Event::Fingers(event) => fingers::record(facts, function, now, event),
        Event::Sets(event) => sets::record(facts, now, event),
        Event::Semi(event) => semi::record(facts, function, now, event),
        Event::Runner(event) => runner::record(facts, function, now, event),
        Event::BottomUp(event) => bottom_up::record(facts, function, now, event),
        Event::Worklist(event) => place::record_worklist(facts, now, event),
        Event::Dj(event) => dj::record(facts, function, now, event),
        Event::Braun(event) => braun::record(facts, function, now, event),
        Event::Loops(event) => loops::record(facts, function, now, event),
        Event::Control(event) => control::record(facts, function, now, event),
        Event::Liveness(event) => liveness::record(facts, function, now, event),
        Event::Place(event) => place::record(facts, now, event),
        Event::Rename(event) => rename::record(facts, function, now, event),
        Event::Walk(event) => walk::record(facts, now, event),
        Event::Slots(event) => slots::record(facts, function, now, event),
        Event::Promote(event) => promote::record(facts, function, now, event),
        Event::Fold(event) => Some(fold::record(function, event)),
        Event::Exit(event) => exit::record(function, event),
        Event::Spill(event) => spill::record(function, event),
        Event::Reshape(event) => reshape::record(facts, function, now, event),
        Event::Registers(event) => registers::record(function, event),
        Event::Leave(event) => coalesce::record(facts, function, now, event),
        Event::Chains(event) => chains::record(facts, function, now, event),
        _ => None,
    }
}

pub(crate) fn tell(frame: &Frame, event: Event) -> Telling {
    match event {
        Event::Order(event) => order::tell(frame, event),
        Event::Fingers(event) => fingers::tell(frame, event),
        Event::Sets(event) => sets::tell(frame, event),
        Event::Semi(event) => semi::tell(frame, event),
        Event::Runner(event) => runner::tell(frame, event),
        Event::BottomUp(event) => bottom_up::tell(frame, event),
        Event::Worklist(event) => place::tell_worklist(frame, event),
        Event::Dj(event) => dj::tell(frame, event),
        Event::Braun(event) => repair::tell(frame, event).unwrap_or_else(|| braun::tell(frame, event)),
        Event::Exit(event) => exit::tell(frame, event),
        Event::Spill(event) => spill::tell(frame, event),
        Event::Reshape(event) => reshape::tell(frame, event),
        Event::Registers(event) => registers::tell(frame, event),
        Event::Leave(event) => match frame.chapter.phase {
            Some(Phase::Isolate) => isolate::tell(frame, event),
            Some(Phase::Coalesce) => coalesce::tell(frame, event),
            _ => sequence::tell(frame, event),
        },
        Event::Chains(event) => chains::tell(frame, event),
        Event::Loops(event) => loops::tell(frame, event),
        Event::Control(event) => control::tell(frame, event),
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

/// A word for an edge, and whether it is drawn heavy.
pub(crate) fn edge_mark(frame: &Frame, edge: Edge) -> (&'static str, bool) {
    let is_in_search_tree = || frame.facts.search_edge[frame.ends(edge).1] == Some(edge);
    match frame.chapter.phase {
        phase if frame.shows_shape || matches!(phase, Some(Phase::Reshape(_) | Phase::Isolate)) => {
            shape::mark(frame, edge)
        }
        Some(Phase::Dominators(DominatorMethod::LengauerTarjan | DominatorMethod::SemiNca)) => {
            ("", is_in_search_tree())
        }
        Some(Phase::Dj(_)) if dj::is_join_edge(frame, edge) => ("J", false),
        Some(Phase::Loops) => {
            let class = frame.facts.edge_class[edge].at(frame.time).filter(|_| !is_in_search_tree());
            (class.map_or("", |class| class.id()), is_in_search_tree())
        }
        _ => ("", false),
    }
}
