//! Dropping a new copy whose target has its value already. That happens when a register's value is saved, and then
//! copied back for the next instruction that wants it there, with nothing in between that overwrites it.

use cranelift_entity::EntityRef;
use phiscope_ir::{Editor, Inst, Operand, Var};
use rustc_hash::FxHashMap;

use super::Event;
use super::interference::source;
use crate::Tracer;

/// A value is known by the instruction and the name that it was first given to, or by the name alone if it came in.
type Value = (Option<Inst>, Var);

/// The instructions from `first_copy` on were made by `isolate`.
pub(super) fn drop_redundant(editor: &mut Editor<impl Tracer>, first_copy: usize) {
    let mut values: FxHashMap<Var, Value> = FxHashMap::default();
    for block in editor.blocks().to_vec() {
        // What is known goes on into the next block, if there is no other way in.
        if !matches!(*editor.incoming(block), [only] if Some(editor.edge(only).from) == editor.previous(block)) {
            values = FxHashMap::default();
        }
        for id in editor.body(block).collect::<Vec<_>>() {
            let (inst, value) = (editor.inst(id), |var| values.get(&var).copied().unwrap_or((None, var)));
            let given = inst
                .defs
                .iter()
                .enumerate()
                .map(|(index, &def)| (def, value(def), source(editor, inst, index).map_or((Some(id), def), value)));
            for (index, (def, old, new)) in given.collect::<Vec<_>>().into_iter().enumerate() {
                values.insert(def, new);
                if id.index() >= first_copy
                    && old == new
                    && editor.inst(id).operands[index] != Operand::Name(def)
                    && !editor.keeps_name(def)
                {
                    editor.set_operand(id, index, Operand::Name(def));
                    editor.trace.tell(Event::Already(id, def));
                }
            }
        }
    }
}
