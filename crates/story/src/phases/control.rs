//! Post-dominators and control dependence.

use phiscope_engine::control::Event;
use phiscope_ir::{Block, Function};

use super::Script;
use crate::facts::Facts;
use crate::history::Time;
use crate::story::Subject;
use crate::text::say;
use crate::{Algorithm, Frame, Piece, Telling};

pub(super) const POST_DOMINATORS: Script = Script {
    title: "Post-dominators",
    algorithm: Algorithm {
        credit: "Ferrante et al. 1987",
        lines: &[
            "join each return to one added exit",
            "  and each loop that never ends",
            "ipdom ← idom in the reversed graph",
            "for each edge from a branch b to s:",
            "  climb from s, until ipdom(b):",
            "    each block passed depends on b",
        ],
    },
    opening: "A block post-dominates another if every path from the other to the exit passes through it. That is dominance with the edges reversed, which needs a single exit to start from.",
    badge: |frame, block| {
        (if frame.facts.exits[block].at(frame.time).is_some() { "exit" } else { "" }.to_owned(), false)
    },
    panels: |frame| {
        vec![frame.table("Post-dominators", &["Block", "ipdom", "Depends on"], |block| {
            let ipdom = frame.facts.ipdom[block].at(frame.time).map(|ipdom| name(frame, ipdom));
            vec![frame.cell(ipdom), frame.set(frame.facts.depends[block].until(frame.time))]
        })]
    },
};

pub(super) const DEPENDENCE: Script = Script {
    title: "Dependence",
    opening: "A block is control dependent on a branch if the branch decides whether it runs: one arm is sure to lead to it, while the branch itself is not.",
    ..POST_DOMINATORS
};

fn name(frame: &Frame, block: Option<Block>) -> Vec<Piece> {
    block.map_or(say!(frame.story, "the exit"), |block| say!(frame.story, "{0}", block))
}

pub(super) fn record(facts: &mut Facts, function: &Function, now: Time, event: Event) -> Option<Subject> {
    let block = match event {
        Event::Exit { block, .. } => {
            facts.exits[block].add(now, ());
            block
        }
        Event::Post { block, ipdom } => {
            facts.ipdom[block].add(now, ipdom);
            block
        }
        Event::Depends { block, edge } => {
            if facts.depends[block].last() != Some(function.edge(edge).from) {
                facts.depends[block].add(now, function.edge(edge).from);
            }
            block
        }
        Event::Rejoin { edge, at } => at.unwrap_or(function.edge(edge).from),
        _ => return None,
    };
    Some((Some(block), None))
}

pub(super) fn tell(frame: &Frame, event: Event) -> Telling {
    let (story, function) = (frame.story, frame.function());
    match event {
        Event::Exit { block, returns: true } => {
            Telling::new(0, say!(story, "{0} leaves the function, so it leads to the added exit.", block))
        }
        Event::Exit { block, .. } => Telling::new(
            1,
            say!(
                story,
                "No path from {0} ever returns, so it would have no post-dominator. It is given an edge to the added exit.",
                block
            ),
        ),
        Event::Post { block, ipdom } => {
            let edges = function.outgoing(block);
            let template = match edges.len() {
                _ if frame.facts.exits[block].last().is_some() => {
                    "{0} leads straight to the exit, so no block post-dominates it."
                }
                1 => "The only way on from {0} is to {1}, so {1} is its immediate post-dominator.",
                _ => {
                    "{0} can go on to {2}. The first place that all paths from those are sure to pass is {1}, so that is its immediate post-dominator."
                }
            };
            let mut telling = Telling::new(
                2,
                say!(
                    story,
                    template,
                    block,
                    name(frame, ipdom),
                    story.list(edges.iter().map(|&edge| frame.ends(edge).1))
                ),
            );
            (telling.focus.edges, telling.focus.tree_edge) = (edges.to_vec(), Some(block));
            ipdom.into_iter().fold(telling, |telling, ipdom| telling.point(ipdom, "ipdom"))
        }
        Event::Depends { block, edge } => {
            let (branch, arm) = frame.ends(edge);
            let template = "Once {1} takes its edge to {2}, it is sure to run again, but by another edge it may not. So {0} depends on itself.";
            let template = if block == branch {
                template
            } else {
                "Once {1} takes its edge to {2}, {0} is sure to run, but from {1} alone it is not. So {0} depends on {1}."
            };
            Telling::new(5, say!(story, template, block, branch, arm))
                .edge(edge)
                .point(branch, "branch")
                .tree_edge(block)
        }
        Event::Rejoin { edge, at } => {
            let template = "From its edge to {1}, the climb is at {2}, which follows {0} whichever way it goes. So nothing further depends on that edge.";
            Telling::new(4, say!(story, template, frame.ends(edge).0, frame.ends(edge).1, name(frame, at))).edge(edge)
        }
        _ => Telling::default(),
    }
}
