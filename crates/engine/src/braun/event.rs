//! What lookups tell, in construction and in repair.

use phiscope_ir::{Block, Edge, Inst, Var};

/// In each event `var` is the name as it was, and `name` a version.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// `repair` has found this many definitions of the name.
    Several {
        var: Var,
        definitions: u32,
    },
    Fill(Block),
    Seal {
        block: Block,
        waiting: u32,
    },
    /// The block knows no name for `var`, and has only this edge to ask along.
    Ask {
        var: Var,
        edge: Edge,
    },
    /// The lookup has come to a block that nothing leads to.
    Top {
        var: Var,
        block: Block,
        name: Var,
    },
    /// The lookup has come to a join. If that is not sealed, the phi is incomplete.
    Phi {
        phi: Inst,
        var: Var,
        name: Var,
        sealed: bool,
    },
    /// The block has learnt a name from a lookup.
    Remember {
        block: Block,
        var: Var,
        name: Var,
    },
    Operand {
        phi: Inst,
        edge: Edge,
        var: Var,
        name: Var,
    },
    Use {
        inst: Inst,
        index: u32,
        var: Var,
        name: Var,
    },
    Define {
        inst: Inst,
        index: u32,
        var: Var,
        name: Var,
    },
    /// The copy is gone, and `var` goes by the name of its source.
    Fold {
        inst: Inst,
        var: Var,
        name: Var,
    },
    /// The phi's operands are `value` and itself, and `value` has taken its place.
    Trivial {
        phi: Inst,
        value: Var,
        in_cascade: bool,
    },
    /// This many phis feed each other in a cycle, and one of them is `phi`.
    Cycle {
        phi: Inst,
        size: u32,
        outside: u32,
    },
    /// The phi is in a cycle that only `value` enters.
    Redundant {
        phi: Inst,
        value: Var,
    },
}
