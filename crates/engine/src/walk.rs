//! The order in which blocks are renamed. Any tree will do in which each block is below all its dominators: once
//! the phis are placed, every path to a block brings the same definitions of the variables that are live there.

use phiscope_ir::{Block, Edge};

use crate::sets::Lists;
use crate::ssa::Skeleton;
use crate::{Children, Walk};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    Enter {
        block: Block,
        parent: Option<Block>,
    },
    /// The walk does not come here, so the block is done on its own.
    Unreachable(Block),
    /// Follows the block's pops.
    Leave(Block),
}

/// What keeps a stack per variable while blocks are walked.
pub(crate) trait Visitor {
    fn tell(&mut self, event: Event);
    /// How many pushes there are on all stacks together.
    fn height(&self) -> usize;
    fn instructions(&mut self, block: Block);
    /// Gives the phis at the end of `edge` their operands for it.
    fn fill(&mut self, edge: Edge);
    fn pop_to(&mut self, height: usize);
}

enum Visit {
    Enter(Block, Option<Block>),
    /// With the height that there was on entering.
    Leave(Block, usize),
}

impl Walk {
    pub(crate) fn over(self, Skeleton { graph, order, dominators, children }: &Skeleton, visitor: &mut impl Visitor) {
        let children = match (self, children) {
            (Walk::Dominators, Children::Source) => dominators.children(graph.blocks().iter().copied()),
            (Walk::Dominators, _) => dominators.children(order.reverse_postorder()),
            (Walk::Edges, _) => Lists::group(graph.size(), &order.tree),
        };
        let mut stack = vec![Visit::Enter(graph.entry(), None)];
        while let Some(visit) = stack.pop() {
            match visit {
                Visit::Enter(block, parent) => {
                    visitor.tell(Event::Enter { block, parent });
                    stack.push(Visit::Leave(block, visitor.height()));
                    visitor.instructions(block);
                    graph.successors(block).for_each(|(edge, _)| visitor.fill(edge));
                    stack.extend(children.of(block).iter().rev().map(|&child| Visit::Enter(child, Some(block))));
                }
                Visit::Leave(block, height) => {
                    visitor.pop_to(height);
                    visitor.tell(Event::Leave(block));
                }
            }
        }

        // Popping before filling makes the edges out of dead code carry the value on entry.
        for &block in graph.blocks().iter().filter(|&&block| !order.reaches(block)) {
            visitor.tell(Event::Unreachable(block));
            visitor.instructions(block);
            visitor.pop_to(0);
            graph.successors(block).for_each(|(edge, _)| visitor.fill(edge));
            visitor.tell(Event::Leave(block));
        }
    }
}
