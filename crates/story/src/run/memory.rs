//! The limit on the memory of a story, which keeps the events of its passes and a copy of the function for each epoch.
//!
//! A pass gets all its steps only if the story then has half of its memory left. Otherwise it is abridged to a step for
//! each phase, so a story is refused only when even those do not fit. The benchmark `stories` measures what is really
//! taken.

use phiscope_engine::Log;
use phiscope_ir::Function;

use crate::timeline::Code;

/// In megabytes.
pub(super) const STORY_LIMIT: usize = 800;
const LIMIT_IN_BYTES: usize = STORY_LIMIT * 1_000_000;
/// About what an event takes, with its step and what its narrator notes of it.
const TOLD_EVENT: usize = 200;
/// The same in an abridged pass, where it has neither.
const UNTOLD_EVENT: usize = 64;

/// The story would take more than its limit.
pub(super) struct Full;

#[derive(Default)]
pub(super) struct Memory {
    bytes: usize,
    /// How many copies of the function have been counted.
    copies: usize,
}

impl Memory {
    /// Counts the events of a pass whose steps would make that many `copies` of the function. It abridges them if need be.
    pub(super) fn keep_events(&mut self, log: &mut Log, copies: usize, function: &Function) -> Result<(), Full> {
        let in_full = copies.saturating_mul(copy_bytes(function)).saturating_add(log.events().len() * TOLD_EVENT);
        if self.bytes.saturating_add(in_full) > LIMIT_IN_BYTES / 2 {
            log.abridge();
        }
        self.keep(log.events().len().saturating_mul(if log.is_abridged() { UNTOLD_EVENT } else { TOLD_EVENT }))
    }

    /// Counts those of a story's copies that are new.
    pub(super) fn keep_copies(&mut self, codes: &[Code]) -> Result<(), Full> {
        let new = &codes[std::mem::replace(&mut self.copies, codes.len())..];
        self.keep(new.iter().map(|code| copy_bytes(&code.function)).sum())
    }

    fn keep(&mut self, bytes: usize) -> Result<(), Full> {
        self.bytes = self.bytes.saturating_add(bytes);
        if self.bytes > LIMIT_IN_BYTES { Err(Full) } else { Ok(()) }
    }
}

/// A table that grows after it is copied doubles, and what each instruction was is noted beside it.
fn copy_bytes(function: &Function) -> usize {
    2 * function.bytes()
}
