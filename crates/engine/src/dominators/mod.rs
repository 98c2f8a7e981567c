//! The dominator tree, and a file for each way to find it. They all give the same tree.

pub mod fingers;
pub mod semi;
pub mod sets;

use cranelift_entity::EntityRef;
use cranelift_entity::packed_option::PackedOption;
use phiscope_ir::{Block, Silent};

use crate::flow::FlowGraph;
use crate::order::Order;
use crate::sets::Lists;
use crate::{DominatorMethod, Phase, Refusal, Tracer};

/// The fingers can take a round for each level of nesting, so above this many blocks they are not the default.
const LARGE: usize = 5_000;

pub(crate) struct Dominators {
    /// The entry stands here as its own parent, which marks it as being in the tree.
    parents: Vec<PackedOption<Block>>,
}

impl Dominators {
    pub(crate) fn find(
        graph: &FlowGraph,
        order: &Order,
        method: Option<DominatorMethod>,
        trace: &mut impl Tracer,
    ) -> Result<Dominators, Refusal> {
        let method =
            method.unwrap_or(if graph.size() > LARGE { DominatorMethod::SemiNca } else { DominatorMethod::default() });
        trace.tell(Phase::Dominators(method));
        let mut tree = Dominators { parents: vec![None.into(); graph.size()] };
        tree.parents[graph.entry().index()] = graph.entry().into();
        match method {
            DominatorMethod::CooperHarveyKennedy => tree.by_fingers(graph, order, trace),
            DominatorMethod::Sets => tree.by_sets(graph, order, trace)?,
            DominatorMethod::LengauerTarjan => tree.by_lengauer_tarjan(graph, order, trace),
            DominatorMethod::SemiNca => tree.by_semi_nca(graph, order, trace),
        }
        Ok(tree)
    }

    /// By the default method, which refuses nothing.
    pub(crate) fn of(graph: &FlowGraph, order: &Order) -> Dominators {
        Dominators::find(graph, order, None, &mut Silent).expect("only sets have a limit")
    }

    /// `None` for the entry and for unreachable blocks.
    #[inline]
    pub(crate) fn idom(&self, block: Block) -> Option<Block> {
        self.parents[block.index()].expand().filter(|&parent| parent != block)
    }

    /// Each block's number in a preorder of the tree and the size of its subtree, which is 0 if it is unreachable.
    pub(crate) fn subtrees(&self, order: &Order) -> Vec<(u32, u32)> {
        let mut subtrees = vec![(0, 0); self.parents.len()];
        for block in order.reverse_postorder().rev() {
            subtrees[block.index()].1 += 1;
            self.idom(block).inspect(|idom| subtrees[idom.index()].1 += subtrees[block.index()].1);
        }
        // How many numbers of each subtree have been given out, besides its root's.
        let mut given = vec![0; self.parents.len()];
        for (block, idom) in
            order.reverse_postorder().filter_map(|block| Some((block.index(), self.idom(block)?.index())))
        {
            subtrees[block].0 = subtrees[idom].0 + 1 + given[idom];
            given[idom] += subtrees[block].1;
        }
        subtrees
    }

    /// Each block's children, in the order that they have in `blocks`.
    pub(crate) fn children(&self, blocks: impl Iterator<Item = Block>) -> Lists<Block, Block> {
        let pairs: Vec<_> = blocks.filter_map(|block| Some((self.idom(block)?, block))).collect();
        Lists::group(self.parents.len(), &pairs)
    }
}

/// The immediate dominator of each node of any graph whose entry is node 0. The entry has none, and neither has a
/// node that it does not reach.
///
/// # Panics
/// If there is no node, or an edge names one that there is not.
pub fn immediate_dominators(nodes: usize, edges: &[(u32, u32)]) -> Vec<Option<u32>> {
    let graph = FlowGraph::from_pairs(nodes, edges);
    let tree = Dominators::of(&graph, &Order::find(&graph, &mut Silent));
    graph.blocks().iter().map(|&block| tree.idom(block).map(Block::as_u32)).collect()
}
