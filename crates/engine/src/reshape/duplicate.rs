//! Tail duplication. A *region* is a root and a set of edges below it, and a *side entry* is any other edge into one
//! of its blocks but the root. Each block that a side entry leads to is copied, and the side entries go to the copies.
//!
//! A copy assigns the same names as its original, so in SSA form `repair` is to follow.

use phiscope_ir::{Block, Edge, EdgeData, Instruction, Operand, Reshape, Text};
use rustc_hash::{FxHashMap, FxHashSet};

use super::weights::{total, weights};
use super::{Event, Kind, Obstacle, Reshaper};
use crate::{Refusal, Tracer};

pub(super) struct Region {
    /// Its blocks other than the root, in reverse postorder.
    pub(super) blocks: Vec<Block>,
    pub(super) side_entries: Vec<Edge>,
}

pub(super) type Weights = cranelift_entity::SecondaryMap<Edge, Option<u64>>;

impl<T: Tracer> Reshaper<'_, T> {
    pub(crate) fn duplicate_region(&mut self, root: Block, edges: &[Edge]) -> Result<(), Refusal> {
        if let Some(&edge) = edges.iter().find(|&&edge| !self.editor.arms(self.ends(edge).0).contains(&edge)) {
            return Err(self.refuse(edge, Obstacle::Added));
        }
        let edges: FxHashSet<Edge> = edges.iter().copied().collect();
        let blocks = self.below(root, &|edge| edges.contains(&edge));
        let inside: FxHashSet<Block> = blocks.iter().copied().chain([root]).collect();
        let stray = self.editor.edges().find(|edge| edges.contains(edge) && !inside.contains(&self.ends(*edge).0));
        let [root_name, stray_name] =
            [root, stray.map_or(root, |edge| self.ends(edge).0)].map(|block| self.editor.block_name(block));
        Refusal::unless(stray.is_none(), "list the edges that lead there too", || {
            format!("the region's edges do not lead from `{root_name}` to `{stray_name}`")
        })?;
        let entries = blocks.iter().flat_map(|&block| self.editor.incoming(block));
        let side_entries: Vec<Edge> = entries.copied().filter(|edge| !edges.contains(edge)).collect();
        self.begin(Kind::Duplicate);
        if side_entries.is_empty() {
            self.tell(Event::Idle);
        }
        self.duplicate(root, &Region { blocks, side_entries }, &mut weights(&self.editor));
        Ok(())
    }

    /// The blocks that the chosen edges lead to from `root`, in reverse postorder.
    pub(super) fn below(&self, root: Block, is_chosen: &dyn Fn(Edge) -> bool) -> Vec<Block> {
        let (mut seen, mut stack, mut postorder) = (FxHashSet::from_iter([root]), vec![(root, 0)], Vec::new());
        while let Some((block, arm)) = stack.pop() {
            let Some(&edge) = self.editor.arms(block).get(arm) else {
                postorder.push(block);
                continue;
            };
            stack.push((block, arm + 1));
            stack.extend(Some(self.ends(edge).1).filter(|&to| is_chosen(edge) && seen.insert(to)).map(|to| (to, 0)));
        }
        postorder.into_iter().rev().skip(1).collect()
    }

    /// Gives the copies.
    pub(super) fn duplicate(&mut self, root: Block, region: &Region, weights: &mut Weights) -> Vec<Block> {
        std::iter::once(&root).chain(&region.blocks).for_each(|&block| self.tell(Event::Member(block)));
        region.side_entries.iter().for_each(|&edge| self.tell(Event::SideEntry(edge)));
        // The edges out of a copy are side entries too, so all that can follow a side entry is copied.
        let mut untouched: FxHashSet<Block> = region.blocks.iter().copied().collect();
        let mut work = region.side_entries.clone();
        while let Some(edge) = work.pop() {
            let to = self.ends(edge).1;
            work.extend(if untouched.remove(&to) { self.editor.arms(to) } else { &[] });
        }
        let (originals, mut copies) = (
            Vec::from_iter(region.blocks.iter().copied().filter(|block| !untouched.contains(block))),
            FxHashMap::default(),
        );
        let last = self.editor.last();
        for &block in &originals {
            let copy = self.new_block(&format!("{}_copy", self.editor.block_name(block)), self.editor.last());
            self.copy_code(block, copy);
            copies.insert(block, copy);
        }
        for &block in &originals {
            for edge in self.editor.outgoing(block).to_vec() {
                let (EdgeData { to, kind, label, .. }, operands) = (*self.editor.edge(edge), self.operands_on(edge));
                let twin = self.editor.add_edge(copies[&block], *copies.get(&to).unwrap_or(&to), kind, label);
                self.feed(twin, operands);
            }
        }
        originals.iter().map(|block| copies[block]).chain([last]).for_each(|block| _ = self.mend(block));
        originals.iter().for_each(|&block| self.tell(Event::Copied { block, copy: copies[&block] }));
        for &edge in &region.side_entries {
            let ((from, block), operands) = (self.ends(edge), self.operands_on(edge));
            self.editor.reshape(Reshape::Retarget { edge, to: copies[&block] });
            self.feed(edge, operands);
            self.mend(from);
            self.tell(Event::Redirected { edge, block });
        }
        originals.iter().for_each(|&block| self.share_weights(block, copies[&block], weights));
        originals.iter().map(|block| copies[block]).collect()
    }

    /// The copy has no edges yet, so its phis have no operands.
    fn copy_code(&mut self, block: Block, copy: Block) {
        for inst in self.editor.insts(block).collect::<Vec<_>>() {
            let Instruction { op, defs, operands, text, ty, span, .. } = self.editor.inst(inst);
            let (defs, operands) =
                (defs.to_vec(), if op == phiscope_ir::Op::Phi { Vec::new() } else { operands.to_vec() });
            self.editor.append(
                copy,
                Instruction { op, defs: &defs, operands: &operands, text, ty, span, comment: Text::default() },
            );
        }
    }

    fn operands_on(&self, edge: Edge) -> Vec<Operand> {
        let EdgeData { to, position, .. } = *self.editor.edge(edge);
        self.editor.phis(to).map(|phi| self.editor.inst(phi).operands[position as usize]).collect()
    }

    fn feed(&mut self, edge: Edge, operands: Vec<Operand>) {
        let EdgeData { to, position, .. } = *self.editor.edge(edge);
        for (phi, operand) in self.editor.phis(to).collect::<Vec<_>>().into_iter().zip(operands) {
            self.editor.set_operand(phi, position as usize, operand);
        }
    }

    fn share_weights(&mut self, block: Block, copy: Block, weights: &mut Weights) {
        let arms: Vec<(Edge, Edge)> =
            self.editor.arms(block).iter().copied().zip(self.editor.arms(copy).iter().copied()).collect();
        let [kept, moved] = [block, copy].map(|block| total(self.editor.incoming(block), weights));
        if kept.or(moved).is_none() || arms.iter().all(|&(edge, _)| weights[edge].is_none()) {
            return;
        }
        let [kept, moved] = [kept, moved].map(Option::unwrap_or_default);
        let whole = (u128::from(kept) + u128::from(moved)).max(1);
        for (edge, twin) in arms {
            let Some(weight) = weights[edge] else { continue };
            let share = ((u128::from(weight) * u128::from(moved) + whole / 2) / whole) as u64;
            for (edge, weight) in [(edge, weight - share), (twin, share)] {
                weights[edge] = Some(weight);
                self.editor.reshape(Reshape::SetWeight(edge, Some(weight)));
            }
        }
        self.tell(Event::Shared { block, copy, weights: [kept, moved] });
    }
}
