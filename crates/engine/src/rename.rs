//! Renaming down the dominator tree (Cytron et al. 1991).
//!
//! With the phis in place, the definition that reaches a use is the nearest one above it in the tree. A stack per
//! variable holds the definitions on the path from the root, so that one is always on top.

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;
use phiscope_ir::{Block, Edge, Editor, Inst, Op, Operand, Var};

use crate::ssa::Skeleton;
use crate::versions::{Versions, is_foldable};
use crate::walk::{self, Visitor};
use crate::{Options, Phase, Tracer};

/// In each event `var` is the name as it was, and `name` its version.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    Param {
        var: Var,
        name: Var,
    },
    Use {
        inst: Inst,
        index: u32,
        var: Var,
        name: Var,
    },
    Push {
        inst: Inst,
        index: u32,
        var: Var,
        name: Var,
    },
    /// The copy is gone, and the name of its source is on the stack of `var`.
    Fold {
        inst: Inst,
        var: Var,
        name: Var,
    },
    Fill {
        phi: Inst,
        edge: Edge,
        var: Var,
        name: Var,
    },
    Pop {
        var: Var,
        name: Var,
    },
}

struct Renamer<'a, 'e, T> {
    editor: &'a mut Editor<'e, T>,
    fold_copies: bool,
    versions: Versions,
    tops: SecondaryMap<Var, PackedOption<Var>>,
    /// All stacks in one: each push, with the top that it covered.
    pushes: Vec<(Var, PackedOption<Var>)>,
}

pub(crate) fn rename(
    editor: &mut Editor<impl Tracer>,
    skeleton: &Skeleton,
    Options { walk, fold_copies, numbering, .. }: Options,
) {
    editor.trace.tell(Phase::Rename(walk));
    let mut renamer =
        Renamer { editor, fold_copies, versions: Versions::default(), tops: SecondaryMap::new(), pushes: Vec::new() };
    for (index, var) in renamer.editor.signature().params.clone().into_iter().enumerate() {
        let name = renamer.top(var);
        renamer.editor.set_param(index, name);
        renamer.editor.trace.tell(Event::Param { var, name });
    }

    walk.over(skeleton, &mut renamer);
    renamer.versions.finish(renamer.editor, numbering);
}

impl<T: Tracer> Visitor for Renamer<'_, '_, T> {
    fn tell(&mut self, event: walk::Event) {
        self.editor.trace.tell(event);
    }

    fn height(&self) -> usize {
        self.pushes.len()
    }

    /// Uses come before definitions, so `x = x + 1` reads the old `x`. A phi's operands belong to its predecessors.
    fn instructions(&mut self, block: Block) {
        for inst in self.editor.insts(block).collect::<Vec<_>>() {
            let instruction = self.editor.inst(inst);
            let (defs, ty, folds) =
                (instruction.defs.len(), instruction.ty, self.fold_copies && is_foldable(self.editor, instruction));
            let operands = if instruction.op == Op::Phi { 0 } else { instruction.operands.len() };
            for index in 0..operands {
                let Some(var) = self.renamed(inst, index) else { continue };
                let name = self.top(var);
                self.editor.set_operand(inst, index, Operand::Name(name));
                self.editor.trace.tell(Event::Use { inst, index: index as u32, var, name });
            }
            for index in 0..defs {
                let var = self.editor.inst(inst).defs[index];
                if self.editor.keeps_name(var) {
                    continue;
                }
                // All sources have been read by now, so `a, b = b, a` swaps the tops.
                if let Some(name) = folds.then(|| self.editor.inst(inst).operands[index].name()).flatten() {
                    self.push(var, name);
                    self.editor.remove(inst);
                    self.editor.trace.tell(Event::Fold { inst, var, name });
                    continue;
                }
                let name = self.versions.next(self.editor, var, ty);
                self.push(var, name);
                self.editor.set_def(inst, index, name);
                self.editor.trace.tell(Event::Push { inst, index: index as u32, var, name });
            }
        }
    }

    fn fill(&mut self, edge: Edge) {
        let (to, position) = (self.editor.edge(edge).to, self.editor.edge(edge).position as usize);
        for phi in self.editor.phis(to).collect::<Vec<_>>() {
            let Some(var) = self.renamed(phi, position) else { continue };
            let name = self.top(var);
            self.editor.set_operand(phi, position, Operand::Name(name));
            self.editor.trace.tell(Event::Fill { phi, edge, var, name });
        }
    }

    fn pop_to(&mut self, height: usize) {
        for (var, covered) in self.pushes.drain(height..).rev() {
            let name = std::mem::replace(&mut self.tops[var], covered).unwrap();
            self.editor.trace.tell(Event::Pop { var, name });
        }
    }
}

impl<T: Tracer> Renamer<'_, '_, T> {
    /// The operand, unless it is a constant or a register that keeps its name.
    fn renamed(&self, inst: Inst, index: usize) -> Option<Var> {
        self.editor.inst(inst).operands[index].name().filter(|&var| !self.editor.keeps_name(var))
    }

    /// A use that reaches the bottom of its stack is of a value that is live on entry.
    fn top(&mut self, var: Var) -> Var {
        self.tops[var].expand().unwrap_or_else(|| self.versions.on_entry(self.editor, var))
    }

    fn push(&mut self, var: Var, name: Var) {
        self.pushes.push((var, std::mem::replace(&mut self.tops[var], name.into())));
    }
}
