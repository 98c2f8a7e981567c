//! The phis that need no copies, and the types that the copies of the others need.

use cranelift_entity::SecondaryMap;
use phiscope_ir::{Editor, Inst, Op, Operand, Var};

use super::{Event, all_insts};
use crate::Tracer;
use crate::uses::Uses;

pub(super) fn prepare(editor: &mut Editor<impl Tracer>, drops_dead: bool) {
    if editor.signature().machine.is_some() {
        collapse_pseudo_registers(editor);
    }
    if drops_dead {
        drop_dead_phis(editor);
    }
    if editor.signature().is_typed {
        settle_types(editor);
    }
}

fn collapse_pseudo_registers(editor: &mut Editor<impl Tracer>) {
    let mut touched = Vec::new();
    for inst in all_insts(editor) {
        let (defs, uses) = (editor.inst(inst).defs.to_vec(), editor.inst(inst).uses().collect::<Vec<_>>());
        let only_passes_on = matches!(editor.inst(inst).op, Op::Phi | Op::Copy);
        for (is_def, (index, var)) in
            defs.into_iter().enumerate().map(|def| (true, def)).chain(uses.into_iter().map(|each| (false, each)))
        {
            let Some((_, register)) = editor.register(var).filter(|_| editor.is_pseudo(var)) else { continue };
            touched.extend((register != var && !touched.contains(&register)).then_some(register));
            match is_def {
                true if only_passes_on => editor.remove(inst),
                true => editor.set_def(inst, index, register),
                false => editor.set_operand(inst, index, Operand::Name(register)),
            }
        }
    }
    touched.into_iter().for_each(|register| editor.trace.tell(Event::Pseudo(register)));
}

fn drop_dead_phis(editor: &mut Editor<impl Tracer>) {
    let (phis, others): (Vec<Inst>, Vec<Inst>) =
        all_insts(editor).into_iter().partition(|&inst| editor.inst(inst).op == Op::Phi);
    let mut unread: SecondaryMap<Var, Vec<Inst>> = SecondaryMap::new();
    phis.iter().for_each(|&phi| unread[editor.inst(phi).defs[0]].push(phi));
    let mut work = others;
    while let Some(reader) = work.pop() {
        editor.inst(reader).uses().for_each(|(_, var)| work.append(&mut unread[var]));
    }
    for phi in phis {
        if !unread[editor.inst(phi).defs[0]].is_empty() {
            editor.remove(phi);
            editor.trace.tell(Event::DeadPhi(phi));
        }
    }
}

/// A variable may change its type, so a new phi takes that of a value that reaches it, and gives it to one that is missing.
fn settle_types(editor: &mut Editor<impl Tracer>) {
    let (uses, counts, mut known) = (Uses::of_all(editor), editor.definition_counts(), Vec::new());
    let mut is_open: SecondaryMap<Var, bool> = SecondaryMap::new();
    let phis: Vec<Inst> = all_insts(editor).into_iter().filter(|&inst| editor.inst(inst).op == Op::Phi).collect();
    phis.iter().for_each(|&phi| is_open[editor.inst(phi).defs[0]] = editor.inst(phi).span.is_empty());
    known.extend(editor.definitions().filter(|&var| !is_open[var]));
    while let Some(var) = known.pop() {
        for (inst, _) in uses.of(var).filter(|&(inst, _)| editor.inst(inst).op == Op::Phi).collect::<Vec<_>>() {
            let def = editor.inst(inst).defs[0];
            if std::mem::take(&mut is_open[def]) {
                editor.set_type(def, editor.name(var).ty);
                known.push(def);
            }
        }
    }
    for phi in phis {
        let ty = editor.name(editor.inst(phi).defs[0]).ty;
        let missing: Vec<Var> = editor.inst(phi).uses().map(|(_, var)| var).filter(|&var| counts[var] == 0).collect();
        missing.into_iter().for_each(|var| editor.set_type(var, ty));
    }
}
