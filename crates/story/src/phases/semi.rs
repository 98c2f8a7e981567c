//! Dominators from semidominators: Lengauer and Tarjan's buckets, and Semi-NCA's climb.

use phiscope_engine::DominatorMethod;
use phiscope_engine::dominators::semi::Event;
use phiscope_ir::{Block, Function};

use super::Script;
use crate::facts::Facts;
use crate::history::Time;
use crate::story::Subject;
use crate::text::say;
use crate::{Algorithm, Frame, Panel, Telling};

macro_rules! pseudocode {
    ($($rest:literal),*) => {
        &["for each b, last entered first:", "  each predecessor offers a candidate", "  semi(b) ← the earliest of those", $($rest),*]
    };
}

pub(super) fn script(method: DominatorMethod) -> Script {
    let algorithm = match method {
        DominatorMethod::LengauerTarjan => Algorithm {
            credit: "Lengauer and Tarjan 1979",
            lines: pseudocode!(
                "  put b in the bucket of semi(b)",
                "  for each v in its parent's bucket:",
                "    idom(v) ← semi(v), unless a block u",
                "      between them has an earlier semi",
                "for each v put off: idom(v) ← idom(u)"
            ),
        },
        _ => Algorithm {
            credit: "Semi-NCA, Georgiadis 2005",
            lines: pseudocode!(
                "for each b, first entered first:",
                "  a ← its parent in the search",
                "  while a is after semi(b): a ← idom(a)",
                "  idom(b) ← a"
            ),
        },
    };
    let opening = "Blocks are now numbered as the search entered them, and its tree is drawn heavy. A block's semidominator is the earliest block with a path to it through later blocks only.";
    Script { title: "Dominators", algorithm, opening, badge, panels }
}

fn number(frame: &Frame, block: Block) -> Option<u32> {
    frame.facts.search_entered[block].last()
}

fn badge(frame: &Frame, block: Block) -> (String, bool) {
    (number(frame, block).map(|number| format!("#{number}")).unwrap_or_default(), false)
}

fn has_buckets(frame: &Frame) -> bool {
    frame.chapter.phase == Some(phiscope_engine::Phase::Dominators(DominatorMethod::LengauerTarjan))
}

fn panels(frame: &Frame) -> Vec<Panel> {
    let (facts, time) = (frame.facts, frame.time);
    let headers: &[_] =
        if has_buckets(frame) { &["Block", "Semi", "idom", "Bucket"] } else { &["Block", "Semi", "idom"] };
    vec![frame.table("Semidominators", headers, |block| {
        let waiting =
            facts.bucket[block].until(time).rev().take_while(|&member| facts.left_bucket[member].at(time).is_none());
        let cells = [
            frame.cell(facts.semi[block].at(time)),
            frame.cell(frame.tree_parent(block).flatten()),
            frame.set(waiting.collect::<Vec<_>>().into_iter()),
        ];
        cells[..headers.len() - 1].to_vec()
    })]
}

pub(super) fn record(facts: &mut Facts, function: &Function, now: Time, event: Event) -> Option<Subject> {
    if let Event::Settle { block, .. } | Event::Defer { block, .. } = event {
        facts.left_bucket[block].add(now, ());
    }
    let block = match event {
        Event::Root(block) => {
            facts.idom[block].add(now, None);
            block
        }
        Event::Offer { edge, .. } => function.edge(edge).to,
        Event::Semi { block, semi } => {
            facts.semi[block].add(now, semi);
            facts.bucket[semi].add(now, block);
            block
        }
        Event::Settle { block, semi: idom } | Event::Copy { block, idom, .. } | Event::Ancestor { block, idom } => {
            facts.idom[block].add(now, Some(idom));
            block
        }
        Event::Defer { block, .. } | Event::Climb { block, .. } => block,
        _ => return None,
    };
    Some((Some(block), None))
}

pub(super) fn tell(frame: &Frame, event: Event) -> Telling {
    let story = frame.story;
    let semi_of = |block| frame.facts.semi[block].at(frame.time).unwrap_or(block);
    match event {
        Event::Root(block) => Telling::new(
            0,
            say!(
                story,
                "{0} is the root. The others are taken last first, because a semidominator depends on those of later blocks.",
                block
            ),
        ),
        Event::Offer { edge, candidate, via, best } => {
            let (from, to) = frame.ends(edge);
            let offer = match via {
                None if from == to => {
                    return Telling::new(1, say!(story, "{0} leads to itself, which offers nothing earlier.", to))
                        .edge(edge);
                }
                None => "{0} leads to {1} and was entered before it, so {0} itself is a candidate",
                Some(via) if via == from => {
                    "{0} leads to {1} but was entered after it, so a path may come through it, from its own semidominator: {2}"
                }
                Some(_) => {
                    "{0} leads to {1} but was entered after it. Of the later blocks above it, {3} has the earliest semidominator, {2}, so that is a candidate"
                }
            };
            let ending = if best { ", the earliest so far." } else { ", which is no earlier than the best so far." };
            Telling::new(1, say!(story, &[offer, ending].concat(), from, to, candidate, via.unwrap_or(from)))
                .edge(edge)
                .point(candidate, "offer")
        }
        Event::Semi { block, semi } => {
            let template = match has_buckets(frame) {
                true => {
                    "The earliest candidate is {1}, so that is the semidominator of {0}. {0} waits in its bucket until the blocks between them are done."
                }
                false => {
                    "The earliest candidate is {1}, so that is the semidominator of {0}. Its idom is {1} or lies above it."
                }
            };
            Telling::new(2, say!(story, template, block, semi)).point(semi, "semi")
        }
        Event::Settle { block, semi } => {
            let template = "{0} leaves the bucket of {1}. No block between them has an earlier semidominator, so nothing bypasses {1}: it is the idom of {0}.";
            Telling::new(5, say!(story, template, block, semi)).point(semi, "idom").tree_edge(block)
        }
        Event::Defer { block, semi, like } => {
            let template = "{0} leaves the bucket of {1}. But {2} lies between them, and a path from {3} reaches it around {1}. So {0} will have the idom of {2}.";
            Telling::new(6, say!(story, template, block, semi, like, semi_of(like))).point(semi, "semi").point(like, "")
        }
        Event::Copy { block, like, idom } => {
            let template = "{0} was put off to share the idom of {1}. That is known by now: {2}.";
            Telling::new(7, say!(story, template, block, like, idom)).point(idom, "idom").tree_edge(block)
        }
        Event::Climb { block, from, to } => {
            let template = "{1} is after {3}, the semidominator of {0}, so a path goes around it, and it cannot dominate {0}. Its own idom, {2}, is next.";
            Telling::new(5, say!(story, template, block, from, to, semi_of(block))).point(to, "finger").tree_edge(from)
        }
        Event::Ancestor { block, idom } => {
            let template = "Going up from the block that entered {0}, {1} is the first that is no later than its semidominator, {2}. So {1} is its idom.";
            Telling::new(6, say!(story, template, block, idom, semi_of(block))).point(idom, "idom").tree_edge(block)
        }
        _ => Telling::default(),
    }
}
