//! Other compilers' code: ILOC, SSA with `%` names and GIMPLE are read, and the rest is refused by name.

use phiscope_engine::Form;
use phiscope_ir::{Function, verify_ssa};
use xshell::{Shell, cmd};

use crate::errors::check;
use crate::random::c::Generator;
use crate::spellings::same;
use crate::support::{analyze, check_prints, examples, has_tool, parse, read, run_for};

/// The meanings are those of the appendix of Cooper and Torczon's book.
#[test]
fn iloc_means_what_the_book_says() {
    let source = "loadI 1024 => rarp // the frame\nloadI 7 ⇒ r1\nrsubI r1, 10 => r2\nstoreAI r2 => rarp, 4\nloadI 4 => r3\n\
                  loadAO rarp, r3 => r4\nlshiftI r4, 2 => r4\ncomp r4, r1 => cc1\ncbr_GT cc1 → L1, L2\nL1: write r4\njumpI -> L3\n\
                  L2: nop\nL3: output 1028";
    check_prints(source, &[], "12\n3\n");
    same("loadAI rarp, @x => r1", "t1 = rarp + at_x\nr1 = mem[t1]");
    check("loadI 1 => r1\nad r1, r1 => r2\nadd r1 => r2", &[(2, "did you mean `add`?"), (3, "`add r1, r2 => r3`")]);
}

#[test]
fn names_may_start_with_a_percent_sign() {
    let source = include_str!("../reported/foreign/percent-names.txt");
    verify_ssa(&parse(source).functions()[0]).unwrap();
    check_prints(&source.replace("ret %3", "print %2, %3 % 7"), &["3"], "1 0\n");
    same(
        "func @f(%a) {\n%top: br %a, label %j, label %k\nk: %b = call @g(%a)\nj: %c = phi [%a, %top], [%b, %k]\nret %c\n}",
        "func f(%a) {\ntop: if %a goto j else k\nk: %b = g(%a)\nj: %c = phi(top: %a, k: %b)\nreturn %c\n}",
    );
    same("x = a %b\n  %c", "x = a % b % c");
}

fn dump(source: &str, flags: &str) -> String {
    let shell = Shell::new().unwrap();
    let flags = flags.split(' ');
    cmd!(shell, "gcc -w -include stdio.h -S -x c - -o /dev/null {flags...}").stdin(source).read().unwrap()
}

/// For each block, how many phis it has.
fn phis(function: &Function, count: impl Fn(usize) -> usize) -> Vec<(String, usize)> {
    let blocks = function.blocks().iter().enumerate().filter(|&(_, &block)| !function.block(block).added);
    blocks.map(|(index, &block)| (function.block_name(block).to_owned(), count(index))).collect()
}

#[test]
fn pruned_form_of_a_cfg_dump_has_the_phis_of_gccs_ssa_dump() {
    let memory = "struct P { int x; }; typedef struct P Q; int G; void ext(int *);\n\
                  long f(struct P *p, int *q, int c, int k) { int z = 1; Q w; static int s; volatile int v = 0; w.x = 1; ext(&z); ext(&k);\n\
                  while (p) { p->x = *q + z + w.x; q++; z++; G++; s++; v++; k++; w.x++; if (c) goto out; if (z > 9) __builtin_abort(); c = c + 2; p = 0; }\n\
                  out: switch (c) { case 1 ... 3: c = 5; break; case 9: c++; } return (long) q + c + z + k; }";
    let mut sources = vec![memory.to_owned(), read(&examples("llvm", "c")[0])];
    sources.extend((0..3).map(|seed| Generator::new(seed).program(30)));
    for source in sources.iter().filter(|_| has_tool("gcc")) {
        let mut compared = 0;
        let ours = parse(&dump(source, "-fdump-tree-cfg-uid=stdout"));
        let theirs = parse(&dump(source, "-fdump-tree-ssa=stdout"));
        assert_eq!(ours.functions().len(), theirs.functions().len());
        for ours in ours.functions() {
            // The two dumps list the functions in different orders.
            let name = &ours.signature().name;
            let theirs = &theirs.functions()[theirs.find(name).unwrap()];
            verify_ssa(theirs).unwrap();
            let facts = analyze(ours, Form::Pruned);
            let wanted = phis(theirs, |index| theirs.phis(theirs.blocks()[index]).count());
            assert_eq!(phis(ours, |index| facts[index].phis.len()), wanted, "{name}");
            compared += wanted.iter().map(|(_, count)| count).sum::<usize>();
        }
        assert!(compared > 0, "no phi was read from the dump of\n{source}");
    }
}

#[test]
fn a_block_that_gcc_gives_no_successor_does_not_run_on() {
    let source = "_Noreturn void die(void); int f(int x) { if (x) die(); return x; }";
    if has_tool("gcc") {
        assert!(parse(&dump(source, "-fdump-tree-cfg=stdout")).print(None, None).contains("die()\n  return\n"));
    }
}

#[test]
fn a_dump_runs_as_its_source_does() {
    let source = "int gcd(int a, int b) { while (b) { int t = a % b; a = b; b = t; } return a < 0 ? -a : a; }\n\
                  int main() { int s = 0, v[3]; for (int i = 0; i < 3; i++) { v[i] = gcd(12 * i, 18); switch (i) { case 1: s += v[0]; \
                  break; default: s++; } } printf(\"%d\\n\", s); return 0; }";
    for flags in ["gimple", "cfg", "ssa", "ssa-vops-lineno", "optimized"].into_iter().filter(|_| has_tool("gcc")) {
        let dumped = dump(source, &format!("-fdump-tree-{flags}=stdout"));
        assert_eq!(run_for(&parse(&dumped), &[], 9999), ("20\n".to_owned(), None), "{dumped}");
        check_prints(&dumped, &[], "20\n");
    }
    assert_eq!(parse(include_str!("../reported/foreign/gimple.txt")).functions()[0].blocks().len(), 3);
}

#[test]
fn a_language_that_is_not_read_gets_one_message_that_names_it() {
    for (source, line, name) in [
        (include_str!("../reported/foreign/qbe.txt"), 2, "QBE"),
        (include_str!("../reported/foreign/rust-mir.txt"), 2, "Rust MIR"),
        ("func.func @f(%a: i32) -> i32 {\n  %0 = arith.addi %a, %a : i32\n  return %0 : i32\n}", 1, "MLIR"),
        ("function %f(i32) -> i32 {\nblock0(v0: i32):\n  v1 = iconst.i32 1\n  return v1\n}", 1, "Cranelift"),
        ("b1:\n  v1 (?) = InitMem <mem>\n  v6 (3) = Add64 <int> v4 v5\nRet v6", 2, "Go's SSA"),
        ("func f(n int) int:\n0:      entry P:0 S:2\n  t0 = n > 0:int   bool\n  if t0 goto 1 else 2", 2, "Go's SSA"),
        ("public static int f(int)\n{\n  int i0;\n  i0 := @parameter0: int;\n  return i0;\n}", 4, "Jimple"),
        ("f:\n  pushq %rbp\n  movq %rsp, %rbp\n  ret", 2, "assembly"),
        ("square(int):\n  mov eax, edi\n  imul eax, edi\n  ret", 2, "assembly"),
        ("loop:\n  addi a0, a0, -1\n  bnez a0, loop", 2, "assembly"),
    ] {
        check(source, &[(line, &format!("this is {name}"))]);
    }
}
