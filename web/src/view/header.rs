//! The bar at the top: what to compute, and how to show it.

use cranelift_entity::EntityRef;
use phiscope_engine::{Algorithm, Form, Pass};
use phiscope_ir::Var;
use phiscope_story::Request;
use yew::prelude::*;

use super::settings::Settings;
use super::{Choice, options};
use crate::draft::by_id;
use crate::state::{Action, Shown};

/// The menu lists this many variables. The search box finds any.
const MENU_LIMIT: usize = 300;

/// The ids of algorithms that build SSA, and of passes that only analyse.
const SUBJECTS: [(&str, &str); 5] = [
    ("cytron", "Cytron"),
    ("dj", "DJ graph"),
    ("braun", "Braun"),
    ("loops", "Loops"),
    ("control-dependence", "Control dependence"),
];

fn choose_subject(request: &mut Request, id: &str) {
    request.passes = by_id(Pass::ALL, Pass::id, Some(id)).map(|pass| vec![pass]);
    request.options.algorithm = by_id(Algorithm::ALL, Algorithm::id, Some(id)).unwrap_or_default();
}

#[derive(PartialEq, Properties)]
pub(crate) struct Props {
    pub(crate) shown: Option<Shown>,
    pub(crate) request: Request,
    pub(crate) follow: Option<Var>,
    pub(crate) dark: Option<bool>,
    pub(crate) send: Callback<Action>,
    pub(crate) show_help: Callback<()>,
}

#[component]
pub(crate) fn Header(Props { shown, request, follow, dark, send, show_help }: &Props) -> Html {
    let run = shown.as_ref().map(|shown| &shown.run);
    let form = run.and_then(|run| run.passes.first()).unwrap_or(&Pass::Ssa).form(request.options);
    let pick_form = ask(send, request, |request, id| request.options.form = by_id(Form::ALL, Form::id, Some(id)));

    let mut variables = vec![(String::new(), "All variables".to_owned())];
    if let Some(story) = run.map(|run| &run.story) {
        let listed =
            story.variables().iter().enumerate().filter(|&(place, var)| place < MENU_LIMIT || Some(*var) == *follow);
        variables.extend(listed.map(|(_, &var)| (var.index().to_string(), format!("Follow {}", story.name(var).text))));
    }
    let subject = request
        .passes
        .as_ref()
        .and_then(|passes| passes.first())
        .map_or(request.options.algorithm.id(), |pass| pass.id());
    let dark = *dark;
    html! {
        <header>
            <h1><span aria-hidden="true">{"φ"}</span>{"phiscope"}</h1>
            <p class="tagline">{"Static single assignment, one step at a time"}</p>
            <Choice label="What to show" options={SUBJECTS.map(|(id, title)| (id.to_owned(), title.to_owned())).to_vec()} value={subject}
                onpick={ask(send, request, choose_subject)} />
            if request.passes.is_none() && request.options.algorithm != Algorithm::Braun {
                <Choice label="Form" options={options(Form::ALL, Form::id)} value={form.id()} onpick={pick_form} />
            }
            <Choice label="Follow a variable" options={variables}
                value={follow.map(|var| var.index().to_string()).unwrap_or_default()}
                onpick={send.reform(|index: String| Action::Follow(index.parse().ok().map(Var::new)))} />
            <Settings request={request.clone()} {send} />
            <button class="icon" aria-label="Switch between light and dark" title="Light or dark"
                onclick={send.reform(move |_| Action::Dark(!dark.unwrap_or_else(crate::shim::prefers_dark)))}>
                <svg viewBox="0 0 16 16" aria-hidden="true"><circle cx="8" cy="8" r="6"/><path class="solid" d="M8 2a6 6 0 0 1 0 12z"/></svg>
            </button>
            <button class="icon" aria-label="Help" title="Keys and syntax (?)" onclick={show_help.reform(|_| ())}>{"?"}</button>
        </header>
    }
}

/// A callback that asks for the request with one part changed.
pub(super) fn ask(send: &Callback<Action>, request: &Request, change: fn(&mut Request, &str)) -> Callback<String> {
    let request = request.clone();
    send.reform(move |value: String| {
        let mut request = request.clone();
        change(&mut request, &value);
        Action::Ask(request)
    })
}
