//! Checking a student's SSA. Mutated answers are labelled by running every path of the answer beside the original.

use std::collections::{BTreeMap, HashSet};

use fastrand::Rng;
use phiscope_engine::Form;
use phiscope_ir::{Function, Inst, Var};
use phiscope_story::classroom::{ProblemKind, Report, check};
use phiscope_syntax::{Diagnostic, Notation};

use crate::random::Sketch;
use crate::support::{benchmarks, examples, parse, printed, read, through};

/// Beside a variable `x.1`, a mutated answer could be read in two ways.
const VARIABLES: [&str; 4] = ["x", "y", "w", "z"];

fn report(original: &str, answer: &str, form: Option<Form>) -> Report {
    check(&through(original, "", "").story, &phiscope_syntax::parse_answer(answer, None, None).unwrap(), form).unwrap()
}

/// The state of a path is which variable's latest value each name holds. Those are few, so all can be visited.
fn is_right(original: &Function, answer: &Function) -> bool {
    let variable = |var: Var| VARIABLES.iter().position(|name| *name == original.spelling(var).to_string()).unwrap();
    let (mut seen, mut reached, mut work) = (HashSet::new(), HashSet::new(), Vec::new());
    let mut candidates: BTreeMap<Inst, Vec<usize>> = BTreeMap::new();
    let on_entry = |name: Var| {
        Some((
            name,
            VARIABLES
                .iter()
                .position(|var| [var.to_string(), format!("{var}.0")].contains(&answer.spelling(name).to_string()))?,
        ))
    };
    let mut stack = vec![answer.entry()];
    while let Some(block) = stack.pop() {
        stack.extend(answer.outgoing(block).iter().map(|&edge| answer.edge(edge).to).filter(|&to| reached.insert(to)));
    }
    reached.insert(answer.entry());
    let defs: Vec<Var> = reached
        .iter()
        .flat_map(|&block| answer.insts(block))
        .flat_map(|inst| answer.inst(inst).defs)
        .copied()
        .collect();
    if defs.iter().collect::<HashSet<_>>().len() < defs.len() {
        return false;
    }
    work.push((0, BTreeMap::from_iter(answer.names().filter(|name| !defs.contains(name)).filter_map(on_entry))));
    while let Some((place, mut holds)) = work.pop() {
        let (block, twin) = (original.blocks()[place], answer.blocks()[place]);
        for (own, other) in
            original.body(block).zip(answer.body(twin)).map(|(own, other)| (original.inst(own), answer.inst(other)))
        {
            if own.uses().zip(other.uses()).any(|((_, var), (_, name))| holds.get(&name) != Some(&variable(var))) {
                return false;
            }
            for (&var, &name) in own.defs.iter().zip(other.defs) {
                holds.retain(|_, held| *held != variable(var));
                holds.insert(name, variable(var));
            }
        }
        for edge in answer.outgoing(twin).iter().map(|&edge| answer.edge(edge)) {
            let mut next = holds.clone();
            for phi in answer.phis(edge.to) {
                let held =
                    answer.inst(phi).operands[edge.position as usize].name().and_then(|name| holds.get(&name)).copied();
                candidates.entry(phi).or_insert((0..4).collect()).retain(|&var| Some(var) == held);
                let Some(&var) = candidates[&phi].first() else { return false };
                next.insert(answer.inst(phi).defs[0], var);
            }
            let state = (answer.blocks().iter().position(|&block| block == edge.to).unwrap(), next);
            work.extend(seen.insert(state.clone()).then_some(state));
        }
    }
    true
}

fn mutate(answer: &str, rng: &mut Rng) -> String {
    let mut words: Vec<String> = answer.split_inclusive([' ', ',', ')', '\n']).map(str::to_owned).collect();
    let name = |word: &str| word.trim_end_matches([' ', ',', ')', '\n']).to_owned();
    let places: Vec<usize> = (0..words.len()).filter(|&place| words[place].starts_with(['w', 'x', 'y', 'z'])).collect();
    let Some((&place, &other)) = rng.choice(&places).zip(rng.choice(&places)) else { return answer.to_owned() };
    let old = name(&words[place]);
    let kin = rng.choice(Vec::from_iter(places.iter().filter(|&&other| words[other][..1] == old[..1]))).unwrap();
    let (new, kind) = (name(&words[if rng.u8(..4) == 0 { other } else { *kin }]), rng.u8(..4));
    if kind == 0 {
        // A definition goes, if it is a phi, and all its uses take another name.
        let lines: Vec<&str> = answer.lines().filter(|line| !line.starts_with(&format!("  {old} = phi"))).collect();
        words = (lines.join("\n") + "\n").split_inclusive([' ', ',', ')', '\n']).map(str::to_owned).collect();
    }
    for (_, word) in words.iter_mut().enumerate().filter(|(at, word)| name(word) == old && (kind < 2 || *at == place)) {
        *word = word.replacen(&old, if kind == 1 && !old.ends_with(".0") { "mine" } else { &new }, 1);
    }
    words.concat()
}

#[test]
fn mutated_answers_are_judged_as_every_path_judges_them() {
    let (mut tally, mut kinds) = ([0, 0], HashSet::new());
    for seed in 0..500 {
        let (source, rng) =
            (printed(&Sketch::new(seed, 7).text().replace("x.1", "w"), "", ""), &mut Rng::with_seed(seed));
        let (run, form) = (through(&source, "", ""), Form::ALL[seed as usize % 4]);
        let answer = printed(&source, "ssa", &format!("form={}", form.id()));
        for answer in (0..12).map(|_| mutate(&answer, rng)) {
            let (program, original) = (parse(&answer), run.story.function());
            let (report, expected) =
                (check(&run.story, &program, None).unwrap(), is_right(original, &program.functions()[0]));
            assert_eq!(report.problems.is_empty(), expected, "seed {seed}\n{source}\n{answer}\n{:?}", report.problems);
            tally[usize::from(expected)] += 1;
            for problem in report.problems {
                assert!(
                    problem
                        .path
                        .windows(2)
                        .all(|pair| original.outgoing(pair[0]).iter().any(|&edge| original.edge(edge).to == pair[1])),
                    "{source}{answer}{problem:?}"
                );
                kinds.insert(problem.kind.id());
            }
        }
    }
    assert!(tally.iter().all(|&count| count > 1000) && kinds.len() == 4, "{tally:?} {kinds:?}");
}

#[test]
fn our_own_answers_are_right_in_their_form() {
    let files = [examples("textbook", "tac"), examples("pitfalls", "tac"), examples("typed", "txt")].concat();
    for source in files.iter().map(|path| read(path)).chain(benchmarks(&["core"]).into_iter().map(|(source, _)| source))
    {
        for (&form, words) in Form::ALL.iter().zip(["", "first-version=0", "children=reverse-postorder", ""]) {
            let program = through(&source, "ssa", &format!("form={} {words}", form.id())).program;
            for &notation in program
                .language()
                .notations()
                .iter()
                .filter(|&&notation| notation != Notation::BlockArguments || form == Form::Pruned)
            {
                let answer = program.print(None, Some(notation));
                let report = report(&source, &answer, Some(form));
                assert!(report.problems.is_empty() && report.forms.contains(&form), "{source}\n{answer}\n{report:?}");
            }
        }
    }
}

#[test]
fn each_kind_of_problem_is_reported_at_its_line() {
    let original = "A: x = 1\ny = 1\nif c goto C\nB: x = 2\ny = 2\nC: print x";
    let answer =
        |phis: &str, last: &str| format!("A: x1 = 1\ny1 = 1\nif c goto C\nB: x2 = 2\ny2 = 2\nC:\n{phis}\n{last}");
    let (x, y) = ("x3 = phi(A: x1, B: x2)", "y3 = phi(y1, y2)");
    assert_eq!(report(original, &answer(x, "print x3"), None).forms, [Form::SemiPruned, Form::Pruned]);
    for (answer, form, kind, line) in [
        (answer("", "print x2"), None, ProblemKind::MissingPhi, 6),
        (answer(x, "print x3"), Some(Form::Minimal), ProblemKind::MissingPhi, 6),
        (answer(&format!("{x}\n{y}"), "print x3"), Some(Form::Pruned), ProblemKind::NeedlessPhi, 8),
        (answer("x3 = phi(A: x1, B: x1)", "print x3"), None, ProblemKind::WrongOperand, 7),
        (answer("x3 = phi(A: x1, B: y2)", "print x3"), None, ProblemKind::WrongOperand, 7),
        (answer("x3 = phi(A: x1)", "print x3"), None, ProblemKind::WrongOperand, 7),
        (answer("x3 = phi(x1)", "print x3"), None, ProblemKind::WrongOperand, 7),
        (answer(x, "print x3").replace("y2", "c"), None, ProblemKind::AssignedTwice, 3),
        (answer(x, "print x1"), None, ProblemKind::WrongDefinition, 8),
        (answer(x, "print x3").replace("y2", "y1"), None, ProblemKind::AssignedTwice, 5),
        (answer(x, "print x3, 1"), None, ProblemKind::DifferentProgram, 8),
        (answer(x, "print x3").replace("= 2", "= 3"), None, ProblemKind::DifferentProgram, 4),
    ] {
        let found: Vec<_> = report(original, &answer, form)
            .problems
            .iter()
            .map(|problem| (problem.kind, Diagnostic::error(problem.span, "").line(&answer)))
            .collect();
        assert_eq!(found, [(kind, line)], "{answer}");
    }
}

#[test]
fn an_answer_with_lines_dropped_or_doubled_never_panics() {
    let mut different = 0;
    for (source, seed) in
        examples("pitfalls", "tac").iter().flat_map(|path| (0..60).map(move |seed| (read(path), seed)))
    {
        let (answer, rng) = (printed(&source, "ssa", ""), &mut Rng::with_seed(seed));
        let mut lines: Vec<&str> = answer.lines().collect();
        let (place, other) = (rng.usize(..lines.len()), lines[rng.usize(..lines.len())]);
        lines[place] = if rng.bool() { other } else { "" };
        if let Ok(answer) = phiscope_syntax::parse(&lines.join("\n"), None) {
            let report = check(&through(&source, "", "").story, &answer, Some(Form::Minimal)).unwrap();
            different += report.problems.iter().filter(|problem| problem.kind == ProblemKind::DifferentProgram).count();
        }
    }
    assert!(different > 50);
}

#[test]
fn a_phi_may_name_blocks_that_have_no_label() {
    let answer = "x1 = 1\nif c goto J\nx2 = 2\nJ: x3 = phi(B2: x2, B1: x1)\nprint x3";
    assert_eq!(report("x = 1\nif c goto J\nx = 2\nJ: print x", answer, Some(Form::Minimal)).problems, []);
}
