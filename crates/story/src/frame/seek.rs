//! The ways to move among a story's steps.

use phiscope_ir::Var;

use super::{Detail, Story};
use crate::timeline::{StepKind, Subject};

/// How far one move through a story goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stride {
    /// To the next step.
    Step,
    /// To the next step that is about another block, or opens a phase.
    Block,
    /// To the next step that opens a phase.
    Phase,
}

/// Which steps a viewer wants to see.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Filter {
    /// Whether that is only the key steps.
    pub detail: Detail,
    /// With a variable to follow, the steps that concern only others are passed over.
    pub follow: Option<Var>,
}

impl Story {
    /// Where a move from `step` arrives. A viewer who has opened a key step is among the steps that lead to it, and goes
    /// through those one by one.
    pub fn seek(&self, step: usize, stride: Stride, forwards: bool, filter: Filter) -> usize {
        let is_opened = stride == Stride::Step && !self.frame(step).is_key();
        let mut at = self.seek_among_all(step, stride, forwards, filter);
        if filter.detail == Detail::All || is_opened {
            return at;
        }

        let is_stop = |&at: &usize| self.frame(at).is_key() && self.concerns(at, filter);
        if forwards {
            return (at..=self.last_step()).find(is_stop).unwrap_or(self.last_step());
        }
        if stride == Stride::Step {
            return (0..=at).rev().find(is_stop).unwrap_or(0);
        }
        // The stop is the first key step of the nearest phase or block before that has one.
        let mut end = step;
        while at > 0 && !(at..end).any(|step| is_stop(&step)) {
            end = at;
            at = self.seek_among_all(at, stride, false, filter);
        }
        (at..end).find(is_stop).unwrap_or(0)
    }

    /// The same, as if every step were a key step.
    fn seek_among_all(&self, step: usize, stride: Stride, forwards: bool, filter: Filter) -> usize {
        let is_shown = |&at: &usize| self.concerns(at, filter);
        let opens_phase = |at: usize| self.chapter(at).steps.start == at;
        let block = |at: usize| self.steps[at].subject.block;
        let turns_to_block = |at: usize| block(at).is_some() && (0..at).rfind(is_shown).map(block) != Some(block(at));
        let is_stop = |at: &usize| match stride {
            Stride::Step => is_shown(at),
            Stride::Phase => opens_phase(*at),
            Stride::Block => opens_phase(*at) || is_shown(at) && turns_to_block(*at),
        };
        if forwards {
            (step + 1..self.steps.len()).find(is_stop).unwrap_or(self.last_step())
        } else {
            (0..step.min(self.steps.len())).rev().find(is_stop).unwrap_or(0)
        }
    }

    /// Whether one who follows a variable wants to see the step. A step concerns every variable that it mentions, and
    /// one that mentions none concerns them all. But a walk's entry to a block counts only if the walk then does
    /// something with the variable there.
    fn concerns(&self, step: usize, Filter { detail, follow }: Filter) -> bool {
        let Some(var) = follow else { return true };
        if matches!(self.steps[step].kind, StepKind::Start | StepKind::Opening | StepKind::End) {
            return true;
        }
        let variables = |step| {
            let frame = self.frame(step).with_detail(detail);
            frame.variables_in(&frame.telling().focus)
        };
        let mentioned = variables(step);
        if !mentioned.is_empty() {
            return mentioned.contains(&var);
        }

        let Subject { block, .. } = self.steps[step].subject;
        if block.is_none() || self.narrators[self.chapter_index(step)].walk().is_none() {
            return true;
        }
        let is_in_block =
            |&later: &usize| self.steps[later].subject.var.is_some() && self.steps[later].subject.block == block;
        (step + 1..self.steps.len()).take_while(is_in_block).any(|later| variables(later).contains(&var))
    }
}
