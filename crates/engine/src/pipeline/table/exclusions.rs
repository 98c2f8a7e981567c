//! Why some passes do not take some languages.

use crate::pipeline::row::{Dialect, Exclusion};

const fn not_on_llvm(reason: &'static str) -> Exclusion {
    Exclusion { dialect: Dialect::Llvm, reason, hint: "try three-address code or Bril" }
}

pub(super) const LLVM_IS_SSA: Exclusion = Exclusion {
    dialect: Dialect::Llvm,
    reason: "the names of LLVM IR are in SSA form already",
    hint: "its variables are stack slots: use `mem2reg`",
};

pub(super) const ALL_BUT_LLVM: Exclusion = Exclusion {
    dialect: Dialect::NotLlvm,
    reason: "`mem2reg` promotes the stack slots of LLVM IR, and this is not LLVM IR",
    hint: "use `ssa`",
};

pub(super) const LLVM_ASSIGNS_ONCE: Exclusion = Exclusion {
    dialect: Dialect::Llvm,
    reason: "a reload would assign its name again, which LLVM IR cannot spell",
    hint: "spill in three-address code or Bril",
};

pub(super) const LLVM_HAS_NO_COPIES: Exclusion = not_on_llvm("LLVM IR has no copies, so it cannot leave SSA form");

pub(super) const LLVM_NEVER_FALLS: Exclusion =
    not_on_llvm("LLVM IR has no fall-through: every block names its successors");

pub(super) const LLVM_TYPES_UNREAD: Exclusion =
    not_on_llvm("this edit needs new phis for values whose types are not read from LLVM IR");

pub(super) const LLVM_IS_NOT_RUN: Exclusion = not_on_llvm("running LLVM IR is not offered");

pub(super) const BRIL_HAS_NO_BRANCH: Exclusion = Exclusion {
    dialect: Dialect::Bril,
    reason: "Bril has no `branch` to any of several blocks",
    hint: "draw on three-address code or an edge list",
};

const SHOW_INTERFERENCE: &str = "use `interference`, which shows the ranges, the graph and the pressure";

pub(super) const LLVM_HAS_NO_REGISTERS: Exclusion =
    Exclusion { dialect: Dialect::Llvm, reason: "LLVM IR cannot spell registers", hint: SHOW_INTERFERENCE };

pub(super) const BRIL_HAS_NO_REGISTERS: Exclusion =
    Exclusion { dialect: Dialect::Bril, reason: "Bril cannot spell registers", hint: SHOW_INTERFERENCE };
