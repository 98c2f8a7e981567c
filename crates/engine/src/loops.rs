//! The kinds of edges, natural loops and their nesting, and reducibility.
//!
//! A *back edge* leads to a block that dominates its source, and its loop is all that can reach the source without
//! passing that header. An edge that leads up the search tree to a block that does not dominate it closes a cycle
//! with a second entry, and a graph is reducible exactly if it has none.

use std::collections::VecDeque;

use cranelift_entity::EntityRef;
use petgraph::unionfind::UnionFind;
use phiscope_ir::{Block, Edge, Function};

use crate::options::choices;
use crate::ssa::Skeleton;
use crate::{Options, Phase, Refusal, Tracer};

choices! {
    /// What an edge is to the depth-first search.
    EdgeClass {
        Tree "tree",
        Forward "forward",
        Cross "cross",
        Back "back",
        /// It leads up the search tree, and is no back edge.
        Retreating "retreating",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    Classify {
        edge: Edge,
        class: EdgeClass,
    },
    Header(Block),
    /// The edge's source, or the whole inner loop that `member` heads, is in the loop of `header`.
    Member {
        header: Block,
        member: Block,
        edge: Edge,
    },
    /// One edge of the path of the next `Irreducible`, in order.
    Detour(Edge),
    /// The path leads from the entry to the source of this retreating edge, and avoids its target.
    Irreducible(Edge),
    Reducible,
}

pub(crate) fn run(function: &Function, options: Options, trace: &mut impl Tracer) -> Result<(), Refusal> {
    find(&Skeleton::of(function, options, trace)?, trace);
    Ok(())
}

pub(crate) fn find(skeleton: &Skeleton, trace: &mut impl Tracer) {
    trace.tell(Phase::Loops);
    let Skeleton { graph, order, dominators, .. } = skeleton;
    let subtrees = dominators.subtrees(order);
    let dominates = |above: Block, below: Block| {
        subtrees[below.index()].0.wrapping_sub(subtrees[above.index()].0) < subtrees[above.index()].1
    };
    let (mut entered, mut parents) = (vec![0; graph.size()], vec![None; graph.size()]);
    (1..).zip(&order.tree).for_each(|(number, &(parent, block))| {
        (entered[block.index()], parents[block.index()]) = (number, Some(parent))
    });
    let mut witness = None;
    for from in graph.blocks().iter().copied().filter(|&block| order.reaches(block)) {
        for (edge, to) in graph.successors(from) {
            let class = match order.number(to) >= order.number(from) {
                true if dominates(to, from) => EdgeClass::Back,
                true => EdgeClass::Retreating,
                false if parents[to.index()].take_if(|parent| *parent == from).is_some() => EdgeClass::Tree,
                false if entered[from.index()] < entered[to.index()] => EdgeClass::Forward,
                false => EdgeClass::Cross,
            };
            witness = witness.or((class == EdgeClass::Retreating).then_some((edge, from, to)));
            trace.tell(Event::Classify { edge, class });
        }
    }

    // Inner headers finish first. A loop that has been found is one node to those around it.
    let (mut merged, mut outermost) = (UnionFind::new(graph.size()), Vec::from_iter((0..graph.size()).map(Block::new)));
    let arrivals = |block| graph.predecessors(block).filter(|&(_, source)| order.reaches(source));
    for header in order.reverse_postorder().rev() {
        let mut work: Vec<(Edge, Block)> = arrivals(header).filter(|&(_, source)| dominates(header, source)).collect();
        if !work.is_empty() {
            trace.tell(Event::Header(header));
        }
        while let Some((edge, source)) = work.pop() {
            let member = outermost[merged.find_mut(source.index())];
            if merged.union(member.index(), header.index()) {
                outermost[merged.find_mut(header.index())] = header;
                trace.tell(Event::Member { header, member, edge });
                work.extend(arrivals(member));
            }
        }
    }

    let Some((edge, from, to)) = witness else { return trace.tell(Event::Reducible) };
    let (mut came_by, mut queue) = (vec![None; graph.size()], VecDeque::from([graph.entry()]));
    while let Some(block) = queue.pop_front() {
        for (edge, next) in graph.successors(block).filter(|&(_, next)| next != to) {
            if came_by[next.index()].is_none() {
                came_by[next.index()] = Some((edge, block));
                queue.push_back(next);
            }
        }
    }
    let path: Vec<_> = std::iter::successors(came_by[from.index()], |(_, before)| came_by[before.index()]).collect();
    path.into_iter().rev().for_each(|(edge, _)| trace.tell(Event::Detour(edge)));
    trace.tell(Event::Irreducible(edge));
}
