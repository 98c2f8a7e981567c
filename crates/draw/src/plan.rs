//! Where blocks and edges are drawn, for all the steps that share a graph. Each block has its largest size, so
//! nothing moves between those steps.

use cranelift_entity::SecondaryMap;
use phiscope_ir::{Block, Edge, Function, Inst};
use phiscope_story::{Frame, columns};

use crate::loops::Loops;
use crate::metrics::{BADGE, COLUMN, HEADER, LINE, PADDING, room, small_width, wrap};
use crate::{Geometry, Graph, Layout, Link, Rect};

/// The most blocks that are drawn.
pub const BLOCK_LIMIT: usize = 5_000;
const EDGE_LIMIT: usize = 20_000;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("this function has {0} {1}, which is over the limit of {2} for drawing")]
pub struct TooLarge(pub(crate) usize, pub(crate) &'static str, pub(crate) usize);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Fold {
    #[default]
    NoLoop,
    Open,
    /// The header stands for its whole loop, which has this many blocks.
    Closed(usize),
}

#[derive(Debug)]
pub struct Plan {
    pub geometry: Geometry,
    /// What was laid out.
    pub graph: Graph,
    /// The block of each box, and the edge of each route with its label and its extent.
    pub(crate) blocks: Vec<Block>,
    pub(crate) edges: Vec<(Edge, String, Rect)>,
    /// Each block's box: its own, or that of the collapsed loop that holds it.
    pub(crate) boxes: SecondaryMap<Block, usize>,
    pub(crate) folds: SecondaryMap<Block, Fold>,
    /// How many rows each instruction is given.
    pub(crate) rows: SecondaryMap<Inst, usize>,
}

impl Plan {
    /// `collapsed` lists the headers of the loops that are drawn as one box.
    pub fn new(frame: &Frame, layout: Layout, collapsed: &[Block]) -> Result<Plan, TooLarge> {
        Plan::beside(frame, None, layout, collapsed)
    }

    /// With room in each block for the code of `other` too, which has the same graph, so that both get one layout.
    pub fn beside(frame: &Frame, other: Option<&Frame>, layout: Layout, collapsed: &[Block]) -> Result<Plan, TooLarge> {
        let function = frame.function();
        for (size, what, limit) in
            [(function.blocks().len(), "blocks", BLOCK_LIMIT), (function.edges().count(), "edges", EDGE_LIMIT)]
        {
            if size > limit {
                return Err(TooLarge(size, what, limit));
            }
        }
        let (owners, folds) = fold_loops(function, collapsed);
        let blocks: Vec<Block> = function.blocks().iter().copied().filter(|&block| owners[block].is_none()).collect();
        let mut boxes: SecondaryMap<Block, usize> = blocks.iter().copied().zip(0..).collect();
        for (block, owner) in owners.iter().filter_map(|(block, owner)| Some((block, (*owner)?))) {
            boxes[block] = boxes[owner];
        }

        let (mut graph, mut edges, mut drawn) = (Graph::default(), Vec::new(), std::collections::HashSet::new());
        let mut rows = SecondaryMap::new();
        for &block in &blocks {
            let own = size(frame, block, folds[block], &mut rows);
            let theirs = other.map_or(own, |other| size(other, block, folds[block], &mut SecondaryMap::new()));
            graph.sizes.push((own.0.max(theirs.0), own.1.max(theirs.1)));
        }
        for edge in function.edges() {
            let data = function.edge(edge);
            let (from, to) = (boxes[data.from], boxes[data.to]);
            let from_inside = matches!(folds[blocks[from]], Fold::Closed(_));
            if from_inside && (from == to || !drawn.insert((from, to))) {
                continue;
            }
            let label = if from_inside { String::new() } else { label(function, edge) };
            graph.links.push(Link { from, to, label_width: small_width(&label).ceil() as i32 });
            edges.push((edge, label));
        }
        let mut geometry = layout.arrange(&graph);
        geometry.widen(if frame.has_arcs() { crate::arcs::REACH } else { 0.0 });
        let extents = geometry.routes.iter().map(|route| Rect::around(&route.points).grown(20.0));
        let edges = edges.into_iter().zip(extents).map(|((edge, label), extent)| (edge, label, extent)).collect();
        Ok(Plan { geometry, graph, blocks, edges, boxes, folds, rows })
    }

    pub fn rect(&self, block: Block) -> Rect {
        self.geometry.boxes[self.boxes[block]]
    }
}

/// Doubled edges that the program does not label are numbered, so that they can be told apart.
pub(crate) fn label(function: &Function, edge: Edge) -> String {
    let data = function.edge(edge);
    let (given, incoming) = (function.text(data.label), function.incoming(data.to));
    let is_twin = |at: Option<u32>| {
        at.and_then(|at| incoming.get(at as usize)).is_some_and(|&other| function.edge(other).from == data.from)
    };
    let mut label = match given.char_indices().nth(24) {
        Some((cut, _)) => format!("{}…", &given[..cut]),
        None if given.is_empty() && (is_twin(data.position.checked_sub(1)) || is_twin(Some(data.position + 1))) => {
            function
                .outgoing(data.from)
                .iter()
                .position(|&other| other == edge)
                .map_or(String::new(), |arm| (arm + 1).to_string())
        }
        None => given.to_owned(),
    };
    if let Some(weight) = data.weight {
        label = format!("{label} @{weight}").trim_start().to_owned();
    }
    label
}

/// For each hidden block, the header that stands for it; and the state of each loop.
fn fold_loops(
    function: &Function,
    collapsed: &[Block],
) -> (SecondaryMap<Block, Option<Block>>, SecondaryMap<Block, Fold>) {
    let blocks = function.blocks();
    let places: SecondaryMap<Block, usize> = blocks.iter().copied().zip(0..).collect();
    let links = function.edges().map(|edge| function.edge(edge)).map(|edge| Link {
        from: places[edge.from],
        to: places[edge.to],
        label_width: 0,
    });
    let loops = Loops::find(&Graph { sizes: vec![(0, 0); blocks.len()], links: links.collect() });
    let (mut owners, mut folds) = (SecondaryMap::<Block, Option<Block>>::new(), SecondaryMap::new());
    for &node in loops.postorder.iter().rev() {
        let (block, parent) = (blocks[node], loops.parent[node].map(|parent| blocks[parent]));
        owners[block] =
            parent.and_then(|parent| owners[parent].or(matches!(folds[parent], Fold::Closed(_)).then_some(parent)));
        if let Some(Fold::Closed(size)) = owners[block].map(|owner| &mut folds[owner]) {
            *size += 1;
        } else if loops.is_header[node] {
            folds[block] = if collapsed.contains(&block) { Fold::Closed(1) } else { Fold::Open };
        }
    }
    (owners, folds)
}

pub(crate) fn summary(size: usize) -> String {
    format!("a loop of {size} block{}", if size == 1 { "" } else { "s" })
}

/// A block's width and height. Notes in `rows` how many rows each of its instructions takes at most.
fn size(frame: &Frame, block: Block, fold: Fold, rows: &mut SecondaryMap<Inst, usize>) -> (i32, i32) {
    let (mut widest, mut height) = (0, 0);
    if let Fold::Closed(size) = fold {
        (widest, height) = (summary(size).len(), 1);
    } else {
        let [first, last] = [frame.epoch().start, frame.epoch().end - 1].map(|step| frame.story().frame(step));
        for line in first.lines(block) {
            // A load that becomes a copy changes its text, so what is removed in the end is measured then too.
            let inst = line.inst;
            for line in std::iter::once(line).chain(frame.function().is_removed(inst).then(|| last.line(inst))) {
                let wrapped = wrap(line);
                widest = wrapped.iter().map(|row| room(row)).fold(widest, usize::max);
                rows[inst] = rows[inst].max(wrapped.len());
            }
            height += rows[inst];
        }
    }
    let name = columns(&frame.story().block_name(block)) + if fold == Fold::NoLoop { 0 } else { 2 };
    let width = (name as f32 * COLUMN + BADGE).max(widest as f32 * COLUMN);
    ((width + 2.0 * PADDING).ceil() as i32, (HEADER + height as f32 * LINE + 5.0) as i32)
}
