//! Machine descriptions, and programs for them through SSA form and back.

use std::fmt::Write;
use std::sync::Arc;

use fastrand::Rng;
use phiscope_ir::machine::{Machine, Param};
use phiscope_ir::{Op, verify_out_of_ssa};
use phiscope_story::Run;
use phiscope_syntax::{MACHINES, Program, parse_for, parse_machine};

use crate::pipelines::{random_settings, scramble};
use crate::support::{examples, narration, read, request, run_for};

fn machine(name: &str) -> Arc<Machine> {
    Arc::new(parse_machine(MACHINES.iter().find(|(id, _)| *id == name).unwrap().1).unwrap())
}

fn parse(source: &str, machine: &Arc<Machine>) -> Program {
    parse_for(source, None, Some(machine)).unwrap_or_else(|errors| panic!("{errors:?}\n{source}"))
}

fn through(source: &str, machine: &Arc<Machine>, passes: &str, words: &str) -> Run {
    let mut request = request(passes, words);
    request.machine = Some(machine.clone());
    Run::new(source, &request).unwrap_or_else(|errors| panic!("{passes} {words}: {errors:?}\n{source}"))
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
        let (machine, source) = (machine(path.file_stem().unwrap().to_str().unwrap()), read(&path));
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
            let (place, other) = (rng.usize(..words.len()), words[rng.usize(..words.len())]);
            words[place] = if rng.bool() { other } else { "" };
        }
        words.concat()
    };
    let mut accepted = 0;
    for path in examples("machines", "tac") {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let (description, source) = (MACHINES.iter().find(|(id, _)| *id == name).unwrap().1, read(&path));
        let sources = [through(&source, &machine(name), "ssa", "fold-copies=on").program.print(None, None), source];
        for seed in 0..1500 {
            let (rng, mut request) = (
                &mut Rng::with_seed(seed),
                request(["ssa,out-of-ssa", "out-of-ssa"][seed as usize / 2 % 2], "fold-copies=on"),
            );
            request.machine = if seed % 3 == 0 {
                parse_machine(&damage(description, rng)).ok().map(Arc::new)
            } else {
                Some(machine(name))
            };
            let source = damage(&sources[seed as usize % 2], rng);
            match Run::new(&source, &request) {
                Ok(run) => accepted += usize::from(run_for(&run.program, &[], 1000).1.is_none()),
                Err(errors) => assert!(!errors[0].message.contains("wrong result"), "{source}\n{errors:?}"),
            }
        }
    }
    assert!(accepted > 300, "{accepted}");
}

/// Any instruction on any names, with copies in between, in blocks that branch until their fuel runs out.
fn random_program(rng: &mut Rng, machine: &Machine) -> String {
    let registers = machine.registers.iter().filter(|register| !machine.classes[register.class].is_pseudo);
    let names: Vec<&str> = registers
        .filter(|_| rng.u8(..3) > 0)
        .map(|register| &*register.name)
        .chain(["a", "b", "c", "a.1", "f", "g"])
        .collect();
    let (blocks, param) = (rng.usize(1..7), &machine.registers[1].name);
    let mut text = format!(
        "func main({param}, c) {{\n{} f, g\na, b, a.1, f, g, fuel = 1, 2, 4, 5, 6, 25\n",
        machine.classes[1].name
    );
    for block in 0..blocks {
        writeln!(text, "L{block}:\nfuel = fuel - 1\nif fuel < 0 goto end").unwrap();
        for _ in 0..rng.usize(..7) {
            let [x, y, z] = [(); 3].map(|()| rng.choice(&names).unwrap());
            let opcode = rng.choice(&machine.opcodes).unwrap();
            let arguments: Vec<String> = opcode
                .params
                .iter()
                .map(|(_, kind)| match kind {
                    Param::Label => format!("L{}", rng.usize(..blocks)),
                    Param::Immediate => rng.i8(..).to_string(),
                    _ => rng.choice(&names).unwrap().to_string(),
                })
                .collect();
            // A load from anywhere would stop most runs at once.
            let is_load = opcode.actions.iter().any(|(_, effect)| effect.contains("= mem["));
            match rng.u8(..7) {
                0 => writeln!(text, "{x} = {y}"),
                1 if x != y => writeln!(text, "{x}, {y} = {y}, {z}"),
                2 => writeln!(text, "print {x}, {y}"),
                _ if is_load && rng.u8(..8) > 0 => writeln!(text, "{x} = fuel + 3"),
                _ => writeln!(text, "{} {}", opcode.name, arguments.join(", ")),
            }
            .unwrap();
        }
        writeln!(text, "if fuel % 3 == 0 goto L{}", rng.usize(..blocks)).unwrap();
    }
    text + &format!("end:\nprint {}\nlive out {}, b\n}}\n", names.join(", "), machine.registers[0].name)
}

#[test]
fn random_machine_programs_print_the_same_through_ssa_and_back() {
    let (machines, mut finished) = (["x86", "riscv", "gpu"].map(machine), 0);
    for seed in 0..900 {
        let (rng, machine) = (&mut Rng::with_seed(seed), &machines[seed as usize % 3]);
        let (source, words) = (random_program(rng, machine), random_settings(rng));
        // Which name a fault mentions may change, but not whether there is one.
        let outcome = |program: &Program| {
            Some(run_for(program, &["7", "3"], 100_000)).map(|(output, fault)| (output, fault.is_some()))
        };
        let (expected, mut scrambled) = (outcome(&parse(&source, machine)), parse(&source, machine));
        let pipeline = scramble(&mut scrambled, rng, &words, 6);
        let [ssa, folded] = ["ssa", "ssa,out-of-ssa"]
            .map(|passes| through(&source, machine, passes, &format!("{words} fold-copies=on")));
        let text_ssa = through(&ssa.program.print(None, None), machine, "out-of-ssa", &words).program;
        for program in [&ssa.program, &folded.program, &text_ssa, &scrambled] {
            let text = program.print(None, None);
            assert_eq!(outcome(program), expected, "seed {seed} {words}{pipeline}\n{source}\n{text}");
            assert_eq!(outcome(&parse(&text, machine)), expected, "seed {seed} {words}{pipeline}\n{source}\n{text}");
        }
        let function = &folded.program.functions()[0];
        assert_eq!(verify_out_of_ssa(&parse(&folded.program.print(None, None), machine).functions()[0]), Ok(()));
        let copies = function
            .blocks()
            .iter()
            .flat_map(|&block| function.body(block))
            .map(|inst| function.inst(inst))
            .filter(|inst| inst.op == Op::Copy);
        assert!(copies.into_iter().all(|copy| copy.operands[0].name() != Some(copy.defs[0])));
        if seed % 45 < 3 {
            narration(&folded);
        }

        finished += usize::from(expected.is_some_and(|(_, has_fault)| !has_fault));
    }
    assert!(finished > 500, "{finished}");
}
