//! Checking the viewer's own SSA form of the program.

use std::rc::Rc;

use phiscope_engine::Form;
use phiscope_story::Mention;
use yew::prelude::*;

use super::panel::Props;
use crate::room::{Deed, Room, Work};
use crate::state::Action;
use crate::view::{Choice, Editor, options};

pub(super) fn view(props: &Props) -> Html {
    let Room::Check { answer, form } = &props.visit.room else { return Html::default() };
    let set_form = props.changes(|room, id| {
        if let Room::Check { form, .. } = room {
            *form = id;
        }
    });
    // The editor keeps the first callback that it is given, which must therefore not hold the room.
    let onedit = props.send.reform(|answer| Action::Class(Deed::Answer(answer)));
    let errors = if let Work::Check(.., messages) = &props.visit.work { messages.clone() } else { Rc::default() };
    let forms = [vec![(String::new(), "Any form".to_owned())], options(Form::ALL, Form::id)].concat();
    html! {
        <>
            <div class="row head">
                <span>{"Rename, and add φs."}</span>
                <Choice label="Form asked for" options={forms} value={form.clone()} onpick={set_form} />
            </div>
            <Editor label="Answer" text={answer.clone()} document={props.document} moment={None} pointed={Mention::Nothing} {errors} {onedit} send={&props.send} />
        </>
    }
}
