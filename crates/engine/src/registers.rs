//! What a machine's program needs before it is renamed: an instruction that defines the registers that are live on entry.

use phiscope_ir::{Editor, Function, Inst, Instruction, Op, Silent, Span, Var};
use rustc_hash::FxHashSet;

use crate::flow::FlowGraph;
use crate::liveness::Liveness;
use crate::order::Order;
use crate::sites::Sites;
use crate::{Phase, Tracer};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// The first instruction with its opcode.
    Roles(Inst),
    Pinned(Inst),
    /// The first mention of a register that keeps its name.
    Kept(Inst, Var),
    LiveIn(Inst),
    LiveOut(Inst),
}

pub(crate) fn declare(function: &mut Function, trace: &mut impl Tracer) {
    if function.signature().machine.is_none() {
        return;
    }
    trace.tell(Phase::Registers);
    let (mut opcodes, mut kept) = (FxHashSet::default(), FxHashSet::default());
    for id in function.blocks().iter().flat_map(|&block| function.body(block)) {
        let inst = function.inst(id);
        match inst.op {
            Op::Machine(opcode, _) if opcodes.insert(opcode) => trace.tell(Event::Roles(id)),
            Op::LiveOut if !inst.text.is_empty() => trace.tell(Event::LiveOut(id)),
            _ => {}
        }
        let names = inst.defs.iter().copied().chain(inst.uses().map(|(_, var)| var));
        names
            .filter(|&var| function.keeps_name(var) && kept.insert(var))
            .for_each(|var| trace.tell(Event::Kept(id, var)));
        if function.is_pinned(inst) {
            trace.tell(Event::Pinned(id));
        }
    }
    let graph = FlowGraph::of(function);
    let order = Order::find(&graph, &mut Silent);
    let (sites, signature) = (Sites::of_names(function, &order), function.signature());
    let mut liveness = Liveness::new(&graph, &order, &sites);
    let renamed = signature
        .registers
        .iter()
        .copied()
        .filter(|&var| !function.keeps_name(var) && !signature.params.contains(&var));
    let live: Vec<Var> = renamed.filter(|&var| liveness.walk(var, &mut Silent).contains(graph.entry())).collect();
    if !live.is_empty() {
        let inst = Editor::new(function, trace).insert(
            graph.entry(),
            0,
            Instruction::new(Op::LiveIn, &live, &[], Span::default()),
        );
        trace.tell(Event::LiveIn(inst));
    }
}
