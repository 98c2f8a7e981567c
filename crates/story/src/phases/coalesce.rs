//! Leaving SSA form, second part: joining names, with their live ranges in the picture.

use phiscope_engine::Event as Any;
use phiscope_engine::leave::{Event, Reason};
use phiscope_ir::{Block, Function, Inst, Var};
use phiscope_syntax::Slot;

use super::Script;
use crate::facts::Facts;
use crate::history::Time;
use crate::story::{Happening, Subject};
use crate::text::{excerpt, plain, say};
use crate::{Algorithm, Frame, Mention, Panel, Telling};

pub(super) const SCRIPT: Script = Script {
    title: "Coalesce",
    algorithm: Algorithm {
        credit: "Chaitin et al. 1981, with values",
        lines: &[
            "for each copy a ← b, new ones first:",
            "  if one is assigned while the other",
            "  is live with another value:",
            "    the copy stays",
            "  else: a and b become one name",
            "join versions in the same way,",
            "  and give them their variable's name",
        ],
    },
    opening: "A copy between two names does nothing if they are the same name. They can be, unless they interfere: one is assigned while the other holds a different value that is still needed.",
    badge: |_, _| Default::default(),
    panels,
};

fn panels(frame: &Frame) -> Vec<Panel> {
    let (names, pairs) = (frame.watched(), &frame.facts.pairs);
    let length = pairs.until(frame.time).len();
    let row = |place| {
        let ([a, b], reason) = pairs.get(place);
        let verdict = reason
            .map_or("joined", |reason| if let Reason::Interfere { .. } = reason { "interfere" } else { "kept apart" });
        vec![frame.set([a, b].into_iter()), frame.cell(Some(verdict))]
    };
    let bars = names.iter().zip(["left", "right"]).map(|(&var, side)| crate::Piece {
        text: format!("{side}: {}", frame.story.name(var).text),
        ..frame.story.name(var)
    });
    vec![
        Panel::List { title: "Live ranges", items: bars.collect(), length: names.len() },
        frame.rows("Pairs of names", &["Names", "Outcome"], length, length.checked_sub(1), row),
    ]
}

/// For all three parts.
pub(super) fn record(facts: &mut Facts, function: &Function, now: Time, event: Event) -> Option<Subject> {
    let at = |inst: Option<Inst>, var| Some((inst.map(|inst| function.block_of(inst)), var));
    match event {
        Event::LiveOut(var, block) => {
            facts.live_out[block].add(now, var);
            None
        }
        Event::Try { copy, names } => at(copy, Some(names[0])),
        Event::Join { copy, gone, kept } => {
            facts.replaced[gone].add(now, kept);
            facts.pairs.add(now, ([gone, kept], None));
            at(copy, Some(kept))
        }
        Event::Apart { copy, names, reason } => {
            facts.pairs.add(now, (names, Some(reason)));
            at(if let Reason::Interfere { inst, .. } = reason { Some(inst) } else { copy }, Some(names[0]))
        }
        Event::Rename { old, new } => {
            facts.replaced[old].add(now, new);
            at(None, Some(new))
        }
        Event::Open(inst) | Event::Needless(inst) => {
            facts.opened.add(now, inst);
            at(Some(inst), None)
        }
        Event::Move(inst) | Event::Save(inst) => {
            facts.written[function.inst(inst).defs[0]].add(now, facts.opened.last());
            at(Some(inst), None)
        }
        Event::DeadPhi(inst)
        | Event::Carry { copy: inst, .. }
        | Event::Unmet(inst, _)
        | Event::Met(inst)
        | Event::Arrive(inst)
        | Event::Undefined(inst)
        | Event::Already(inst, _) => at(Some(inst), None),
        Event::NeedsBlock(edge) => Some((Some(function.edge(edge).from), None)),
        Event::Isolated(block) | Event::Held { block, .. } => Some((Some(block), None)),
        _ => Some((None, None)),
    }
}

pub(super) fn tell(frame: &Frame, event: Event) -> Telling {
    let story = frame.story;
    let (line, sentence, inst) = match event {
        Event::Try { copy: Some(copy), names: [a, b] } => {
            let template = "{0} is a copy of {1}. The bars show where each is live: neither is assigned while the other holds another value that is needed.";
            (1, say!(story, template, a, b), Some(copy))
        }
        Event::Try { names: [a, b], .. } => (
            5,
            say!(
                story,
                "{0} and {1} are versions of one variable, and their live ranges never hold different values at once.",
                a,
                b
            ),
            None,
        ),
        Event::Join { copy: Some(copy), gone, kept } => (
            4,
            say!(story, "So {0} becomes {1} everywhere, and the copy between them does nothing.", gone, kept),
            Some(copy),
        ),
        Event::Join { gone, kept, .. } => (5, say!(story, "So {0} becomes {1} everywhere.", gone, kept), None),
        Event::Apart { copy, names: [a, b], reason } => {
            let opening =
                if copy.is_some() { "The copy of {1} into {0} stays: " } else { "{0} and {1} keep their own names: " };
            let (why, inst, assigned) = match reason {
                Reason::Interfere { inst, assigned } => (
                    "{2} assigns {3} while {4} is live with another value, which one name would lose.",
                    Some(inst),
                    assigned,
                ),
                Reason::Anchored => {
                    ("each is a register or holds a value on entry, so neither can take the other's place.", copy, a)
                }
                Reason::Output => {
                    ("one is live out of the function, so its result is wanted under its own name.", copy, a)
                }
                Reason::Classes => ("they are of different types or register classes.", copy, a),
                _ => ("a dedicated, volatile or pinned register shares its place with nothing.", copy, a),
            };
            let code = inst.map_or(String::new(), |inst| excerpt(&plain(&frame.line(inst).pieces)));
            (
                if copy.is_some() { 3 } else { 5 },
                say!(story, &[opening, why].concat(), a, b, code, assigned, if assigned == a { b } else { a }),
                inst,
            )
        }
        Event::Rename { old, new } => {
            (6, say!(story, "{0} needs its number no longer, and is {1} again.", old, new), None)
        }
        Event::Undefined(inst) => (
            3,
            say!(
                story,
                "A copy that stays may read a value that nothing has assigned. Bril lets it only if “undef” has made that value."
            ),
            Some(inst),
        ),
        Event::Already(inst, var) => (
            3,
            say!(
                story,
                "{0} still holds the value that this copy was to bring back, so that part of it can go after all.",
                var
            ),
            Some(inst),
        ),
        _ => (0, say!(story, "There is no copy to remove."), None),
    };
    let telling = Telling::new(line, sentence);
    if let Some(inst) = inst { telling.inst(inst, None) } else { telling }
}

impl Frame<'_> {
    /// The names whose live ranges this step shows.
    pub fn watched(&self) -> Vec<Var> {
        match self.step.happening {
            Happening::Engine(Any::Leave(Event::Try { names, .. } | Event::Apart { names, .. })) => names.to_vec(),
            Happening::Engine(Any::Leave(Event::Join { kept: var, .. } | Event::Rename { new: var, .. })) => vec![var],
            _ => Vec::new(),
        }
    }

    /// The stretches of `block` in which a watched name is live: from a definition or the top, to a use or the bottom.
    pub fn live_range(&self, var: Var, block: Block) -> Vec<[Option<Inst>; 2]> {
        let resolve = |name| std::iter::successors(Some(name), |&name| self.facts.replaced[name].at(self.time)).last();
        let is_live_out = self.facts.live_out[block].all().any(|name| resolve(name) == Some(var));
        let (mut stretches, mut end) = (Vec::new(), is_live_out.then_some(None));
        for line in self.lines(block).filter(|line| line.present && !line.struck).collect::<Vec<_>>().into_iter().rev()
        {
            let mut slots = line
                .pieces
                .iter()
                .filter(|piece| matches!(piece.mention, Mention::Name { name, .. } if name == var))
                .filter_map(|piece| piece.slot);
            if slots.clone().any(|slot| matches!(slot, Slot::Def(_))) {
                stretches.push([Some(line.inst), end.take().unwrap_or(Some(line.inst))]);
            }
            if slots.any(|slot| matches!(slot, Slot::Operand(_))) {
                end = end.or(Some(Some(line.inst)));
            }
        }
        stretches.extend(end.map(|end| [None, end]));
        stretches
    }
}
