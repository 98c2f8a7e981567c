//! New names for a variable: version 0 for its value on entry, and from 1 up for its definitions.

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;
use phiscope_ir::{Editor, Instruction, Op, Type, Var};

use crate::Tracer;

#[derive(Default)]
pub(crate) struct Versions(SecondaryMap<Var, (PackedOption<Var>, u32)>);

impl Versions {
    /// It is made when it is first needed.
    pub(crate) fn on_entry(&mut self, editor: &mut Editor<impl Tracer>, var: Var) -> Var {
        let name = self.0[var].0.expand().unwrap_or_else(|| editor.add_version(var, 0, None));
        self.0[var].0 = name.into();
        name
    }

    pub(crate) fn next(&mut self, editor: &mut Editor<impl Tracer>, var: Var, ty: Option<Type>) -> Var {
        self.0[var].1 += 1;
        editor.add_version(var, self.0[var].1, ty)
    }
}

/// Whether the instruction only gives other names to names. A constant has none to stand in for its own.
pub(crate) fn is_foldable(instruction: Instruction) -> bool {
    instruction.op == Op::Copy && instruction.uses().count() == instruction.operands.len()
}
