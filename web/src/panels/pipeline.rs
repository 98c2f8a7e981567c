//! The strip below the header: the program and its passes in order, and the things that can be done with them.

use phiscope_engine::{Call, PIPELINE_LIMIT, Pass, Purpose};
use phiscope_story::Request;
use phiscope_syntax::Notation;
use web_sys::HtmlSelectElement;
use yew::prelude::*;

use super::chip::{pass_chip, program_chip};
use super::moment::Moment;
use super::rewrite::{added_passes, own_calls};
use super::size::{Size, sizes};
use super::tools::tools;
use crate::state::action::Action;
use crate::state::ids::by_id;
use crate::state::passes::first_call;

#[derive(PartialEq, Properties)]
pub(crate) struct Props {
    /// The story's own step, whatever a room shows in its place.
    pub(crate) moment: Option<Moment>,
    pub(crate) request: Request,
    pub(crate) notation: Option<Notation>,
    pub(crate) is_stale: bool,
    /// The id of the room that the viewer is in, or nothing.
    pub(crate) room: &'static str,
    pub(crate) is_editing: bool,
    pub(crate) can_undo: bool,
    pub(crate) before_and_after: bool,
    pub(crate) has_closed_panes: bool,
    pub(crate) send: Callback<Action>,
}

impl Props {
    /// The moment, unless it is of an earlier text.
    pub(super) fn fresh(&self) -> Option<&Moment> {
        self.moment.as_ref().filter(|_| !self.is_stale)
    }
}

/// Where the steps of one chip are in the story.
pub(super) struct Place {
    /// The step that the chip goes to. `None` if its pass has not run.
    pub(super) start: Option<usize>,
    pub(super) is_current: bool,
    pub(super) size: Option<Size>,
    /// What the strip adds to the chip's menu.
    pub(super) extras: Html,
}

fn program_place(props: &Props, sizes: &[Size]) -> Place {
    let is_current = props.fresh().is_some_and(|moment| moment.frame().chapter().steps.start == 0);
    Place { start: Some(0), is_current, size: sizes.first().copied(), extras: Html::default() }
}

/// `sizes` has one for each pass of the story, after that of the input.
fn pass_place(props: &Props, calls: &[Call], index: usize, sizes: &[Size]) -> Place {
    let pass = added_passes(&props.request) + index;
    // A comparison runs only some of the passes.
    let Some(moment) = props.fresh().filter(|moment| moment.story().passes().get(pass) == Some(&calls[index])) else {
        return Place { start: None, is_current: false, size: None, extras: Html::default() };
    };
    let steps = moment.story().steps_of(pass);
    Place {
        start: Some(moment.story().steps_in(steps.clone(), moment.detail).next().unwrap_or(steps.start)),
        is_current: steps.contains(&moment.shown.step),
        size: sizes.get(pass + 1).copied(),
        extras: Html::default(),
    }
}

#[component]
pub(crate) fn Pipeline(props: &Props) -> Html {
    let calls = own_calls(&props.request, props.moment.as_ref());
    let sizes = use_memo(props.fresh().map(|moment| moment.shown.run.clone()), |run| {
        run.as_deref().map(sizes).unwrap_or_default()
    });
    let program = program_place(props, &sizes);
    let pass_item = |index: usize| {
        let place = pass_place(props, &calls, index, &sizes);
        html! {
            <li key={format!("{index} {}", calls[index].pass.id())} class={classes!("chip", place.is_current.then_some("current"))}>
                {pass_chip(props, &calls, index, &place)}
            </li>
        }
    };
    html! {
        <section class="pipeline" aria-label="Pipeline">
            <ol class="scroll">
                <li class={classes!("chip", program.is_current.then_some("current"))}>{program_chip(props, &program)}</li>
                for index in 0..calls.len() { {pass_item(index)} }
            </ol>
            if calls.len() + 2 < PIPELINE_LIMIT { {add_menu(&props.send)} }
            <div class="tools">{tools(props)}</div>
        </section>
    }
}

/// Offers each pass of the engine's table whose arguments have a usual value. The others are edits, picked in the graph.
fn add_menu(send: &Callback<Action>) -> Html {
    let send = send.clone();
    let onchange = move |event: Event| {
        let menu: HtmlSelectElement = event.target_unchecked_into();
        if let Some(pass) = by_id(Pass::ALL, Pass::id, &menu.value()) {
            send.emit(Action::AddPass(pass));
        }
        menu.set_value("");
    };
    let passes =
        |purpose| Pass::ALL.iter().filter(move |&&pass| first_call(pass).is_some() && pass.purpose() == purpose);
    html! {
        <select aria-label="Add a pass" {onchange}>
            <option value="" selected=true hidden=true>{"+ Add a pass"}</option>
            for &purpose in Purpose::ALL {
                <optgroup label={purpose.title()}>
                    for pass in passes(purpose) { <option value={pass.id()} title={pass.summary()}>{pass.title()}</option> }
                </optgroup>
            }
        </select>
    }
}
