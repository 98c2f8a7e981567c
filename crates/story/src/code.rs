//! The function at every step. While its graph stays the same it is one `Code`: a final state, and for each
//! instruction what to undo to get an earlier one. A new pass or a change to the graph starts another.

use std::cell::OnceCell;

use cranelift_entity::{EntityRef, SecondaryMap};
use phiscope_engine::Dominance;
use phiscope_ir::{Block, Constraint, Edit, Function, Inst, Instruction, Op, Operand};
use phiscope_syntax::{Slot, Token};

use crate::history::{Table, Time};
use crate::{Frame, Mention, Piece};

#[derive(Debug)]
pub(crate) struct Code {
    pub(crate) function: Function,
    /// The first step that shows it.
    pub(crate) since: Time,
    pub(crate) dominance: OnceCell<Dominance>,
    /// Each block's place in the function's order.
    pub(crate) places: OnceCell<SecondaryMap<Block, usize>>,
    /// When each instruction is removed, and when it becomes a copy, with what it was.
    died: SecondaryMap<Inst, Option<Time>>,
    copied: SecondaryMap<Inst, Option<(Time, Op)>>,
    born: SecondaryMap<Inst, Time>,
    /// What each change overwrote.
    overwritten: Table<Inst, (Slot, Operand)>,
}

/// An instruction as the picture shows it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Line {
    pub inst: Inst,
    pub is_phi: bool,
    /// Whether it has been removed. It stays in sight, struck out, until the last step.
    pub struck: bool,
    /// False for an instruction that a later step makes.
    pub present: bool,
    /// Whether this step makes it.
    pub is_new: bool,
    pub pieces: Vec<Piece>,
    /// Each result that shares its place with an operand, and that operand.
    pub ties: Vec<[Slot; 2]>,
}

impl Code {
    pub(crate) fn new(input: Function, since: Time) -> Code {
        Code {
            function: input,
            since,
            dominance: OnceCell::new(),
            places: OnceCell::new(),
            died: SecondaryMap::new(),
            copied: SecondaryMap::new(),
            born: SecondaryMap::new(),
            overwritten: Table::new(),
        }
    }

    pub(crate) fn record(&mut self, now: Time, edit: Edit) {
        // No step shows what an instruction was before the step that it is first seen at.
        let was_seen = |inst| now > self.since.max(self.born[inst]);
        match edit {
            Edit::SetDef { inst, index, .. } if was_seen(inst) => {
                let old = self.function.inst(inst).defs[index as usize];
                self.overwritten[inst].add(now, (Slot::Def(index), Operand::Name(old)));
            }
            Edit::SetOperand { inst, index, .. } if was_seen(inst) => {
                let old = self.function.inst(inst).operands[index as usize];
                self.overwritten[inst].add(now, (Slot::Operand(index), old));
            }
            Edit::MakeCopy(inst) => self.copied[inst] = Some((now, self.function.inst(inst).op)),
            Edit::Remove(inst) if now > self.since => self.died[inst] = Some(now),
            Edit::AddPhi { .. } | Edit::Insert { .. } => self.born[Inst::new(self.function.inst_count())] = now,
            _ => {}
        }
        self.function.apply(edit);
    }
}

impl Frame<'_> {
    /// Every line that the block has while the graph is this one, as it reads at this step. Jumps have none: edges
    /// show them.
    pub fn lines(&self, block: Block) -> impl Iterator<Item = Line> + '_ {
        let is_ever_shown = |&inst: &Inst| self.code.died[inst].is_some() || !self.function().is_removed(inst);
        self.function()
            .all_insts(block)
            .filter(is_ever_shown)
            .map(|inst| self.line(inst))
            .filter(|line| !line.pieces.is_empty())
    }

    /// Whether the instruction is in the picture at this step.
    pub fn shows(&self, inst: Inst) -> bool {
        let is_last = self.time as usize == self.story.last_step();
        let is_gone =
            self.code.died[inst].map_or(self.function().is_removed(inst), |died| is_last && died <= self.time);
        self.code.born[inst] <= self.time && !is_gone
    }

    /// What stands at a slot of the instruction at this step.
    pub(crate) fn value_at(&self, inst: Inst, slot: Slot) -> Piece {
        self.line(inst).pieces.into_iter().find(|piece| piece.slot == Some(slot)).unwrap_or_default()
    }

    pub fn line(&self, inst: Inst) -> Line {
        let (story, code) = (self.story, self.code);
        let last = code.function.inst(inst);
        let (mut defs, mut operands) = (last.defs.to_vec(), last.operands.to_vec());
        let place = |slot| match slot {
            Slot::Def(index) => index as usize,
            Slot::Operand(index) => last.defs.len() + index as usize,
        };
        for (slot, old) in code.overwritten[inst].after(self.time).rev() {
            match (slot, old) {
                (Slot::Def(index), Operand::Name(old)) => defs[index as usize] = old,
                (Slot::Def(index) | Slot::Operand(index), _) => operands[index as usize] = old,
            }
        }
        let values = last.defs.iter().map(|&def| Operand::Name(def)).chain(last.operands.iter().copied());
        let mut rooms: Vec<usize> = values.map(|value| story.value(value).room).collect();
        for (slot, old) in code.overwritten[inst].all() {
            rooms[place(slot)] = rooms[place(slot)].max(story.value(old).room);
        }

        let op = code.copied[inst].filter(|&(time, _)| self.time < time).map_or(last.op, |(_, op)| op);
        let (now, mut pieces) = (Instruction { op, defs: &defs, operands: &operands, ..last }, Vec::new());
        phiscope_syntax::picture(
            &code.function,
            story.language,
            code.function.block_of(inst),
            now,
            story.in_full,
            &mut |token| {
                pieces.push(match token {
                    Token::Text("") => return,
                    Token::Text(text) => Piece::new(text, Mention::Nothing),
                    Token::Block(block) => Piece::new(story.block_name(block), Mention::Block(block)),
                    Token::Value(slot, value) => {
                        Piece { slot: Some(slot), room: rooms[place(slot)], ..story.value(value) }
                    }
                });
            },
        );
        let struck = code.died[inst].is_some_and(|died| died <= self.time);
        let present = self.shows(inst);
        let tie = |constraint| match constraint {
            Constraint::Tie { def, operand } => Some([Slot::Def(def as u32), Slot::Operand(operand as u32)]),
            _ => None,
        };
        Line {
            ties: code.function.constraints(now).into_iter().filter_map(tie).collect(),
            inst,
            is_phi: last.op == Op::Phi,
            struck,
            present,
            is_new: self.time > 0 && code.born[inst] == self.time,
            pieces,
        }
    }
}
