//! Rows: each box as high as it can be, below its predecessors, and a loop's exits below its whole body.

use crate::Graph;
use crate::loops::Loops;

pub(super) fn assign(graph: &Graph, loops: &Loops) -> Vec<usize> {
    // Node `boxes + h` stands for the bottom of the loop that `h` heads.
    let boxes = graph.sizes.len();
    let mut below: Vec<Vec<(usize, usize)>> = vec![Vec::new(); 2 * boxes];
    for (index, link) in graph.links.iter().enumerate().filter(|&(index, _)| !loops.is_back[index]) {
        below[link.from].push((link.to, 1));
        // An exit of a loop with a second entry may lead back into it, and so cannot be below it.
        if let Some(header) = loops.leaves[index].filter(|&header| !loops.has_side_entry[header]) {
            below[boxes + header].push((link.to, 1));
        }
    }
    for node in 0..boxes {
        below[node].extend(loops.innermost(node).map(|header| (boxes + header, 0)));
        below[boxes + node].extend(loops.parent[node].map(|header| (boxes + header, 0)));
    }

    let (mut rows, mut waiting) = (vec![0; 2 * boxes], vec![0; 2 * boxes]);
    below.iter().flatten().for_each(|&(node, _)| waiting[node] += 1);
    let mut ready: Vec<usize> = (0..2 * boxes).filter(|&node| waiting[node] == 0).collect();
    while let Some(node) = ready.pop() {
        for &(next, distance) in &below[node] {
            rows[next] = rows[next].max(rows[node] + distance);
            waiting[next] -= 1;
            ready.extend((waiting[next] == 0).then_some(next));
        }
    }
    debug_assert!(waiting.iter().all(|&count| count == 0), "the constraints form a cycle");

    // Dead code sinks to just above where it leads, instead of hanging from the top by a long edge.
    rows.truncate(boxes);
    for &node in loops.postorder[loops.reachable..].iter().filter(|&&node| loops.innermost(node).is_none()) {
        rows[node] = below[node].iter().map(|&(next, _)| rows[next] - 1).min().unwrap_or(rows[node]);
    }
    rows
}
