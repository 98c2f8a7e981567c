//! The kinds of edges, natural loops, and reducibility.

use phiscope_engine::loops::{EdgeClass, Event};
use phiscope_ir::Function;

use super::Script;
use crate::facts::Facts;
use crate::history::Time;
use crate::story::Subject;
use crate::text::say;
use crate::{Algorithm, Frame, Telling};

pub(super) const SCRIPT: Script = Script {
    title: "Loops",
    algorithm: Algorithm {
        credit: "Natural loops",
        lines: &[
            "classify each edge by the search tree",
            "  back: its target dominates its source",
            "for each such target h, inner ones first:",
            "  walk back from its back edges, to h",
            "  what the walk passes is in h's loop",
            "the graph is reducible if every edge",
            "  that leads up the tree is a back edge",
        ],
    },
    opening: "A loop is a cycle with one way in, its header, which therefore dominates all of it. Loops are found from the edges that lead back to a header, so each edge is classified first.",
    badge: |frame, block| {
        let (facts, time) = (frame.facts, frame.time);
        let mut around = std::iter::successors(Some(block), |&inner| facts.loop_parent[inner].at(time));
        let is_inside = facts.loop_now.at(time).is_some_and(|header| around.any(|outer| outer == header));
        (if facts.is_header[block].at(time).is_some() { "header" } else { "" }.to_owned(), is_inside)
    },
    panels: |frame| {
        vec![frame.table("Natural loops", &["Block", "In the loop of", "Heads a loop with"], |block| {
            vec![
                frame.cell(frame.facts.loop_parent[block].at(frame.time)),
                frame.set(frame.facts.loop_members[block].until(frame.time)),
            ]
        })]
    },
};

pub(super) fn record(facts: &mut Facts, function: &Function, now: Time, event: Event) -> Option<Subject> {
    let block = match event {
        Event::Classify { edge, class } => {
            facts.edge_class[edge].add(now, class);
            function.edge(edge).from
        }
        Event::Header(header) => {
            facts.is_header[header].add(now, ());
            facts.loop_now.add(now, header);
            header
        }
        Event::Member { header, member, .. } => {
            facts.loop_parent[member].add(now, header);
            facts.loop_members[header].add(now, member);
            member
        }
        Event::Detour(edge) => {
            facts.detour.push(edge);
            return None;
        }
        _ => return Some((None, None)),
    };
    Some((Some(block), None))
}

pub(super) fn tell(frame: &Frame, event: Event) -> Telling {
    let story = frame.story;
    match event {
        Event::Classify { edge, class } => {
            let template = match class {
                EdgeClass::Tree => "The search entered {1} by this edge from {0}, so it is a tree edge.",
                EdgeClass::Forward => {
                    "{1} is below {0} in the search tree, but was entered by another edge, so this is a forward edge."
                }
                EdgeClass::Cross => {
                    "{1} was finished before {0} was entered, so neither is above the other: this is a cross edge."
                }
                EdgeClass::Back => {
                    "{0} leads to {1}, which dominates it. That makes this a back edge, and {1} the header of a loop."
                }
                _ => {
                    "{0} leads up the search tree to {1}, which does not dominate it. So this edge retreats, but it is no back edge."
                }
            };
            Telling::new(
                usize::from(class == EdgeClass::Back),
                say!(story, template, frame.ends(edge).0, frame.ends(edge).1),
            )
            .edge(edge)
        }
        Event::Header(header) => Telling::new(
            2,
            say!(
                story,
                "A back edge leads to {0}, so it heads a loop: itself, and all that reaches such an edge without passing it.",
                header
            ),
        ),
        Event::Member { header, member, edge } => {
            let template = match frame.facts.is_header[member].at(frame.time) {
                Some(()) => {
                    "The walk back from {2} comes into the loop of {1}, so that whole loop is nested in the loop of {0}."
                }
                None => {
                    "{1} leads to {2}, which is in the loop of {0}, so {1} can get back to {0} too, and is in its loop."
                }
            };
            Telling::new(4, say!(story, template, header, member, frame.ends(edge).1)).edge(edge).point(header, "")
        }
        Event::Irreducible(edge) => {
            let (from, to) = frame.ends(edge);
            let path: Vec<_> = frame.facts.detour.iter().map(|&edge| frame.ends(edge).0).chain([from]).collect();
            let template = "The graph is irreducible. The edge from {0} closes a cycle at {1}, but the path {2} gets into that cycle without passing {1}.";
            let mut telling =
                Telling::new(6, say!(story, template, from, to, story.join(path.into_iter(), " → ", " → ", 8)))
                    .point(to, "avoided");
            telling.focus.edges.clone_from(&frame.facts.detour);
            telling.edge(edge)
        }
        _ => Telling::new(
            5,
            say!(
                story,
                "Every edge that leads up the search tree is a back edge, so each cycle has one entry: the graph is reducible."
            ),
        ),
    }
}
