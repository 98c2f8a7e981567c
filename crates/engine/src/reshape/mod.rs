//! Changes to the flow graph, a file for each kind. They work in SSA form and out of it.
//!
//! Blocks have an order, and control can fall from one into the next with no jump. A block has one neighbour on each
//! side, so most of the care here goes to who gets to fall into whom.

mod connect;
mod duplicate;
mod event;
mod jumps;
mod merge;
mod reducible;
mod split;
mod unreachable;
mod weights;

use phiscope_ir::{Block, Edge, EdgeKind, Editor, Function, Instruction, Op, Reshape, Span};

use crate::fresh::FreshLabels;
use crate::{Phase, Refusal, Tracer};

pub use event::{Event, Kind, Obstacle, Placement};
pub use reducible::GROWTH_LIMIT;
pub use weights::weights;

pub(crate) struct Reshaper<'e, T> {
    pub(crate) editor: Editor<'e, T>,
    labels: FreshLabels,
}

impl<'e, T: Tracer> Reshaper<'e, T> {
    pub(crate) fn new(function: &'e mut Function, trace: &'e mut T) -> Self {
        Reshaper { editor: Editor::new(function, trace), labels: FreshLabels::default() }
    }

    fn begin(&mut self, kind: Kind) {
        self.editor.trace.tell(Phase::Reshape(kind));
    }

    fn tell(&mut self, event: Event) {
        self.editor.trace.tell(event);
    }

    fn ends(&self, edge: Edge) -> (Block, Block) {
        (self.editor.edge(edge).from, self.editor.edge(edge).to)
    }

    fn refuse(&self, edge: Edge, obstacle: Obstacle) -> Refusal {
        let (from, to) = self.ends(edge);
        let [from, to] = [from, to].map(|block| format!("`{}`", self.editor.block_name(block)));
        let fill = |(index, part): (usize, &str)| match (index, part.split_at_checked(2)) {
            (1.., Some((hole, rest))) => [if hole == "0}" { &from } else { &to }, rest].concat(),
            _ => part.to_owned(),
        };
        Refusal::new(
            obstacle.reason().split('{').enumerate().map(fill).collect::<String>(),
            "choose another edge or block",
        )
    }

    /// The edge along which control falls out of `block`, if any.
    fn falling_edge(&self, block: Block) -> Option<Edge> {
        self.editor.arms(block).last().copied().filter(|&edge| self.editor.falls_through(edge))
    }

    fn is_fallen_into(&self, block: Block) -> bool {
        self.editor.previous(block).is_some_and(|previous| self.falling_edge(previous).is_some())
    }

    /// `block`, and each block that control falls on into.
    fn chain(&self, block: Block) -> impl Iterator<Item = Block> + '_ {
        std::iter::successors(Some(block), |&block| self.falling_edge(block).and(self.editor.next(block)))
    }

    fn end_with(&mut self, block: Block, op: Op) {
        self.editor.append(block, Instruction::new(op, &[], &[], Span::default()));
        if let (Op::Jump, &[edge]) = (op, self.editor.arms(block)) {
            self.editor.reshape(Reshape::SetKind(edge, EdgeKind::Jump));
        }
    }

    /// Spells out where control goes from `block`, if that is no longer the block below. Tells whether it had to.
    fn mend(&mut self, block: Block) -> bool {
        let (next, last) = (self.editor.next(block), self.editor.arms(block).last().copied());
        let strays = last
            .filter(|&edge| self.editor.edge(edge).kind == EdgeKind::FallThrough && Some(self.ends(edge).1) != next);
        match (self.editor.terminator(block), strays) {
            (Some(_), Some(edge)) => self.editor.reshape(Reshape::SetKind(edge, EdgeKind::Arm)),
            (None, Some(_)) => self.end_with(block, Op::Jump),
            (None, None) if last.is_none() && next.is_some() => self.end_with(block, Op::Return),
            _ => return false,
        }
        true
    }

    /// A new empty block. Long names are given up, so that edits of edits do not make ever longer ones.
    fn new_block(&mut self, name: &str, after: Block) -> Block {
        let name = match name.starts_with(|c: char| c.is_ascii_digit()) {
            _ if name.len() > 24 || !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.".contains(&byte)) => {
                "new".to_owned()
            }
            true => format!("L{name}"),
            false => name.to_owned(),
        };
        self.labels.block(&mut self.editor, &name, Some(after), false)
    }

    /// Takes out a block that has no edges left.
    fn remove_block(&mut self, block: Block) {
        self.editor.insts(block).collect::<Vec<_>>().into_iter().for_each(|inst| self.editor.remove(inst));
        self.editor.reshape(Reshape::RemoveBlock(block));
    }
}

/// Whether the block has one way on, and no instruction that does more than take it.
pub(crate) fn only_jumps(function: &Function, block: Block) -> bool {
    let is_bare = |last: Instruction| last.defs.is_empty() && last.operands.is_empty();
    matches!(function.arms(block), &[edge] if function.edge(edge).kind != EdgeKind::Abnormal)
        && function.terminator(block).is_none_or(|last| is_bare(function.inst(last)))
}
