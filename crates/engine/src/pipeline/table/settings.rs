//! The options that the rows of the table declare.

use crate::base::options::{Algorithm, Allocator, Form, Options, Walk};
use crate::pipeline::setting::{Applies, Choice, Setting};

const fn choice(id: &'static str, title: &'static str, brief: &'static str) -> Choice {
    Choice { id, title, brief }
}

/// The first choice is the default.
const fn option(key: &'static str, title: &'static str, help: &'static str, choices: &'static [Choice]) -> Setting {
    Setting { key, title, help, choices, default: choices[0].id, is_convention: false, applies: Applies::Always }
}

const fn convention(key: &'static str, title: &'static str, help: &'static str, choices: &'static [Choice]) -> Setting {
    Setting { is_convention: true, ..option(key, title, help, choices) }
}

/// Whether phis are placed before renaming, which takes dominators.
pub(super) fn places(options: Options) -> bool {
    options.algorithm != Algorithm::Braun
}

pub(super) fn places_by_frontiers(options: Options) -> bool {
    options.algorithm == Algorithm::Cytron && options.form != Some(Form::Maximal)
}

pub(super) fn walks_tree(options: Options) -> bool {
    options.walk == Walk::Dominators
}

pub(super) fn renames_down_tree(options: Options) -> bool {
    places(options) && walks_tree(options)
}

pub(super) fn allocates_on_ssa(options: Options) -> bool {
    options.allocator == Allocator::Ssa
}

const CYTRON: Choice = choice("cytron", "By frontiers (Cytron)", "Cytron");
const DJ: Choice = choice("dj", "On the DJ graph", "DJ graph");

pub(super) const ALGORITHM: Setting = option(
    "algorithm",
    "Method",
    "How phis are found",
    &[CYTRON, DJ, choice("braun", "By looking uses up (Braun)", "Braun")],
);

/// For a pass that must place its phis before it renames.
pub(super) const PLACING_ALGORITHM: Setting = Setting { choices: &[CYTRON, DJ], ..ALGORITHM };

pub(super) const FORM: Setting = option(
    "form",
    "Which φs",
    "Where phis go",
    &[
        choice("minimal", "Where values meet (minimal)", "minimal"),
        choice("semi-pruned", "Not for locals (semi-pruned)", "semi-pruned"),
        choice("pruned", "Only where live (pruned)", "pruned"),
        choice("maximal", "At every join (maximal)", "maximal"),
    ],
);

/// LLVM builds pruned form.
pub(super) const SLOT_FORM: Setting = Setting { default: "pruned", ..FORM };

pub(super) const FOLD_COPIES: Setting = option(
    "fold-copies",
    "Fold copies",
    "Fold copies while renaming",
    &[choice("off", "Off", "copies kept"), choice("on", "On", "copies folded")],
);

pub(super) const SSA_INPUT: Setting = option(
    "ssa-input",
    "Code in SSA form",
    "What becomes of a function that is in SSA form already",
    &[choice("convert", "Is converted again", "converts again"), choice("keep", "Stays as it is", "keeps SSA form")],
);

pub(super) const DOMINATORS: Setting = option(
    "dominators",
    "Dominators",
    "How dominators are found; left out, very large functions take semi-nca",
    &[
        choice("cooper-harvey-kennedy", "Cooper, Harvey, Kennedy", "Cooper, Harvey, Kennedy"),
        choice("sets", "Iterating sets", "dominator sets"),
        choice("lengauer-tarjan", "Lengauer and Tarjan", "Lengauer–Tarjan"),
        choice("semi-nca", "Semi-NCA", "Semi-NCA"),
    ],
);

pub(super) const FRONTIERS: Setting = option(
    "frontiers",
    "Frontiers",
    "How frontiers are found",
    &[choice("runner", "Runner", "runner"), choice("bottom-up", "Bottom-up", "bottom-up")],
);

pub(super) const WALK: Setting = option(
    "walk",
    "Rename along",
    "The order of renaming",
    &[choice("dominators", "Dominators", "down the tree"), choice("edges", "Edges", "along edges")],
);

pub(super) const CHILDREN: Setting = convention(
    "children",
    "Children in",
    "The order in which a block's children in the dominator tree are renamed",
    &[
        choice("source", "Source order", "source order"),
        choice("reverse-postorder", "Reverse postorder", "reverse postorder"),
    ],
);

pub(super) const FIRST_VERSION: Setting = convention(
    "first-version",
    "First version",
    "The version of a first definition; 0 gives way to a value on entry that is used",
    &[choice("1", "1", "from 1"), choice("0", "0", "from 0")],
);

pub(in crate::pipeline) const EXIT: Setting = convention(
    "exit",
    "Added exit",
    "Add one exit block, and with `edge` an edge to it from the entry",
    &[
        choice("none", "None", "no exit"),
        choice("block", "One block", "added exit"),
        choice("edge", "With an edge from the entry", "added exit and edge"),
    ],
);

pub(super) const COALESCE: Setting = option(
    "coalesce",
    "Copies removed",
    "Which copies are removed in leaving SSA form",
    &[choice("values", "All that can be", "coalescing"), choice("none", "None", "no coalescing")],
);

pub(super) const PROPAGATION: Setting = option(
    "propagation",
    "Branches",
    "Whether sccp takes account of which edges a branch can take",
    &[choice("conditional", "Count (conditional)", "conditional"), choice("simple", "Are ignored (simple)", "simple")],
);

pub(super) const UNSEEN: Setting = convention(
    "unseen",
    "Not seen yet is",
    "Which of ⊤ and ⊥ the steps of sccp write for a value that has not been seen yet",
    &[choice("top", "⊤, as in Wegman and Zadeck", "from ⊤"), choice("bottom", "⊥, as in Appel", "from ⊥")],
);

pub(super) const ITERATION: Setting = option(
    "iteration",
    "Next block",
    "How dataflow finds the next block",
    &[
        choice("round-robin", "Each in turn (round robin)", "round robin"),
        choice("worklist", "From a worklist", "worklist"),
    ],
);

pub(super) const BLOCK_ORDER: Setting = option(
    "block-order",
    "Order",
    "The order in which dataflow takes the blocks",
    &[
        choice("flow", "The way that facts flow", "with the flow"),
        choice("source", "Source order", "source order"),
        choice("against", "Against the flow", "against the flow"),
    ],
);

pub(super) const SETS: Setting = option(
    "sets",
    "Sets at each",
    "Where the steps of dataflow show sets",
    &[choice("block", "Block", "by block"), choice("statement", "Statement", "by statement")],
);

pub(super) const ALLOCATOR: Setting = option(
    "allocator",
    "Allocator",
    "How allocate gives out registers",
    &[choice("ssa", "On SSA form", "on SSA form"), choice("chaitin-briggs", "Chaitin and Briggs", "Chaitin–Briggs")],
);
