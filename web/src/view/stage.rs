//! Which panels are shown, and where.

use std::rc::Rc;

use phiscope_engine::Call;
use phiscope_story::Mention;
use yew::prelude::*;

use super::{Clicks, Compare, FlowPane, Holdings, Inspector, Moment, Pipeline, Program, Pseudocode, TreePane};
use crate::classroom::{Listing, RoomPanel};
use crate::presets;
use crate::room::{Room, Visit};
use crate::shown::{Same, Shown};
use crate::state::{Action, State};

/// `moments` are the step's own, and the one beside it.
pub(crate) fn stage(state: &State, moments: &[Option<Moment>; 2], send: &Callback<Action>) -> Html {
    let ([moment, twin], request, room) = (moments, &state.request, state.visit.as_ref().map(|visit| &visit.room));
    let (is_comparing, is_stale) = (request.compare.is_some() && room.is_none(), !state.errors.is_empty());
    let pointed = if state.visit.as_deref().is_some_and(Visit::is_asking) { Mention::Nothing } else { state.pointed };
    let clicks = match room {
        None if state.is_editing => Clicks::Editing,
        None => Clicks::Exploring,
        Some(Room::Why { .. }) => Clicks::Asking,
        Some(_) => Clicks::Answering,
    };
    let [heading, twin_heading] = headings(state);
    let pane = |moment: &Option<Moment>, heading, is_own: bool| {
        let pointed = if is_own || !is_comparing && room.is_none() || matches!(pointed, Mention::Block(_)) {
            pointed
        } else {
            Mention::Nothing
        };
        html! {
            <FlowPane moment={moment.clone()} {pointed} layout={state.layout} {heading} {clicks} selection={is_own.then(|| state.selection.clone())}
                activity={state.activity.clone().filter(|_| is_own)} {send} />
        }
    };
    let panel = |visit: &Rc<Visit>| html! { <RoomPanel visit={Same::from(visit.clone())} shown={state.shown.clone()} document={state.document} {send} /> };
    let (text, takes_left) = (
        state.visit.as_ref().and_then(|visit| visit.program.clone()),
        matches!(room, Some(Room::Lesson { .. } | Room::Exercise { .. })),
    );
    let has_pipeline = state.is_editing
        || state.before_and_after
        || request.passes.as_ref().is_some_and(|calls| calls.len() != 1 || presets::of(calls).is_none());
    let hides_side = matches!(room, Some(Room::Exercise { steps: false, .. }))
        || takes_left && state.visit.as_deref().is_some_and(Visit::is_asking);
    html! {
        <main class={classes!(twin.is_some().then_some("twins"), takes_left.then_some("reading"), matches!(room, Some(Room::Exercise { steps: false, .. })).then_some("sideless"))}>
            if let Some(visit) = state.visit.as_ref().filter(|_| takes_left) {
                {panel(visit)}
            } else if let Some((text, _)) = &text {
                <Listing text={text.clone()} />
            } else {
                <Program text={state.text.clone()} document={state.document + state.loads} moment={moment.clone()} {pointed}
                    request={request.clone()} errors={state.errors.clone()} notice={state.notice.clone()} description={state.description.clone()}
                    is_borrowed={state.is_borrowed} notation={state.notation} {send} />
            }
            <div class="centre">
                if !is_comparing && room.is_none() && has_pipeline {
                    <Pipeline moment={moment.clone()} request={request.clone()} notation={state.notation} {is_stale}
                        can_undo={!state.undone.is_empty()} before_and_after={state.before_and_after} {send} />
                }
                <div class={classes!("panes", is_comparing.then_some("own-first"))}>
                    if twin.is_some() { {pane(twin, twin_heading, false)} }
                    {pane(moment, heading, true)}
                </div>
            </div>
            if is_comparing {
                <Compare run={state.shown.as_ref().map(|shown| shown.run.clone())} request={request.clone()} {send} />
            } else if let Some(visit) = state.visit.as_ref().filter(|_| matches!(room, Some(Room::Run { .. } | Room::Check { .. }))) {
                <div class="side single">{panel(visit)}</div>
            } else {
                <div class={classes!("side", state.is_editing.then_some("editing"), hides_side.then_some("veiled"), (room.is_some() && !takes_left).then_some("asking"))}>
                    if let Some(visit) = state.visit.as_ref().filter(|_| !takes_left) { {panel(visit)} }
                    <TreePane moment={moment.clone()} {pointed} />
                    if let Some(moment) = moment.clone().filter(|_| state.is_editing && !is_stale) {
                        <Inspector {moment} selection={state.selection.clone()} request={request.clone()} notation={state.notation} {send} />
                    } else {
                        <Holdings moment={moment.clone()} {pointed} />
                    }
                    <Pseudocode moment={moment.clone()} />
                </div>
            }
        </main>
    }
}

/// What the bars of two graphs say: that of the step, and that of its twin.
fn headings(state: &State) -> [Option<String>; 2] {
    if state.visit.as_ref().is_some_and(|visit| visit.scenes.len() == 2) {
        return ["Transformed", "Original"].map(|title| Some(title.to_owned()));
    }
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
