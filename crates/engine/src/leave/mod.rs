//! Leaving SSA form: first make it right with copies, and then make it good by removing them.
//!
//! `isolate` gives every phi and every register constraint copies of its own, after which any name can stand for
//! itself. `coalesce` lets two names become one where their values do not interfere. `sequence` writes out the
//! parallel copies that are left. The plan is that of Boissinot et al. 2009, with the copies on the edges.

mod coalesce;
mod event;
mod interference;
mod isolate;
mod prepare;
mod redundant;
pub(crate) mod sequence;

use phiscope_ir::{Block, Function, Inst, Op};

use crate::reshape::Reshaper;
use crate::{Coalesce, Form, Options, Phase, Refusal, Tracer, ssa};

pub use event::{Event, Reason, Site};

pub(crate) fn run(function: &mut Function, options: Options, trace: &mut impl Tracer) -> Result<(), Refusal> {
    if isolate::would_clobber(function) {
        crate::registers::declare(function, trace);
        ssa::construct(function, Form::Pruned, options, trace)?;
    }
    let (values, first_copy) = (interference::values(function), function.inst_count());
    let (last, had_return) = (function.last(), function.terminator(function.last()).is_some());
    trace.tell(Phase::Isolate);
    let reshaper = &mut Reshaper::new(function, trace);
    prepare::prepare(&mut reshaper.editor, options.coalesce == Coalesce::Values);
    let splits = isolate::isolate(reshaper);
    if options.coalesce == Coalesce::Values {
        reshaper.editor.trace.tell(Phase::Coalesce);
        coalesce::coalesce(&mut reshaper.editor, &values, first_copy)?;
        redundant::drop_redundant(&mut reshaper.editor, first_copy);
    }
    reshaper.editor.trace.tell(Phase::Sequence);
    sequence::sequence(&mut reshaper.editor);
    for block in splits.into_iter().rev() {
        if reshaper.editor.body(block).all(|inst| reshaper.editor.inst(inst).op == Op::Jump) {
            reshaper.unsplit(block);
            if !had_return && reshaper.editor.last() == last {
                reshaper.editor.terminator(last).inspect(|&added| reshaper.editor.remove(added));
            }
            reshaper.editor.trace.tell(Event::Unsplit(block));
        }
    }
    Ok(())
}

fn all_insts(function: &Function) -> Vec<Inst> {
    function.blocks().iter().flat_map(|&block: &Block| function.insts(block)).collect()
}
