//! What the algorithms of one pass hold, at every step.

use cranelift_entity::SecondaryMap;
use phiscope_engine::chains::{Access, Link};
use phiscope_engine::leave::Reason;
use phiscope_engine::loops::EdgeClass;
use phiscope_engine::mem2reg::slots::Obstacle;
use phiscope_ir::{Block, Edge, Inst, Operand, Var};

use crate::Tree;
use crate::history::{History, Table, Time};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Visit {
    /// On the path that the walk is on.
    Open,
    Done,
}

#[derive(Debug, Default)]
pub(crate) struct Facts {
    pub(crate) tree: Tree,
    /// How many phis the pass has added and kept.
    pub(crate) new_phis: usize,
    /// The depth-first search: its innermost block, where it entered each block from, and how deep that is.
    pub(crate) search_top: History<Option<Block>>,
    pub(crate) search_parent: SecondaryMap<Block, (Option<Block>, usize)>,
    /// Each block's place in preorder, how many have one, and the edge that each was entered by.
    pub(crate) search_entered: Table<Block, u32>,
    pub(crate) entered: u32,
    pub(crate) search_edge: SecondaryMap<Block, Option<Edge>>,
    pub(crate) postorder: History<Block>,
    pub(crate) number: Table<Block, u32>,
    pub(crate) unreachable: Table<Block, ()>,
    /// The entry's is `None`.
    pub(crate) idom: Table<Block, Option<Block>>,
    pub(crate) frontier: Table<Block, Block>,
    pub(crate) live_in: Table<Block, Var>,
    pub(crate) live_out: Table<Block, Var>,
    /// Every block that was ever queued, and how many of them have been taken.
    pub(crate) worklist: History<Block>,
    pub(crate) taken: History<usize>,
    pub(crate) assigns: Table<Block, Var>,
    pub(crate) phis: Table<Block, Var>,
    pub(crate) declined: Table<Block, Var>,
    pub(crate) renaming: Table<Block, Visit>,
    pub(crate) renaming_now: History<Block>,
    /// Each slot that has been judged, and what keeps it in memory.
    pub(crate) verdicts: History<(Var, Option<Obstacle>)>,
    pub(crate) stacks: StackHistory,

    /// A dominator set is a range of `set_members`, of which so many are in some set.
    pub(crate) dominator_set: Table<Block, (usize, usize)>,
    pub(crate) set_members: Vec<Block>,
    pub(crate) claimed_members: usize,
    pub(crate) semi: Table<Block, Block>,
    pub(crate) bucket: Table<Block, Block>,
    pub(crate) left_bucket: Table<Block, ()>,
    pub(crate) local_frontier: Table<Block, Block>,
    /// Where in `worklist` the current variable's blocks start, and since when; and when each left the bank.
    pub(crate) variable_start: History<(usize, Time)>,
    pub(crate) withdrawn: Table<Block, ()>,

    pub(crate) filled: Table<Block, ()>,
    pub(crate) sealed: Table<Block, ()>,
    /// Each variable, with a name that the block has learnt for it.
    pub(crate) remembered: Table<Block, (Var, Var)>,
    pub(crate) replaced: Table<Var, Var>,

    pub(crate) edge_class: Table<Edge, EdgeClass>,
    pub(crate) is_header: Table<Block, ()>,
    pub(crate) loop_now: History<Block>,
    pub(crate) loop_parent: Table<Block, Block>,
    pub(crate) loop_members: Table<Block, Block>,
    pub(crate) detour: Vec<Edge>,
    pub(crate) exits: Table<Block, ()>,
    pub(crate) ipdom: Table<Block, Option<Block>>,
    pub(crate) depends: Table<Block, Block>,
    pub(crate) exits_found: History<()>,

    /// The names with several definitions, and the phis made for them.
    pub(crate) several: History<(Var, u32)>,
    pub(crate) tentative: History<Inst>,

    /// When each region was chosen, which also names it, and the region that each block was last in.
    pub(crate) regions: History<Time>,
    pub(crate) region: Table<Block, Time>,
    /// The pairs of names that coalescing has judged, with what keeps them apart.
    pub(crate) pairs: History<([Var; 2], Option<Reason>)>,
    /// The parallel copy that is being written out, and the one that last wrote each name.
    pub(crate) opened: History<Inst>,
    pub(crate) written: Table<Var, Option<Inst>>,
    pub(crate) accesses: Table<Block, Access>,
    pub(crate) links: History<Link>,
    /// The value that leaves each block, and whether the block is a node of the sparse graph.
    pub(crate) leaving: Table<Block, (Var, bool)>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub(crate) value: Operand,
    pub(crate) block: Block,
    pub(crate) height: usize,
    below: Option<usize>,
}

/// A stack per variable. An entry points at the one below it and never changes, so each top is a whole stack.
#[derive(Debug, Default)]
pub(crate) struct StackHistory {
    entries: Vec<Entry>,
    tops: Table<Var, Option<usize>>,
    /// The variables that have a stack, in the order of their first push, and each one's place in that list.
    pub(crate) variables: Vec<Var>,
    pub(crate) places: SecondaryMap<Var, Option<usize>>,
}

impl StackHistory {
    /// Gives back `block`.
    pub(crate) fn push(&mut self, now: Time, var: Var, value: Operand, block: Block) -> Block {
        self.places[var].get_or_insert_with(|| {
            self.variables.push(var);
            self.variables.len() - 1
        });
        let below = self.tops[var].last().flatten();
        let height = below.map_or(1, |below| self.entries[below].height + 1);
        self.tops[var].add(now, Some(self.entries.len()));
        self.entries.push(Entry { value, block, height, below });
        block
    }

    pub(crate) fn pop(&mut self, now: Time, var: Var) -> Option<Entry> {
        let top = self.entries[self.tops[var].last()??];
        self.tops[var].add(now, top.below);
        Some(top)
    }

    /// From the top down.
    pub(crate) fn at(&self, var: Var, time: Time) -> impl Iterator<Item = Entry> + '_ {
        let entry = |index: Option<usize>| index.map(|index| self.entries[index]);
        std::iter::successors(entry(self.tops[var].at(time).flatten()), move |above| entry(above.below))
    }
}
