//! What a machine asks of a program, before it is renamed.

use phiscope_engine::registers::Event;
use phiscope_ir::Function;

use super::Script;
use crate::story::Subject;
use crate::text::say;
use crate::{Algorithm, Frame, Panel, Telling, derivation};

pub(super) const SCRIPT: Script = Script {
    title: "Registers",
    algorithm: Algorithm {
        credit: "After MLRISC",
        lines: &[
            "from each instruction's effects:",
            "  find what it reads and writes",
            "  find the registers it insists on",
            "mark what may not move",
            "leave special registers their names",
            "use what is live out, at each exit",
            "define what is live in, at the entry",
        ],
    },
    opening: "Renaming needs only what each instruction defines and uses, and the description's effects give that. Fixed registers are in brackets, and a tie joins a result to the operand that it overwrites.",
    badge: |_, _| Default::default(),
    panels,
};

fn panels(frame: &Frame) -> Vec<Panel> {
    let Some(machine) = &frame.function().signature().machine else { return Vec::new() };
    let row = |place: usize| {
        let registers = machine.registers.iter().zip(&frame.function().signature().registers);
        let members: Vec<_> = registers.filter(|(register, _)| register.class == place).map(|(_, &var)| var).collect();
        vec![frame.cell(Some(machine.classes[place].name.as_str())), frame.set(members.into_iter())]
    };
    vec![frame.rows("Register classes", &["Class", "Registers"], machine.classes.len(), None, row)]
}

pub(super) fn record(function: &Function, event: Event) -> Option<Subject> {
    let (Event::Roles(inst) | Event::Pinned(inst) | Event::Kept(inst, _) | Event::LiveIn(inst) | Event::LiveOut(inst)) =
        event
    else {
        return None;
    };
    Some((Some(function.block_of(inst)), None))
}

pub(super) fn tell(frame: &Frame, event: Event) -> Telling {
    let (story, function) = (frame.story, frame.function());
    let (line, sentence, inst) = match event {
        Event::Roles(inst) => {
            let Some((machine, opcode)) =
                function.signature().machine.as_ref().zip(function.opcode(function.inst(inst).op))
            else {
                return Telling::default();
            };
            (
                1 + usize::from(!function.constraints(function.inst(inst)).is_empty()),
                say!(story, "{0}", derivation::summary(machine, opcode)),
                inst,
            )
        }
        Event::Pinned(inst) => (
            3,
            say!(story, "This instruction defines or uses a pinned register, so no pass may move it or fold it away."),
            inst,
        ),
        Event::Kept(inst, var) => {
            let template = match function.register(var).is_some_and(|(register, _)| register.is_volatile) {
                true => {
                    "{0} is volatile: it may change between any two instructions. So it gets no versions, and a copy from it is never folded."
                }
                false => "{0} is dedicated to one purpose, so it keeps its name and gets no φ.",
            };
            (4, say!(story, template, var), inst)
        }
        Event::LiveOut(inst) => (
            5,
            say!(
                story,
                "These registers are read after the function has left, so the exit uses them, and their last values are kept."
            ),
            inst,
        ),
        Event::LiveIn(inst) => {
            let names = function.inst(inst).defs.iter().map(|&def| function.name(def).variable);
            (
                6,
                say!(
                    story,
                    "Some path reads {0} before writing there. The entry defines what is live in, so that every use has a definition.",
                    story.list(names)
                ),
                inst,
            )
        }
        _ => return Telling::default(),
    };
    Telling::new(line, sentence).inst(inst, None)
}
