//! A layered layout for control flow, in four stages: rows, the order in each row, places, and routes.
//!
//! A link that passes a row runs in a *trunk*: one vertical line, which has a place in each row that it passes,
//! as a box has in its own. Everything else runs in the channels between rows. So no link can cross a box.

mod order;
mod place;
mod ports;
mod route;
mod rows;
mod simplex;

use crate::loops::Loops;
use crate::{Graph, Rect, Route};

/// The least distance between two ports, and between a port and its box's corner.
const PORT_GAP: i32 = 18;
const PORT_MARGIN: i32 = 14;

pub(crate) fn arrange(graph: &Graph) -> (Vec<Rect>, Vec<Route>) {
    let loops = Loops::find(graph);
    let rows = rows::assign(graph, &loops);
    let wiring = order::sweep(graph, &loops, &rows);
    // A box is made wide enough for its exits and their labels.
    let exits = |node: usize| loops.outgoing[node].iter().map(|&link| ports::room(graph, link)).sum::<i32>();
    let mut half_widths: Vec<i32> = graph
        .sizes
        .iter()
        .enumerate()
        .map(|(node, size)| (size.0.max(exits(node) + 2 * PORT_MARGIN) + 1) / 2)
        .collect();
    half_widths.resize(wiring.items, 0);
    let centres = place::centres(graph, &wiring, &half_widths);
    let ends = ports::assign(graph, &loops, &wiring, &centres, &half_widths);
    route::draw(graph, &loops, &wiring, &rows, &ends, &centres, &half_widths)
}
