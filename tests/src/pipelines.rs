//! Random sequences of passes. Each pass must verify, and the program must print what it printed before, also
//! after it has been printed and read again.

use fastrand::Rng;
use phiscope_engine::{Call, Options, Pass};
use phiscope_ir::{Function, Silent, verify_ssa};
use phiscope_story::Run;
use phiscope_syntax::Program;

use crate::random::Sketch;
use crate::support::{benchmarks, examples, narration, parse, read, request, run_for, settings};

const WHOLE: [&str; 12] = [
    "ssa",
    "ssa",
    "out-of-ssa",
    "out-of-ssa",
    "split-critical-edges",
    "merge-blocks",
    "remove-unreachable",
    "eliminate-jumps",
    "insert-jumps",
    "tail-duplicate",
    "add-exit",
    "add-exit-edge",
];

pub(crate) fn random_settings(rng: &mut Rng) -> String {
    let choose = |key: &str| format!("{key}={} ", rng.choice(Options::values(key)).unwrap());
    ["form", "algorithm", "fold-copies", "coalesce", "first-version"].map(choose).concat()
}

/// A pass over the whole function, or an edit at some edge of it that leaves its behaviour alone.
pub(crate) fn random_call(rng: &mut Rng, function: &Function) -> Call {
    let Some(edge) = rng.choice(Vec::from_iter(function.edges())).filter(|_| rng.u8(..3) == 0) else {
        return Call::parse_all(rng.choice(WHOLE).unwrap()).unwrap().remove(0);
    };
    let (from, to) = (function.edge(edge).from, function.edge(edge).to);
    let arm = function.outgoing(from).iter().position(|&other| other == edge).unwrap().to_string();
    let [from, to] = [from, to].map(|block| function.block_name(block));
    match rng.u8(..7) {
        0 => Call::new(Pass::SplitEdge, [from, &arm]),
        1 => Call::new(Pass::SplitEdge, [from, &arm, "jump"]),
        2 => Call::new(Pass::MergeBlock, [from]),
        3 => Call::new(Pass::EliminateJump, [from]),
        4 => Call::new(Pass::InsertJump, [from]),
        5 => Call::new(Pass::TailDuplicate, [from, from, &arm]),
        _ => Call::new(Pass::TailDuplicate, [from, from, &arm, to, "0"]),
    }
}

/// Runs up to `most` random passes on each function. Gives those of the first that did not refuse.
pub(crate) fn scramble(program: &mut Program, rng: &mut Rng, words: &str, most: usize) -> String {
    let mut pipelines = Vec::new();
    for function in program.functions_mut() {
        let (mut done, mut is_ssa) = (Vec::new(), false);
        for _ in 0..rng.usize(1..=most) {
            let (call, mut trial) = (random_call(rng, function), function.clone());
            if let Err(refusal) = call.run(&mut trial, settings(words), &mut Silent) {
                assert!(call.is_local() || refusal.reason.contains("limit"), "{done:?} {call}: {refusal}");
                continue;
            }
            done.push(call.to_string());
            is_ssa = call.pass == Pass::Ssa || is_ssa && call.pass != Pass::OutOfSsa;
            let verdict = call.pass.verify(&trial).and_then(|()| if is_ssa { verify_ssa(&trial) } else { Ok(()) });
            assert_eq!(verdict, Ok(()), "{words}{}", done.join(","));
            *function = trial;
        }
        pipelines.push(done.join(","));
    }
    pipelines.remove(0)
}

fn check(source: &str, arguments: &[&str], seed: u64) -> (String, String) {
    let (rng, mut program) = (&mut Rng::with_seed(seed), parse(source));
    let (expected, words) = (run_for(&program, arguments, 200_000_000), random_settings(rng));
    let pipeline = scramble(&mut program, rng, &words, 7);
    let printed = program.print(None, rng.choice(program.language().notations().iter().copied()));
    for program in [program, parse(&printed)] {
        assert_eq!(
            run_for(&program, arguments, 2_000_000_000),
            expected,
            "seed {seed}: {words}{pipeline}\n{source}\n{printed}"
        );
    }
    (pipeline, words)
}

#[test]
fn random_programs_print_the_same_after_random_passes() {
    for seed in 0..1500 {
        let source = Sketch::new(seed, 9).runnable();
        let (pipeline, words) = check(&source, &[], seed);
        if seed % 30 == 0 {
            narration(&Run::new(&source, &request(&pipeline, &words)).unwrap());
        }
    }
}

#[test]
fn the_pitfalls_print_the_same_after_random_passes() {
    for path in examples("pitfalls", "out") {
        let source = read(&path.with_extension("tac"));
        for seed in 0..60 {
            let (pipeline, words) = check(&source, &[], seed);
            narration(&Run::new(&source, &request(&pipeline, &words)).unwrap());
        }
    }
}

#[test]
fn the_bril_benchmarks_print_the_same_after_random_passes() {
    for (seed, (source, arguments)) in (0..).zip(benchmarks(&["core", "float", "mem"])) {
        let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
        let is_quick = run_for(&parse(&source), &arguments, 100_000).1.is_none();
        (0..if is_quick { 8 } else { 1 }).for_each(|round| _ = check(&source, &arguments, seed * 8 + round));
    }
}

#[test]
fn new_and_retargeted_edges_keep_a_function_in_ssa_form() {
    for seed in 0..600 {
        let (rng, mut program) = (&mut Rng::with_seed(seed), parse(&format!("x = ?\n{}", Sketch::new(seed, 8).text())));
        let (function, words) = (&mut program.functions_mut()[0], random_settings(rng));
        Pass::Ssa.run(function, settings(&words), &mut Silent).unwrap();
        for _ in 0..3 {
            let [from, to] = [(); 2].map(|()| function.block_name(*rng.choice(function.blocks()).unwrap()).to_owned());
            let call = if rng.bool() {
                Call::new(Pass::AddEdge, [from, to])
            } else {
                Call::new(Pass::Retarget, [from, "0".into(), to])
            };
            let outcome = call.run(function, settings(&words), &mut Silent);
            assert_eq!(verify_ssa(function), Ok(()), "seed {seed}: {call} {outcome:?}");
        }
        parse(&program.print(None, None));
    }
}
