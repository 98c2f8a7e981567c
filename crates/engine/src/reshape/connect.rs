//! Leading an edge to another block, and adding edges and blocks. These change what the program does.
//!
//! A phi at the new end takes the latest version of its variable. In SSA form the edge may also go round a
//! definition. That name then gets a phi at the new end, as a second definition, and `repair` does the rest.

use cranelift_entity::SecondaryMap;
use phiscope_ir::{Block, Edge, EdgeKind, Function, Instruction, Op, Operand, Reshape, Text, Var};
use rustc_hash::FxHashMap;

use super::{Event, Kind, Obstacle, Reshaper};
use crate::unassigned::missed;
use crate::{Dominance, Refusal, Tracer};

impl<T: Tracer> Reshaper<'_, T> {
    /// `in_ssa` says whether names are to stay assigned once. If so, `repair` is to follow.
    pub(crate) fn retarget(&mut self, edge: Edge, to: Block, in_ssa: bool) -> Result<(), Refusal> {
        let (from, old) = self.ends(edge);
        if self.editor.edge(edge).kind == EdgeKind::Added {
            return Err(self.refuse(edge, Obstacle::Added));
        }
        Refusal::unless(old != to, "choose another block", || {
            format!("the edge leads to `{}` already", self.editor.block_name(to))
        })?;
        self.check_target(to, in_ssa)?;
        let latest = latest_names(&self.editor, from);
        self.begin(Kind::Connect);
        self.tell(Event::Pick(edge, None));
        self.editor.reshape(Reshape::Retarget { edge, to });
        self.mend(from);
        self.arrive(edge, &latest, in_ssa);
        Ok(())
    }

    /// With no target, the edge leads to a new block, which returns.
    pub(crate) fn add_edge(&mut self, from: Block, to: Option<Block>, in_ssa: bool) -> Result<(), Refusal> {
        let (last, name) = (self.editor.terminator(from), self.editor.block_name(from));
        let is_open =
            |last: Instruction| matches!(last.op, Op::Jump | Op::Branch | Op::Return) && last.operands.is_empty();
        Refusal::unless(
            !self.editor.block(from).added && self.editor.outgoing(from) == self.editor.arms(from),
            "draw it before an exit is added",
            || format!("`{name}` is an added entry or exit, or leads to one"),
        )?;
        Refusal::unless(
            last.is_none_or(|last| is_open(self.editor.inst(last))),
            "split one of its edges, and draw from the new block",
            || format!("the instruction that ends `{name}` has no room for another target"),
        )?;
        to.map_or(Ok(()), |to| self.check_target(to, in_ssa))?;
        let latest = latest_names(&self.editor, from);
        self.begin(Kind::Connect);
        let to = to.unwrap_or_else(|| {
            let (after, number) = (self.editor.last(), self.editor.blocks().len() + 1);
            let block = self.new_block(&format!("B{number}"), after);
            self.mend(after);
            self.end_with(block, Op::Return);
            self.tell(Event::NewBlock(block));
            block
        });
        let edge = self.editor.add_edge(from, to, EdgeKind::Arm, Text::default());
        self.editor
            .arms(from)
            .to_vec()
            .into_iter()
            .for_each(|arm| self.editor.reshape(Reshape::SetKind(arm, EdgeKind::Arm)));
        self.editor.terminator(from).inspect(|&last| self.editor.remove(last));
        self.end_with(from, if self.editor.arms(from).len() == 1 { Op::Jump } else { Op::Branch });
        self.arrive(edge, &latest, in_ssa);
        Ok(())
    }

    fn check_target(&self, to: Block, in_ssa: bool) -> Result<(), Refusal> {
        let name = self.editor.block_name(to);
        Refusal::unless(!self.editor.block(to).added, "choose another block", || {
            format!("`{name}` is an added entry or exit, which no jump may name")
        })?;
        Refusal::unless(!in_ssa || to != self.editor.entry(), "make this edit before `ssa`", || {
            format!("`{name}` is the entry, where the values on entry arrive with no φ")
        })
    }

    fn arrive(&mut self, edge: Edge, latest: &FxHashMap<String, Var>, in_ssa: bool) {
        let (from, to) = self.ends(edge);
        if to == self.editor.entry() {
            let entry = self.labels.block(&mut self.editor, "entry", None, true);
            self.editor.add_edge(entry, to, EdgeKind::FallThrough, Text::default());
        }
        self.tell(Event::Connected(edge));
        let position = self.editor.edge(edge).position as usize;
        let value = |function: &Function, var| {
            latest.get(function.text(function.family(var))).map_or(Operand::Undef, |&name| Operand::Name(name))
        };
        // Two edges from one block bring the same values.
        let twin = self.editor.incoming(to).iter().position(|&other| other != edge && self.ends(other).0 == from);
        for phi in self.editor.phis(to).collect::<Vec<_>>() {
            let inst = self.editor.inst(phi);
            let operand = twin.map_or_else(|| value(&self.editor, inst.defs[0]), |twin| inst.operands[twin]);
            self.editor.set_operand(phi, position, operand);
            self.tell(Event::Operand { phi, edge });
        }
        let counts = if in_ssa { self.editor.definition_counts() } else { SecondaryMap::new() };
        for found in missed(&self.editor, usize::MAX, &|var| counts[var] > 0, false) {
            let (phi, operand) = (self.editor.add_phi(to, found.var), value(&self.editor, found.var));
            self.editor.set_operand(
                phi,
                position,
                if operand == Operand::Name(found.var) { Operand::Undef } else { operand },
            );
            self.tell(Event::Bypassed { phi, edge });
        }
    }
}

/// For each variable, its name at the end of `block`, as far as the blocks that dominate it tell.
fn latest_names(function: &Function, block: Block) -> FxHashMap<String, Var> {
    let (dominance, counts, mut latest) = (Dominance::of(function), function.definition_counts(), FxHashMap::default());
    let above = std::iter::successors(Some(block), |&block| dominance.idom(block));
    let insts = above.flat_map(|block| function.body(block).rev().chain(function.phis(block)));
    let defs = insts.flat_map(|inst| function.inst(inst).defs).chain(&function.signature().params).copied();
    let on_entry = function.names().filter(|&var| function.name(var).version == Some(0) && counts[var] == 0);
    for var in defs.chain(on_entry) {
        latest.entry(function.text(function.family(var)).to_owned()).or_insert(var);
    }
    latest
}
