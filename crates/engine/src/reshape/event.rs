//! What the changes to the graph tell. An edge is picked while the graph is as it was, and the result follows.

use phiscope_ir::{Block, Edge, Inst, Var};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    Split,
    Merge,
    EliminateJumps,
    InsertJumps,
    Connect,
    RemoveUnreachable,
    Duplicate,
    Weigh,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// The edge that is changed next, with its weight if that is why.
    Pick(Edge, Option<u64>),
    Decline(Edge, Obstacle),
    /// The pass finds nothing to change.
    Idle,
    Split {
        block: Block,
        placement: Placement,
    },
    /// A phi with one operand has given way to it.
    Collapse {
        block: Block,
        var: Var,
    },
    Merged {
        block: Block,
        into: Block,
        needs_jump: bool,
    },
    /// So many blocks have moved, for control to fall along the edge.
    Falls {
        edge: Edge,
        moved: u32,
    },
    Jumps(Edge),
    Connected(Edge),
    NewBlock(Block),
    /// The phi's operand for the new edge.
    Operand {
        phi: Inst,
        edge: Edge,
    },
    /// The new edge goes round the definition of this phi's name.
    Bypassed {
        phi: Inst,
        edge: Edge,
    },
    Reached(Block),
    Unreached(Block),
    Removed(Block),
    /// The edge closes a cycle that has several entries, of which `root` is to be the only one.
    Irreducible {
        edge: Edge,
        root: Block,
    },
    Member(Block),
    SideEntry(Edge),
    Copied {
        block: Block,
        copy: Block,
    },
    Redirected {
        edge: Edge,
        block: Block,
    },
    /// The weights out of `block` are shared with its copy, by what enters each.
    Shared {
        block: Block,
        copy: Block,
        weights: [u64; 2],
    },
    Weighed(Block),
}

/// Where the block on a split edge goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Placement {
    /// The edge was a fall-through, and now two are.
    Between,
    BeforeTarget,
    /// This and those below end in a jump.
    SelfLoop,
    /// That block falls into the target already.
    Taken(Block),
    Asked,
    /// The language has no fall-through.
    Always,
}

/// Why an edit does not apply to an edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Obstacle {
    Added,
    Abnormal,
    Addressed,
    SelfLoop,
    OtherSuccessor,
    OtherPredecessor,
    Busy,
    NoJump,
    NoFallThrough,
    FallenInto,
    Precedes,
}

impl Obstacle {
    /// `{0}` is the edge's source, and `{1}` its target.
    pub fn reason(self) -> &'static str {
        match self {
            Obstacle::Added => "the edge from {0} to {1} belongs to an added entry or exit, which stays as it is",
            Obstacle::Abnormal => {
                "an exception or a computed jump leads from {0} to {1}, so no block can stand between them"
            }
            Obstacle::Addressed => "this function jumps to addresses of blocks, so {1} must keep its label",
            Obstacle::SelfLoop => "this edge leads from {0} back to itself",
            Obstacle::OtherSuccessor => "{0} has another edge besides this one to {1}",
            Obstacle::OtherPredecessor => "another edge enters {1} besides this one from {0}",
            Obstacle::Busy => "the instruction that ends {0} does more than jump",
            Obstacle::NoJump => "{0} falls into {1} already",
            Obstacle::NoFallThrough => "{0} names {1} already",
            Obstacle::FallenInto => "another block falls into {1}, and only one can stand above it",
            Obstacle::Precedes => {
                "{1} must stay above {0}, because control falls all the way from the one to the other"
            }
        }
    }
}
