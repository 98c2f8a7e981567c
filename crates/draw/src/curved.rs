//! Layout by layout-rs, which draws small graphs with curves.

use layout::core::base::Orientation;
use layout::core::format::{ClipHandle, RenderBackend};
use layout::core::geometry::Point as Place;
use layout::core::style::StyleAttr;
use layout::std_shapes::shapes::{Arrow, Element, ShapeKind};
use layout::topo::layout::VisualGraph;

use crate::loops::Loops;
use crate::{Graph, Point, Rect, Route};

/// Its time grows steeply with size; up to here it answers within a frame or two.
pub(crate) const BOX_LIMIT: usize = 30;
pub(crate) const LINK_LIMIT: usize = 45;
const SAMPLES: u8 = 12;

pub(crate) fn arrange(graph: &Graph) -> (Vec<Rect>, Vec<Route>) {
    let loops = Loops::find(graph);
    let mut visual = VisualGraph::new(Orientation::TopToBottom);
    // Its own check for cycles takes exponential time, so it is given a graph that has none.
    visual.dag.set_validate(false);
    let element = |&(width, height): &(i32, i32)| {
        let size = Place::new(width.into(), height.into());
        Element::create(ShapeKind::new_box(""), StyleAttr::simple(), Orientation::TopToBottom, size)
    };
    let nodes: Vec<_> = graph.sizes.iter().map(|size| visual.add_node(element(size))).collect();
    for &index in loops.postorder.iter().rev().flat_map(|&node| &loops.outgoing[node]) {
        let link = graph.links[index];
        let (from, to) = if loops.is_back[index] { (link.to, link.from) } else { (link.from, link.to) };
        visual.add_edge(Arrow { properties: Some(index.to_string()), ..Arrow::simple("") }, nodes[from], nodes[to]);
    }
    let mut curves = Curves(vec![Vec::new(); graph.links.len()]);
    visual.do_it(false, false, false, &mut curves);

    let rect = |node| {
        let (near, far) = visual.pos(node).bbox(false);
        Rect::around(&[point(near), point(far)])
    };
    let route = |(mut points, &back): (Vec<Point>, &bool)| {
        if back {
            points.reverse();
        }
        let near_start = points.get(usize::from(SAMPLES) / 3).copied().unwrap_or_default();
        Route { points, back, label: Point { x: near_start.x + 6.0, y: near_start.y + 4.0 } }
    };
    (nodes.iter().copied().map(rect).collect(), curves.0.into_iter().zip(&loops.is_back).map(route).collect())
}

fn point(place: Place) -> Point {
    Point { x: (place.x * 10.0).round() as f32 / 10.0, y: (place.y * 10.0).round() as f32 / 10.0 }
}

/// Catches the curve of each link, which layout-rs shows only to a backend.
struct Curves(Vec<Vec<Point>>);

impl RenderBackend for Curves {
    /// The path is a start and its handle, then a handle and an end for each smoothly joined cubic.
    fn draw_arrow(
        &mut self,
        path: &[(Place, Place)],
        _: bool,
        _: (bool, bool),
        _: &StyleAttr,
        link: Option<String>,
        _: &str,
    ) {
        let Some(points) = link.and_then(|link| self.0.get_mut(link.parse::<usize>().ok()?)) else { return };
        let (mut start, mut lead) = path[0];
        points.push(point(start));
        for &(trail, end) in &path[1..] {
            points.extend((1..=SAMPLES).map(|sample| {
                let t = f64::from(sample) / f64::from(SAMPLES);
                let u = 1.0 - t;
                let terms = [
                    start.scale(u * u * u),
                    lead.scale(3.0 * u * u * t),
                    trail.scale(3.0 * u * t * t),
                    end.scale(t * t * t),
                ];
                point(terms.into_iter().fold(Place::zero(), |sum, term| sum.add(term)))
            }));
            (start, lead) = (end, end.scale(2.0).sub(trail));
        }
    }

    fn draw_rect(&mut self, _: Place, _: Place, _: &StyleAttr, _: Option<String>, _: Option<ClipHandle>) {}

    fn draw_line(&mut self, _: Place, _: Place, _: &StyleAttr, _: Option<String>) {}

    fn draw_circle(&mut self, _: Place, _: Place, _: &StyleAttr, _: Option<String>) {}

    fn draw_text(&mut self, _: Place, _: &str, _: &StyleAttr) {}

    fn create_clip(&mut self, _: Place, _: Place, _: usize) -> ClipHandle {
        0
    }
}
