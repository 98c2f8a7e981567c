//! The function at every step: its final state, and for each instruction what to undo to get an earlier one.

use cranelift_entity::SecondaryMap;
use phiscope_ir::{Block, Edit, Function, Inst, Instruction, Op, Operand};
use phiscope_syntax::{Slot, Token};

use crate::history::{Table, Time};
use crate::{Frame, Mention, Piece};

#[derive(Debug)]
pub(crate) struct Code {
    pub(crate) function: Function,
    pub(crate) new_phis: usize,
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
}

impl Code {
    pub(crate) fn new(input: Function) -> Code {
        Code {
            function: input,
            new_phis: 0,
            died: SecondaryMap::new(),
            copied: SecondaryMap::new(),
            born: SecondaryMap::new(),
            overwritten: Table::new(),
        }
    }

    pub(crate) fn record(&mut self, now: Time, edit: Edit) {
        match edit {
            Edit::SetDef { inst, index, .. } => {
                let old = self.function.inst(inst).defs[index as usize];
                self.overwritten[inst].add(now, (Slot::Def(index), Operand::Name(old)));
            }
            Edit::SetOperand { inst, index, .. } => {
                let old = self.function.inst(inst).operands[index as usize];
                self.overwritten[inst].add(now, (Slot::Operand(index), old));
            }
            Edit::MakeCopy(inst) => self.copied[inst] = Some((now, self.function.inst(inst).op)),
            Edit::Remove(inst) => {
                self.died[inst] = Some(now);
                self.new_phis -= usize::from(self.function.inst(inst).op == Op::Phi);
            }
            _ => {}
        }
        self.function.apply(edit);
        if let Edit::AddPhi { block, .. } = edit
            && let Some(phi) = self.function.phis(block).next_back()
        {
            self.born[phi] = now;
            self.new_phis += 1;
        }
    }
}

impl Frame<'_> {
    /// Every line that the block has at any step, as it reads at this one. Jumps have none: edges show them.
    pub fn lines(&self, block: Block) -> impl Iterator<Item = Line> + '_ {
        self.story.function().all_insts(block).map(|inst| self.line(inst)).filter(|line| !line.pieces.is_empty())
    }

    /// Whether the instruction is in the picture at this step.
    pub fn shows(&self, inst: Inst) -> bool {
        let (code, is_last) = (&self.story.code, self.time as usize == self.story.last_step());
        code.born[inst] <= self.time && !(is_last && code.died[inst].is_some())
    }

    pub fn line(&self, inst: Inst) -> Line {
        let (story, code) = (self.story, &self.story.code);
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
        Line {
            inst,
            is_phi: last.op == Op::Phi,
            struck,
            present,
            is_new: self.time > 0 && code.born[inst] == self.time,
            pieces,
        }
    }
}
