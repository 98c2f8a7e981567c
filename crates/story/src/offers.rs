//! What can be done with what the viewer has picked, and why the rest cannot.

use phiscope_engine::{Call, Log, Options, Pass};
use phiscope_ir::{Block, Edge, Function, Var};

use crate::Story;
use crate::text::plain;

#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Selection {
    /// In the order in which they were picked.
    pub blocks: Vec<Block>,
    pub edge: Option<Edge>,
    pub value: Option<Var>,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Offer {
    pub title: String,
    /// What joins the pipeline, or why nothing can.
    pub calls: Result<Vec<Call>, String>,
}

/// The place in the pipeline where an edit by hand goes.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Bench<'a> {
    story: &'a Story,
    /// How many passes come before it.
    pub passes: usize,
    /// The function that they leave.
    pub function: &'a Function,
    /// A step that has this function's graph.
    pub step: usize,
}

impl Story {
    /// An edit that is made while SSA is being built goes before that, so that dominators and phis follow it. One
    /// that is made during another pass, or at the end, goes after that pass.
    pub fn bench(&self, step: usize) -> Bench<'_> {
        let (chapter, is_end) = (self.chapter(step), step == self.last_step());
        let keeps_graph = self
            .passes
            .get(chapter.pass)
            .is_none_or(|call| call.pass.is_analysis() || !is_end && matches!(call.pass, Pass::Ssa | Pass::Mem2Reg));
        let is_added = |call: &Call| matches!(call.pass, Pass::AddExit | Pass::AddExitEdge);
        let is_done = !keeps_graph && (chapter.phase.is_some() || is_added(&self.passes[0]));
        let passes = chapter.pass + usize::from(is_done);
        let last = passes.checked_sub(1).map(|pass| self.steps_of(pass).end - 1);
        Bench {
            story: self,
            passes,
            function: last.map_or(&self.input, |last| self.frame(last).function()),
            step: last.filter(|_| is_done).unwrap_or(step),
        }
    }
}

impl Bench<'_> {
    /// The names that are defined, as the picture shows them.
    pub fn values(&self) -> Vec<Var> {
        let function = self.function;
        let mut values: Vec<Var> = function.definitions().collect();
        values.sort_unstable_by_key(|&var| (function.name(var).variable, var));
        values.dedup();
        values
    }

    /// Its two ends, and its label if it has one.
    pub fn edge_name(&self, edge: Edge) -> String {
        let data = self.function.edge(edge);
        let ([from, to], label) =
            ([data.from, data.to].map(|block| self.story.block_name(block)), self.function.text(data.label));
        if label.is_empty() { format!("{from} → {to}") } else { format!("{from} → {to} ({label})") }
    }

    /// Each is tried on a copy of the function.
    pub fn offers(&self, selection: &Selection, options: Options) -> Vec<Offer> {
        let try_out = |(title, calls): (String, Result<Vec<Call>, &str>)| {
            let run = |calls: Vec<Call>| {
                let mut copy = self.function.clone();
                let outcome = calls.iter().try_for_each(|call| call.run(&mut copy, options, &mut Log::new(0)));
                outcome.map(|()| calls).map_err(|refusal| refusal.reason)
            };
            Offer { title, calls: calls.map_err(str::to_owned).and_then(run) }
        };
        self.spill(selection).into_iter().map(try_out).collect()
    }

    fn label(&self, block: Block) -> String {
        self.function.block_name(block).to_owned()
    }

    fn spill(&self, Selection { blocks, value, .. }: &Selection) -> Option<(String, Result<Vec<Call>, &'static str>)> {
        let (value, story) = (value.filter(|value| self.values().contains(value))?, self.story);
        let title = format!("Spill {}", story.name(value).text);
        if blocks.is_empty() {
            return Some((title, Err("pick the blocks that are to reload it")));
        }
        let arguments = std::iter::once(self.function.spelling(value).to_string())
            .chain(blocks.iter().map(|&block| self.label(block)));
        let calls = vec![Call::new(Pass::Spill, arguments), Pass::Repair.into()];
        Some((format!("{title}, reload in {}", plain(&story.list(blocks.iter().copied()))), Ok(calls)))
    }
}
