//! Immediate dominators by iteration (Cooper, Harvey and Kennedy 2001).
//!
//! What dominates a block also dominates all its predecessors, so its immediate dominator is their nearest common
//! ancestor in the tree. The tree starts as a guess that ignores the edges closing loops, and is corrected in
//! rounds until one changes nothing.

use cranelift_entity::EntityRef;
use cranelift_entity::packed_option::PackedOption;
use phiscope_ir::{Block, Edge, Silent};

use crate::flow::FlowGraph;
use crate::order::Order;
use crate::sets::{BlockSet, Lists};
use crate::{Phase, Tracer};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    Root(Block),
    Round(u32),
    /// This is the only edge into its target, so its source is the target's immediate dominator for good.
    Only {
        edge: Edge,
    },
    /// The edge's source is not in the tree.
    Ignore {
        edge: Edge,
        reachable: bool,
    },
    /// The edge's source is the first candidate.
    Start {
        edge: Edge,
    },
    /// One finger goes on the candidate, and one on the edge's source.
    Fingers {
        edge: Edge,
        candidate: Block,
    },
    Climb {
        edge: Edge,
        from: Block,
        to: Block,
        other: Block,
    },
    Assign {
        block: Block,
        idom: Block,
        before: Option<Block>,
    },
    Settled {
        rounds: u32,
    },
}

pub(crate) struct Dominators {
    /// The entry stands here as its own parent, which marks it as being in the tree.
    parents: Vec<PackedOption<Block>>,
}

impl Dominators {
    pub(crate) fn find(graph: &FlowGraph, order: &Order, trace: &mut impl Tracer) -> Dominators {
        trace.tell(Phase::Dominators);
        let mut tree = Dominators { parents: vec![None.into(); graph.size()] };
        tree.parents[graph.entry().index()] = graph.entry().into();
        trace.tell(Event::Root(graph.entry()));
        let mut passed = BlockSet::new(graph.size());
        let mut due: Vec<Block> = order.reverse_postorder().skip(1).collect();
        for round in 1.. {
            trace.tell(Event::Round(round));
            let mut changed = false;
            due.retain(|&block| {
                let mut edges = graph.predecessors(block);
                if let (Some((edge, only)), None) = (edges.next(), edges.next()) {
                    tree.parents[block.index()] = only.into();
                    trace.tell(Event::Only { edge });
                    return false;
                }
                let idom = tree.common_ancestor(block, graph, order, &mut passed, trace);
                let before = std::mem::replace(&mut tree.parents[block.index()], idom.into()).expand();
                changed |= before != Some(idom);
                trace.tell(Event::Assign { block, idom, before });
                true
            });
            if !changed {
                trace.tell(Event::Settled { rounds: round });
                break;
            }
        }
        tree
    }

    /// The nearest common ancestor of those predecessors of `block` that are in the tree.
    #[inline]
    fn common_ancestor(
        &self,
        block: Block,
        graph: &FlowGraph,
        order: &Order,
        passed: &mut BlockSet,
        trace: &mut impl Tracer,
    ) -> Block {
        passed.clear();
        let mut candidate = None;
        for (edge, mut finger) in graph.predecessors(block) {
            if self.parents[finger.index()].is_none() {
                trace.tell(Event::Ignore { edge, reachable: order.reaches(finger) });
                continue;
            }
            let Some(candidate) = &mut candidate else {
                candidate = Some(finger);
                trace.tell(Event::Start { edge });
                continue;
            };
            trace.tell(Event::Fingers { edge, candidate: *candidate });
            // A block that a finger has passed is below the candidate. Stopping there spares a long chain of early
            // exits from being climbed once for each; a viewer is shown the whole climb.
            while finger != *candidate && (trace.is_listening() || !passed.contains(finger)) {
                // An ancestor finishes after its descendants, so the lower number cannot be the common one.
                let (low, other) = if order.number(finger) < order.number(*candidate) {
                    (&mut finger, *candidate)
                } else {
                    (&mut *candidate, finger)
                };
                let (from, to) = (*low, self.parents[low.index()].unwrap());
                passed.insert(from);
                *low = to;
                trace.tell(Event::Climb { edge, from, to, other });
            }
        }
        candidate.expect("the block from which the search entered comes earlier in reverse postorder")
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

    /// Each block's children, in source order.
    pub(crate) fn children(&self, graph: &FlowGraph) -> Lists<Block, Block> {
        let pairs: Vec<_> = graph.blocks().iter().filter_map(|&block| Some((self.idom(block)?, block))).collect();
        Lists::group(graph.size(), &pairs)
    }
}

/// The immediate dominator of each node of any graph whose entry is node 0. The entry has none, and neither has a
/// node that it does not reach.
///
/// # Panics
/// If there is no node, or an edge names one that there is not.
pub fn immediate_dominators(nodes: usize, edges: &[(u32, u32)]) -> Vec<Option<u32>> {
    let graph = FlowGraph::from_pairs(nodes, edges);
    let tree = Dominators::find(&graph, &Order::find(&graph, &mut Silent), &mut Silent);
    graph.blocks().iter().map(|&block| tree.idom(block).map(Block::as_u32)).collect()
}
