//! Frontiers, with the runner.

use phiscope_engine::frontiers::runner::Event;
use phiscope_ir::Function;

use super::Script;
use crate::facts::Facts;
use crate::history::Time;
use crate::story::{Happening, Subject};
use crate::text::say;
use crate::{Algorithm, Frame, Telling};

pub(super) const SCRIPT: Script = Script {
    title: "Frontiers",
    algorithm: Algorithm {
        credit: "Cooper, Harvey, Kennedy 2001",
        lines: &[
            "for each join j:",
            "  for each predecessor p of j:",
            "    runner ← p",
            "    until the runner is at idom(j):",
            "      put j in the runner's frontier",
            "      runner ← idom(runner)",
        ],
    },
    opening: "A block's dominance frontier is where its dominance ends: the joins that it leads into but does not strictly dominate. There its values meet values that came another way.",
    badge: |frame, block| {
        let join = match frame.step.happening {
            Happening::Engine(phiscope_engine::Event::Runner(Event::Add { edge, .. } | Event::Stop { edge, .. })) => {
                Some(frame.ends(edge).1)
            }
            _ => None,
        };
        (String::new(), join.is_some() && frame.facts.frontier[block].at(frame.time) == join)
    },
    panels: |frame| {
        vec![frame.table("Dominance frontiers", &["Block", "idom", "Frontier"], |block| {
            vec![
                frame.cell(frame.tree_parent(block).flatten()),
                frame.set(frame.facts.frontier[block].until(frame.time)),
            ]
        })]
    },
};

pub(super) fn record(facts: &mut Facts, function: &Function, now: Time, event: Event) -> Option<Subject> {
    let block = match event {
        Event::Join(block) | Event::Stop { runner: block, .. } => block,
        Event::Add { edge, runner } => {
            facts.frontier[runner].add(now, function.edge(edge).to);
            runner
        }
        _ => return None,
    };
    Some((Some(block), None))
}

pub(super) fn tell(frame: &Frame, event: Event) -> Telling {
    let (story, function) = (frame.story, frame.function());
    let (edge, runner, line, template) = match event {
        Event::Join(join) => {
            let mut edges = function.incoming(join).to_vec();
            edges.retain(|&edge| frame.tree_parent(function.edge(edge).from).is_some());
            let sources = story.list(edges.iter().map(|&edge| function.edge(edge).from));
            let idom = frame.tree_parent(join).flatten().unwrap_or(join);
            let template = "{0} is a join: edges come from {1}. From each, a runner climbs the tree until it reaches {2}, the idom of {0}.";
            let mut telling = Telling::new(0, say!(story, template, join, sources, idom)).point(idom, "idom");
            telling.focus.edges = edges;
            return telling;
        }
        Event::Add { edge, runner } => (
            edge,
            runner,
            4,
            match frame.ends(edge) {
                (from, join) if runner == join && from == join => {
                    "{0} leads to itself, and no block strictly dominates itself, so {0} is in its own frontier."
                }
                (_, join) if runner == join => {
                    "The runner climbs to {0} itself. {0} dominates its predecessor {1}, and no block strictly dominates itself, so {0} is in its own frontier."
                }
                (from, _) if runner == from => {
                    "{0} leads to {2} but does not dominate it, so {2} is in the frontier of {0}."
                }
                _ => {
                    "The runner climbs to {0}, which dominates the predecessor {1} but not {2}, so {2} is in the frontier of {0}."
                }
            },
        ),
        Event::Stop { edge, runner, early } => (
            edge,
            runner,
            3,
            match (early, runner == frame.ends(edge).0) {
                (true, _) => {
                    "The runner from {1} is at {0}, which has {2} in its frontier already. An earlier runner did the rest of the climb, so this one stops."
                }
                (false, true) => {
                    "The predecessor {0} is the idom of {2}. It strictly dominates {2}, so its runner has nothing to do."
                }
                (false, false) => {
                    "The runner from {1} reaches {0}, which strictly dominates {2}, as all blocks above it do. So it stops."
                }
            },
        ),
        _ => return Telling::default(),
    };
    let (from, join) = frame.ends(edge);
    Telling::new(line, say!(story, template, runner, from, join)).edge(edge).point(runner, "runner").point(join, "join")
}
