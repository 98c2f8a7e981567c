//! Adding an exit block.

use phiscope_engine::exit::Event;
use phiscope_ir::Function;

use super::{Script, blocks};
use crate::story::Subject;
use crate::text::say;
use crate::{Algorithm, Frame, Telling};

pub(super) const SCRIPT: Script = Script {
    title: "Exit",
    algorithm: Algorithm {
        credit: "Cytron et al. 1991",
        lines: &["add an empty exit block", "if asked, join the entry to it", "join each block that returns to it"],
    },
    opening: "Many courses give every graph one exit block. No run takes the edges into it, but it is a join like any other, so it can get φs.",
    ..blocks::SCRIPT
};

pub(super) fn record(function: &Function, event: Event) -> Option<Subject> {
    match event {
        Event::Exit(block) => Some((Some(block), None)),
        Event::Return(edge) | Event::Shortcut(edge) => Some((Some(function.edge(edge).from), None)),
        _ => None,
    }
}

pub(super) fn tell(frame: &Frame, event: Event) -> Telling {
    let (line, template, edge) = match event {
        Event::Exit(block) => {
            return Telling::new(
                0,
                say!(frame.story, "{0} is added, to stand for whatever follows the function.", block),
            );
        }
        Event::Return(edge) => (2, "{0} leaves the function, so it gets an edge to {1}.", edge),
        Event::Shortcut(edge) => (
            1,
            "{0} gets an edge to {1}, as if the whole function might be skipped. So every assignment meets the value on entry there.",
            edge,
        ),
        _ => return Telling::default(),
    };
    Telling::new(line, say!(frame.story, template, frame.ends(edge).0, frame.ends(edge).1)).edge(edge)
}
