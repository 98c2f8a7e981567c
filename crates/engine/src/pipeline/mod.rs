//! The table of passes, and how one is called and traced.

pub mod algorithms;
pub(crate) mod call;
pub(crate) mod facts;
mod parameter;
mod pass;
pub(crate) mod purpose;
pub(crate) mod row;
pub(crate) mod table;
pub(crate) mod trace;
