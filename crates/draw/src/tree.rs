//! Draws the dominator tree, or the post-dominator tree. Each block has its final place from the start, and appears
//! there when it is first given a parent, so the tree grows without moving.
//!
//! Places are found from the leaves up. The invariant is that a subtree is rigid once it is laid out, with its root
//! centred over its first and last child, so a node needs only its offset from its parent.

use cranelift_entity::{EntityRef, SecondaryMap};
use phiscope_ir::Block;
use phiscope_story::{Focus, Frame, columns};

use crate::geometry::{Point, Rect};
use crate::metrics::COLUMN;
use crate::outline::Outline;
use crate::path::rounded;
use crate::scene::{Form, ORIGIN, Part, Scene, Shape, classes};
use crate::view::{Relation, View};

/// The height of a node.
const HEIGHT: f32 = 24.0;
/// The distance from a node's top to its children's.
const LEVEL: f32 = 42.0;
/// An edge that goes further sideways than this runs along a bar, where a slant would graze the siblings.
const SLANT_LIMIT: f32 = 110.0;

/// The layout of a tree, as it is once it is complete.
#[derive(Debug)]
pub struct TreePlan {
    /// The width of the whole tree.
    pub width: f32,
    /// The height of the whole tree.
    pub height: f32,
    nodes: SecondaryMap<Block, Option<Rect>>,
}

impl TreePlan {
    /// Lays out the tree that the frame is building, or has built.
    pub fn new(frame: &Frame) -> TreePlan {
        let root = frame.tree_root();
        let width = |block| (columns(&frame.tree_name(block)) as f32 * COLUMN + 22.0).max(40.0).round();
        let mut children: SecondaryMap<Block, Vec<Block>> = SecondaryMap::new();
        for &block in frame.function().blocks() {
            if let Some(parent) = frame.last_parent(block) {
                children[parent].push(block);
            }
        }
        let order = breadth_first(root, &children);

        let mut outlines: SecondaryMap<Block, Outline> = SecondaryMap::new();
        let mut offsets: SecondaryMap<Block, f32> = SecondaryMap::new();
        for &block in order.iter().rev() {
            let mut outline = Outline::default();
            for &child in &children[block] {
                debug_assert!(outlines[child].depth() > 0, "a child is laid out before its parent");
                offsets[child] = outline.join(std::mem::take(&mut outlines[child]));
            }
            let middle = children[block].last().map_or(0.0, |&last| (offsets[last] / 2.0).round());
            for &child in &children[block] {
                offsets[child] -= middle;
            }
            outline.add_root(middle, width(block));
            outlines[block] = outline;
        }

        let whole = &outlines[root];
        let mut nodes: SecondaryMap<Block, Option<Rect>> = SecondaryMap::new();
        for block in order {
            let (x, y) = match frame.last_parent(block).and_then(|parent| nodes[parent]) {
                Some(parent) => (parent.centre().x + offsets[block], parent.y + LEVEL),
                None => (whole.root_x(), 0.0),
            };
            nodes[block] = Some(Rect { x: x - width(block) / 2.0, y, width: width(block), height: HEIGHT });
        }
        TreePlan { width: whole.width(), height: (whole.depth() - 1) as f32 * LEVEL + HEIGHT, nodes }
    }

    /// The block's node, or `None` for an unreachable block.
    pub fn rect(&self, block: Block) -> Option<Rect> {
        self.nodes[block]
    }

    /// The nodes that a step speaks of, for a view to keep in sight. The one that it is about comes first.
    pub fn spots(&self, frame: &Frame, focus: &Focus) -> Vec<Rect> {
        let pointed = focus.pointers.iter().map(|&(block, _)| block).take(usize::from(focus.named.is_empty()));
        let blocks = focus.block.into_iter().chain(focus.named.iter().copied()).chain(pointed);
        blocks.filter(|&block| frame.tree_parent(block).is_some()).filter_map(|block| self.rect(block)).collect()
    }
}

fn breadth_first(root: Block, children: &SecondaryMap<Block, Vec<Block>>) -> Vec<Block> {
    let mut order = vec![root];
    let mut next = 0;
    while let Some(&block) = order.get(next) {
        order.extend(&children[block]);
        next += 1;
    }
    order
}

/// All that can be in the frame's tree: the blocks, and then the root if it is not the entry.
pub(crate) fn candidates(frame: &Frame) -> Vec<Block> {
    let mut blocks = frame.function().blocks().to_vec();
    if frame.tree_root() != frame.function().entry() {
        blocks.push(frame.tree_root());
    }
    blocks
}

/// The line from a parent to its child.
pub(crate) fn branch(parent: Rect, child: Rect) -> Vec<Point> {
    let from = Point { y: parent.bottom(), ..parent.centre() };
    let to = Point { y: child.y, ..child.centre() };
    let y = to.y - (LEVEL - HEIGHT) / 2.0;
    if (to.x - from.x).abs() > SLANT_LIMIT && from.y < y {
        vec![from, Point { y, ..from }, Point { y, ..to }, to]
    } else {
        vec![from, to]
    }
}

/// As much of the tree as there is at this step, with what is in `focus` lit.
pub fn tree_scene(frame: &Frame, focus: &Focus, plan: &TreePlan, view: &View) -> Scene {
    let relation = Relation::new(frame, focus, view);
    let mut branches = Vec::new();
    let mut lit = Vec::new();
    let mut nodes = Vec::new();
    for (block, &rect) in plan.nodes.iter() {
        let Some(rect) = rect else { continue };
        let Some(parent) = frame.tree_parent(block) else { continue };
        if view.shows(rect) {
            nodes.push(node(frame, focus, &relation, block, rect));
        }

        // A branch is drawn once both its ends are in the tree.
        if let Some(parent) = parent
            && frame.tree_parent(parent).is_some()
            && let Some(above) = plan.nodes[parent]
            && view.shows(above.union(rect))
        {
            let is_lit = frame.on_tree_path(block) || focus.tree_edge == Some(block);
            let class = classes("branch", &[("lit", is_lit)]);
            let path = Form::Path(rounded(&branch(above, rect), 0.0));
            let shape = Shape::new(format!("e{}", block.index()), class, ORIGIN, path);
            if is_lit {
                lit.push(shape);
            } else {
                branches.push(shape);
            }
        }
    }

    branches.append(&mut lit);
    let shapes = vec![Shape::layer("edges", branches), Shape::layer("nodes", nodes)];
    Scene { width: plan.width, height: plan.height, shapes }
}

fn node(frame: &Frame, focus: &Focus, relation: &Relation, block: Block, rect: Rect) -> Shape {
    let is_named = focus.named.contains(&block);
    let is_involved = is_named || frame.on_tree_path(block) || focus.pointers.iter().any(|&(other, _)| other == block);
    let has_finger = focus.pointers.iter().any(|&(other, word)| other == block && matches!(word, "finger" | "runner"));
    let roles = [
        ("current", focus.block == Some(block)),
        ("involved", is_involved),
        ("named", is_named),
        ("finger", has_finger),
        ("new", frame.joins_tree(block)),
    ];
    let class = classes("node", &[&roles[..], &relation.classes(frame, block)].concat());

    let shapes = vec![
        Shape::rect("box", ORIGIN, rect.width, HEIGHT, HEIGHT / 2.0),
        Shape::text("name", (rect.width / 2.0, 16.5), frame.tree_name(block)),
    ];
    // The root of the post-dominator tree is no block of the function, and cannot be pointed at.
    let part = frame.function().has_block(block).then_some(Part::Block(block));
    Shape::new(format!("b{}", block.index()), class, (rect.x, rect.y), Form::Group(shapes, part))
}
