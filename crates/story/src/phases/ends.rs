//! The first step and the last, and the one step of a phase that is too long to tell.

use phiscope_engine::Pass;
use phiscope_ir::{Function, Op};

use crate::text::{count, say};
use crate::{Frame, TRACE_LIMIT, Telling};

pub(crate) fn start(frame: &Frame) -> Telling {
    let (story, function) = (frame.story, frame.function());
    let sizes = [count(function.blocks().len(), "block"), count(function.edges().count(), "edge")];
    let goal = match story.passes.last().map(|call| call.pass) {
        Some(Pass::Mem2Reg) => {
            " The steps ahead turn its stack slots into SSA values, as mem2reg does, starting with how the blocks were found."
        }
        Some(Pass::Ssa) => {
            " The steps ahead give every assignment a name of its own, starting with how the blocks were found."
        }
        _ => "",
    };
    Telling::new(None, say!(story, "This is the program as a flow graph of {0} and {1}.{2}", sizes[0], sizes[1], goal))
}

pub(crate) fn abridged(frame: &Frame) -> Telling {
    let template = "{0}: this is the result of the whole phase. The pass takes more than the limit of {1} events, or changes a large graph too often, so it is shown a phase at a time.";
    Telling::new(None, say!(frame.story, template, frame.chapter.title, TRACE_LIMIT))
}

pub(crate) fn end(frame: &Frame) -> Telling {
    let (story, function) = (frame.story, frame.function());
    let verdicts: rustc_hash::FxHashMap<_, _> = frame.facts.verdicts.all().collect();
    let template = match story.passes.last().map(|call| call.pass) {
        None => "The flow graph is complete.",
        Some(pass) if pass.is_analysis() => "The analysis is complete, and has changed nothing in the program.",
        Some(Pass::Mem2Reg) if frame.chapter.abridged => "Every slot that can be promoted has been, with {0}.",
        Some(Pass::Mem2Reg) => {
            "mem2reg promoted {1} of {2}, with {0}. What it struck out is gone, and the values go straight to their uses."
        }
        Some(Pass::Ssa | Pass::Repair) if frame.facts.new_phis == 0 => {
            "The program is in SSA form, and needed no new φ: each name is assigned once, and its definition dominates its uses."
        }
        Some(Pass::Ssa | Pass::Repair) => {
            "The program is in SSA form, with {0}: each name is assigned once, and its definition dominates its uses."
        }
        Some(Pass::OutOfSsa) => "The program is out of SSA form: no φ is left, and {5} had to be added.",
        _ => "The passes are done. The program has {3} and {4}.",
    };
    let promoted = verdicts.values().filter(|obstacle| obstacle.is_none()).count();
    let sizes = [count(function.blocks().len(), "block"), count(function.edges().count(), "edge")];
    Telling::new(
        None,
        say!(
            story,
            template,
            count(frame.facts.new_phis, "new φ-function"),
            promoted,
            count(verdicts.len(), "slot"),
            sizes[0],
            sizes[1],
            added_copies(function)
        ),
    )
}

fn added_copies(function: &Function) -> String {
    let insts = function.blocks().iter().flat_map(|&block| function.body(block)).map(|inst| function.inst(inst));
    match insts.filter(|inst| inst.op == Op::Copy && inst.span.is_empty()).count() {
        0 => "no copy".to_owned(),
        1 => "1 copy".to_owned(),
        copies => format!("{copies} copies"),
    }
}
