//! Everything that SSA construction finds out about each block, without changing the function.

use cranelift_entity::SecondaryMap;
use phiscope_ir::{Block, Edit, Editor, Function, Silent, Trace, Var};

use crate::liveness::{self, Liveness, Source};
use crate::sites::Sites;
use crate::ssa::{Skeleton, variables};
use crate::{Event, Form, mem2reg, place};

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
}

/// The facts of each block, in the order of `function.blocks()`. Where variables live in stack slots, they are the
/// slots that `mem2reg` can promote at once.
pub fn analyze(function: &Function, form: Form) -> Vec<BlockFacts> {
    let skeleton = Skeleton::of(function, &mut Silent);
    let (sites, variables) = if function.signature().has_slots {
        mem2reg::first_round(function, &skeleton)
    } else {
        let sites = Sites::of_names(function, &skeleton.order);
        let variables = variables(function, &sites);
        (sites, variables)
    };
    let mut collector = Collector { function, facts: SecondaryMap::new() };
    let mut liveness = Liveness::new(&skeleton.graph, &skeleton.order, &sites);
    variables.iter().for_each(|&var| _ = liveness.walk(var, &mut collector));
    place::place(&mut Editor::new(&mut function.clone(), &mut collector), &skeleton, &sites, &variables, form);
    let finish = |&block: &Block| BlockFacts {
        reachable: skeleton.order.reaches(block),
        idom: skeleton.dominators.idom(block),
        frontier: skeleton.frontiers.of(block).to_vec(),
        ..std::mem::take(&mut collector.facts[block])
    };
    function.blocks().iter().map(finish).collect()
}

/// Reads live sets and phis off the events of the algorithms that find them.
struct Collector<'a> {
    function: &'a Function,
    facts: SecondaryMap<Block, BlockFacts>,
}

impl Trace<Event> for Collector<'_> {
    fn emit(&mut self, event: Event) {
        let (var, edge, passes_on) = match event {
            Event::Liveness(liveness::Event::Exposed { var, block, .. }) => return self.facts[block].live_in.push(var),
            Event::Liveness(liveness::Event::Carried { var, edge }) => (var, edge, false),
            Event::Liveness(liveness::Event::Back { var, edge, source }) => (var, edge, source == Source::PassesOn),
            _ => return,
        };
        let facts = &mut self.facts[self.function.edge(edge).from];
        facts.live_in.extend(passes_on.then_some(var));
        if facts.live_out.last() != Some(&var) {
            facts.live_out.push(var);
        }
    }

    fn listening(&self) -> bool {
        false
    }
}

impl Trace<Edit> for Collector<'_> {
    fn emit(&mut self, edit: Edit) {
        if let Edit::AddPhi { block, var } = edit {
            self.facts[block].phis.push(var);
        }
    }
}
