//! From the syntax tree to labels and statements of one operation each.

mod control;
mod edges;
mod machine;
mod names;
mod value;

use phiscope_ir::{Function, Op, Operand, Span, Text, Var};
use rustc_hash::{FxHashMap, FxHashSet};

use super::ast::{Body, Expr, ExprKind, Jump, Stmt, StmtKind, Unit};
use crate::Event;
use crate::assemble::{Assembler, Draft, LabelKind, Operands, Shadows, Statement, Target};
use crate::diagnostic::{Diagnostic, quote};
use crate::graph::Word;
pub(super) use machine::{check_classes, without_version};
use names::Names;

struct Lowerer<'s, 'r> {
    out: Assembler<'s, 'r>,
    names: Names<'s, 'r>,
    /// Where `break` and `continue` lead, innermost last.
    breaks: Vec<Target>,
    continues: Vec<Target>,
    live_out: Vec<(Vec<Operand>, Span)>,
    /// `get` is a keyword only in a function that has a `set`.
    shadows: Option<Shadows>,
    /// The register class that each name is declared with.
    classes: FxHashMap<String, usize>,
}

/// `words` gives every name that the function's text has.
pub(super) fn function<'s, 'r>(
    unit: Unit<'s>,
    words: &'r dyn Fn() -> FxHashSet<&'s str>,
    out: Assembler<'s, 'r>,
    rule: Operands,
) -> (Function, Vec<Event>) {
    let (breaks, continues, live_out, classes) = Default::default();
    let mut lowerer = Lowerer { out, names: Names::new(words), breaks, continues, live_out, shadows: None, classes };
    if let Some((name, span, params)) = unit.heading {
        lowerer.out.declare_function(name, span);
        for (param, span) in params {
            lowerer.out.add_param(param.clone(), span);
            lowerer.variable(param);
        }
    }
    if unit.body.iter().any(|stmt| matches!(stmt.kind, StmtKind::Set(..))) {
        let mut alike: Vec<&str> = words().into_iter().filter(|word| word.contains(".shadow")).collect();
        alike.sort_unstable();
        alike.into_iter().for_each(|word| _ = lowerer.variable(word.into()));
        lowerer.shadows = Some(Shadows::default());
    }
    if unit.body.iter().any(|stmt| matches!(stmt.kind, StmtKind::Edges(..))) {
        lowerer.out.builder.signature_mut().is_edge_list = true;
        lowerer.graph(unit.body);
    } else {
        lowerer.statements(unit.body);
    }
    lowerer.out.place_exit();
    let mut drafts = lowerer.out.split();
    lowerer.shadows.iter_mut().for_each(|shadows| shadows.form_phis(&mut drafts, &mut lowerer.out.builder));
    lowerer.use_at_exits(&mut drafts);
    lowerer.assign_classes();
    lowerer.out.finish(drafts, rule)
}

impl<'s> Lowerer<'s, '_> {
    fn statements(&mut self, body: Body<'s>) {
        body.into_iter().for_each(|stmt| self.statement(stmt));
    }

    fn statement(&mut self, Stmt { kind, span }: Stmt<'s>) {
        match kind {
            StmtKind::Label((name, _)) => self.out.place_label(name, LabelKind::Named, span),
            StmtKind::LineNumber((name, _)) => self.out.place_label(name, LabelKind::LineNumber, span),
            StmtKind::Evaluate(ref expr) if let Some(name) = got(expr).filter(|_| self.shadows.is_some()) => {
                let var = self.variable(name.clone());
                let shadow = self.shadow(var);
                self.out.push(Statement::new(Op::Copy, &[var], &[Operand::Name(shadow)], span));
            }
            StmtKind::Evaluate(expr) => self.evaluate(expr),
            StmtKind::Set((name, _), value) => {
                let (var, value) = (self.variable(name), self.value(value));
                let shadow = self.shadow(var);
                self.out.push(Statement::new(Op::Copy, &[shadow], &[value], span));
            }
            StmtKind::Parameters(names) => {
                for (name, span) in names {
                    let def = self.variable(name);
                    self.out.push(Statement { is_parameter: true, ..Statement::new(Op::Phi, &[def], &[], span) });
                }
            }
            StmtKind::AlsoTo(statement, exit) => match statement.kind {
                StmtKind::Return(value) => {
                    let (operands, exit) = (self.values(value.into_iter().collect()), self.target(exit));
                    self.terminate(Op::Return, &operands, vec![exit], span);
                }
                StmtKind::Goto(jump) => self.jump(Op::Jump, vec![jump, exit], span),
                _ => unreachable!("the parser lets only those two go on"),
            },
            StmtKind::Parallel(names, values) => self.parallel(names, values, span),
            StmtKind::Phi(name, values, sources) => {
                let (def, operands) = (self.variable(name.0), self.values(values));
                let targets = sources.into_iter().map(|to| self.target(Jump::to(to))).collect();
                self.out.push(Statement { targets, ..Statement::new(Op::Phi, &[def], &operands, span) });
            }
            StmtKind::Assembly(assembly) => self.assembly(*assembly, span),
            StmtKind::Class(class, names) => self.declare_class(class, names),
            StmtKind::Declare(name) => self.declare(name),
            StmtKind::Print(values) => self.effect(Op::Print, values, span),
            StmtKind::Use(values) => {
                let mut names = Vec::new();
                values.into_iter().for_each(|value| mentioned(value, &mut names));
                if !names.is_empty() {
                    self.effect(Op::Use, names, span);
                }
            }
            StmtKind::LiveOut(names) => {
                let operands = self.values(names.into_iter().map(Expr::name).collect());
                self.live_out.push((operands, span));
            }
            StmtKind::Return(value) => self.effect(Op::Return, value.into_iter().collect(), span),
            StmtKind::Goto(jump) => self.jump(Op::Jump, vec![jump], span),
            StmtKind::Branch(jumps) => self.jump(Op::Branch, jumps, span),
            StmtKind::Table(subject, cases, default) => self.table(subject, cases, default, span),
            StmtKind::If(arms, otherwise) => self.conditional(arms, otherwise, span),
            StmtKind::Loop(parts) => self.repeat(*parts, span),
            StmtKind::Switch(subject, body) => self.switch(subject, body, span),
            StmtKind::Case(_) => self.error(span, "this `case` is not directly in a `switch`", "move it there"),
            StmtKind::Break | StmtKind::Continue => {
                if let Some(target) = self.leave(&kind, span) {
                    self.terminate(Op::Jump, &[], vec![target], span);
                }
            }
            StmtKind::Scope(body) => self.scoped(|lowerer| lowerer.statements(body)),
            StmtKind::Edges(..) => {
                self.error(span, "an edge list cannot stand inside a statement", "move it to the top level")
            }
            StmtKind::Inside(..) => {
                self.error(span, "`defs` and `uses` go with an edge list", "write `x = ?` or `use x` in the block");
            }
        }
    }

    fn shadow(&mut self, var: Var) -> Var {
        self.shadows.get_or_insert_default().of(var, &mut self.out)
    }

    fn error(&mut self, span: Span, message: impl Into<String>, hint: &str) {
        self.out.report.add(Diagnostic::error(span, message).hint(hint));
    }

    fn target(&mut self, Jump { to: (name, span), weight, arguments }: Jump<'s>) -> Target {
        let (first, values) = (self.out.arguments.len(), self.values(arguments));
        self.out.arguments.extend(values);
        Target {
            weight,
            arguments: (first..self.out.arguments.len()).into(),
            ..Target::new(self.out.label(name), span)
        }
    }

    fn jump(&mut self, op: Op, jumps: Vec<Jump<'s>>, span: Span) {
        let targets = jumps.into_iter().map(|jump| self.target(jump)).collect();
        self.terminate(op, &[], targets, span);
    }

    fn terminate(&mut self, op: Op, operands: &[Operand], targets: Vec<Target>, span: Span) {
        self.out.push(Statement { targets, ..Statement::new(op, &[], operands, span) });
    }

    fn effect(&mut self, op: Op, values: Vec<Expr<'s>>, span: Span) {
        let operands = self.values(values);
        self.out.push(Statement::new(op, &[], &operands, span));
    }

    fn parallel(&mut self, names: Vec<Word<'s>>, values: Vec<Expr<'s>>, span: Span) {
        let mut seen = FxHashSet::default();
        if let Some((name, span)) = names.iter().find(|(name, _)| !seen.insert(name.clone())) {
            self.error(*span, format!("{} is assigned twice at once", quote(name)), "list each name once");
        }
        let defs: Vec<_> = names.into_iter().map(|(name, _)| self.variable(name)).collect();
        let operands = self.values(values);
        self.out.push(Statement::new(Op::Copy, &defs, &operands, span));
    }

    /// Puts what `live out` lists at the end of each block that leaves the function.
    fn use_at_exits(&mut self, drafts: &mut [Draft]) {
        let Some(&(_, span)) = self.live_out.first() else { return };
        let mut operands: Vec<Operand> = self.live_out.drain(..).flat_map(|(operands, _)| operands).collect();
        let registers = self.take_registers(&mut operands);
        let uses = [(operands, Text::default()), registers];
        for (_, statements) in drafts.iter_mut().filter(|(block, _)| self.out.builder.is_exit(*block)) {
            let returns = statements.last().is_some_and(|last| last.op.is_terminator());
            for (operands, text) in uses.iter().filter(|(operands, _)| !operands.is_empty()) {
                statements.insert(
                    statements.len() - usize::from(returns),
                    Statement { text: *text, ..Statement::new(Op::LiveOut, &[], operands, span) },
                );
            }
        }
    }
}

/// The parts of an expression that a use needs: `... = x + y` uses `x` and `y`, and what it computes is left open.
fn mentioned<'s>(expr: Expr<'s>, parts: &mut Vec<Expr<'s>>) {
    match expr.kind {
        ExprKind::Unknown => {}
        ExprKind::Chain(first, rest) => {
            let operands = std::iter::once(*first).chain(rest.into_iter().map(|(_, operand)| operand));
            operands
                .filter(|operand| !matches!(operand.kind, ExprKind::Int(_)))
                .for_each(|operand| mentioned(operand, parts));
        }
        _ => parts.push(expr),
    }
}

/// `x`, for `x = get`.
fn got<'e, 's>(expr: &'e Expr<'s>) -> Option<&'e std::borrow::Cow<'s, str>> {
    let ExprKind::Assign { sides, op: None, .. } = &expr.kind else { return None };
    match [&sides[0].kind, &sides[1].kind] {
        [ExprKind::Name(name), ExprKind::Name(word)] if word == "get" => Some(name),
        _ => None,
    }
}
