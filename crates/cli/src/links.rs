//! The part of `analyze` that is about one variable: its sparse evaluation graph and its chains.

use std::io::{self, Write};

use phiscope_engine::algorithms;
use phiscope_engine::chains::{LinkKind, subjects};
use phiscope_ir::{Function, Inst};
use serde::Serialize;

#[derive(Serialize)]
pub(crate) struct Links<'a> {
    variable: String,
    sparse_graph: Vec<[&'a str; 2]>,
    chains: Vec<Link<'a>>,
}

#[derive(Serialize)]
struct Link<'a> {
    kind: &'static str,
    from: Place<'a>,
    to: Place<'a>,
}

/// A meet, and the value on entry, have no line.
#[derive(Serialize)]
struct Place<'a> {
    block: &'a str,
    line: Option<usize>,
}

impl<'a> Links<'a> {
    /// `None` if the function assigns no such thing.
    /// `breaks` are the offsets of the source's line breaks.
    pub(crate) fn of(function: &'a Function, name: Option<&str>, breaks: &[usize]) -> Option<Links<'a>> {
        let variable = name.map(str::to_owned).or_else(|| subjects(function, true).into_iter().next())?;
        let (edges, (with_meets, links)) =
            (algorithms::sparse_graph(function, &variable).ok()?, algorithms::chains(function, &variable).ok()?);
        let place = |inst: Option<Inst>| {
            let span = inst.map(|inst| with_meets.inst(inst).span).filter(|span| !span.is_empty());
            Place {
                block: function.block_name(inst.map_or(function.entry(), |inst| with_meets.block_of(inst))),
                line: span.map(|span| 1 + breaks.partition_point(|&at| at < span.start as usize)),
            }
        };
        let kind = |kind| match kind {
            LinkKind::Use => "use",
            LinkKind::Redefinition => "redefinition",
            _ => "meet",
        };
        Some(Links {
            sparse_graph: edges
                .into_iter()
                .map(|(from, to)| [from, to].map(|block| function.block_name(block)))
                .collect(),
            chains: links
                .into_iter()
                .map(|link| Link { kind: kind(link.kind), from: place(link.from), to: place(Some(link.to)) })
                .collect(),
            variable,
        })
    }

    pub(crate) fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "  sparse graph of {}", self.variable)?;
        self.sparse_graph.iter().try_for_each(|[from, to]| writeln!(out, "    {from} -> {to}"))?;
        writeln!(out, "  chains of {}", self.variable)?;
        let place =
            |Place { block, line }: &Place| line.map_or(format!("top of {block}"), |line| format!("line {line}"));
        self.chains
            .iter()
            .try_for_each(|link| writeln!(out, "    {:<13} {} -> {}", link.kind, place(&link.from), place(&link.to)))
    }
}
