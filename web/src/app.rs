//! The root: it owns the state, ties it to the browser, and places the panels.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::callback::Interval;
use gloo::utils::{document, document_element};
use phiscope_engine::Call;
use phiscope_story::Mention;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlDialogElement};
use yew::prelude::*;

use crate::compute::use_run;
use crate::draft::Draft;
use crate::link::{Opened, use_link};
use crate::shown::Shown;
use crate::state::{Action, State};
use crate::view::{self, Moment};
use crate::{keys, presets, shim};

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

    let moments = use_memo(
        (state.shown.clone(), state.twin.clone(), state.selection.clone(), state.is_editing),
        |&(ref shown, ref twin, ref selection, is_editing)| {
            (
                shown.clone().map(|shown| Moment::new(shown, selection, is_editing)),
                twin.clone().map(|twin| Moment::new(twin, &Default::default(), is_editing)),
            )
        },
    );
    let ((moment, twin), pointed) = ((*moments).clone(), state.pointed);
    let (run, request) = (state.shown.as_ref().map(|shown| shown.run.clone()), &state.request);
    let (is_comparing, is_stale) = (request.compare.is_some(), !state.errors.is_empty());
    let [heading, twin_heading] = headings(&state);
    let pane = |moment: Option<Moment>, heading, is_own: bool| {
        html! {
            <view::FlowPane {moment} pointed={if is_own || !is_comparing || matches!(pointed, Mention::Block(_)) { pointed } else { Mention::Nothing }} layout={state.layout} {heading}
                selection={is_own.then(|| state.selection.clone())} activity={state.activity.clone().filter(|_| is_own)} send={&send} />
        }
    };
    let onpointerover = {
        let (send, run) = (send.clone(), state.shown.as_ref().map(|shown| shown.run.clone()));
        move |event: PointerEvent| {
            let target = event
                .target_dyn_into::<Element>()
                .filter(|target| !is_within(target, ".editor, .own-first > :first-child tspan"));
            if let Some((target, run)) = target.zip(run.as_ref()) {
                send.emit(Action::Point(view::mention_at(&target, &run.story)));
            }
        }
    };
    html! {
        <div class={classes!("app", is_stale.then_some("stale"))} {onpointerover}>
            <view::Header run={run.clone()} request={request.clone()} follow={state.follow} is_editing={state.is_editing}
                dark={state.dark} send={&send} {show_help} />
            <main class={classes!(twin.is_some().then_some("twins"))}>
                <view::Program text={state.text.clone()} document={state.document + state.loads} moment={moment.clone()} {pointed}
                    request={request.clone()} errors={state.errors.clone()} notice={state.notice.clone()} description={state.description.clone()} is_borrowed={state.is_borrowed}
                    notation={state.notation} send={&send} />
                <div class="centre">
                    if !is_comparing && (state.is_editing || state.before_and_after || request.passes.as_ref().is_some_and(|calls| calls.len() != 1 || presets::of(calls).is_none())) {
                        <view::Pipeline moment={moment.clone()} request={request.clone()} notation={state.notation} {is_stale}
                            can_undo={!state.undone.is_empty()} before_and_after={state.before_and_after} send={&send} />
                    }
                    <div class={classes!("panes", is_comparing.then_some("own-first"))}>
                        if twin.is_some() { {pane(twin.clone(), twin_heading, false)} }
                        {pane(moment.clone(), heading, true)}
                    </div>
                </div>
                if is_comparing {
                    <view::Compare {run} request={request.clone()} send={&send} />
                } else {
                    <div class={classes!("side", state.is_editing.then_some("editing"))}>
                        <view::TreePane moment={moment.clone()} {pointed} />
                        if let Some(moment) = moment.clone().filter(|_| state.is_editing && !is_stale) {
                            <view::Inspector {moment} selection={state.selection.clone()} request={request.clone()} notation={state.notation} send={&send} />
                        } else {
                            <view::Holdings moment={moment.clone()} {pointed} />
                        }
                        <view::Pseudocode moment={moment.clone()} />
                    </div>
                }
            </main>
            <view::Player {moment} playing={state.playing} speed={state.speed} send={&send} />
            <view::Help dialog={help} />
        </div>
    }
}

/// What the bars of two graphs say: that of the step, and that of its twin.
fn headings(state: &State) -> [Option<String>; 2] {
    let Some(Shown { run, step, .. }) = state.shown.as_ref().filter(|_| state.twin.is_some()) else {
        return [None, None];
    };
    let pass = run.story.frame(*step).chapter().pass;
    let (call, is_done) = (
        run.story.passes().get(pass).map_or("any pass".to_owned(), Call::to_string),
        step + 1 >= run.story.steps_of(pass).end,
    );
    let passing = || [if is_done { "After" } else { "During" }.to_owned(), format!("Before {call}")];
    run.comparison.as_ref().map_or_else(passing, |comparison| comparison.titles.clone()).map(Some)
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
            if !within(".editor, input[type=search]") && (event.ctrl_key() || event.meta_key()) && event.key() == "z" {
                // The browser would undo the typing in the editor as well.
                event.prevent_default();
                return send.emit(Action::Undo);
            }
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
