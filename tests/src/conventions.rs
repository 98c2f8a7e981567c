//! The choices that make our answer match a course's key, and the way that a pipeline is spelled.

use phiscope_engine::{Call, Pass};
use proptest::sample::select;

use crate::random::{for_all, sketches};
use crate::support::{parse, printed, run_for, through};

#[test]
fn no_convention_changes_what_a_program_prints() {
    let conventions = vec!["exit=block", "exit=edge", "children=reverse-postorder", "first-version=0"];
    for_all(400, (sketches(9), select(conventions)), |(sketch, words)| {
        let source = sketch.runnable();
        let expected = run_for(&parse(&source), &[], 100_000);
        assert_eq!(expected.1, None, "{source}");
        let program = through(&source, "ssa", words).program;
        for &notation in program.language().notations() {
            let text = program.print(None, Some(notation));
            assert_eq!(run_for(&parse(&text), &[], 100_000), expected, "{text}");
            assert_eq!(parse(&text).print(None, Some(notation)), text);
        }
    });
}

#[test]
fn an_added_exit_is_a_join() {
    let source = "a: if c goto d\nb: x = 1\nreturn\nd: x = 2\nreturn";
    let phis = |words| printed(source, "ssa", words).lines().filter(|line| line.contains("phi")).collect::<String>();
    assert_eq!(phis("exit=none"), "");
    assert_eq!(phis("exit=block"), "  x.3 = phi(b: x.1, d: x.2)");
    assert_eq!(phis("exit=edge"), "  x.3 = phi(Entry: x.0, b: x.1, d: x.2)");
}

#[test]
fn versions_follow_the_order_of_the_children() {
    let source = "a: if c goto d\ngoto e\nb: x = 1\nreturn\nd: x = 2\ngoto b\ne: x = 3\ngoto b";
    assert!(printed(source, "ssa", "form=pruned").contains("b:\n  x.2 = 1"));
    assert!(printed(source, "ssa", "form=pruned children=reverse-postorder").contains("b:\n  x.3 = 1"));
}

#[test]
fn versions_start_from_0_where_the_value_on_entry_is_not_used() {
    assert_eq!(printed("x = 1\ny = y + x", "ssa", "first-version=0"), "B1:\n  x.0 = 1\n  y.1 = y.0 + x.0\n");
}

#[test]
fn a_pipeline_is_read_as_it_is_printed() {
    let calls = [Pass::Ssa.into(), Call::new(Pass::Spill, ["x.1", "a, (b)", " \"c\""])];
    assert_eq!(Call::parse_all(&format!(" {} , {}", calls[0], calls[1])).unwrap(), calls);
    for (text, reason) in [
        ("spill(x", "never closed"),
        ("spill(x)", "too few"),
        ("ssa(x)", "too many"),
        (&"ssa,".repeat(201), "limit of 200"),
    ] {
        assert!(Call::parse_all(text).unwrap_err().reason.contains(reason), "{text}");
    }
}
