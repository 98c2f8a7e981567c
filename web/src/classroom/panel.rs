//! The panel of whichever room the viewer is in, and the parts that rooms share.

use std::rc::Rc;

use yew::prelude::*;

use super::progress::use_progress;
use super::{check, exercise, lesson, predict, run, why};
use crate::room::{Deed, Room, Visit};
use crate::shown::{Same, Shown};
use crate::state::Action;

#[derive(PartialEq, Properties)]
pub(crate) struct Props {
    pub(crate) visit: Same<Visit>,
    pub(crate) shown: Option<Shown>,
    pub(crate) document: u32,
    pub(crate) send: Callback<Action>,
}

impl Props {
    pub(super) fn does<E: 'static>(&self, deed: impl Fn() -> Deed + 'static) -> Callback<E> {
        self.send.reform(move |_| Action::Class(deed()))
    }

    /// A callback that changes the room by what was typed or chosen.
    pub(super) fn changes(&self, change: impl Fn(&mut Room, String) + 'static) -> Callback<String> {
        let room = self.visit.room.clone();
        self.send.reform(move |value| {
            let mut room = room.clone();
            change(&mut room, value);
            Action::Class(Deed::Enter(Some(room)))
        })
    }

    /// The run, once it is that of the room's program.
    pub(super) fn ready(&self) -> Option<&Shown> {
        self.shown.as_ref().filter(|shown| shown.document == self.document)
    }
}

#[component]
pub(crate) fn RoomPanel(props: &Props) -> Html {
    let title = crate::room::MENU.iter().find(|&&(id, _)| id == props.visit.room.id()).map_or("", |&(_, title)| title);
    use_progress(&props.visit);
    let body = match &props.visit.room {
        Room::Why { .. } => why::view(props),
        Room::Run { .. } => run::view(props),
        Room::Predict => predict::view(props),
        Room::Exercise { .. } => exercise::view(props),
        Room::Check { .. } => check::view(props),
        Room::Lesson { id } => lesson::view(props, id),
    };
    html! {
        <section class={classes!("panel", "room", props.visit.room.id())} aria-label={title}>
            <div class="bar"><h2>{title}</h2><button class="quiet" onclick={props.does(|| Deed::Enter(None))}>{"Close"}</button></div>
            {body}
        </section>
    }
}

#[derive(PartialEq, Properties)]
pub(crate) struct ListingProps {
    pub(crate) text: Rc<str>,
}

/// A room's own program, in place of the editor.
#[component]
pub(crate) fn Listing(ListingProps { text }: &ListingProps) -> Html {
    html! {
        <section class="panel program" aria-label="Example">
            <div class="bar"><h2>{"Example. Your own program is kept."}</h2></div>
            <pre class="scroll listing" tabindex="0">{&**text}</pre>
        </section>
    }
}

pub(super) fn pairs<'a>(items: impl IntoIterator<Item = (&'a str, &'a str)>) -> Vec<(String, String)> {
    items.into_iter().map(|(id, title)| (id.to_owned(), title.to_owned())).collect()
}
