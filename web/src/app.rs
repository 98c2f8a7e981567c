//! The root: it owns the state, and ties it to the browser.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::callback::Interval;
use gloo::utils::{document, document_element};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlDialogElement};
use yew::prelude::*;

use crate::compute::use_run;
use crate::draft::Draft;
use crate::export::ShareDialog;
use crate::link::{self, Opened, use_link};
use crate::shown::Same;
use crate::state::{Action, State};
use crate::view::{self, Moment};
use crate::{keys, shim};

/// Milliseconds from one step to the next at the normal speed: about the time to read a sentence.
const PACE: f64 = 2000.0;

#[derive(PartialEq, Properties)]
pub(crate) struct Props {
    pub(crate) opened: Opened,
}

#[component]
pub(crate) fn App(Props { opened }: &Props) -> Html {
    let state = use_reducer(|| State::first(opened.clone(), Draft::load()));
    let send = use_callback(state.dispatcher(), |action, dispatcher| dispatcher.dispatch(action));
    let help = use_node_ref();
    let show_help =
        use_callback(help.clone(), |(), help| _ = help.cast::<HtmlDialogElement>().map(|dialog| dialog.show_modal()));

    use_link(&state, send.clone());
    let (text, request) = state.source();
    let room = state.visit.as_ref().map_or(("", false), |visit| (visit.room.id(), visit.program.is_some()));
    use_run((!room.1).then_some(text), request.clone(), state.document, send.clone());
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

    let basis = (
        state.shown.clone(),
        state.twin.clone(),
        state.selection.clone(),
        state.is_editing,
        state.visit.clone().map(Same::from),
    );
    let moments = use_memo(basis, |(shown, twin, selection, is_editing, visit)| {
        match visit.as_ref().filter(|visit| !visit.scenes.is_empty()) {
            Some(visit) => [0, 1].map(|side| visit.scenes.get(side).cloned().map(Moment::staged)),
            None => [(shown, selection), (twin, &Default::default())]
                .map(|(shown, selection)| shown.clone().map(|shown| Moment::new(shown, selection, *is_editing))),
        }
    });
    let onpointerover = {
        let (send, shown) = (send.clone(), moments[0].as_ref().map(|moment| moment.shown.clone()));
        move |event: PointerEvent| {
            let target = event
                .target_dyn_into::<Element>()
                .filter(|target| !is_within(target, ".editor, .own-first > :first-child tspan"));
            if let Some((target, shown)) = target.zip(shown.as_ref()) {
                send.emit(Action::Point(view::mention_at(&target, shown.story())));
            }
        }
    };
    let (shares, embedded) = (use_state_eq(|| false), use_memo((), |()| shim::embedded()));
    let share = use_callback(shares.setter(), |is_open, shares| shares.set(is_open));
    let hidden = embedded
        .iter()
        .flat_map(|list| link::PANELS.iter().filter(|&panel| !list.split(',').any(|word| word == *panel)));
    let class = classes!(
        "app",
        (!state.errors.is_empty()).then_some("stale"),
        state.is_presenting.then_some("presenting"),
        embedded.is_some().then_some("embedded"),
        Vec::from_iter(hidden.map(|panel| format!("no-{panel}"))),
    );
    html! {
        <div {class} {onpointerover}>
            <view::Header run={state.shown.as_ref().map(|shown| shown.run.clone())} request={state.request.clone()} follow={state.follow}
                is_editing={state.is_editing} {room} onshare={share.reform(|()| true)} dark={state.dark} send={&send} {show_help} />
            {view::stage(&state, &moments, &send)}
            <view::Player moment={moments[0].clone()} reel={state.visit.as_ref().and_then(|visit| visit.reel)} playing={state.playing} speed={state.speed} send={&send} />
            <view::Help dialog={help} />
            if *shares {
                <ShareDialog moment={moments[0].clone()} {request} layout={state.layout} onclose={share.reform(|()| false)} />
            }
            if state.is_presenting {
                <button class="quiet leave" onclick={send.reform(|_| Action::Present(false))}>{"Stop presenting"}</button>
            }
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
            let is_typing = within(".editor, select, input[type=search], input[type=text], input[type=number], dialog");
            let presses_button = event.key() == " " && within("button, a, input[type=checkbox], input[type=file]");
            if !within(".editor, input[type=search], input[type=text], input[type=number]")
                && (event.ctrl_key() || event.meta_key())
                && event.key() == "z"
            {
                // The browser would undo the typing in the editor as well.
                event.prevent_default();
                return send.emit(Action::Undo);
            }
            if is_typing || presses_button || event.ctrl_key() || event.meta_key() || event.alt_key() {
                return;
            }
            if event.key() == "?" {
                show_help.emit(());
            } else if let Some(action) = keys::action(
                &event.key(),
                event.shift_key(),
                document().query_selector(".presenting").ok().flatten().is_some(),
            ) {
                event.prevent_default();
                send.emit(action);
            }
        });
        || drop(listener)
    });
}
