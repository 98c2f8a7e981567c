//! Draws an interference graph, with its nodes around a ring.
//!
//! Each node touches the ring from the outside, and its edges start there. The edges are then all inside the ring, so none
//! passes behind a node that it does not join.

use phiscope_story::{ConflictEdge, ConflictNode, Conflicts, Focus, Mention, Relevance, columns};

use crate::geometry::Point;
use crate::metrics::COLUMN;
use crate::path::distance;
use crate::scene::{Form, ORIGIN, Run, Scene, Shape, classes};
use crate::view::View;

const HEIGHT: f32 = 24.0;
/// Each node has a row, with room for its note.
const ROW: f32 = 38.0;
/// A note's letters are smaller than a name's. The longest note that names nothing is `on the stack`.
const NOTE_COLUMN: f32 = 6.6;
const NOTE_WIDTH: f32 = 12.0 * NOTE_COLUMN;
const MARGIN: f32 = 8.0;
/// Below the ring is a line for where an edge's names are both live.
const CAPTION: f32 = 16.0;
const CAPTION_WIDTH: f32 = 340.0;

/// An ellipse. The nodes go down its right side and up its left, in rows, so that long names cannot overlap.
struct Ring {
    places: usize,
    centre: (f32, f32),
    radii: (f32, f32),
}

impl Ring {
    fn around(nodes: &[ConflictNode]) -> Ring {
        let widest = nodes.iter().map(node_width).fold(NOTE_WIDTH, f32::max);
        let tall = nodes.len().div_ceil(2).max(3) as f32 * ROW / 2.0;
        let radii = ((0.8 * tall).round(), tall);
        let centre = ((radii.0 + widest + MARGIN).max(CAPTION_WIDTH / 2.0).round(), radii.1 + HEIGHT);
        Ring { places: nodes.len(), centre, radii }
    }

    /// Where a place would be on a circle of radius 1 around the origin.
    fn direction(&self, place: usize) -> (f32, f32) {
        let on_right = self.places.div_ceil(2);
        let (side, row, rows) =
            if place < on_right { (1.0, place, on_right) } else { (-1.0, place - on_right, self.places - on_right) };
        let down = (2 * row + 1) as f32 / rows as f32 - 1.0;
        (side * (1.0 - down * down).sqrt(), side * down)
    }

    /// Where a node touches the ring.
    fn point(&self, place: usize) -> (f32, f32) {
        let (right, down) = self.direction(place);
        ((self.centre.0 + self.radii.0 * right).round(), (self.centre.1 + self.radii.1 * down).round())
    }

    fn length(&self, edge: &ConflictEdge) -> f32 {
        let [from, to] = edge.ends.map(|end| self.point(end)).map(|(x, y)| Point { x, y });
        distance(from, to)
    }

    /// The middle of a node, whose round end touches the ring.
    fn middle(&self, place: usize, width: f32) -> (f32, f32) {
        let (x, y) = self.point(place);
        let (right, down) = self.direction(place);
        let outwards = (right * self.radii.1, down * self.radii.0);
        let scale = HEIGHT / 2.0 / outwards.0.hypot(outwards.1);
        let from_end = (width - HEIGHT) / 2.0 * right.signum();
        ((x + outwards.0 * scale + from_end).round(), (y + outwards.1 * scale).round())
    }
}

fn node_width(node: &ConflictNode) -> f32 {
    (columns(&node.name.text) as f32 * COLUMN + 18.0).max(36.0).round()
}

/// The graph, with what is pointed at lit. Below it stands where the pair in focus is live, if it has that edge.
pub fn conflicts_scene(graph: &Conflicts, focus: &Focus, view: &View) -> Scene {
    let ring = Ring::around(&graph.nodes);
    let width = 2.0 * ring.centre.0;
    let height = 2.0 * ring.centre.1 + CAPTION;

    // An edge in focus stands out alone. Otherwise all the edges of the step's name, and of the one pointed at, do.
    let chosen = graph.edges.iter().find(|edge| Some(edge.names) == focus.pair);
    let is_lit = |place: usize| match chosen {
        Some(edge) => edge.ends.contains(&place),
        None => graph.nodes[place].relevance == Relevance::Current || graph.nodes[place].name.mention == view.pointed,
    };
    // Short edges lie on top, where they can be pointed at. A long one has room for that elsewhere.
    let mut longest_first: Vec<&ConflictEdge> = graph.edges.iter().collect();
    longest_first.sort_by(|a, b| ring.length(b).total_cmp(&ring.length(a)));
    let edges = longest_first.into_iter().map(|each| {
        let is_lit = chosen.map_or(each.ends.into_iter().any(is_lit), |chosen| chosen.ends == each.ends);
        let is_absent = each.ends.iter().any(|&end| !graph.nodes[end].is_present);
        let class = classes("conflict", &[("lit", is_lit), ("absent", is_absent)]);
        edge(each, each.ends.map(|end| ring.point(end)), class)
    });
    let nodes = graph.nodes.iter().enumerate().map(|(place, each)| node(&ring, place, each, is_lit(place)));

    let mut shapes = vec![Shape::layer("edges", edges.collect()), Shape::layer("nodes", nodes.collect())];
    if let Some(edge) = chosen {
        shapes.push(Shape::text("where", (width / 2.0, height - 6.0), edge.place.clone()));
    }
    if graph.hidden > 0 {
        shapes.push(Shape::text("more", (0.0, 10.0), format!("{} more names", graph.hidden)));
    }
    Scene { width, height, shapes }
}

/// A line is too thin to point at, so a wider one that cannot be seen lies on it.
fn edge(edge: &ConflictEdge, [(x1, y1), (x2, y2)]: [(f32, f32); 2], class: String) -> Shape {
    let line = format!("M{x1} {y1}L{x2} {y2}");
    let parts = vec![Shape::path("branch", line.clone()), Shape::path("reach", line)];
    let key = format!("e{}-{}", edge.ends[0], edge.ends[1]);
    Shape { names: edge.names.to_vec(), ..Shape::new(key, class, ORIGIN, Form::Group(parts, None)) }
}

/// A node with a register takes that register's colour. A note stands on the outside of the ring, clear of the edges.
fn node(ring: &Ring, place: usize, node: &ConflictNode, is_lit: bool) -> Shape {
    let width = node_width(node);
    let (x, y) = ring.middle(place, width);
    let pill = |class: &str| Shape::rect(class, ORIGIN, width, HEIGHT, HEIGHT / 2.0);
    let mut parts = vec![pill("box")];
    let mut name = Run { text: node.name.text.clone(), class: node.name.mention.class(), mention: node.name.mention };
    let note = Run { text: node.note.text.clone(), class: String::new(), mention: Mention::Nothing };
    if let Some(colour) = node.colour {
        parts.push(pill(&format!("dye c{colour}")));
        name.class = "value".to_owned();
    }
    let overhang = (columns(&note.text) as f32 * NOTE_COLUMN - width).max(0.0) / 2.0;
    let note_middle = (width / 2.0 + overhang * (x - ring.centre.0).signum()).round();
    let note_baseline = if y <= ring.centre.1 { -4.0 } else { HEIGHT + 11.0 };
    parts.push(Shape::new("name", "name", (width / 2.0, 16.5), Form::Text(vec![name])));
    parts.push(Shape::new("fate", "fate", (note_middle, note_baseline), Form::Text(vec![note])));

    let class = classes(
        "node",
        &[("named", node.relevance != Relevance::None), ("finger", is_lit), ("absent", !node.is_present)],
    );
    Shape::new(format!("n{place}"), class, (x - width / 2.0, y - HEIGHT / 2.0), Form::Group(parts, None))
}
