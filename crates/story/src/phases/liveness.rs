//! Liveness, walking back from each use.

use phiscope_engine::liveness::{Event, Source};
use phiscope_ir::{Function, Op};

use super::Script;
use crate::facts::Facts;
use crate::history::Time;
use crate::story::Subject;
use crate::text::say;
use crate::{Algorithm, Frame, Telling};

pub(super) const SCRIPT: Script = Script {
    title: "Liveness",
    algorithm: Algorithm {
        credit: "Walking back from uses",
        lines: &[
            "for each variable v:",
            "  for each b that reads the incoming v:",
            "    v is live into b; walk(b)",
            "walk(b): for each predecessor p of b:",
            "  v is live out of p",
            "  unless p assigns v, or was walked:",
            "    v is live into p; walk(p)",
        ],
    },
    opening: "A variable is live where some path ahead reads it before assigning it. A φ for a variable that is not live is never needed, and pruning uses that to leave it out.",
    badge: |frame, block| {
        let var = frame.step.subject.1;
        let is_live = var.is_some() && frame.facts.live_in[block].at(frame.time) == var;
        (if is_live { "live" } else { "" }.to_owned(), is_live)
    },
    panels: |frame| {
        vec![frame.table("Live variables", &["Block", "Live in", "Live out"], |block| {
            [&frame.facts.live_in, &frame.facts.live_out].map(|sets| frame.set(sets[block].until(frame.time))).into()
        })]
    },
};

pub(super) fn record(facts: &mut Facts, function: &Function, now: Time, event: Event) -> Option<Subject> {
    let (var, edge) = match event {
        Event::Local(var) => return Some((None, Some(var))),
        Event::Exposed { var, block, .. } => {
            facts.live_in[block].add(now, var);
            return Some((Some(block), Some(var)));
        }
        Event::Carried { var, edge } | Event::Back { var, edge, .. } => (var, edge),
        _ => return None,
    };
    let block = function.edge(edge).from;
    if facts.live_out[block].last() != Some(var) {
        facts.live_out[block].add(now, var);
    }
    if matches!(event, Event::Back { source: Source::PassesOn, .. }) {
        facts.live_in[block].add(now, var);
    }
    Some((Some(block), Some(var)))
}

pub(super) fn tell(frame: &Frame, event: Event) -> Telling {
    let story = frame.story;
    let (var, edge, line, template) = match event {
        Event::Local(var) => {
            return Telling::new(
                0,
                say!(
                    story,
                    "No block reads {0} before assigning it, so no value of {0} is ever needed across an edge.",
                    var
                ),
            );
        }
        Event::Exposed { var, block, inst } => {
            let template = match frame.function().inst(inst).op {
                Op::Phi => "A φ reads {1} at the end of {0}, which does not assign it, so {1} is live into {0}.",
                _ => {
                    "{0} reads {1} before any assignment to it there, so the value comes from outside: {1} is live into {0}."
                }
            };
            return Telling::new(2, say!(story, template, block, var)).inst(inst, None);
        }
        Event::Carried { var, edge } => {
            (var, edge, 4, "A φ in {2} reads {0} on the edge from {1}, so {0} is live out of {1}.")
        }
        Event::Back { var, edge, source: Source::Assigns } => (
            var,
            edge,
            5,
            "{2} needs {0}, so it is live out of {1}. {1} assigns {0}, so the value starts there, and the walk stops.",
        ),
        Event::Back { var, edge, source: Source::PassesOn } => (
            var,
            edge,
            6,
            "{2} needs {0}, so it is live out of {1}. {1} does not assign {0}, so it is live into {1} as well.",
        ),
        Event::Back { var, edge, source: Source::Known } => (
            var,
            edge,
            5,
            "{2} needs {0}, so it is live out of {1}. It is known to be live into {1} already, so the walk stops.",
        ),
        _ => return Telling::default(),
    };
    let (from, to) = frame.ends(edge);
    Telling::new(line, say!(story, template, var, from, to)).edge(edge)
}
