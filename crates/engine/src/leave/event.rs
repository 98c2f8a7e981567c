//! What leaving SSA form tells.

use phiscope_ir::{Block, Constraint, Edge, Inst, Var};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// Nothing but phis like it reads this one.
    DeadPhi(Inst),
    /// All versions of this pseudo register are the register again.
    Pseudo(Var),
    /// Copies are meant for this edge, and neither end can hold them.
    NeedsBlock(Edge),
    /// This parallel copy does what the phis of `join` did on one edge.
    Carry {
        copy: Inst,
        join: Block,
        site: Site,
    },
    /// The block's phis are gone.
    Isolated(Block),
    /// A copy is to meet this constraint of the instruction.
    Unmet(Inst, Constraint),
    Met(Inst),
    /// The copy takes values on entry out of their registers.
    Arrive(Inst),
    /// The phase has nothing to do.
    Idle,
    /// It makes no step, and lets a picture show live ranges.
    LiveOut(Var, Block),
    /// The two names are looked at, for the sake of a copy or because they are versions of one variable.
    Try {
        copy: Option<Inst>,
        names: [Var; 2],
    },
    Join {
        copy: Option<Inst>,
        gone: Var,
        kept: Var,
    },
    Apart {
        copy: Option<Inst>,
        names: [Var; 2],
        reason: Reason,
    },
    Rename {
        old: Var,
        new: Var,
    },
    /// A value that nothing assigns is given `undef`, so that a copy may read it.
    Undefined(Inst),
    /// The name has the value already that this copy was to give it.
    Already(Inst, Var),
    /// The copies of this instruction are written out next.
    Open(Inst),
    /// Each name in it was copied to itself.
    Needless(Inst),
    /// No copy that is still to come reads what this one overwrites.
    Move(Inst),
    /// It breaks a cycle with a temporary.
    Save(Inst),
    /// The cycle needs none, because `holder` has the value of `var` already.
    Held {
        block: Block,
        var: Var,
        holder: Var,
    },
    Unsplit(Block),
}

/// Where the copies for an edge go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Site {
    EndOfSource,
    TopOfTarget,
    OwnBlock,
}

/// Why two names stay apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// The instruction assigns `assigned` while the other name holds another value that is still needed.
    Interfere {
        inst: Inst,
        assigned: Var,
    },
    /// Each is a register, or holds a value on entry.
    Anchored,
    /// One is a variable that is live out of the function.
    Output,
    Classes,
    /// One is a dedicated, volatile or pinned register.
    Special,
}
