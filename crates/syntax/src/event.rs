//! What happened while statements were cut into blocks.

use phiscope_ir::{Block, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// A structured statement is about to be taken apart.
    Lower(Construct, Span),
    Leader(Block, Leader),
    /// The block's edges are drawn.
    Connect(Block),
}

/// Why a block starts where it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Leader {
    First,
    /// The jump at this span leads here.
    Target(Span),
    Label,
    AfterJump,
    Lowered(Role),
    /// The language marks where each block starts.
    Declared,
    /// A node of a graph that was given as edges.
    Node,
    /// The first block has a predecessor, so this one was put before it.
    AddedEntry,
    /// The last branch can run off the end, and needs a block to arrive in.
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Construct {
    If,
    While,
    DoWhile,
    For,
    Switch,
    Break,
    Continue,
    And,
    Or,
    Choice,
    /// An expression with more than one operation.
    Nested,
}

/// The part that a block plays in a structured statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    Then,
    Else,
    Join,
    Test,
    Body,
    Step,
    Exit,
    Case,
    /// The next operand of `&&` or `||`.
    Operand,
    /// What follows a conditional jump.
    Next,
}
