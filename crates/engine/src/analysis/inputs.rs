//! The inputs of a function, as `phiscope_ir` defines them.

use phiscope_ir::{Function, Silent, Var};

use crate::analysis::liveness::Liveness;
use crate::analysis::order::Order;
use crate::analysis::sites::Sites;
use crate::base::flow::FlowGraph;

/// The names besides parameters and registers that some path from the entry reads before assigning them, oldest first.
pub fn inputs(function: &Function) -> Vec<Var> {
    let graph = FlowGraph::of(function);
    let order = Order::find(&graph, &mut Silent);
    let sites = Sites::of_names(function, &order);
    let mut liveness = Liveness::new(&graph, &order, &sites);
    let mut inputs = Vec::new();
    for var in function.names().filter(|&var| function.may_be_input(var)) {
        let is_read_first = if sites.assigned.of(var).is_empty() {
            !sites.exposed.of(var).is_empty()
        } else {
            liveness.walk(var, &mut Silent).contains(graph.entry())
        };
        if is_read_first && !function.signature().params.contains(&var) {
            inputs.push(var);
        }
    }
    inputs
}
