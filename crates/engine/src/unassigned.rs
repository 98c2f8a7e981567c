//! Uses that an assignment reaches on some paths only.

use cranelift_entity::SecondaryMap;
use phiscope_ir::{Block, Function, Inst, Silent, Var};

use crate::flow::FlowGraph;
use crate::order::Order;
use crate::sets::BlockSet;
use crate::sites::Sites;

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unassigned {
    pub var: Var,
    pub reader: Inst,
    /// A shortest path from the entry to the reader on which nothing assigns `var`.
    pub path: Vec<Block>,
}

impl Unassigned {
    /// The path in words, with its middle left out if it is long.
    pub fn route(&self, function: &Function) -> String {
        let mut path: Vec<&str> = self.path.iter().map(|&block| function.block_name(block)).collect();
        if path.len() > 12 {
            path.splice(6..path.len() - 5, ["…"]);
        }
        path.join(" → ")
    }
}

/// Up to `most` variables with such a use. One that no assignment reaches at all is an input, and not listed.
pub fn unassigned(function: &Function, most: usize) -> Vec<Unassigned> {
    if function.signature().has_slots { Vec::new() } else { missed(function, most, &|_| true, true) }
}

/// Uses of `wanted` names that a path reaches with no assignment; if `mixed`, only those that another reaches with one.
pub(crate) fn missed(function: &Function, most: usize, wanted: &dyn Fn(Var) -> bool, mixed: bool) -> Vec<Unassigned> {
    let graph = FlowGraph::of(function);
    let order = Order::find(&graph, &mut Silent);
    let sites = Sites::of_names(function, &order);
    let mut liveness = crate::liveness::Liveness::new(&graph, &order, &sites);
    let [mut assigns, mut with, mut without] = [(); 3].map(|()| BlockSet::new(graph.size()));
    let mut parents: SecondaryMap<Block, Option<Block>> = SecondaryMap::new();
    let mut is_param: SecondaryMap<Var, bool> = SecondaryMap::new();
    function.signature().params.iter().for_each(|&param| is_param[param] = true);

    let find = |var: Var| {
        let assigned = sites.assigned.of(var);
        if assigned.is_empty() && mixed
            || is_param[var]
            || function.is_register(var) && (mixed || function.keeps_name(var))
            || !wanted(var)
        {
            return None;
        }
        let live_in = Some(liveness.walk(var, &mut Silent)).filter(|live_in| live_in.contains(graph.entry()))?;
        assigns.restart(assigned);
        // Finds the blocks at whose top a value arrives that left one of `sources`.
        let mut spread = |mut sources: Vec<Block>, reached: &mut BlockSet| {
            reached.clear();
            let mut next = 0;
            while let Some(&block) = sources.get(next) {
                next += 1;
                for (_, to) in graph.successors(block).filter(|&(_, to)| live_in.contains(to) && reached.insert(to)) {
                    parents[to] = Some(block);
                    sources.extend((!assigns.contains(to)).then_some(to));
                }
            }
        };
        spread(assigned.to_vec(), &mut with);
        spread(Some(graph.entry()).filter(|&entry| !assigns.contains(entry)).into_iter().collect(), &mut without);
        without.insert(graph.entry());
        let is_missed = |block| without.contains(block) && (!mixed || with.contains(block));
        let &(block, reader) = sites.exposed.of(var).iter().find(|&&(block, _)| is_missed(block))?;
        let mut path: Vec<Block> = std::iter::successors(Some(block), |&block| parents[block]).collect();
        path.reverse();
        Some(Unassigned { var, reader, path })
    };
    function.names().filter_map(find).take(most).collect()
}
