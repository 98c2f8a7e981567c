//! Searches for the paths that explanations show. A path is its edges, in order.

use std::collections::VecDeque;

use cranelift_entity::{EntityRef, SecondaryMap};
use phiscope_ir::{Block, Edge, Function};

/// A shortest path from `start` to a block that `is_goal`. It is empty if `start` is one and `may_stay`. It goes
/// on only from `start` and from the blocks that `is_open`.
pub(super) fn search(
    function: &Function,
    start: Block,
    may_stay: bool,
    is_goal: &dyn Fn(Block) -> bool,
    is_open: &dyn Fn(Block) -> bool,
) -> Option<Vec<Edge>> {
    if may_stay && is_goal(start) {
        return Some(Vec::new());
    }
    let (mut came_by, mut queue) = (SecondaryMap::<Block, Option<Edge>>::new(), VecDeque::from([start]));
    while let Some(block) = queue.pop_front() {
        for &edge in function.outgoing(block) {
            let to = function.edge(edge).to;
            if is_goal(to) {
                let mut path: Vec<Edge> =
                    std::iter::successors(Some(edge), |&edge| came_by[function.edge(edge).from]).collect();
                path.reverse();
                return Some(path);
            } else if to != start && came_by[to].is_none() && is_open(to) {
                came_by[to] = Some(edge);
                queue.push_back(to);
            }
        }
    }
    None
}

/// The blocks of a path that starts at `start`.
pub(super) fn blocks(function: &Function, start: Block, path: &[Edge]) -> Vec<Block> {
    std::iter::once(start).chain(path.iter().map(|&edge| function.edge(edge).to)).collect()
}

/// Two paths from different sources that have no block in common before they end at `join`, and no source after
/// their first. They are a flow of two through a network in which each block lets one unit pass.
pub(super) fn disjoint_pair(
    function: &Function,
    is_source: &dyn Fn(Block) -> bool,
    is_reached: &dyn Fn(Block) -> bool,
    join: Block,
) -> Option<[Vec<Edge>; 2]> {
    // The search runs backwards, from the top of the join. A block's top is 2b and its bottom 2b + 1. Each link is
    // followed by its reverse.
    let (top, sink) = (|block: Block| 2 * block.index(), 2 * function.block_count());
    let (mut links, mut leaving) = (Vec::<(usize, bool, Option<Edge>)>::new(), vec![Vec::new(); sink + 1]);
    let mut link = |from: usize, to: usize, edge| {
        for (from, to, has_room) in [(from, to, true), (to, from, false)] {
            leaving[from].push(links.len());
            links.push((to, has_room, edge));
        }
    };
    for &block in function.blocks().iter().filter(|&&block| is_reached(block)) {
        if is_source(block) || block != join {
            link(top(block) + 1, if is_source(block) { sink } else { top(block) }, None);
        }
        function
            .incoming(block)
            .iter()
            .for_each(|&edge| link(top(block), top(function.edge(edge).from) + 1, Some(edge)));
    }
    for _ in 0..2 {
        let (mut came_by, mut queue) = (vec![None; sink + 1], VecDeque::from([top(join)]));
        while let Some(node) = queue.pop_front() {
            for &link in leaving[node].iter().filter(|&&link| links[link].1 && links[link].0 != top(join)) {
                if came_by[links[link].0].is_none() {
                    came_by[links[link].0] = Some(link);
                    queue.push_back(links[link].0);
                }
            }
        }
        let used: Vec<usize> =
            std::iter::successors(Some(came_by[sink]?), |&link| came_by[links[link ^ 1].0]).collect();
        used.into_iter().for_each(|link| (links[link].1, links[link ^ 1].1) = (false, true));
    }
    let flowing = |node: usize| leaving[node].iter().copied().filter(|&link| link % 2 == 0 && !links[link].1);
    let follow = |first: usize| {
        let mut path: Vec<Edge> = std::iter::successors(Some(first), |&link| flowing(links[link].0).next())
            .filter_map(|link| links[link].2)
            .collect();
        path.reverse();
        path
    };
    let mut paths = flowing(top(join)).map(follow);
    Some([paths.next()?, paths.next()?])
}
