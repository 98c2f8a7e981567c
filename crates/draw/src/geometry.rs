//! What every layout takes and gives: boxes with sizes and links between them, then places and routes.

use crate::{curved, layered};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f32,
    pub y: f32,
}

/// `x` and `y` are the top left corner.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

impl Rect {
    pub fn right(self) -> f32 {
        self.x + self.width
    }

    pub fn bottom(self) -> f32 {
        self.y + self.height
    }

    pub fn centre(self) -> Point {
        Point { x: self.x + self.width / 2.0, y: self.y + self.height / 2.0 }
    }

    /// Whether the insides meet. Rectangles that only touch do not.
    pub fn overlaps(self, other: Rect) -> bool {
        self.x < other.right() && other.x < self.right() && self.y < other.bottom() && other.y < self.bottom()
    }

    pub fn grown(self, margin: f32) -> Rect {
        Rect {
            x: self.x - margin,
            y: self.y - margin,
            width: self.width + 2.0 * margin,
            height: self.height + 2.0 * margin,
        }
    }

    pub fn union(self, other: Rect) -> Rect {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        Rect { x, y, width: self.right().max(other.right()) - x, height: self.bottom().max(other.bottom()) - y }
    }

    pub fn around(points: &[Point]) -> Rect {
        points
            .iter()
            .map(|&Point { x, y }| Rect { x, y, width: 0.0, height: 0.0 })
            .reduce(Rect::union)
            .unwrap_or_default()
    }
}

/// Box 0 is the entry. The links out of a box come in the order in which its arms are to be drawn.
#[derive(Clone, Debug, Default)]
pub struct Graph {
    /// Widths and heights.
    pub sizes: Vec<(i32, i32)>,
    pub links: Vec<Link>,
}

#[derive(Clone, Copy, Debug)]
pub struct Link {
    pub from: usize,
    pub to: usize,
    pub label_width: i32,
}

#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Geometry {
    pub width: f32,
    pub height: f32,
    pub boxes: Vec<Rect>,
    pub routes: Vec<Route>,
}

#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Route {
    pub points: Vec<Point>,
    /// Whether the link closes a loop.
    pub back: bool,
    /// The left end of the label's baseline.
    pub label: Point,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// Our own, which knows control flow.
    #[default]
    Layered,
    /// layout-rs. It is slow on large graphs, which get the layered layout instead.
    Curved,
}

impl Layout {
    pub const ALL: &[Layout] = &[Layout::Layered, Layout::Curved];

    pub fn id(self) -> &'static str {
        match self {
            Layout::Layered => "layered",
            Layout::Curved => "curved",
        }
    }

    /// Whether this layout is used for a graph of that size when it is asked for.
    pub fn takes(self, boxes: usize, links: usize) -> bool {
        self == Layout::Layered || boxes <= curved::BOX_LIMIT && links <= curved::LINK_LIMIT
    }

    pub fn arrange(self, graph: &Graph) -> Geometry {
        let curved = self == Layout::Curved && self.takes(graph.sizes.len(), graph.links.len());
        let (boxes, routes) = if curved { curved::arrange(graph) } else { layered::arrange(graph) };
        Geometry::framed(graph, boxes, routes)
    }
}

impl Geometry {
    /// Adds a margin on the left and on the right.
    pub(crate) fn widen(&mut self, margin: f32) {
        self.boxes.iter_mut().for_each(|rect| rect.x += margin);
        let points = self.routes.iter_mut().flat_map(|route| route.points.iter_mut().chain([&mut route.label]));
        points.for_each(|point| point.x += margin);
        self.width += 2.0 * margin;
    }

    /// Moves a drawing so that it starts at the origin.
    fn framed(graph: &Graph, mut boxes: Vec<Rect>, mut routes: Vec<Route>) -> Geometry {
        let label = |(route, link): (&Route, &Link)| Rect {
            x: route.label.x,
            y: route.label.y,
            width: link.label_width as f32,
            height: 0.0,
        };
        let parts =
            routes.iter().map(|route| Rect::around(&route.points)).chain(routes.iter().zip(&graph.links).map(label));
        let whole = boxes.iter().copied().chain(parts).reduce(Rect::union).unwrap_or_default();
        for rect in &mut boxes {
            (rect.x, rect.y) = (rect.x - whole.x, rect.y - whole.y);
        }
        for point in routes.iter_mut().flat_map(|route| route.points.iter_mut().chain([&mut route.label])) {
            (point.x, point.y) = (point.x - whole.x, point.y - whole.y);
        }
        Geometry { width: whole.width, height: whole.height, boxes, routes }
    }
}
