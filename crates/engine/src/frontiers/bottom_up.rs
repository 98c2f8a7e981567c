//! Dominance frontiers from the leaves of the dominator tree up (Cytron et al. 1991).
//!
//! A block's frontier has a local part, from its own edges, and a part that its children pass up. Either way, the
//! one thing that keeps a block out is that this block is its immediate dominator.

use cranelift_entity::EntityRef;
use phiscope_ir::{Block, Edge};

use crate::Tracer;
use crate::sets::BlockSet;
use crate::ssa::Skeleton;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    Visit(Block),
    Local { edge: Edge, outcome: Outcome },
    Up { block: Block, child: Block, join: Block, outcome: Outcome },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Added,
    Dominated,
    Known,
}

/// Each block with each member of its frontier, the members in source order.
pub(super) fn find(
    Skeleton { graph, order, dominators, .. }: &Skeleton,
    trace: &mut impl Tracer,
) -> Vec<(Block, Block)> {
    let (children, mut members) = (dominators.children(graph.blocks().iter().copied()), BlockSet::new(graph.size()));
    let (mut pairs, mut ranges) = (Vec::<(Block, Block)>::new(), vec![0..0; graph.size()]);
    // A block finishes after all that it dominates, so postorder has children first.
    for block in order.reverse_postorder().rev() {
        trace.tell(Event::Visit(block));
        members.clear();
        let first = pairs.len();
        let mut offer = |pairs: &mut Vec<_>, join| match dominators.idom(join) == Some(block) {
            true => Outcome::Dominated,
            false if members.insert(join) => {
                pairs.push((block, join));
                Outcome::Added
            }
            false => Outcome::Known,
        };
        graph
            .successors(block)
            .for_each(|(edge, next)| trace.tell(Event::Local { edge, outcome: offer(&mut pairs, next) }));
        for &child in children.of(block) {
            for place in ranges[child.index()].clone() {
                let join = pairs[place].1;
                trace.tell(Event::Up { block, child, join, outcome: offer(&mut pairs, join) });
            }
        }
        ranges[block.index()] = first..pairs.len();
    }
    let by_join = crate::sets::Lists::group_by(graph.size(), &pairs, |&(block, join)| (join, block));
    graph.blocks().iter().flat_map(|&join| by_join.of(join).iter().map(move |&block| (block, join))).collect()
}
