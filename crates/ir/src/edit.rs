//! The only way to change a function. Each change is a small fact, and replaying the facts on the input gives
//! the output: that is what lets a frame show a function in the middle of a pass.

use std::ops::Deref;

use smallvec::SmallVec;

use crate::{Block, Function, Inst, Instruction, Name, Op, Operand, Reshape, Span, Text, Trace, Type, Var};

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Edit {
    /// Makes the next name, a version of `of`.
    AddVersion {
        of: Var,
        version: u32,
        ty: Option<Type>,
    },
    /// Makes the next name. It stands for the same variable as `like`, or else for a new one.
    AddName {
        stem: Text,
        version: Option<u32>,
        like: Option<Var>,
    },
    SetType(Var, Option<Type>),
    SetVersion(Var, u32),
    /// Makes the next type.
    AddType(Text),
    /// Extends the function's strings, so that a new `Text` can cover it.
    AddChar(char),
    /// Makes the next instruction, with that many definitions and operands, which the next edits set.
    Insert {
        block: Block,
        place: u32,
        op: Op,
        defs: u32,
        operands: u32,
    },
    Describe(Inst, Text, Option<Type>),
    Locate(Inst, Span, Text),
    Reshape(Reshape),
    /// Makes the next instruction, `var = φ(var, …, var)`.
    AddPhi {
        block: Block,
        var: Var,
    },
    SetDef {
        inst: Inst,
        index: u32,
        to: Var,
    },
    SetOperand {
        inst: Inst,
        index: u32,
        to: Operand,
    },
    SetParam {
        index: u32,
        to: Var,
    },
    /// Turns an instruction with one operand into a copy of it.
    MakeCopy(Inst),
    Remove(Inst),
}

impl Function {
    /// Repeats an edit that an `Editor` reported.
    #[inline(always)]
    pub fn apply(&mut self, edit: Edit) {
        match edit {
            Edit::AddVersion { of, version, ty } => {
                let old = self.names[of];
                let stem = match old.version {
                    Some(_) => {
                        let spelling = self.spelling(of).to_string();
                        self.add_text(&spelling)
                    }
                    None => old.stem,
                };
                self.names.push(Name { stem, version: Some(version), ty: ty.or(old.ty), ..old });
            }
            Edit::AddName { stem, version, like } => {
                let new = Name { stem, version, variable: self.names.next_key(), ty: None, register: None };
                self.names.push(Name { stem, version, ..like.map_or(new, |like| self.names[like]) });
            }
            Edit::SetType(var, ty) => self.names[var].ty = ty,
            Edit::SetVersion(var, version) => self.names[var].version = Some(version),
            Edit::AddType(text) => _ = self.types.push(text),
            Edit::AddChar(character) => self.strings.push(character),
            Edit::Insert { block, place, op, defs, operands } => {
                let (defs, operands) = (vec![Var::from_u32(0); defs as usize], vec![Operand::Undef; operands as usize]);
                self.insert(block, place as usize, Instruction::new(op, &defs, &operands, Span::default()));
            }
            Edit::Describe(inst, text, ty) => (self.insts[inst].text, self.insts[inst].ty) = (text, ty),
            Edit::Locate(inst, span, comment) => (self.insts[inst].span, self.insts[inst].comment) = (span, comment),
            Edit::Reshape(reshape) => self.reshape(reshape),
            Edit::AddPhi { block, var } => {
                let operands = SmallVec::<[_; 4]>::from_elem(Operand::Name(var), self.incoming(block).len());
                let ty = self.names[var].ty;
                self.append(block, Instruction { ty, ..Instruction::new(Op::Phi, &[var], &operands, Span::default()) });
            }
            Edit::SetDef { inst, index, to } => self.defs[self.insts[inst].defs.range()][index as usize] = to,
            Edit::SetOperand { inst, index, to } => {
                self.operands[self.insts[inst].operands.range()][index as usize] = to;
            }
            Edit::SetParam { index, to } => self.signature.params[index as usize] = to,
            Edit::MakeCopy(inst) => self.insts[inst].op = Op::Copy,
            Edit::Remove(inst) => self.insts[inst].removed = true,
        }
    }
}

/// Changes a function and tells a tracer of each change.
pub struct Editor<'a, T> {
    function: &'a mut Function,
    pub trace: &'a mut T,
}

impl<T> Deref for Editor<'_, T> {
    type Target = Function;

    fn deref(&self) -> &Function {
        self.function
    }
}

impl<'a, T: Trace<Edit>> Editor<'a, T> {
    pub fn new(function: &'a mut Function, trace: &'a mut T) -> Self {
        Editor { function, trace }
    }

    /// For an analysis that reads the function and tells what it finds.
    pub fn parts(&mut self) -> (&Function, &mut T) {
        (self.function, self.trace)
    }

    #[inline(always)]
    pub(crate) fn edit(&mut self, edit: Edit) {
        self.function.apply(edit);
        self.trace.emit(edit);
    }

    /// A new version of `of`, of the same type unless `ty` gives another.
    pub fn add_version(&mut self, of: Var, version: u32, ty: Option<Type>) -> Var {
        let var = self.names.next_key();
        self.edit(Edit::AddVersion { of, version, ty });
        var
    }

    /// A name of the same variable and type as `like`, or else a new variable.
    pub fn add_name(&mut self, stem: Text, version: Option<u32>, like: Option<Var>) -> Var {
        let var = self.names.next_key();
        self.edit(Edit::AddName { stem, version, like });
        var
    }

    pub fn set_type(&mut self, var: Var, ty: Option<Type>) {
        self.edit(Edit::SetType(var, ty));
    }

    pub fn set_version(&mut self, var: Var, version: u32) {
        self.edit(Edit::SetVersion(var, version));
    }

    pub fn add_text(&mut self, text: &str) -> Text {
        let start = self.strings.len();
        text.chars().for_each(|character| self.edit(Edit::AddChar(character)));
        Text((start..self.strings.len()).into())
    }

    /// The type of that spelling.
    pub fn add_type(&mut self, spelling: &str) -> Type {
        self.types.keys().find(|&ty| self.type_name(ty) == spelling).unwrap_or_else(|| {
            let (text, ty) = (self.add_text(spelling), self.types.next_key());
            self.edit(Edit::AddType(text));
            ty
        })
    }

    /// Puts an instruction at that one of the block's `places`, or a phi after its phis.
    pub fn insert(&mut self, block: Block, place: usize, new: Instruction) -> Inst {
        let (inst, [place, defs, operands]) =
            (self.insts.next_key(), [place, new.defs.len(), new.operands.len()].map(|count| count as u32));
        self.edit(Edit::Insert { block, place, op: new.op, defs, operands });
        self.edit(Edit::Describe(inst, new.text, new.ty));
        self.edit(Edit::Locate(inst, new.span, new.comment));
        new.defs.iter().enumerate().for_each(|(index, &def)| self.set_def(inst, index, def));
        new.operands.iter().enumerate().for_each(|(index, &operand)| self.set_operand(inst, index, operand));
        inst
    }

    /// Puts an instruction as late in the block as it can go: before the terminator, if there is one.
    pub fn append(&mut self, block: Block, new: Instruction) -> Inst {
        let (places, terminator) = (self.places(block), self.terminator(block));
        self.insert(block, places.iter().rposition(|&inst| Some(inst) == terminator).unwrap_or(places.len()), new)
    }

    pub fn add_phi(&mut self, block: Block, var: Var) -> Inst {
        let inst = self.insts.next_key();
        self.edit(Edit::AddPhi { block, var });
        inst
    }

    pub fn set_def(&mut self, inst: Inst, index: usize, to: Var) {
        self.edit(Edit::SetDef { inst, index: index as u32, to });
    }

    #[inline]
    pub fn set_operand(&mut self, inst: Inst, index: usize, to: Operand) {
        self.edit(Edit::SetOperand { inst, index: index as u32, to });
    }

    pub fn set_param(&mut self, index: usize, to: Var) {
        self.edit(Edit::SetParam { index: index as u32, to });
    }

    pub fn make_copy(&mut self, inst: Inst, of: Operand) {
        self.set_operand(inst, 0, of);
        self.edit(Edit::MakeCopy(inst));
    }

    pub fn remove(&mut self, inst: Inst) {
        self.edit(Edit::Remove(inst));
    }
}
