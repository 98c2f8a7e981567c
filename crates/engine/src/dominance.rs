//! Questions about dominance, for a caller that has one block or a few in mind.

use cranelift_entity::{EntityRef, SecondaryMap};
use phiscope_ir::{Block, Function, Silent};

use crate::sets::BlockSet;
use crate::ssa::Skeleton;
use crate::{DominatorMethod, Options, Refusal};

/// A function's dominator tree.
pub struct Dominance {
    pub(crate) skeleton: Skeleton,
    subtrees: Vec<(u32, u32)>,
    levels: Vec<u32>,
}

impl std::fmt::Debug for Dominance {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Dominance").finish_non_exhaustive()
    }
}

impl Dominance {
    pub fn of(function: &Function) -> Dominance {
        Dominance::over(Skeleton::plain(function))
    }

    /// The same tree by a method of your choice. Iterating sets refuses a very large function.
    pub fn by(function: &Function, method: DominatorMethod) -> Result<Dominance, Refusal> {
        Skeleton::of(function, Options { dominators: Some(method), ..Options::default() }, &mut Silent)
            .map(Dominance::over)
    }

    fn over(skeleton: Skeleton) -> Dominance {
        let mut levels = vec![0; skeleton.graph.size()];
        for block in skeleton.order.reverse_postorder() {
            levels[block.index()] = skeleton.dominators.idom(block).map_or(0, |idom| levels[idom.index()] + 1);
        }
        Dominance { subtrees: skeleton.dominators.subtrees(&skeleton.order), levels, skeleton }
    }

    /// `None` for the entry and for unreachable blocks.
    pub fn idom(&self, block: Block) -> Option<Block> {
        self.skeleton.dominators.idom(block)
    }

    /// The block's depth in the tree.
    pub fn level(&self, block: Block) -> u32 {
        self.levels[block.index()]
    }

    /// How many blocks it dominates, itself included. 0 if it is unreachable.
    pub fn reach(&self, block: Block) -> usize {
        self.subtrees[block.index()].1 as usize
    }

    pub fn dominates(&self, above: Block, below: Block) -> bool {
        let ((first, size), (number, own)) = (self.subtrees[above.index()], self.subtrees[below.index()]);
        own > 0 && number.wrapping_sub(first) < size
    }

    /// The blocks with a predecessor that `block` dominates, and that it does not strictly dominate; in source order.
    pub fn frontier(&self, block: Block) -> Vec<Block> {
        let graph = &self.skeleton.graph;
        let is_entered = |join| graph.predecessors(join).any(|(_, source)| self.dominates(block, source));
        graph
            .blocks()
            .iter()
            .copied()
            .filter(|&join| (join == block || !self.dominates(block, join)) && is_entered(join))
            .collect()
    }

    /// Every block's frontier, for less than it would cost to ask for each.
    pub fn frontiers(&self) -> SecondaryMap<Block, Vec<Block>> {
        let all = crate::frontiers::find(&self.skeleton, Default::default(), &mut Silent);
        self.skeleton.graph.blocks().iter().map(|&block| (block, all.of(block).to_vec())).collect()
    }

    /// The frontier of these blocks, of those that it has, and so on; in source order. Their phis would go there.
    pub fn iterated_frontier(&self, blocks: &[Block]) -> Vec<Block> {
        let (mut found, mut work) = (BlockSet::new(self.levels.len()), blocks.to_vec());
        while let Some(block) = work.pop() {
            work.extend(self.frontier(block).into_iter().filter(|&join| found.insert(join)));
        }
        self.skeleton.graph.blocks().iter().copied().filter(|&block| found.contains(block)).collect()
    }
}
