//! Keys that work outside the editor.

use phiscope_story::Stride;

use crate::state::Action;

pub(crate) const HELP: &[(&str, &str)] = &[
    ("← →", "Previous and next step"),
    ("Shift ← →", "Previous and next block"),
    ("Page Up, Page Down", "Previous and next phase"),
    ("Home, End", "First and last step"),
    ("Space", "Play or pause"),
    ("+ − 0", "In a picture: zoom in, zoom out, fit"),
    ("Alt ← → ↑ ↓", "In a picture: pan"),
    ("Ctrl Z", "Undo the last change to the pipeline"),
    ("Escape", "Leave the editor, or the presentation"),
    ("?", "This list"),
];

pub(crate) fn action(key: &str, shift: bool, is_presenting: bool) -> Option<Action> {
    let stride = if shift { Stride::Block } else { Stride::Step };
    Some(match key {
        // These are what clickers send.
        "PageUp" | "ArrowUp" if is_presenting => Action::Move(Stride::Step, false),
        "PageDown" | "ArrowDown" if is_presenting => Action::Move(Stride::Step, true),
        "Escape" if is_presenting => Action::Present(false),
        "ArrowLeft" => Action::Move(stride, false),
        "ArrowRight" => Action::Move(stride, true),
        "PageUp" => Action::Move(Stride::Phase, false),
        "PageDown" => Action::Move(Stride::Phase, true),
        "Home" => Action::Go(0),
        "End" => Action::Go(usize::MAX),
        " " => Action::TogglePlay,
        _ => return None,
    })
}
