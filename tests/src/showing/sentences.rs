//! Sentences that are true only of some programs are said only of those.

use phiscope_story::Detail;

use super::{APPEL, saying, sentence, sentences};
use crate::support::through;

fn said(source: &str, passes: &str, options: &str, detail: Detail, words: &str) -> String {
    sentence(&saying(&through(source, passes, options).story, detail, words))
}

#[test]
fn def_use_counts_the_phis_that_its_links_pass_through() {
    let source = "x = 1\nif ? goto join\nx = 2\njoin:\nprint x";
    assert!(
        said(source, "def-use", "", Detail::Key, "x needs")
            .starts_with("x needs 2 links, between 2 definitions and 1 use")
    );
    let after_ssa = said(source, "ssa,def-use", "", Detail::Key, "x needs 3");
    assert!(after_ssa.starts_with("x needs 3 links, between 2 definitions, 1 φ and 1 use"), "{after_ssa}");
}

#[test]
fn only_a_parameter_is_said_to_come_from_outside() {
    let source = "int f(int p) { int x; if (p) x = 1; return x + N; }";
    let steps = sentences(&through(source, "ssa,sccp", "").story, Detail::All);
    for start in
        ["p₀ is a parameter", "x₀ stands for x before any line has assigned it", "No line of the function assigns N"]
    {
        assert!(steps.iter().any(|step| step.starts_with(start)), "{start}: {steps:#?}");
    }
}

#[test]
fn other_blocks_are_said_to_run_without_one_only_while_some_are_left() {
    let source = "A: a = p + 1\nif p goto C\nB: b = p + 2\ngoto D\nC: c = p + 3\nD: d = p + 4";
    let steps = sentences(&through(source, "ssa,gvn", "").story, Detail::All);
    let leaving =
        steps.iter().filter(|step| step.contains("can run without it") || step.contains("may run without its"));
    // First renaming leaves them, and then value numbering.
    assert_eq!(String::from_iter(leaving.map(|step| &step[..1])), "BCBC");
}

#[test]
fn simple_propagation_says_why_it_folds_a_branch_after_all() {
    let source = "x = 1\nif x > 0 goto yes\nprint 0\nyes:\nprint 1";
    let steps = sentences(&through(source, "ssa,sccp", "propagation=simple").story, Detail::All);
    assert!(steps.iter().any(|step| step.contains("Only afterwards does it fold a branch")));
    assert!(steps.iter().any(|step| step.starts_with("The search counted every edge out of B1. But")));
    // No run goes from B1 to B2.
    assert!(!steps.iter().any(|step| step.contains("A run can go from")), "{steps:#?}");
}

#[test]
fn liveness_leads_up_to_a_key_step_only_in_the_forms_that_use_it() {
    let opened = |options| {
        let story = through(APPEL, "ssa", options).story;
        let keys = story.steps_in(0..story.last_step() + 1, Detail::Key);
        keys.flat_map(|key| story.steps_before(key)).any(|step| story.frame(step).chapter().title == "Liveness")
    };
    assert_eq!([opened("form=minimal"), opened("form=pruned")], [false, true]);

    let opening = |options| said(APPEL, "ssa", options, Detail::All, "A variable is live where");
    assert_eq!(["form=minimal", "form=pruned"].map(|options| opening(options).contains("no use of")), [true, false]);
}
