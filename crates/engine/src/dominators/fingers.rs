//! Immediate dominators by iteration (Cooper, Harvey and Kennedy 2001).
//!
//! What dominates a block also dominates all its predecessors, so its immediate dominator is their nearest common
//! ancestor in the tree. The tree starts as a guess that ignores the edges closing loops, and is corrected in
//! rounds until one changes nothing.

use cranelift_entity::EntityRef;
use phiscope_ir::{Block, Edge};

use super::Dominators;
use crate::Tracer;
use crate::flow::FlowGraph;
use crate::order::Order;
use crate::sets::BlockSet;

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

impl Dominators {
    pub(super) fn by_fingers(&mut self, graph: &FlowGraph, order: &Order, trace: &mut impl Tracer) {
        trace.tell(Event::Root(graph.entry()));
        let mut passed = BlockSet::new(graph.size());
        let mut due: Vec<Block> = order.reverse_postorder().skip(1).collect();
        for round in 1.. {
            trace.tell(Event::Round(round));
            let mut changed = false;
            due.retain(|&block| {
                let mut edges = graph.predecessors(block);
                if let (Some((edge, only)), None) = (edges.next(), edges.next()) {
                    self.parents[block.index()] = only.into();
                    trace.tell(Event::Only { edge });
                    return false;
                }
                let idom = self.common_ancestor(block, graph, order, &mut passed, trace);
                let before = std::mem::replace(&mut self.parents[block.index()], idom.into()).expand();
                changed |= before != Some(idom);
                trace.tell(Event::Assign { block, idom, before });
                true
            });
            if !changed {
                trace.tell(Event::Settled { rounds: round });
                break;
            }
        }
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
}
