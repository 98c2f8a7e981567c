//! A story: the steps of one function through a pipeline, and the ways to move among them.

use std::ops::Range;

use cranelift_entity::SecondaryMap;
use phiscope_engine::{Call, Event, Phase};
use phiscope_ir::{Block, Function, Span, Var};
use phiscope_syntax::Language;

use crate::Frame;
use crate::code::Code;
use crate::facts::Facts;
use crate::history::Time;
use crate::names::Look;
use crate::text::excerpt;

#[derive(Debug)]
pub struct Story {
    pub(crate) source: String,
    pub(crate) line_starts: Vec<u32>,
    pub(crate) language: Language,
    pub(crate) in_full: bool,
    pub(crate) input: Function,
    /// In order of time.
    pub(crate) codes: Vec<Code>,
    pub(crate) looks: SecondaryMap<Var, Look>,
    /// The names of the input that steps are about.
    pub(crate) variables: Vec<Var>,
    pub(crate) steps: Vec<Step>,
    pub(crate) chapters: Vec<Chapter>,
    /// One for each pass, or an empty one if there is no pass.
    pub(crate) facts: Vec<Facts>,
    pub(crate) passes: Vec<Call>,
    /// When each block is found, and when its edges are.
    pub(crate) found: SecondaryMap<Block, (Time, Time)>,
}

/// A phase, as the timeline shows it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Chapter {
    pub title: &'static str,
    pub steps: Range<usize>,
    /// `None` for finding the blocks.
    pub(crate) phase: Option<Phase>,
    /// The index of its pass.
    pub pass: usize,
    /// Whether the pass told more than the trace limit, so that the phase is a single step.
    pub(crate) abridged: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Happening {
    Start,
    Syntax(phiscope_syntax::Event),
    Engine(Event),
    End,
}

/// The block and the variable that a step is about, if any.
pub(crate) type Subject = (Option<Block>, Option<Var>);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub(crate) happening: Happening,
    pub(crate) subject: Subject,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stride {
    Step,
    Block,
    Phase,
}

impl Story {
    /// The function after the last step. It has the names of every step.
    pub fn function(&self) -> &Function {
        &self.codes[self.codes.len() - 1].function
    }

    /// The text that the function was read from.
    pub fn source(&self) -> &str {
        &self.source
    }

    pub fn last_step(&self) -> usize {
        self.steps.len() - 1
    }

    /// A step past the last gives the last.
    pub fn frame(&self, step: usize) -> Frame<'_> {
        Frame::new(self, step.min(self.last_step()))
    }

    pub fn chapters(&self) -> &[Chapter] {
        &self.chapters
    }

    pub(crate) fn chapter(&self, step: usize) -> &Chapter {
        &self.chapters[self.chapters.partition_point(|chapter| chapter.steps.end <= step)]
    }

    /// The variables that can be followed.
    pub fn variables(&self) -> &[Var] {
        &self.variables
    }

    /// Where a move from `step` arrives. With a variable to follow, the steps of all others are passed over.
    pub fn seek(&self, step: usize, stride: Stride, forwards: bool, follow: Option<Var>) -> usize {
        let shown = |&at: &usize| {
            let about = self.steps[at].subject.1.map(|var| self.function().name(var).variable);
            follow.is_none() || about.is_none() || about == follow
        };
        let stops = |&at: &usize| {
            let opens_phase = || self.chapter(at).steps.start == at;
            let block = |at: usize| self.steps[at].subject.0;
            match stride {
                Stride::Step => true,
                Stride::Phase => opens_phase(),
                Stride::Block => {
                    opens_phase() || block(at).is_some() && (0..at).rfind(shown).map(block) != Some(block(at))
                }
            }
        };
        match forwards {
            true => (step + 1..self.steps.len()).filter(shown).find(stops).unwrap_or(self.last_step()),
            false => (0..step.min(self.steps.len())).rev().filter(shown).find(stops).unwrap_or(0),
        }
    }

    pub fn passes(&self) -> &[Call] {
        &self.passes
    }

    /// The steps of the pass at `index`, without those that find the blocks.
    pub fn steps_of(&self, index: usize) -> Range<usize> {
        let own = || self.chapters[1..].iter().filter(|chapter| chapter.pass == index);
        own().next().map_or(0, |first| first.steps.start)..own().next_back().map_or(0, |last| last.steps.end)
    }

    pub(crate) fn ends_in_analysis(&self) -> bool {
        self.passes.last().is_some_and(|call| call.pass.is_analysis())
    }

    /// Whether any phase keeps rename stacks.
    pub fn has_stacks(&self) -> bool {
        self.chapters.iter().any(|chapter| crate::phases::walk::kind(chapter.phase).is_some())
    }

    /// The step that is as far into the same phase as `step` is in `other`. The end stays the end.
    pub fn same_place(&self, other: &Story, step: usize) -> usize {
        let chapter = other.chapter(step);
        let earlier = other
            .chapters
            .iter()
            .take_while(|&each| each != chapter)
            .filter(|each| each.title == chapter.title)
            .count();
        let alike = || self.chapters.iter().filter(|each| each.title == chapter.title);
        match alike().nth(earlier).or(alike().next_back()) {
            _ if step == other.last_step() => self.last_step(),
            Some(own) => (own.steps.start + step - chapter.steps.start).min(own.steps.end - 1),
            None => 0,
        }
    }

    /// The smallest block whose source has a part of `span`.
    pub fn block_at(&self, span: Span) -> Option<Block> {
        let input = &self.input;
        let extents = input.blocks().iter().map(|&block| (input.block(block).span, block));
        let touched = extents.filter(|(extent, _)| extent.start < span.end && span.start < extent.end);
        touched.min_by_key(|(extent, _)| extent.end - extent.start).map(|(_, block)| block)
    }

    /// The line on which `span` starts, counted from 1.
    pub fn line(&self, span: Span) -> usize {
        self.line_starts.partition_point(|&start| start <= span.start)
    }

    /// The start of the source at `span`, in quotation marks.
    pub(crate) fn quote(&self, span: Span) -> String {
        excerpt(self.source.get(span.range()).unwrap_or_default())
    }
}
