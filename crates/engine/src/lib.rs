//! The analyses and passes, a file per algorithm. Each is written once, and tells a tracer what it does.
//!
//! Read them in the order in which they run: `order`, `dominators`, `frontiers`, `liveness`, `place`, `rename`.
//! `mem2reg` puts the same placement to work on stack slots, and `braun` does without all of them.

mod analysis;
pub mod braun;
pub mod control;
pub mod dominators;
mod flow;
pub mod frontiers;
pub mod liveness;
pub mod loops;
pub mod mem2reg;
mod options;
pub mod order;
mod passes;
pub mod place;
pub mod rename;
mod sets;
mod sites;
mod ssa;
mod trace;
mod unassigned;
mod uses;
mod versions;
pub mod walk;

pub use analysis::{BlockFacts, analyze};
pub use options::{Algorithm, DominatorMethod, Form, FrontierMethod, Options, Walk};
pub use passes::{Pass, Refusal};
pub use trace::{Event, Log, Phase, Tracer};
pub use unassigned::{Unassigned, unassigned};
