//! The walk that strikes out stores and replaces loads.

use phiscope_engine::Walk;
use phiscope_engine::mem2reg::promote::Event;
use phiscope_ir::{Block, Function, Operand, Var};
use phiscope_syntax::Slot;

use super::{Script, walk};
use crate::facts::Facts;
use crate::history::Time;
use crate::story::Subject;
use crate::text::{count, say};
use crate::{Algorithm, Frame, Piece, Telling};

macro_rules! pseudocode {
    ($descent:literal) => {
        &[
            "visit(b):",
            "  push each new φ of b",
            "  a store: push its value, and delete it",
            "  a load: make it a copy of the top,",
            "    then give that value to its uses",
            "  fill the successors' φs from the tops",
            $descent,
            "  pop what b pushed",
            "delete the slots",
        ]
    };
}

pub(super) fn script(walk: Walk) -> Script {
    let lines: &[_] = match walk {
        Walk::Dominators => pseudocode!("  for each child c of b: visit(c)"),
        _ => pseudocode!("  visit each unvisited successor"),
    };
    let opening = "With the φs in place, each load is reached by one store or φ. A walk keeps what each slot would hold on top of a stack, so that loads and stores are no longer needed.";
    Script {
        title: "Promote",
        algorithm: Algorithm { credit: "LLVM's mem2reg", lines },
        opening,
        badge: walk::badge,
        panels: |_| Vec::new(),
    }
}

pub(super) fn record(facts: &mut Facts, function: &Function, now: Time, event: Event) -> Option<Subject> {
    let (block, slot) = match event {
        Event::Phi { phi, slot, name } => {
            (facts.stacks.push(now, slot, Operand::Name(name), function.block_of(phi)), slot)
        }
        Event::Store { inst, slot, value } => (facts.stacks.push(now, slot, value, function.block_of(inst)), slot),
        Event::Load { inst, slot, .. }
        | Event::Forward { inst, slot, .. }
        | Event::Delete { alloca: inst, slot, .. } => (function.block_of(inst), slot),
        Event::Fill { edge, slot, .. } => (function.edge(edge).from, slot),
        Event::Pop { slot, .. } => (facts.stacks.pop(now, slot)?.block, slot),
        _ => return None,
    };
    Some((Some(block), Some(slot)))
}

fn origin(frame: &Frame, slot: Var, here: Block) -> Vec<Piece> {
    walk::origin(frame, slot, here, "sets")
        .unwrap_or_else(|| say!(frame.story, "Its stack is empty: no store comes before, so the value is undef."))
}

pub(super) fn tell(frame: &Frame, event: Event) -> Telling {
    let (story, function) = (frame.story, frame.function());
    match event {
        Event::Phi { phi, slot, name } => {
            let template =
                "The φ gives the value that {1} has on entering {0}, so it gets a name, {2}, which goes on the stack.";
            Telling::new(1, say!(story, template, function.block_of(phi), slot, name)).inst(phi, Slot::Def(0))
        }
        Event::Store { inst, slot, value } => {
            let template = match frame.tree_parent(function.block_of(inst)) {
                Some(_) => {
                    "This store would put {1} in {0}. Pushing {1} on its stack remembers as much, so the store is struck out."
                }
                None => "No run comes to this store to {0}, so it is struck out, and {1} stands for its value.",
            };
            Telling::new(2, say!(story, template, slot, value)).inst(inst, None)
        }
        Event::Load { inst, slot, .. } => {
            let template = "{0} loads whatever {1} holds, so it is only a copy of that. {2}";
            let sentence =
                say!(story, template, function.inst(inst).defs[0], slot, origin(frame, slot, function.block_of(inst)));
            Telling::new(3, sentence).inst(inst, Slot::Operand(0)).reads_stack()
        }
        Event::Forward { inst, value, uses, .. } => {
            let template = match uses {
                0 => "Nothing uses {0}, so the copy is struck out.",
                1 => "{0} is just another name for {1}, so its use takes {1} directly, and the copy is struck out.",
                _ => "{0} is just another name for {1}, so its {2} uses take {1} directly, and the copy is struck out.",
            };
            Telling::new(4, say!(story, template, function.inst(inst).defs[0], value, uses)).inst(inst, None)
        }
        Event::Fill { phi, edge, slot, .. } => {
            let (from, to) = frame.ends(edge);
            let sentence = say!(
                story,
                "{1} follows {0}, so its φ needs what {2} holds on leaving {0}. {3}",
                from,
                to,
                slot,
                origin(frame, slot, from)
            );
            Telling::new(walk::FILL, sentence)
                .inst(phi, Slot::Operand(function.edge(edge).position))
                .edge(edge)
                .reads_stack()
        }
        Event::Pop { slot, value } => walk::pop(frame, slot, value),
        Event::Delete { slot, alloca, markers } => {
            let others = if markers == 0 {
                String::new()
            } else {
                format!(", with the {} that only spoke of it", count(markers as usize, "instruction"))
            };
            Telling::new(
                8,
                say!(story, "Nothing loads or stores {0} any more, so its alloca is struck out{1}.", slot, others),
            )
            .inst(alloca, None)
        }
        _ => Telling::default(),
    }
}
