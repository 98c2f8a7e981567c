//! Everything that the analyses find out about each block, without changing the function.

use cranelift_entity::SecondaryMap;
use phiscope_ir::{Block, Edit, Editor, Function, Silent, Var};

use crate::algorithms::{self, ControlFacts, LoopFacts};
use crate::listen::listen;
use crate::liveness::{self, Liveness, Source};
use crate::place::Method;
use crate::sites::Sites;
use crate::ssa::{Skeleton, variables};
use crate::{Event, Options, Pass, Refusal, frontiers, mem2reg};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct BlockFacts {
    pub reachable: bool,
    pub idom: Option<Block>,
    pub frontier: Vec<Block>,
    pub live_in: Vec<Var>,
    pub live_out: Vec<Var>,
    /// The variables that get a new phi here.
    pub phis: Vec<Var>,
    pub loops: LoopFacts,
    pub control: ControlFacts,
}

/// The facts of each block, in the order of `function.blocks()`. Where variables live in stack slots, they are the
/// slots that `mem2reg` can promote at once.
pub fn analyze(function: &Function, options: Options) -> Result<Vec<BlockFacts>, Refusal> {
    let (skeleton, form) = (Skeleton::of(function, options, &mut Silent)?, Pass::building_ssa(function).form(options));
    let (sites, variables) = if function.signature().has_slots {
        mem2reg::first_round(function, &skeleton)
    } else {
        let sites = Sites::of_names(function, &skeleton.order);
        let variables = variables(function, &sites);
        (sites, variables)
    };
    let method = Method::new(&skeleton, variables.len(), form, options, &mut Silent)?;
    let (mut facts, from) = (SecondaryMap::<Block, BlockFacts>::new(), |edge| function.edge(edge).from);
    let mut note = |event| match event {
        Event::Liveness(liveness::Event::Exposed { var, block, .. }) => facts[block].live_in.push(var),
        Event::Liveness(liveness::Event::Carried { var, edge }) => facts[from(edge)].live_out.push(var),
        Event::Liveness(liveness::Event::Back { var, edge, source }) => {
            facts[from(edge)].live_out.push(var);
            facts[from(edge)].live_in.extend((source == Source::PassesOn).then_some(var));
        }
        Event::Edit(Edit::AddPhi { block, var }) => facts[block].phis.push(var),
        _ => {}
    };
    let (listener, mut liveness) = (&mut listen(&mut note), Liveness::new(&skeleton.graph, &skeleton.order, &sites));
    variables.iter().for_each(|&var| _ = liveness.walk(var, listener));
    method.place(&mut Editor::new(&mut function.clone(), listener), &skeleton, &sites, &variables, form);

    let frontiers = frontiers::find(&skeleton, options.frontiers, &mut Silent);
    let (mut loops, mut control) = (algorithms::loops(function), algorithms::control_dependence(function));
    let finish = |&block: &Block| {
        facts[block].live_out.dedup();
        BlockFacts {
            reachable: skeleton.order.reaches(block),
            idom: skeleton.dominators.idom(block),
            frontier: frontiers.of(block).to_vec(),
            loops: std::mem::take(&mut loops[block]),
            control: std::mem::take(&mut control[block]),
            ..std::mem::take(&mut facts[block])
        }
    };
    Ok(function.blocks().iter().map(finish).collect())
}
