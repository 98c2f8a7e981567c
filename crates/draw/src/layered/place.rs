//! Places across the page. Neighbours in a row must keep their distance; within that, each hop has an offset that
//! it would like between its ends, and the weighted sum of the misses is made as small as it can be.

use super::order::{Hop, Item, Wiring};
use super::simplex::Problem;
use crate::Graph;

const BOX_GAP: i32 = 28;
const TRUNK_GAP: i32 = 10;
const BOX_TO_TRUNK: i32 = 22;
/// Room for the arrow from a trunk into its header.
const RETURN_GAP: i32 = 32;

/// A run of code outweighs all else; then come branches and joins, and last the trunks, which may bend.
const RUN: i64 = 400;
const SPINE: i64 = 12;
const FAN: i64 = 4;
const TRUNK: i64 = 2;

pub(super) fn centres(graph: &Graph, wiring: &Wiring, half_widths: &[i32]) -> Vec<i32> {
    let is_box = |item: Item| item < graph.sizes.len();
    let mut beside = vec![None; wiring.items];
    wiring.returns.iter().for_each(|&(header, trunk)| beside[header] = Some(trunk));
    let distance = |a: Item, b: Item| {
        let gap = match (is_box(a), is_box(b)) {
            (true, true) => BOX_GAP,
            (false, false) => TRUNK_GAP,
            _ if beside[a] == Some(b) || beside[b] == Some(a) => RETURN_GAP,
            _ => BOX_TO_TRUNK,
        };
        half_widths[a] + gap + half_widths[b]
    };

    let mut problem = Problem::new(wiring.items);
    let (mut right_of, mut rank) = (vec![None; wiring.items], vec![0; wiring.items]);
    for row in &wiring.rows {
        row.iter().enumerate().for_each(|(place, &item)| rank[item] = place);
        // Two trunks are neighbours for many rows, and need only one constraint.
        for pair in row.windows(2).filter(|pair| right_of[pair[0]].replace(pair[1]) != Some(pair[1])) {
            problem.separate(pair[0], pair[1], distance(pair[0], pair[1]));
        }
    }

    // The boxes directly below and directly above each box, and how many hops leave and reach it.
    let (mut fans, mut degrees) = (vec![[Vec::new(), Vec::new()]; graph.sizes.len()], vec![[0; 2]; wiring.items]);
    for &Hop { from, to, back, .. } in &wiring.hops {
        degrees[from][0] += usize::from(!back);
        degrees[to][1] += 1;
        if is_box(from) && is_box(to) {
            fans[from][0].push(to);
            fans[to][1].push(from);
        }
    }
    for &Hop { from, to, back, .. } in &wiring.hops {
        if !is_box(from) || !is_box(to) {
            let is_run = !back && degrees[from][0] == 1 && degrees[to][1] == 1;
            problem.pull(
                from,
                to,
                0,
                if back {
                    1
                } else if is_run {
                    TRUNK + 1
                } else {
                    TRUNK
                },
            );
        } else if degrees[from][0] == 1 && degrees[to][1] == 1 {
            problem.pull(from, to, 0, RUN);
        }
    }
    for fan in fans.iter_mut().flatten() {
        fan.sort_unstable_by_key(|&other| rank[other]);
        fan.dedup();
    }
    for (node, side) in (0..fans.len()).flat_map(|node| [(node, 0), (node, 1)]) {
        match fans[node][side][..] {
            [only] if side == 0 && fans[only][1].len() == 1 => problem.pull(node, only, 0, SPINE),
            [] | [_] => {}
            // Arms would like to stand side by side, centred on the box that they leave or join.
            ref arms => {
                let width: i32 = arms.windows(2).map(|pair| distance(pair[0], pair[1])).sum();
                let mut offset = -width / 2;
                for (index, &arm) in arms.iter().enumerate() {
                    problem.pull(node, arm, offset, FAN);
                    offset += arms.get(index + 1).map_or(0, |&next| distance(arm, next));
                }
            }
        }
    }
    wiring.returns.iter().for_each(|&(header, trunk)| problem.pull(header, trunk, 0, 1));
    problem.solve()
}
