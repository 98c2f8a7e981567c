//! Printing what a machine adds to three-address code.

use phiscope_ir::machine::{Opcode, Param, Place};
use phiscope_ir::{Constraint, Function, Op, Operand};
use rustc_hash::FxHashMap;

use super::lower::without_version;
use crate::token::Writer;

/// Whether instructions are printed with all that they define and use, as they must be in SSA form.
pub(super) fn is_long(function: &Function) -> bool {
    let (counts, mut insts) =
        (function.definition_counts(), function.blocks().iter().flat_map(|&block| function.insts(block)));
    let is_version = |var| function.name(var).version.is_some() || function.family(var) != function.name(var).stem;
    function.definitions().all(|var| function.keeps_name(var) || counts[var] == 1 && is_version(var))
        || insts.any(|inst| {
            let inst = function.inst(inst);
            inst.op == Op::Phi || function.constraints(inst).iter().any(|constraint| !constraint.is_met(inst))
        })
}

/// `label` writes the instruction's label, if that is to be shown.
pub(super) fn instruction(writer: &mut Writer, opcode: &Opcode, is_long: bool, label: Option<&str>) {
    let (inst, mut before) = (writer.inst, " ");
    if is_long {
        writer.assignment();
    }
    writer.text(&opcode.name);
    for (index, (_, kind)) in opcode.params.iter().enumerate() {
        let find = |places: &[Place]| places.iter().position(|&place| place == Place::Param(index));
        match (find(&opcode.operands), find(&opcode.defs).filter(|_| !is_long), label.filter(|_| *kind == Param::Label))
        {
            (Some(operand), ..) => writer.text(before).operand(operand),
            (_, Some(def), _) => writer.text(before).def(def, inst.defs[def]),
            (.., Some(label)) => writer.text(before).text(label),
            _ => continue,
        };
        before = ", ";
    }
    let first = opcode.operands.iter().position(|place| matches!(place, Place::Fixed(_)));
    if let Some(first) = first.filter(|_| is_long) {
        (first..inst.operands.len())
            .for_each(|index| _ = writer.text(if index == first { " [" } else { ", " }).operand(index));
        writer.text("]");
    }
}

/// With `names_all`, each operand of a `live out` has its register before it, so that the line keeps its width.
pub(super) fn boundary(writer: &mut Writer, names_all: bool) {
    let (function, inst) = (writer.function, writer.inst);
    writer.text(if inst.op == Op::LiveIn { "live in [" } else { "live out [" });
    for (index, constraint) in function.constraints(inst).into_iter().enumerate() {
        writer.text(if index == 0 { "" } else { ", " });
        let Constraint::Use { operand, register } = constraint else {
            writer.def(index, inst.defs[index]);
            continue;
        };
        let is_own = matches!(inst.operands[operand], Operand::Name(var) if function.register(var).is_some_and(|(_, it)| it == register));
        if names_all || !is_own {
            writer.text(function.text(function.name(register).stem)).text(": ");
        }
        writer.operand(operand);
    }
    writer.text("]");
}

/// A line for each class that has variables which would not be in it by themselves.
pub(super) fn declarations(function: &Function, out: &mut String) {
    let Some(machine) = &function.signature().machine else { return };
    let uses =
        function.blocks().iter().flat_map(|&block| function.insts(block)).flat_map(|inst| function.inst(inst).uses());
    let (mut declared, mut lines) = (FxHashMap::<String, usize>::default(), vec![Vec::new(); machine.classes.len()]);
    let names: Vec<_> = function
        .definitions()
        .chain(uses.map(|(_, var)| var))
        .filter(|&var| function.register(var).is_none())
        .collect();
    let class_of = |var| function.name(var).ty.map_or(0, |ty| ty.as_u32() as usize);
    // A variable is declared for all its versions, and then any version that differs, on its own.
    let mut wanted: Vec<(String, usize)> =
        names.iter().map(|&var| (function.text(function.family(var)).to_owned(), class_of(var))).collect();
    let exact: std::collections::BTreeMap<String, usize> =
        names.iter().map(|&var| (function.spelling(var).to_string(), class_of(var))).collect();
    wanted.iter_mut().for_each(|(family, class)| *class = exact.get(family).copied().unwrap_or(*class));
    for (name, class) in wanted.into_iter().chain(exact) {
        let inherited = std::iter::successors(without_version(&name), |name| without_version(name))
            .find_map(|stem| declared.get(stem));
        let differs = inherited.copied().unwrap_or(0) != class;
        declared.entry(name).or_insert_with_key(|name| {
            lines[class].extend(differs.then(|| name.clone()));
            class
        });
    }
    for (class, names) in machine.classes.iter().zip(lines).filter(|(_, names)| !names.is_empty()) {
        out.extend(["  ", &class.name, " ", &names.join(", "), "\n"]);
    }
}
