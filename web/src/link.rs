//! The address bar, which holds a link to what is on screen. `web/shim/link.ts` has the format.
//!
//! What was opened from somebody's link lives in the address alone, and leaves the viewer's draft as it is.

use gloo::events::EventListener;
use wasm_bindgen::closure::Closure;
use yew::prelude::*;

use crate::draft::Draft;
use crate::shim;
use crate::state::{Action, State};

/// The panels that `?embed=` may list.
pub(crate) const PANELS: [&str; 5] = ["program", "graph", "tree", "stacks", "algorithm"];

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Opened {
    pub(crate) draft: Option<Draft>,
    /// Why the link could not be opened.
    pub(crate) fault: Option<&'static str>,
    pub(crate) step: usize,
    pub(crate) is_own: bool,
}

pub(crate) fn read(done: impl FnOnce(Opened) + 'static) {
    shim::read_link(&Closure::once_into_js(
        move |json: Option<String>, fault: Option<String>, step: f64, is_own: bool| {
            let draft = json.as_deref().and_then(Draft::parse);
            let fault = match fault.as_deref() {
                Some("newer") => Some("This link is from a newer phiscope. Reload the page to get that."),
                Some("large") => {
                    Some("This link is over the size limit, so it was not opened. Ask for the program as a file.")
                }
                _ if draft.is_none() && (json.is_some() || fault.is_some()) => {
                    Some("This link is damaged, perhaps cut short, so it was not opened. Ask for it again.")
                }
                _ => None,
            };
            done(Opened { draft, fault, step: step as usize, is_own })
        },
    ));
}

/// Keeps the draft and the address up to date, and follows the browser's back and forward.
#[hook]
pub(crate) fn use_link(state: &State, send: Callback<Action>) {
    let (draft, is_own, notify) = (Draft::of(state), !state.is_borrowed && shim::embedded().is_none(), send.clone());
    let json = use_memo((draft, is_own), move |(draft, _)| {
        if is_own && !draft.save() {
            notify
                .emit(Action::Notify(Some("The browser would not store this draft, so a reload will lose it.".into())));
        }
        crate::shown::Same::new(draft.for_link())
    });
    let last = use_mut_ref(|| state.visits);
    use_effect_with(((*json).clone(), state.linked_step(), state.visits), move |&(ref json, step, visits)| {
        shim::write_link(json, step, is_own, last.replace(visits) != visits)
    });
    use_effect_with((), move |()| {
        let listener = EventListener::new(&gloo::utils::window(), "popstate", move |_| {
            let send = send.clone();
            read(move |opened| send.emit(Action::Navigate(Box::new(opened), Draft::load().map(Box::new))))
        });
        || drop(listener)
    });
}
