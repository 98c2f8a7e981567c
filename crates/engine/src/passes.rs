//! The table of passes, which feeds the page, `--passes` and the tests.

use phiscope_ir::{Function, Violation, verify, verify_ssa};

use crate::call::Arguments;
use crate::options::choices;
use crate::{
    Algorithm, Call, Form, Options, Refusal, Tracer, braun, chains, control, exit, loops, mem2reg, spill, ssa,
};

macro_rules! passes {
    ($($variant:ident $id:literal $parameters:literal $summary:literal,)*) => {
        choices! { Pass { $(#[doc = $summary] $variant $id,)* } }

        impl Pass {
            /// What goes in the brackets after its name. What is in square brackets may be left out.
            pub fn parameters(self) -> &'static str {
                match self { $(Pass::$variant => $parameters),* }
            }

            pub fn summary(self) -> &'static str {
                match self { $(Pass::$variant => $summary),* }
            }
        }
    };
}

passes! {
    Ssa "ssa" "" "Build SSA form",
    Mem2Reg "mem2reg" "" "Promote the stack slots of LLVM IR",
    Spill "spill" "NAME,BLOCK[,BLOCK…]" "Store a value, and reload it in those blocks",
    Repair "repair" "" "Restore SSA form for names with several definitions",
    AddExit "add-exit" "" "Add one block that every return leads to",
    AddExitEdge "add-exit-edge" "" "Add that block, and an edge to it from the entry",
    Loops "loops" "" "Classify edges and find loops",
    ControlDependence "control-dependence" "" "Find post-dominators and control dependence",
    SparseGraph "sparse-graph" "[NAME]" "Find a variable's sparse evaluation graph",
    Chains "chains" "[NAME]" "Find the factored use and redefinition chains of a variable or array",
}

impl Pass {
    /// The pass that puts this function's variables into SSA form.
    pub fn building_ssa(function: &Function) -> Pass {
        if function.signature().has_slots { Pass::Mem2Reg } else { Pass::Ssa }
    }

    /// How a pipeline spells it.
    pub fn usage(self) -> String {
        if self.parameters().is_empty() {
            self.id().to_owned()
        } else {
            format!("{}({})", self.id(), self.parameters())
        }
    }

    /// Whether it only finds things out, and leaves the program as it is.
    pub fn is_analysis(self) -> bool {
        matches!(self, Pass::Loops | Pass::ControlDependence | Pass::SparseGraph | Pass::Chains)
    }

    pub fn form(self, options: Options) -> Form {
        match (self, options.algorithm) {
            (_, Algorithm::Braun) => Form::Pruned,
            (Pass::Mem2Reg, _) => options.form.unwrap_or(Form::Pruned),
            _ => options.form.unwrap_or_default(),
        }
    }

    /// Runs the pass with no arguments. `Call` gives it some.
    pub fn run(self, function: &mut Function, options: Options, trace: &mut impl Tracer) -> Result<(), Refusal> {
        Call::from(self).run(function, options, trace)
    }

    pub(crate) fn dispatch(
        self,
        function: &mut Function,
        arguments: Arguments,
        options: Options,
        trace: &mut impl Tracer,
    ) -> Result<(), Refusal> {
        self.check_language(function, options)?;
        match self {
            Pass::Ssa if options.algorithm == Algorithm::Braun => braun::construct(function, options, trace),
            Pass::Ssa => ssa::construct(function, self.form(options), options, trace)?,
            Pass::Mem2Reg => mem2reg::run(function, self.form(options), options, trace)?,
            Pass::Spill => spill::run(function, arguments.name(function, 0)?, &arguments.blocks(function, 1)?, trace)?,
            Pass::Repair => braun::repair::run(function, trace)?,
            Pass::AddExit | Pass::AddExitEdge => exit::add(function, self == Pass::AddExitEdge, trace),
            Pass::Loops => loops::run(function, options, trace)?,
            Pass::ControlDependence => control::find(function, trace),
            Pass::SparseGraph | Pass::Chains => {
                chains::run(function, arguments.word(0), self == Pass::SparseGraph, options, trace)?
            }
        }
        Ok(())
    }

    fn check_language(self, function: &Function, options: Options) -> Result<(), Refusal> {
        let (reason, hint) = match (self, function.signature().has_slots) {
            (Pass::Ssa | Pass::Repair, true) => {
                ("the names of LLVM IR are in SSA form already", "its variables are stack slots: use `mem2reg`")
            }
            (Pass::Spill, true) => (
                "a reload would assign its name again, which LLVM IR cannot spell",
                "spill in three-address code or Bril",
            ),
            (Pass::Mem2Reg, false) => {
                ("`mem2reg` promotes the stack slots of LLVM IR, and this is not LLVM IR", "use `ssa`")
            }
            (Pass::Mem2Reg, _) if options.algorithm == Algorithm::Braun => (
                "`mem2reg` places its phis before it renames, which Braun's algorithm does not",
                "choose the algorithm `cytron` or `dj`",
            ),
            _ => return Ok(()),
        };
        Err(Refusal::new(reason, hint))
    }

    /// Checks what this pass promises of its result.
    pub fn verify(self, function: &Function) -> Result<(), Violation> {
        if matches!(self, Pass::Ssa | Pass::Mem2Reg | Pass::Repair) { verify_ssa(function) } else { verify(function) }
    }
}
