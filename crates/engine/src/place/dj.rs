//! Phi placement on the DJ graph (Sreedhar and Gao 1995), which is the dominator tree plus the *join edges*: those
//! whose source is not their target's immediate dominator.
//!
//! A block's frontier is where the join edges of its subtree lead, as far as that is no deeper than the block.
//! Taking the deepest block first, a subtree that has been searched need never be searched again: whatever a
//! higher block could accept from it, the deeper one has accepted.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use cranelift_entity::EntityRef;
use phiscope_ir::{Block, Edge, Editor, Var};

use super::{Judge, Verdict};
use crate::sets::BlockSet;
use crate::ssa::Skeleton;
use crate::{Phase, Tracer};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// The deepest block comes out of the bank.
    Take {
        var: Var,
        root: Block,
    },
    /// The search goes down a tree edge, unless it has been there.
    Descend {
        var: Var,
        block: Block,
        is_new: bool,
    },
    /// The join edge leads to a block that is deeper than the root, and so is dominated by it.
    Inside {
        var: Var,
        edge: Edge,
        root: Block,
    },
    Join {
        var: Var,
        edge: Edge,
        root: Block,
        verdict: Verdict,
        banked: bool,
    },
}

pub(super) fn place(
    editor: &mut Editor<impl Tracer>,
    judge: &mut Judge,
    Skeleton { graph, order, dominators, .. }: &Skeleton,
    variables: &[Var],
) {
    editor.trace.tell(Phase::Dj(judge.form));
    let (children, mut levels) = (dominators.children(graph.blocks().iter().copied()), vec![0u32; graph.size()]);
    order
        .reverse_postorder()
        .for_each(|block| levels[block.index()] = dominators.idom(block).map_or(0, |idom| levels[idom.index()] + 1));
    let deposit = |block: Block| (levels[block.index()], Reverse(block));
    let [mut ever_banked, mut searched] = [(); 2].map(|()| BlockSet::new(graph.size()));
    let (mut bank, mut stack) = (BinaryHeap::new(), Vec::new());
    for &var in variables {
        let sites = judge.start(var, editor.trace);
        bank.extend(sites.iter().copied().map(deposit));
        ever_banked.restart(sites);
        searched.clear();
        while let Some((level, Reverse(root))) = bank.pop() {
            editor.trace.tell(Event::Take { var, root });
            stack.push(root);
            while let Some(block) = stack.pop() {
                let is_new = searched.insert(block);
                if block != root {
                    editor.trace.tell(Event::Descend { var, block, is_new });
                }
                if !is_new {
                    continue;
                }
                for (edge, at) in graph.successors(block).filter(|&(_, at)| dominators.idom(at) != Some(block)) {
                    if levels[at.index()] > level {
                        editor.trace.tell(Event::Inside { var, edge, root });
                        continue;
                    }
                    let (verdict, banked) = (judge.decide(editor, var, at), ever_banked.insert(at));
                    bank.extend(banked.then(|| deposit(at)));
                    editor.trace.tell(Event::Join { var, edge, root, verdict, banked });
                }
                stack.extend(children.of(block).iter().rev());
            }
        }
    }
}
