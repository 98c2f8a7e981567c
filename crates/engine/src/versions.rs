//! New names for a variable: version 0 for its value on entry, and from 1 up for its definitions.

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;
use phiscope_ir::{Editor, Function, Instruction, Operand, Type, Var};

use crate::fresh::FreshNames;
use crate::{Numbering, Tracer};

#[derive(Default)]
pub(crate) struct Versions {
    /// Each variable's name on entry, and how many definitions it has had.
    counts: SecondaryMap<Var, (PackedOption<Var>, u32)>,
    /// Each definition's variable and name.
    made: Vec<(Var, Var)>,
    /// Where other names stay as they are, a variable's first definition keeps its name too, and new ones must
    /// avoid them all.
    among: Option<FreshNames>,
}

impl Versions {
    pub(crate) fn among_others(function: &Function) -> Versions {
        let mut versions = Versions { among: Some(FreshNames::default()), ..Versions::default() };
        function.signature().params.iter().for_each(|&param| versions.counts[param].1 = 1);
        versions
    }

    /// It is made when it is first needed.
    pub(crate) fn on_entry(&mut self, editor: &mut Editor<impl Tracer>, var: Var) -> Var {
        let known = self.counts[var].0.expand().or((self.among.is_some() || editor.keeps_name(var)).then_some(var));
        let name = known.unwrap_or_else(|| editor.add_version(var, 0, None));
        self.counts[var].0 = name.into();
        name
    }

    pub(crate) fn next(&mut self, editor: &mut Editor<impl Tracer>, var: Var, ty: Option<Type>) -> Var {
        self.counts[var].1 += 1;
        match (&mut self.among, self.counts[var].1) {
            (Some(_), 1) => var,
            (Some(fresh), _) => fresh.like(editor, var),
            (None, version) => self.made.push_mut((var, editor.add_version(var, version, ty))).1,
        }
    }

    /// Only at the end is it known which values on entry nothing has asked for.
    pub(crate) fn finish(&self, editor: &mut Editor<impl Tracer>, numbering: Numbering) {
        for &(var, name) in self.made.iter().filter(|_| numbering == Numbering::FromZero) {
            if let (None, Some(version)) = (self.counts[var].0.expand(), editor.name(name).version) {
                editor.set_version(name, version - 1);
            }
        }
    }
}

/// Whether the instruction only gives other names to names. A constant has none to stand in for its own.
pub(crate) fn is_foldable(function: &Function, inst: Instruction) -> bool {
    let may_fold = |(&def, value): (&Var, &Operand)| value.name().is_some_and(|source| function.may_share(def, source));
    function.is_copy(inst) && inst.defs.iter().zip(inst.operands).all(may_fold)
}
