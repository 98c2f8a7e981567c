//! Renaming, with a stack per variable.

use phiscope_engine::rename::Event;
use phiscope_ir::{Block, Function, Op, Operand, Var};
use phiscope_syntax::Slot;

use super::Script;
use crate::facts::{Facts, Visit};
use crate::history::Time;
use crate::story::Subject;
use crate::text::say;
use crate::{Algorithm, Frame, Piece, Telling};

pub(super) const SCRIPT: Script = Script {
    title: "Rename",
    algorithm: Algorithm {
        credit: "Cytron et al. 1991",
        lines: &[
            "rename(b):",
            "  for each instruction in b:",
            "    replace each use by its top name",
            "    push a new name for each def",
            "  for each successor s of b:",
            "    fill this edge's φ operands in s",
            "  for each child c of b: rename(c)",
            "  pop the names pushed in b",
        ],
    },
    opening: "With the φs in place, each use is reached by one definition: the nearest above it in the dominator tree. A walk down the tree keeps that one on top of a stack for each variable.",
    badge,
    panels: |_| Vec::new(),
};

pub(super) fn badge(frame: &Frame, block: Block) -> (String, bool) {
    let is_done =
        frame.facts.renaming[block].at(frame.time).is_some() && frame.facts.renaming_now.at(frame.time) != Some(block);
    (if is_done { "✓" } else { "" }.to_owned(), false)
}

pub(super) fn record(facts: &mut Facts, function: &Function, now: Time, event: Event) -> Option<Subject> {
    let (block, var) = match event {
        Event::Param { var, name } => {
            facts.stacks.push(now, var, Operand::Name(name), function.entry());
            (function.entry(), Some(var))
        }
        Event::Enter(block) | Event::Unreachable(block) => {
            facts.renaming[block].add(now, Visit::Open);
            facts.renaming_now.add(now, block);
            (block, None)
        }
        Event::Use { inst, var, .. } => (function.block_of(inst), Some(var)),
        Event::Push { inst, var, name, .. } => {
            facts.stacks.push(now, var, Operand::Name(name), function.block_of(inst));
            (function.block_of(inst), Some(var))
        }
        Event::Fill { edge, var, .. } => (function.edge(edge).from, Some(var)),
        Event::Pop { var, .. } => (facts.stacks.pop(now, var)?.block, Some(var)),
        Event::Leave(block) => {
            facts.renaming[block].add(now, Visit::Done);
            return None;
        }
        _ => return None,
    };
    Some((Some(block), var))
}

/// Where the name on top of the stack came from, as the end of a sentence.
fn origin(frame: &Frame, var: Var, name: Var, here: Block) -> Vec<Piece> {
    let top = frame.facts.stacks.at(var, frame.time).next();
    let template = match top {
        None => "The stack for {0} is empty: no assignment comes before, so this is its value on entry, {1}.",
        Some(_) if frame.story.function().name(name).version == Some(0) => {
            "The top of its stack is still the argument, {1}."
        }
        Some(top) if top.block == here => "That is the top of its stack: {1}, assigned earlier in {2}.",
        Some(_) => "That is the top of its stack: {1}, from {2}, the nearest dominator that assigns {0}.",
    };
    say!(frame.story, template, var, name, top.map_or(here, |top| top.block))
}

pub(super) fn tell(frame: &Frame, event: Event) -> Telling {
    let (story, function) = (frame.story, frame.story.function());
    match event {
        Event::Param { var, name } => {
            let sentence = say!(
                story,
                "{0} is a parameter, so it has a value on entry. That is version 0: {1} starts its stack.",
                var,
                name
            );
            Telling::new(None, sentence).source(function.signature().span)
        }
        Event::Enter(block) => match frame.tree_parent(block).flatten() {
            None => Telling::new(0, say!(story, "Renaming starts at {0}, the root of the dominator tree.", block)),
            Some(parent) => {
                let template = "{0} is the next child of {1} in the tree. The stacks hold just what its dominators assigned, which is what reaches it.";
                Telling::new(6, say!(story, template, block, parent)).tree_edge(block)
            }
        },
        Event::Unreachable(block) => Telling::new(
            0,
            say!(
                story,
                "{0} is unreachable, so the walk never came to it. It is renamed on its own, from the values on entry.",
                block
            ),
        ),
        Event::Use { inst, index, var, name } => {
            let block = function.block_of(inst);
            let sentence = say!(
                story,
                "{0} reads {1}, and needs its latest value. {2}",
                block,
                var,
                origin(frame, var, name, block)
            );
            Telling::new(2, sentence).inst(inst, Slot::Operand(index)).reads_stack()
        }
        Event::Push { inst, index, var, name } => {
            let template = match function.inst(inst).op {
                Op::Phi => {
                    "The φ in {0} is an assignment to {1}, so it gets a new name, {2}. It goes on the stack, for the uses that it dominates."
                }
                _ => {
                    "{0} assigns {1}, so this value gets a new name, {2}. It goes on the stack, for the uses that it dominates."
                }
            };
            Telling::new(3, say!(story, template, function.block_of(inst), var, name)).inst(inst, Slot::Def(index))
        }
        Event::Fill { phi, edge, var, name } => {
            let (from, to) = frame.ends(edge);
            let sentence = match frame.tree_parent(from) {
                None => say!(
                    story,
                    "No run takes the edge from {0} to {1}, so the φ is given the value on entry, {2}.",
                    from,
                    to,
                    name
                ),
                Some(_) => say!(
                    story,
                    "{1} follows {0}, so its φ needs the {2} that leaves {0}. {3}",
                    from,
                    to,
                    var,
                    origin(frame, var, name, from)
                ),
            };
            Telling::new(5, sentence).inst(phi, Slot::Operand(function.edge(edge).position)).edge(edge).reads_stack()
        }
        Event::Pop { var, name } => {
            let (block, below) =
                (frame.step.subject.0.unwrap_or(function.entry()), frame.facts.stacks.at(var, frame.time).next());
            let ending = below.map_or(say!(story, ", which leaves the stack empty."), |below| {
                say!(story, ", which uncovers {0}.", below.value)
            });
            let template =
                "{0} and all that it dominates are done. Its {1} must not be seen anywhere else, so it is popped{2}";
            Telling::new(7, say!(story, template, block, name, ending))
        }
        _ => Telling::default(),
    }
}
