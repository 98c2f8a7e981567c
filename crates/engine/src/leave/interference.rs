//! Which names cannot share a place. Two *interfere* if one is assigned while the other is live and holds another
//! value (Chaitin et al. 1981). In SSA form a name has one value for good, so copies of copies are known to be equal.

use cranelift_entity::SecondaryMap;
use phiscope_ir::{Block, Function, Inst, Instruction, Silent, Var};

use super::Event;
use crate::flow::FlowGraph;
use crate::listen::listen;
use crate::liveness::{self, Liveness};
use crate::order::Order;
use crate::sites::Sites;
use crate::{Refusal, Tracer, ssa};

/// The most pairs of names, and of a name and a block where it is live, that are looked at.
const WORK_LIMIT: usize = 20_000_000;

/// For a name that is a copy, the name whose definition made the value.
pub(super) type Values = SecondaryMap<Var, Option<Var>>;

/// The name that an instruction copies into its definition at `index`, if it is a copy of one that holds still.
pub(super) fn source(function: &Function, inst: Instruction, index: usize) -> Option<Var> {
    function.is_copy(inst).then(|| inst.operands[index].name())?.filter(|&var| !function.keeps_name(var))
}

pub(super) fn values(function: &Function) -> Values {
    let mut values = Values::new();
    if ssa::is_strict(function) {
        let order = Order::find(&FlowGraph::of(function), &mut Silent);
        for inst in order.reverse_postorder().flat_map(|block| function.body(block)).map(|inst| function.inst(inst)) {
            for (index, &def) in inst.defs.iter().enumerate() {
                values[def] = source(function, inst, index).map(|var| values[var].unwrap_or(var));
            }
        }
    }
    values
}

#[derive(Clone, Copy)]
pub(super) struct Conflict {
    pub(super) other: Var,
    /// It assigns `assigned`, which is one of the two.
    pub(super) inst: Inst,
    pub(super) assigned: Var,
}

#[derive(Default)]
pub(super) struct Interference {
    pub(super) conflicts: SecondaryMap<Var, Vec<Conflict>>,
    /// The names that are live into the entry.
    pub(super) on_entry: Vec<Var>,
}

/// Only names of one group could ever be joined, so no others are compared. Unreachable blocks are passed over.
pub(super) fn find(
    function: &Function,
    values: &Values,
    groups: &SecondaryMap<Var, Option<Var>>,
    trace: &mut impl Tracer,
) -> Result<Interference, Refusal> {
    let (graph, mut work, mut found) = (FlowGraph::of(function), 0, Interference::default());
    let mut spend = |amount: usize| {
        work += amount;
        Refusal::unless(work <= WORK_LIMIT, "leave the copies in, with `--coalesce none`", || {
            format!("coalescing would look at more than the limit of {WORK_LIMIT} pairs of names")
        })
    };
    let order = Order::find(&graph, &mut Silent);
    let (sites, mut live_out) = (Sites::of_names(function, &order), SecondaryMap::<Block, Vec<Var>>::new());
    let mut liveness = Liveness::new(&graph, &order, &sites);
    for var in function.names().filter(|&var| groups[var].is_some()) {
        let mut visits = 0;
        let mut note = |event| {
            if let crate::Event::Liveness(liveness::Event::Back { edge, .. }) = event
                && let block = function.edge(edge).from
                && live_out[block].last() != Some(&var)
            {
                live_out[block].push(var);
                trace.tell(Event::LiveOut(var, block));
                visits += 1;
            }
        };
        found.on_entry.extend(liveness.walk(var, &mut listen(&mut note)).contains(graph.entry()).then_some(var));
        spend(visits)?;
    }

    let value = |var: Var| values[var].unwrap_or(var);
    // The live names of each group, and for each that the instruction at hand assigns, the value if it is known.
    let (mut live, mut is_live) = (SecondaryMap::<Var, Vec<Var>>::new(), SecondaryMap::<Var, bool>::new());
    let mut given: SecondaryMap<Var, Option<Option<Var>>> = SecondaryMap::new();
    for block in order.reverse_postorder() {
        let mut seen = std::mem::take(&mut live_out[block]);
        let mut born = 0;
        for id in function.body(block).rev() {
            let inst = function.inst(id);
            seen.extend(inst.defs);
            for &var in &seen[std::mem::replace(&mut born, seen.len())..] {
                if let Some(group) = groups[var].filter(|_| !std::mem::replace(&mut is_live[var], true)) {
                    live[group].push(var);
                }
            }
            inst.defs
                .iter()
                .enumerate()
                .for_each(|(index, &def)| given[def] = Some(source(function, inst, index).map(value)));
            for (def, group) in inst.defs.iter().filter_map(|&def| Some((def, groups[def]?))) {
                spend(live[group].len())?;
                let differs = |&&other: &&Var| {
                    given[def] == Some(None) || given[def] != Some(given[other].unwrap_or(Some(value(other))))
                };
                for &other in live[group].iter().filter(|&&other| other != def).filter(differs) {
                    found.conflicts[def].push(Conflict { other, inst: id, assigned: def });
                    found.conflicts[other].push(Conflict { other: def, inst: id, assigned: def });
                }
            }
            for &def in inst.defs {
                (given[def], is_live[def]) = (None, false);
                groups[def].inspect(|&group| live[group].retain(|&other| other != def));
            }
            seen.extend(inst.uses().map(|(_, var)| var));
        }
        for var in seen {
            is_live[var] = false;
            groups[var].inspect(|&group| live[group].clear());
        }
    }
    Ok(found)
}
