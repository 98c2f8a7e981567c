//! A frame is a step number. Everything in it is looked up when it is asked for.

use std::ops::Range;

use phiscope_engine::{Event, Phase};
use phiscope_ir::{Block, Edge, Function, Inst, Span, Var};
use phiscope_syntax::Slot;

use crate::code::Code;
use crate::facts::Facts;
use crate::history::Time;
use crate::story::{Happening, Step};
use crate::{Chapter, Piece, Story, phases, shape};

#[derive(Clone, Copy)]
pub struct Frame<'a> {
    pub(crate) story: &'a Story,
    pub(crate) time: Time,
    pub(crate) step: &'a Step,
    pub(crate) chapter: &'a Chapter,
    pub(crate) facts: &'a Facts,
    pub(crate) code: &'a Code,
    /// How many pages from the step's own its tables are turned.
    pub(crate) turns: isize,
    pub(crate) shows_shape: bool,
}

/// Pseudocode, and whose it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Algorithm {
    pub credit: &'static str,
    pub lines: &'static [&'static str],
}

/// What a step says, and what it points at.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Telling {
    pub sentence: Vec<Piece>,
    /// The line of the pseudocode that is running.
    pub line: Option<usize>,
    pub focus: Focus,
}

#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Focus {
    pub block: Option<Block>,
    pub var: Option<Var>,
    /// Other blocks that play a part, each with a word for it, which may be empty.
    pub pointers: Vec<(Block, &'static str)>,
    pub edges: Vec<Edge>,
    /// A second path, in another colour.
    pub other_edges: Vec<Edge>,
    /// In a run: the values that lines have assigned, and the operand that each phi has taken.
    pub notes: Vec<(Inst, String)>,
    pub taken: Vec<(Inst, Slot)>,
    /// The block whose edge to its parent in the dominator tree is being climbed or made.
    pub tree_edge: Option<Block>,
    pub inst: Option<Inst>,
    pub slot: Option<Slot>,
    /// Whether the value in `slot` has just been read off the top of `var`'s stack.
    pub from_stack: bool,
    pub source: Span,
    /// What the viewer has picked, and its iterated frontier. No step sets these, nor the next.
    pub selected: Vec<Block>,
    pub frontier: Vec<Block>,
    /// Instructions that the other side of a comparison has not.
    pub differing: Vec<Inst>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Presence {
    /// Not found yet.
    Pending,
    #[default]
    Present,
    Unreachable,
}

#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct BlockView {
    pub presence: Presence,
    /// A few characters for the block's corner: its number, or that it is done.
    pub badge: String,
    /// Whether it is in the set that the algorithm is building, or on the path that it is walking.
    pub marked: bool,
}

/// An arrow drawn over the graph, between lines or between blocks.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Arc {
    pub from: (Block, Option<Inst>),
    pub to: (Block, Option<Inst>),
    pub label: Piece,
    /// Those to uses go down one side of the blocks, and all others down the other.
    pub is_use: bool,
    pub is_new: bool,
}

impl Telling {
    pub(crate) fn new(line: impl Into<Option<usize>>, sentence: Vec<Piece>) -> Telling {
        Telling { sentence, line: line.into(), focus: Focus::default() }
    }

    pub(crate) fn edge(mut self, edge: Edge) -> Telling {
        self.focus.edges.push(edge);
        self
    }

    pub(crate) fn point(mut self, block: Block, word: &'static str) -> Telling {
        self.focus.pointers.push((block, word));
        self
    }

    pub(crate) fn tree_edge(mut self, child: Block) -> Telling {
        self.focus.tree_edge = Some(child);
        self
    }

    pub(crate) fn inst(mut self, inst: Inst, slot: impl Into<Option<Slot>>) -> Telling {
        (self.focus.inst, self.focus.slot) = (Some(inst), slot.into());
        self
    }

    pub(crate) fn reads_stack(mut self) -> Telling {
        self.focus.from_stack = true;
        self
    }

    pub(crate) fn source(mut self, span: Span) -> Telling {
        self.focus.source = span;
        self
    }
}

impl<'a> Frame<'a> {
    pub(crate) fn new(story: &'a Story, step: usize) -> Self {
        let chapter = story.chapter(step);
        Frame {
            story,
            time: step as Time,
            step: &story.steps[step],
            chapter,
            facts: &story.facts[chapter.pass],
            code: &story.codes[story.codes.partition_point(|code| code.since as usize <= step) - 1],
            turns: 0,
            shows_shape: false,
        }
    }

    /// The same step, with block order, merges, splits and critical edges marked in place of its own marks.
    pub fn with_shape(self, shows_shape: bool) -> Self {
        Frame { shows_shape, ..self }
    }

    pub fn story(&self) -> &'a Story {
        self.story
    }

    /// The function as it is at the last step that has this one's graph.
    pub fn function(&self) -> &'a Function {
        &self.code.function
    }

    /// The steps that have this one's graph and pass, and so can share a layout.
    pub fn epoch(&self) -> Range<usize> {
        let codes = &self.story.codes;
        let next = codes.get(codes.partition_point(|code| code.since <= self.time));
        self.code.since as usize..next.map_or(self.story.steps.len(), |next| next.since as usize)
    }

    /// The block's place in the order in which they are printed.
    pub fn place(&self, block: Block) -> usize {
        self.code.places.get_or_init(|| self.function().blocks().iter().copied().zip(0..).collect())[block]
    }

    pub fn chapter(&self) -> &'a Chapter {
        self.chapter
    }

    pub fn algorithm(&self) -> Algorithm {
        phases::algorithm(self.chapter.phase)
    }

    pub fn telling(&self) -> Telling {
        let mut telling = match self.step.happening {
            Happening::Start => phases::ends::start(self),
            Happening::Syntax(event) => phases::blocks::tell(self, event),
            Happening::Engine(Event::Begin(_)) if self.chapter.abridged => phases::ends::abridged(self),
            Happening::Engine(event) => phases::tell(self, event),
            Happening::End => phases::ends::end(self),
        };
        let (focus, function) = (&mut telling.focus, self.function());
        (focus.block, focus.var) = self.step.subject;
        let spans = [
            Some(focus.source),
            focus.inst.map(|inst| function.inst(inst).span),
            focus.block.map(|block| function.block(block).span),
        ];
        focus.source = spans.into_iter().flatten().find(|span| !span.is_empty()).unwrap_or_default();
        telling
    }

    pub fn block(&self, block: Block) -> BlockView {
        let presence = if self.time > 0 && self.time < self.story.found[block].0 {
            Presence::Pending
        } else if self.facts.unreachable[block].at(self.time).is_some() {
            Presence::Unreachable
        } else {
            Presence::Present
        };
        let is_end = matches!(self.step.happening, Happening::End) && !self.story.ends_in_analysis();
        let (badge, marked) = match () {
            _ if self.shows_shape || is_end && matches!(self.chapter.phase, Some(Phase::Reshape(_))) => {
                (shape::badge(self, block), false)
            }
            _ if is_end => Default::default(),
            _ => phases::badge(self, block),
        };
        BlockView { presence, badge, marked }
    }

    pub fn edge(&self, edge: Edge) -> Presence {
        let from = self.function().edge(edge).from;
        if self.time > 0 && self.time < self.story.found[from].1 {
            Presence::Pending
        } else if self.facts.unreachable[from].at(self.time).is_some() {
            Presence::Unreachable
        } else {
            Presence::Present
        }
    }

    /// A word that the algorithm has for the edge, which may be empty, and whether the edge is drawn heavy.
    pub fn edge_mark(&self, edge: Edge) -> (&'static str, bool) {
        phases::edge_mark(self, edge)
    }

    /// Whether any step with this graph has arcs.
    pub fn has_arcs(&self) -> bool {
        self.facts.links.last().is_some()
    }

    pub fn arcs(&self) -> Vec<Arc> {
        phases::chains::arcs(self)
    }

    pub(crate) fn ends(&self, edge: Edge) -> (Block, Block) {
        let edge = self.function().edge(edge);
        (edge.from, edge.to)
    }
}
