//! Leaving SSA form, last part: parallel copies become copies one after another.

use phiscope_engine::leave::Event;

use super::Script;
use crate::text::say;
use crate::{Algorithm, Frame, Panel, Telling};

pub(super) const SCRIPT: Script = Script {
    title: "Sequence",
    algorithm: Algorithm {
        credit: "Ordering parallel copies",
        lines: &[
            "for each parallel copy:",
            "  drop each a ← a",
            "  while some a ← b is left:",
            "    if no other reads a: write it out",
            "    if only cycles are left:",
            "      read one value from a copy of it",
            "take out new blocks that are empty",
        ],
    },
    opening: "A machine copies one value at a time. So the copies that happen at once are put in an order in which none overwrites a value that a later one reads.",
    badge: |_, _| Default::default(),
    panels,
};

fn panels(frame: &Frame) -> Vec<Panel> {
    let opened = frame.facts.opened.at(frame.time);
    let (defs, operands) = opened
        .map_or((&[][..], &[][..]), |inst| (frame.function().inst(inst).defs, frame.function().inst(inst).operands));
    let row = |place: usize| {
        let state = match () {
            _ if operands[place].name() == Some(defs[place]) => "does nothing",
            _ if frame.facts.written[defs[place]].at(frame.time) == Some(opened) => "written",
            _ => "waiting",
        };
        vec![frame.cell(Some(defs[place])), frame.cell(Some(operands[place])), frame.cell(Some(state))]
    };
    vec![frame.rows("Parallel copy", &["To", "From", "State"], defs.len(), None, row)]
}

pub(super) fn tell(frame: &Frame, event: Event) -> Telling {
    let (story, function) = (frame.story, frame.function());
    let (line, template, inst) = match event {
        Event::Open(inst) => (0, "These copies in {0} happen at once, and are now written out one by one.", inst),
        Event::Needless(inst) => (1, "Each name here is copied to itself, so {0} needs no instruction for it.", inst),
        Event::Move(inst) => (3, "No copy that is still to come reads {1}, so it can take {2} now.", inst),
        Event::Save(inst) => (
            5,
            "Each copy that is left would overwrite what another reads: they form a cycle. The temporary {1} saves {2}, which breaks it.",
            inst,
        ),
        Event::Held { var, holder, .. } => {
            return Telling::new(
                5,
                say!(
                    story,
                    "The copies that are left form a cycle. But {1} has the value of {0} already, so it is read from there, with no temporary.",
                    var,
                    holder
                ),
            );
        }
        Event::Unsplit(block) => {
            return Telling::new(
                6,
                say!(story, "No copy is left in {0}, so its edge need not have been split, and it goes again.", block),
            );
        }
        _ => return Telling::new(None, say!(story, "No copy is parallel or needless, so all stay as they are.")),
    };
    let copy = function.inst(inst);
    Telling::new(line, say!(story, template, function.block_of(inst), copy.defs[0], copy.operands[0])).inst(inst, None)
}
