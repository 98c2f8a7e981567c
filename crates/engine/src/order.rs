//! Depth-first search from the entry, which numbers blocks in postorder and finds those that nothing reaches.
//!
//! In reverse postorder a block comes after all its predecessors, except those that close a loop.

use cranelift_entity::EntityRef;
use phiscope_ir::{Block, Edge};

use crate::flow::FlowGraph;
use crate::{Phase, Tracer};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    Enter {
        block: Block,
        by: Option<Edge>,
    },
    /// The edge leads to a block that has been entered, and that is still on the stack if `retreats`.
    Seen {
        edge: Edge,
        retreats: bool,
    },
    Finish {
        block: Block,
        number: u32,
    },
    Unreachable(Block),
}

/// A place in postorder, counted from 1. The entry has the highest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Post(u32);

const UNSEEN: Post = Post(0);
const ON_STACK: Post = Post(u32::MAX);

pub(crate) struct Order {
    postorder: Vec<Block>,
    numbers: Vec<Post>,
    /// The edges of the search tree, as parent and child, in the order in which they were followed.
    pub(crate) tree: Vec<(Block, Block)>,
}

impl Order {
    pub(crate) fn find(graph: &FlowGraph, trace: &mut impl Tracer) -> Order {
        trace.tell(Phase::Order);
        let (mut postorder, mut numbers) = (Vec::with_capacity(graph.size()), vec![UNSEEN; graph.size()]);
        let mut tree = Vec::with_capacity(graph.size());
        let mut stack = vec![(graph.entry(), graph.successors(graph.entry()))];
        numbers[graph.entry().index()] = ON_STACK;
        trace.tell(Event::Enter { block: graph.entry(), by: None });
        while let Some((block, successors)) = stack.last_mut() {
            match successors.next() {
                Some((edge, next)) if numbers[next.index()] == UNSEEN => {
                    numbers[next.index()] = ON_STACK;
                    tree.push((*block, next));
                    stack.push((next, graph.successors(next)));
                    trace.tell(Event::Enter { block: next, by: Some(edge) });
                }
                Some((edge, next)) => trace.tell(Event::Seen { edge, retreats: numbers[next.index()] == ON_STACK }),
                None => {
                    postorder.push(*block);
                    numbers[block.index()] = Post(postorder.len() as u32);
                    trace.tell(Event::Finish { block: *block, number: postorder.len() as u32 });
                    stack.pop();
                }
            }
        }
        for &block in graph.blocks().iter().filter(|block| numbers[block.index()] == UNSEEN) {
            trace.tell(Event::Unreachable(block));
        }
        Order { postorder, numbers, tree }
    }

    pub(crate) fn reverse_postorder(&self) -> impl DoubleEndedIterator<Item = Block> + '_ {
        self.postorder.iter().rev().copied()
    }

    #[inline]
    pub(crate) fn number(&self, block: Block) -> Post {
        self.numbers[block.index()]
    }

    #[inline]
    pub(crate) fn reaches(&self, block: Block) -> bool {
        self.number(block) != UNSEEN
    }
}
