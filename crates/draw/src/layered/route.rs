//! Tracks in the channels between rows, and from them the heights of the rows and the points of each link.

use std::collections::{BTreeMap, VecDeque};

use super::order::Wiring;
use crate::loops::Loops;
use crate::{Graph, Point, Rect, Route};

/// Above the first track there is room for a label, and below the last for an arrow.
const LABEL_ROOM: i32 = 20;
const ARROW_ROOM: i32 = 17;
const TRACK_GAP: i32 = 8;
/// Lines closer than this read as one.
const NEAR: i32 = 5;

/// The hops of a channel that end at one place, and so share a track.
struct Net {
    hops: Vec<usize>,
    left: i32,
    right: i32,
    end: i32,
    back: bool,
}

pub(super) fn draw(
    graph: &Graph,
    loops: &Loops,
    wiring: &Wiring,
    row_of: &[usize],
    ends: &[(i32, i32)],
    centres: &[i32],
    half_widths: &[i32],
) -> (Vec<Rect>, Vec<Route>) {
    let mut channels = vec![Vec::new(); wiring.rows.len()];
    wiring.hops.iter().enumerate().for_each(|(index, hop)| channels[hop.channel].push(index));
    let (mut tops, mut heights, mut y) = (Vec::new(), vec![0; wiring.hops.len()], 0);
    for (row, hops) in wiring.rows.iter().zip(channels) {
        tops.push(y);
        y += row.iter().filter_map(|&item| graph.sizes.get(item)).map(|size| size.1).max().unwrap_or(0) + LABEL_ROOM;
        let mut laid: Vec<(i32, i32, i32)> = Vec::new();
        for net in top_down(nets(wiring, ends, hops), ends) {
            let crossed = laid.iter().filter(|&&(left, right, _)| left <= net.right + NEAR && net.left <= right + NEAR);
            let track = crossed.map(|&(.., track)| track + TRACK_GAP).max().unwrap_or(y);
            laid.push((net.left, net.right, track));
            net.hops.iter().for_each(|&hop| heights[hop] = track);
        }
        y = laid.iter().map(|&(.., track)| track).max().unwrap_or(y) + ARROW_ROOM;
    }

    let rect = |(node, size): (usize, &(i32, i32))| Rect {
        x: (centres[node] - half_widths[node]) as f32,
        y: tops[row_of[node]] as f32,
        width: (2 * half_widths[node]) as f32,
        height: size.1 as f32,
    };
    let boxes: Vec<Rect> = graph.sizes.iter().enumerate().map(rect).collect();
    let route = |(index, link): (usize, &crate::Link)| {
        let (first, target) = (wiring.first_hop[index], boxes[link.to]);
        let start = Point { x: ends[first].0 as f32, y: boxes[link.from].bottom() };
        let (mut points, mut x) = (vec![start], start.x);
        for hop in std::iter::successors(Some(first), |&hop| wiring.next_hop[wiring.hops[hop].to]) {
            let (y, to) = (heights[hop] as f32, ends[hop].1 as f32);
            if to != x {
                points.extend([Point { x, y }, Point { x: to, y }]);
                x = to;
            }
        }
        if loops.is_back[index] {
            let y = target.y + (target.height / 2.0).min(32.0);
            points.extend([Point { x, y }, Point { x: if x < target.x { target.x } else { target.right() }, y }]);
        } else {
            points.push(Point { x, y: target.y });
        }
        Route { points, back: loops.is_back[index], label: Point { x: start.x + 5.0, y: start.y + 13.0 } }
    };
    let routes = graph.links.iter().enumerate().map(route).collect();
    (boxes, routes)
}

/// The nets that need a track, in the order from the top in which they cross each other least.
fn nets(wiring: &Wiring, ends: &[(i32, i32)], mut hops: Vec<usize>) -> Vec<Net> {
    let goal = |&hop: &usize| (wiring.hops[hop].to, ends[hop].1);
    hops.sort_by_key(goal);
    let net = |hops: &[usize]| {
        let (end, starts) = (ends[hops[0]].1, || hops.iter().map(|&hop| ends[hop].0));
        Net {
            hops: hops.to_vec(),
            left: starts().fold(end, i32::min),
            right: starts().fold(end, i32::max),
            end,
            back: wiring.hops[hops[0]].back,
        }
    };
    let mut nets: Vec<Net> =
        hops.chunk_by(|a, b| goal(a) == goal(b)).map(net).filter(|net| net.left < net.right).collect();
    // Turns back go first, the inner above the outer. Of two that go the same way, the one in front goes above.
    nets.sort_by_key(|net| match net {
        Net { back: true, .. } => (0, net.right - net.left),
        _ if net.end == net.left => (1, net.left),
        _ if net.end == net.right => (2, -net.right),
        _ => (3, net.right - net.left),
    });
    nets
}

/// Puts off a net that ends where another starts: above that one, their vertical parts would run together.
fn top_down(nets: Vec<Net>, ends: &[(i32, i32)]) -> Vec<Net> {
    let mut starts: BTreeMap<i32, i32> = BTreeMap::new();
    nets.iter().flat_map(|net| &net.hops).for_each(|&hop| *starts.entry(ends[hop].0).or_default() += 1);
    let (mut waiting, mut ordered) = (VecDeque::from(nets), Vec::new());
    loop {
        let is_free = |net: &Net| {
            let own = net.hops.iter().filter(|&&hop| (ends[hop].0 - net.end).abs() <= NEAR).count() as i32;
            net.back || starts.range(net.end - NEAR..=net.end + NEAR).map(|(_, count)| count).sum::<i32>() == own
        };
        let Some(net) = waiting.remove(waiting.iter().take(64).position(is_free).unwrap_or(0)) else { return ordered };
        net.hops.iter().for_each(|&hop| *starts.entry(ends[hop].0).or_default() -= 1);
        ordered.push(net);
    }
}
