//! LLVM IR is tokens and not lines. Whatever its layout and its names, opt is to make the same of our result as of its own.

use fastrand::Rng;
use phiscope_engine::{Form, Walk};
use phiscope_syntax::is_module_without_functions;
use xshell::{Shell, cmd};

use crate::referee::mem2reg;
use crate::support::{examples, has_tool, parse, read, reported};

/// The module after those passes, with its values and blocks numbered.
fn canonical(module: &str, passes: &str) -> String {
    let shell = Shell::new().unwrap();
    let printed =
        cmd!(shell, "opt-19 -S -passes={passes}strip").stdin(module).read().unwrap_or_else(|_| panic!("{module}"));
    // The order of a phi's operands means nothing.
    let sorted = |line: &str| {
        let mut parts: Vec<&str> = line.split(';').next().unwrap().trim_end().split(['[', ']']).collect();
        parts.sort_unstable();
        parts.concat()
    };
    printed.lines().map(sorted).collect::<Vec<_>>().join("\n")
}

fn promoted(module: &str) -> String {
    mem2reg(module, Form::Pruned, Walk::Dominators)
}

#[test]
fn each_reported_module_is_promoted_as_opt_promotes_it() {
    let others = [
        "define i32 @f(i1 %c) { %x = alloca i32 store i32 1, ptr %x br i1 %c, label %a, label %b a: store i32 2, ptr %x \
         br label %b b: load i32, ptr %x tail call i32 @g(i32 %1) ret i32 %2 } define i32 @g(i32) { ret i32 %0 }",
        "%T=type {i32} define i64 @f(ptr %p) uwtable(sync) {\n%T = alloca ptr\nstore ptr getelementptr inbounds (%T, ptr null, i64 1), ptr %T\n\
         %q = load ptr, ptr %\"\\54\"\n%v = getelementptr %T, ptr %q, i64 0\n%w = atomicrmw add ptr %v, i64 1 seq_cst\nret i64 %w\n}",
        "define void @f() {\n%\"é\" = alloca i8\ncall void @g(ptr %\"\\C3\\a9\")\nret void\n}\ndeclare void @g(ptr)",
    ];
    let paths = reported("llvm", "ll").into_iter().filter(|path| !path.ends_with("no-functions.ll"));
    let files: Vec<String> = paths.map(|path| read(&path)).collect();
    for module in files.iter().map(String::as_str).chain(others).filter(|_| has_tool("opt-19")) {
        assert_eq!(canonical(&promoted(module), ""), canonical(module, "function(mem2reg),"), "{module}");
    }
}

#[test]
fn a_path_that_skips_a_store_of_poison_gives_undef() {
    assert!(promoted(include_str!("../reported/llvm/poison-store.ll")).contains("ret i16 undef"));
}

#[test]
fn line_breaks_may_stand_between_any_two_words() {
    if !has_tool("clang-19") || !has_tool("opt-19") {
        return;
    }
    let shell = Shell::new().unwrap();
    let mut rng = Rng::with_seed(5);
    let unwinding = std::path::PathBuf::from(concat!(env!("CARGO_MANIFEST_DIR"), "/llvm/unwinding.cpp"));
    for path in [&examples("llvm", "c")[0], &unwinding] {
        let module = cmd!(shell, "clang-19 -w -S -emit-llvm -Xclang -disable-O0-optnone {path} -o -").read().unwrap();
        let expected = canonical(&promoted(&module), "");
        for gaps in [&[" "][..], &["\n"], &[" ", " ", "\n", " ; note\n"]] {
            let mut shuffled = String::new();
            for line in module.lines() {
                let is_code = !line.contains('"')
                    && (line.starts_with([' ', '}']) || line.contains(':') || line.starts_with("define"));
                if !is_code {
                    shuffled += &format!("\n{line}\n");
                }
                for word in line.split(';').next().unwrap().split_whitespace().filter(|_| is_code) {
                    shuffled += word;
                    shuffled += rng.choice(gaps).unwrap();
                }
            }
            assert!(parse(&shuffled).print(None, None) == shuffled);
            assert!(canonical(&promoted(&shuffled), "") == expected, "{shuffled}");
        }
    }
}

#[test]
fn demangled_names_are_read() {
    for path in reported("llvm", "txt") {
        assert_eq!(parse(&read(&path)).print(None, None), read(&path));
    }
    for name in [
        "operator<(A const&, A const&)",
        "A::operator()(int) const",
        "int add<int>(int, int)",
        "main::{lambda(int)#1}::operator()(int) const",
        "<[T; N] as core::fmt::Debug>::fmt",
        "core::ptr::drop_in_place<fn(u8) -> u8>::{{closure}}",
        "std::vector<int, std::allocator<int>>::operator[](unsigned long)",
    ] {
        let function = format!(
            "define i32 @{name}(i32 %a) memory(none) {{\n  %x = alloca i32\n  store i32 %a, ptr %x\n  %v = load i32, ptr %x\n  \
             %r = call i32 @{name}(i32 %v)\n  ret i32 %r\n}}\n"
        );
        assert_eq!(parse(&function).functions()[0].signature().name, name);
        assert_eq!(promoted(&function.repeat(2)).matches(&format!("call i32 @{name}(i32 %a)")).count(), 2, "{name}");
    }
}

#[test]
fn only_declarations_make_a_module_without_functions() {
    assert!(is_module_without_functions(include_str!("../reported/llvm/no-functions.ll"), None));
    assert!(!is_module_without_functions("%x = add i32 1, 2", None));
    assert!(!is_module_without_functions("@g = global i32 0\ndefine void @f() { ret void }", None));
}
