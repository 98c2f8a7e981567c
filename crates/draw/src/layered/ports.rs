//! Where each hop leaves and arrives. A port lines up with the hop's other end when it can, which saves two bends.

use super::order::Wiring;
use super::{PORT_GAP, PORT_MARGIN};
use crate::Graph;
use crate::loops::Loops;

/// More arrivals than this share one arrow.
const OWN_ARROWS: usize = 3;
const SPREAD: i32 = 44;

/// The room that a link's exit takes, with its label.
pub(super) fn room(graph: &Graph, link: usize) -> i32 {
    match graph.links[link].label_width {
        0 => PORT_GAP,
        width => width + PORT_GAP + 4,
    }
}

/// For each hop, the `x` at which it starts and the one at which it ends.
pub(super) fn assign(
    graph: &Graph,
    loops: &Loops,
    wiring: &Wiring,
    centres: &[i32],
    half_widths: &[i32],
) -> Vec<(i32, i32)> {
    let mut ends: Vec<(i32, i32)> = wiring.hops.iter().map(|hop| (centres[hop.from], centres[hop.to])).collect();
    let mut arrivals = vec![Vec::new(); graph.sizes.len()];
    for (index, hop) in wiring.hops.iter().enumerate().filter(|(_, hop)| hop.to < graph.sizes.len()) {
        arrivals[hop.to].push(index);
    }
    for (node, links) in loops.outgoing.iter().enumerate() {
        let wish = |&link: &usize| {
            let hop = wiring.hops[wiring.first_hop[link]];
            let is_lone = links.len() == 1 && (hop.back || hop.to < graph.sizes.len());
            (if is_lone { centres[node] } else { centres[hop.to] }, room(graph, link))
        };
        let ports = spread(links.iter().map(wish).collect(), centres[node], half_widths[node]);
        links.iter().zip(ports).for_each(|(&link, x)| ends[wiring.first_hop[link]].0 = x);
    }
    for (node, hops) in arrivals.iter_mut().enumerate().filter(|(_, hops)| hops.len() <= OWN_ARROWS) {
        hops.sort_by_key(|&hop| ends[hop].0);
        let ports = spread(hops.iter().map(|&hop| (ends[hop].0, PORT_GAP)).collect(), centres[node], half_widths[node]);
        hops.iter().zip(ports).for_each(|(&hop, x)| ends[hop].1 = x);
    }
    ends
}

/// Ports along a side of a box, in order. Each has a wished place, and the room that it needs on its right.
fn spread(wishes: Vec<(i32, i32)>, centre: i32, half_width: i32) -> Vec<i32> {
    let (reach, last) = (half_width - PORT_MARGIN, wishes.len() as i32 - 1);
    let step = SPREAD.min(2 * reach / last.max(1));
    let mut ports: Vec<i32> = (0..)
        .zip(&wishes)
        .map(
            |(index, &(wish, _))| {
                if (wish - centre).abs() <= reach { wish } else { centre + step * (2 * index - last) / 2 }
            },
        )
        .collect();
    // A port with no wish granted gives way to its neighbour's; then all keep their order, and stay on the box.
    for index in (1..ports.len()).rev() {
        if ports[index - 1] != wishes[index - 1].0 {
            ports[index - 1] = ports[index - 1].min(ports[index] - wishes[index - 1].1.max(step * 3 / 4));
        }
    }
    let mut least = centre - reach;
    for (port, &(_, room)) in ports.iter_mut().zip(&wishes) {
        *port = least.max(*port);
        least = *port + room;
    }
    let mut most = centre + reach;
    for index in (0..ports.len()).rev() {
        ports[index] = most.min(ports[index]);
        most = ports[index] - wishes[index.saturating_sub(1)].1;
    }
    ports
}
