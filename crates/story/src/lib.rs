//! From events to steps. A story folds a function, its edits and the events of its passes into histories, and a
//! frame looks up what held at one step. This crate knows no geometry.

pub mod classroom;
mod code;
mod compare;
pub mod derivation;
mod facts;
mod fold;
mod frame;
mod history;
mod names;
mod offers;
mod panel;
mod phases;
mod run;
mod shape;
mod story;
mod text;
mod tree;

pub use code::Line;
pub use compare::{Comparison, Difference, Tally};
pub use frame::{Algorithm, Arc, BlockView, Focus, Frame, Presence, Telling};
pub use offers::{Bench, Offer, Selection};
pub use panel::{Panel, Row, Stack, Stacks};
pub use run::{Job, Request, Run, TRACE_LIMIT, noted_arguments, refused, warnings};
pub use story::{Chapter, Story, Stride};
pub use text::{COLOURS, Mention, Piece, columns, plain};
pub use tree::Tree;
