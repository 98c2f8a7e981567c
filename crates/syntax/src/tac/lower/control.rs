//! Lowering branches and loops to jumps between marks.

use phiscope_ir::{Binary, Op, Operand, Span, Unary};
use rustc_hash::FxHashSet;

use super::Lowerer;
use crate::assemble::Target;
use crate::tac::ast::{Body, Expr, ExprKind, Jump, Loop, Stmt, StmtKind};
use crate::{Construct, Role};

impl<'s> Lowerer<'s, '_> {
    /// Ends the block with a jump to `yes` if `test` holds, and to `no` if not.
    pub(super) fn branch(&mut self, test: Expr<'s>, yes: Target, no: Target, span: Span) {
        self.branch_on(test, true, yes, no, span);
    }

    /// Goes to `yes` if `test` comes out as `sense`. That edge is always the first, so successors keep source order.
    fn branch_on(&mut self, test: Expr<'s>, sense: bool, yes: Target, no: Target, span: Span) {
        let (op, operands) = match test.kind {
            ExprKind::Unknown => (Op::Branch, vec![]),
            ExprKind::Unary(Unary::Not, inner) => return self.branch_on(*inner, !sense, yes, no, span),
            ExprKind::Logic(op, operands) => {
                self.out.announce(if op == Binary::And { Construct::And } else { Construct::Or }, test.span);
                let (all_needed, last) = ((op == Binary::And) == sense, operands.len() - 1);
                for (index, operand) in operands.into_iter().enumerate() {
                    let (next, span) = (self.out.mark(Role::Operand), operand.span);
                    let (yes, no) = if index == last {
                        (yes, no)
                    } else if all_needed {
                        (next, no)
                    } else {
                        (yes, next)
                    };
                    self.branch_on(operand, sense, yes, no, span);
                    self.out.place(next);
                }
                return;
            }
            ExprKind::Chain(first, rest) if let Some(negated) = rest.last().and_then(|(op, _)| op.negated()) => {
                let (op, operands) = self.chain(*first, rest);
                (Op::If(Some(if sense { op } else { negated })), operands.to_vec())
            }
            _ if sense => (Op::If(None), vec![self.value(test)]),
            _ => (Op::If(Some(Binary::Eq)), vec![self.value(test), Operand::Int(0)]),
        };
        self.terminate(op, &operands, vec![yes, no], span);
    }

    /// Where `break` or `continue` leads.
    pub(super) fn leave(&mut self, kind: &StmtKind, span: Span) -> Option<Target> {
        let (construct, word, targets) = match kind {
            StmtKind::Break => (Construct::Break, "break", &self.breaks),
            _ => (Construct::Continue, "continue", &self.continues),
        };
        let target = targets.last().copied();
        match target {
            Some(_) => self.out.announce(construct, span),
            None => self.error(span, format!("`{word}` stands outside any loop"), "use `goto` to jump to a label"),
        }
        target
    }

    /// An arm that only jumps needs no block: the branch leads straight to its target.
    fn shortcut(&mut self, arm: &Body<'s>) -> Option<Target> {
        match &arm[..] {
            [Stmt { kind: StmtKind::Goto(jump), .. }] => Some(self.target(jump.clone())),
            [Stmt { kind: kind @ (StmtKind::Break | StmtKind::Continue), span }] => self.leave(kind, *span),
            _ => None,
        }
    }

    pub(super) fn conditional(
        &mut self,
        arms: Vec<(Expr<'s>, Span, Body<'s>)>,
        otherwise: Option<Body<'s>>,
        span: Span,
    ) {
        let only_jumps = |arm: &Body| matches!(arm[..], [Stmt { kind: StmtKind::Goto(_), .. }]);
        let plain = arms.len() == 1 && only_jumps(&arms[0].2) && otherwise.as_ref().is_none_or(only_jumps);
        if !plain {
            self.out.announce(Construct::If, span);
        }
        let has_body = arms.iter().any(|(_, _, arm)| {
            !matches!(arm[..], [Stmt { kind: StmtKind::Goto(_) | StmtKind::Break | StmtKind::Continue, .. }])
        });
        let join = self.out.mark(if has_body { Role::Join } else { Role::Next });
        let skip_to = otherwise.as_ref().map_or(Some(join), |arm| self.shortcut(arm));
        let last = arms.len() - 1;
        for (index, (test, head, arm)) in arms.into_iter().enumerate() {
            let (direct, then, next) = (self.shortcut(&arm), self.out.mark(Role::Then), self.out.mark(Role::Else));
            let no = skip_to.filter(|_| index == last);
            self.branch(test, direct.unwrap_or(then), no.unwrap_or(next), if plain { span } else { head });
            if direct.is_none() {
                self.out.place(then);
                self.scoped(|lowerer| lowerer.statements(arm));
                if no.is_none() {
                    self.out.close(Op::Jump, &[join]);
                }
            }
            self.out.place(next);
        }
        if let (Some(arm), None) = (otherwise, skip_to) {
            self.scoped(|lowerer| lowerer.statements(arm));
        }
        self.out.place(join);
    }

    pub(super) fn repeat(&mut self, Loop { construct, start, test, step, body }: Loop<'s>, span: Span) {
        self.out.announce(construct, span);
        let [head, inside, again, exit] =
            [Role::Test, Role::Body, Role::Step, Role::Exit].map(|role| self.out.mark(role));
        self.scoped(|lowerer| {
            lowerer.statements(start);
            let test = test.filter(|test| match &test.kind {
                ExprKind::Int(value) => *value == 0,
                ExprKind::Name(name) => lowerer.truth(name) != Some(true),
                _ => true,
            });
            let top = if test.is_some() && construct != Construct::DoWhile { head } else { inside };
            let (before, after) = if construct == Construct::DoWhile { (None, test) } else { (test, None) };
            if let Some(test) = before {
                lowerer.out.place(head);
                let span = test.span;
                lowerer.branch(test, inside, exit, span);
            }
            lowerer.out.place(inside);
            let next = if after.is_some() {
                head
            } else if step.is_empty() {
                top
            } else {
                again
            };
            lowerer.breaks.push(exit);
            lowerer.continues.push(next);
            lowerer.scoped(|lowerer| lowerer.statements(body));
            lowerer.breaks.pop();
            lowerer.continues.pop();
            lowerer.out.place(again);
            lowerer.statements(step);
            match after {
                Some(test) => {
                    lowerer.out.place(head);
                    let span = test.span;
                    lowerer.branch(test, inside, exit, span);
                }
                None => lowerer.out.close(Op::Jump, &[top]),
            }
        });
        self.out.place(exit);
    }

    pub(super) fn table(
        &mut self,
        subject: Expr<'s>,
        cases: Vec<(i64, Jump<'s>)>,
        default: Option<Jump<'s>>,
        span: Span,
    ) {
        let cases = cases.into_iter().map(|(value, jump)| (value, self.target(jump))).collect();
        let next = self.out.mark(Role::Next);
        let default = default.map_or(next, |jump| self.target(jump));
        self.dispatch(subject, cases, default, span);
        self.out.place(next);
    }

    fn dispatch(&mut self, subject: Expr<'s>, cases: Vec<(i64, Target)>, default: Target, span: Span) {
        let mut seen = FxHashSet::default();
        if let Some((value, _)) = cases.iter().find(|(value, _)| !seen.insert(*value)) {
            self.error(span, format!("this switch has two cases for {value}"), "keep one of them");
        }
        let values = cases.iter().map(|&(value, _)| Operand::Int(value));
        let operands: Vec<Operand> = std::iter::once(self.value(subject)).chain(values).collect();
        self.terminate(
            Op::Switch,
            &operands,
            cases.into_iter().map(|(_, target)| target).chain([default]).collect(),
            span,
        );
    }

    pub(super) fn switch(&mut self, subject: Expr<'s>, body: Body<'s>, span: Span) {
        self.out.announce(Construct::Switch, span);
        let exit = self.out.mark(Role::Join);
        let (mut marks, mut cases, mut default) = (Vec::new(), Vec::new(), None);
        for stmt in &body {
            match &stmt.kind {
                StmtKind::Case(value) => cases.push((*value, *marks.push_mut(self.out.mark(Role::Case)))),
                StmtKind::Label((name, _)) if name == "default" => {
                    let mark = *marks.push_mut(self.out.mark(Role::Case));
                    if default.replace(mark).is_some() {
                        self.error(stmt.span, "this switch has two defaults", "keep one of them");
                    }
                }
                _ => {}
            }
        }
        let head = Span { end: subject.span.end, ..span };
        self.dispatch(subject, cases, default.unwrap_or(exit), head);
        self.breaks.push(exit);
        let mut marks = marks.into_iter();
        self.scoped(|lowerer| {
            for stmt in body {
                let is_case = matches!(&stmt.kind, StmtKind::Case(_))
                    || matches!(&stmt.kind, StmtKind::Label((name, _)) if name == "default");
                match is_case.then(|| marks.next()).flatten() {
                    Some(mark) => lowerer.out.place(mark),
                    None => lowerer.statement(stmt),
                }
            }
        });
        self.breaks.pop();
        self.out.place(exit);
    }
}
