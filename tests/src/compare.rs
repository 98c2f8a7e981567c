//! Two configurations side by side: what differs, why, and what each costs.

use phiscope_story::{Comparison, Run, plain};

use crate::random::{for_all, sketches};
use crate::support::{comparing, printed};

const COOPER: &str = include_str!("../../examples/textbook/cooper-torczon.tac");

fn compare(source: &str, own: &str, other: &'static str) -> Comparison {
    Run::new(source, &comparing("ssa", own, other)).unwrap().comparison.unwrap()
}

fn sentences(comparison: &Comparison) -> Vec<String> {
    comparison.differences.iter().map(|difference| plain(&difference.sentence)).collect()
}

#[test]
fn each_difference_has_its_reason() {
    let said = sentences(&compare(COOPER, "form=semi-pruned", "form=pruned"));
    let expected = "semi-pruned has a φ for c in B1, pruned does not: c is assigned there before any use.";
    assert!(said.iter().any(|sentence| sentence == expected), "{said:?}");
    let said = sentences(&compare(COOPER, "form=semi-pruned", "form=minimal"));
    assert!(!said.is_empty() && said.iter().all(|sentence| sentence.contains("no block reads")), "{said:?}");
    assert_eq!(
        sentences(&compare("x = 1\ny = x\nprint y", "", "form=minimal fold-copies=on")),
        ["fold-copies off keeps “y₁ = x₁” in B1, fold-copies on does not: its uses read what it copied."]
    );
}

#[test]
fn the_differences_and_the_table_count_the_phis_of_the_printed_results() {
    for_all(100, sketches(9), |sketch| {
        let source = sketch.text();
        let phis = |words: &str| printed(&source, "ssa", words).matches("phi(").count();
        let comparison = compare(&source, "form=maximal", "algorithm=braun");
        assert_eq!(comparison.differences.len(), phis("form=maximal") - phis("algorithm=braun"), "{source}");
        assert!(comparison.tallies.len() >= 4, "{source}");
        for tally in &comparison.tallies {
            let words = format!("algorithm={} form={}", tally.algorithm.id(), tally.form.id());
            assert_eq!(tally.counts.unwrap().0, phis(&words), "{words}\n{source}");
        }
    });
}
