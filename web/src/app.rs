//! The root: it owns the state, ties it to the browser, and places the panels.

use std::rc::Rc;

use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::callback::Interval;
use gloo::utils::{document, document_element};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlDialogElement};
use yew::prelude::*;

use crate::compute::use_run;
use crate::draft::Draft;
use crate::state::{Action, State};
use crate::view::{self, Moment};
use crate::{examples, keys, shim};

/// Milliseconds from one step to the next at the normal speed: about the time to read a sentence.
const PACE: f64 = 2000.0;

#[component]
pub(crate) fn App() -> Html {
    let state =
        use_reducer(|| Draft::load().map_or_else(|| State::new(examples::first().text.into()), Draft::into_state));
    let send = use_callback(state.dispatcher(), |action, dispatcher| dispatcher.dispatch(action));
    let help = use_node_ref();
    let show_help =
        use_callback(help.clone(), |(), help| _ = help.cast::<HtmlDialogElement>().map(|dialog| dialog.show_modal()));

    use_effect_with((Draft::of(&state), send.clone()), |(draft, send)| {
        if !draft.save() {
            send.emit(Action::Notify(Some("The browser would not store this draft, so a reload will lose it.".into())));
        }
    });
    use_run(state.text.clone(), state.request.clone(), state.document, send.clone());
    use_keys(send.clone(), show_help.clone());
    use_effect_with((state.playing, state.speed, send.clone()), |(playing, speed, send)| {
        let send = send.clone();
        let timer = playing.then(|| Interval::new((PACE / speed) as u32, move || send.emit(Action::Tick)));
        || drop(timer)
    });
    use_effect_with(state.dark, |dark| {
        dark.map(|dark| document_element().set_attribute("data-theme", if dark { "dark" } else { "light" }));
    });
    let last_shown = use_mut_ref(|| 0);
    use_effect_with((state.step, state.shown.clone()), move |&(step, _)| shim::settle(last_shown.replace(step) < step));

    let moment = use_memo((state.shown.clone(), state.step), |(shown, step)| {
        shown.clone().map(|shown| Moment {
            telling: Rc::new(shown.run.story.frame(*step).telling()),
            shown,
            step: *step,
        })
    });
    let (moment, pointed) = (Option::clone(&moment), state.pointed);
    let onpointerover = {
        let (send, run) = (send.clone(), state.shown.as_ref().map(|shown| shown.run.clone()));
        move |event: PointerEvent| {
            let target = event.target_dyn_into::<Element>().filter(|target| !is_within(target, ".editor"));
            if let Some((target, run)) = target.zip(run.as_ref()) {
                send.emit(Action::Point(view::mention_at(&target, &run.story)));
            }
        }
    };
    html! {
        <div class={classes!("app", (!state.errors.is_empty()).then_some("stale"))} {onpointerover}>
            <view::Header shown={state.shown.clone()} request={state.request.clone()} follow={state.follow}
                dark={state.dark} send={&send} {show_help} />
            <main>
                <view::Program text={state.text.clone()} document={state.document} moment={moment.clone()} {pointed}
                    request={state.request.clone()} errors={state.errors.clone()} notice={state.notice.clone()}
                    notation={state.notation} send={&send} />
                <view::FlowPane moment={moment.clone()} {pointed} layout={state.layout}
                    activity={state.activity.clone()} send={&send} />
                <div class="side">
                    <view::TreePane moment={moment.clone()} {pointed} />
                    <view::Holdings moment={moment.clone()} {pointed} />
                    <view::Pseudocode moment={moment.clone()} />
                </div>
            </main>
            <view::Player {moment} playing={state.playing} speed={state.speed} send={&send} />
            <view::Help dialog={help} />
        </div>
    }
}

fn is_within(element: &Element, selector: &str) -> bool {
    element.closest(selector).ok().flatten().is_some()
}

#[hook]
fn use_keys(send: Callback<Action>, show_help: Callback<()>) {
    use_effect_with((), move |()| {
        let options = EventListenerOptions::enable_prevent_default();
        let listener = EventListener::new_with_options(&document(), "keydown", options, move |event| {
            let Some(event) = event.dyn_ref::<KeyboardEvent>() else { return };
            let within =
                |selector| event.target_dyn_into::<Element>().is_some_and(|target| is_within(&target, selector));
            let is_typing = within(".editor, select, input[type=search], dialog");
            let presses_button = event.key() == " " && within("button, input[type=checkbox], input[type=file]");
            if is_typing || presses_button || event.ctrl_key() || event.meta_key() || event.alt_key() {
                return;
            }
            if event.key() == "?" {
                show_help.emit(());
            } else if let Some(action) = keys::action(&event.key(), event.shift_key()) {
                event.prevent_default();
                send.emit(action);
            }
        });
        || drop(listener)
    });
}
