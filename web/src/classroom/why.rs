//! Asking why: a block, a variable or another block, and a question about them.

use phiscope_story::classroom::Oracle;
use yew::prelude::*;

use super::panel::Props;
use crate::room::Room;
use crate::view::Choice;

pub(super) fn view(props: &Props) -> Html {
    let (Room::Why { question, block, variable, other }, Some(shown)) = (&props.visit.room, props.ready()) else {
        return Html::default();
    };
    let (story, oracle) = (shown.story(), Oracle::new(shown.story(), shown.step));
    let function = oracle.function();
    let blocks = |first: &str| {
        let all =
            function.blocks().iter().map(|&block| (function.block_name(block).to_owned(), story.block_name(block)));
        Vec::from_iter([(String::new(), first.to_owned())].into_iter().chain(all))
    };
    let variables =
        oracle.variables().into_iter().map(|var| (function.spelling(var).to_string(), story.name(var).text));
    let variables = Vec::from_iter([(String::new(), "Pick a variable".to_owned())].into_iter().chain(variables));
    let sets = |field: usize| {
        props.changes(move |room, value| {
            if let Room::Why { question, block, variable, other } = room {
                *[question, block, variable, other][field] = value;
            }
        })
    };
    let name = |name: &str, otherwise: &str| if name.is_empty() { otherwise.to_owned() } else { name.to_owned() };
    let (a, x, b) = (name(block, "A"), name(variable, "x"), name(other, "B"));
    let (has_variable, has_other) = (oracle.variable(variable).is_some(), oracle.block(other).is_some());
    let questions = [
        ("phi", format!("Why a φ for {x} in {a}, or why not?"), has_variable),
        ("live", format!("Why is {x} live into {a}, or why not?"), has_variable),
        ("dominates", format!("Does {a} dominate {b}?"), has_other),
        ("frontier", format!("Is {b} in the frontier of {a}?"), has_other),
    ];
    html! {
        <div class="scroll body">
            <p>{"Click a φ to see why it is there. Or pick a block, and a variable or a second block, and ask."}</p>
            <div class="row">
                <Choice label="Block" options={blocks("Pick a block")} value={block.clone()} onpick={sets(1)} />
                <Choice label="Variable" options={variables} value={variable.clone()} onpick={sets(2)} />
                <Choice label="Second block" options={blocks("Pick a second block")} value={other.clone()} onpick={sets(3)} />
            </div>
            for (id, text, is_complete) in questions {
                <button class="wide" disabled={!is_complete || oracle.block(block).is_none()} aria-pressed={(question == id).to_string()}
                    onclick={sets(0).reform(move |_| id.to_owned())}>{text}</button>
            }
        </div>
    }
}
