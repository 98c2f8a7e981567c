//! Machine descriptions, and programs for them through SSA form and back.

use std::sync::Arc;

use fastrand::Rng;
use phiscope_ir::machine::Machine;
use phiscope_ir::{Op, verify_out_of_ssa};
use phiscope_story::Run;
use phiscope_syntax::{MACHINES, Program, parse_for, parse_machine};

use crate::random::{Step, apply_steps, for_all, machine_programs, optimizing_pipelines, option_words, pipelines};
use crate::support::{check_none_is_left, examples, is_our_fault, narration, read, request, run_for};

fn machine(name: &str) -> Arc<Machine> {
    Arc::new(parse_machine(MACHINES.iter().find(|(id, _)| *id == name).unwrap().1).unwrap())
}

fn parse(source: &str, machine: &Arc<Machine>) -> Program {
    parse_for(source, None, Some(machine)).unwrap_or_else(|errors| panic!("{errors:?}\n{source}"))
}

fn through(source: &str, machine: &Arc<Machine>, passes: &str, words: &str) -> Run {
    let mut request = request(passes, words);
    request.machine = Some(machine.clone());
    let run = Run::new(source, &request).unwrap_or_else(|errors| panic!("{passes} {words}: {errors:?}\n{source}"));
    check_none_is_left(&run);
    run
}

fn x86(source: &str, passes: &str) -> String {
    let text = through(source, &machine("x86"), passes, "fold-copies=on").program.print(None, None);
    text.lines().skip(1).map(str::trim).collect::<Vec<_>>().join("; ")
}

#[test]
fn renaming_shows_all_that_an_instruction_defines_and_uses() {
    assert_eq!(x86("a = ?\nb = ?\naddsd a, b", "ssa"), "a.1 = ?; b.1 = ?; a.2 = addsd a.1, b.1");
    assert_eq!(x86("rax = ?\nk = ?\nidiv k", "ssa"), "rax.1 = ?; k.1 = ?; rax.2, rdx.1 = idiv k.1 [rax.1]");
    assert_eq!(
        x86("ld d, rsp, -8\nlive out rbx", "ssa"),
        "live in [rbx.1, mem.1]; d.1 = ld rsp, -8 [mem.1]; live out [rbx.1]"
    );
}

#[test]
fn copies_of_special_registers_are_not_folded() {
    assert_eq!(x86("mov t, tsc\nmov u, t\nprint u, t", "ssa"), "t.1 = mov tsc; print t.1, t.1");
    assert_eq!(x86("a = rsp\npush a\nprint a", "ssa,out-of-ssa"), "live in [mem]; a = rsp; push a; print a");
    let run = through("push 1\nadd a, 1", &machine("x86"), "ssa", "");
    assert_eq!(narration(&run).iter().filter(|step| step.contains("pinned register")).count(), 1);
}

#[test]
fn only_the_copies_that_a_constraint_needs_are_added() {
    assert_eq!(x86("n = ?\nmov rax, n\nidiv 3\nprint rax", "ssa,out-of-ssa"), "rax = ?; idiv 3; print rax");
    assert_eq!(
        x86("n = ?\nmov rax, n\nidiv 3\nprint rdx, n", "ssa,out-of-ssa"),
        "n = ?; rax = n; idiv 3; print rdx, n"
    );
    assert_eq!(
        x86("rax = 17\nidiv 2\nq = rax\nidiv 2\nprint q, rax", "ssa,out-of-ssa"),
        "rax = 17; idiv 2; rax.2 = rax; idiv 2; print rax.2, rax"
    );
    assert_eq!(x86("a = ?\nb = a\naddsd b, 1\nprint a, b", "ssa,out-of-ssa"), "a = ?; b = a; addsd b, 1; print a, b");
    assert_eq!(
        x86("n = ?\nrax = n\nrbx = n\nlive out rax, rbx", "ssa,out-of-ssa"),
        "rax = ?; rbx = rax; live out [rax, rbx]"
    );
}

#[test]
fn the_examples_print_what_they_should() {
    for path in examples("machines", "tac") {
        let machine = machine(path.file_stem().unwrap().to_str().unwrap());
        let source = read(&path);
        for passes in ["", "ssa", "ssa,out-of-ssa"] {
            let run = through(&source, &machine, passes, "fold-copies=on");
            narration(&run);
            assert_eq!(run_for(&run.program, &[], 1000), (read(&path.with_extension("out")), None));
        }
    }
    let gpu = through(&read(&examples("machines", "tac")[0]), &machine("gpu"), "ssa,out-of-ssa", "fold-copies=on")
        .program
        .print(None, None);
    assert!(gpu.contains("tmp_vector = ") && gpu.contains("tmp_uniform = "), "{gpu}");
}

#[test]
fn the_verifier_sees_a_broken_constraint() {
    for source in ["a = addsd b, c", "x, rdx = idiv k [rax]", "rax, rdx = idiv k [n]", "live out [rax: n]"] {
        assert!(verify_out_of_ssa(&parse(source, &machine("x86")).functions()[0]).is_err(), "{source}");
    }
}

#[test]
fn faults_are_reported_at_their_line() {
    for (line, words) in [
        ("add d, s: d = d + t", "no register or operand is called `t`"),
        ("add d, s: d = 1", "no effect mentions `s`"),
        ("li imm k: k = 1", "an immediate cannot be assigned"),
        ("two d: d = 1; d = 2", "writes the same place"),
        ("j l: goto l", "`l` is no label"),
        ("ld d: d = r[0]", "`r` is not memory"),
        ("class other: r", "`r` is a name in this description already"),
        ("print d: d = 1", "cannot be called `print`"),
        ("volatile: q", "no register or operand is called `q`"),
        ("f d: d = g(1)", "cannot have this"),
    ] {
        let source = format!("machine m\r\nclass general: r\r\n{line}\r\n");
        let errors = parse_machine(&source).unwrap_err();
        assert!(errors[0].message.contains(words) && errors[0].line(&source) == 3, "{line}: {errors:?}");
    }
    for (line, words) in [
        ("add a", "expected `,`"),
        ("add 1, a", "a name to assign"),
        ("ld d, a, k", "a number"),
        ("a = idiv k", "wrong number"),
        ("a = mem", "pseudo register"),
        ("float rax", "in the class `general` already"),
        ("xmm0, rdx = idiv k", "not of the class"),
        ("idvi k", "no statement starts with `idvi`"),
    ] {
        let source = format!("a = 1\n{line}\n");
        let errors = parse_for(&source, None, Some(&machine("x86"))).unwrap_err();
        assert!(errors[0].message.contains(words) && errors[0].line(&source) == 2, "{line}: {errors:?}");
    }
}

#[test]
fn damaged_descriptions_and_programs_never_panic() {
    let damage = |text: &str, rng: &mut Rng| {
        let mut words: Vec<&str> = text.split_inclusive([' ', ',', '\n', '[', ']']).collect();
        for _ in 0..rng.usize(1..3) {
            let place = rng.usize(..words.len());
            let other = words[rng.usize(..words.len())];
            words[place] = if rng.bool() { other } else { "" };
        }
        words.concat()
    };
    let mut accepted = 0;
    for path in examples("machines", "tac") {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let description = MACHINES.iter().find(|(id, _)| *id == name).unwrap().1;
        let source = read(&path);
        let sources = [through(&source, &machine(name), "ssa", "fold-copies=on").program.print(None, None), source];
        for seed in 0..1500 {
            let rng = &mut Rng::with_seed(seed);
            let mut request = request(["ssa,out-of-ssa", "out-of-ssa"][seed as usize / 2 % 2], "fold-copies=on");
            request.machine = if seed % 3 == 0 {
                parse_machine(&damage(description, rng)).ok().map(Arc::new)
            } else {
                Some(machine(name))
            };
            let source = damage(&sources[seed as usize % 2], rng);
            match Run::new(&source, &request) {
                Ok(run) => accepted += usize::from(run_for(&run.program, &[], 1000).1.is_none()),
                Err(errors) => assert!(!errors.iter().any(is_our_fault), "{source}\n{errors:?}"),
            }
        }
    }
    assert!(accepted > 300, "{accepted}");
}

/// Checks a program through SSA form and back, and after `steps`. Gives whether it runs to its end.
fn check_machine_program(machine: &Arc<Machine>, source: &str, steps: &[Step], words: &str) -> bool {
    // Which name a fault mentions may change, but not whether there is one.
    let outcome = |program: &Program| {
        let (output, fault) = run_for(program, &["7", "3"], 100_000);
        (output, fault.is_none())
    };
    let expected = outcome(&parse(source, machine));
    let mut scrambled = parse(source, machine);
    let pipeline = apply_steps(&mut scrambled, steps, words);
    let folding = format!("{words} fold-copies=on");
    let ssa = through(source, machine, "ssa", &folding).program;
    let back = through(source, machine, "ssa,out-of-ssa", &folding).program;
    let back_from_text = through(&ssa.print(None, None), machine, "out-of-ssa", words).program;
    for program in [&ssa, &back, &back_from_text, &scrambled] {
        let text = program.print(None, None);
        assert_eq!(outcome(program), expected, "{words}{pipeline}\n{source}\n{text}");
        assert_eq!(outcome(&parse(&text, machine)), expected, "{words}{pipeline}\n{source}\n{text}");
    }
    assert_eq!(verify_out_of_ssa(&parse(&back.print(None, None), machine).functions()[0]), Ok(()));
    let function = &back.functions()[0];
    for inst in function.instructions().map(|inst| function.inst(inst)) {
        assert!(inst.op != Op::Copy || inst.operands[0].name() != Some(inst.defs[0]), "a copy does nothing\n{source}");
    }
    expected.1
}

#[test]
fn random_machine_programs_print_the_same_through_ssa_and_back() {
    let mut finished = 0;
    for machine in ["x86", "riscv", "gpu"].map(machine) {
        for_all(300, (machine_programs(machine.clone()), pipelines(6), option_words()), |(source, steps, words)| {
            finished += usize::from(check_machine_program(&machine, &source, &steps, &words));
        });
    }
    assert!(finished > 500, "{finished}");
}

#[test]
fn random_machine_programs_are_narrated_through_ssa_and_back() {
    for machine in ["x86", "riscv", "gpu"].map(machine) {
        for_all(20, (machine_programs(machine.clone()), option_words()), |(source, words)| {
            narration(&through(&source, &machine, "ssa,out-of-ssa", &format!("{words} fold-copies=on")));
        });
    }
}

/// A volatile register tells how many instructions have run, so programs that read one are only verified.
#[test]
fn random_machine_programs_print_the_same_when_optimized_and_keep_their_special_registers() {
    let mut compared = 0;
    for machine in ["x86", "riscv", "gpu"].map(machine) {
        let cases = (machine_programs(machine.clone()), optimizing_pipelines(4), option_words());
        for_all(400, cases, |(source, steps, words)| {
            let original = parse(&source, &machine);
            let pipeline = apply_steps(&mut original.clone(), &steps, &words) + ",out-of-ssa";
            let text = through(&source, &machine, &pipeline, &words).program.print(None, None);
            let optimized = parse(&text, &machine);
            assert_eq!(verify_out_of_ssa(&optimized.functions()[0]), Ok(()));

            let expected = run_for(&original, &["7", "3"], 100_000);
            if expected.1.is_none() && !["tsc", "cycle", "clock"].iter().any(|name| source.contains(name)) {
                assert_eq!(run_for(&optimized, &["7", "3"], 100_000), expected, "{words}{pipeline}\n{source}\n{text}");
                compared += 1;
            }
        });
    }
    assert!(compared > 200, "{compared}");
}
