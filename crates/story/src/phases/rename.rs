//! Renaming, with a stack per variable.

use phiscope_engine::Walk;
use phiscope_engine::rename::Event;
use phiscope_ir::{Block, Function, Op, Operand, Var};
use phiscope_syntax::Slot;

use super::{Script, walk};
use crate::facts::Facts;
use crate::history::Time;
use crate::story::Subject;
use crate::text::say;
use crate::{Algorithm, Frame, Piece, Telling};

macro_rules! pseudocode {
    ($descent:literal) => {
        &[
            "rename(b):",
            "  for each instruction in b:",
            "    replace each use by its top name",
            "    push a new name for each def",
            "  for each successor s of b:",
            "    fill this edge's φ operands in s",
            $descent,
            "  pop the names pushed in b",
        ]
    };
}

pub(super) fn script(walk: Walk) -> Script {
    let (credit, lines, opening): (_, &[_], _) = match walk {
        Walk::Dominators => (
            "Cytron et al. 1991",
            pseudocode!("  for each child c of b: rename(c)"),
            "With the φs in place, each use is reached by one definition: the nearest above it in the dominator tree. A walk down the tree keeps that one on top of a stack for each variable.",
        ),
        _ => (
            "Depth first",
            pseudocode!("  for each unvisited s: rename(s)"),
            "With the φs in place, every path to a use brings the same definition. So a walk along any one path finds it, on top of a stack for each variable.",
        ),
    };
    Script {
        title: "Rename",
        algorithm: Algorithm { credit, lines },
        opening,
        badge: walk::badge,
        panels: |_| Vec::new(),
    }
}

pub(super) fn record(facts: &mut Facts, function: &Function, now: Time, event: Event) -> Option<Subject> {
    let (block, var) = match event {
        Event::Param { var, name } => (facts.stacks.push(now, var, Operand::Name(name), function.entry()), var),
        Event::Push { inst, var, name, .. } | Event::Fold { inst, var, name } => {
            (facts.stacks.push(now, var, Operand::Name(name), function.block_of(inst)), var)
        }
        Event::Use { inst, var, .. } => (function.block_of(inst), var),
        Event::Fill { edge, var, .. } => (function.edge(edge).from, var),
        Event::Pop { var, .. } => (facts.stacks.pop(now, var)?.block, var),
        _ => return None,
    };
    Some((Some(block), Some(var)))
}

fn origin(frame: &Frame, var: Var, name: Var, here: Block) -> Vec<Piece> {
    let function = frame.function();
    let is_argument =
        function.signature().params.contains(&name) && function.name(name).variable == function.name(var).variable;
    match walk::origin(frame, var, here, "assigns") {
        None => say!(
            frame.story,
            "The stack for {0} is empty: no assignment comes before, so this is its value on entry, {1}.",
            var,
            name
        ),
        Some(_) if is_argument => {
            say!(frame.story, "The top of its stack is still the argument, {0}.", name)
        }
        Some(origin) => origin,
    }
}

pub(super) fn tell(frame: &Frame, event: Event) -> Telling {
    let (story, function) = (frame.story, frame.function());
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
        Event::Fold { inst, var, name } => {
            let template = "A copy makes no new value, so {0} needs no new name: {1} itself goes on its stack, and the copy is struck out.";
            Telling::new(3, say!(story, template, var, name)).inst(inst, None)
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
            Telling::new(walk::FILL, sentence)
                .inst(phi, Slot::Operand(function.edge(edge).position))
                .edge(edge)
                .reads_stack()
        }
        Event::Pop { var, name } => walk::pop(frame, var, Operand::Name(name)),
        _ => Telling::default(),
    }
}
