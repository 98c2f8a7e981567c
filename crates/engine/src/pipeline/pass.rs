//! What can be asked about a pass. The answers come from its row of the table.

use std::sync::LazyLock;

use phiscope_ir::{Function, Violation};

use crate::base::options::{Exit, Form, Options};
use crate::construct::{mem2reg, ssa};
use crate::pipeline::parameter::{self, Menu};
use crate::pipeline::purpose::Purpose;
use crate::pipeline::row::{Code, Role};
use crate::pipeline::table::Pass;

/// The first row of the table.
impl Default for Pass {
    fn default() -> Pass {
        Pass::ALL[0]
    }
}

impl Pass {
    /// The pass that puts this function's variables into SSA form.
    pub fn building_ssa(function: &Function) -> Pass {
        if function.signature().has_slots { Pass::Mem2Reg } else { Pass::Ssa }
    }

    /// Whether it is that pass for some language.
    pub fn builds_ssa(self) -> bool {
        matches!(self, Pass::Ssa | Pass::Mem2Reg)
    }

    /// The name that pipelines, JSON and links know it by.
    pub fn id(self) -> &'static str {
        self.row().id
    }

    /// The name that people see.
    pub fn title(self) -> &'static str {
        self.row().title
    }

    /// What it is for.
    pub fn purpose(self) -> Purpose {
        self.row().purpose
    }

    /// What it does, in one line with no full stop.
    pub fn summary(self) -> &'static str {
        self.row().summary
    }

    /// What goes in the brackets after its name. What is in square brackets may be left out.
    pub fn parameters(self) -> &'static str {
        static SPELLED: LazyLock<Vec<String>> =
            LazyLock::new(|| Pass::ALL.iter().map(|pass| parameter::spell(pass.row().parameters)).collect());
        &SPELLED[self as usize]
    }

    /// How a pipeline spells it.
    pub fn usage(self) -> String {
        match self.parameters() {
            "" => self.id().to_owned(),
            parameters => format!("{}({parameters})", self.id()),
        }
    }

    /// Whether it has a parameter that cannot be left out.
    pub fn needs_arguments(self) -> bool {
        self.row().parameters.iter().any(|shape| shape.least > 0)
    }

    /// The menu of its argument, if it has one that is not picked in the graph.
    pub fn menu(self) -> Option<Menu> {
        self.row().parameters.first()?.menu
    }

    /// The code that it must be given, with its default options.
    pub fn needs(self) -> Code {
        self.row().needs_with(Options::default())
    }

    /// The code that it promises to leave.
    pub fn leaves(self) -> Code {
        self.row().leaves
    }

    /// Whether it only finds things out, and leaves the program as it is.
    pub fn is_analysis(self) -> bool {
        self.row().role == Role::Analysis
    }

    /// Whether it may remove or move instructions that compute, as long as the effects stay the same.
    pub fn is_optimization(self) -> bool {
        self.row().role == Role::Optimization
    }

    /// The form that it builds with these options, if it builds SSA form.
    pub fn form(self, options: Options) -> Form {
        options.form_or(if self == Pass::Mem2Reg { mem2reg::USUAL_FORM } else { ssa::USUAL_FORM })
    }

    /// Checks what this pass promises of its result.
    pub fn verify(self, function: &Function) -> Result<(), Violation> {
        self.leaves().verify(function)
    }
}

impl Exit {
    /// The pass that adds this.
    pub fn pass(self) -> Option<Pass> {
        match self {
            Exit::None => None,
            Exit::Block => Some(Pass::AddExit),
            Exit::Edge => Some(Pass::AddExitEdge),
        }
    }
}
