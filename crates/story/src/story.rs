//! A story: the steps of one function through a pipeline, and the ways to move among them.

use std::ops::Range;

use cranelift_entity::SecondaryMap;
use phiscope_engine::{Event, Phase};
use phiscope_ir::{Block, Function, Span, Var};
use phiscope_syntax::Language;

use crate::code::Code;
use crate::facts::Facts;
use crate::history::Time;
use crate::names::Look;
use crate::text::{count, excerpt, say};
use crate::{Frame, Piece};

#[derive(Debug)]
pub struct Story {
    pub(crate) source: String,
    pub(crate) line_starts: Vec<u32>,
    pub(crate) language: Language,
    pub(crate) in_full: bool,
    pub(crate) code: Code,
    pub(crate) looks: SecondaryMap<Var, Look>,
    /// The names of the input that steps are about.
    pub(crate) variables: Vec<Var>,
    pub(crate) steps: Vec<Step>,
    pub(crate) chapters: Vec<Chapter>,
    /// One for each pass, or an empty one if there is no pass.
    pub(crate) facts: Vec<Facts>,
    /// Each block's place in the function's order.
    pub(crate) places: SecondaryMap<Block, usize>,
    pub(crate) edge_count: usize,
    /// When each block is found, and when its edges are.
    pub(crate) found: SecondaryMap<Block, (Time, Time)>,
    /// The preorder numbers of each block's subtree in the finished dominator tree.
    pub(crate) subtrees: SecondaryMap<Block, Range<u32>>,
    /// Each block's depth there.
    pub(crate) levels: SecondaryMap<Block, u32>,
}

/// A phase, as the timeline shows it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Chapter {
    pub title: &'static str,
    pub steps: Range<usize>,
    /// `None` for finding the blocks.
    pub(crate) phase: Option<Phase>,
    pub(crate) pass: usize,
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
    /// The function after the last step. Its blocks and edges are those of every step.
    pub fn function(&self) -> &Function {
        &self.code.function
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

    pub(crate) fn builds_ssa(&self) -> bool {
        self.chapters
            .iter()
            .any(|chapter| matches!(chapter.phase, Some(Phase::Rename(_) | Phase::Lookup | Phase::Slots(_))))
    }

    /// Whether any phase keeps rename stacks.
    pub fn has_stacks(&self) -> bool {
        self.chapters.iter().any(|chapter| crate::phases::walk::kind(chapter.phase).is_some())
    }

    fn with_dominators(&self) -> Option<&Chapter> {
        self.chapters.iter().rfind(|chapter| matches!(chapter.phase, Some(Phase::Dominators(_))))
    }

    /// Whether any pass finds the dominator tree.
    pub fn has_tree(&self) -> bool {
        self.with_dominators().is_some()
    }

    fn last_facts(&self) -> &Facts {
        &self.facts[self.with_dominators().map_or(0, |chapter| chapter.pass)]
    }

    /// The block's parent in the finished dominator tree.
    pub fn idom(&self, block: Block) -> Option<Block> {
        self.last_facts().idom[block].last().flatten()
    }

    pub fn dominates(&self, above: Block, below: Block) -> bool {
        !self.subtrees[below].is_empty() && self.subtrees[above].contains(&self.subtrees[below].start)
    }

    /// What the block dominates and its frontier, in words.
    pub fn describe(&self, block: Block) -> Vec<Piece> {
        let reach = match self.subtrees[block].len() {
            _ if !self.has_tree() => return Vec::new(),
            0 => return say!(self, "{0} is unreachable.", block),
            1 => "only itself".to_owned(),
            size => format!("itself and {}", count(size - 1, "other block")),
        };
        let template = match self.frontier(block).len() {
            _ if !self
                .chapters
                .iter()
                .any(|chapter| matches!(chapter.phase, Some(Phase::Frontiers(_))) && !chapter.abridged) =>
            {
                "{0} dominates {1}."
            }
            0 => "{0} dominates {1}. Its frontier is empty.",
            _ => "{0} dominates {1}. Its frontier: {2}.",
        };
        say!(self, template, block, reach, self.list(self.frontier(block)))
    }

    pub fn frontier(&self, block: Block) -> impl ExactSizeIterator<Item = Block> + '_ {
        self.last_facts().frontier[block].all()
    }

    /// The smallest block whose source has a part of `span`.
    pub fn block_at(&self, span: Span) -> Option<Block> {
        let extents = self.function().blocks().iter().map(|&block| (self.function().block(block).span, block));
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
