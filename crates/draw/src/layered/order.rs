//! The order in each row, from one sweep down the page.
//!
//! The links that leave a row form a list of wires, in which each box's arms are in source order. A box of the
//! next row takes the place of its middle wire, and the wires that go further take trunks. Nothing else is ever
//! reordered, so structured code is drawn as it is written, and trunks never cross each other.

use crate::Graph;
use crate::loops::Loops;

/// A box's index, or above those, a trunk's.
pub(super) type Item = usize;

/// A wire joins a trunk to the same target if at most this many boxes stand between them.
const MERGE_REACH: usize = 2;

/// A connection across the channel below the row of `from`.
#[derive(Clone, Copy)]
pub(super) struct Hop {
    pub(super) from: Item,
    pub(super) to: Item,
    pub(super) channel: usize,
    /// Whether it turns up into a trunk that leads back to a header.
    pub(super) back: bool,
}

pub(super) struct Wiring {
    pub(super) items: usize,
    pub(super) rows: Vec<Vec<Item>>,
    pub(super) hops: Vec<Hop>,
    /// The first hop of each link.
    pub(super) first_hop: Vec<usize>,
    /// The hop that leaves the bottom of each trunk that leads down.
    pub(super) next_hop: Vec<Option<usize>>,
    /// Each header, with the trunk beside it.
    pub(super) returns: Vec<(usize, Item)>,
}

#[derive(Clone, Copy)]
struct Wire {
    from: Item,
    link: Option<usize>,
    /// The box that it leads to, or `None` for a trunk that leads back.
    target: Option<usize>,
}

#[derive(Clone, Copy)]
enum Trunk {
    Down { target: usize },
    Back { last_row: usize },
}

struct Sweep<'a> {
    graph: &'a Graph,
    loops: &'a Loops,
    row_of: &'a [usize],
    wiring: Wiring,
    trunks: Vec<Trunk>,
    /// For each header: its lowest latch's row, how much its exits lean to the left, and its trunk.
    headers: Vec<(usize, i32, Item)>,
    /// For each target, the last trunk to it in the row being built: that row, its place, and the boxes before it.
    nearest: Vec<Option<(usize, usize, usize)>>,
}

pub(super) fn sweep(graph: &Graph, loops: &Loops, row_of: &[usize]) -> Wiring {
    let boxes = graph.sizes.len();
    let mut headers = vec![(0, 0, 0); boxes];
    for (index, link) in graph.links.iter().enumerate() {
        if loops.is_back[index] {
            headers[link.to].0 = headers[link.to].0.max(row_of[link.from]);
        } else if let Some(header) = loops.leaves[index] {
            headers[header].1 += if loops.outgoing[link.from][0] == index { 1 } else { -1 };
        }
    }
    let mut by_row = vec![Vec::new(); row_of.iter().max().map_or(0, |last| last + 1)];
    (0..boxes).for_each(|node| by_row[row_of[node]].push(node));

    let (rows, hops, returns) = Default::default();
    let wiring = Wiring {
        items: boxes,
        rows,
        hops,
        first_hop: vec![0; graph.links.len()],
        next_hop: vec![None; boxes],
        returns,
    };
    let mut sweep = Sweep { graph, loops, row_of, wiring, trunks: Vec::new(), headers, nearest: vec![None; boxes] };
    let (mut wires, mut arrivals) = (Vec::<Wire>::new(), vec![Vec::new(); boxes]);
    for (row, nodes) in by_row.iter().enumerate() {
        for (place, wire) in wires.iter().enumerate() {
            if let Some(target) = wire.target.filter(|&target| row_of[target] == row) {
                arrivals[target].push(place);
            }
        }
        // A box prefers a wire that comes straight from the row above, and so continues a run of code.
        let anchor = |node: usize| {
            let direct: Vec<usize> =
                arrivals[node].iter().copied().filter(|&place| wires[place].link.is_some()).collect();
            let choices = if direct.is_empty() { &arrivals[node] } else { &direct };
            choices.get(choices.len().saturating_sub(1) / 2).copied().unwrap_or(wires.len())
        };
        let mut anchored: Vec<(usize, usize)> = nodes.iter().map(|&node| (anchor(node), node)).collect();
        anchored.sort_unstable();
        let items = sweep.row(row, &wires, &anchored);
        wires = sweep.leave(row, &items);
        sweep.wiring.rows.push(items);
    }
    sweep.wiring
}

impl Sweep<'_> {
    fn trunk(&mut self, trunk: Trunk) -> Item {
        self.trunks.push(trunk);
        self.wiring.next_hop.push(None);
        self.wiring.items += 1;
        self.wiring.items - 1
    }

    fn hop(&mut self, wire: Wire, to: Item, channel: usize, back: bool) {
        match wire.link {
            Some(link) => self.wiring.first_hop[link] = self.wiring.hops.len(),
            None => self.wiring.next_hop[wire.from] = Some(self.wiring.hops.len()),
        }
        self.wiring.hops.push(Hop { from: wire.from, to, channel, back });
    }

    /// Builds a row from the wires above it and its boxes, each with the place of the wire that it takes.
    fn row(&mut self, row: usize, wires: &[Wire], anchored: &[(usize, usize)]) -> Vec<Item> {
        // Each slot is a box, a trunk that goes on, or a wire that needs a trunk.
        let (mut slots, mut placed): (Vec<Result<Item, Wire>>, usize) = (Vec::new(), 0);
        // Wires that join a neighbour, with the neighbour's slot.
        let mut joining: Vec<(Wire, usize)> = Vec::new();
        for place in 0..=wires.len() {
            while let Some(&(_, node)) = anchored.get(placed).filter(|(anchor, _)| *anchor == place) {
                placed += 1;
                slots.push(Ok(node));
                if self.loops.is_header[node] {
                    // The way back goes up the side that the exits do not take.
                    let (last_row, lean, _) = self.headers[node];
                    self.headers[node].2 = self.trunk(Trunk::Back { last_row });
                    self.wiring.returns.push((node, self.headers[node].2));
                    slots.insert(slots.len() - usize::from(lean <= 0), Ok(self.headers[node].2));
                }
            }
            let Some(&wire) = wires.get(place) else { break };
            let Some(target) = wire.target else {
                slots.push(Ok(wire.from));
                continue;
            };
            if self.row_of[target] == row {
                self.hop(wire, target, row - 1, false);
                continue;
            }
            let near = self.nearest[target].filter(|&(at, ..)| at == row);
            let slot = if wire.link.is_some() { Err(wire) } else { Ok(wire.from) };
            match near.map(|(_, other, before)| (other, slots[other], placed - before)) {
                // Two trunks become one only when no box is left between them.
                Some((other, Ok(_), between)) if between <= if slot.is_ok() { 0 } else { MERGE_REACH } => {
                    joining.push((wire, other))
                }
                Some((other, Err(_), 0)) if slot.is_err() => joining.push((wire, other)),
                Some((other, Err(earlier), between)) if slot.is_ok() && between <= MERGE_REACH => {
                    // The earlier wire takes this trunk, and its slot points here.
                    slots[other] = Err(Wire { target: None, from: wire.from, ..earlier });
                    self.hop(earlier, wire.from, row - 1, false);
                    self.nearest[target] = Some((row, slots.len(), placed));
                    slots.push(slot);
                }
                _ => {
                    self.nearest[target] = Some((row, slots.len(), placed));
                    slots.push(slot);
                }
            }
        }

        let mut items = Vec::with_capacity(slots.len());
        let taken: Vec<Item> = (slots.into_iter())
            .map(|slot| match slot {
                Ok(item) => *items.push_mut(item),
                Err(Wire { target: None, from: trunk, .. }) => trunk,
                Err(wire @ Wire { target: Some(target), .. }) => {
                    let trunk = self.trunk(Trunk::Down { target });
                    self.hop(wire, trunk, row - 1, false);
                    *items.push_mut(trunk)
                }
            })
            .collect();
        joining.into_iter().for_each(|(wire, slot)| self.hop(wire, taken[slot], row - 1, false));
        items
    }

    /// The wires that leave a row.
    fn leave(&mut self, row: usize, items: &[Item]) -> Vec<Wire> {
        let (graph, loops, mut wires) = (self.graph, self.loops, Vec::with_capacity(items.len() + 4));
        for &from in items {
            match from.checked_sub(graph.sizes.len()).map(|trunk| self.trunks[trunk]) {
                Some(Trunk::Down { target }) => wires.push(Wire { from, link: None, target: Some(target) }),
                Some(Trunk::Back { last_row }) => {
                    wires.extend((row < last_row).then_some(Wire { from, link: None, target: None }))
                }
                None => {
                    for &link in &loops.outgoing[from] {
                        let (to, back) = (graph.links[link].to, loops.is_back[link]);
                        let wire = Wire { from, link: Some(link), target: Some(to) };
                        if back { self.hop(wire, self.headers[to].2, row, true) } else { wires.push(wire) }
                    }
                }
            }
        }
        wires
    }
}
