//! An optimization keeps every run that ended well, adds no fault, and lets no endless loop end.

use phiscope_ir::Interpreter;
use phiscope_syntax::Program;

use crate::random::{
    apply_steps, c, computations, for_all, optimizing_pipelines, option_words, python, samples, sketches,
};
use crate::support::{benchmarks, converted, parse, printed, run_for};

/// What a run prints, and what it returns if it ends well.
fn outcome(program: &Program, arguments: &[&str]) -> (String, Result<Option<String>, ()>) {
    let mut output = Vec::new();
    let main = &program.functions()[program.find("main").unwrap_or(0)];
    let finished = Interpreter::new(program.functions(), 2_000_000_000, &mut output).run(main, arguments);
    (String::from_utf8(output).unwrap(), finished.map(|finished| finished.returned).map_err(drop))
}

/// Gives how many of the original's runs ended well.
fn check(original: &Program, optimized: &Program, inputs: &[&[&str]], context: &str) -> usize {
    let text = optimized.print(None, None);
    let mut good_runs = 0;
    for arguments in inputs {
        let expected = outcome(original, arguments);
        for found in [outcome(optimized, arguments), outcome(&parse(&text), arguments)] {
            if expected.1.is_ok() {
                assert_eq!(found, expected, "{context} on {arguments:?}\n{text}");
            } else {
                assert!(found.0.starts_with(&expected.0), "{context} on {arguments:?} stops earlier\n{text}");
            }
        }
        good_runs += usize::from(expected.1.is_ok());
    }
    good_runs
}

#[test]
fn random_programs_do_the_same_after_random_optimizations() {
    let inputs: [&[&str]; 4] = [&["0", "0"], &["1", "0"], &["3", "-2"], &["6", "7"]];
    let mut good_runs = 0;
    for_all(4000, (computations(8), optimizing_pipelines(6), option_words()), |(computation, steps, words)| {
        let original = parse(&computation.text());
        let mut program = original.clone();
        let pipeline = apply_steps(&mut program, &steps, &words);
        good_runs += check(&original, &program, &inputs, &format!("{words}{pipeline}"));
    });
    assert!(good_runs > 6_000, "only {good_runs} runs ended well");
}

#[test]
fn wild_graphs_do_the_same_after_random_optimizations() {
    for_all(600, (sketches(9), optimizing_pipelines(6), option_words()), |(sketch, steps, words)| {
        let original = parse(&sketch.runnable());
        let mut program = original.clone();
        let pipeline = apply_steps(&mut program, &steps, &words);
        assert_eq!(check(&original, &program, &[&[]], &format!("{words}{pipeline}")), 1);
        // These cannot run, but have endless loops and branches that anything may decide.
        let mut open = parse(&sketch.text());
        apply_steps(&mut open, &steps, &words);
        parse(&open.print(None, None));
    });
}

#[test]
fn generated_c_and_python_print_the_same_when_optimized() {
    for seed in 0..40 {
        for source in [c::Generator::new(seed).program(3), python::Generator::program(seed, 3)] {
            for passes in ["ssa,optimize", "ssa,optimize,dce(loops),optimize,out-of-ssa"] {
                assert_eq!(check(&parse(&source), &converted(&source, passes, ""), &[&[]], &source), 1);
            }
        }
    }
}

#[test]
fn the_bril_benchmarks_print_the_same_when_optimized() {
    let mut pipelines = samples((optimizing_pipelines(6), option_words()));
    for (source, arguments) in benchmarks(&["core", "float", "mem"]) {
        let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
        let original = parse(&source);
        assert_eq!(check(&original, &converted(&source, "ssa,optimize,out-of-ssa", ""), &[&arguments], &source), 1);

        let rounds = if run_for(&original, &arguments, 100_000).1.is_none() { 6 } else { 0 };
        for (steps, words) in pipelines.by_ref().take(rounds) {
            let mut program = original.clone();
            let pipeline = apply_steps(&mut program, &steps, &words);
            check(&original, &program, &[&arguments], &format!("{words}{pipeline}"));
        }
    }
}

#[test]
fn a_loop_that_never_ends_stays_unless_loops_may_go() {
    let source = "func f(n) {\n i = 0\nL: i = i + 2\n if i != n goto L\n print 7\n}";
    let run = |passes| run_for(&parse(&printed(source, passes, "")), &["3"], 10_000);
    for passes in ["ssa,dce", "ssa,optimize"] {
        assert!(run(passes).1.unwrap().contains("limit"), "{passes}");
    }
    assert_eq!(run("ssa,dce(loops)"), ("7\n".to_owned(), None));

    // No way leads out of this one, so there is nothing to jump to in its place.
    let endless = printed("x = 1\nL: x = x + 1\ngoto L", "ssa,dce(loops),optimize", "");
    assert!(run_for(&parse(&endless), &[], 10_000).1.unwrap().contains("limit"));
}
