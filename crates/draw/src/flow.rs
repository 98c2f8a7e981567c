//! A frame's control-flow graph as a scene.

use std::collections::BTreeMap;
use std::fmt::Write;

use cranelift_entity::EntityRef;
use phiscope_ir::{Block, EdgeKind, Inst};
use phiscope_story::{BlockView, Focus, Frame, Line, Mention, Piece, Presence, columns};
use phiscope_syntax::Slot;

use crate::arcs::arcs;
use crate::metrics::{COLUMN, HEADER, LINE, PADDING, wrap};
use crate::plan::{Fold, summary};
use crate::scene::{arrow, classes, clip, longest_middle};
use crate::{Form, Part, Plan, Rect, Run, Scene, Shape, marks};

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
    pub(crate) fn new(frame: &Frame, focus: &Focus, view: &View) -> Relation {
        let pointed = if let Mention::Block(block) = view.pointed { Some(block) } else { None };
        let pointed = pointed.filter(|&block| frame.function().has_block(block));
        let mut frontier = pointed.map_or(focus.frontier.clone(), |block| frame.dominance().frontier(block));
        frontier.sort_unstable();
        Relation { pointed, frontier }
    }

    pub(crate) fn classes(&self, frame: &Frame, block: Block) -> [(&'static str, bool); 3] {
        [
            ("pointed", self.pointed == Some(block)),
            (
                "dominated",
                self.pointed.is_some_and(|above| {
                    frame.function().has_block(block) && frame.dominance().dominates(above, block)
                }),
            ),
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
        let (is_other, presence) = (focus.other_edges.contains(edge), frame.edge(*edge));
        let is_lit = is_other || focus.edges.contains(edge);
        if view.scale < CODE_SCALE && !is_lit {
            if presence != Presence::Pending {
                for (index, point) in route.points.iter().enumerate() {
                    _ = write!(
                        distant[usize::from(route.back)],
                        "{}{} {}",
                        if index == 0 { 'M' } else { 'L' },
                        point.x as i32,
                        point.y as i32
                    );
                }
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
        let (word, is_heavy) = frame.edge_mark(*edge);
        parts.extend(
            longest_middle(&points)
                .filter(|_| !word.is_empty())
                .map(|at| Shape::text("word", (at.x, at.y + 4.0), word)),
        );
        let class = classes(
            "edge",
            &[
                &[
                    ("back", route.back),
                    ("lit", is_lit),
                    ("other", is_other),
                    ("heavy", is_heavy),
                    ("critical", word == "!"),
                    ("added", frame.function().edge(*edge).kind == EdgeKind::Added),
                ][..],
                &presence_classes(presence),
            ]
            .concat(),
        );
        // A lit edge goes on top of those whose track it shares.
        (if is_lit { &mut lit } else { &mut shapes }).push(Shape::new(
            format!("e{}", edge.index()),
            class,
            (0.0, 0.0),
            Form::Group(parts, Some(Part::Edge(*edge))),
        ));
    }
    for (class, path) in ["distant", "distant back"].into_iter().zip(distant).filter(|(_, path)| !path.is_empty()) {
        shapes.push(Shape::new(class, class, (0.0, 0.0), Form::Path(path)));
    }
    shapes.append(&mut lit);

    let painter = Painter { frame, focus, plan, view, relation: Relation::new(frame, focus, view) };
    let layers = [
        ("edges", shapes),
        ("blocks", painter.blocks()),
        ("arcs", arcs(frame, plan, view)),
        ("notes", marks::notes(frame, focus, plan)),
    ];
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
    /// From far enough, blocks that look alike are one path.
    fn blocks(&self) -> Vec<Shape> {
        let visible =
            self.plan.blocks.iter().zip(&self.plan.geometry.boxes).filter(|(_, rect)| self.view.shows(**rect));
        if self.view.scale >= NAME_SCALE {
            return visible.map(|(&block, &rect)| self.block(block, rect)).collect();
        }
        let mut paths: BTreeMap<String, String> = BTreeMap::new();
        for (&block, Rect { x, y, width, height }) in visible {
            let [x, y, width, height] = [x, y, width, height].map(|length| *length as i32);
            _ = write!(
                paths.entry(self.class(block, &self.frame.block(block))).or_default(),
                "M{x} {y}h{width}v{height}h-{width}z"
            );
        }
        let group = |path| Form::Group(vec![Shape::new("box", "box", (0.0, 0.0), Form::Path(path))], None);
        paths.into_iter().map(|(class, path)| Shape::new(class.clone(), class, (0.0, 0.0), group(path))).collect()
    }

    fn is_within(&self, inner: Block, block: Block) -> bool {
        self.plan.boxes[inner] == self.plan.boxes[block]
    }

    fn word(&self, block: Block) -> Option<&'static str> {
        self.focus.pointers.iter().find(|&&(other, _)| self.is_within(other, block)).map(|&(_, word)| word)
    }

    fn class(&self, block: Block, state: &BlockView) -> String {
        let roles = [
            ("current", self.focus.block.is_some_and(|current| self.is_within(current, block))),
            ("involved", self.word(block).is_some()),
            ("marked", state.marked),
            ("selected", self.focus.selected.contains(&block)),
            ("collapsed", matches!(self.plan.folds[block], Fold::Closed(_))),
            ("far", self.view.scale < CODE_SCALE),
        ];
        classes(
            "block",
            &[&roles[..], &self.relation.classes(self.frame, block), &presence_classes(state.presence)].concat(),
        )
    }

    fn block(&self, block: Block, rect: Rect) -> Shape {
        let (state, fold) = (self.frame.block(block), self.plan.folds[block]);
        let (class, word, relation) =
            (self.class(block, &state), self.word(block), self.relation.classes(self.frame, block));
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
        } else if columns(name) as f32 * 2.0 * COLUMN < rect.width {
            parts.push(Shape::text("title", (rect.width / 2.0, rect.height / 2.0 + 9.0), name));
        }
        Shape::new(format!("b{}", block.index()), class, (rect.x, rect.y), Form::Group(parts, Some(Part::Block(block))))
    }

    fn code(&self, block: Block, rect: Rect, parts: &mut Vec<Shape>) {
        let is_seen = |top: f32, height: f32| self.view.shows(Rect { y: rect.y + top, height, ..rect });
        for (inst, top, height) in self.plan.lines(self.frame, block).filter(|&(_, top, height)| is_seen(top, height)) {
            let line = self.frame.line(inst);
            let class = self.line_class(&line);
            let mut shapes = Vec::from_iter(
                (class != "line").then(|| Shape::rect("band", (3.0, 0.5), rect.width - 6.0, height - 1.0, 4.0)),
            );
            let (ties, rows) = (line.ties.clone(), wrap(line));
            shapes.extend(marks::ties(&rows[0], &ties));
            for (index, row) in
                rows.into_iter().enumerate().filter(|&(index, _)| is_seen(top + index as f32 * LINE, LINE))
            {
                let runs = row.into_iter().map(|piece| self.run(inst, piece)).collect();
                shapes.push(Shape::new(
                    index.to_string(),
                    "code",
                    (PADDING, index as f32 * LINE + 14.5),
                    Form::Text(merge(runs)),
                ));
            }
            parts.push(Shape::new(
                format!("i{}", inst.index()),
                class,
                (0.0, top),
                Form::Group(shapes, Some(Part::Line(inst))),
            ));
        }
        parts.extend(marks::live_ranges(self.frame, self.plan, block, rect));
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
                ("differs", self.focus.differing.contains(&line.inst)),
                ("defines", defines),
                ("uses", uses),
            ],
        )
    }

    fn run(&self, inst: Inst, piece: Piece) -> Run {
        let is_taken = piece.slot.is_some_and(|slot| self.focus.taken.contains(&(inst, slot)));
        let is_slot =
            is_taken || self.focus.inst == Some(inst) && piece.slot.is_some() && piece.slot == self.focus.slot;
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
        let block = focus.inst.map(|inst| frame.function().block_of(inst)).or(focus.block)?;
        let rect = self.rect(block);
        let Some((_, line, _)) = self.lines(frame, block).find(|&(inst, ..)| Some(inst) == focus.inst) else {
            return Some(Rect { height: rect.height.min(HEADER + 10.0 * LINE), ..rect });
        };
        let top = (line - HEADER - 4.0 * LINE).max(0.0);
        Some(Rect { y: rect.y + top, height: (rect.height - top).min(HEADER + 8.0 * LINE), ..rect })
    }

    /// The block's lines at this step, each with its top and its height.
    pub(crate) fn lines<'a>(&'a self, frame: &'a Frame, block: Block) -> impl Iterator<Item = (Inst, f32, f32)> + 'a {
        let shown = frame.function().all_insts(block).filter(|&inst| self.rows[inst] > 0 && frame.shows(inst));
        shown.scan(HEADER, |top, inst| {
            let height = self.rows[inst] as f32 * LINE;
            Some((inst, std::mem::replace(top, *top + height), height))
        })
    }
}
