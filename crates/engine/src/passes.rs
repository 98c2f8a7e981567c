//! The table of passes, which feeds the page, `--passes` and the tests.

use phiscope_ir::{Function, Violation, verify, verify_out_of_ssa, verify_ssa};

use crate::call::Arguments;
use crate::options::choices;
use crate::reshape::Reshaper;
use crate::{
    Algorithm, Call, Form, Options, Refusal, Tracer, braun, chains, control, exit, leave, loops, mem2reg, registers,
    spill, ssa,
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
    OutOfSsa "out-of-ssa" "" "Leave SSA form, and meet a machine's register constraints",
    SplitCriticalEdges "split-critical-edges" "" "Put a block on each edge from a split to a merge",
    MergeBlocks "merge-blocks" "" "Merge each block with its only successor where it can be, heaviest edge first",
    RemoveUnreachable "remove-unreachable" "" "Remove the blocks that the entry does not reach",
    EliminateJumps "eliminate-jumps" "" "Move blocks so that jumps become fall-throughs, heaviest edge first",
    InsertJumps "insert-jumps" "" "Turn every fall-through into a jump",
    TailDuplicate "tail-duplicate" "[ROOT,BLOCK,ARM…]" "Copy a region's blocks for its side entries; with no region, make the graph reducible",
    SplitEdge "split-edge" "BLOCK,ARM[,jump]" "Put a block on one edge; a block's arms count from 0",
    MergeBlock "merge-block" "BLOCK" "Merge one block with its only successor",
    EliminateJump "eliminate-jump" "BLOCK" "Turn one block's jump into a fall-through",
    InsertJump "insert-jump" "BLOCK" "Turn one block's fall-through into a jump",
    Retarget "retarget" "BLOCK,ARM,TARGET" "Lead an edge to another block",
    AddEdge "add-edge" "BLOCK[,TARGET]" "Add an edge, to a new block if no target is given",
    Weigh "weigh" "[ARGUMENT…]" "Run the program, and weigh each edge by how often it is taken",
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
        program: &[Function],
        arguments: Arguments,
        options: Options,
        trace: &mut impl Tracer,
    ) -> Result<(), Refusal> {
        self.check_language(function, options)?;
        if self == Pass::Ssa {
            registers::declare(function, trace);
        }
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
            Pass::OutOfSsa => leave::run(function, options, trace)?,
            _ => self.reshape(function, program, arguments, trace)?,
        }
        Ok(())
    }

    fn reshape(
        self,
        function: &mut Function,
        program: &[Function],
        arguments: Arguments,
        trace: &mut impl Tracer,
    ) -> Result<(), Refusal> {
        let repairs = matches!(self, Pass::TailDuplicate | Pass::Retarget | Pass::AddEdge) && ssa::is_in_ssa(function);
        let reshaper = &mut Reshaper::new(function, trace);
        let block = |reshaper: &Reshaper<_>, index| arguments.block(&reshaper.editor, index);
        let edge = |reshaper: &Reshaper<_>, index| arguments.edge(&reshaper.editor, index);
        match self {
            Pass::SplitCriticalEdges => reshaper.split_critical(),
            Pass::SplitEdge => reshaper.split_one(edge(reshaper, 0)?, arguments.flag(2, "jump")?)?,
            Pass::MergeBlocks => reshaper.merge_all(),
            Pass::MergeBlock => reshaper.merge_one(block(reshaper, 0)?)?,
            Pass::RemoveUnreachable => reshaper.remove_unreachable()?,
            Pass::EliminateJumps => reshaper.eliminate_jumps(),
            Pass::EliminateJump => reshaper.eliminate_jump(block(reshaper, 0)?)?,
            Pass::InsertJumps => reshaper.insert_jumps(),
            Pass::InsertJump => reshaper.insert_jump(block(reshaper, 0)?)?,
            Pass::Retarget => reshaper.retarget(edge(reshaper, 0)?, block(reshaper, 2)?, repairs)?,
            Pass::AddEdge => {
                let to = arguments.word(1).map(|_| block(reshaper, 1)).transpose()?;
                reshaper.add_edge(block(reshaper, 0)?, to, repairs)?
            }
            Pass::TailDuplicate if arguments.all().is_empty() => reshaper.make_reducible()?,
            Pass::TailDuplicate => {
                let edges: Result<Vec<_>, _> =
                    (1..arguments.all().len()).step_by(2).map(|index| edge(reshaper, index)).collect();
                reshaper.duplicate_region(block(reshaper, 0)?, &edges?)?
            }
            _ => reshaper.weigh(program, arguments.all())?,
        }
        if repairs && function.definition_counts().iter().any(|(var, &count)| count > 1 && !function.keeps_name(var)) {
            braun::repair::run(function, trace)?;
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
            (Pass::OutOfSsa, true) => {
                ("LLVM IR has no copies, so it cannot leave SSA form", "try three-address code or Bril")
            }
            (Pass::EliminateJumps | Pass::EliminateJump | Pass::InsertJumps | Pass::InsertJump, true) => {
                ("LLVM IR has no fall-through: every block names its successors", "try three-address code or Bril")
            }
            (Pass::TailDuplicate | Pass::Retarget | Pass::AddEdge, true) => (
                "this edit needs new phis for values whose types are not read from LLVM IR",
                "try three-address code or Bril",
            ),
            (Pass::Weigh, true) => ("running LLVM IR is not offered", "try three-address code or Bril"),
            (Pass::AddEdge, _) if function.signature().is_typed => {
                ("Bril has no `branch` to any of several blocks", "draw on three-address code or an edge list")
            }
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
        match self {
            Pass::Ssa | Pass::Mem2Reg | Pass::Repair => verify_ssa(function),
            Pass::OutOfSsa => verify_out_of_ssa(function),
            _ => verify(function),
        }
    }
}
