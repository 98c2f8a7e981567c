//! Random sequences of passes. Each pass must verify, and the program must print what it printed before, also
//! after it has been printed and read again.

use phiscope_engine::{Call, Pass};
use phiscope_ir::{Silent, verify_ssa};
use proptest::collection::vec;
use proptest::prelude::{Strategy, any};
use proptest::sample::{Index, select};

use crate::random::{Step, apply_steps, for_all, option_words, pipelines, samples, sketches};
use crate::support::{
    benchmarks, check_steps_give_result, examples, narration, parse, read, run_for, settings, through,
};

/// What is done to a program: passes with their options, and then printing in one of its notations.
#[derive(Debug)]
struct Treatment {
    steps: Vec<Step>,
    words: String,
    notation: Index,
}

fn treatments() -> impl Strategy<Value = Treatment> {
    (pipelines(7), option_words(), any::<Index>()).prop_map(|(steps, words, notation)| Treatment {
        steps,
        words,
        notation,
    })
}

/// Gives the passes that ran, as the command takes them.
fn check(source: &str, arguments: &[&str], treatment: &Treatment) -> String {
    let Treatment { steps, words, notation } = treatment;
    let mut program = parse(source);
    let expected = run_for(&program, arguments, 200_000_000);
    assert_eq!(expected.1, None, "{source}");
    let pipeline = apply_steps(&mut program, steps, words);
    let notations = program.language().notations();
    let notation = (!notations.is_empty()).then(|| *notation.get(notations));
    let printed = program.print(None, notation);
    for program in [program, parse(&printed)] {
        assert_eq!(run_for(&program, arguments, 2_000_000_000), expected, "{words}{pipeline}\n{source}\n{printed}");
    }
    pipeline
}

fn check_and_narrate(source: &str, treatment: &Treatment) {
    let pipeline = check(source, &[], treatment);
    let run = through(source, &pipeline, &treatment.words);
    narration(&run);
    check_steps_give_result(&run);
}

#[test]
fn random_programs_print_the_same_after_random_passes() {
    let mut done = String::new();
    for_all(1500, (sketches(9), treatments()), |(sketch, treatment)| {
        done += &check(&sketch.runnable(), &[], &treatment);
    });
    // An edit that is refused is left out of its pipeline.
    for edit in ["split-edge(", "merge-block(", "eliminate-jump(", "insert-jump(", "tail-duplicate("] {
        assert!(done.contains(edit), "no {edit}…) has run");
    }
}

#[test]
fn random_passes_on_random_programs_are_narrated() {
    for_all(50, (sketches(9), treatments()), |(sketch, treatment)| check_and_narrate(&sketch.runnable(), &treatment));
}

#[test]
fn the_pitfalls_print_the_same_after_random_passes() {
    let paths = examples("pitfalls", "out");
    for_all(60 * paths.len() as u32, (select(paths), treatments()), |(path, treatment)| {
        check_and_narrate(&read(&path.with_extension("tac")), &treatment);
    });
}

#[test]
fn the_bril_benchmarks_print_the_same_after_random_passes() {
    let mut treatments = samples(treatments());
    for (source, arguments) in benchmarks(&["core", "float", "mem"]) {
        let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
        let is_quick = run_for(&parse(&source), &arguments, 100_000).1.is_none();
        let rounds = if is_quick { 8 } else { 1 };
        for treatment in treatments.by_ref().take(rounds) {
            check(&source, &arguments, &treatment);
        }
    }
}

#[test]
fn new_and_retargeted_edges_keep_a_function_in_ssa_form() {
    let edits = vec((any::<bool>(), any::<[Index; 2]>()), 1..=5);
    let mut made = [0, 0];
    for_all(600, (sketches(8), edits, option_words()), |(sketch, edits, words)| {
        let mut program = parse(&format!("x = ?\n{}", sketch.text()));
        let function = &mut program.functions_mut()[0];
        Pass::Ssa.run(function, settings(&words), &mut Silent).unwrap();
        for (is_new, ends) in edits {
            let [from, to] = ends.map(|end| function.block_name(*end.get(function.blocks())));
            let call =
                if is_new { Call::new(Pass::AddEdge, [from, to]) } else { Call::new(Pass::Retarget, [from, "0", to]) };
            let outcome = call.run(function, settings(&words), &mut Silent);
            assert_eq!(verify_ssa(function), Ok(()), "{call} {outcome:?}");
            made[usize::from(is_new)] += usize::from(outcome.is_ok());
        }
        parse(&program.print(None, None));
    });
    assert!(made.iter().all(|&count| count > 200), "only {made:?} retargeted and new edges");
}
