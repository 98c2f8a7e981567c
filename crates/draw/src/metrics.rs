//! Sizes, from counting characters. They agree with `picture.css`, whose font is 0.6 em wide.

use phiscope_story::{Line, Mention, Piece, columns};

pub(crate) const COLUMN: f32 = 7.8;
pub(crate) const SMALL_COLUMN: f32 = 6.6;
pub(crate) const LINE: f32 = 20.0;
pub(crate) const HEADER: f32 = 22.0;
pub(crate) const PADDING: f32 = 10.0;
/// Room in a block's header for its longest badge.
pub(crate) const BADGE: f32 = 72.0;
const WRAP: usize = 52;
const INDENT: &str = "    ";

pub(crate) fn small_width(text: &str) -> f32 {
    columns(text) as f32 * SMALL_COLUMN
}

/// A line as rows that fit the wrapping width. It breaks after spaces, and by the room that pieces ever take, so
/// the breaks stay where they are while names change.
pub(crate) fn wrap(line: Line) -> Vec<Vec<Piece>> {
    if room(&line.pieces) <= WRAP {
        return vec![line.pieces];
    }
    let mut words: Vec<Vec<Piece>> = vec![Vec::new()];
    for piece in line.pieces {
        if piece.slot.is_some() || piece.mention != Mention::Nothing {
            words.last_mut().into_iter().for_each(|word| word.push(piece.clone()));
            continue;
        }
        for part in piece.text.split_inclusive(' ') {
            words.last_mut().into_iter().for_each(|word| word.push(Piece::new(part, Mention::Nothing)));
            // A phi's operand stays with the name of its block.
            if part.ends_with(' ') && part != ": " {
                words.push(Vec::new());
            }
        }
    }
    let (mut rows, mut row) = (Vec::new(), Vec::new());
    for word in words {
        if room(&row) > INDENT.len() && room(&row) + room(&word) > WRAP {
            rows.push(std::mem::replace(&mut row, vec![Piece::new(INDENT, Mention::Nothing)]));
        }
        row.extend(word);
    }
    rows.push(row);
    rows
}

pub(crate) fn room(pieces: &[Piece]) -> usize {
    pieces.iter().map(|piece| piece.room).sum()
}
