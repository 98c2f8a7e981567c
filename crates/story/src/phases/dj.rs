//! Phi placement on the DJ graph.

use phiscope_engine::Form;
use phiscope_engine::place::Verdict;
use phiscope_engine::place::dj::Event;
use phiscope_ir::{Block, Edge, Function};

use super::{Script, place};
use crate::facts::Facts;
use crate::history::Time;
use crate::story::Subject;
use crate::text::say;
use crate::{Algorithm, Frame, Panel, Telling};

pub(super) fn script(form: Form) -> Script {
    let lines = &[
        "for each variable v:",
        "  bank ← the blocks that assign v",
        "  take the deepest, r, until none is left:",
        "    search r's subtree, where not yet done",
        "    for each join edge to a block j:",
        "      if j is no deeper than r:",
        "        decide on j's φ, and bank j once",
    ];
    let opening = "The DJ graph is the dominator tree plus the join edges, marked J: those that do not come from their target's idom. Frontiers can be read off it by comparing levels, so no sets are needed.";
    let badge = |frame: &Frame, block| {
        let (word, marked) = place::badge(frame, block);
        (format!("{word} {}", level(frame, block).map(|level| format!("L{level}")).unwrap_or_default()), marked)
    };
    Script {
        algorithm: Algorithm { credit: "Sreedhar and Gao 1995", lines },
        opening,
        badge,
        panels,
        ..place::script(form)
    }
}

fn level(frame: &Frame, block: Block) -> Option<u32> {
    frame.tree_parent(block).map(|_| frame.dominance().level(block))
}

pub(super) fn is_join_edge(frame: &Frame, edge: Edge) -> bool {
    let (from, to) = frame.ends(edge);
    frame.tree_parent(from).is_some() && frame.tree_parent(to) != Some(Some(from))
}

fn panels(frame: &Frame) -> Vec<Panel> {
    let (facts, time) = (frame.facts, frame.time);
    let (first, since) = facts.variable_start.at(time).unwrap_or_default();
    let mut bank: Vec<Block> = facts
        .worklist
        .tail(first, time)
        .filter(|&block| !facts.withdrawn[block].changed_between(since, time))
        .collect();
    bank.sort_by_key(|&block| (std::cmp::Reverse(frame.dominance().level(block)), block));
    let table = frame.table("Levels and φs", &["Block", "Level", "φ for"], |block| {
        vec![frame.cell(level(frame, block)), frame.set(facts.phis[block].until(time))]
    });
    vec![frame.list("Bank", bank.iter().copied(), bank.len()), table]
}

pub(super) fn record(facts: &mut Facts, function: &Function, now: Time, event: Event) -> Option<Subject> {
    let (block, var) = match event {
        Event::Take { var, root } => {
            facts.withdrawn[root].add(now, ());
            facts.taken.add(now, facts.taken.last().unwrap_or(0) + 1);
            (root, var)
        }
        Event::Descend { var, block, .. } => (block, var),
        Event::Inside { var, edge, .. } => (function.edge(edge).from, var),
        Event::Join { var, edge, verdict, banked, .. } => {
            return Some(place::note(facts, now, var, function.edge(edge).to, verdict, banked));
        }
        _ => return None,
    };
    Some((Some(block), Some(var)))
}

pub(super) fn tell(frame: &Frame, event: Event) -> Telling {
    let (story, level) = (frame.story, |block| frame.dominance().level(block));
    match event {
        Event::Take { var, root } => {
            let template = "{0}, at level {1}, is the deepest block in the bank. Its {2} meets other values wherever a join edge leaves its subtree.";
            Telling::new(2, say!(story, template, root, level(root), var))
        }
        Event::Descend { block, is_new, .. } => {
            let template = match is_new {
                true => {
                    "The search goes down the tree to {0}, because its join edges leave the root's subtree too, if they go high enough."
                }
                false => {
                    "{0} has been searched for a root at least as deep, which accepted all that this one could. So its subtree is skipped."
                }
            };
            Telling::new(3, say!(story, template, block)).tree_edge(block)
        }
        Event::Inside { edge, root, .. } => {
            let (from, to) = frame.ends(edge);
            let template = "The join edge from {0} leads to {1}, at level {3}. That is deeper than {2}, so {2} still dominates it, and it asks for no φ.";
            Telling::new(5, say!(story, template, from, to, root, level(to))).edge(edge).point(root, "root")
        }
        Event::Join { var, edge, root, verdict, banked } => {
            let at = frame.ends(edge).1;
            let cause = "This join edge leads to {1}, at level {3}, no deeper than {0}. That puts it in {0}'s frontier";
            let sentence = say!(
                story,
                &[cause, place::outcome(frame, at, verdict), if banked { " {1} goes in the bank." } else { "" }]
                    .concat(),
                root,
                at,
                var,
                level(at)
            );
            let telling = Telling::new(6, sentence).edge(edge).point(root, "root");
            if let Verdict::Placed(phi) = verdict { telling.inst(phi, None) } else { telling }
        }
        _ => Telling::default(),
    }
}
