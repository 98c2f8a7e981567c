//! Dominators as a data-flow problem: a block's dominators are itself and those that all its predecessors have.
//!
//! Every set starts full and shrinks, which gives the largest solution; starting empty would lose the dominators
//! of every loop.

use cranelift_entity::EntityRef;
use fixedbitset::FixedBitSet;
use phiscope_ir::Block;

use super::Dominators;
use crate::flow::FlowGraph;
use crate::order::Order;
use crate::{Refusal, Tracer};

const BLOCK_LIMIT: usize = 5_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    Start(Block),
    Round(u32),
    /// One of the members that the set of the next `Update` has.
    Member(Block),
    Update {
        block: Block,
        changed: bool,
    },
    Settled,
    Pick {
        block: Block,
        idom: Block,
    },
}

impl Dominators {
    pub(super) fn by_sets(&mut self, graph: &FlowGraph, order: &Order, trace: &mut impl Tracer) -> Result<(), Refusal> {
        let size = graph.size();
        Refusal::unless(size <= BLOCK_LIMIT, "choose `semi-nca`, which keeps only the tree", || {
            format!(
                "dominator sets take space for every pair of blocks, so they are limited to {BLOCK_LIMIT} blocks; this function has {size}"
            )
        })?;
        let mut everything = FixedBitSet::with_capacity(size);
        everything.insert_range(..);
        let mut sets = vec![everything.clone(); size];
        sets[graph.entry().index()].clear();
        sets[graph.entry().index()].insert(graph.entry().index());
        trace.tell(Event::Start(graph.entry()));
        for round in 1.. {
            trace.tell(Event::Round(round));
            let mut any_changed = false;
            for block in order.reverse_postorder().skip(1) {
                let mut set = everything.clone();
                graph.predecessors(block).for_each(|(_, before)| set.intersect_with(&sets[before.index()]));
                set.insert(block.index());
                let changed = set != sets[block.index()] || round == 1;
                if changed && trace.is_listening() {
                    set.ones().for_each(|member| trace.tell(Event::Member(Block::new(member))));
                }
                trace.tell(Event::Update { block, changed });
                (sets[block.index()], any_changed) = (set, any_changed || changed);
            }
            if !any_changed {
                break;
            }
        }
        trace.tell(Event::Settled);

        // A block's dominators form a chain, so the nearest is the one that has all the others.
        let counts: Vec<usize> = sets.iter().map(|set| set.count_ones(..)).collect();
        for block in order.reverse_postorder().skip(1) {
            let nearest = sets[block.index()].ones().find(|&other| counts[other] + 1 == counts[block.index()]);
            let idom = Block::new(nearest.expect("the entry dominates every reachable block"));
            self.parents[block.index()] = idom.into();
            trace.tell(Event::Pick { block, idom });
        }
        Ok(())
    }
}
