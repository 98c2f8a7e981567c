//! Text to functions and back, with a module per language. This crate knows no pass.

mod assemble;
mod bril;
mod comments;
mod diagnostic;
mod event;
mod graph;
mod input;
mod language;
mod llvm;
mod program;
mod tac;
mod token;

pub use diagnostic::{Diagnostic, Severity, closest};
pub use event::{Construct, Event, Leader, Role};
pub use input::{INPUT_LIMIT, check_size, decode};
pub use language::{Language, Notation};
pub use program::{Program, parse, parse_answer, parse_for};
pub use tac::{MACHINES, parse_machine};
pub use token::{Slot, Token, picture, spell};
