//! What holds of every picture.

use phiscope_draw::{Geometry, Graph, Layout, Link, Plan, Rect, TreePlan, View, flow_scene, svg};
use phiscope_engine::Form;
use proptest::collection::vec;
use proptest::prelude::Strategy;

use crate::frames::run;
use crate::random::{for_all, sketches};
use crate::support::{analyze, examples, read, shared};

fn links(successors: &[Vec<usize>]) -> Vec<Link> {
    let mut links = Vec::new();
    for (from, targets) in successors.iter().enumerate() {
        links.extend(targets.iter().map(|&to| Link { from, to, label_width: 7 }));
    }
    links
}

/// Graphs of up to `most` boxes of many sizes.
fn graphs(most: usize) -> impl Strategy<Value = Graph> {
    (sketches(most), vec((60..300, 27..200), most)).prop_map(|(sketch, mut sizes)| {
        sizes.truncate(sketch.successors.len());
        Graph { sizes, links: links(&sketch.successors) }
    })
}

fn check_all_is_placed(graph: &Graph, geometry: &Geometry) {
    assert_eq!((geometry.boxes.len(), geometry.routes.len()), (graph.sizes.len(), graph.links.len()));
}

fn check(graph: &Graph, geometry: &Geometry, context: &str) {
    check_all_is_placed(graph, geometry);
    let whole = Rect { x: 0.0, y: 0.0, width: geometry.width, height: geometry.height };
    for (index, &rect) in geometry.boxes.iter().enumerate() {
        assert!(
            geometry.boxes[..index].iter().all(|other| !other.grown(4.0).overlaps(rect)),
            "boxes overlap: {context}"
        );
        assert!(whole.union(rect) == whole && rect.width >= graph.sizes[index].0 as f32, "{context}");
    }
    for (link, route) in graph.links.iter().zip(&geometry.routes) {
        let touches = |node: usize, point| geometry.boxes[node].grown(0.5).overlaps(Rect::around(&[point]));
        assert!(
            touches(link.from, route.points[0]) && touches(link.to, *route.points.last().unwrap()),
            "an edge is loose: {context}"
        );
        for pair in route.points.windows(2) {
            assert!((pair[0].x == pair[1].x) != (pair[0].y == pair[1].y), "an edge slants: {context}");
            assert!(route.back || pair[0].y <= pair[1].y, "an edge goes up: {context}");
            assert!(
                geometry.boxes.iter().all(|rect| !rect.overlaps(Rect::around(pair))),
                "an edge crosses a box: {context}"
            );
        }
    }
    for (links, routes) in
        graph.links.windows(2).zip(geometry.routes.windows(2)).filter(|(links, _)| links[0].from == links[1].from)
    {
        assert!(
            routes[0].label.x + links[0].label_width as f32 <= routes[1].points[0].x,
            "arms are out of order: {context}"
        );
    }
}

#[test]
fn nothing_overlaps_on_any_graph() {
    for (cases, most) in [(2850, 16), (150, 120)] {
        for_all(cases, graphs(most), |graph| check(&graph, &Layout::default().arrange(&graph), "a random graph"));
    }
}

#[test]
fn without_cycles_every_edge_points_down() {
    for_all(500, graphs(25), |mut graph| {
        graph.links.retain(|link| link.to > link.from);
        for &layout in Layout::ALL {
            let geometry = layout.arrange(&graph);
            check_all_is_placed(&graph, &geometry);
            assert!(
                geometry.routes.iter().all(|route| !route.back && route.points[0].y < route.points.last().unwrap().y)
            );
        }
    });
}

#[test]
fn layout_rs_takes_any_small_graph() {
    for_all(200, graphs(10), |graph| {
        let geometry = Layout::Curved.arrange(&graph);
        check_all_is_placed(&graph, &geometry);
        assert!(geometry.routes.iter().all(|route| route.points.len() > 1));
        assert!((0..graph.sizes.len()).all(|a| (0..a).all(|b| !geometry.boxes[a].overlaps(geometry.boxes[b]))));
    });
}

#[test]
fn real_functions_and_their_trees_are_drawn_without_overlaps() {
    for path in
        [shared("shapes", "tac").unwrap_or_default(), examples("textbook", "tac"), examples("pitfalls", "tac")].concat()
    {
        let story = run(&read(&path), Form::Minimal).story;
        let plan = Plan::new(&story.frame(0), Layout::default(), &[]).unwrap();
        check(&plan.graph, &plan.geometry, &path.display().to_string());
        let tree = TreePlan::new(&story.frame(0));
        let nodes: Vec<Rect> = story.function().blocks().iter().filter_map(|&block| tree.rect(block)).collect();
        let reachable = analyze(story.after(0), Form::Minimal).into_iter().filter(|facts| facts.reachable);
        assert_eq!(nodes.len(), reachable.count(), "{}", path.display());
        assert!((0..nodes.len()).all(|a| nodes[a].x >= 0.0
            && nodes[a].right() <= tree.width
            && (0..a).all(|b| !nodes[a].overlaps(nodes[b]))));
    }
}

#[test]
fn exits_go_below_their_loop_runs_stay_straight_and_a_diamond_is_centred() {
    let successors = [vec![1], vec![6, 2], vec![3, 4], vec![5], vec![5], vec![1], vec![7], vec![]];
    let graph = Graph { sizes: vec![(100, 40); 8], links: links(&successors) };
    let Geometry { boxes, routes, .. } = Layout::default().arrange(&graph);
    let x = |node: usize| boxes[node].centre().x;
    assert!(boxes[6].y > boxes[5].bottom());
    assert_eq!((x(0), x(6)), (x(1), x(7)));
    assert!(x(3) < x(4) && x(2) == x(5) && x(2) == (x(3) + x(4)) / 2.0);
    let side = routes.iter().find(|route| route.back).unwrap().points[2].x;
    assert!((1..=5).all(|node| boxes[node].right() < side) || (1..=5).all(|node| side < boxes[node].x));
}

#[test]
fn names_stay_text_in_svg() {
    let story = run("\"</text><script>&\" -> B\nB: x = \"<b>\u{1}\"", Form::Minimal).story;
    let frame = story.frame(0);
    let picture = svg(&flow_scene(
        &frame,
        &frame.telling().focus,
        &Plan::new(&story.frame(0), Layout::default(), &[]).unwrap(),
        &View::WHOLE,
    ));
    assert!(picture.contains("&lt;/text&gt;&lt;script&gt;&amp;") && picture.contains("&lt;b&gt;\u{fffd}"));
    assert!(!picture.contains("var(--"));
}

#[test]
fn a_window_onto_hundreds_of_long_back_edges_gets_few_shapes() {
    let cases: String = (0..400).map(|case| format!("head -> c{case}\nc{case} -> head\n")).collect();
    let story = run(&cases, Form::Minimal).story;
    let frame = story.frame(0);
    let plan = Plan::new(&story.frame(0), Layout::default(), &[]).unwrap();
    let window = Some(plan.rect(story.function().blocks()[100]).grown(300.0));
    let picture = svg(&flow_scene(&frame, &frame.telling().focus, &plan, &View { window, ..View::WHOLE }));
    assert!((1..20).contains(&picture.matches("edge back").count()));
}
