//! Writes a step as a Graphviz graph. It has no geometry, so it has no limit on its size.

use std::fmt::Write;

use phiscope_ir::Block;
use phiscope_story::{Focus, Frame, Presence, plain};

use super::{Picture, sets};
use crate::{labels, tree};

pub(super) const DEFAULTS: &str =
    "  node [shape=box, style=rounded, fontname=monospace];\n  edge [fontname=monospace];\n";
pub(super) const LIT: &str = ", color=\"#1d5ce0\", penwidth=2";
pub(super) const DASHED: &str = ", style=\"rounded,dashed\"";

/// Graphviz reads a backslash as an escape and `&` as the start of an entity, and takes only so long a string.
pub(super) fn quote(text: &str) -> String {
    let escape = |c: &char| match c {
        '"' | '\\' => format!("\\{c}"),
        '&' => "&amp;".to_owned(),
        _ if c.is_control() => "\u{fffd}".to_owned(),
        _ => c.to_string(),
    };
    let characters: Vec<char> = text.chars().collect();
    let parts: Vec<String> = characters.chunks(1000).map(|part| part.iter().map(escape).collect()).collect();
    format!("\"{}\"", parts.join("\" + \""))
}

/// A quoted line of a label. It ends in `\l`, which sets it flush left.
fn label_line(text: &str) -> String {
    let mut quoted = quote(text);
    quoted.insert_str(quoted.len() - 1, "\\l");
    quoted
}

/// The text of a DOT file. Graphviz does its own layout, so the one in `picture` is ignored.
pub fn dot(frame: &Frame, focus: &Focus, picture: Picture) -> String {
    let mut out = format!("digraph {} {{\n{DEFAULTS}", quote(&frame.function().signature().name));
    match picture {
        Picture::Flow(_) => write_flow(frame, focus, &mut out),
        Picture::Tree => write_tree(frame, focus, &mut out),
    }
    out + "}\n"
}

fn node(frame: &Frame, block: Block) -> String {
    quote(&frame.tree_name(block))
}

fn is_lit(focus: &Focus, block: Block) -> bool {
    focus.block == Some(block) || focus.named.contains(&block)
}

fn write_flow(frame: &Frame, focus: &Focus, out: &mut String) {
    let function = frame.function();
    let table = sets::Table::of(frame);
    let mut sets = table.iter().flat_map(sets::Table::lines);
    for &block in function.blocks() {
        let mut label = vec![label_line(&frame.tree_name(block))];
        for line in frame.lines(block) {
            if line.present && !line.struck {
                label.push(label_line(&plain(&line.pieces)));
            }
        }
        label.extend(sets.next().into_iter().flatten().map(|line| label_line(&line)));
        let lit = if is_lit(focus, block) { LIT } else { "" };
        let dashed = if frame.block(block).presence == Presence::Present { "" } else { DASHED };
        _ = writeln!(out, "  {} [label={}{lit}{dashed}];", node(frame, block), label.join(" + "));
    }

    for edge in function.edges() {
        let from = node(frame, function.edge(edge).from);
        let to = node(frame, function.edge(edge).to);
        let label = quote(&(labels::label(function, edge) + &plain(&labels::arguments(frame, edge))));
        let lit = if focus.edges.contains(&edge) || focus.other_edges.contains(&edge) { LIT } else { "" };
        _ = writeln!(out, "  {from} -> {to} [label={label}{lit}];");
    }
}

fn write_tree(frame: &Frame, focus: &Focus, out: &mut String) {
    for block in tree::candidates(frame) {
        let Some(parent) = frame.tree_parent(block) else { continue };
        let name = node(frame, block);
        let lit = if is_lit(focus, block) { LIT } else { "" };
        _ = writeln!(out, "  {name} [label={name}{lit}];");
        if let Some(parent) = parent {
            _ = writeln!(out, "  {} -> {name};", node(frame, parent));
        }
    }
}
