//! Phi placement, with the worklist.

use phiscope_engine::Form;
use phiscope_engine::place::{Event, Verdict};
use phiscope_ir::Block;

use super::Script;
use crate::facts::Facts;
use crate::history::Time;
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

pub(super) fn script(form: Form) -> Script {
    let (credit, lines, opening): (_, &[_], _) = match form {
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

fn badge(frame: &Frame, block: Block) -> (String, bool) {
    let (facts, var) = (frame.facts, frame.step.subject.1);
    let sets = [(&facts.declined, "no φ"), (&facts.assigns, "assigns"), (&facts.phis, "φ")];
    let found = sets.into_iter().find(|(sets, _)| var.is_some() && sets[block].at(frame.time) == var);
    found.map(|(_, word)| (word.to_owned(), word != "no φ")).unwrap_or_default()
}

fn panels(frame: &Frame) -> Vec<Panel> {
    let (facts, time) = (frame.facts, frame.time);
    let waiting = facts.worklist.tail(facts.taken.at(time).unwrap_or(0), time);
    let length = waiting.len();
    let table = frame.table("Frontiers and φs", &["Block", "Frontier", "φ for"], |block| {
        vec![frame.set(facts.frontier[block].all()), frame.set(facts.phis[block].until(time))]
    });
    vec![frame.list("Worklist", waiting, length), table]
}

pub(super) fn record(facts: &mut Facts, now: Time, event: Event) -> Option<Subject> {
    match event {
        Event::Site { var, block } => {
            facts.worklist.add(now, block);
            facts.assigns[block].add(now, var);
            None
        }
        Event::Start(var) => Some((None, Some(var))),
        Event::Take { var, block } => {
            facts.taken.add(now, facts.taken.last().unwrap_or(0) + 1);
            Some((Some(block), Some(var)))
        }
        Event::Join { var, at, verdict, queued, .. } => {
            match verdict {
                Verdict::Placed(_) => facts.phis[at].add(now, var),
                Verdict::Local | Verdict::Dead => facts.declined[at].add(now, var),
                _ => {}
            }
            if queued {
                facts.worklist.add(now, at);
            }
            Some((Some(at), Some(var)))
        }
        _ => None,
    }
}

pub(super) fn tell(frame: &Frame, event: Event) -> Telling {
    let (story, facts, time) = (frame.story, frame.facts, frame.time);
    match event {
        Event::Start(var) => {
            let sites = facts.worklist.tail(facts.taken.at(time).unwrap_or(0), time);
            let template = match sites.len() {
                0 => "Nothing assigns {0}, so its value on entry reaches every use, and it needs no φ.",
                1 => "{0} is assigned in {1}, so the worklist for {0} starts with that block.",
                _ => "{0} is assigned in {1}, so the worklist for {0} starts with those blocks.",
            };
            Telling::new(1, say!(story, template, var, story.list(sites)))
        }
        Event::Take { var, block } => {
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
        Event::Join { var, at, because, verdict, queued } => {
            let has = |sets: &crate::history::Table<Block, _>, block| sets[block].at(time) == Some(var);
            let cause = match has(&facts.assigns, because) {
                true => "{0} assigns {2}",
                false if has(&facts.phis, because) => "The φ in {0} assigns {2}",
                false => "Values of {2} meet in {0}",
            };
            let place =
                if at == because { ", and {1} is in its own frontier" } else { ", and {1} is in {0}'s frontier" };
            let outcome = match verdict {
                Verdict::Placed(_) => ", so {1} needs a φ for {2}.",
                Verdict::Decided if has(&facts.declined, at) => ". A φ for {2} has been declined there already.",
                Verdict::Decided => ". It has its φ for {2} already, and one is enough.",
                Verdict::Present => ". The program already has a φ for {2} there.",
                Verdict::Local => {
                    ". But no block reads {2} before assigning it, so nothing could read a φ: it is declined."
                }
                _ => ". But {2} is not live into {1}, so nothing would read a φ there: it is declined.",
            };
            let next = match verdict {
                _ if !queued => "",
                Verdict::Placed(_) => " That φ is a new assignment, so {1} joins the worklist.",
                _ => " Values still meet there, so {1} joins the worklist.",
            };
            let sentence = say!(story, &[cause, place, outcome, next].concat(), because, at, var);
            let telling = Telling::new(if verdict == Verdict::Decided { 3 } else { 4 }, sentence).point(because, "");
            if let Verdict::Placed(phi) = verdict { telling.inst(phi, None) } else { telling }
        }
        _ => Telling::default(),
    }
}
