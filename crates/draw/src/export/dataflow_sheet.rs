//! The worksheet for a dataflow problem: the graph, and a table of each block's sets to fill in.

use std::fmt::Write;

use phiscope_story::{Emphasis, Focus, Frame, NamedSet, plain};

use super::Picture;
use super::handout::{Handout, page};
use crate::arrange::Layout;
use crate::plan::TooLarge;
use crate::svg::{escape, svg};

/// The text of a page with those handouts, each on a sheet of its own. `None` if the step solves no dataflow problem.
pub fn dataflow_sheet(frame: &Frame, handouts: &[Handout]) -> Option<Result<String, TooLarge>> {
    let steps = &frame.chapter().steps;
    let [opening, solved] = [steps.start, steps.end - 1].map(|step| frame.story().frame(step));
    let headings: Vec<&str> = solved.sets(solved.function().entry()).iter().map(|set| set.name).collect();
    if headings.is_empty() {
        return None;
    }

    let title = format!("{}: {}", frame.chapter().title, frame.function().signature().name);
    // The opening step has the numbers of the definitions, and nothing of the solution.
    let graph = Picture::Flow(Layout::Layered).scene(&opening, &Focus::default());
    Some(graph.map(|graph| {
        // That step's sentence says what the members of a set are, and how they are written.
        let meaning = escape(&plain(&opening.telling().sentence));
        let top = format!("<p>{meaning}</p>\n{}<p>The final sets of each block are:</p>\n", svg(&graph));
        let section =
            |&handout: &Handout| handout.section(&title, &(top.clone() + &table(&solved, &headings, handout)));
        page(&title, &handouts.iter().map(section).collect::<String>())
    }))
}

fn table(solved: &Frame, headings: &[&str], handout: Handout) -> String {
    let cell = |set: &NamedSet| {
        let present = set.members.iter().flatten().filter(|(_, emphasis)| *emphasis != Emphasis::Lost);
        let members: Vec<&str> = present.map(|(member, _)| member.as_str()).collect();
        match members[..] {
            _ if handout == Handout::Questions => String::new(),
            // No path reaches the block.
            _ if set.members.is_none() => "–".to_owned(),
            [] => "∅".to_owned(),
            _ => escape(&members.join(", ")),
        }
    };
    let mut out = format!("<table class=\"sets\">\n<tr><th>Block<th>{}\n", headings.join("<th>"));
    for &block in solved.function().blocks() {
        let cells: Vec<String> = solved.sets(block).iter().map(cell).collect();
        _ = writeln!(out, "<tr><td>{}<td>{}", escape(&solved.story().block_name(block)), cells.join("<td>"));
    }
    out + "</table>\n"
}
