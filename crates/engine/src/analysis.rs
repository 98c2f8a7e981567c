//! Everything that the analyses find out about each block, without changing the function.

use cranelift_entity::SecondaryMap;
use phiscope_ir::{Block, Edit, Editor, Function, Silent, Trace, Var};

use crate::liveness::{self, Liveness, Source};
use crate::loops::EdgeClass;
use crate::place::Method;
use crate::sites::Sites;
use crate::ssa::{Skeleton, variables};
use crate::{Event, Options, Pass, Refusal, control, frontiers, loops, mem2reg};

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
    /// The class of each edge out of a reachable block.
    pub edge_classes: Vec<EdgeClass>,
    /// The header of the innermost natural loop that holds the block, which may be the block itself.
    pub loop_header: Option<Block>,
    pub loop_depth: usize,
    /// For one block of an irreducible graph: a path to it from the entry, then a block that it retreats to and that
    /// the path avoids.
    pub witness: Vec<Block>,
    /// `None` if only leaving the function is certain.
    pub ipdom: Option<Block>,
    /// The branches that decide whether the block runs.
    pub control_dependences: Vec<Block>,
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
    let mut collector =
        Collector { function, facts: SecondaryMap::new(), outer: SecondaryMap::new(), path: Vec::new() };
    let mut liveness = Liveness::new(&skeleton.graph, &skeleton.order, &sites);
    variables.iter().for_each(|&var| _ = liveness.walk(var, &mut collector));
    method.place(&mut Editor::new(&mut function.clone(), &mut collector), &skeleton, &sites, &variables, form);
    loops::find(&skeleton, &mut collector);
    control::find(function, &mut collector);

    let Collector { mut facts, outer, .. } = collector;
    for block in skeleton.order.reverse_postorder() {
        facts[block].loop_depth = outer[block].map_or(0, |header| facts[header].loop_depth)
            + usize::from(facts[block].loop_header == Some(block));
    }
    let frontiers = frontiers::find(&skeleton, options.frontiers, &mut Silent);
    let finish = |&block: &Block| BlockFacts {
        reachable: skeleton.order.reaches(block),
        idom: skeleton.dominators.idom(block),
        frontier: frontiers.of(block).to_vec(),
        ..std::mem::take(&mut facts[block])
    };
    Ok(function.blocks().iter().map(finish).collect())
}

/// Reads the facts off the events of the algorithms that find them.
struct Collector<'a> {
    function: &'a Function,
    facts: SecondaryMap<Block, BlockFacts>,
    /// The header of the innermost loop around each block, not counting its own.
    outer: SecondaryMap<Block, Option<Block>>,
    path: Vec<Block>,
}

fn add_once<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if list.last() != Some(&item) {
        list.push(item);
    }
}

impl Trace<Event> for Collector<'_> {
    fn emit(&mut self, event: Event) {
        let (function, facts) = (self.function, &mut self.facts);
        let from = |edge| function.edge(edge).from;
        match event {
            Event::Liveness(liveness::Event::Exposed { var, block, .. }) => facts[block].live_in.push(var),
            Event::Liveness(liveness::Event::Carried { var, edge }) => add_once(&mut facts[from(edge)].live_out, var),
            Event::Liveness(liveness::Event::Back { var, edge, source }) => {
                add_once(&mut facts[from(edge)].live_out, var);
                facts[from(edge)].live_in.extend((source == Source::PassesOn).then_some(var));
            }
            Event::Loops(loops::Event::Classify { edge, class }) => facts[from(edge)].edge_classes.push(class),
            Event::Loops(loops::Event::Header(header)) => facts[header].loop_header = Some(header),
            Event::Loops(loops::Event::Member { header, member, .. }) => {
                self.outer[member] = Some(header);
                facts[member].loop_header.get_or_insert(header);
            }
            Event::Loops(loops::Event::Detour(edge)) => self.path.push(from(edge)),
            Event::Loops(loops::Event::Irreducible(edge)) => {
                facts[from(edge)].witness = [&self.path[..], &[from(edge), function.edge(edge).to]].concat()
            }
            Event::Control(control::Event::Post { block, ipdom }) => facts[block].ipdom = ipdom,
            Event::Control(control::Event::Depends { block, edge }) => {
                add_once(&mut facts[block].control_dependences, from(edge))
            }
            _ => {}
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
