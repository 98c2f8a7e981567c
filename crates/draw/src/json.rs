//! Geometry as JSON, for scripts.

use phiscope_ir::{Block, Function};
use phiscope_story::Frame;
use serde::Serialize;

use crate::{Plan, Point, Rect, TreePlan, tree};

#[derive(Serialize)]
struct Picture<'a> {
    width: Number,
    height: Number,
    blocks: Vec<Box<'a>>,
    edges: Vec<Line<'a>>,
}

#[derive(Serialize)]
struct Box<'a> {
    name: &'a str,
    x: Number,
    y: Number,
    width: Number,
    height: Number,
}

#[derive(Serialize)]
struct Line<'a> {
    from: &'a str,
    to: &'a str,
    points: Vec<[Number; 2]>,
    #[serde(skip_serializing_if = "str::is_empty")]
    label: &'a str,
}

/// Whole numbers are written without a point.
struct Number(f32);

impl Serialize for Number {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0.fract() == 0.0 { serializer.serialize_i64(self.0 as i64) } else { serializer.serialize_f32(self.0) }
    }
}

/// The root of the post-dominator tree is no block of the function.
fn name(function: &Function, block: Block) -> &str {
    if function.has_block(block) { function.block_name(block) } else { "exit" }
}

fn placed(function: &Function, block: Block, Rect { x, y, width, height }: Rect) -> Box<'_> {
    Box { name: name(function, block), x: Number(x), y: Number(y), width: Number(width), height: Number(height) }
}

fn line<'a>(function: &'a Function, from: Block, to: Block, points: &[Point], label: &'a str) -> Line<'a> {
    let points = points.iter().map(|point| [Number(point.x), Number(point.y)]).collect();
    Line { from: name(function, from), to: name(function, to), points, label }
}

fn write(width: f32, height: f32, blocks: Vec<Box>, edges: Vec<Line>) -> String {
    let picture = Picture { width: Number(width), height: Number(height), blocks, edges };
    serde_json::to_string(&picture).expect("strings, numbers and lists always serialize") + "\n"
}

pub fn flow_json(frame: &Frame, plan: &Plan) -> String {
    let (function, geometry) = (frame.function(), &plan.geometry);
    let blocks = plan.blocks.iter().zip(&geometry.boxes).map(|(&block, &rect)| placed(function, block, rect));
    let edges = plan.edges.iter().zip(&geometry.routes);
    let edges = edges.map(|((edge, label, _), route)| {
        line(function, function.edge(*edge).from, function.edge(*edge).to, &route.points, label)
    });
    write(geometry.width, geometry.height, blocks.collect(), edges.collect())
}

pub fn tree_json(frame: &Frame, plan: &TreePlan) -> String {
    let (function, mut blocks, mut edges) = (frame.function(), Vec::new(), Vec::new());
    for &block in function.blocks().iter().chain(Some(&frame.tree_root()).filter(|&&root| root != function.entry())) {
        let Some((parent, rect)) = frame.tree_parent(block).zip(plan.rect(block)) else { continue };
        blocks.push(placed(function, block, rect));
        edges.extend(
            parent.and_then(|parent| Some(line(function, parent, block, &tree::branch(plan.rect(parent)?, rect), ""))),
        );
    }
    write(plan.width, plan.height, blocks, edges)
}
