//! Arrows drawn over the flow graph: they swing out from the side of one line and come back in at another.

use phiscope_ir::{Block, Inst};
use phiscope_story::{Arc, Frame};

use crate::metrics::HEADER;
use crate::scene::{arrow, classes};
use crate::{Form, Plan, Point, Rect, Run, Shape, View};

/// How far an arc swings out at most.
pub(crate) const REACH: f32 = 84.0;

pub(crate) fn arcs(frame: &Frame, plan: &Plan, view: &View) -> Vec<Shape> {
    let (mut shapes, mut drawn) = (Vec::new(), std::collections::HashSet::new());
    // The newest comes first, so that it is the one that is kept of two alike.
    for (place, Arc { from, to, label, is_use, is_new, .. }) in frame.arcs().into_iter().enumerate().rev() {
        if !view.shows(plan.rect(from.0).union(plan.rect(to.0)).grown(REACH)) || !drawn.insert((from, to, is_use)) {
            continue;
        }
        let side = if is_use { 1.0 } else { -1.0 };
        // An arc leaves a line below where others arrive.
        let (start, end) = (anchor(frame, plan, from, is_use, 4.0), anchor(frame, plan, to, is_use, -3.0));
        let swing = (26.0 + (end.y - start.y).abs() * 0.22).min(REACH);
        let x = (start.x * side).max(end.x * side) * side + swing * side;
        let [_, head] = arrow(&[Point { x, ..end }, end]);
        let wire = format!("M{} {}C{x} {} {x} {} {} {}", start.x, start.y, start.y, end.y, end.x + 6.0 * side, end.y);
        let middle = ((start.x + end.x) / 8.0 + x * 0.75, (start.y + end.y) / 2.0 + 4.0);
        let run = Run { class: label.mention.class(), text: label.text, mention: label.mention };
        let parts = vec![
            Shape::new("wire", "wire", (0.0, 0.0), Form::Path(wire)),
            head,
            Shape::new("word", "word", middle, Form::Text(vec![run])),
        ];
        let class = classes("arc", &[("use", is_use), ("lit", is_new)]);
        shapes.push(Shape::new(format!("a{place}"), class, (0.0, 0.0), Form::Group(parts, None)));
    }
    shapes.reverse();
    shapes
}

fn anchor(frame: &Frame, plan: &Plan, (block, inst): (Block, Option<Inst>), on_right: bool, offset: f32) -> Point {
    let rect: Rect = plan.rect(block);
    let line = plan.lines(frame, block).find(|&(other, ..)| Some(other) == inst);
    Point {
        x: if on_right { rect.right() } else { rect.x },
        y: rect.y + line.map_or(HEADER / 2.0, |(_, top, height)| top + height / 2.0) + offset,
    }
}
