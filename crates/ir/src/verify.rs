//! The judge of every pass. It shares no code with the engine: its dominators are petgraph's.

use cranelift_entity::{EntityRef, SecondaryMap};
use petgraph::algo::dominators::simple_fast;
use petgraph::graph::{DiGraph, NodeIndex};

use crate::{Block, EdgeKind, Effect, Flow, Function, Op, Var};

/// A broken invariant: a fault in a pass or a parser, never in the user's program.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("in {block}: {problem}")]
pub struct Violation {
    block: String,
    problem: String,
}

fn require(holds: bool, function: &Function, block: Block, problem: impl FnOnce() -> String) -> Result<(), Violation> {
    if holds { Ok(()) } else { Err(Violation { block: function.block_name(block).to_owned(), problem: problem() }) }
}

/// Checks what holds of every function: edges agree with terminators, and phis have an operand per edge.
pub fn verify(function: &Function) -> Result<(), Violation> {
    for (place, &block) in function.blocks().iter().enumerate() {
        let check = |holds: bool, problem: &str| require(holds, function, block, || problem.to_owned());
        let (incoming, outgoing) = (function.incoming(block), function.arms(block));
        check(place > 0 || incoming.is_empty(), "the entry has a predecessor")?;
        for &edge in function.outgoing(block) {
            let data = function.edge(edge);
            let listed = function.incoming(data.to).get(data.position as usize) == Some(&edge);
            check(
                data.from == block && listed && function.has_block(data.to),
                "an edge is not listed at both of its ends",
            )?;
            let falls_far = data.kind == EdgeKind::FallThrough && function.blocks().get(place + 1) != Some(&data.to);
            check(!falls_far, "control falls through to a block that is not the next")?;
        }
        let is_listed =
            |&edge: &crate::Edge| function.edge(edge).to == block && function.has_block(function.edge(edge).from);
        check(incoming.iter().all(is_listed), "an edge that leads here has gone")?;
        for phi in function.phis(block) {
            check(function.inst(phi).operands.len() == incoming.len(), "a phi lacks an operand per incoming edge")?;
        }
        let early = function.body(block).rev().skip(1).any(|inst| function.inst(inst).op.is_terminator());
        check(!early, "a terminator is not the last instruction")?;
        let fits = match function.terminator(block).map(|inst| function.inst(inst)) {
            None => match outgoing {
                [] => function.next(block).is_none() || function.signature.has_slots,
                [only] => function.edge(*only).kind == EdgeKind::FallThrough,
                _ => false,
            },
            Some(last) => match last.op {
                Op::Jump | Op::Machine(_, Flow::Jump) => outgoing.len() == 1,
                op if op.is_two_way() => outgoing.len() == 2,
                Op::Switch => outgoing.len() == last.operands.len(),
                Op::Return => outgoing.is_empty(),
                _ => true,
            },
        };
        check(fits, "the edges do not match the terminator")?;
    }
    Ok(())
}

/// Checks, beyond `verify`, that each name is assigned once and that its definition dominates its uses.
/// A name with no definition is a value on entry, so it may have no version but 0.
pub fn verify_ssa(function: &Function) -> Result<(), Violation> {
    verify(function)?;
    // Parameters are defined at place 0 of the entry, phis at place 1, and the body follows.
    let places = |block| function.phis(block).map(|phi| (1, phi)).chain((2..).zip(function.body(block)));
    let mut defined: SecondaryMap<Var, Option<(Block, usize)>> = SecondaryMap::new();
    let mut define = |var: Var, block, place| {
        let first = function.keeps_name(var) || defined[var].replace((block, place)).is_none();
        require(first, function, block, || format!("{} is assigned twice", function.spelling(var)))
    };
    for &param in &function.signature().params {
        define(param, function.entry(), 0)?;
    }
    for &block in function.blocks() {
        for (place, inst) in places(block) {
            function.inst(inst).defs.iter().try_for_each(|&def| define(def, block, place))?;
        }
    }

    let extents = dominator_extents(function);
    for &block in function.blocks() {
        for (place, inst) in places(block) {
            let instruction = function.inst(inst);
            // What a debugger is told is not a use.
            if matches!(instruction.op, Op::Foreign(Effect::Declare | Effect::Debug)) {
                continue;
            }
            for (index, var) in instruction.uses() {
                let (at, place) = match instruction.op {
                    Op::Phi => (function.edge(function.incoming(block)[index]).from, usize::MAX),
                    _ => (block, place),
                };
                let Some((reached, _)) = extents[at] else { continue };
                let available = match defined[var] {
                    None => {
                        !function.signature.has_slots && function.name(var).version.is_none_or(|version| version == 0)
                    }
                    Some((home, earlier)) if home == at => earlier < place,
                    Some((home, _)) => extents[home].is_some_and(|(first, end)| (first..end).contains(&reached)),
                };
                let problem = || format!("no definition of {} dominates its use", function.spelling(var));
                require(available, function, block, problem)?;
            }
        }
    }
    Ok(())
}

/// Checks, beyond `verify`, that no phi or parallel copy is left, and that the machine's constraints are met.
pub fn verify_out_of_ssa(function: &Function) -> Result<(), Violation> {
    verify(function)?;
    for (block, inst) in
        function.blocks().iter().flat_map(|&block| function.insts(block).map(move |inst| (block, inst)))
    {
        let (inst, check) =
            (function.inst(inst), |holds: bool, problem: &str| require(holds, function, block, || problem.to_owned()));
        check(inst.op != Op::Phi, "a phi is left")?;
        check(inst.op != Op::Copy || inst.defs.len() == 1, "a parallel copy is left")?;
        check(inst.op != Op::Copy || !function.is_pseudo(inst.defs[0]), "a pseudo register is copied")?;
        check(
            function.constraints(inst).iter().all(|constraint| constraint.is_met(inst)),
            "a register constraint is not met",
        )?;
    }
    Ok(())
}

/// For each reachable block, the range of preorder numbers that its subtree of the dominator tree takes.
fn dominator_extents(function: &Function) -> SecondaryMap<Block, Option<(u32, u32)>> {
    let node = |block: Block| NodeIndex::new(block.index());
    let mut graph = DiGraph::<(), ()>::new();
    function.blocks.keys().for_each(|_| _ = graph.add_node(()));
    graph.extend_with_edges(function.edges().map(|edge| function.edge(edge)).map(|e| (node(e.from), node(e.to))));
    let dominators = simple_fast(&graph, node(function.entry()));
    let mut children: SecondaryMap<Block, Vec<Block>> = SecondaryMap::new();
    for &block in function.blocks() {
        if let Some(parent) = dominators.immediate_dominator(node(block)) {
            children[Block::new(parent.index())].push(block);
        }
    }
    let mut extents = SecondaryMap::new();
    let (mut stack, mut count) = (vec![(function.entry(), None)], 0);
    while let Some((block, first)) = stack.pop() {
        if let Some(first) = first {
            extents[block] = Some((first, count));
        } else {
            stack.push((block, Some(count)));
            stack.extend(children[block].iter().map(|&child| (child, None)));
            count += 1;
        }
    }
    extents
}
