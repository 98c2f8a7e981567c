//! SSA construction: the graph's analyses, then phis, then names.

use phiscope_ir::{Editor, Function, Silent, Var};

use crate::dominators::Dominators;
use crate::flow::FlowGraph;
use crate::order::Order;
use crate::place::Method;
use crate::sites::Sites;
use crate::{Children, Form, Options, Refusal, Tracer, rename};

/// What depends on the graph alone, and so holds while phis and names change.
pub(crate) struct Skeleton {
    pub(crate) graph: FlowGraph,
    pub(crate) order: Order,
    pub(crate) dominators: Dominators,
    pub(crate) children: Children,
}

impl Skeleton {
    pub(crate) fn of(function: &Function, options: Options, trace: &mut impl Tracer) -> Result<Skeleton, Refusal> {
        let graph = FlowGraph::of(function);
        let order = Order::find(&graph, trace);
        let dominators = Dominators::find(&graph, &order, options.dominators, trace)?;
        Ok(Skeleton { graph, order, dominators, children: options.children })
    }

    /// By the default methods, which refuse nothing.
    pub(crate) fn plain(function: &Function) -> Skeleton {
        Skeleton::of(function, Options::default(), &mut Silent).expect("only sets have a limit")
    }
}

/// The names that reachable code assigns or reads, in the order of their first mention.
pub(crate) fn variables(function: &Function, sites: &Sites) -> Vec<Var> {
    function.names().filter(|&var| !(sites.assigned.of(var).is_empty() && sites.exposed.of(var).is_empty())).collect()
}

pub(crate) fn construct(
    function: &mut Function,
    form: Form,
    options: Options,
    trace: &mut impl Tracer,
) -> Result<(), Refusal> {
    let skeleton = Skeleton::of(function, options, trace)?;
    let sites = Sites::of_names(function, &skeleton.order);
    let variables = variables(function, &sites);
    let method = Method::new(&skeleton, variables.len(), form, options, trace)?;
    let mut editor = Editor::new(function, trace);
    method.place(&mut editor, &skeleton, &sites, &variables, form);
    rename::rename(&mut editor, &skeleton, options);
    Ok(())
}
