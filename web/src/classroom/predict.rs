//! Predicting the next step.

use phiscope_story::Mention;
use phiscope_story::classroom::Prediction;
use yew::prelude::*;

use super::panel::Props;
use super::quiz;
use crate::room::Deed;
use crate::view::pieces;

pub(super) fn view(props: &Props) -> Html {
    let (Some(shown), (right, asked)) = (props.ready(), props.visit.quiz.score) else { return Html::default() };
    html! {
        <div class="scroll body">
            if let Some(prediction) = &props.visit.quiz.prediction {
                <p>{pieces(&prediction.prompt.sentence, Mention::Nothing)}</p>
                if prediction.options.is_empty() {
                    {quiz::blocks(props, shown)}
                } else {
                    <div class="row" role="group" aria-label="Answers">
                        for option in prediction.options.iter().cloned() {
                            <button onclick={let option = option.clone(); props.does(move || Deed::Guess(option.clone()))}>{option}</button>
                        }
                    </div>
                }
            } else if Prediction::after(shown.story(), 0).is_none() {
                <p>{"These passes have no step to ask about on this program."}</p>
            } else {
                <button class="primary wide" onclick={props.does(|| Deed::Predict)}>{"Next question"}</button>
            }
            <p class="aside">{format!("{right} right of {asked}")}</p>
        </div>
    }
}
