//! A question that is answered with blocks, in an exercise or a lesson.

use cranelift_entity::EntityRef;
use phiscope_ir::Block;
use phiscope_story::Mention;
use phiscope_story::classroom::Oracle;
use yew::prelude::*;

use super::panel::Props;
use crate::room::{Deed, Work};
use crate::shown::Shown;
use crate::state::Action;
use crate::view::{Choice, pieces};

/// With more blocks than this, a menu takes the place of a button for each.
const BUTTON_LIMIT: usize = 24;

/// The way to pick a block without pointing at the graph.
pub(super) fn blocks(props: &Props, shown: &Shown) -> Html {
    let (story, quiz) = (shown.story(), &props.visit.quiz);
    let blocks = story.frame(shown.step).function().blocks();
    if blocks.len() > BUTTON_LIMIT {
        let options = [(String::new(), "Pick a block".to_owned())]
            .into_iter()
            .chain(blocks.iter().map(|&block| (block.index().to_string(), story.block_name(block))));
        let onpick =
            props.send.reform(|index: String| Action::Class(Deed::Pick(Block::new(index.parse().unwrap_or(0)))));
        return html! { <Choice label="Answer" options={Vec::from_iter(options)} value="" {onpick} /> };
    }
    html! {
        <div class="row" role="group" aria-label="Answers">
            for &block in blocks {
                <button aria-pressed={quiz.open.map(|_| quiz.picks.contains(&block).to_string())} onclick={props.does(move || Deed::Pick(block))}>{story.block_name(block)}</button>
            }
        </div>
    }
}

pub(super) fn question(props: &Props, index: usize) -> Html {
    let (Work::Questions(questions), Some(shown), quiz) = (&props.visit.work, props.ready(), &props.visit.quiz) else {
        return Html::default();
    };
    let Some(question) = questions.get(index) else { return Html::default() };
    let (is_open, is_solved) = (quiz.open == Some(index), quiz.solved.contains(&index));
    html! {
        <section class={classes!("question", is_solved.then_some("solved"))} aria-label={format!("Question {}", index + 1)}>
            <button class="wide" aria-expanded={is_open.to_string()} onclick={props.does(move || Deed::Open(index))}>
                <span><b>{if is_solved { "✓ ".to_owned() } else { format!("{}. ", index + 1) }}</b>{pieces(&question.prompt(&Oracle::new(shown.story(), 0)).sentence, Mention::Nothing)}</span>
            </button>
            if is_open {
                {blocks(props, shown)}
                <button class="primary" onclick={props.does(|| Deed::Submit)}>{"Check"}</button>
            }
        </section>
    }
}
