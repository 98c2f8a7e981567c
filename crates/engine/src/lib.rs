//! The analyses and passes, a file per algorithm. Each is written once, and tells a tracer what it does.
//!
//! The source has these folders, and each uses only those below it:
//!
//! | Folder | What is in it |
//! |---|---|
//! | `pipeline` | the table of passes, and how one is called and traced |
//! | `allocate` | register allocation |
//! | `destruct` | leaving SSA form |
//! | `optimize` | making a program in SSA form better |
//! | `reshape` | changes to the flow graph |
//! | `construct` | building SSA form |
//! | `analysis` | what can be found out about a function without changing it |
//! | `base` | the graph, sets, fresh names and options that all of them use |
//!
//! To see how SSA form is built, read the modules in the order in which they run: [`order`], [`dominators`],
//! [`frontiers`], [`liveness`], [`place`], [`rename`]. [`mem2reg`] puts the same placement to work on stack slots,
//! and [`braun`] does without all of them. To use an algorithm without its steps, see [`algorithms`].

pub mod allocate;
mod analysis;
mod base;
mod construct;
mod destruct;
pub mod optimize;
mod pipeline;
pub mod reshape;

pub use analysis::dominance::Dominance;
pub use analysis::inputs::inputs;
pub use analysis::unassigned::{Unassigned, unassigned};
pub use analysis::{control, dataflow, dominators, frontiers, interference, liveness, loops, order};
pub use base::options::{
    Algorithm, Allocator, BlockOrder, Children, Coalesce, DominatorMethod, Exit, Form, FrontierMethod, Iteration,
    Numbering, Options, Propagation, Sets, SsaInput, Unseen, Walk,
};
pub use base::refusal::Refusal;
pub use construct::chains::Scaffolding;
pub use construct::{braun, chains, mem2reg, place, recognize, registers, rename, walk};
pub use pipeline::algorithms;
pub use pipeline::call::{Call, PIPELINE_LIMIT};
pub use pipeline::facts::{BlockFacts, analyze, interference_graph, new_phis, statement_facts};
pub use pipeline::parameter::Menu;
pub use pipeline::purpose::Purpose;
pub use pipeline::rival::{Contrast, Rival};
pub use pipeline::row::Code;
pub use pipeline::setting::{Choice, Setting, Settings};
pub use pipeline::table::{Event, Pass, Phase};
pub use pipeline::trace::{Log, Tracer};
pub use reshape::{exit, spill};

/// The events of leaving SSA form.
pub mod leave {
    pub use crate::destruct::event::{BeginCoalesce, BeginIsolate, BeginSequence, Event, Reason, Site};
}
