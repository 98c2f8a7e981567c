use super::*;

const LOOP: &str = "i = 0\nj = 0\nhead:\ni = i + 1\nj = j + i\nif i < 9 goto head\nprint j";

fn typed(state: &mut State, text: &str) {
    state.apply(Action::Edit(text.into()));
    ran(state);
}

fn ran(state: &mut State) {
    state.apply(Action::Ran(Run::new(&state.text, &state.request).map(Box::new)));
}

fn looping() -> State {
    let mut state = State::new("".into());
    typed(&mut state, LOOP);
    state
}

#[test]
fn broken_text_keeps_the_last_good_run_and_the_text() {
    let mut state = looping();
    typed(&mut state, "i = = 0");
    assert_eq!((state.errors.len(), &*state.text), (1, "i = = 0"));
    assert_eq!(state.story().unwrap().source(), LOOP);
    typed(&mut state, "i = 0");
    assert!(state.errors.is_empty());
}

#[test]
fn an_edit_keeps_the_phase_and_the_end_and_the_followed_variable() {
    let mut state = looping();
    state.apply(Action::Follow(Some(state.story().unwrap().variables()[1])));
    (0..3).for_each(|_| state.apply(Action::Move(Stride::Phase, true)));
    typed(&mut state, &format!("k = 1\nfirst:\n{LOOP}"));
    let story = state.story().unwrap();
    assert_eq!(story.frame(state.step).chapter().title, "Frontiers");
    assert_eq!(story.name(state.follow.unwrap()).text, "j");

    state.apply(Action::Go(usize::MAX));
    typed(&mut state, LOOP);
    assert_eq!(state.step, state.last_step());
}

#[test]
fn opening_a_file_starts_from_the_first_step() {
    let mut state = looping();
    state.apply(Action::Go(9));
    state.apply(Action::Open("x = 1\r\nprint x\r\n".into()));
    ran(&mut state);
    assert_eq!((state.step, &*state.text), (0, "x = 1\nprint x\n"));
}

#[test]
fn playing_stops_at_the_end_and_starts_over_from_there() {
    let mut state = looping();
    state.apply(Action::Go(state.last_step() - 1));
    state.apply(Action::TogglePlay);
    state.apply(Action::Tick);
    assert_eq!((state.step, state.playing), (state.last_step(), false));
    state.apply(Action::TogglePlay);
    assert_eq!((state.step, state.playing), (0, true));
}

#[test]
fn a_collapsed_loop_is_one_box_until_it_is_opened() {
    let mut state = State::new("".into());
    typed(&mut state, "A -> B\nB -> C\nC -> D\nD -> B, E");
    let boxes = |state: &State| state.shown.as_ref().unwrap().plans.as_ref().unwrap().0.geometry.boxes.len();
    let header = state.story().unwrap().function().blocks()[1];
    state.apply(Action::Collapse(header));
    assert_eq!(boxes(&state), 3);
    state.apply(Action::Collapse(header));
    assert_eq!(boxes(&state), 5);
}

#[test]
fn a_lesson_shows_its_own_program_and_leaves_the_text() {
    let mut state = looping();
    state.apply(Action::Class(Deed::Choose("lesson".into(), 0)));
    assert!(state.story().unwrap().source().starts_with("top:") && &*state.text == LOOP);
    assert!(!Draft::of(&state).for_link().contains("head"));
    state.apply(Action::Class(Deed::Enter(None)));
    assert_eq!(&*state.source().0, LOOP);
}

#[test]
fn a_link_is_borrowed_and_opens_at_its_step() {
    let link = Opened { draft: Some(Draft::of(&looping())), step: 9, ..Opened::default() };
    let mut state = State::first(link.clone(), Some(Draft::first()));
    ran(&mut state);
    assert_eq!((&*state.text, state.is_borrowed, state.step), (LOOP, true, 9));
    let own = State::first(Opened { is_own: true, ..link }, Some(Draft::first()));
    assert!(!own.is_borrowed && &*own.text != LOOP);
}
