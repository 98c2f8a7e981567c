//! The only way to change a function. Each change is a small fact, and replaying the facts on the input gives
//! the output: that is what lets a frame show a function in the middle of a pass.

use std::ops::Deref;

use smallvec::SmallVec;

use crate::{Block, Function, Inst, Instruction, Name, Op, Operand, Span, Trace, Type, Var};

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Edit {
    /// Makes the next name, a version of `of`.
    AddVersion {
        of: Var,
        version: u32,
        ty: Option<Type>,
    },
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
                self.names.push(Name { stem, version: Some(version), variable: old.variable, ty: ty.or(old.ty) });
            }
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

    #[inline(always)]
    fn edit(&mut self, edit: Edit) {
        self.function.apply(edit);
        self.trace.emit(edit);
    }

    /// A new version of `of`, of the same type unless `ty` gives another.
    pub fn add_version(&mut self, of: Var, version: u32, ty: Option<Type>) -> Var {
        let var = self.names.next_key();
        self.edit(Edit::AddVersion { of, version, ty });
        var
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
