//! A frame's control-flow graph as a scene.

use cranelift_entity::EntityRef;
use phiscope_ir::{Block, Inst};
use phiscope_story::{Focus, Frame, Line, Mention, Piece, Presence, columns};
use phiscope_syntax::Slot;

use crate::metrics::{COLUMN, HEADER, LINE, PADDING, wrap};
use crate::plan::{Fold, summary};
use crate::scene::{arrow, classes, clip, rounded};
use crate::{Form, Plan, Rect, Run, Scene, Shape};

/// Below this scale code cannot be read, and blocks show only their names; below the second, not even those.
const CODE_SCALE: f32 = 0.36;
const NAME_SCALE: f32 = 0.14;

/// What the viewer sees of a picture, and points at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// Shapes outside it are left out. `None` is the whole picture.
    pub window: Option<Rect>,
    pub scale: f32,
    pub pointed: Mention,
}

impl View {
    pub const WHOLE: View = View { window: None, scale: 1.0, pointed: Mention::Nothing };

    pub(crate) fn shows(&self, rect: Rect) -> bool {
        self.window.is_none_or(|window| window.overlaps(rect))
    }
}

/// What pointing at a block says about the others.
pub(crate) struct Relation {
    pointed: Option<Block>,
    frontier: Vec<Block>,
}

impl Relation {
    pub(crate) fn new(frame: &Frame, view: &View) -> Relation {
        let pointed = if let Mention::Block(block) = view.pointed { Some(block) } else { None };
        let mut frontier: Vec<Block> = pointed.into_iter().flat_map(|block| frame.story().frontier(block)).collect();
        frontier.sort_unstable();
        Relation { pointed, frontier }
    }

    pub(crate) fn classes(&self, frame: &Frame, block: Block) -> [(&'static str, bool); 3] {
        [
            ("pointed", self.pointed == Some(block)),
            ("dominated", self.pointed.is_some_and(|above| frame.story().dominates(above, block))),
            ("frontier", self.frontier.binary_search(&block).is_ok()),
        ]
    }
}

fn presence_classes(presence: Presence) -> [(&'static str, bool); 2] {
    [("pending", presence == Presence::Pending), ("unreachable", presence == Presence::Unreachable)]
}

pub fn flow_scene(frame: &Frame, focus: &Focus, plan: &Plan, view: &View) -> Scene {
    let (geometry, mut shapes, mut lit) = (&plan.geometry, Vec::new(), Vec::new());
    let mut drawn = std::collections::HashSet::new();
    // From afar, all plain edges are two paths: a page draws those far faster than thousands of shapes.
    let mut distant = [String::new(), String::new()];
    for ((edge, label, extent), route) in plan.edges.iter().zip(&geometry.routes) {
        if !view.shows(*extent) {
            continue;
        }
        let (is_lit, presence) = (focus.edges.contains(edge), frame.edge(*edge));
        if view.scale < CODE_SCALE && !is_lit {
            if presence != Presence::Pending {
                distant[usize::from(route.back)] += &rounded(&route.points, 0.0);
            }
            continue;
        }
        // Edges that share a track look alike once their far parts are cut off, and one of them will do.
        let points = view.window.map_or_else(|| route.points.clone(), |window| clip(&route.points, window));
        let outline: Vec<_> = points.iter().map(|point| (point.x as i32, point.y as i32)).collect();
        if points.is_empty() || !is_lit && presence != Presence::Pending && !drawn.insert(outline) {
            continue;
        }
        let mut parts = Vec::from(arrow(&points));
        parts.extend((!label.is_empty()).then(|| Shape::text("label", (route.label.x, route.label.y), label)));
        let class = classes("edge", &[[("back", route.back), ("lit", is_lit)], presence_classes(presence)].concat());
        // A lit edge goes on top of those whose track it shares.
        (if is_lit { &mut lit } else { &mut shapes }).push(Shape::new(
            format!("e{}", edge.index()),
            class,
            (0.0, 0.0),
            Form::Group(parts, None),
        ));
    }
    for (class, path) in ["distant", "distant back"].into_iter().zip(distant).filter(|(_, path)| !path.is_empty()) {
        shapes.push(Shape::new(class, class, (0.0, 0.0), Form::Path(path)));
    }
    shapes.append(&mut lit);

    let painter = Painter { frame, focus, plan, view, relation: Relation::new(frame, view) };
    let visible = plan.blocks.iter().zip(&geometry.boxes).filter(|(_, rect)| view.shows(**rect));
    let layers = [("edges", shapes), ("blocks", visible.map(|(&block, &rect)| painter.block(block, rect)).collect())];
    let shapes = layers.map(|(name, shapes)| Shape::new(name, name, (0.0, 0.0), Form::Group(shapes, None))).into();
    Scene { width: geometry.width, height: geometry.height, shapes }
}

struct Painter<'a> {
    frame: &'a Frame<'a>,
    focus: &'a Focus,
    plan: &'a Plan,
    view: &'a View,
    relation: Relation,
}

impl Painter<'_> {
    fn block(&self, block: Block, rect: Rect) -> Shape {
        let (state, fold) = (self.frame.block(block), self.plan.folds[block]);
        let here = |other: Block| self.plan.boxes[other] == self.plan.boxes[block];
        let word = self.focus.pointers.iter().find(|(other, _)| here(*other)).map(|(_, word)| *word);
        let relation = self.relation.classes(self.frame, block);
        let roles = [
            ("current", self.focus.block.is_some_and(here)),
            ("involved", word.is_some()),
            ("marked", state.marked),
            ("collapsed", matches!(fold, Fold::Closed(_))),
            ("far", self.view.scale < CODE_SCALE),
        ];
        let class = classes("block", &[&roles[..], &relation, &presence_classes(state.presence)].concat());

        let (name, mut parts) =
            (&self.frame.story().block_name(block), vec![Shape::rect("box", (0.0, 0.0), rect.width, rect.height, 7.0)]);
        if self.view.scale >= CODE_SCALE {
            let badge = match relation {
                [_, _, (_, true)] => "frontier".to_owned(),
                [(_, false), (_, true), _] => "dominated".to_owned(),
                _ => format!("{} {}", word.unwrap_or_default(), state.badge).trim().to_owned(),
            };
            parts.push(Shape::text("name", (PADDING, 16.0), name));
            parts.extend((!badge.is_empty()).then(|| Shape {
                class: classes("badge", &[("done", badge == "✓")]),
                ..Shape::text("badge", (rect.width - 8.0, 16.0), badge)
            }));
            if fold != Fold::NoLoop {
                let at = (PADDING + (columns(name) as f32 + 0.6) * COLUMN, 16.0);
                parts.push(Shape::text("fold", at, if fold == Fold::Open { "▾" } else { "▸" }));
            }
            match fold {
                Fold::Closed(size) => parts.push(Shape::text("summary", (PADDING, HEADER + 14.0), summary(size))),
                _ => self.code(block, rect, &mut parts),
            }
        } else if self.view.scale >= NAME_SCALE && columns(name) as f32 * 2.0 * COLUMN < rect.width {
            parts.push(Shape::text("title", (rect.width / 2.0, rect.height / 2.0 + 9.0), name));
        }
        Shape::new(format!("b{}", block.index()), class, (rect.x, rect.y), Form::Group(parts, Some(block)))
    }

    fn code(&self, block: Block, rect: Rect, parts: &mut Vec<Shape>) {
        let mut y = HEADER;
        for line in self.frame.lines(block).filter(|line| line.present) {
            let (inst, class) = (line.inst, self.line_class(&line));
            let rows = wrap(line);
            let (top, height) = (y, rows.len() as f32 * LINE);
            y += height;
            let mut shapes = Vec::from_iter(
                (class != "line").then(|| Shape::rect("band", (3.0, 0.5), rect.width - 6.0, height - 1.0, 4.0)),
            );
            for (index, row) in rows.into_iter().enumerate() {
                let offset = index as f32 * LINE;
                if self.view.shows(Rect { y: rect.y + top + offset, height: LINE, ..rect }) {
                    let runs = row.into_iter().map(|piece| self.run(inst, piece)).collect();
                    shapes.push(Shape::new(
                        index.to_string(),
                        "code",
                        (PADDING, offset + 14.5),
                        Form::Text(merge(runs)),
                    ));
                }
            }
            if self.view.shows(Rect { y: rect.y + top, height, ..rect }) {
                parts.push(Shape::new(format!("i{}", inst.index()), class, (0.0, top), Form::Group(shapes, None)));
            }
        }
    }

    fn is_pointed(&self, piece: &Piece) -> bool {
        matches!(piece.mention, Mention::Name { .. }) && piece.mention == self.view.pointed
    }

    fn line_class(&self, line: &Line) -> String {
        let defines =
            line.pieces.iter().any(|piece| matches!(piece.slot, Some(Slot::Def(_))) && self.is_pointed(piece));
        let uses = !defines && line.pieces.iter().any(|piece| self.is_pointed(piece));
        let is_current = self.focus.inst == Some(line.inst);
        classes(
            "line",
            &[
                ("phi", line.is_phi),
                ("new", line.is_new),
                ("struck", line.struck),
                ("current", is_current),
                ("defines", defines),
                ("uses", uses),
            ],
        )
    }

    fn run(&self, inst: Inst, piece: Piece) -> Run {
        let is_slot = self.focus.inst == Some(inst) && piece.slot.is_some() && piece.slot == self.focus.slot;
        let base = piece.mention.class();
        let class = classes(
            &base,
            &[("slot", is_slot), ("arriving", is_slot && self.focus.from_stack), ("lit", self.is_pointed(&piece))],
        );
        let mention = if matches!(piece.mention, Mention::Name { .. }) { piece.mention } else { Mention::Nothing };
        Run { text: piece.text, class, mention }
    }
}

/// Joins plain runs that stand side by side.
fn merge(mut runs: Vec<Run>) -> Vec<Run> {
    runs.dedup_by(|next, run| {
        let both_plain = next.class.is_empty() && run.class.is_empty();
        if both_plain {
            run.text += &next.text;
        }
        both_plain
    });
    runs
}

impl Plan {
    /// What a step is about, for a view to keep in sight: its line if it has one, or else its block.
    pub fn spot(&self, frame: &Frame, focus: &Focus) -> Option<Rect> {
        let block = focus.inst.map(|inst| frame.story().function().block_of(inst)).or(focus.block)?;
        let rect = self.rect(block);
        if focus.inst.is_none() || self.blocks[self.boxes[block]] != block {
            return Some(Rect { height: rect.height.min(HEADER + 10.0 * LINE), ..rect });
        }
        let above = frame.lines(block).filter(|line| line.present).take_while(|line| Some(line.inst) != focus.inst);
        let offset = above.map(|line| wrap(line).len()).sum::<usize>() as f32 * LINE;
        let top = (offset - 4.0 * LINE).clamp(0.0, rect.height);
        Some(Rect { y: rect.y + top, height: (rect.height - top).min(HEADER + 8.0 * LINE), ..rect })
    }
}
