//! Judging a student's SSA form of a program, whatever names they chose.
//!
//! `matching` lines the answer up with the original and finds which variable each phi is for. `uses` walks back from
//! each use to see that its name is the definition that reaches it. What is left to do here is the form.

mod matching;
mod uses;

use phiscope_engine::{Form, Options, analyze};
use phiscope_ir::{Block, Span, Var};
use phiscope_syntax::{Diagnostic, Program};
use rustc_hash::FxHashSet;

use super::{Oracle, paths};
use crate::text::say;
use crate::{Piece, Story, Telling, refused};
use matching::Matching;

/// Those that follow are mostly echoes of the first.
const PROBLEM_LIMIT: usize = 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ProblemKind {
    DifferentProgram,
    AssignedTwice,
    MissingPhi,
    NeedlessPhi,
    WrongOperand,
    WrongDefinition,
}

impl ProblemKind {
    pub fn id(self) -> &'static str {
        match self {
            ProblemKind::DifferentProgram => "different-program",
            ProblemKind::AssignedTwice => "assigned-twice",
            ProblemKind::MissingPhi => "missing-phi",
            ProblemKind::NeedlessPhi => "needless-phi",
            ProblemKind::WrongOperand => "wrong-operand",
            ProblemKind::WrongDefinition => "wrong-definition",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Problem {
    pub kind: ProblemKind,
    /// In the answer.
    pub span: Span,
    /// It points into the original's graph.
    pub telling: Telling,
    pub path: Vec<Block>,
}

#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// In the order of the answer's lines.
    pub problems: Vec<Problem>,
    /// The forms that have just the answer's phis, if it is in SSA form at all.
    pub forms: Vec<Form>,
}

struct Checker<'a> {
    oracle: Oracle<'a>,
    matching: Matching<'a>,
    problems: Vec<Problem>,
    missing: FxHashSet<(Block, Var)>,
}

/// Judges the function of `answer` that has the name of the one in `story`, which has no passes. With no form, any will do.
pub fn check(story: &Story, answer: &Program, form: Option<Form>) -> Result<Report, Diagnostic> {
    let (oracle, signature) = (Oracle::new(story, 0), story.input.signature());
    if signature.has_slots {
        return Err(Diagnostic::error(
            Span::default(),
            "LLVM IR is in SSA form already, so there is no answer to check",
        )
        .hint("use three-address code or Bril"));
    }
    let function = answer.find(&signature.name).map(|index| &answer.functions()[index]);
    let lined_up = function
        .ok_or((Span::default(), format!("it has no function {}", signature.name)))
        .and_then(|function| Matching::new(&oracle, function));
    let matching = match lined_up {
        Ok(matching) => matching,
        Err((span, reason)) => {
            let telling = Telling::new(
                None,
                say!(story, "This is a different program: {0}. An answer changes only names and φs.", reason),
            );
            return Ok(Report {
                problems: vec![Problem { kind: ProblemKind::DifferentProgram, span, telling, path: Vec::new() }],
                forms: Vec::new(),
            });
        }
    };
    let mut checker = Checker { oracle, matching, problems: Vec::new(), missing: FxHashSet::default() };
    checker.check_uses();
    let (is_ssa, mut forms) = (checker.problems.is_empty(), Vec::new());
    for &each in Form::ALL {
        let mut options = Options::default();
        options.form = Some(each);
        let facts = analyze(&story.input, options).map_err(refused)?;
        let wanted = story
            .input
            .blocks()
            .iter()
            .zip(facts)
            .flat_map(|(&block, facts)| facts.phis.into_iter().map(move |var| (block, var)));
        let fits = checker.check_form(each, wanted.collect(), form == Some(each));
        forms.extend((fits && is_ssa).then_some(each));
    }
    let mut problems = checker.problems;
    problems.sort_by_key(|problem| problem.span);
    Ok(Report { problems, forms })
}

impl Checker<'_> {
    fn is_full(&self) -> bool {
        self.problems.len() >= PROBLEM_LIMIT
    }

    fn report(&mut self, kind: ProblemKind, span: Span, opening: Vec<Piece>, mut telling: Telling) {
        let (function, focus) = (self.oracle.function, &telling.focus);
        let start = focus.edges.first().map(|&edge| function.edge(edge).from).or(focus.block);
        let path = start.map_or(Vec::new(), |start| paths::blocks(function, start, &focus.edges));
        telling.sentence = [opening, telling.sentence].concat();
        self.problems.push(Problem { kind, span, telling, path });
    }

    fn report_missing(&mut self, block: Block, var: Var, form: Option<Form>) {
        if !self.is_full() && self.missing.insert((block, var)) {
            let asker = form.map_or("it needs".to_owned(), |form| format!("{} form has", form.id()));
            let opening = say!(self.oracle.story, "{0} lacks the φ for {1} that {2}. ", block, var, asker);
            self.report(
                ProblemKind::MissingPhi,
                self.matching.span_of(block),
                opening,
                self.oracle.meeting(block, var).1,
            );
        }
    }

    /// Whether the answer has just the phis that are `wanted`.
    fn check_form(&mut self, form: Form, wanted: Vec<(Block, Var)>, reports: bool) -> bool {
        let (mut unmet, mut fits): (FxHashSet<_>, _) = (wanted.iter().copied().collect(), true);
        for (block, phi, var) in self.matching.new_phis.clone() {
            if unmet.remove(&(block, var)) {
                continue;
            }
            fits = false;
            if reports && !self.is_full() {
                let (story, (meet, telling)) = (self.oracle.story, self.oracle.meeting(block, var));
                let telling = match meet {
                    true if wanted.contains(&(block, var)) => {
                        Telling { sentence: say!(story, "One is enough."), ..telling }
                    }
                    true => self.oracle.live(block, var, true),
                    false => telling,
                };
                let opening = say!(story, "This φ for {1} in {0} is needless in {2} form. ", block, var, form.id());
                self.report(ProblemKind::NeedlessPhi, self.matching.answer.inst(phi).span, opening, telling);
            }
        }
        wanted
            .into_iter()
            .filter(|each| reports && unmet.contains(each))
            .for_each(|(block, var)| self.report_missing(block, var, Some(form)));
        fits && unmet.is_empty()
    }
}

/// What to say of a right answer that is in the forms with these ids.
pub fn praise(forms: &[&str]) -> String {
    match forms {
        [] => "Correct: this is an SSA form of the program, though its φs are not just those of any one named form."
            .to_owned(),
        [only] => format!("Correct: this is the program's {only} SSA form."),
        [others @ .., last] => format!("Correct: this is the program's {} and {last} SSA form.", others.join(", ")),
    }
}
