//! The table of a dataflow problem has whole sets, with what has changed marked.

use phiscope_story::{Detail, Emphasis, Frame, Paging, Panel, Piece, plain};

use super::{saying, sentences};
use crate::support::through;

/// The cell of the table of blocks in that row and under that heading.
fn cell(frame: &Frame, paging: Paging, block: &str, heading: &str) -> Vec<Piece> {
    let Some(Panel::Table { headers, rows, .. }) = frame.panels(&frame.telling().focus, paging).pop() else { panic!() };
    let mut row = rows.into_iter().find(|row| plain(&row.cells[0]) == block).unwrap();
    row.cells.remove(headers.iter().position(|&own| own == heading).unwrap())
}

fn marked(cell: &[Piece], emphasis: Emphasis) -> Vec<String> {
    let stretches = cell.chunk_by(|a, b| a.emphasis == b.emphasis);
    stretches.filter(|stretch| stretch[0].emphasis == emphasis).map(plain).collect()
}

/// What reaches the end of the last block.
fn final_out(source: &str) -> String {
    let story = through(source, "dataflow(reaching)", "").story;
    plain(&cell(&story.frame(story.last_step()), Paging::default(), &story.block_name(story.function().last()), "Out"))
}

/// That many variables are assigned before a loop, and `late` in it.
fn loop_after(variables: usize) -> String {
    let before: String = (0..variables).map(|index| format!("v{index} = 0\n")).collect();
    format!("start:\n{before}head: if ? goto done\nbody: late = 1\ngoto head\ndone: return")
}

#[test]
fn a_set_is_whole_and_the_round_marks_what_it_has_added() {
    let story = through(&loop_after(20), "dataflow(reaching)", "").story;
    let set = cell(&saying(&story, Detail::Key, "Round 2"), Paging::default(), "head", "In");
    assert_eq!(plain(&set).split(", ").count(), 21);
    assert_eq!(marked(&set, Emphasis::Gained), ["late@23"]);
    assert!(!sentences(&story, Detail::All).iter().any(|step| step.contains(" more")));
}

#[test]
fn a_very_large_set_keeps_its_new_members_and_opens() {
    let story = through(&loop_after(300), "dataflow(reaching)", "").story;
    let frame = saying(&story, Detail::Key, "Round 2");
    let short = cell(&frame, Paging::default(), "head", "In");
    assert_eq!([Emphasis::Gained, Emphasis::More].map(|kind| marked(&short, kind)), [["late@303"], ["and 200 more"]]);
    assert_eq!(plain(&cell(&frame, Paging { turns: 0, whole_sets: true }, "head", "In")).split(", ").count(), 301);
}

#[test]
fn an_expression_that_a_loop_spoils_is_struck_out() {
    let source = "start: x = a + b\ny = c + 1\nhead: if ? goto done\nbody: a = 1\ngoto head\ndone: return";
    let story = through(source, "dataflow(available)", "").story;
    let set = cell(&saying(&story, Detail::Key, "Round 2"), Paging::default(), "head", "In");
    assert_eq!((plain(&set).as_str(), marked(&set, Emphasis::Lost)), ("c + 1, a + b", vec!["a + b".to_owned()]));
}

#[test]
fn two_definitions_on_a_line_have_names_of_their_own() {
    let source = "int f(int n) {\n  int s = 0;\n  for (int i = 0; i < n; i++) s += i;\n  return s;\n}";
    let mut members: Vec<String> = final_out(source).split(", ").map(str::to_owned).collect();
    members.sort();
    assert_eq!(members, ["i@3a", "i@3b", "n@entry", "s@2", "s@3"]);
}

#[test]
fn a_text_that_numbers_its_statements_has_its_own_numbers() {
    assert_eq!(final_out("# From a slide\n\n(10) a := 1\n(20) b := 2\n     c := 3"), "a@10, b@20, c@L5");
    assert_eq!(final_out("# From a book\nd1: i = 1\nd2: j = 2"), "i@d1, j@d2");
}
