//! The table of passes. Dispatch, `--help`, the verifier that follows a pass, the page's menus and the tests all read
//! it.
//!
//! A row starts with the pass's parameters, whose kinds are in `parameter`. It says what the pass is for, which code it
//! needs and which it leaves, which languages it refuses, and what runs it. A pass that brings new phases or events lists
//! them last; a later row may use them too. New rows go at the end, because a pass's place in `Pass` is released.
//!
//! `options` lists declarations from `settings`, and `compare` names the function in `rival` that finds what Compare sets
//! beside the pass.

mod exclusions;
mod expand;
pub(super) mod settings;

use phiscope_ir::{Edit, Trace};

use crate::analysis::{control, dataflow, dominators, frontiers, interference, liveness, loops, order};
use crate::base::options::{DominatorMethod, Exit, Form, FrontierMethod, Iteration, Propagation, Unseen, Walk};
use crate::base::refusal::Refusal;
use crate::base::tracer::tracer;
use crate::construct::chains::Goal;
use crate::construct::{braun, chains, mem2reg, place, recognize, registers, rename, ssa, walk};
use crate::optimize::{copies, dce, gvn, licm, prune, rounds, sccp, shortcut};
use crate::pipeline::parameter::{self, Arguments};
use crate::pipeline::purpose::Purpose;
use crate::pipeline::rival;
use crate::pipeline::row::{Code, Job, Role, Row};
use crate::reshape::{connect, duplicate, exit, jumps, merge, reducible, spill, split, unreachable, weights};
use crate::{allocate, destruct, reshape};
use expand::{conversions, optional, passes};
use settings::{
    ALGORITHM, ALLOCATOR, BLOCK_ORDER, CHILDREN, COALESCE, DOMINATORS, FIRST_VERSION, FOLD_COPIES, FORM, FRONTIERS,
    ITERATION, PLACING_ALGORITHM, PROPAGATION, SETS, SLOT_FORM, SSA_INPUT, UNSEEN, WALK, places, places_by_frontiers,
    renames_down_tree, walks_tree,
};

passes! {
    Ssa() {
        id: "ssa", title: "Build SSA", purpose: IntoSsa,
        summary: "SSA construction: give each assignment a name of its own, with phis where values meet",
        role: Transformation, needs: Any, leaves: Ssa, refuses: [LLVM_IS_SSA],
        options: [
            ALGORITHM, FORM.when(places), FOLD_COPIES, FIRST_VERSION, DOMINATORS.when(places),
            FRONTIERS.when(places_by_frontiers), WALK.when(places), CHILDREN.when(renames_down_tree), SSA_INPUT,
        ],
        compare: other_form,
        run: |job| ssa::run(job.function, job.options, job.trace)?,
        phases: {
            /// Looking at a machine's registers.
            Registers = registers::Begin,
            /// The depth-first search.
            Order = order::Begin,
            /// Finding the dominator tree.
            Dominators(method: DominatorMethod) = dominators::Begin,
            /// Finding dominance frontiers.
            Frontiers(method: FrontierMethod) = frontiers::Begin,
            /// Finding where each variable is live.
            Liveness = liveness::Begin,
            /// Placing phis by iterated frontiers, or at every join.
            Place(form: Form) = place::worklist::Begin,
            /// Placing phis on the DJ graph.
            Dj(form: Form) = place::dj::Begin,
            /// Renaming.
            Rename(walk: Walk) = rename::Begin,
            /// Building SSA form by looking up uses.
            Lookup = braun::BeginLookup,
            /// Removing the cycles of phis that only one value enters.
            Cycles = braun::BeginCycles,
            /// Finding that there is nothing to convert.
            Recognize = recognize::Begin,
        },
        events: {
            Registers(registers::Event),
            Order(order::Event),
            Fingers(dominators::fingers::Event),
            Sets(dominators::sets::Event),
            Semi(dominators::semi::Event),
            Runner(frontiers::runner::Event),
            BottomUp(frontiers::bottom_up::Event),
            Liveness(liveness::Event),
            Place(place::Event),
            Worklist(place::worklist::Event),
            Dj(place::dj::Event),
            Walk(walk::Event),
            Rename(rename::Event),
            Braun(braun::Event),
            Recognize(recognize::Kept),
        },
    }
    Mem2Reg() {
        id: "mem2reg", title: "Promote slots", purpose: IntoSsa,
        summary: "Turn the stack slots of LLVM IR into names in SSA form",
        role: Transformation, needs: Any, leaves: Ssa, refuses: [ALL_BUT_LLVM],
        options: [
            PLACING_ALGORITHM, SLOT_FORM, DOMINATORS, FRONTIERS.when(places_by_frontiers), WALK,
            CHILDREN.when(walks_tree),
        ],
        compare: other_form,
        run: |job| mem2reg::run(job.function, job.options, job.trace)?,
        phases: {
            /// Choosing the slots to promote, with the round, counted from 1.
            Slots(round: u32) = mem2reg::slots::Begin,
            /// Replacing loads and stores.
            Promote(walk: Walk) = mem2reg::promote::Begin,
            /// Removing the new phis that choose nothing.
            Fold = mem2reg::fold::Begin,
        },
        events: { Slots(mem2reg::slots::Event), Promote(mem2reg::promote::Event), Fold(mem2reg::fold::Event), },
    }
    Spill(var: NAME, reloads: BLOCKS) {
        id: "spill", title: "Spill a value", purpose: OutOfSsa,
        summary: "Store a value, and reload it in those blocks",
        role: Transformation, needs: Any, leaves: Any, refuses: [LLVM_ASSIGNS_ONCE],
        run: |job| spill::run(job.function, var, &reloads, job.trace)?,
        phases: {
            /// Storing and reloading a value.
            Spill = spill::Begin,
        },
        events: { Spill(spill::Event), },
    }
    Repair() {
        id: "repair", title: "Repair SSA", purpose: IntoSsa,
        summary: "Restore SSA form for names with several definitions",
        role: Transformation, needs: Any, leaves: Ssa, refuses: [LLVM_IS_SSA],
        run: |job| braun::repair::run(job.function, job.trace)?,
        phases: {
            /// Looking up the uses of the names that have several definitions.
            Repair = braun::BeginRepair,
            /// Filling the tentative phis of a repair.
            Tentative = braun::BeginTentative,
            /// Removing the tentative phis that choose nothing.
            Unite = braun::BeginUnite,
        },
    }
    OutOfSsa() {
        id: "out-of-ssa", title: "Leave SSA", purpose: OutOfSsa,
        summary: "SSA destruction: replace the phis with copies, and meet a machine's register constraints",
        role: Transformation, needs: Any, leaves: NoPhis, refuses: [LLVM_HAS_NO_COPIES],
        options: [
            COALESCE,
            // Machine code that still has plain registers is put in SSA form first.
            PLACING_ALGORITHM.rarely(), FOLD_COPIES.rarely(), FIRST_VERSION.rarely(), DOMINATORS.rarely(),
            FRONTIERS.rarely(), WALK.rarely(), CHILDREN.rarely(),
        ],
        compare: other_coalescing,
        run: |job| destruct::run(job.function, job.options, job.trace)?,
        phases: {
            /// Turning phis and register constraints into copies.
            Isolate = destruct::event::BeginIsolate,
            /// Joining names, so that copies go.
            Coalesce = destruct::event::BeginCoalesce,
            /// Writing parallel copies as moves.
            Sequence = destruct::event::BeginSequence,
        },
        events: { Leave(destruct::event::Event), },
    }
    SplitCriticalEdges() {
        id: "split-critical-edges", title: "Split critical edges", purpose: Reshaping,
        summary: "Put a block on each edge that leads from a branch to a join",
        role: Transformation, needs: Any, leaves: Any, refuses: [],
        run: |job| split::critical(job.function, job.trace),
        phases: {
            /// Changing the graph.
            Reshape(kind: reshape::Kind) = reshape::Begin,
        },
        events: { Reshape(reshape::Event), },
    }
    MergeBlocks() {
        id: "merge-blocks", title: "Merge blocks", purpose: Reshaping,
        summary: "Merge each block with its only successor, where nothing else leads there",
        role: Transformation, needs: Any, leaves: Any, refuses: [],
        run: |job| merge::all(job.function, job.trace),
    }
    RemoveUnreachable() {
        id: "remove-unreachable", title: "Remove unreachable blocks", purpose: Reshaping,
        summary: "Remove the blocks that the entry does not reach",
        role: Transformation, needs: Any, leaves: Any, refuses: [],
        run: |job| unreachable::remove(job.function, job.trace)?,
    }
    EliminateJumps() {
        id: "eliminate-jumps", title: "Eliminate jumps", purpose: Reshaping,
        summary: "Move blocks so that jumps become fall-throughs, heaviest edge first",
        role: Transformation, needs: Any, leaves: Any, refuses: [LLVM_NEVER_FALLS],
        run: |job| jumps::eliminate_all(job.function, job.trace),
    }
    InsertJumps() {
        id: "insert-jumps", title: "Insert jumps", purpose: Reshaping,
        summary: "Turn every fall-through into a jump",
        role: Transformation, needs: Any, leaves: Any, refuses: [LLVM_NEVER_FALLS],
        run: |job| jumps::insert_all(job.function, job.trace),
    }
    TailDuplicate(region: REGION) {
        id: "tail-duplicate", title: "Duplicate tails", purpose: Reshaping,
        summary: "Copy blocks until each loop has one entry, or until a given region has",
        role: Transformation, needs: Any, leaves: Any, refuses: [LLVM_TYPES_UNREAD],
        run: |job| match region {
            Some((root, edges)) => duplicate::region(job.function, root, &edges, job.trace)?,
            None => reducible::run(job.function, job.trace)?,
        },
    }
    SplitEdge(edge: EDGE, jumps: JUMP) {
        id: "split-edge", title: "Split an edge", purpose: Reshaping,
        summary: "Put a block on one edge; a block's arms count from 0",
        role: Transformation, needs: Any, leaves: Any, refuses: [],
        run: |job| split::one(job.function, edge, jumps, job.trace)?,
    }
    MergeBlock(block: BLOCK) {
        id: "merge-block", title: "Merge two blocks", purpose: Reshaping,
        summary: "Merge one block with its only successor",
        role: Transformation, needs: Any, leaves: Any, refuses: [],
        run: |job| merge::one(job.function, block, job.trace)?,
    }
    EliminateJump(block: BLOCK) {
        id: "eliminate-jump", title: "Eliminate a jump", purpose: Reshaping,
        summary: "Turn one block's jump into a fall-through",
        role: Transformation, needs: Any, leaves: Any, refuses: [LLVM_NEVER_FALLS],
        run: |job| jumps::eliminate_one(job.function, block, job.trace)?,
    }
    InsertJump(block: BLOCK) {
        id: "insert-jump", title: "Insert a jump", purpose: Reshaping,
        summary: "Turn one block's fall-through into a jump",
        role: Transformation, needs: Any, leaves: Any, refuses: [LLVM_NEVER_FALLS],
        run: |job| jumps::insert_one(job.function, block, job.trace)?,
    }
    Retarget(edge: EDGE, to: TARGET) {
        id: "retarget", title: "Lead an edge elsewhere", purpose: Reshaping,
        summary: "Lead an edge to another block",
        role: Transformation, needs: Any, leaves: Any, refuses: [LLVM_TYPES_UNREAD],
        run: |job| connect::retarget(job.function, edge, to, job.trace)?,
    }
    AddEdge(from: BLOCK, to: OPTIONAL_TARGET) {
        id: "add-edge", title: "Add an edge", purpose: Reshaping,
        summary: "Add an edge, to a new block if no target is given",
        role: Transformation, needs: Any, leaves: Any, refuses: [LLVM_TYPES_UNREAD, BRIL_HAS_NO_BRANCH],
        run: |job| connect::add_edge(job.function, from, to, job.trace)?,
    }
    Weigh(inputs: INPUTS) {
        id: "weigh", title: "Weigh edges", purpose: Reshaping,
        summary: "Run the program, and weigh each edge by how often it is taken",
        role: Transformation, needs: Any, leaves: Any, refuses: [LLVM_IS_NOT_RUN],
        run: |job| weights::weigh(job.function, job.program, &inputs, job.trace)?,
    }
    AddExit() {
        id: "add-exit", title: "Add an exit", purpose: Reshaping,
        summary: "Add one block that every return leads to",
        role: Transformation, needs: Any, leaves: Any, refuses: [],
        run: |job| exit::add(job.function, Exit::Block, job.trace),
        phases: {
            /// Adding an exit.
            Exit = exit::Begin,
        },
        events: { Exit(exit::Event), },
    }
    AddExitEdge() {
        id: "add-exit-edge", title: "Add an exit and its edge", purpose: Reshaping,
        summary: "Add one block that every return leads to, and an edge to it from the entry",
        role: Transformation, needs: Any, leaves: Any, refuses: [],
        run: |job| exit::add(job.function, Exit::Edge, job.trace),
    }
    Loops() {
        id: "loops", title: "Find loops", purpose: Loops,
        summary: "Classify the edges, and find the loops and how they nest",
        role: Analysis, needs: Any, leaves: Any, refuses: [],
        options: [DOMINATORS],
        run: |job| loops::run(job.function, job.options, job.trace)?,
        phases: {
            /// Classifying edges and finding loops.
            Loops = loops::Begin,
        },
        events: { Loops(loops::Event), },
    }
    ControlDependence() {
        id: "control-dependence", title: "Control dependence", purpose: Dependences,
        summary: "Find the post-dominators, and the branches that decide whether each block runs",
        role: Analysis, needs: Any, leaves: Any, refuses: [],
        run: |job| control::find(job.function, job.trace)?,
        phases: {
            /// Finding the post-dominator tree.
            PostDominators = control::BeginPostDominators,
            /// Finding the branches that decide whether each block runs.
            Dependence = control::BeginDependence,
        },
        events: { Control(control::Event), },
    }
    SparseGraph(subject: VARIABLE) {
        id: "sparse-graph", title: "Sparse graph", purpose: Dependences,
        summary: "Keep only the blocks that matter to one variable: its sparse evaluation graph",
        role: Analysis, needs: Any, leaves: Any, refuses: [],
        options: [DOMINATORS, FRONTIERS, WALK, CHILDREN.when(walks_tree)],
        run: |job| chains::run(job.function, subject.as_deref(), Goal::SparseGraph, job.options, job.trace)?,
        phases: {
            /// Listing what each instruction does to a variable or an array.
            Accesses {
                /// Whether it is for the sparse graph, and not for factored chains.
                sparse: bool,
            } = chains::BeginAccesses,
            /// Linking each access to the write that reaches it.
            Link {
                /// Whether it is for the sparse graph, and not for factored chains.
                sparse: bool,
                /// The order in which blocks are visited.
                walk: Walk,
            } = chains::BeginLink,
        },
        events: { Chains(chains::Event), Scaffolding(chains::Scaffolding), },
    }
    Chains(subject: SUBJECT) {
        id: "chains", title: "Factored chains", purpose: Dependences,
        summary: "Find the factored use and redefinition chains of a variable or array",
        role: Analysis, needs: Any, leaves: Any, refuses: [],
        options: [DOMINATORS, FRONTIERS, WALK, CHILDREN.when(walks_tree)],
        run: |job| chains::run(job.function, subject.as_deref(), Goal::FactoredChains, job.options, job.trace)?,
    }
    Sccp() {
        id: "sccp", title: "Find constants", purpose: Optimizing,
        summary: "Constant propagation: fold constants and branches, and remove the blocks that no run reaches",
        role: Optimization, needs: Ssa, leaves: Ssa, refuses: [],
        options: [PROPAGATION, UNSEEN],
        compare: other_propagation,
        run: |job| sccp::run(job.function, job.options, job.trace)?,
        phases: {
            /// Finding the constants, and the edges that a run can take.
            Constants {
                /// Whether branches are taken into account.
                propagation: Propagation,
                /// How the lattice is spelled.
                unseen: Unseen,
            } = sccp::Begin,
            /// Putting the constants into the code.
            Substitute = sccp::rewrite::Begin,
        },
        events: { Constants(sccp::Event), Substitute(sccp::rewrite::Event), Prune(prune::Event), },
    }
    PropagateCopies() {
        id: "propagate-copies", title: "Propagate copies", purpose: Optimizing,
        summary: "Copy propagation: make the uses of a copy, or of a phi with one value, read its source",
        role: Optimization, needs: Ssa, leaves: Ssa, refuses: [],
        run: |job| copies::run(job.function, job.trace)?,
        phases: {
            /// Forwarding copies, and phis with one value.
            Copies = copies::Begin,
        },
        events: { Copies(copies::Event), },
    }
    Dce(removes_loops: LOOPS) {
        id: "dce", title: "Remove dead code", purpose: Optimizing,
        summary: "Dead code elimination: remove what no effect depends on, and on request useless `loops`",
        role: Optimization, needs: Ssa, leaves: Ssa, refuses: [],
        compare: other_sweep,
        run: |job| dce::run(job.function, removes_loops, job.trace)?,
        phases: {
            /// Marking what the effects depend on.
            Mark = dce::Begin,
            /// Removing all else.
            Sweep = dce::sweep::Begin,
        },
        events: { Mark(dce::Event), Sweep(dce::sweep::Event), },
    }
    Gvn() {
        id: "gvn", title: "Reuse values", purpose: Optimizing,
        summary: "Global value numbering: compute no common subexpression twice",
        role: Optimization, needs: Ssa, leaves: Ssa, refuses: [],
        run: |job| gvn::run(job.function, job.trace)?,
        phases: {
            /// Value numbering.
            Values = gvn::Begin,
        },
        events: { Values(gvn::Event), },
    }
    Licm() {
        id: "licm", title: "Hoist from loops", purpose: Loops,
        summary: "Loop-invariant code motion: move what is the same in every turn to the preheader",
        role: Optimization, needs: Ssa, leaves: Ssa, refuses: [],
        run: |job| licm::run(job.function, job.trace)?,
        phases: {
            /// Finding the instructions that can leave their loops.
            Invariants = licm::Begin,
            /// Making preheaders, and moving them there.
            Hoist = licm::hoist::Begin,
        },
        events: { Invariants(licm::Event), Hoist(licm::hoist::Event), },
    }
    Optimize() {
        id: "optimize", title: "Optimize", purpose: Optimizing,
        summary: "Run the optimizations and tidy the graph, in rounds until nothing changes",
        role: Optimization, needs: Ssa, leaves: Ssa, refuses: [],
        options: [PROPAGATION, UNSEEN],
        compare: other_propagation,
        run: |job| rounds::run(job.function, job.options, job.trace)?,
        phases: {
            /// Leading edges past the blocks that are empty.
            Shortcut = shortcut::Begin,
            /// The end of the rounds.
            Settled = rounds::Begin,
        },
        events: { Shortcut(shortcut::Event), Settled(rounds::Settled), },
    }
    Dataflow(problem: PROBLEM) {
        id: "dataflow", title: "Dataflow", purpose: Dependences,
        summary: "Find `reaching` definitions, `live` variables, `available` expressions or `constants` by iteration",
        role: Analysis, needs: Any, leaves: Any, refuses: [],
        options: [ITERATION, BLOCK_ORDER, SETS],
        compare: other_solver,
        run: |job| dataflow::run(job.function, problem, job.options, job.trace)?,
        phases: {
            /// Solving a dataflow problem.
            Dataflow {
                /// The problem.
                problem: dataflow::Problem,
                /// How the next block is chosen.
                iteration: Iteration,
            } = dataflow::Begin,
        },
        events: { Dataflow(dataflow::Event), },
    }
    DefUse() {
        id: "def-use", title: "Def-use chains", purpose: Dependences,
        summary: "Link each definition to each use that it reaches, and count the links",
        role: Analysis, needs: Any, leaves: Any, refuses: [],
        run: |job| dataflow::chains::run(job.function, job.trace)?,
        phases: {
            /// Linking definitions to uses.
            DefUse = dataflow::chains::Begin,
        },
        events: { DefUse(dataflow::chains::Link), },
    }
    Interference() {
        id: "interference", title: "Live ranges", purpose: OutOfSsa,
        summary: "Find the live ranges, the pressure at each line and the interference graph",
        role: Analysis, needs: Any, leaves: Any, refuses: [],
        run: |job| interference::run(job.function, job.trace)?,
        phases: {
            /// Finding live ranges, and which of them interfere.
            Ranges = interference::Begin,
        },
        events: { Ranges(interference::Event), },
    }
    Allocate(registers: REGISTERS) {
        id: "allocate", title: "Allocate registers", purpose: OutOfSsa,
        summary: "Register allocation: leave SSA form in K registers, and spill what does not fit",
        role: Transformation, needs: Ssa if allocates_on_ssa,
        leaves: NoPhis, refuses: [LLVM_HAS_NO_REGISTERS, BRIL_HAS_NO_REGISTERS],
        options: [
            ALLOCATOR,
            // Chaitin and Briggs's allocator leaves SSA form first, as `out-of-ssa` does.
            PLACING_ALGORITHM.rarely(), FOLD_COPIES.rarely(), FIRST_VERSION.rarely(), DOMINATORS.rarely(),
            FRONTIERS.rarely(), WALK.rarely(), CHILDREN.rarely(),
        ],
        compare: other_allocator,
        run: |job| allocate::run(job.function, registers, job.options, job.trace)?,
        phases: {
            /// Lowering the pressure to that many registers.
            Evict(registers: u32) = allocate::BeginSpill,
            /// Colouring down the dominator tree.
            Colour = allocate::BeginColour,
            /// Colouring with a stack, in that many registers.
            Stack(registers: u32) = allocate::BeginStack,
            /// Writing registers into the code.
            Assign = allocate::BeginAssign,
        },
        events: { Allocate(allocate::Event), },
    }
}
