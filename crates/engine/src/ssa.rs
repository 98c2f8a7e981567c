//! SSA construction: the graph's analyses, then phis, then names.

use phiscope_ir::{Editor, Function, Silent, Var};

use crate::dominators::Dominators;
use crate::flow::FlowGraph;
use crate::order::Order;
use crate::place::Method;
use crate::sites::Sites;
use crate::unassigned::missed;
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
    let is_mentioned = |var| !(sites.assigned.of(var).is_empty() && sites.exposed.of(var).is_empty());
    function.names().filter(|&var| is_mentioned(var) && !function.keeps_name(var)).collect()
}

/// Whether each name is assigned at most once, and on every path to its uses if it is assigned at all.
pub(crate) fn is_strict(function: &Function) -> bool {
    let counts = function.definition_counts();
    counts.iter().all(|(var, &count)| count <= 1 || function.keeps_name(var))
        && missed(function, 1, &|var| counts[var] > 0, false).is_empty()
}

/// Whether a function is in SSA form on purpose, so that an edit is to keep it so: it has a phi, or only versions.
pub(crate) fn is_in_ssa(function: &Function) -> bool {
    let is_version = |var| {
        function.name(var).version.is_some()
            || function.family(var) != function.name(var).stem
            || function.keeps_name(var)
    };
    let has_phi = function.blocks().iter().any(|&block| function.phis(block).next().is_some());
    (has_phi || function.definitions().next().is_some() && function.definitions().all(is_version))
        && is_strict(function)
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
