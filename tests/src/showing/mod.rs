//! The screen shows what the sentence says.

mod following;
mod lit;
mod sentences;
mod sets;

use phiscope_story::{Detail, Frame, Story, plain};

const APPEL: &str = include_str!("../../../examples/textbook/appel-loop.tac");

fn frames(story: &Story, detail: Detail) -> impl Iterator<Item = Frame<'_>> {
    story.steps_in(0..story.last_step() + 1, detail).map(move |step| story.frame(step).with_detail(detail))
}

fn sentence(frame: &Frame) -> String {
    plain(&frame.telling().sentence)
}

fn sentences(story: &Story, detail: Detail) -> Vec<String> {
    frames(story, detail).map(|frame| sentence(&frame)).collect()
}

/// The first step of that detail whose sentence has these words.
fn saying<'a>(story: &'a Story, detail: Detail, words: &str) -> Frame<'a> {
    let found = frames(story, detail).find(|frame| sentence(frame).contains(words));
    found.unwrap_or_else(|| panic!("no step says “{words}”: {:#?}", sentences(story, detail)))
}
