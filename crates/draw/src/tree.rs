//! The dominator tree. Each block has its final place from the start, and appears there when it is first given a
//! parent, so the tree grows without moving.

use cranelift_entity::{EntityRef, SecondaryMap};
use phiscope_ir::Block;
use phiscope_story::{Focus, Frame, columns};

use crate::flow::Relation;
use crate::metrics::COLUMN;
use crate::scene::{classes, rounded};
use crate::{Form, Part, Point, Rect, Scene, Shape, View};

const HEIGHT: f32 = 24.0;
const LEVEL: f32 = 42.0;
const GAP: f32 = 20.0;
/// An edge that goes further sideways than this runs along a bar, where a slant would graze the siblings.
const SLANT_LIMIT: f32 = 110.0;

#[derive(Debug)]
pub struct TreePlan {
    pub width: f32,
    pub height: f32,
    pub(crate) nodes: SecondaryMap<Block, Option<Rect>>,
}

/// A subtree's left and right edge at each depth, deepest first, as offsets from `shift`; its root is at 0.
#[derive(Clone, Default)]
struct Outline {
    levels: Vec<(f32, f32)>,
    shift: f32,
}

impl Outline {
    /// Sets `right` as close beside this as it fits, and tells how far it moved. The deeper outline absorbs the
    /// other, so the work follows the shallower one, and a whole tree takes linear time.
    fn join(&mut self, mut right: Outline) -> f32 {
        let shared = self.levels.iter().rev().zip(right.levels.iter().rev());
        let offset = shared.map(|(a, b)| a.1 + self.shift + GAP - (b.0 + right.shift)).reduce(f32::max).unwrap_or(0.0);
        right.shift += offset;
        if right.levels.len() > self.levels.len() {
            std::mem::swap(self, &mut right);
        }
        let change = right.shift - self.shift;
        for (kept, other) in self.levels.iter_mut().rev().zip(right.levels.iter().rev()) {
            *kept = (kept.0.min(other.0 + change), kept.1.max(other.1 + change));
        }
        offset
    }
}

impl TreePlan {
    pub fn new(frame: &Frame) -> TreePlan {
        let (function, root) = (frame.function(), frame.tree_root());
        let width = |block| (columns(&frame.tree_name(block)) as f32 * COLUMN + 22.0).max(40.0).round();
        let mut children: SecondaryMap<Block, Vec<Block>> = SecondaryMap::new();
        function
            .blocks()
            .iter()
            .filter_map(|&block| Some((frame.last_parent(block)?, block)))
            .for_each(|(parent, block)| children[parent].push(block));
        let (mut order, mut next) = (vec![root], 0);
        while let Some(&block) = order.get(next) {
            order.extend(&children[block]);
            next += 1;
        }

        let (mut outlines, mut offsets) = (SecondaryMap::<Block, Outline>::new(), SecondaryMap::<Block, f32>::new());
        for &block in order.iter().rev() {
            let mut outline = Outline::default();
            children[block]
                .iter()
                .for_each(|&child| offsets[child] = outline.join(std::mem::take(&mut outlines[child])));
            let middle = children[block].last().map_or(0.0, |&last| (offsets[last] / 2.0).round());
            children[block].iter().for_each(|&child| offsets[child] -= middle);
            outline.shift -= middle;
            outline.levels.push((-width(block) / 2.0 - outline.shift, width(block) / 2.0 - outline.shift));
            outlines[block] = outline;
        }

        let Outline { levels, shift } = &outlines[root];
        let (left, right) =
            levels.iter().fold((f32::MAX, f32::MIN), |(left, right), level| (left.min(level.0), right.max(level.1)));
        let mut nodes: SecondaryMap<Block, Option<Rect>> = SecondaryMap::new();
        for block in order {
            let parent = frame.last_parent(block).and_then(|parent| nodes[parent]);
            let (x, y) =
                parent.map_or((-left - shift, 0.0), |parent| (parent.centre().x + offsets[block], parent.y + LEVEL));
            nodes[block] = Some(Rect { x: x - width(block) / 2.0, y, width: width(block), height: HEIGHT });
        }
        TreePlan { width: right - left, height: (levels.len() - 1) as f32 * LEVEL + HEIGHT, nodes }
    }

    /// `None` for an unreachable block.
    pub fn rect(&self, block: Block) -> Option<Rect> {
        self.nodes[block]
    }
}

pub(crate) fn branch(parent: Rect, child: Rect) -> Vec<Point> {
    let (from, to) = (Point { y: parent.bottom(), ..parent.centre() }, Point { y: child.y, ..child.centre() });
    let y = to.y - (LEVEL - HEIGHT) / 2.0;
    if (to.x - from.x).abs() > SLANT_LIMIT && from.y < y {
        vec![from, Point { y, ..from }, Point { y, ..to }, to]
    } else {
        vec![from, to]
    }
}

pub fn tree_scene(frame: &Frame, focus: &Focus, plan: &TreePlan, view: &View) -> Scene {
    let relation = Relation::new(frame, focus, view);
    let (mut edges, mut lit, mut nodes) = (Vec::new(), Vec::new(), Vec::new());
    for (block, rect) in plan.nodes.iter().filter_map(|(block, rect)| Some((block, (*rect)?))) {
        let Some(parent) = frame.tree_parent(block) else { continue };
        if let Some(above) = parent
            .filter(|&parent| frame.tree_parent(parent).is_some())
            .and_then(|parent| plan.nodes[parent])
            .filter(|above| view.shows(above.union(rect)))
        {
            let is_lit = frame.on_tree_path(block) || focus.tree_edge == Some(block);
            let path = Form::Path(rounded(&branch(above, rect), 0.0));
            (if is_lit { &mut lit } else { &mut edges }).push(Shape::new(
                format!("e{}", block.index()),
                classes("branch", &[("lit", is_lit)]),
                (0.0, 0.0),
                path,
            ));
        }
        if view.shows(rect) {
            let is_involved = frame.on_tree_path(block) || focus.pointers.iter().any(|&(other, _)| other == block);
            let has_finger =
                focus.pointers.iter().any(|&(other, word)| other == block && matches!(word, "finger" | "runner"));
            let roles = [
                ("current", focus.block == Some(block)),
                ("involved", is_involved),
                ("finger", has_finger),
                ("new", frame.joins_tree(block)),
            ];
            let parts = vec![
                Shape::rect("box", (0.0, 0.0), rect.width, HEIGHT, HEIGHT / 2.0),
                Shape::text("name", (rect.width / 2.0, 16.5), frame.tree_name(block)),
            ];
            let class = classes("node", &[&roles[..], &relation.classes(frame, block)].concat());
            nodes.push(Shape::new(
                format!("b{}", block.index()),
                class,
                (rect.x, rect.y),
                Form::Group(parts, frame.function().has_block(block).then_some(Part::Block(block))),
            ));
        }
    }
    edges.append(&mut lit);
    let shapes = [("edges", edges), ("nodes", nodes)]
        .map(|(name, shapes)| Shape::new(name, name, (0.0, 0.0), Form::Group(shapes, None)));
    Scene { width: plan.width, height: plan.height, shapes: shapes.into() }
}
