//! `phiscope check`.

use std::io::{self, Write};

use phiscope_engine::Form;
use phiscope_story::classroom::{self, ProblemKind};
use phiscope_story::{Request, Story, plain};
use phiscope_syntax::Diagnostic;
use serde::Serialize;

use crate::arguments::Check;
use crate::input::Input;
use crate::{Failure, Outcome};

#[derive(Serialize)]
struct Verdict {
    correct: bool,
    forms: Vec<&'static str>,
    problems: Vec<Problem>,
}

#[derive(Serialize)]
struct Problem {
    kind: &'static str,
    function: Option<String>,
    line: usize,
    message: String,
    path: Vec<String>,
}

pub(crate) fn check(Check { original, answer, form, reading, json }: &Check, out: &mut dyn Write) -> Outcome {
    if original.as_os_str() == "-" && original == answer {
        return Err(Failure::Call("only one of the two can be standard input".into()));
    }
    let (original, answer) = (Input::open(original)?, Input::open(answer)?);
    let ((program, chosen), mut request) = (original.parse(reading)?, Request::default());
    request.passes = Some(Vec::new());
    let (mut forms, mut problems) = (Form::ALL.to_vec(), Vec::new());
    let mut add = |kind, function: Option<&str>, Diagnostic { span, message, .. }, path| {
        let line = Diagnostic::error(span, "").line(&answer.text);
        problems.push(Problem { kind, function: function.map(str::to_owned), line, message, path });
    };
    match answer.try_parse(reading, phiscope_syntax::parse_answer)? {
        Err(errors) => errors.into_iter().for_each(|error| add("unreadable", None, error, Vec::new())),
        Ok(given) => {
            for index in chosen {
                let story =
                    Story::new(&original.text, &program, index, &request).map_err(|error| original.fail(&[error]))?;
                let report = classroom::check(&story, &given, *form).map_err(|error| original.fail(&[error]))?;
                forms.retain(|form| report.forms.contains(form));
                for problem in report.problems {
                    let (message, path) =
                        (plain(&problem.telling.sentence), problem.path.iter().map(|&block| story.block_name(block)));
                    add(
                        problem.kind.id(),
                        Some(&story.function().signature().name),
                        Diagnostic::error(problem.span, message),
                        path.collect(),
                    );
                }
            }
            let signatures = given.functions().iter().map(|function| function.signature());
            for extra in
                signatures.filter(|signature| reading.function.is_none() && program.find(&signature.name).is_none())
            {
                let error =
                    Diagnostic::error(extra.span, "This is a different program: the original has no such function.");
                add(ProblemKind::DifferentProgram.id(), Some(&extra.name), error, Vec::new());
            }
        }
    }
    let is_ssa = problems.iter().all(|problem| problem.kind.ends_with("-phi"));
    let verdict = Verdict {
        correct: problems.is_empty(),
        forms: forms.into_iter().filter(|_| is_ssa).map(Form::id).collect(),
        problems,
    };
    if *json {
        serde_json::to_writer(&mut *out, &verdict).map_err(io::Error::from)?;
        writeln!(out)?;
    } else if verdict.correct {
        writeln!(out, "{}", classroom::praise(&verdict.forms))?;
    } else {
        verdict
            .problems
            .iter()
            .try_for_each(|problem| writeln!(out, "line {}: {}: {}", problem.line, problem.kind, problem.message))?;
    }
    out.flush()?;
    if verdict.correct { Ok(()) } else { Err(Failure::Input) }
}
