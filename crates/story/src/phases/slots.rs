//! Finding the stack slots that can be promoted.

use phiscope_engine::mem2reg::slots::{Event, Obstacle};
use phiscope_ir::Function;

use super::Script;
use crate::facts::Facts;
use crate::history::Time;
use crate::story::Subject;
use crate::text::{count, say};
use crate::{Algorithm, Frame, Panel, Telling, plain};

pub(super) fn script(round: u32) -> Script {
    let lines = &[
        "a slot stays in memory if",
        "  it is made outside the entry block,",
        "  its address escapes,",
        "  an access to it is volatile,",
        "  it is indexed,",
        "  or it is used as another type",
        "any other slot is a variable",
    ];
    let opening = match round {
        1 => {
            "The front end gave each variable a stack slot, and reads and writes it with loads and stores. A slot can become SSA values only if those are the only ways to reach it."
        }
        _ => {
            "Some of the slots just promoted held the addresses of other slots. Those addresses are no longer stored anywhere, so the slots that stayed are judged again."
        }
    };
    Script {
        title: "Slots",
        algorithm: Algorithm { credit: "LLVM's mem2reg", lines },
        opening,
        badge: |_, _| Default::default(),
        panels,
    }
}

fn panels(frame: &Frame) -> Vec<Panel> {
    let facts = frame.facts;
    let first = facts.verdicts.until(frame.chapter.steps.start as Time).len();
    let (length, judged) = (
        facts.verdicts.tail(first, frame.chapter.steps.end as Time).len(),
        facts.verdicts.tail(first, frame.time).len(),
    );
    vec![frame.rows("Stack slots", &["Slot", "Holds", "Verdict"], length, judged.checked_sub(1), |place| {
        let (slot, obstacle) = facts.verdicts.get(first + place);
        let ty = frame.function().name(slot).ty.map(|ty| frame.function().type_name(ty));
        let verdict = obstacle.map_or("promote", |obstacle| explain(obstacle).1);
        vec![frame.cell(Some(slot)), frame.cell(ty), frame.cell((place < judged).then_some(verdict))]
    })]
}

/// The line of pseudocode, a word for the table, and the reason in full.
fn explain(obstacle: Obstacle) -> (usize, &'static str, &'static str) {
    match obstacle {
        Obstacle::Dynamic => {
            (1, "not in entry", "{1} is outside the entry block, and so makes a new slot each time that it runs")
        }
        Obstacle::Stored => (2, "escapes", "{1} stores its address, so it could be read or written through that copy"),
        Obstacle::Volatile => (3, "volatile", "{1} is volatile, so that access has to happen"),
        Obstacle::Indexed => (4, "indexed", "{1} indexes into it, so it is not always read and written whole"),
        Obstacle::Retyped => {
            (5, "other type", "it holds {2}, but {1} takes it as another type, so no one value can stand for it")
        }
        _ => (2, "escapes", "its address escapes into {1}, so it could be read or written out of sight"),
    }
}

pub(super) fn record(facts: &mut Facts, function: &Function, now: Time, event: Event) -> Option<Subject> {
    let (slot, inst, obstacle) = match event {
        Event::Promotable { slot, alloca, .. } => (slot, alloca, None),
        Event::Stays { slot, culprit, obstacle } => (slot, culprit, Some(obstacle)),
        _ => return None,
    };
    facts.verdicts.add(now, (slot, obstacle));
    Some((Some(function.block_of(inst)), Some(slot)))
}

pub(super) fn tell(frame: &Frame, event: Event) -> Telling {
    let (story, function) = (frame.story, frame.function());
    match event {
        Event::Promotable { slot, alloca, loads, stores } => {
            let template =
                "{0} can be promoted: it has {1} and {2}, all of its own type, and its address goes nowhere else.";
            Telling::new(6, say!(story, template, slot, count(loads as usize, "load"), count(stores as usize, "store")))
                .inst(alloca, None)
        }
        Event::Stays { slot, culprit, obstacle } => {
            let (line, _, reason) = explain(obstacle);
            let (culprit_text, ty) = (
                crate::text::excerpt(&plain(&frame.line(culprit).pieces)),
                function.name(slot).ty.map_or("", |ty| function.type_name(ty)),
            );
            Telling::new(line, say!(story, &format!("{{0}} stays in memory: {reason}."), slot, culprit_text, ty))
                .inst(culprit, None)
        }
        _ => Telling::default(),
    }
}
