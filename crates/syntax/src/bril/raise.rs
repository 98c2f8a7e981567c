//! From our instructions to Bril's, in either spelling of SSA.

use std::borrow::Cow;

use cranelift_entity::SecondaryMap;
use phiscope_ir::{Block, Function, Inst, Instruction, Op, Operand, Span, Type, Var};
use rustc_hash::{FxHashMap, FxHashSet};

use super::lower::UNDEFINED;
use super::{Line, Listing, opcode};
use crate::Notation;

struct Raiser<'f> {
    function: &'f Function,
    notation: Notation,
    assignments: SecondaryMap<Var, u32>,
    types: SecondaryMap<Var, Option<Type>>,
    taken: FxHashSet<String>,
    /// The `undef`s that go at the top, and their names by what they stand for.
    undefs: Vec<Line<'f>>,
    undefined: FxHashMap<(Option<Var>, Option<Type>), String>,
    /// The shadows of phis that cannot use their own name, because something else assigns it too.
    aliases: FxHashMap<Inst, String>,
}

pub(super) fn listing(function: &Function, notation: Notation) -> Listing<'_> {
    let signature = function.signature();
    let (taken, undefs, undefined, aliases) = Default::default();
    let assignments = function.definition_counts();
    let types = phi_types(function, &assignments);
    let mut raiser = Raiser { function, notation, assignments, types, taken, undefs, undefined, aliases };

    let mut lines = Vec::new();
    function
        .blocks()
        .iter()
        .filter(|&&block| !function.is_added_exit(block))
        .for_each(|&block| raiser.block(block, &mut lines));
    lines.splice(1..1, std::mem::take(&mut raiser.undefs));
    let params = signature.params.iter();
    Listing {
        name: signature.name.as_str().into(),
        params: params
            .map(|&param| ((raiser.name(param), Span::default()), raiser.ty(function.name(param).ty)))
            .collect(),
        returns: raiser.ty(signature.returns),
        span: signature.span,
        lines,
    }
}

/// Each name's type. A variable may change its type, so a new phi takes the type of a value that reaches it.
fn phi_types(function: &Function, assignments: &SecondaryMap<Var, u32>) -> SecondaryMap<Var, Option<Type>> {
    let mut types = SecondaryMap::new();
    let mut feeds: FxHashMap<Var, Vec<Var>> = FxHashMap::default();
    let mut open = FxHashSet::default();
    for phi in function.blocks().iter().flat_map(|&block| function.phis(block)).map(|phi| function.inst(phi)) {
        if phi.span.is_empty() {
            open.insert(phi.defs[0]);
            phi.uses().for_each(|(_, var)| feeds.entry(var).or_default().push(phi.defs[0]));
        }
    }
    function.names().for_each(|var| types[var] = function.name(var).ty);
    let has_value = |var: Var| function.name(var).version != Some(0) || assignments[var] > 0;
    let mut known: Vec<Var> = function.names().filter(|&var| !open.contains(&var) && has_value(var)).collect();
    while let Some(var) = known.pop() {
        for phi in feeds.remove(&var).unwrap_or_default().into_iter().filter(|phi| open.remove(phi)) {
            types[phi] = types[var];
            known.push(phi);
        }
    }
    types
}

impl<'f> Raiser<'f> {
    fn name(&self, var: Var) -> Cow<'f, str> {
        self.function.spelling(var).to_string().into()
    }

    fn ty(&self, ty: Option<Type>) -> Option<Cow<'f, str>> {
        ty.map(|ty| self.function.type_name(ty).into())
    }

    fn fresh(&mut self, stem: &str) -> String {
        if self.taken.is_empty() {
            self.taken = self.function.names().map(|var| self.function.spelling(var).to_string()).collect();
        }
        let mut name = format!("{stem}.{}", self.taken.len());
        while !self.taken.insert(name.clone()) {
            name.push('_');
        }
        name
    }

    fn is_missing(&self, operand: Operand) -> bool {
        operand.name().is_none_or(|var| self.function.name(var).version == Some(0) && self.assignments[var] == 0)
    }

    /// An operand's name. A value that nothing assigns gets an `undef` at the top.
    fn argument(&mut self, operand: Operand, ty: Option<Type>) -> Cow<'f, str> {
        if let Some(var) = operand.name().filter(|_| !self.is_missing(operand)) {
            return self.name(var);
        }
        let key = (operand.name(), operand.name().map_or(ty, |var| self.types[var]));
        if !self.undefined.contains_key(&key) {
            let name = key.0.map(|var| self.name(var).into_owned()).unwrap_or_else(|| self.fresh("undef"));
            let (dest, ty) = (Some(name.clone().into()), self.ty(key.1).or(Some("int".into())));
            self.undefs.push(Line { op: "undef".into(), dest, ty, ..Line::default() });
            self.undefined.insert(key, name);
        }
        self.undefined[&key].clone().into()
    }

    fn shadow(&mut self, phi: Inst) -> Cow<'f, str> {
        let def = self.function.inst(phi).defs[0];
        if self.assignments[def] == 1 {
            return self.name(def);
        }
        if !self.aliases.contains_key(&phi) {
            let alias = self.fresh(&self.name(def));
            self.aliases.insert(phi, alias);
        }
        self.aliases[&phi].clone().into()
    }

    fn block(&mut self, block: Block, lines: &mut Vec<Line<'f>>) {
        let function = self.function;
        let comment = function.text(function.block(block).comment);
        lines.push(Line { label: Some(function.block_name(block).into()), comment, ..Line::default() });
        let mut copies = Vec::new();
        for phi in function.phis(block) {
            let inst = function.inst(phi);
            let line = Line {
                ty: self.ty(self.types[inst.defs[0]].filter(|_| inst.span.is_empty()).or(inst.ty)),
                ..self.start(inst)
            };
            if self.notation == Notation::Phi {
                lines.push(self.phi(block, inst, line));
                continue;
            }
            let shadow = Some(self.shadow(phi));
            if shadow != line.dest {
                let args = shadow.iter().cloned().collect();
                copies.push(Line {
                    op: "id".into(),
                    dest: line.dest.clone(),
                    ty: line.ty.clone(),
                    args,
                    ..Line::default()
                });
            }
            lines.push(Line { op: "get".into(), dest: shadow, ..line });
        }
        lines.append(&mut copies);
        let terminator = function.terminator(block);
        for &inst in function.places(block).iter().filter(|&&inst| Some(inst) != terminator) {
            match function.text(function.inst(inst).comment) {
                "" if function.is_removed(inst) => {}
                comment if function.is_removed(inst) => lines.push(Line { comment, ..Line::default() }),
                _ => lines.push(self.instruction(block, function.inst(inst))),
            }
        }
        if self.notation == Notation::SetGet {
            self.sets(block, lines);
        }
        lines.extend(terminator.map(|inst| self.instruction(block, function.inst(inst))));
    }

    fn start(&self, inst: Instruction) -> Line<'f> {
        let (dest, comment) = (inst.defs.first().map(|&def| self.name(def)), self.function.text(inst.comment));
        Line { op: opcode(inst).into(), dest, ty: self.ty(inst.ty), comment, ..Line::default() }
    }

    /// Bril names an operand by its block, so the two edges of a doubled branch share one.
    fn phi(&mut self, block: Block, inst: Instruction, mut line: Line<'f>) -> Line<'f> {
        for (&edge, &operand) in self.function.incoming(block).iter().zip(inst.operands) {
            let source = self.function.block_name(self.function.edge(edge).from);
            if line.labels.last().is_none_or(|last| last != source) {
                line.labels.push(source.into());
                line.args.push(if self.is_missing(operand) { UNDEFINED.into() } else { self.argument(operand, None) });
            }
        }
        line
    }

    fn sets(&mut self, block: Block, lines: &mut Vec<Line<'f>>) {
        let function = self.function;
        let mut edges: Vec<_> = function.arms(block).iter().map(|&edge| function.edge(edge)).collect();
        edges.dedup_by_key(|edge| edge.to);
        for (edge, phi) in edges.into_iter().flat_map(|edge| function.phis(edge.to).map(move |phi| (edge, phi))) {
            let inst = function.inst(phi);
            let args = vec![self.shadow(phi), self.argument(inst.operands[edge.position as usize], inst.ty)];
            lines.push(Line { op: "set".into(), args, ..Line::default() });
        }
    }

    fn instruction(&mut self, block: Block, inst: Instruction) -> Line<'f> {
        let (function, mut line) = (self.function, self.start(inst));
        match &*line.op {
            "const" => line.value = Some(inst.operands[0]),
            "undef" => {}
            _ => line.args = inst.operands.iter().map(|&operand| self.argument(operand, None)).collect(),
        }
        if inst.op == Op::Call {
            line.funcs.push(function.text(inst.text).into());
        }
        if inst.op.is_terminator() {
            line.labels =
                function.arms(block).iter().map(|&edge| function.block_name(function.edge(edge).to).into()).collect();
        }
        line
    }
}
