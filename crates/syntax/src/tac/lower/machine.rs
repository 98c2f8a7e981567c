//! Lowering a machine's statements, and giving each name its register class.

use phiscope_ir::machine::Machine;
use phiscope_ir::{Constraint, Function, Instruction, Op, Operand, Span, Text, Var};

use super::Lowerer;
use crate::Role;
use crate::assemble::Statement;
use crate::diagnostic::{Diagnostic, Report, quote};
use crate::graph::Word;
use crate::tac::assembly::Assembly;

impl<'s> Lowerer<'s, '_> {
    fn machine(&self) -> Option<std::sync::Arc<Machine>> {
        self.out.builder.signature().machine.clone()
    }

    pub(super) fn assembly(&mut self, Assembly { op, defs, operands, jumps, registers }: Assembly<'s>, span: Span) {
        let operands = self.values(operands);
        let defs: Vec<Var> = defs.into_iter().map(|(name, _)| self.variable(name)).collect();
        let registers: Vec<String> = registers.iter().filter_map(|word| self.register_of(word)).collect();
        let text = if op == Op::LiveOut { self.out.builder.add_text(&registers.join(" ")) } else { Text::default() };
        let (mut targets, next) =
            (Vec::from_iter(jumps.into_iter().map(|jump| self.target(jump))), self.out.mark(Role::Next));
        targets.extend((op.is_two_way() && targets.len() == 1).then_some(next));
        self.out.push(Statement { targets, text, ..Statement::new(op, &defs, &operands, span) });
        if op.is_two_way() {
            self.out.place(next);
        }
    }

    /// The register that a word is, or is a version of.
    fn register_of(&mut self, (name, span): &Word) -> Option<String> {
        let (machine, mut stems) =
            (self.machine()?, std::iter::successors(Some(&**name), |name| without_version(name)));
        let found = stems.find(|stem| machine.register(stem).is_some());
        if found.is_none() {
            self.error(
                *span,
                format!("{} is no register", quote(name)),
                "name the register first, as in `live out [rax: n]`",
            );
        }
        found.map(str::to_owned)
    }

    pub(super) fn declare_class(&mut self, class: usize, names: Vec<Word<'s>>) {
        let Some(machine) = self.machine() else { return };
        for (name, span) in names {
            let register = std::iter::successors(Some(&*name), |name| without_version(name))
                .find_map(|stem| machine.register(stem));
            let known = register.map(|index| machine.registers[index].class).or(self.classes.get(&*name).copied());
            match known.filter(|&known| known != class) {
                Some(known) => self.error(
                    span,
                    format!("{} is in the class `{}` already", quote(&name), machine.classes[known].name),
                    "keep one class for it",
                ),
                None if register.is_none() && machine.classes[class].is_pseudo => {
                    self.error(span, "a pseudo class holds no variables".to_owned(), "choose another class")
                }
                None => _ = self.classes.insert(name.into_owned(), class),
            }
        }
    }

    /// The registers among `operands`, taken out, with their names as the text of a `live out`.
    pub(super) fn take_registers(&mut self, operands: &mut Vec<Operand>) -> (Vec<Operand>, Text) {
        let (function, mut names) = (&self.out.builder, Vec::new());
        let is_register = |operand: &mut Operand| {
            let name =
                operand.name().map(|var| function.spelling(var).to_string()).filter(|name| !names.contains(name));
            let name = name.filter(|name| {
                function.signature().machine.as_ref().is_some_and(|machine| machine.register(name).is_some())
            });
            name.map(|name| names.push(name)).is_some()
        };
        (operands.extract_if(.., is_register).collect(), self.out.builder.add_text(&names.join(" ")))
    }

    /// A name has the class that it is declared with, or else that of what it is a version of, or else the first.
    pub(super) fn assign_classes(&mut self) {
        let Some(machine) = self.machine() else { return };
        let types: Vec<_> = machine.classes.iter().map(|class| self.out.builder.add_type(&class.name)).collect();
        let registers =
            machine.registers.iter().map(|register| self.out.variable(register.name.clone().into())).collect();
        let (builder, places) = (
            &mut self.out.builder,
            rustc_hash::FxHashMap::from_iter(machine.registers.iter().map(|it| it.name.as_str()).zip(0..)),
        );
        builder.signature_mut().registers = registers;
        for var in builder.names() {
            let (name, register) =
                (builder.spelling(var).to_string(), places.get(builder.text(builder.family(var))).copied());
            let declared = std::iter::successors(Some(&*name), |name| without_version(name))
                .find_map(|stem| self.classes.get(stem).copied());
            builder.declare(
                var,
                Some(types[register.map(|index: usize| machine.registers[index].class).or(declared).unwrap_or(0)]),
            );
            register.inspect(|&index| builder.set_register(var, index));
        }
    }
}

pub(in crate::tac) fn without_version(name: &str) -> Option<&str> {
    name.rsplit_once('.')
        .filter(|(stem, digits)| !stem.is_empty() && digits.parse::<u32>().is_ok())
        .map(|(stem, _)| stem)
}

/// Reports names that stand where their class cannot.
pub(in crate::tac) fn check_classes(function: &Function, report: &mut Report) {
    for inst in function.blocks().iter().flat_map(|&block| function.insts(block)).map(|inst| function.inst(inst)) {
        if let Some((message, hint)) = misfit(function, inst) {
            report.add(Diagnostic::error(inst.span, message).hint(hint));
        }
    }
}

fn misfit(function: &Function, inst: Instruction) -> Option<(String, &'static str)> {
    let name = |var| quote(&function.spelling(var).to_string());
    let name_at = |operand: usize| inst.operands[operand].name();
    // Pairs of names that are to be one place.
    let mut pairs: Vec<(Option<Var>, Var)> = function
        .constraints(inst)
        .into_iter()
        .map(|constraint| match constraint {
            Constraint::Use { operand, register } => (name_at(operand), register),
            Constraint::Def { def, register } => (Some(inst.defs[def]), register),
            Constraint::Tie { def, operand } => (name_at(operand), inst.defs[def]),
        })
        .collect();
    let fixed = pairs.iter().filter(|(_, home)| function.is_register(*home) && function.is_pseudo(*home)).count();
    let passes_on =
        inst.op == Op::Phi || inst.op == Op::Copy && inst.defs.len() == 1 && function.is_pseudo(inst.defs[0]);
    pairs.extend((0..inst.operands.len()).filter(|_| passes_on).map(|operand| (name_at(operand), inst.defs[0])));
    for (var, home) in
        pairs.into_iter().filter_map(|(var, home)| Some((var.filter(|&var| name(var) != "`undef`")?, home)))
    {
        let is_other_register = function.register(var).map(|(_, it)| it) != function.register(home).map(|(_, it)| it);
        if function.name(var).ty != function.name(home).ty || function.is_pseudo(home) && is_other_register {
            return Some((
                format!("{} is not of the class of {}, whose place it takes here", name(var), name(home)),
                "declare both in one class, or copy it first",
            ));
        } else if function.keeps_name(home) && (var != home || inst.op == Op::Phi) {
            return Some((
                format!("{} keeps its name, so it has no versions and no phi", name(home)),
                "write the register itself",
            ));
        }
    }
    let pseudo: Vec<Var> = inst
        .defs
        .iter()
        .copied()
        .chain(inst.uses().map(|(_, var)| var))
        .filter(|&var| function.is_pseudo(var))
        .collect();
    let message = || format!("{} is a pseudo register, which holds no value", name(pseudo[0]));
    (!passes_on && pseudo.len() > fixed).then(|| (message(), "only the effects of an instruction may mention it"))
}
