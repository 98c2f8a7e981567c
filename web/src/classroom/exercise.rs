//! An exercise: its topic, level and seed, and its questions.

use phiscope_story::classroom::{LEVELS, TOPICS};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::panel::{Props, pairs};
use super::{progress, quiz};
use crate::room::{Room, Work};
use crate::view::Choice;

pub(super) fn view(props: &Props) -> Html {
    let Room::Exercise { topic, level, seed, steps } = &props.visit.room else { return Html::default() };
    let sets = |field: &'static str| {
        props.changes(move |room, value| {
            let Room::Exercise { topic, level, seed, steps } = room else { return };
            *steps = field == "steps" && !*steps;
            match field {
                "topic" => *topic = value,
                "level" => *level = value.parse().unwrap_or(*level),
                "seed" => *seed = value.parse().unwrap_or(*seed),
                _ => {}
            }
        })
    };
    let count = if let (Work::Questions(questions), false) = (&props.visit.work, steps) { questions.len() } else { 0 };
    let (solved, next) = (progress::solved(&props.visit), seed.wrapping_add(1));
    let tally = solved.iter().filter(|key| key.starts_with(&format!("exercise {topic} {level} "))).count();
    html! {
        <div class="scroll body" tabindex="0">
            <div class="row">
                <Choice label="Topic" options={pairs(TOPICS.iter().copied())} value={topic.clone()} onpick={sets("topic")} />
                <Choice label="Level" options={Vec::from_iter((1..=LEVELS).map(|level| (level.to_string(), format!("Level {level}"))))} value={level.to_string()} onpick={sets("level")} />
            </div>
            <div class="row">
                <label class="row">{"Seed"}<input type="number" min="0" value={seed.to_string()}
                    onchange={sets("seed").reform(|event: Event| event.target_unchecked_into::<HtmlInputElement>().value())} /></label>
                <button onclick={sets("seed").reform(move |_| next.to_string())}>{"Another"}</button>
            </div>
            for index in 0..count { {quiz::question(props, index)} }
            <button class="wide" aria-pressed={steps.to_string()} onclick={sets("steps").reform(|_| String::new())}>{"Step through the algorithm"}</button>
            <p class="aside">{format!("Solved at this topic and level: {tally}")}</p>
        </div>
    }
}
