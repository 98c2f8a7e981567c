//! The table of passes, and how one is called and traced.

pub mod algorithms;
pub(crate) mod call;
pub(crate) mod facts;
pub(crate) mod parameter;
mod pass;
pub(crate) mod purpose;
pub(crate) mod rival;
pub(crate) mod row;
pub(crate) mod setting;
pub(crate) mod table;
mod titles;
pub(crate) mod trace;
