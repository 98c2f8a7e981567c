//! `set x v` and `x = get` copy through a shadow of `x`. Where every predecessor sets what the top of a
//! block gets, the copies are a phi; elsewhere they stay, with the shadow as a variable of its own.

use phiscope_ir::{Block, Builder, Op, Operand, Var};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Assembler, Draft, Statement};

#[derive(Default)]
pub(crate) struct Shadows {
    of: FxHashMap<Var, Var>,
    /// How many `get`s read each shadow.
    gets: FxHashMap<Var, usize>,
}

impl Shadows {
    /// The shadow's name differs from those that have been made, so the program's own come first.
    pub(crate) fn of(&mut self, var: Var, out: &mut Assembler) -> Var {
        *self.of.entry(var).or_insert_with(|| {
            let mut name = format!("{}.shadow", out.builder.spelling(var));
            while out.has_variable(&name) {
                name.push('_');
            }
            let shadow = out.variable(name.into());
            self.gets.insert(shadow, 0);
            shadow
        })
    }

    fn got(&self, statement: &Statement) -> Option<Var> {
        statement.operands.first()?.name().filter(|var| self.gets.contains_key(var))
    }

    fn set(&self, statement: &Statement) -> Option<Var> {
        statement.defs.first().copied().filter(|var| self.gets.contains_key(var))
    }

    pub(crate) fn form_phis(&mut self, drafts: &mut [Draft], builder: &mut Builder) {
        if self.of.is_empty() {
            return;
        }
        // What each block leaves in a shadow: the source of its last `set`, unless that is assigned again later.
        let mut leaves: FxHashMap<(Block, Var), Option<Operand>> = FxHashMap::default();
        for (block, statements) in drafts.iter() {
            let mut assigned_later = FxHashSet::default();
            for statement in statements.iter().rev() {
                if let Some(shadow) = self.set(statement) {
                    let source = statement.operands[0];
                    let stable = source.name().is_none_or(|var| !assigned_later.contains(&var));
                    leaves.entry((*block, shadow)).or_insert(stable.then_some(source));
                } else if let Some(shadow) = self.got(statement) {
                    *self.gets.entry(shadow).or_default() += 1;
                    builder.declare(shadow, statement.ty);
                }
                assigned_later.extend(statement.defs.iter().copied());
            }
        }

        let mut replaced = FxHashSet::default();
        for (block, statements) in drafts.iter_mut() {
            let leading =
                statements.iter().take_while(|&first| first.op == Op::Phi || self.got(first).is_some()).count();
            for statement in &mut statements[..leading] {
                let Some(shadow) = self.got(statement).filter(|shadow| self.gets[shadow] == 1) else { continue };
                let sources = builder.incoming(*block).iter().map(|&edge| builder.edge(edge).from);
                let operands: Option<Vec<_>> = sources.map(|source| *leaves.get(&(source, shadow))?).collect();
                if let Some(operands) = operands.filter(|operands| !operands.is_empty()) {
                    (statement.op, statement.operands) = (Op::Phi, operands.into());
                    replaced.insert(shadow);
                }
            }
            statements[..leading].sort_by_key(|statement| statement.op != Op::Phi);
        }

        for (_, statements) in drafts {
            statements.retain(|statement| self.set(statement).is_none_or(|shadow| !replaced.contains(&shadow)));
            for statement in statements {
                if let (Some(shadow), Some(source)) =
                    (self.set(statement), statement.operands.first().and_then(|source| source.name()))
                {
                    builder.declare(shadow, builder.name(source).ty);
                    statement.ty = builder.name(shadow).ty;
                }
            }
        }
    }
}
