//! The end of a run that has not stopped early.

use cranelift_entity::SecondaryMap;

use crate::ids::Edge;

/// What a run that ended well has counted.
#[derive(Debug)]
#[non_exhaustive]
pub struct Finished {
    /// How many steps it took, as `Interpreter::new` defines them.
    pub steps: u64,
    /// How many instructions it ran, as Bril's interpreter counts them: a phi is one, or else a `get` and its `set`s,
    /// and a fall-through is none. If a function is `counted`, these are only that one's.
    pub instructions: u64,
    /// How many of those instructions stand for phis.
    pub phis: u64,
    /// What the first function returned, as it would be printed.
    pub returned: Option<String>,
    /// What was given to `exit`, or 0 if that was not called.
    pub status: i64,
    /// How many allocations were never freed.
    pub leaks: usize,
    /// How often each edge of the function that was `counted` was taken.
    pub taken: SecondaryMap<Edge, u64>,
}
