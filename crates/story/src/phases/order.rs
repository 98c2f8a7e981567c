//! The depth-first search.

use phiscope_engine::order::Event;
use phiscope_ir::{Block, Function};

use super::Script;
use crate::facts::Facts;
use crate::history::Time;
use crate::story::Subject;
use crate::text::say;
use crate::{Algorithm, Frame, Telling};

pub(super) const SCRIPT: Script = Script {
    title: "Order",
    algorithm: Algorithm {
        credit: "Depth-first search",
        lines: &[
            "visit(b):",
            "  mark b as entered",
            "  for each edge from b to s:",
            "    if s is not marked: visit(s)",
            "  give b the next number",
            "blocks never entered are unreachable",
        ],
    },
    opening: "What follows goes best if a block comes after its predecessors. A depth-first search gives such an order: it numbers each block as it finishes, and the highest goes first.",
    badge: |frame, block| {
        let top = frame.facts.search_top.at(frame.time).flatten();
        let entered = frame.facts.search_entered[block].at(frame.time).is_some();
        (number(frame, block), top.is_some() && entered && frame.facts.number[block].at(frame.time).is_none())
    },
    panels: |frame| {
        let (facts, finished) = (frame.facts, frame.facts.postorder.until(frame.time));
        let top = facts.search_top.at(frame.time).flatten();
        let path = std::iter::successors(top, |&block| facts.search_parent[block].0);
        let (depth, length) = (top.map_or(0, |top| facts.search_parent[top].1), finished.len());
        vec![
            frame.list("Search stack, top first", path, depth),
            frame.list("Reverse postorder", finished.rev(), length),
        ]
    },
};

pub(super) fn number(frame: &Frame, block: Block) -> String {
    frame.facts.number[block].at(frame.time).map(|number| format!("#{number}")).unwrap_or_default()
}

pub(super) fn record(facts: &mut Facts, function: &Function, now: Time, event: Event) -> Option<Subject> {
    let block = match event {
        Event::Enter { block, by } => {
            let parent = by.map(|edge| function.edge(edge).from);
            facts.search_parent[block] = (parent, parent.map_or(1, |parent| facts.search_parent[parent].1 + 1));
            facts.entered += 1;
            facts.search_entered[block].add(now, facts.entered);
            facts.search_edge[block] = by;
            facts.search_top.add(now, Some(block));
            block
        }
        Event::Seen { edge, .. } => function.edge(edge).from,
        Event::Finish { block, number } => {
            facts.number[block].add(now, number);
            facts.postorder.add(now, block);
            facts.search_top.add(now, facts.search_parent[block].0);
            block
        }
        Event::Unreachable(block) => {
            facts.unreachable[block].add(now, ());
            block
        }
        _ => return None,
    };
    Some((Some(block), None))
}

pub(super) fn tell(frame: &Frame, event: Event) -> Telling {
    let story = frame.story;
    match event {
        Event::Enter { block, by: None } => {
            Telling::new(1, say!(story, "The search starts at {0}, because every run does.", block))
        }
        Event::Enter { block, by: Some(edge) } => {
            let template =
                "{0} leads to {1}, which has not been entered, so the search goes there before it finishes {0}.";
            Telling::new(3, say!(story, template, frame.ends(edge).0, block)).edge(edge)
        }
        Event::Seen { edge, retreats } => {
            let (from, to) = frame.ends(edge);
            let template = match retreats {
                true if from == to => "{0} leads to itself. That edge closes a loop, so the search does not follow it.",
                true => {
                    "{0} leads to {1}, which is still on the stack. That edge closes a loop, so the search does not follow it."
                }
                false => "{0} leads to {1}, which is finished already, so there is nothing new that way.",
            };
            Telling::new(3, say!(story, template, from, to)).edge(edge).point(to, "")
        }
        Event::Finish { block, number } => {
            let template = match frame.function().outgoing(block) {
                [] => "{0} has no successor, so it is finished, and gets number {1}.",
                _ => "Every edge out of {0} has been looked at, so it is finished, and gets number {1}.",
            };
            Telling::new(4, say!(story, template, block, number))
        }
        Event::Unreachable(block) => Telling::new(
            5,
            say!(
                story,
                "The search never came to {0}, so no run can. It gets no dominator and no φ, and asks for none.",
                block
            ),
        ),
        _ => Telling::default(),
    }
}
