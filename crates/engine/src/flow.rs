//! The dense graph that analyses take. A block's index is its node's index.

use cranelift_entity::EntityRef;
use petgraph::Direction::{Incoming, Outgoing};
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;
use phiscope_ir::{Block, Edge, Function};

pub(crate) struct FlowGraph {
    graph: DiGraph<(), Edge>,
    /// The entry, then the other blocks in source order.
    blocks: Vec<Block>,
}

fn node(block: Block) -> NodeIndex {
    NodeIndex::new(block.index())
}

impl FlowGraph {
    pub(crate) fn of(function: &Function) -> FlowGraph {
        let mut graph = DiGraph::with_capacity(function.block_count(), function.block_count() * 3 / 2);
        (0..function.block_count()).for_each(|_| _ = graph.add_node(()));
        // petgraph lists a node's newest edge first, so adding them backwards lists them in source order.
        for edge in function.edges().rev() {
            graph.add_edge(node(function.edge(edge).from), node(function.edge(edge).to), edge);
        }
        FlowGraph { graph, blocks: function.blocks().to_vec() }
    }

    pub(crate) fn from_pairs(nodes: usize, edges: &[(u32, u32)]) -> FlowGraph {
        let mut graph = DiGraph::with_capacity(nodes, edges.len());
        (0..nodes).for_each(|_| _ = graph.add_node(()));
        for (index, &(from, to)) in edges.iter().enumerate().rev() {
            graph.add_edge(from.into(), to.into(), Edge::new(index));
        }
        FlowGraph { graph, blocks: (0..nodes).map(Block::new).collect() }
    }

    pub(crate) fn entry(&self) -> Block {
        self.blocks[0]
    }

    pub(crate) fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    /// The size of a table with a place for each block.
    pub(crate) fn size(&self) -> usize {
        self.graph.node_count()
    }

    #[inline]
    pub(crate) fn successors(&self, block: Block) -> impl Iterator<Item = (Edge, Block)> + '_ {
        self.graph.edges_directed(node(block), Outgoing).map(|edge| (*edge.weight(), Block::new(edge.target().index())))
    }

    #[inline]
    pub(crate) fn predecessors(&self, block: Block) -> impl Iterator<Item = (Edge, Block)> + '_ {
        self.graph.edges_directed(node(block), Incoming).map(|edge| (*edge.weight(), Block::new(edge.source().index())))
    }
}
