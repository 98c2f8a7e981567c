//! Folding the new phis that choose nothing.

use phiscope_engine::mem2reg::fold::{Event, Reason};
use phiscope_ir::Function;

use super::Script;
use crate::story::Subject;
use crate::text::{count, say};
use crate::{Algorithm, Frame, Telling};

pub(super) const SCRIPT: Script = Script {
    title: "Fold φ",
    algorithm: Algorithm {
        credit: "LLVM's mem2reg",
        lines: &[
            "replace a new φ by v if",
            "  its operands are v or the φ itself,",
            "  or also undef, and v dominates the φ,",
            "  or v is the slot's only stored value,",
            "    and a constant or an argument",
            "until no φ can be replaced",
        ],
    },
    opening: "Frontiers tell where stores meet, but not what they store, so a φ can turn out to have only one value to choose. LLVM removes those, and so does this phase.",
    badge: |_, _| Default::default(),
    panels: |frame| {
        vec![frame.table("New φs", &["Block", "Placed for", "Still there"], |block| {
            let function = frame.function();
            let new = frame
                .lines(block)
                .filter(|line| line.is_phi && line.present && !line.struck && function.inst(line.inst).span.is_empty());
            let left: Vec<_> = new.map(|line| function.inst(line.inst).defs[0]).collect();
            vec![frame.set(frame.facts.phis[block].until(frame.time)), frame.set(left.into_iter())]
        })]
    },
};

pub(super) fn record(function: &Function, event: Event) -> Subject {
    match event {
        Event::Folded { phi, slot, .. } | Event::Kept { phi, slot, .. } => (Some(function.block_of(phi)), Some(slot)),
        _ => (None, None),
    }
}

pub(super) fn tell(frame: &Frame, event: Event) -> Telling {
    let (phi, slot, value, line, template) = match event {
        Event::Folded { phi, slot, value, reason: Reason::OneValue } => (
            phi,
            slot,
            value,
            1,
            "Whichever way control comes, {0} is {2}. So {2} takes its place, and the φ is struck out.",
        ),
        Event::Folded { phi, slot, value, reason: Reason::Undefined } => (
            phi,
            slot,
            value,
            2,
            "{0} is either {2} or undef. Undef may be any value, and {2} is there on every path to the φ, so {2} takes its place.",
        ),
        Event::Folded { phi, slot, value, .. } => (
            phi,
            slot,
            value,
            3,
            "{1} only ever holds {2} or undef. Undef may be any value, and {2} is known from the start, so it takes the place of {0}.",
        ),
        Event::Kept { phi, slot, value } => (
            phi,
            slot,
            value,
            2,
            "{0} is either {2} or undef, but it stays: some path comes here without defining {2}, so {2} cannot take its place.",
        ),
        Event::Done { folded, left } => {
            let template = match left {
                0 => "{0} folded, and no new φ is left.",
                _ => "{0} folded. Each new φ that is left has a real choice to make, so folding stops with {1}.",
            };
            return Telling::new(5, say!(frame.story, template, count(folded as usize, "φ"), left));
        }
        _ => return Telling::default(),
    };
    Telling::new(line, say!(frame.story, template, frame.function().inst(phi).defs[0], slot, value)).inst(phi, None)
}
