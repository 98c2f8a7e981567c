//! The table of passes, which feeds the page, `--passes` and the tests.

use phiscope_ir::{Function, Violation, verify_ssa};

use crate::{Form, Tracer, ssa};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pass {
    Ssa,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// Left out, each pass takes its usual form.
    pub form: Option<Form>,
}

impl Pass {
    pub const ALL: &[Pass] = &[Pass::Ssa];

    pub fn id(self) -> &'static str {
        match self {
            Pass::Ssa => "ssa",
        }
    }

    pub fn form(self, options: Options) -> Form {
        options.form.unwrap_or(match self {
            Pass::Ssa => Form::Minimal,
        })
    }

    pub fn run(self, function: &mut Function, options: Options, trace: &mut impl Tracer) {
        match self {
            Pass::Ssa => ssa::construct(function, self.form(options), trace),
        }
    }

    /// Checks what this pass promises of its result.
    pub fn verify(self, function: &Function) -> Result<(), Violation> {
        verify_ssa(function)
    }
}
