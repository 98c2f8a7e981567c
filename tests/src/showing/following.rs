//! Following a variable stops at every step that mentions it, and at none that is only about others.

use phiscope_story::{Detail, Filter, Mention, Story, Stride};

use super::{APPEL, frames, sentence};
use crate::random::{computations, for_all};
use crate::support::through;

/// The steps that Next goes through. Previous must go through the same.
fn stops(story: &Story, detail: Detail, variable: &str) -> Vec<usize> {
    let follow = story.variables().iter().copied().find(|&var| story.name(var).text == variable);
    let filter = Filter { detail, follow: Some(follow.unwrap()) };
    let next = |&step: &usize| (step < story.last_step()).then(|| story.seek(step, Stride::Step, true, filter));
    let stops: Vec<usize> = std::iter::successors(Some(0), next).collect();
    assert!(stops.windows(2).all(|pair| story.seek(pair[1], Stride::Step, false, filter) == pair[0]));
    stops
}

fn said(story: &Story, detail: Detail, variable: &str) -> Vec<String> {
    stops(story, detail, variable).into_iter().map(|step| sentence(&story.frame(step).with_detail(detail))).collect()
}

#[test]
fn key_steps_stop_at_the_operands_of_the_variables_phis_and_at_each_line_that_reads_it() {
    let story = through(APPEL, "ssa", "").story;
    let fills = said(&story, Detail::Key, "j").into_iter().filter(|step| step.starts_with("When control comes from"));
    assert_eq!(fills.count(), 4);

    let of_i = said(&story, Detail::Key, "i");
    assert!(of_i.iter().any(|step| step.contains("“j₃ = i₁”")), "{of_i:#?}");
    assert!(!of_i.iter().any(|step| step.contains('₂') || step.contains("a φ for j")), "{of_i:#?}");
}

#[test]
fn a_sentence_that_has_no_room_for_all_the_phis_concerns_them_all() {
    let assignments: String = "abcdefghij".chars().map(|name| format!("{name} = 1\n")).collect();
    let story = through(&format!("if ? goto join\n{assignments}join:\nprint 0"), "ssa", "").story;
    let fills = said(&story, Detail::Key, "j").into_iter().filter(|step| step.starts_with("When control comes from"));
    assert_eq!(fills.count(), 2);
}

#[test]
fn a_walk_is_followed_only_into_the_blocks_where_it_does_something_with_the_variable() {
    // Neither B3 nor B4 reads k, assigns it, or leads to a phi for it.
    let steps = said(&through(APPEL, "ssa", "").story, Detail::All, "k");
    let entered = steps.iter().filter_map(|step| step.split_once(" is the next child")).map(|(block, _)| block);
    assert_eq!(Vec::from_iter(entered), ["B2", "B5", "B6", "B7"]);
}

#[test]
fn no_step_that_mentions_the_variable_is_skipped() {
    for_all(10, computations(4), |computation| {
        let story = through(&computation.text(), "ssa,optimize,out-of-ssa", "").story;
        let variable = story.variables()[0];
        for &detail in Detail::ALL {
            let stops = stops(&story, detail, &story.name(variable).text);
            let is_own = |mention| matches!(mention, Mention::Name { name, .. } if story.function().name(name).variable == variable);
            let steps = story.steps_in(0..story.last_step() + 1, detail).zip(frames(&story, detail));
            let mentioning: Vec<_> =
                steps.filter(|(_, frame)| frame.telling().sentence.iter().any(|piece| is_own(piece.mention))).collect();
            assert!(!mentioning.is_empty() && stops.len() < frames(&story, detail).count());
            for (step, frame) in mentioning {
                assert!(stops.contains(&step), "{}", sentence(&frame));
            }
        }
    });
}
