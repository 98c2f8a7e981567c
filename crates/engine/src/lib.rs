//! The analyses and passes, a file per algorithm. Each is written once, and tells a tracer what it does.
//!
//! Read them in the order in which they run: `order`, `dominators`, `frontiers`, `liveness`, `place`, `rename`.
//! `mem2reg` puts the same placement to work on stack slots, and `braun` does without all of them.
//! `reshape` changes the graph, and `leave` takes a function out of SSA form again.
//! To use one without its steps, see [`algorithms`].

pub mod algorithms;
mod analysis;
pub mod braun;
mod call;
pub mod chains;
pub mod control;
mod dominance;
pub mod dominators;
pub mod exit;
mod flow;
mod fresh;
pub mod frontiers;
pub mod leave;
mod listen;
pub mod liveness;
pub mod loops;
pub mod mem2reg;
mod options;
pub mod order;
mod passes;
pub mod place;
mod refusal;
pub mod registers;
pub mod rename;
pub mod reshape;
mod sets;
mod sites;
pub mod spill;
mod ssa;
mod trace;
mod unassigned;
mod uses;
mod versions;
pub mod walk;

pub use analysis::{BlockFacts, analyze};
pub use call::{Call, PIPELINE_LIMIT};
pub use dominance::Dominance;
pub use options::{
    Algorithm, Children, Coalesce, DominatorMethod, Exit, Form, FrontierMethod, Numbering, Options, Walk,
};
pub use passes::Pass;
pub use refusal::Refusal;
pub use trace::{Event, Log, Phase, Scaffolding, Tracer};
pub use unassigned::{Unassigned, unassigned};
