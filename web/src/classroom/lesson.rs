//! A lesson's text, whose links move the picture.

use phiscope_story::classroom::{Inline, Lesson, Paragraph};
use yew::prelude::*;

use super::panel::Props;
use super::{progress, quiz};
use crate::room::{Deed, Room};
use crate::view::Choice;

pub(super) fn view(props: &Props, id: &str) -> Html {
    let (lessons, solved) = (Vec::from_iter(Lesson::all()), progress::solved(&props.visit));
    let title = |(lesson, number): (&Lesson, usize)| {
        let mark = if solved.contains(&format!("lesson {}", lesson.id)) { " ✓" } else { "" };
        (lesson.id.to_owned(), format!("{number}. {}{mark}", lesson.title))
    };
    let (open, place) =
        (props.changes(|room, id| *room = Room::Lesson { id }), lessons.iter().position(|lesson| lesson.id == id));
    let paragraph = |lesson: &Lesson, paragraph: &Paragraph| match paragraph {
        Paragraph::Heading(text) => html! { <h4>{*text}</h4> },
        Paragraph::Text(text) => html! { <p>{inlines(props, text)}</p> },
        Paragraph::List(items) => html! { <ul> for item in items { <li>{inlines(props, item)}</li> } </ul> },
        Paragraph::Program => html! { <pre class="listing">{lesson.program}</pre> },
        Paragraph::Question(index) => quiz::question(props, *index),
    };
    html! {
        <>
            <div class="row head"><Choice label="Lesson" options={Vec::from_iter(lessons.iter().zip(1..).map(title))} value={id.to_owned()} onpick={&open} /></div>
            for lesson in place.map(|place| &lessons[place]) {
                <article key={lesson.id} class="scroll body" tabindex="0">
                    <h3>{lesson.title}</h3>
                    for each in &lesson.paragraphs { {paragraph(lesson, each)} }
                    if let Some(&Lesson { id, title, .. }) = place.and_then(|place| lessons.get(place + 1)) {
                        <button class="wide" onclick={open.reform(move |_| id.to_owned())}>{"Next: "}{title}</button>
                    }
                </article>
            }
        </>
    }
}

fn inlines(props: &Props, inlines: &[Inline]) -> Html {
    let inline = |inline: &Inline| match *inline {
        Inline::Text(text) => html! { {text} },
        Inline::Code(code) => html! { <code>{code}</code> },
        Inline::Bold(text) => html! { <b>{text}</b> },
        Inline::Link(words, address) if address.starts_with('#') => {
            let follow = props.does(move || Deed::Follow(address));
            let onclick = move |event: MouseEvent| {
                event.prevent_default();
                follow.emit(());
            };
            html! { <a class="live" href={address} {onclick}>{words}</a> }
        }
        Inline::Link(words, address) => html! { <a href={address} target="_blank" rel="noreferrer">{words}</a> },
    };
    inlines.iter().map(inline).collect()
}
