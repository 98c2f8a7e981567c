//! Post-dominators and control dependence (Ferrante, Ottenstein and Warren 1987).
//!
//! Post-dominators are the dominators of the reversed graph, from one added exit that every return leads to. A loop
//! that never ends is given a way out too, from the block of it that the search finishes first. A block depends on
//! a branch if one arm is sure to reach it and the branch itself is not: that is a frontier of the reversed graph.

use cranelift_entity::EntityRef;
use phiscope_ir::{Block, Edge, Function, Silent};

use crate::dominators::Dominators;
use crate::flow::FlowGraph;
use crate::order::Order;
use crate::sets::BlockSet;
use crate::{Phase, Tracer};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// The block leads to the added exit: because it returns, or because nothing that it reaches does.
    Exit { block: Block, returns: bool },
    /// `None` is the added exit.
    Post { block: Block, ipdom: Option<Block> },
    /// Taking `edge` makes sure that `block` runs.
    Depends { block: Block, edge: Edge },
    /// The climb from this edge has reached the post-dominator of its source.
    Rejoin { edge: Edge, at: Option<Block> },
}

pub(crate) fn find(function: &Function, trace: &mut impl Tracer) {
    let graph = FlowGraph::of(function);
    let order = Order::find(&graph, trace);
    trace.tell(Phase::PostDominators);
    // In the reversed graph the exit is node 0, and each block is one on from its index.
    let node = |block: Block| block.as_u32() + 1;
    let sources = || order.reverse_postorder().rev();
    let mut edges: Vec<(u32, u32)> =
        sources().flat_map(|from| graph.successors(from).map(move |(_, to)| (node(to), node(from)))).collect();
    let (returns, mut can_leave) = (|block| graph.successors(block).next().is_none(), BlockSet::new(graph.size()));
    for block in sources().filter(|&block| returns(block)).chain(sources()) {
        let mut work = Vec::from_iter(can_leave.insert(block).then_some(block));
        if !work.is_empty() {
            edges.push((0, node(block)));
            trace.tell(Event::Exit { block, returns: returns(block) });
        }
        while let Some(block) = work.pop() {
            work.extend(graph.predecessors(block).map(|(_, before)| before).filter(|&before| can_leave.insert(before)));
        }
    }
    let reversed = FlowGraph::from_pairs(graph.size() + 1, &edges);
    let backwards = Order::find(&reversed, &mut Silent);
    let tree = Dominators::of(&reversed, &backwards);
    let block_of = |node: Block| node.index().checked_sub(1).map(Block::new);
    let ipdom = |block| tree.idom(Block::from_u32(node(block))).and_then(block_of);
    backwards
        .reverse_postorder()
        .filter_map(block_of)
        .for_each(|block| trace.tell(Event::Post { block, ipdom: ipdom(block) }));

    trace.tell(Phase::Dependence);
    for branch in graph.blocks().iter().copied().filter(|&block| order.reaches(block)) {
        let has_choice = graph.successors(branch).any(|(_, next)| Some(next) != ipdom(branch));
        for (edge, first) in graph.successors(branch).filter(|_| has_choice) {
            let climb = std::iter::successors(Some(first), |&block| ipdom(block));
            climb
                .take_while(|&block| Some(block) != ipdom(branch))
                .for_each(|block| trace.tell(Event::Depends { block, edge }));
            trace.tell(Event::Rejoin { edge, at: ipdom(branch) });
        }
    }
}
