//! A picture as shapes. A shape keeps its key from step to step, so a page can move it instead of redrawing it.

use std::fmt::Write;

use phiscope_ir::{Block, Edge, Inst};
use phiscope_story::Mention;

use crate::{Point, Rect};

#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Scene {
    pub width: f32,
    pub height: f32,
    pub shapes: Vec<Shape>,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shape {
    /// Differs from those of its siblings.
    pub key: String,
    /// Classes of `picture.css`.
    pub class: String,
    /// Where its origin is, within its group.
    pub at: Point,
    pub form: Form,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    Rect {
        width: f32,
        height: f32,
        radius: f32,
    },
    /// SVG path data.
    Path(String),
    Text(Vec<Run>),
    /// Shapes that move together, and what they draw.
    Group(Vec<Shape>, Option<Part>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Block(Block),
    Edge(Edge),
    Line(Inst),
}

/// Text in one style.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Run {
    pub text: String,
    pub class: String,
    pub mention: Mention,
}

impl Shape {
    pub(crate) fn new(key: impl Into<String>, class: impl Into<String>, (x, y): (f32, f32), form: Form) -> Shape {
        Shape { key: key.into(), class: class.into(), at: Point { x, y }, form }
    }

    /// Plain text, whose class is also its key.
    pub(crate) fn text(class: &str, at: (f32, f32), text: impl Into<String>) -> Shape {
        Shape::new(
            class,
            class,
            at,
            Form::Text(vec![Run { text: text.into(), class: String::new(), mention: Mention::Nothing }]),
        )
    }

    pub(crate) fn rect(class: &str, at: (f32, f32), width: f32, height: f32, radius: f32) -> Shape {
        Shape::new(class, class, at, Form::Rect { width, height, radius })
    }
}

/// `base`, and each class whose condition holds.
pub(crate) fn classes(base: &str, optional: &[(&str, bool)]) -> String {
    optional.iter().filter(|(_, holds)| *holds).fold(base.to_owned(), |all, (class, _)| all + " " + class)
}

const CORNER: f32 = 7.0;
const ARROW_LENGTH: f32 = 8.0;
const ARROW_HALF_WIDTH: f32 = 4.0;

fn distance(a: Point, b: Point) -> f32 {
    (b.x - a.x).hypot(b.y - a.y)
}

fn towards(from: Point, to: Point, length: f32) -> Point {
    let share = length / distance(from, to).max(0.01);
    Point { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share }
}

/// The part of a line that matters in `window`, or nothing. Browsers work out every dash of a line, seen or not,
/// so one that reaches far outside is cut short.
pub(crate) fn clip(points: &[Point], window: Rect) -> Vec<Point> {
    let is_seen = |pair: &[Point]| Rect::around(pair).grown(ARROW_LENGTH).overlaps(window);
    let (Some(first), Some(last)) = (points.windows(2).position(is_seen), points.windows(2).rposition(is_seen)) else {
        return Vec::new();
    };
    let reach = window.grown(window.height / 2.0);
    if points.iter().all(|&point| reach.overlaps(Rect::around(&[point]))) {
        return points.to_vec();
    }
    let pull_in =
        |point: &Point| Point { x: point.x.clamp(reach.x, reach.right()), y: point.y.clamp(reach.y, reach.bottom()) };
    points[first..=last + 1].iter().map(pull_in).collect()
}

/// A line through `points` with rounded corners, stopping `short` of the last. It is drawn from that end, so that
/// the dashes of lines which share their last stretch fall together.
pub(crate) fn rounded(points: &[Point], short: f32) -> String {
    let [.., before, last] = *points else { return String::new() };
    let end = towards(last, before, short.min(distance(last, before) / 2.0));
    let mut path = format!("M{} {}", end.x, end.y);
    for corner in points.windows(3).rev() {
        let radius = CORNER.min(distance(corner[0], corner[1]) / 2.0).min(distance(corner[1], corner[2]) / 2.0);
        let (enter, leave) = (towards(corner[1], corner[2], radius), towards(corner[1], corner[0], radius));
        _ = write!(path, "L{} {}Q{} {} {} {}", enter.x, enter.y, corner[1].x, corner[1].y, leave.x, leave.y);
    }
    _ = write!(path, "L{} {}", points[0].x, points[0].y);
    path
}

/// The line of an edge, and its arrowhead.
pub(crate) fn arrow(points: &[Point]) -> [Shape; 2] {
    let tip = points.last().copied().unwrap_or_default();
    let behind = points.iter().rev().find(|&&point| distance(point, tip) >= ARROW_LENGTH).copied().unwrap_or(tip);
    let base = towards(tip, behind, ARROW_LENGTH);
    let (dx, dy) =
        ((base.y - tip.y) * ARROW_HALF_WIDTH / ARROW_LENGTH, (tip.x - base.x) * ARROW_HALF_WIDTH / ARROW_LENGTH);
    let head = format!("M{} {}L{} {}L{} {}Z", tip.x, tip.y, base.x + dx, base.y + dy, base.x - dx, base.y - dy);
    [("wire", rounded(points, ARROW_LENGTH - 2.0)), ("head", head)]
        .map(|(class, path)| Shape::new(class, class, (0.0, 0.0), Form::Path(path)))
}

/// The middle of a line's longest stretch, where a word has most room.
pub(crate) fn longest_middle(points: &[Point]) -> Option<Point> {
    points
        .windows(2)
        .max_by(|a, b| distance(a[0], a[1]).total_cmp(&distance(b[0], b[1])))
        .map(|pair| Rect::around(pair).centre())
}
