//! The analyses and passes, a file per algorithm. Each is written once, and tells a tracer what it does.
//!
//! Read them in the order in which they run: `order`, `dominators`, `frontiers`, `liveness`, `place`, `rename`.
//! `mem2reg` puts the same placement to work on stack slots.

mod analysis;
pub mod dominators;
mod flow;
pub mod frontiers;
pub mod liveness;
pub mod mem2reg;
pub mod order;
mod passes;
pub mod place;
pub mod rename;
mod sets;
mod sites;
mod ssa;
mod trace;
mod unassigned;
pub mod walk;

pub use analysis::{BlockFacts, analyze};
pub use passes::{Options, Pass, Refusal};
pub use place::Form;
pub use trace::{Event, Log, Phase, Tracer};
pub use unassigned::{Unassigned, unassigned};
pub use walk::Walk;
