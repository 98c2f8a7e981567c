//! Each algorithm as one call, for those who want its result and not its steps. Dominators are [`Dominance::by`].
//!
//! ```
//! use phiscope_engine::{DominatorMethod, Dominance, FrontierMethod, algorithms};
//! use phiscope_ir::Block;
//!
//! let diamond = algorithms::graph(4, &[(0, 1), (0, 2), (1, 3), (2, 3)]);
//! let [top, left, _, join] = [0, 1, 2, 3].map(Block::from_u32);
//! assert_eq!(Dominance::by(&diamond, DominatorMethod::LengauerTarjan)?.idom(join), Some(top));
//! assert_eq!(algorithms::frontiers(&diamond, FrontierMethod::BottomUp)[left], [join]);
//! assert_eq!(algorithms::control_dependence(&diamond)[left].depends_on, [top]);
//! assert_eq!(algorithms::loops(&diamond)[left].depth, 0);
//! # Ok::<(), phiscope_engine::Refusal>(())
//! ```
//!
//! [`Dominance::by`]: crate::Dominance::by

use cranelift_entity::SecondaryMap;
use phiscope_ir::{Block, Builder, EdgeKind, Function, Instruction, Op, Silent, Span, Text};

use crate::chains::Link;
use crate::listen::listen;
use crate::loops::EdgeClass;
use crate::ssa::Skeleton;
use crate::{Algorithm, Event, Form, FrontierMethod, Options, Pass, Refusal, chains, control, frontiers, loops};

/// A function with no code, whose blocks have the numbers of the nodes. If an edge leads to node 0, one more block
/// is put before it.
///
/// # Panics
/// If there is no node, or an edge names one that there is not.
pub fn graph(nodes: usize, edges: &[(u32, u32)]) -> Function {
    let mut builder = Builder::default();
    for node in 0..nodes {
        let block = builder.add_block(Span::default());
        builder.block_mut(block).name = builder.add_text(&node.to_string());
    }
    if edges.iter().any(|&(_, to)| to == 0) {
        let entry = builder.add_entry();
        builder.add_edge(entry, Block::from_u32(0), EdgeKind::FallThrough, Text::default(), None);
    }
    for &(from, to) in edges {
        builder.add_edge(Block::from_u32(from), Block::from_u32(to), EdgeKind::Arm, Text::default(), None);
    }
    for block in (0..nodes as u32).map(Block::from_u32) {
        let op = if builder.outgoing(block).is_empty() { Op::Return } else { Op::Branch };
        builder.append(block, Instruction::new(op, &[], &[], Span::default()));
    }
    builder.finish()
}

/// Each block's dominance frontier, in source order.
pub fn frontiers(function: &Function, method: FrontierMethod) -> SecondaryMap<Block, Vec<Block>> {
    let found = frontiers::find(&Skeleton::plain(function), method, &mut Silent);
    function.blocks().iter().map(|&block| (block, found.of(block).to_vec())).collect()
}

/// Builds SSA form by iterated frontiers (Cytron et al. 1991).
pub fn cytron(function: &mut Function, form: Form) -> Result<(), Refusal> {
    Pass::Ssa.run(function, Options { form: Some(form), ..Options::default() }, &mut Silent)
}

/// Builds the same SSA form on the DJ graph (Sreedhar and Gao 1995).
pub fn sreedhar_gao(function: &mut Function, form: Form) -> Result<(), Refusal> {
    Pass::Ssa.run(function, Options { form: Some(form), algorithm: Algorithm::Dj, ..Options::default() }, &mut Silent)
}

/// Builds pruned SSA form by looking up uses (Braun et al. 2013).
pub fn braun(function: &mut Function, fold_copies: bool) -> Result<(), Refusal> {
    Pass::Ssa.run(function, Options { algorithm: Algorithm::Braun, fold_copies, ..Options::default() }, &mut Silent)
}

/// Restores SSA form for the names that have several definitions.
pub fn repair(function: &mut Function) -> Result<(), Refusal> {
    Pass::Repair.run(function, Options::default(), &mut Silent)
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LoopFacts {
    /// The class of each edge out of a reachable block.
    pub edge_classes: Vec<EdgeClass>,
    /// The header of the innermost natural loop that holds the block, which may be the block itself.
    pub header: Option<Block>,
    pub depth: usize,
    /// For one block of an irreducible graph: a path to it from the entry, then a block that it retreats to and that
    /// the path avoids.
    pub witness: Vec<Block>,
}

/// Edge classes, natural loops and reducibility.
pub fn loops(function: &Function) -> SecondaryMap<Block, LoopFacts> {
    let (skeleton, from) = (Skeleton::plain(function), |edge| function.edge(edge).from);
    let (mut facts, mut outer, mut path) = (SecondaryMap::<Block, LoopFacts>::new(), SecondaryMap::new(), Vec::new());
    let mut note = |event| match event {
        Event::Loops(loops::Event::Classify { edge, class }) => facts[from(edge)].edge_classes.push(class),
        Event::Loops(loops::Event::Header(header)) => facts[header].header = Some(header),
        Event::Loops(loops::Event::Member { header, member, .. }) => {
            outer[member] = Some(header);
            facts[member].header.get_or_insert(header);
        }
        Event::Loops(loops::Event::Detour(edge)) => path.push(from(edge)),
        Event::Loops(loops::Event::Irreducible(edge)) => {
            facts[from(edge)].witness = [&path[..], &[from(edge), function.edge(edge).to]].concat()
        }
        _ => {}
    };
    loops::find(&skeleton, &mut listen(&mut note));
    for block in skeleton.order.reverse_postorder() {
        facts[block].depth =
            outer[block].map_or(0, |header| facts[header].depth) + usize::from(facts[block].header == Some(block));
    }
    facts
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ControlFacts {
    /// The immediate post-dominator. `None` if only leaving the function is certain.
    pub ipdom: Option<Block>,
    /// The branches that decide whether the block runs.
    pub depends_on: Vec<Block>,
}

/// Post-dominators and control dependence, with any number of exits or none.
pub fn control_dependence(function: &Function) -> SecondaryMap<Block, ControlFacts> {
    let mut facts = SecondaryMap::<Block, ControlFacts>::new();
    let mut note = |event| match event {
        Event::Control(control::Event::Post { block, ipdom }) => facts[block].ipdom = ipdom,
        Event::Control(control::Event::Depends { block, edge })
            if facts[block].depends_on.last() != Some(&function.edge(edge).from) =>
        {
            facts[block].depends_on.push(function.edge(edge).from);
        }
        _ => {}
    };
    control::find(function, &mut listen(&mut note));
    facts
}

/// The factored use and redefinition chains of a variable or an array. Its meets are phis that only the function
/// which is returned has had.
pub fn chains(function: &Function, name: &str) -> Result<(Function, Vec<Link>), Refusal> {
    links(function, name, false)
}

/// The edges of a variable's sparse evaluation graph, whose nodes are the entry, the blocks that assign it, and
/// their meets.
pub fn sparse_graph(function: &Function, name: &str) -> Result<Vec<(Block, Block)>, Refusal> {
    let (function, links) = links(function, name, true)?;
    let ends = links
        .iter()
        .map(|link| (link.from.map_or(function.entry(), |from| function.block_of(from)), function.block_of(link.to)));
    let mut edges: Vec<_> = ends.filter(|&(_, to)| to != function.entry()).collect();
    edges.sort_unstable();
    edges.dedup();
    Ok(edges)
}

fn links(function: &Function, name: &str, sparse: bool) -> Result<(Function, Vec<Link>), Refusal> {
    let (mut function, mut links) = (function.clone(), Vec::new());
    let mut note = |event| {
        if let Event::Chains(chains::Event::Link { link, .. }) = event {
            links.push(link);
        }
    };
    chains::run(&mut function, Some(name), sparse, Options::default(), &mut listen(&mut note))?;
    Ok((function, links))
}
