//! Running the original beside the transformed program, or beside what a mistake makes of it.

use phiscope_story::classroom::{Choice, Lockstep, MISTAKES};
use phiscope_story::{Mention, Run};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::deeds::breaking;
use super::panel::Props;
use crate::room::{Deed, Room, Work};
use crate::shown::Same;
use crate::view::piece;

/// So many values, and so many of the last lines printed, are listed for each side.
const ROWS: usize = 60;

fn typed(event: Event) -> String {
    event.target_unchecked_into::<HtmlInputElement>().value()
}

pub(super) fn view(props: &Props) -> Html {
    let Room::Run { arguments, choices, mistake, example } = &props.visit.room else { return Html::default() };
    let set_arguments = props.changes(|room, text| {
        if let Room::Run { arguments, choices, .. } = room {
            (*arguments, *choices) = (text, Vec::new());
        }
    });
    let choose = props.changes(|room, text| match (room, text.trim().parse()) {
        (Room::Run { choices, .. }, Ok(number)) => choices.push(number),
        (Room::Run { choices, .. }, _) if text == "again" => choices.clear(),
        _ => {}
    });
    let switch = props.changes(|room, id| {
        if let Room::Run { mistake, example, .. } = room {
            (*mistake, *example) = (if *mistake == id { String::new() } else { id }, false);
        }
    });
    let (place, last) = props.visit.reel.unwrap_or_default();
    let work = if let (Work::Run(lockstep, stills), Some(_)) = (&props.visit.work, props.ready()) {
        Some((lockstep, stills))
    } else {
        None
    };
    let question = work
        .filter(|_| place == last)
        .and_then(|(lockstep, stills)| Some((lockstep.choice.as_ref()?, &stills[0].story)));
    html! {
        <div class="scroll body" tabindex="0">
            <label class="row">{"Arguments"}<input type="text" value={arguments.clone()} placeholder="3 4, or x=3" onchange={set_arguments.reform(typed)} /></label>
            if let Some((Choice::Arm(arms), story)) = question {
                <div class="row" role="group" aria-label="Which way">
                    for (arm, &block) in arms.iter().enumerate() {
                        <button class="primary" onclick={choose.reform(move |_| arm.to_string())}>{format!("Go to {}", story.block_name(block))}</button>
                    }
                </div>
            } else if question.is_some() {
                <label class="row">{"Value for ?"}<input key={choices.len()} type="number" step="1" placeholder="then Enter" onchange={choose.reform(typed)} /></label>
            }
            if !choices.is_empty() {
                <button class="wide" onclick={choose.reform(|_| "again".to_owned())}>{"Choose again from the start"}</button>
            }
            if let Some((lockstep, stills)) = work {
                <div class="sides">{side(lockstep, stills, 0, place)}{side(lockstep, stills, 1, place)}</div>
            }
            <h3>{"Break it"}</h3>
            for each in MISTAKES {
                <div class="row switch-row">
                    <label><input type="checkbox" role="switch" checked={mistake == each.id} onchange={switch.reform(|_| each.id.to_owned())} />{each.title}</label>
                    <button class="quiet" aria-label={format!("Example: {}", each.title)} aria-pressed={(*example && mistake == each.id).to_string()}
                        onclick={props.does(|| Deed::Enter(Some(breaking(each))))}>{"Example"}</button>
                </div>
            }
        </div>
    }
}

fn side(lockstep: &Lockstep, stills: &[Same<Run>; 2], side: usize, place: usize) -> Html {
    let (title, output) = (["Original", "Transformed"][side], lockstep.output(side, place));
    html! {
        <section aria-label={title}>
            <h3>{title}</h3>
            <ul aria-label="Values">
                for (var, value) in lockstep.values(side, place).into_iter().take(ROWS) {
                    <li>{piece(&stills[side].story.name(var), Mention::Nothing)}{" = "}{value}</li>
                }
            </ul>
            if !output.is_empty() {
                <h4>{"Printed"}</h4>
                <pre>{output[output.len().saturating_sub(ROWS)..].join("\n")}</pre>
            }
        </section>
    }
}
