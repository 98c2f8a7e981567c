//! Dominators from semidominators: Lengauer and Tarjan (1979), and Semi-NCA (Georgiadis 2005).
//!
//! Number the blocks as a depth-first search enters them. A block's semidominator is the earliest block with a
//! path to it that, between its ends, passes only later blocks. That path bypasses all of the search tree between
//! the two, so the immediate dominator is the semidominator or lies above it.

use cranelift_entity::{EntityRef, entity_impl};
use phiscope_ir::{Block, Edge};

use super::Dominators;
use crate::Tracer;
use crate::flow::FlowGraph;
use crate::order::Order;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    Root(Block),
    /// The edge offers its target a semidominator: its own source, or that of `via`, which is at or above the source.
    Offer {
        edge: Edge,
        candidate: Block,
        via: Option<Block>,
        best: bool,
    },
    Semi {
        block: Block,
        semi: Block,
    },
    /// Out of the bucket of `semi`: no block between the two has an earlier semidominator.
    Settle {
        block: Block,
        semi: Block,
    },
    /// Out of the bucket of `semi`: `like` lies between the two and has an earlier one, so they share an idom.
    Defer {
        block: Block,
        semi: Block,
        like: Block,
    },
    Copy {
        block: Block,
        like: Block,
        idom: Block,
    },
    /// `from` is later than the semidominator, so the search for a common ancestor goes on from its idom.
    Climb {
        block: Block,
        from: Block,
        to: Block,
    },
    Ancestor {
        block: Block,
        idom: Block,
    },
}

/// A place in preorder. The entry's is 0.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Pre(u32);
entity_impl!(Pre);

#[derive(Clone, Copy)]
struct Node {
    block: Block,
    parent: Pre,
    semi: Pre,
    /// The forest of blocks that are done: a shortcut up the search tree, and of the blocks that it skips, this one
    /// included, the one with the earliest semidominator.
    ancestor: Pre,
    label: Pre,
}

struct Search {
    nodes: Vec<Node>,
    numbers: Vec<Pre>,
    path: Vec<Pre>,
}

impl Search {
    fn new(graph: &FlowGraph, order: &Order) -> Search {
        let (mut nodes, mut numbers) = (Vec::with_capacity(order.tree.len() + 1), vec![Pre(0); graph.size()]);
        for (parent, block) in std::iter::once((graph.entry(), graph.entry())).chain(order.tree.iter().copied()) {
            let (own, parent) = (Pre::new(nodes.len()), numbers[parent.index()]);
            numbers[block.index()] = own;
            nodes.push(Node { block, parent, semi: own, ancestor: parent, label: own });
        }
        Search { nodes, numbers, path: Vec::new() }
    }

    fn node(&self, number: Pre) -> Node {
        self.nodes[number.index()]
    }

    fn block(&self, number: Pre) -> Block {
        self.node(number).block
    }

    /// Of `start` and its ancestors that are later than `floor`, the one with the earliest semidominator. The path
    /// is compressed, so no stretch of it is climbed twice.
    #[inline]
    fn evaluate(&mut self, start: Pre, floor: Pre) -> Pre {
        let mut top = start;
        while self.node(top).ancestor > floor {
            self.path.push(top);
            top = self.node(top).ancestor;
        }
        let Node { ancestor, mut label, .. } = self.node(top);
        while let Some(below) = self.path.pop() {
            let own = self.node(below).label;
            label = if self.node(label).semi < self.node(own).semi { label } else { own };
            (self.nodes[below.index()].ancestor, self.nodes[below.index()].label) = (ancestor, label);
        }
        label
    }

    /// Those of all later blocks must be known.
    fn semidominator(&mut self, number: Pre, graph: &FlowGraph, order: &Order, trace: &mut impl Tracer) -> Pre {
        let (block, mut semi) = (self.block(number), number);
        for (edge, source) in graph.predecessors(block).filter(|&(_, source)| order.reaches(source)) {
            let source = self.numbers[source.index()];
            let via = (source > number).then(|| self.evaluate(source, number));
            let candidate = via.map_or(source, |via| self.node(via).semi);
            trace.tell(Event::Offer {
                edge,
                candidate: self.block(candidate),
                via: via.map(|via| self.block(via)),
                best: candidate < semi,
            });
            semi = semi.min(candidate);
        }
        self.nodes[number.index()].semi = semi;
        trace.tell(Event::Semi { block, semi: self.block(semi) });
        semi
    }
}

impl Dominators {
    pub(super) fn by_lengauer_tarjan(&mut self, graph: &FlowGraph, order: &Order, trace: &mut impl Tracer) {
        let mut search = Search::new(graph, order);
        trace.tell(Event::Root(graph.entry()));
        let (mut buckets, mut deferred) = (vec![Vec::new(); search.nodes.len()], vec![None; search.nodes.len()]);
        for number in (1..search.nodes.len()).rev().map(Pre::new) {
            buckets[search.semidominator(number, graph, order, trace).index()].push(number);
            // All blocks between the parent and those in its bucket now have their semidominators.
            let parent = search.node(number).parent;
            for waiting in std::mem::take(&mut buckets[parent.index()]) {
                let (lowest, block, semi) =
                    (search.evaluate(waiting, Pre(number.0 - 1)), search.block(waiting), search.block(parent));
                if search.node(lowest).semi < parent {
                    deferred[waiting.index()] = Some(search.block(lowest));
                    trace.tell(Event::Defer { block, semi, like: search.block(lowest) });
                } else {
                    self.parents[block.index()] = semi.into();
                    trace.tell(Event::Settle { block, semi });
                }
            }
        }
        for (block, like) in search.nodes.iter().zip(deferred).filter_map(|(node, like)| Some((node.block, like?))) {
            self.parents[block.index()] = self.parents[like.index()];
            trace.tell(Event::Copy { block, like, idom: self.parents[like.index()].unwrap() });
        }
    }

    /// The idom is the nearest common ancestor, in the dominator tree, of the semidominator and the search parent.
    pub(super) fn by_semi_nca(&mut self, graph: &FlowGraph, order: &Order, trace: &mut impl Tracer) {
        let mut search = Search::new(graph, order);
        trace.tell(Event::Root(graph.entry()));
        (1..search.nodes.len())
            .rev()
            .for_each(|number| _ = search.semidominator(Pre::new(number), graph, order, trace));
        let mut idoms = vec![Pre(0)];
        for &Node { block, parent: mut above, semi, .. } in &search.nodes[1..] {
            while above > semi {
                trace.tell(Event::Climb { block, from: search.block(above), to: search.block(idoms[above.index()]) });
                above = idoms[above.index()];
            }
            idoms.push(above);
            self.parents[block.index()] = search.block(above).into();
            trace.tell(Event::Ancestor { block, idom: search.block(above) });
        }
    }
}
