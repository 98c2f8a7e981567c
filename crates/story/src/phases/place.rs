//! Phi placement: what all methods share, the worklist, and maximal form.

use phiscope_engine::Form;
use phiscope_engine::place::{Event, Verdict, worklist};
use phiscope_ir::{Block, Var};

use super::Script;
use crate::facts::Facts;
use crate::history::{Table, Time};
use crate::story::Subject;
use crate::text::say;
use crate::{Algorithm, Frame, Panel, Telling};

macro_rules! pseudocode {
    ($placing:literal) => {
        &[
            "for each variable v:",
            "  worklist ← the blocks that assign v",
            "  while the worklist has a block, take b:",
            "    for each j in b's frontier, once:",
            $placing,
            "      queue j, unless it has been queued",
        ]
    };
}

const MAXIMAL: Script = Script {
    title: "Place φ",
    algorithm: Algorithm {
        credit: "Maximal form",
        lines: &["for each variable v:", "  for each join j:", "    add a φ for v to j"],
    },
    opening: "Two values of a variable can meet only at a join, so a φ for every variable at every join is always enough. Most of them will choose between equal values, which the other forms avoid.",
    badge,
    panels: |frame| {
        vec![frame.table("φs", &["Block", "Edges in", "φ for"], |block| {
            vec![
                frame.cell(Some(frame.function().incoming(block).len())),
                frame.set(frame.facts.phis[block].until(frame.time)),
            ]
        })]
    },
};

pub(super) fn script(form: Form) -> Script {
    let (credit, lines, opening): (_, &[_], _) = match form {
        Form::Maximal => return MAXIMAL,
        Form::Pruned => (
            "Choi, Cytron, Ferrante 1991",
            pseudocode!("      if v is live into j: add a φ for v"),
            "An assignment meets other values of its variable in its block's frontier. Pruned form puts a φ there only if the variable is live, so that every φ is needed.",
        ),
        Form::SemiPruned => (
            "Briggs et al. 1998",
            pseudocode!("      if v crosses blocks: add a φ for v"),
            "An assignment meets other values of its variable in its block's frontier. Semi-pruned form puts a φ there, except for variables whose values never leave a block.",
        ),
        _ => (
            "Cytron et al. 1991",
            pseudocode!("      add a φ for v to j"),
            "An assignment meets other values of its variable in its block's frontier, so a φ goes there to choose between them. Minimal form does not ask whether anything reads it.",
        ),
    };
    Script { title: "Place φ", algorithm: Algorithm { credit, lines }, opening, badge, panels }
}

fn has(frame: &Frame, sets: &Table<Block, Var>, block: Block) -> bool {
    frame.step.subject.1.is_some() && sets[block].at(frame.time) == frame.step.subject.1
}

pub(super) fn badge(frame: &Frame, block: Block) -> (String, bool) {
    let sets = [(&frame.facts.declined, "no φ"), (&frame.facts.assigns, "assigns"), (&frame.facts.phis, "φ")];
    sets.into_iter()
        .find(|(sets, _)| has(frame, sets, block))
        .map(|(_, word)| (word.to_owned(), word != "no φ"))
        .unwrap_or_default()
}

fn waiting<'a>(frame: &Frame<'a>) -> impl ExactSizeIterator<Item = Block> + 'a {
    frame.facts.worklist.tail(frame.facts.taken.at(frame.time).unwrap_or(0), frame.time)
}

fn panels(frame: &Frame) -> Vec<Panel> {
    let table = frame.table("Frontiers and φs", &["Block", "Frontier", "φ for"], |block| {
        vec![frame.set(frame.facts.frontier[block].all()), frame.set(frame.facts.phis[block].until(frame.time))]
    });
    vec![frame.list("Worklist", waiting(frame), waiting(frame).len()), table]
}

/// Notes a verdict.
pub(super) fn note(facts: &mut Facts, now: Time, var: Var, at: Block, verdict: Verdict, queued: bool) -> Subject {
    match verdict {
        Verdict::Placed(_) => facts.phis[at].add(now, var),
        Verdict::Local | Verdict::Dead => facts.declined[at].add(now, var),
        _ => {}
    }
    if queued {
        facts.worklist.add(now, at);
    }
    (Some(at), Some(var))
}

pub(super) fn record(facts: &mut Facts, now: Time, event: Event) -> Option<Subject> {
    match event {
        Event::Site { var, block } => {
            facts.worklist.add(now, block);
            facts.assigns[block].add(now, var);
            None
        }
        Event::Start(var) => {
            facts.variable_start.add(now, (facts.taken.last().unwrap_or(0), now));
            Some((None, Some(var)))
        }
        Event::Everywhere { var, at, verdict } => Some(note(facts, now, var, at, verdict, false)),
        _ => None,
    }
}

pub(super) fn record_worklist(facts: &mut Facts, now: Time, event: worklist::Event) -> Option<Subject> {
    match event {
        worklist::Event::Take { var, block } => {
            facts.taken.add(now, facts.taken.last().unwrap_or(0) + 1);
            Some((Some(block), Some(var)))
        }
        worklist::Event::Join { var, at, verdict, queued, .. } => Some(note(facts, now, var, at, verdict, queued)),
        _ => None,
    }
}

/// The end of a sentence in which `{1}` is the join and `{2}` the variable.
pub(super) fn outcome(frame: &Frame, at: Block, verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Placed(_) => ", so {1} needs a φ for {2}.",
        Verdict::Decided if has(frame, &frame.facts.declined, at) => ". A φ for {2} has been declined there already.",
        Verdict::Decided => ". It has its φ for {2} already, and one is enough.",
        Verdict::Present => ". The program already has a φ for {2} there.",
        Verdict::Local => ". But no block reads {2} before assigning it, so nothing could read a φ: it is declined.",
        _ => ". But {2} is not live into {1}, so nothing would read a φ there: it is declined.",
    }
}

pub(super) fn tell(frame: &Frame, event: Event) -> Telling {
    let story = frame.story;
    match event {
        Event::Start(var) => {
            let template = match waiting(frame).len() {
                0 => "Nothing assigns {0}, so its value on entry reaches every use, and it needs no φ.",
                1 => "{0} is assigned in {1}, so the {2} for {0} starts with that block.",
                _ => "{0} is assigned in {1}, so the {2} for {0} starts with those blocks.",
            };
            let list = if matches!(frame.chapter.phase, Some(phiscope_engine::Phase::Dj(_))) { "bank" } else { "worklist" };
            Telling::new(1, say!(story, template, var, story.list(waiting(frame)), list))
        }
        Event::Everywhere { var, at, verdict: Verdict::Placed(phi) } => {
            Telling::new(2, say!(story, "{0} is a join, where two values of {1} could meet. Without asking whether they do, it gets a φ for {1}.", at, var)).inst(phi, None)
        }
        Event::Everywhere { var, at, .. } => Telling::new(2, say!(story, "{0} is a join, but the program already has a φ for {1} there.", at, var)),
        _ => Telling::default(),
    }
}

pub(super) fn tell_worklist(frame: &Frame, event: worklist::Event) -> Telling {
    let (story, facts) = (frame.story, frame.facts);
    match event {
        worklist::Event::Take { var, block } => {
            let frontier = || facts.frontier[block].all();
            let template = match frontier().len() {
                0 => {
                    "{0} comes off the worklist. Its frontier is empty: it dominates all that follows it, so its {1} meets no other."
                }
                _ => "{0} comes off the worklist. Its frontier holds {2}, so that is where its {1} meets another.",
            };
            let telling = Telling::new(2, say!(story, template, block, var, story.list(frontier())));
            frontier().take(64).fold(telling, |telling, join| telling.point(join, "frontier"))
        }
        worklist::Event::Join { var, at, because, verdict, queued } => {
            let cause = match has(frame, &facts.assigns, because) {
                true => "{0} assigns {2}",
                false if has(frame, &facts.phis, because) => "The φ in {0} assigns {2}",
                false => "Values of {2} meet in {0}",
            };
            let place =
                if at == because { ", and {1} is in its own frontier" } else { ", and {1} is in {0}'s frontier" };
            let next = match verdict {
                _ if !queued => "",
                Verdict::Placed(_) => " That φ is a new assignment, so {1} joins the worklist.",
                _ => " Values still meet there, so {1} joins the worklist.",
            };
            let sentence = say!(story, &[cause, place, outcome(frame, at, verdict), next].concat(), because, at, var);
            let telling = Telling::new(if verdict == Verdict::Decided { 3 } else { 4 }, sentence).point(because, "");
            if let Verdict::Placed(phi) = verdict { telling.inst(phi, None) } else { telling }
        }
        _ => Telling::default(),
    }
}
