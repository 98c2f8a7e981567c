//! Frontiers, from local parts and parts that are passed up.

use phiscope_engine::frontiers::bottom_up::{Event, Outcome};
use phiscope_ir::Function;

use super::Script;
use crate::facts::Facts;
use crate::history::Time;
use crate::story::Subject;
use crate::text::say;
use crate::{Algorithm, Frame, Telling};

pub(super) const SCRIPT: Script = Script {
    algorithm: Algorithm {
        credit: "Cytron et al. 1991",
        lines: &[
            "for each b, children before parents:",
            "  for each successor s of b:",
            "    add s, unless idom(s) is b",
            "  for each child c of b:",
            "    for each j in c's frontier:",
            "      add j, unless idom(j) is b",
        ],
    },
    badge: |frame, block| {
        let is_member = frame
            .step
            .subject
            .0
            .is_some_and(|subject| frame.facts.frontier[subject].until(frame.time).any(|join| join == block));
        (if is_member { "frontier" } else { "" }.to_owned(), is_member)
    },
    panels: |frame| {
        vec![frame.table("Dominance frontiers", &["Block", "Local", "Passed up"], |block| {
            let local = frame.facts.local_frontier[block].until(frame.time);
            let passed_up = frame.facts.frontier[block].tail(local.len(), frame.time);
            vec![frame.set(local), frame.set(passed_up)]
        })]
    },
    ..super::runner::SCRIPT
};

pub(super) fn record(facts: &mut Facts, function: &Function, now: Time, event: Event) -> Option<Subject> {
    let (block, join, outcome) = match event {
        Event::Visit(block) => return Some((Some(block), None)),
        Event::Local { edge, outcome } => (function.edge(edge).from, function.edge(edge).to, outcome),
        Event::Up { block, join, outcome, .. } => (block, join, outcome),
        _ => return None,
    };
    if outcome == Outcome::Added {
        facts.frontier[block].add(now, join);
        if matches!(event, Event::Local { .. }) {
            facts.local_frontier[block].add(now, join);
        }
    }
    Some((Some(block), None))
}

pub(super) fn tell(frame: &Frame, event: Event) -> Telling {
    let story = frame.story;
    let ending = |outcome| match outcome {
        Outcome::Added => " {0} does not strictly dominate {1}, so {1} is in its frontier.",
        Outcome::Dominated => " But {0} is the idom of {1}, so its dominance does not end there.",
        Outcome::Known => " {1} is in the frontier of {0} already.",
    };
    match event {
        Event::Visit(block) => Telling::new(
            0,
            say!(
                story,
                "{0} is next, because all that it dominates is done. Its own edges come first, then what its children pass up.",
                block
            ),
        ),
        Event::Local { edge, outcome } => {
            let (from, to) = frame.ends(edge);
            Telling::new(2, say!(story, &["{0} leads to {1}.", ending(outcome)].concat(), from, to)).edge(edge)
        }
        Event::Up { block, child, join, outcome } => {
            let sentence = say!(
                story,
                &["The child {2} passes up {1} from its frontier.", ending(outcome)].concat(),
                block,
                join,
                child
            );
            Telling::new(5, sentence).point(child, "child").point(join, "").tree_edge(child)
        }
        _ => Telling::default(),
    }
}
