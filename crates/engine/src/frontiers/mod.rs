//! Dominance frontiers, and a file for each way to find them.

pub mod bottom_up;
pub mod runner;

use phiscope_ir::Block;

use crate::sets::Lists;
use crate::ssa::Skeleton;
use crate::{FrontierMethod, Phase, Tracer};

/// Each block's frontier, in source order.
pub(crate) type Frontiers = Lists<Block, Block>;

pub(crate) fn find(skeleton: &Skeleton, method: FrontierMethod, trace: &mut impl Tracer) -> Frontiers {
    trace.tell(Phase::Frontiers(method));
    let pairs = match method {
        FrontierMethod::Runner => runner::find(skeleton, trace),
        FrontierMethod::BottomUp => bottom_up::find(skeleton, trace),
    };
    Lists::group(skeleton.graph.size(), &pairs)
}
