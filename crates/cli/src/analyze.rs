//! `phiscope analyze`.

use std::io::{self, Write};

use phiscope_engine::{BlockFacts, Form, Pass};
use phiscope_ir::{Block, Function, Var};
use serde::Serialize;

use crate::Outcome;
use crate::arguments::Analyze;
use crate::input::Input;

#[derive(Serialize)]
struct Report<'a> {
    functions: Vec<FunctionReport<'a>>,
}

#[derive(Serialize)]
struct FunctionReport<'a> {
    name: &'a str,
    blocks: Vec<BlockReport<'a>>,
}

#[derive(Serialize)]
struct BlockReport<'a> {
    name: &'a str,
    successors: Vec<&'a str>,
    reachable: bool,
    idom: Option<&'a str>,
    frontier: Vec<&'a str>,
    live_in: Vec<String>,
    live_out: Vec<String>,
    phis: Vec<String>,
}

pub(crate) fn analyze(arguments: &Analyze, out: &mut dyn Write) -> Outcome {
    let input = Input::read(&arguments.source)?;
    let (program, chosen) = input.parse(&arguments.source)?;
    let form = Pass::building_ssa(&program.functions()[0]).form(arguments.source.options());
    let functions = &program.functions()[chosen];
    functions.iter().for_each(|function| input.show(&phiscope_story::warnings(function)));
    let report = Report { functions: functions.iter().map(|function| report(function, form)).collect() };
    if arguments.json {
        serde_json::to_writer(&mut *out, &report).map_err(io::Error::from)?;
        return Ok(writeln!(out)?);
    }
    Ok(report.functions.iter().try_for_each(|function| write_text(function, out))?)
}

fn report(function: &Function, form: Form) -> FunctionReport<'_> {
    let names = |blocks: &[Block]| blocks.iter().map(|&block| function.block_name(block)).collect();
    let sorted = |vars: &[Var]| {
        let mut names: Vec<String> = vars.iter().map(|&var| function.spelling(var).to_string()).collect();
        names.sort();
        names
    };
    let block = |(&block, facts): (&Block, BlockFacts)| BlockReport {
        name: function.block_name(block),
        successors: function.outgoing(block).iter().map(|&edge| function.block_name(function.edge(edge).to)).collect(),
        reachable: facts.reachable,
        idom: facts.idom.map(|idom| function.block_name(idom)),
        frontier: names(&facts.frontier),
        live_in: sorted(&facts.live_in),
        live_out: sorted(&facts.live_out),
        phis: sorted(&facts.phis),
    };
    let blocks = function.blocks().iter().zip(phiscope_engine::analyze(function, form)).map(block).collect();
    FunctionReport { name: &function.signature().name, blocks }
}

fn write_text(function: &FunctionReport, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "function {}", function.name)?;
    for block in &function.blocks {
        writeln!(out, "  {}{}", block.name, if block.reachable { "" } else { " (unreachable)" })?;
        let rows = [
            ("successors", block.successors.join(", ")),
            ("idom", block.idom.unwrap_or_default().to_owned()),
            ("frontier", block.frontier.join(", ")),
            ("live in", block.live_in.join(", ")),
            ("live out", block.live_out.join(", ")),
            ("phis", block.phis.join(", ")),
        ];
        rows.iter()
            .filter(|(_, value)| !value.is_empty())
            .try_for_each(|(name, value)| writeln!(out, "    {name:<11} {value}"))?;
    }
    Ok(())
}
