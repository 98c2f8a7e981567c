//! Dominators, by shrinking sets.

use phiscope_engine::dominators::sets::Event;
use phiscope_ir::Block;

use super::Script;
use crate::facts::Facts;
use crate::history::Time;
use crate::story::Subject;
use crate::text::say;
use crate::{Algorithm, Frame, Telling};

pub(super) const SCRIPT: Script = Script {
    title: "Dominators",
    algorithm: Algorithm {
        credit: "Iterating sets",
        lines: &[
            "Dom(entry) ← {entry}; other sets are full",
            "until a round changes nothing:",
            "  for each other b, highest number first:",
            "    Dom(b) ← b, and what the sets of",
            "      all its predecessors have",
            "idom(b) ← the member nearest to b",
        ],
    },
    opening: "A block dominates another if every path from the entry to the other passes through it. So a block's dominators are itself and those that all its predecessors share.",
    badge: |frame, block| {
        let is_member = frame
            .step
            .subject
            .0
            .and_then(|subject| members(frame, subject))
            .is_some_and(|members| members.contains(&block));
        (super::order::number(frame, block), is_member)
    },
    panels: |frame| {
        vec![frame.table("Dominator sets", &["Block", "idom", "Dominators"], |block| {
            let all = frame.facts.number[block].last().map(|_| "all");
            vec![
                frame.cell(frame.tree_parent(block).flatten()),
                members(frame, block).map_or(frame.cell(all), |set| frame.set(set.iter().copied())),
            ]
        })]
    },
};

/// `None` while the set is still full.
fn members<'a>(frame: &Frame<'a>, block: Block) -> Option<&'a [Block]> {
    frame.facts.dominator_set[block].at(frame.time).map(|(start, end)| &frame.facts.set_members[start..end])
}

pub(super) fn record(facts: &mut Facts, now: Time, event: Event) -> Option<Subject> {
    let (block, changed) = match event {
        Event::Member(member) => {
            facts.set_members.push(member);
            return None;
        }
        Event::Start(entry) => {
            facts.idom[entry].add(now, None);
            facts.set_members.push(entry);
            (entry, true)
        }
        Event::Update { block, changed } => (block, changed),
        Event::Pick { block, idom } => {
            facts.idom[block].add(now, Some(idom));
            (block, false)
        }
        _ => return Some((None, None)),
    };
    if changed {
        let end = facts.set_members.len();
        facts.dominator_set[block].add(now, (std::mem::replace(&mut facts.claimed_members, end), end));
    }
    Some((Some(block), None))
}

pub(super) fn tell(frame: &Frame, event: Event) -> Telling {
    let (story, function) = (frame.story, frame.function());
    match event {
        Event::Start(entry) => Telling::new(
            0,
            say!(
                story,
                "Only {0} dominates {0}. Every other set starts full, so that a block is struck from it only when a path shows why.",
                entry
            ),
        ),
        Event::Round(1) => Telling::new(
            1,
            say!(
                story,
                "Round 1 takes the blocks from the highest number down, so that most come after their predecessors."
            ),
        ),
        Event::Round(round) => Telling::new(
            1,
            say!(
                story,
                "A set shrank in the last round, and others depend on it, so round {0} does them all again.",
                round
            ),
        ),
        Event::Update { block, changed } => {
            let (edges, set) = (function.incoming(block), members(frame, block).unwrap_or_default());
            let template = match (changed, edges.len()) {
                (false, _) => "The sets of {1} give {0} the same set again, so it stays.",
                (true, 1) => "The only way into {0} is from {1}, so its set is that block's, with itself added: {2}.",
                (true, _) => {
                    "{0} is entered from {1}. It keeps what all their sets have, where a full set rules nothing out, and itself: {2}."
                }
            };
            let mut telling = Telling::new(
                3,
                say!(
                    story,
                    template,
                    block,
                    story.list(edges.iter().map(|&edge| function.edge(edge).from)),
                    story.list(set.iter().copied())
                ),
            );
            telling.focus.edges = edges.to_vec();
            telling
        }
        Event::Settled => Telling::new(
            1,
            say!(story, "Nothing changed in this round, so another would do the same, and the sets are final."),
        ),
        Event::Pick { block, idom } => {
            let template = "The set of {1} is that of {0} less {0} itself, so {1} is its nearest dominator: its idom.";
            Telling::new(5, say!(story, template, block, idom)).point(idom, "idom").tree_edge(block)
        }
        _ => Telling::default(),
    }
}
