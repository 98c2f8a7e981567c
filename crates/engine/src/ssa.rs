//! SSA construction: the graph's analyses, then phis, then names.

use phiscope_ir::{Editor, Function, Var};

use crate::dominators::Dominators;
use crate::flow::FlowGraph;
use crate::frontiers::{self, Frontiers};
use crate::order::Order;
use crate::sites::Sites;
use crate::{Form, Tracer, Walk, place, rename};

/// What depends on the graph alone, and so holds while phis and names change.
pub(crate) struct Skeleton {
    pub(crate) graph: FlowGraph,
    pub(crate) order: Order,
    pub(crate) dominators: Dominators,
    pub(crate) frontiers: Frontiers,
}

impl Skeleton {
    pub(crate) fn of(function: &Function, trace: &mut impl Tracer) -> Skeleton {
        let graph = FlowGraph::of(function);
        let order = Order::find(&graph, trace);
        let dominators = Dominators::find(&graph, &order, trace);
        let frontiers = frontiers::find(&graph, &order, &dominators, trace);
        Skeleton { graph, order, dominators, frontiers }
    }
}

/// The names that reachable code assigns or reads, in the order of their first mention.
pub(crate) fn variables(function: &Function, sites: &Sites) -> Vec<Var> {
    function.names().filter(|&var| !(sites.assigned.of(var).is_empty() && sites.exposed.of(var).is_empty())).collect()
}

pub(crate) fn construct(function: &mut Function, form: Form, walk: Walk, trace: &mut impl Tracer) {
    let skeleton = Skeleton::of(function, trace);
    let sites = Sites::of_names(function, &skeleton.order);
    let variables = variables(function, &sites);
    let mut editor = Editor::new(function, trace);
    place::place(&mut editor, &skeleton, &sites, &variables, form);
    rename::rename(&mut editor, &skeleton, walk);
}
