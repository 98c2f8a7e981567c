//! The inside of a chip of the pipeline. It says how large the program is after its pass, goes to that pass's first
//! step, and opens into the pass's own choices.

use std::ops::RangeInclusive;

use phiscope_engine::{Call, Pass, chains};
use yew::prelude::*;

use super::choice::{Choice, Item, MENU_LIMIT};
use super::menu::Menu;
use super::pipeline::{Place, Props};
use super::rewrite::added_passes;
use super::settings;
use super::size::size_line;
use crate::state::action::Action;

/// The numbers of registers in the menu.
const OFFERED: RangeInclusive<u32> = 1..=32;

pub(super) fn program_chip(props: &Props, place: &Place) -> Html {
    html! {
        <>
            <button aria-current={place.is_current.then_some("step")} onclick={props.send.reform(|_| Action::Go(0))}>
                <b>{"Your program"}</b>
                {size_line(place.size)}
            </button>
            <Menu label="Options of the program" face="▾">
                {settings::row("exit", None, &props.request, &props.send)}
                {place.extras.clone()}
            </Menu>
        </>
    }
}

/// The chip of a pass that has not run still takes the focus, so that it can be moved.
pub(super) fn pass_chip(props: &Props, calls: &[Call], index: usize, place: &Place) -> Html {
    let call = &calls[index];
    let &Place { start, is_current, size, ref extras } = place;
    let arguments = if call.arguments.is_empty() { String::new() } else { format!(" ({})", call.arguments.join(", ")) };

    let mut rest = calls.to_vec();
    rest.remove(index);
    let remove = props.send.reform(move |_| Action::Pipeline { calls: rest.clone(), show: None });
    html! {
        <>
            <button
                title={call.to_string()}
                aria-disabled={start.is_none().then_some("true")}
                aria-current={is_current.then_some("step")}
                onclick={start.map(|start| props.send.reform(move |_| Action::Go(start)))}
            >
                <b>{call.pass.title()}{arguments}</b>
                {size_line(size)}
            </button>
            <Menu label={format!("Options of {}", call.pass.title())} face="▾">
                <p>{call.pass.summary().replace('`', "")}{"."}</p>
                {argument(props, calls, index)}
                {settings::of_pass(call.pass, &props.request, &props.send)}
                {extras.clone()}
                <button class="wide" aria-label={format!("Remove {call}")} onclick={remove}>{"Remove this pass"}</button>
            </Menu>
        </>
    }
}

/// The choice of the pass's argument, if it has one that is not picked in the graph.
fn argument(props: &Props, calls: &[Call], index: usize) -> Html {
    let call = &calls[index];
    let (label, items) = match (call.pass, &props.moment) {
        (Pass::Dce, _) => {
            ("Useless loops", vec![Item::new("", "Stay, as they may never end"), Item::new("loops", "Go too")])
        }
        (Pass::Dataflow, _) => {
            let problems = [
                ("reaching", "Reaching definitions"),
                ("live", "Live variables"),
                ("available", "Available expressions"),
                ("constants", "Constants"),
            ];
            ("Problem", problems.into_iter().map(|(id, title)| Item::new(id, title)).collect())
        }
        (Pass::Allocate, _) => {
            // A link may ask for a number that the menu does not have.
            let asked =
                call.arguments.first().and_then(|word| word.parse().ok()).filter(|count| !OFFERED.contains(count));
            (
                "Registers (K)",
                OFFERED.chain(asked).map(|count| Item::new(count.to_string(), count.to_string())).collect(),
            )
        }
        (Pass::SparseGraph | Pass::Chains, Some(moment)) => {
            let story = moment.story();
            let before = story.after((added_passes(&props.request) + index).min(story.passes().len()));
            let names = chains::subjects(before, call.pass == Pass::SparseGraph);
            ("Variable", names.iter().take(MENU_LIMIT).map(|name| Item::new(name, name)).collect())
        }
        _ => return Html::default(),
    };
    let value = call.arguments.first().or(items.first().map(Item::value)).cloned().unwrap_or_default();
    let calls = calls.to_vec();
    let onpick = props.send.reform(move |value: String| {
        let mut calls = calls.clone();
        calls[index].arguments = Vec::from_iter(Some(value).filter(|value| !value.is_empty()));
        Action::Pipeline { calls, show: None }
    });
    html! { <label>{label}<Choice {label} {items} {value} {onpick} /></label> }
}
