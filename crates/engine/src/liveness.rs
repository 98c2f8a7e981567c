//! Liveness, one variable at a time, by walking back from its uses.
//!
//! A variable is live into a block if some path from there reads it before assigning it. Walking such paths
//! backwards visits only the blocks where it is live, so a short-lived variable costs little in a big function.

use phiscope_ir::{Block, Edge, Inst, Var};

use crate::Tracer;
use crate::flow::FlowGraph;
use crate::order::Order;
use crate::sets::BlockSet;
use crate::sites::Sites;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// No block reads the variable before assigning it, and no phi reads it.
    Local(Var),
    /// A phi reads it on this edge, so it is live out of the edge's source.
    Carried { var: Var, edge: Edge },
    /// `inst` reads it before `block` assigns it, so it is live in.
    Exposed { var: Var, block: Block, inst: Inst },
    /// It is live into the edge's target, and so live out of its source.
    Back { var: Var, edge: Edge, source: Source },
}

/// What the walk finds at the source of an edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Assigns,
    /// The variable is live in there too.
    PassesOn,
    Known,
}

pub(crate) struct Liveness<'a> {
    graph: &'a FlowGraph,
    order: &'a Order,
    sites: &'a Sites,
    assigns: BlockSet,
    live_in: BlockSet,
    stack: Vec<Block>,
}

impl<'a> Liveness<'a> {
    pub(crate) fn new(graph: &'a FlowGraph, order: &'a Order, sites: &'a Sites) -> Self {
        let [assigns, live_in] = [(); 2].map(|()| BlockSet::new(graph.size()));
        Liveness { graph, order, sites, assigns, live_in, stack: Vec::new() }
    }

    /// The blocks into which `var` is live.
    pub(crate) fn walk(&mut self, var: Var, trace: &mut impl Tracer) -> &BlockSet {
        let (exposed, carried) = (self.sites.exposed.of(var), self.sites.carried.of(var));
        if exposed.is_empty() && carried.is_empty() {
            trace.tell(Event::Local(var));
        }
        carried.iter().for_each(|&edge| trace.tell(Event::Carried { var, edge }));
        self.assigns.restart(self.sites.assigned.of(var));
        self.live_in.clear();
        for &(block, inst) in exposed {
            if self.live_in.insert(block) {
                trace.tell(Event::Exposed { var, block, inst });
                self.stack.push(block);
            }
            while let Some(block) = self.stack.pop() {
                for (edge, before) in self.graph.predecessors(block).filter(|&(_, before)| self.order.reaches(before)) {
                    let source = if self.assigns.contains(before) {
                        Source::Assigns
                    } else if self.live_in.insert(before) {
                        self.stack.push(before);
                        Source::PassesOn
                    } else {
                        Source::Known
                    };
                    trace.tell(Event::Back { var, edge, source });
                }
            }
        }
        &self.live_in
    }

    /// What the last walk found.
    pub(crate) fn live_in(&self) -> &BlockSet {
        &self.live_in
    }
}
