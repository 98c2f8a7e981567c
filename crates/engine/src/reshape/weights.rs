//! How often each edge is taken: as typed, or as counted in a run.

use cranelift_entity::SecondaryMap;
use phiscope_ir::{Edge, EdgeKind, Function, Interpreter, Reshape, Silent};

use super::{Event, Kind, Reshaper};
use crate::flow::FlowGraph;
use crate::order::Order;
use crate::{Refusal, Tracer};

/// A run for weights stops after this many instructions, because the page waits for it.
const STEP_LIMIT: u64 = 5_000_000;

/// Each edge's weight. A plain fall-through has no place to write one, so it has all that enters its block.
pub fn weights(function: &Function) -> SecondaryMap<Edge, Option<u64>> {
    let mut weights = SecondaryMap::new();
    function.edges().for_each(|edge| weights[edge] = function.edge(edge).weight);
    for &block in function.blocks() {
        if let (None, &[edge]) = (function.terminator(block), function.arms(block)) {
            weights[edge] = weights[edge].or_else(|| total(function.incoming(block), &weights));
        }
    }
    weights
}

/// `None` if none of the edges has a weight.
pub(super) fn total(edges: &[Edge], weights: &SecondaryMap<Edge, Option<u64>>) -> Option<u64> {
    edges.iter().filter_map(|&edge| weights[edge]).reduce(u64::saturating_add)
}

impl<T: Tracer> Reshaper<'_, T> {
    /// Edges of one weight come in reverse postorder, so that a chain is put together from its top.
    pub(super) fn heaviest_first(&self, is_wanted: impl Fn(Edge) -> bool) -> Vec<(Edge, Option<u64>)> {
        let (function, weights) = (&*self.editor, weights(&self.editor));
        let order = Order::find(&FlowGraph::of(function), &mut Silent);
        let blocks =
            order.reverse_postorder().chain(function.blocks().iter().copied().filter(|&block| !order.reaches(block)));
        let edges: Vec<Edge> =
            blocks.flat_map(|block| function.arms(block)).copied().filter(|&edge| is_wanted(edge)).collect();
        let heap: std::collections::BinaryHeap<_> =
            edges.iter().enumerate().map(|(place, &edge)| (weights[edge], !place)).collect();
        heap.into_sorted_vec().into_iter().rev().map(|(weight, place)| (edges[!place], weight)).collect()
    }

    /// Runs the program from `main`, or else from this function, and gives each edge the number of times it is taken.
    pub(crate) fn weigh(&mut self, program: &[Function], arguments: &[String]) -> Result<(), Refusal> {
        let (function, mut output) = (&*self.editor, std::io::sink());
        let main = program.iter().find(|other| other.signature().name == "main").unwrap_or(function);
        let run = Interpreter::new(program, STEP_LIMIT, &mut output as &mut dyn std::io::Write)
            .counting(function)
            .run(main, arguments);
        let taken = run.map(|finished| finished.taken).map_err(|error| Refusal {
            span: error.span,
            ..Refusal::new(
                format!("no weights can be counted: {error}"),
                "give the arguments as in `weigh(3,4)`, on the page in a line `# ARGS: 3 4`, or type weights as in `goto A @30`",
            )
        })?;
        self.begin(Kind::Weigh);
        let edges: Vec<Edge> =
            self.editor.edges().filter(|&edge| self.editor.edge(edge).kind != EdgeKind::Added).collect();
        edges.into_iter().for_each(|edge| self.editor.reshape(Reshape::SetWeight(edge, Some(taken[edge]))));
        for block in self.editor.blocks().to_vec() {
            if !self.editor.arms(block).is_empty() {
                self.tell(Event::Weighed(block));
            }
        }
        Ok(())
    }
}
