//! Repairing SSA form. Its lookups are Braun's, so only what differs is told here.

use phiscope_engine::Phase;
use phiscope_engine::braun::Event;
use phiscope_syntax::Slot;

use super::{Script, braun};
use crate::text::{count, say};
use crate::{Algorithm, Frame, Panel, Telling};

pub(super) const LOOKUP: Script = Script {
    title: "Repair",
    algorithm: Algorithm {
        credit: "Repair by lookup",
        lines: &[
            "for each block, in reverse postorder:",
            "  look up uses of redefined names",
            "then fill each tentative φ",
            "look up v in b, if b remembers no name:",
            "  one predecessor: ask it",
            "  a join: make a φ, tentative in a loop",
            "    look up its operands",
            "unite a φ of one value with that value",
        ],
    },
    opening: "Only a name with several definitions breaks SSA form, so repair leaves all others as they are. Each use of such a name looks backwards for the definition that reaches it.",
    badge: |frame, block| (frame.facts.filled[block].at(frame.time).map_or("", |()| "✓").to_owned(), false),
    panels: |frame| {
        let names: Vec<_> =
            frame.facts.several.until(frame.time).take(16).map(|(var, _)| frame.story.name(var)).collect();
        [
            vec![Panel::List { title: "Redefined", items: names, length: frame.facts.several.until(frame.time).len() }],
            braun::panels(frame),
        ]
        .concat()
    },
};

pub(super) const FILL: Script = Script {
    title: "Fill φ",
    opening: "Every block has been visited, so the value on each retreating edge is known at last, and the tentative φs can be given their operands.",
    ..LOOKUP
};

pub(super) const UNITE: Script = Script {
    title: "Unite",
    opening: "Some of the new φs have only one value to choose. Each starts in a set of its own, and a redundant one is united with its value. The root of a set is the name that all its members go by.",
    badge: |_, _| Default::default(),
    panels: |frame| {
        let (function, phis) = (frame.function(), &frame.facts.tentative);
        let inst = frame.telling().focus.inst;
        let current = phis.all().position(|phi| Some(phi) == inst);
        vec![frame.rows("Union-find", &["φ", "In", "Parent", "Root"], phis.all().len(), current, |place| {
            let (block, name) = (function.block_of(phis.get(place)), function.inst(phis.get(place)).defs[0]);
            let parent = frame.facts.replaced[name].at(frame.time);
            vec![
                frame.cell(Some(name)),
                frame.cell(Some(block)),
                frame.cell(parent),
                frame.cell(Some(braun::resolve(frame, name))),
            ]
        })]
    },
    ..LOOKUP
};

/// `None` where construction says the same.
pub(super) fn tell(frame: &Frame, event: Event) -> Option<Telling> {
    let (story, function) = (frame.story, frame.function());
    if !matches!(frame.chapter.phase, Some(Phase::Repair | Phase::Tentative | Phase::Unite)) {
        return None;
    }
    let name_of = |phi| function.inst(phi).defs[0];
    Some(match event {
        Event::Several { var, definitions } => Telling::new(
            None,
            say!(story, "{0} has {1} definitions, so its uses must be told which one they read.", var, definitions),
        ),
        Event::Fill(block) if frame.facts.number[block].last().is_some() => Telling::new(
            0,
            say!(
                story,
                "{0} is next in reverse postorder, so only a retreating edge can lead here from a block still to come.",
                block
            ),
        ),
        Event::Define { inst, index, var, name } if var == name => {
            Telling::new(1, say!(story, "This is the first definition of {0}, so it keeps the name.", var))
                .inst(inst, Slot::Def(index))
        }
        Event::Top { var, block, .. } if function.signature().params.contains(&var) => {
            Telling::new(3, say!(story, "The lookup has come to {0}, where {1} is still the argument.", block, var))
        }
        Event::Phi { phi, var, name, sealed: false } => {
            let template = "{0} knows no name for {1}, and the value on its retreating edge is not known yet. So it gets a tentative φ, {2}, to be filled later.";
            Telling::new(5, say!(story, template, function.block_of(phi), var, name)).inst(phi, Slot::Def(0))
        }
        Event::Seal { block, waiting } => Telling::new(
            2,
            say!(
                story,
                "{0} has {1}, and all its predecessors can be asked now.",
                block,
                count(waiting as usize, "tentative φ")
            ),
        ),
        Event::Trivial { phi, value, .. } | Event::Redundant { phi, value } => {
            let cause = if matches!(event, Event::Trivial { .. }) {
                "Each operand of {0} is in the set of {1} or in its own"
            } else {
                "{0} is in a cycle that only {1} enters"
            };
            let template =
                [cause, ", so it can only be {1}. Their sets are united, and its uses take the root."].concat();
            Telling::new(7, say!(story, &template, name_of(phi), value)).inst(phi, None)
        }
        Event::Cycle { .. } => Telling { line: Some(7), ..braun::tell(frame, event) },
        _ => return None,
    })
}
