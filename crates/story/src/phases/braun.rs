//! Looking uses up, and removing the phis that choose nothing.

use phiscope_engine::braun::Event;
use phiscope_ir::{Block, Function, Var};
use phiscope_syntax::Slot;

use super::Script;
use crate::facts::Facts;
use crate::history::Time;
use crate::story::Subject;
use crate::text::{count, say};
use crate::{Algorithm, Frame, Panel, Piece, Telling};

pub(super) const LOOKUP: Script = Script {
    title: "Look up",
    algorithm: Algorithm {
        credit: "Braun et al. 2013",
        lines: &[
            "fill each block, in reverse postorder:",
            "  look up each use; remember each def",
            "  seal joins whose predecessors are filled",
            "look up v in b, if b remembers no name:",
            "  one predecessor: ask it",
            "  a join: make a φ, and remember it",
            "    once b is sealed, look up its operands",
            "    if they are one value, replace the φ",
        ],
    },
    opening: "Braun's algorithm needs no dominators. It goes through the code once, and each use asks for its definition by walking backwards. A φ is made only where such a walk comes to a join.",
    badge: |frame, block| (state(frame, block).to_owned(), false),
    panels,
};

pub(super) const CYCLES: Script = Script {
    title: "Cycles",
    algorithm: Algorithm {
        credit: "Braun et al. 2013",
        lines: &[
            "for each cycle of φs, operands first:",
            "  if one value enters it:",
            "    replace all its φs by that value",
            "  otherwise, do the same among the φs",
            "    that take nothing from outside",
        ],
    },
    opening: "In a loop with two entries, φs can feed each other although only one value ever comes in. No single one of them looks trivial, so cycles of φs are judged as a whole.",
    badge: |_, _| Default::default(),
    panels,
};

fn state(frame: &Frame, block: Block) -> &'static str {
    let edges = frame
        .function()
        .incoming(block)
        .iter()
        .filter(|&&edge| frame.facts.number[frame.ends(edge).0].last().is_some());
    match (frame.facts.filled[block].at(frame.time), frame.facts.sealed[block].at(frame.time)) {
        (filled, _) if frame.facts.several.last().is_some() => filled.map_or("", |()| "✓"),
        (_, Some(())) => "sealed",
        _ if edges.take(2).count() > 1 => "unsealed",
        (Some(()), _) if frame.facts.renaming_now.at(frame.time) != Some(block) => "✓",
        _ => "",
    }
}

/// The name that stands for `name` by now.
pub(super) fn resolve(frame: &Frame, name: Var) -> Var {
    std::iter::successors(Some(name), |&name| frame.facts.replaced[name].at(frame.time)).last().unwrap_or(name)
}

pub(super) fn panels(frame: &Frame) -> Vec<Panel> {
    vec![frame.table("What each block remembers", &["Block", "State", "Latest names"], |block| {
        let mut seen = rustc_hash::FxHashSet::default();
        let latest = frame.facts.remembered[block].until(frame.time).rev().filter(|(var, _)| seen.insert(*var));
        let show = |(var, name): (Var, Var)| match resolve(frame, name) {
            name if frame.function().name(name).variable == frame.function().name(var).variable => {
                say!(frame.story, "{0}", name)
            }
            name => say!(frame.story, "{0}={1}", var, name),
        };
        let mut names: Vec<(Var, Var)> = latest.collect();
        names.sort_unstable();
        let names: Vec<Vec<Piece>> = names.into_iter().map(show).collect();
        vec![frame.cell(Some(state(frame, block))), frame.set(names.into_iter())]
    })]
}

pub(super) fn record(facts: &mut Facts, function: &Function, now: Time, event: Event) -> Option<Subject> {
    let of_phi = |phi| (Some(function.block_of(phi)), Some(function.name(function.inst(phi).defs[0]).variable));
    let (block, var, learnt) = match event {
        Event::Several { var, definitions } => {
            facts.several.add(now, (var, definitions));
            return Some((None, Some(var)));
        }
        Event::Fill(block) => {
            facts.filled[block].add(now, ());
            facts.renaming_now.add(now, block);
            return Some((Some(block), None));
        }
        Event::Seal { block, .. } => {
            facts.sealed[block].add(now, ());
            return Some((Some(block), None));
        }
        Event::Remember { block, var, name } => {
            facts.remembered[block].add(now, (var, name));
            return None;
        }
        Event::Trivial { phi, value, .. } | Event::Redundant { phi, value } => {
            facts.replaced[function.inst(phi).defs[0]].add(now, value);
            return Some(of_phi(phi));
        }
        Event::Cycle { phi, .. } => return Some(of_phi(phi)),
        Event::Ask { var, edge } => (function.edge(edge).to, var, None),
        Event::Top { var, block, .. } => (block, var, None),
        Event::Operand { phi: inst, var, .. } | Event::Use { inst, var, .. } => (function.block_of(inst), var, None),
        Event::Phi { phi: inst, var, name, .. }
        | Event::Define { inst, var, name, .. }
        | Event::Fold { inst, var, name } => (function.block_of(inst), var, Some(name)),
        _ => return None,
    };
    if let Event::Phi { phi, .. } = event {
        facts.tentative.add(now, phi);
    }
    learnt.inspect(|&name| facts.remembered[block].add(now, (var, name)));
    Some((Some(block), Some(var)))
}

pub(super) fn tell(frame: &Frame, event: Event) -> Telling {
    let (story, function) = (frame.story, frame.function());
    let (home, name_of) = (|inst| function.block_of(inst), |phi| function.inst(phi).defs[0]);
    let in_cycles = frame.chapter.phase == Some(phiscope_engine::Phase::Cycles);
    match event {
        Event::Fill(block) => {
            let template = match state(frame, block) {
                _ if frame.facts.number[block].last().is_none() => {
                    "{0} is unreachable, so it is filled on its own, from the values on entry."
                }
                "unsealed" => {
                    "{0} is filled next. An edge that closes a loop leads here from a block still to come, so it is not sealed yet."
                }
                _ => "{0} is filled next. Every block that leads here has been, so any lookup can be answered at once.",
            };
            Telling::new(0, say!(story, template, block))
        }
        Event::Seal { block, waiting } => {
            let ending = if waiting == 0 {
                "No φ is waiting there.".to_owned()
            } else {
                format!("Its {} can have operands at last.", count(waiting as usize, "incomplete φ"))
            };
            Telling::new(
                2,
                say!(story, "All the blocks that lead to {0} are filled, so it is sealed. {1}", block, ending),
            )
        }
        Event::Ask { var, edge } => {
            let (from, to) = frame.ends(edge);
            Telling::new(
                4,
                say!(story, "{0} knows no name for {1}. Its only predecessor is {2}, so it asks there.", to, var, from),
            )
            .edge(edge)
            .point(from, "asked")
        }
        Event::Top { var, block, name } => Telling::new(
            3,
            say!(
                story,
                "{0} has not assigned {1}, and there is nowhere further back to ask, so it is the value on entry: {2}.",
                block,
                var,
                name
            ),
        ),
        Event::Phi { phi, var, name, sealed } => {
            let template = match sealed {
                true => {
                    "{0} knows no name for {1}, and it is a join, so its answer is a φ, {2}. It remembers that before it asks on, so that a loop ends here."
                }
                false => {
                    "{0} knows no name for {1}, and not all its predecessors can be asked yet. So its answer is an incomplete φ, {2}, which waits for the seal."
                }
            };
            Telling::new(5, say!(story, template, home(phi), var, name)).inst(phi, Slot::Def(0))
        }
        Event::Operand { phi, edge, var, name } => {
            let (from, to) = frame.ends(edge);
            let template = match frame.facts.number[from].last() {
                Some(_) => "The φ in {1} needs the {2} that leaves {0}. Looking it up there gives {3}.",
                None => "No run takes the edge from {0} to {1}, so the φ is given the value on entry, {3}.",
            };
            Telling::new(6, say!(story, template, from, to, var, name))
                .inst(phi, Slot::Operand(function.edge(edge).position))
                .edge(edge)
        }
        Event::Use { inst, index, var, name } => Telling::new(
            1,
            say!(
                story,
                "{0} reads {1}. The latest name that it has for {1} is {2}, so the use takes that.",
                home(inst),
                var,
                name
            ),
        )
        .inst(inst, Slot::Operand(index)),
        Event::Define { inst, index, var, name } => Telling::new(
            1,
            say!(
                story,
                "{0} assigns {1}, so this value gets a new name, {2}, which {0} remembers for later lookups.",
                home(inst),
                var,
                name
            ),
        )
        .inst(inst, Slot::Def(index)),
        Event::Fold { inst, var, name } => Telling::new(
            1,
            say!(
                story,
                "A copy makes no new value, so {0} just remembers {2} as its name for {1}, and the copy is struck out.",
                home(inst),
                var,
                name
            ),
        )
        .inst(inst, None),
        Event::Trivial { phi, value, in_cascade } => {
            let template = match in_cascade {
                true => "{0} used a φ that has just gone. Now it too can only be {1}, so {1} takes its place.",
                false => {
                    "The operands of {0} are all {1}, or {0} itself, so it can only be {1}. It is trivial, and {1} takes its place."
                }
            };
            Telling::new(if in_cycles { 2 } else { 7 }, say!(story, template, name_of(phi), value)).inst(phi, None)
        }
        Event::Cycle { phi, size, outside } => {
            let template = match outside {
                1 => {
                    "{0} is one of {1} φs that feed each other, and only one value enters them. So none of them has anything to choose."
                }
                _ => {
                    "{0} is one of {1} φs that feed each other, and {2} values enter them, so the cycle is needed. Its inner φs are judged again on their own."
                }
            };
            Telling::new(if outside == 1 { 1 } else { 3 }, say!(story, template, name_of(phi), size, outside))
                .inst(phi, None)
        }
        Event::Redundant { phi, value } => Telling::new(
            2,
            say!(story, "{0} is in a cycle that only {1} enters, so {1} takes its place.", name_of(phi), value),
        )
        .inst(phi, None),
        _ => Telling::default(),
    }
}
