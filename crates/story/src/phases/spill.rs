//! Spilling a value.

use phiscope_engine::spill::Event;
use phiscope_ir::Function;

use super::{Script, blocks};
use crate::story::Subject;
use crate::text::say;
use crate::{Algorithm, Frame, Telling};

pub(super) const SCRIPT: Script = Script {
    title: "Spill",
    algorithm: Algorithm {
        credit: "Spilling",
        lines: &["store v just after its definition", "in each chosen block: reload v"],
    },
    opening: "When registers run out, a value is kept in memory and loaded again where it is needed. Each reload assigns the same name once more, which breaks SSA form.",
    ..blocks::SCRIPT
};

pub(super) fn record(function: &Function, event: Event) -> Option<Subject> {
    let (Event::Store { inst, var } | Event::Reload { inst, var }) = event else { return None };
    Some((Some(function.block_of(inst)), Some(var)))
}

pub(super) fn tell(frame: &Frame, event: Event) -> Telling {
    let (line, template, inst, var) = match event {
        Event::Store { inst, var } => (
            0,
            "{1} is stored in {0}, as soon as it has its value, so every path to a reload passes the store.",
            inst,
            var,
        ),
        Event::Reload { inst, var } => (
            1,
            "{0} loads {1} back. That is another definition of {1}, so the uses after it may read either.",
            inst,
            var,
        ),
        _ => return Telling::default(),
    };
    Telling::new(line, say!(frame.story, template, frame.function().block_of(inst), var)).inst(inst, None)
}
