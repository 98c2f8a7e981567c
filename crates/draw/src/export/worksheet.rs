//! A page to print: the graph with a table to fill in, and on a sheet of its own the answers.

use std::fmt::Write;

use phiscope_engine::{Options, analyze};
use phiscope_ir::{Block, Var};
use phiscope_story::Story;

use super::Picture;
use crate::svg::{escape, svg};
use crate::{Layout, TooLarge};

const STYLE: &str = "body{font:11pt/1.4 system-ui,sans-serif;max-width:18cm;margin:1cm auto}h1{font-size:16pt}\
    svg{display:block;max-width:100%;max-height:13cm;height:auto;margin:auto}table{width:100%;border-collapse:collapse;table-layout:fixed}\
    th,td{border:1px solid #888;padding:3pt 6pt;text-align:left}td{font-family:monospace}section+section{break-before:page}";

/// `blank` has no passes, so that its blocks keep no telltale room for phis.
/// `solved` is the same function with SSA built by `options`.
pub fn worksheet(blank: &Story, solved: &Story, options: Options) -> Result<String, TooLarge> {
    let function = blank.function();
    let (name, facts) = (escape(&function.signature().name), analyze(function, options).unwrap_or_default());
    let form = phiscope_engine::Pass::building_ssa(function).form(options).id();
    let mut out = format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<title>SSA worksheet: {name}</title>\n<style>{STYLE}</style>\n"
    );
    let task = format!(
        "Name: ______________________</p><p>Fill in the table, for {form} form. Then write the φs into the blocks, and give every assignment and use its version."
    );
    for (story, title, text, is_key) in [
        (blank, "SSA worksheet", task.as_str(), false),
        (solved, "Answer key", "Versions may be numbered in any order.", true),
    ] {
        let picture = svg(&Picture::Flow(Layout::Layered).at(story, story.last_step())?);
        _ = write!(
            out,
            "<section>\n<h1>{title}: {name}</h1>\n<p>{text}</p>\n{picture}<table>\n<tr><th>Block<th>Immediate dominator<th>Frontier<th>Live in<th>φ for\n"
        );
        for (&block, facts) in function.blocks().iter().zip(&facts) {
            let blocks = |blocks: &[Block]| Vec::from_iter(blocks.iter().map(|&block| blank.block_name(block)));
            let names = |names: &[Var]| Vec::from_iter(names.iter().map(|&var| blank.name(var).text));
            _ = write!(out, "<tr><td>{}", escape(&blank.block_name(block)));
            for cell in
                [blocks(facts.idom.as_slice()), blocks(&facts.frontier), names(&facts.live_in), names(&facts.phis)]
            {
                _ = write!(
                    out,
                    "<td>{}",
                    if !is_key {
                        String::new()
                    } else if cell.is_empty() {
                        "–".to_owned()
                    } else {
                        escape(&cell.join(", "))
                    }
                );
            }
            out.push('\n');
        }
        out.push_str("</table>\n</section>\n");
    }
    Ok(out + "</html>\n")
}
