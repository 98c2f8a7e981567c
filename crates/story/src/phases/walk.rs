//! What renaming and promotion share: entering and leaving blocks, and saying where a stack's top came from.

use phiscope_engine::walk::Event;
use phiscope_engine::{Phase, Walk};
use phiscope_ir::{Block, Operand, Var};

use crate::facts::{Facts, Visit};
use crate::history::Time;
use crate::story::Subject;
use crate::text::say;
use crate::{Frame, Piece, Telling};

/// The lines of pseudocode that both walks have at these places.
pub(super) const FILL: usize = 5;
pub(super) const DESCEND: usize = 6;
pub(super) const POP: usize = 7;

pub(crate) fn kind(phase: Option<Phase>) -> Option<Walk> {
    if let Some(Phase::Rename(walk) | Phase::Promote(walk) | Phase::Link { walk, .. }) = phase {
        Some(walk)
    } else {
        None
    }
}

pub(super) fn badge(frame: &Frame, block: Block) -> (String, bool) {
    let since = frame.chapter.steps.start as Time;
    let is_done = frame.facts.renaming[block].changed_between(since, frame.time)
        && frame.facts.renaming_now.at(frame.time) != Some(block);
    (if is_done { "✓" } else { "" }.to_owned(), false)
}

pub(super) fn record(facts: &mut Facts, now: Time, event: Event) -> Option<Subject> {
    match event {
        Event::Enter { block, .. } | Event::Unreachable(block) => {
            facts.renaming[block].add(now, Visit::Open);
            facts.renaming_now.add(now, block);
            return Some((Some(block), None));
        }
        Event::Leave(block) => facts.renaming[block].add(now, Visit::Done),
        _ => {}
    }
    None
}

pub(super) fn tell(frame: &Frame, event: Event) -> Telling {
    let (story, function) = (frame.story, frame.function());
    match event {
        Event::Enter { block, parent: None } => {
            Telling::new(0, say!(story, "The walk starts at {0}, the entry, which dominates every block.", block))
        }
        Event::Enter { block, parent: Some(parent) } if kind(frame.chapter.phase) == Some(Walk::Dominators) => {
            let template = "{0} is the next child of {1} in the tree. The stacks hold just what its dominators assigned, which is what reaches it.";
            Telling::new(DESCEND, say!(story, template, block, parent)).tree_edge(block)
        }
        Event::Enter { block, parent: Some(parent) } => {
            let template = "{1} leads to {0}, which has not been visited. Where another way in would bring another value, {0} has a φ, so this way will do.";
            let mut telling = Telling::new(DESCEND, say!(story, template, block, parent));
            telling
                .focus
                .edges
                .extend(function.incoming(block).iter().find(|&&edge| function.edge(edge).from == parent));
            telling
        }
        Event::Unreachable(block) => Telling::new(
            0,
            say!(
                story,
                "{0} is unreachable, so the walk never came to it. It is done on its own, from the values on entry.",
                block
            ),
        ),
        _ => Telling::default(),
    }
}

/// Which block pushed the top of `var`'s stack and why that is the right one, as the end of a sentence.
pub(super) fn origin(frame: &Frame, var: Var, here: Block, verb: &str) -> Option<Vec<Piece>> {
    let top = frame.facts.stacks.at(var, frame.time).next()?;
    let template = match kind(frame.chapter.phase) {
        _ if top.block == here => "That is the top of its stack: {0}, from earlier in {1}.",
        Some(Walk::Dominators) => "That is the top of its stack: {0}, from {1}, the nearest dominator that {2} it.",
        _ => "That is the top of its stack: {0}, from {1}, the last block on this path that {2} it.",
    };
    Some(say!(frame.story, template, top.value, top.block, verb))
}

pub(super) fn pop(frame: &Frame, var: Var, value: Operand) -> Telling {
    let (story, below) = (frame.story, frame.facts.stacks.at(var, frame.time).next());
    let block = frame.step.subject.0.unwrap_or(frame.function().entry());
    let ending = below.map_or(say!(story, ", which leaves the stack empty."), |below| {
        say!(story, ", which uncovers {0}.", below.value)
    });
    let done = if kind(frame.chapter.phase) == Some(Walk::Dominators) {
        "all that it dominates"
    } else {
        "all that the walk reached from it"
    };
    let template = "{0} and {1} are done. Its value of {2} must not be seen anywhere else, so {3} is popped{4}";
    Telling::new(POP, say!(story, template, block, done, var, value, ending))
}
