//! Dominance frontiers by a runner (Cooper, Harvey and Kennedy 2001).
//!
//! A join is in the frontier of each block that dominates one of its predecessors but does not strictly dominate
//! the join. Those blocks lie on the tree path from the predecessor up to, and not including, the join's idom.

use cranelift_entity::EntityRef;
use phiscope_ir::{Block, Edge};

use crate::Tracer;
use crate::ssa::Skeleton;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    Join(Block),
    /// The runner that set out along `edge` puts the edge's target in this block's frontier.
    Add {
        edge: Edge,
        runner: Block,
    },
    /// It has reached the join's immediate dominator or, if `early`, a block that another runner has passed.
    Stop {
        edge: Edge,
        runner: Block,
        early: bool,
    },
}

/// Each block with each member of its frontier, the members in source order.
pub(super) fn find(
    Skeleton { graph, order, dominators, .. }: &Skeleton,
    trace: &mut impl Tracer,
) -> Vec<(Block, Block)> {
    let (mut pairs, mut newest) = (Vec::new(), vec![None; graph.size()]);
    for &join in graph.blocks() {
        let arrivals = || graph.predecessors(join).filter(|&(_, source)| order.reaches(source));
        if arrivals().nth(1).is_none() {
            continue;
        }
        trace.tell(Event::Join(join));
        let idom = dominators.idom(join);
        for (edge, mut runner) in arrivals() {
            while Some(runner) != idom && newest[runner.index()].replace(join) != Some(join) {
                pairs.push((runner, join));
                trace.tell(Event::Add { edge, runner });
                runner = dominators.idom(runner).expect("the runner meets the join's idom before it leaves the tree");
            }
            trace.tell(Event::Stop { edge, runner, early: Some(runner) != idom });
        }
    }
    pairs
}
