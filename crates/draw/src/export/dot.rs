//! A step as a Graphviz graph. It has no geometry, so it has no limit on its size.

use std::fmt::Write;

use phiscope_story::{Focus, Frame, Presence, plain};

use super::Picture;

/// Graphviz reads a backslash as an escape and `&` as the start of an entity, and takes only so long a string.
fn quote(text: &str) -> String {
    let escape = |c: &char| match c {
        '"' | '\\' => format!("\\{c}"),
        '&' => "&amp;".to_owned(),
        _ if c.is_control() => "\u{fffd}".to_owned(),
        _ => c.to_string(),
    };
    let parts: Vec<String> =
        Vec::from_iter(text.chars()).chunks(1000).map(|part| part.iter().map(escape).collect()).collect();
    format!("\"{}\"", parts.join("\" + \""))
}

pub fn dot(frame: &Frame, focus: &Focus, picture: Picture) -> String {
    const LIT: &str = ", color=\"#1d5ce0\", penwidth=2";
    let (function, name) = (frame.function(), |block| quote(&frame.tree_name(block)));
    let mut out = format!(
        "digraph {} {{\n  node [shape=box, style=rounded, fontname=monospace];\n  edge [fontname=monospace];\n",
        quote(&function.signature().name)
    );
    let root = Some(frame.tree_root()).filter(|&root| picture == Picture::Tree && root != function.entry());
    for block in function.blocks().iter().copied().chain(root) {
        let lit = if focus.block == Some(block) { LIT } else { "" };
        if picture == Picture::Tree {
            if let Some(parent) = frame.tree_parent(block) {
                _ = writeln!(out, "  {0} [label={0}{lit}];", name(block));
                parent.inspect(|&parent| _ = writeln!(out, "  {} -> {};", name(parent), name(block)));
            }
            continue;
        }
        let lines =
            frame.lines(block).filter(|line| line.present && !line.struck).map(|line| quote(&plain(&line.pieces)));
        let label: Vec<String> =
            std::iter::once(name(block)).chain(lines).map(|line| format!("{}\\l\"", &line[..line.len() - 1])).collect();
        let grey = if frame.block(block).presence == Presence::Present { "" } else { ", style=\"rounded,dashed\"" };
        _ = writeln!(out, "  {} [label={}{lit}{grey}];", name(block), label.join(" + "));
    }
    for edge in function.edges().filter(|_| picture != Picture::Tree) {
        let (data, is_lit) = (function.edge(edge), focus.edges.contains(&edge) || focus.other_edges.contains(&edge));
        let label = quote(&crate::plan::label(function, edge));
        _ = writeln!(
            out,
            "  {} -> {} [label={label}{}];",
            name(data.from),
            name(data.to),
            if is_lit { LIT } else { "" }
        );
    }
    out + "}\n"
}
