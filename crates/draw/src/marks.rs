//! Marks among a block's lines: live ranges, the tie between a result and its operand, and the values of a run.

use phiscope_ir::{Block, Inst};
use phiscope_story::{Focus, Frame, Piece, columns};
use phiscope_syntax::Slot;

use crate::metrics::{COLUMN, HEADER, LINE, PADDING, small_width};
use crate::{Form, Plan, Rect, Shape};

/// A bar down the block's left side for each name that the step watches.
pub(crate) fn live_ranges(frame: &Frame, plan: &Plan, block: Block, rect: Rect) -> Vec<Shape> {
    let bar = |(var, (class, x))| {
        let middles: std::collections::HashMap<Inst, f32> =
            plan.lines(frame, block).map(|(inst, top, height)| (inst, top + height / 2.0)).collect();
        // A value is born below the middle of its line and dies above it, so one that takes another's place does not overlap it.
        let stretch = |[from, to]: [Option<Inst>; 2]| {
            let top = from.map_or(0.0, |inst| middles.get(&inst).unwrap_or(&HEADER) + 2.0);
            let bottom = to.map_or(rect.height, |inst| middles.get(&inst).unwrap_or(&HEADER) - 2.0);
            format!("M{x} {top}V{}", bottom.max(top + 4.0))
        };
        let path: String = frame.live_range(var, block).into_iter().map(stretch).collect();
        (!path.is_empty()).then(|| Shape::new(class, class, (0.0, 0.0), Form::Path(path)))
    };
    frame.watched().into_iter().zip([("range", -7.0), ("range second", 4.5)]).filter_map(bar).collect()
}

/// A bracket below the row, from each result to the operand that shares its place.
pub(crate) fn ties(row: &[Piece], ties: &[[Slot; 2]]) -> Option<Shape> {
    let middle = |slot| {
        let place = row.iter().position(|piece| piece.slot == Some(slot))?;
        let before: usize = row[..place].iter().map(|piece| columns(&piece.text)).sum();
        Some(PADDING + (before as f32 + columns(&row[place].text) as f32 / 2.0) * COLUMN)
    };
    let bracket =
        |&[def, operand]: &[Slot; 2]| Some(format!("M{} {}v3H{}v-3", middle(def)?, LINE - 3.5, middle(operand)?));
    let path: String = ties.iter().filter_map(bracket).collect();
    (!path.is_empty()).then(|| Shape::new("tie", "tie", (0.0, 0.0), Form::Path(path)))
}

/// Each note on a tag, at the right of its line.
pub(crate) fn notes(frame: &Frame, focus: &Focus, plan: &Plan) -> Vec<Shape> {
    let tag = |(inst, text): &(Inst, String)| {
        let block = frame.function().block_of(*inst);
        let (rect, (_, top, _)) = (plan.rect(block), plan.lines(frame, block).find(|(other, ..)| other == inst)?);
        let parts = vec![
            Shape::rect("tag", (0.0, 1.5), small_width(text) + 10.0, LINE - 3.0, 4.0),
            Shape::text("label", (5.0, 14.0), text),
        ];
        Some(Shape::new(inst.to_string(), "note", (rect.right() - 5.0, rect.y + top), Form::Group(parts, None)))
    };
    focus.notes.iter().filter_map(tag).collect()
}
