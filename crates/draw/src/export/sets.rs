//! The sets of a dataflow step in a file. The page has them in a table beside the graph, which a picture would leave out.

use phiscope_ir::Block;
use phiscope_story::{Focus, Frame, NamedSet, columns};

use crate::metrics::{COLUMN, LINE};
use crate::scene::{Form, Scene, Shape};

/// The most columns in a row, unless one member is longer.
const WRAP: usize = 48;
/// Between the graph and the sets.
const GAP: f32 = 40.0;

/// The graph, with the sets to its right if the step has any.
pub fn with_sets(mut graph: Scene, frame: &Frame, focus: &Focus) -> Scene {
    if let Some(sets) = scene(frame, focus) {
        let left = graph.width + GAP;
        graph.width = left + sets.width;
        graph.height = graph.height.max(sets.height);
        graph.shapes.push(Shape::new("sets", "sets", (left, 0.0), Form::Group(sets.shapes, None)));
    }
    graph
}

/// Each block's name, and its sets beside it.
pub(super) fn scene(frame: &Frame, focus: &Focus) -> Option<Scene> {
    let blocks =
        frame.function().blocks().iter().map(|&block| (block, frame.story().block_name(block), rows(frame, block)));
    let blocks: Vec<_> = blocks.filter(|(.., rows)| !rows.is_empty()).collect();
    let indent = (blocks.iter().map(|(_, name, _)| columns(name)).max()? + 1) as f32 * COLUMN;

    let mut scene = Scene::default();
    for (block, name, rows) in blocks {
        let baseline = |row: usize| (row as f32 + 0.7) * LINE;
        let mut shapes = vec![Shape::text("name", (0.0, baseline(0)), name)];
        for (index, row) in rows.iter().enumerate() {
            scene.width = scene.width.max(indent + columns(row) as f32 * COLUMN);
            shapes.push(Shape { key: index.to_string(), ..Shape::text("code", (indent, baseline(index)), row) });
        }
        let class = if focus.block == Some(block) { "set current" } else { "set" };
        scene.shapes.push(Shape::new(block.to_string(), class, (0.0, scene.height), Form::Group(shapes, None)));
        scene.height += (rows.len() as f32 + 0.4) * LINE;
    }
    Some(scene)
}

/// A block's in and out, as rows of text. Until it has either, they are its gen and kill.
pub(super) fn rows(frame: &Frame, block: Block) -> Vec<String> {
    let known = frame.sets(block).into_iter().filter(|set| set.members.is_some());
    let (solved_for, given): (Vec<NamedSet>, Vec<NamedSet>) = known.partition(|set| set.is_solved_for);
    let shown = if solved_for.is_empty() { given } else { solved_for };
    shown.iter().flat_map(wrap).collect()
}

fn wrap(set: &NamedSet) -> Vec<String> {
    let heading = format!("{:5}", set.name.to_lowercase());
    let members = set.members.as_deref().unwrap_or_default();
    let mut rows = Vec::new();
    let mut row = heading.clone() + if members.is_empty() { "∅" } else { "" };
    for (index, member) in members.iter().enumerate() {
        if index > 0 && columns(&row) + columns(member) > WRAP {
            rows.push(row.trim_end().to_owned());
            row = " ".repeat(heading.len());
        }
        row += member;
        row += if index + 1 < members.len() { ", " } else { "" };
    }
    rows.push(row);
    rows
}
