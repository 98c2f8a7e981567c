//! Putting a function back into SSA form after some of its names have gained definitions, as a spill or a copied
//! block gives them. Only those names are looked up, so the work follows the damage.
//!
//! `Builder::replaced` is a union-find forest: a redundant phi joins the set of its one value, whose root names it.

use cranelift_entity::{EntityRef, SecondaryMap};
use phiscope_ir::{Block, Editor, Function, Inst, Var};

use super::{Builder, Event};
use crate::flow::FlowGraph;
use crate::order::Order;
use crate::unassigned::missed;
use crate::versions::Versions;
use crate::{Phase, Refusal, Tracer};

pub(crate) fn run(function: &mut Function, trace: &mut impl Tracer) -> Result<(), Refusal> {
    let counts = function.definition_counts();
    if let Some(found) = missed(function, 1, &|var| counts[var] > 0, false).pop() {
        let (name, path) = (function.spelling(found.var), found.route(function));
        let reason = format!("the path {path} reaches this use of `{name}` and passes no definition of it");
        let hint = "assign it on that path too, or use `ssa`, which lets a value be missing";
        return Err(Refusal { reason, hint: hint.into(), span: function.inst(found.reader).span });
    }
    let graph = &FlowGraph::of(function);
    let order = &Order::find(graph, trace);
    trace.tell(Phase::Repair);
    let mut several: SecondaryMap<Var, bool> = SecondaryMap::new();
    for (var, &definitions) in counts.iter().filter(|&(var, &count)| count > 1 && !function.keeps_name(var)) {
        several[var] = true;
        trace.tell(Event::Several { var, definitions });
    }
    if !several.is_empty() {
        let mut builder = Builder::new(Editor::new(function, trace), graph, order);
        (builder.only, builder.versions) = (Some(several), Versions::among_others(&builder.editor));
        builder.fill_all();

        builder.editor.trace.tell(Phase::Tentative);
        let waiting: Vec<Block> =
            order.reverse_postorder().filter(|&block| !builder.blocks[block].incomplete.is_empty()).collect();
        waiting.into_iter().for_each(|block| builder.seal(block));

        builder.editor.trace.tell(Phase::Unite);
        (builder.first_phi..builder.editor.inst_count()).for_each(|phi| builder.remove_if_trivial(Inst::new(phi)));
        builder.remove_cycles();
    }
    Ok(())
}
