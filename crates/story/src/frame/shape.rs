//! The shape of the graph in words: the order of its blocks, its merges and splits, and the kinds of its edges.

use phiscope_ir::{Block, Edge, EdgeKind, Function};

use super::Frame;
use super::panel::{Panel, Tables};
use super::piece::Piece;
use super::text::say;

pub(crate) fn badge(frame: &Frame, block: Block) -> String {
    let role = match (frame.function().incoming(block).len(), frame.function().arms(block).len()) {
        (2.., 2..) => " both",
        (2.., _) => " merge",
        (_, 2..) => " split",
        _ => "",
    };
    format!("#{}{role}", frame.place(block) + 1)
}

/// A critical edge gets a sign, since a word would not fit beside a block. A fall-through is drawn heavy.
pub(crate) fn mark(frame: &Frame, edge: Edge) -> (&'static str, bool) {
    (if frame.function().is_critical(edge) { "!" } else { "" }, frame.function().falls_through(edge))
}

pub(crate) fn kind(function: &Function, edge: Edge) -> &'static str {
    match function.edge(edge).kind {
        _ if function.falls_through(edge) => "fall-through",
        EdgeKind::Added => "added edge",
        EdgeKind::Abnormal => "abnormal edge",
        EdgeKind::Case => "switch case",
        _ if function.arms(function.edge(edge).from).len() == 1 => "jump",
        _ => "branch arm",
    }
}

pub(crate) fn table(frame: &Frame, tables: &Tables) -> Panel {
    let story = frame.story;
    let function = frame.function();
    let describe = |&edge: &Edge| -> Vec<Piece> {
        let weight = function.edge(edge).weight.map_or(String::new(), |weight| format!(" @{weight}"));
        let critical = if function.is_critical(edge) { ", critical" } else { "" };
        say!(story, "{0} ({1}{2}{3})", frame.target(edge), kind(function, edge), weight, critical)
    };
    tables.of_blocks("Block order", &["Block", "Edges (heavy: falls through, !: critical)"], |block| {
        vec![tables.set(function.outgoing(block).iter().map(describe))]
    })
}
