//! The bar below the program, which says how the text is read: its language, its machine, and which function is shown.

use std::rc::Rc;

use phiscope_story::{Request, Run};
use phiscope_syntax::{Language, MACHINES};
use yew::prelude::*;

use super::choice::{Choice, Item, with_blank};
use super::menu::Menu;
use crate::state::action::Action;
use crate::state::ids::by_id;
use crate::state::machine::{Description, shipped};
use crate::state::shown::Same;

/// The menu's value for a description that is none of the shipped ones.
const OWN_MACHINE: &str = "own";

#[derive(PartialEq, Properties)]
pub(super) struct Props {
    pub(super) description: Option<Description>,
    pub(super) own_machine: Option<Rc<str>>,
    pub(super) run: Option<Same<Run>>,
    /// Whether the run is from before an error, and so may be of a text in another language.
    pub(super) is_stale: bool,
    pub(super) request: Request,
    pub(super) send: Callback<Action>,
}

#[component]
pub(super) fn Reading(Props { description, own_machine, run, is_stale, request, send }: &Props) -> Html {
    let language = run.as_ref().filter(|_| !is_stale).map(|run| run.program.language());
    html! {
        <div class="bar foot">
            {language_menu(language, request, send)}
            if language == Some(Language::Llvm) { {attributes_switch(request, send)} }
            if let Some(run) = run.as_ref().filter(|run| run.program.functions().len() > 1) {
                {function_menu(run, send)}
            }
            if description.is_some() || language.is_none_or(Language::is_code) {
                {machine_menu(description.as_ref(), own_machine.clone(), send)}
            }
        </div>
    }
}

fn language_menu(read_as: Option<Language>, request: &Request, send: &Callback<Action>) -> Html {
    let blank = match (request.language, read_as) {
        (None, Some(detected)) => format!("{} (detected)", detected.title()),
        _ => "Detect the language".to_owned(),
    };
    let items = with_blank(&blank, Language::ALL.iter().map(|language| Item::new(language.id(), language.title())));
    let onpick = send.reform(|id: String| Action::Language(by_id(Language::ALL, Language::id, &id)));
    html! { <Choice label="Language" {items} value={request.language.map_or("", Language::id)} {onpick} /> }
}

/// Few programs have a machine, so the bar names one only while it is in use.
fn machine_menu(description: Option<&Description>, own: Option<Rc<str>>, send: &Callback<Action>) -> Html {
    let value = description.map_or("", |description| description.id().unwrap_or(OWN_MACHINE));
    let mut items = with_blank("No machine", MACHINES.iter().map(|&(id, _)| Item::new(id, id)));
    if own.is_some() {
        items.push(Item::new(OWN_MACHINE, "Own machine"));
    }
    let onpick = send.reform(move |id: String| {
        Action::Machine(if id == OWN_MACHINE { own.clone() } else { shipped(&id).map(Rc::from) })
    });
    let face =
        description.map_or("…".to_owned(), |description| format!("{} ▾", description.id().unwrap_or("Own machine")));
    html! {
        <Menu label="Choose a machine" {face}>
            <label>{"Machine"}<Choice label="Machine" {items} {value} {onpick} /></label>
            <p>{"With a machine, the program may use its registers and instructions, and the passes respect them."}</p>
        </Menu>
    }
}

fn attributes_switch(request: &Request, send: &Callback<Action>) -> Html {
    let are_shown = request.in_full;
    let onchange = send.reform(move |_| Action::Attributes(!are_shown));
    html! {
        <label class="quiet switch" title="Show attributes, alignment and metadata in the graph">
            <input type="checkbox" checked={request.in_full} {onchange} />
            {"Attributes"}
        </label>
    }
}

fn function_menu(run: &Run, send: &Callback<Action>) -> Html {
    let functions = run.program.functions();
    let names = functions.iter().map(|function| &function.signature().name);
    let items: Vec<Item> = names.map(|name| Item::new(name, name)).collect();
    let value = functions[run.function].signature().name.clone();
    let onpick = send.reform(Action::Function);
    html! { <Choice label="Function" {items} {value} {onpick} /> }
}
