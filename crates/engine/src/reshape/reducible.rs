//! Making a graph reducible by tail duplication. A cycle with several entries is a region: one entry is its root,
//! and the others are side entries. The copy lacks the root, so it has fewer cycles, and the rounds come to an end.

use phiscope_ir::{Block, Edge};
use rustc_hash::FxHashSet;

use super::duplicate::Region;
use super::{Event, Kind, Reshaper, weights};
use crate::{Dominance, Refusal, Tracer};

/// Some graphs grow exponentially. A function may grow to this many times its blocks and instructions, and a small
/// one as if it had 500.
pub const GROWTH_LIMIT: usize = 10;

impl<T: Tracer> Reshaper<'_, T> {
    pub(crate) fn make_reducible(&mut self) -> Result<(), Refusal> {
        self.begin(Kind::Duplicate);
        let size_of = |reshaper: &Self, blocks: &[Block]| {
            blocks.iter().map(|&block| 1 + reshaper.editor.insts(block).count()).sum::<usize>()
        };
        let (mut size, mut weights) = (size_of(self, self.editor.blocks()), weights(&self.editor));
        let limit = size.max(500) * GROWTH_LIMIT;
        loop {
            let (dominance, known) = (Dominance::of(&self.editor), self.editor.block_count());
            let order = &dominance.skeleton.order;
            let retreats = |&edge: &Edge| {
                let (from, to) = self.ends(edge);
                order.reaches(from) && order.number(to) >= order.number(from) && !dominance.dominates(to, from)
            };
            let witnesses: Vec<Edge> = self.editor.edges().filter(retreats).collect();
            if witnesses.is_empty() {
                self.tell(Event::Idle);
                return Ok(());
            }
            // The tree goes out of date where blocks are copied. Cycles that are near those wait for the next round.
            let mut touched: FxHashSet<Block> = FxHashSet::default();
            for edge in witnesses {
                let is_stale = |block: Block| block.as_u32() as usize >= known || touched.contains(&block);
                let Some((root, region)) = self.cycle(edge, &dominance, &is_stale) else { continue };
                self.tell(Event::Irreducible { edge, root });
                let copies = self.duplicate(root, &region, &mut weights);
                touched.extend(region.blocks.into_iter().chain([root]));
                size += size_of(self, &copies);
                Refusal::unless(
                    size <= limit,
                    "duplicate chosen regions instead, as in `tail-duplicate(A,A,0)`",
                    || format!("making this graph reducible goes past the limit of {limit} blocks and instructions"),
                )?;
            }
        }
    }

    /// All the cycles through the edge's target that stay below its immediate dominator, from their first entry.
    fn cycle(&self, edge: Edge, dominance: &Dominance, is_stale: &dyn Fn(Block) -> bool) -> Option<(Block, Region)> {
        let target = Some(self.ends(edge).1).filter(|&target| !is_stale(target))?;
        let above = dominance.idom(target).filter(|&above| !is_stale(above))?;
        let (mut leads_back, mut work) = (FxHashSet::from_iter([target]), vec![target]);
        while let Some(block) = work.pop() {
            for source in self.editor.incoming(block).iter().map(|&edge| self.ends(edge).0) {
                if is_stale(source) {
                    return None;
                }
                work.extend(
                    (source != above && dominance.dominates(above, source) && leads_back.insert(source))
                        .then_some(source),
                );
            }
        }
        let members = self.below(target, &|edge| leads_back.contains(&self.ends(edge).1));
        let members: Vec<Block> = members.into_iter().chain([target]).collect();
        let root = members.iter().copied().max_by_key(|&block| dominance.skeleton.order.number(block))?;
        let members: FxHashSet<Block> = members.into_iter().collect();
        let blocks = self.below(root, &|edge| members.contains(&self.ends(edge).1));
        let is_outside = |source| !members.contains(&source) && dominance.reach(source) > 0;
        let entries = blocks.iter().flat_map(|&block| self.editor.incoming(block));
        let side_entries = entries.copied().filter(|&edge| is_outside(self.ends(edge).0)).collect();
        Some((root, Region { blocks, side_entries }))
    }
}
