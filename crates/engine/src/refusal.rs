//! Why a pass does not apply.

use std::borrow::Cow;

use phiscope_ir::Span;

/// Most refusals come before any change. One for a limit may come midway, and leave the function half done.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{reason}")]
#[non_exhaustive]
pub struct Refusal {
    pub reason: String,
    pub hint: Cow<'static, str>,
    pub span: Span,
}

impl Refusal {
    pub(crate) fn new(reason: impl Into<String>, hint: impl Into<Cow<'static, str>>) -> Refusal {
        Refusal { reason: reason.into(), hint: hint.into(), span: Span::default() }
    }

    /// Refuses for `reason` unless `holds`.
    pub(crate) fn unless(holds: bool, hint: &'static str, reason: impl FnOnce() -> String) -> Result<(), Refusal> {
        if holds { Ok(()) } else { Err(Refusal::new(reason(), hint)) }
    }
}
