//! The first step and the last, and the one step of a phase that is too long to tell.

use crate::text::{count, say};
use crate::{Frame, TRACE_LIMIT, Telling};

pub(crate) fn start(frame: &Frame) -> Telling {
    let (story, function) = (frame.story, frame.story.function());
    let sizes = [count(function.blocks().len(), "block"), count(story.edge_count, "edge")];
    let goal = match function.signature().has_slots {
        _ if !story.builds_ssa() => "",
        true => {
            " The steps ahead turn its stack slots into SSA values, as mem2reg does, starting with how the blocks were found."
        }
        false => " The steps ahead give every assignment a name of its own, starting with how the blocks were found.",
    };
    Telling::new(None, say!(story, "This is the program as a flow graph of {0} and {1}.{2}", sizes[0], sizes[1], goal))
}

pub(crate) fn abridged(frame: &Frame) -> Telling {
    let template = "{0}: this is the result of the whole phase. The pass takes more than the limit of {1} events, so it is shown a phase at a time.";
    Telling::new(None, say!(frame.story, template, frame.chapter.title, TRACE_LIMIT))
}

pub(crate) fn end(frame: &Frame) -> Telling {
    let story = frame.story;
    let template = match story.code.new_phis {
        _ if story.chapters.len() == 1 => "The flow graph is complete.",
        _ if !story.builds_ssa() => "The analysis is complete, and has changed nothing in the program.",
        _ if story.function().signature().has_slots => {
            let verdicts: rustc_hash::FxHashMap<_, _> = frame.facts.verdicts.all().collect();
            let promoted = verdicts.values().filter(|obstacle| obstacle.is_none()).count();
            let template = match frame.chapter.abridged {
                true => "Every slot that can be promoted has been, with {2}.",
                false => {
                    "mem2reg promoted {0} of {1}, with {2}. What it struck out is gone, and the values go straight to their uses."
                }
            };
            return Telling::new(
                None,
                say!(
                    story,
                    template,
                    promoted,
                    count(verdicts.len(), "slot"),
                    count(story.code.new_phis, "new φ-function")
                ),
            );
        }
        0 => {
            "The program is in SSA form, and needed no new φ: each name is assigned once, and its definition dominates its uses."
        }
        _ => "The program is in SSA form, with {0}: each name is assigned once, and its definition dominates its uses.",
    };
    Telling::new(None, say!(story, template, count(story.code.new_phis, "new φ-function")))
}
