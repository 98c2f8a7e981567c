//! Promoting stack slots to SSA values, by the rules of LLVM 19's pass of this name.
//!
//! A slot that is only loaded and stored is a variable: its stores are assignments, its loads are uses, and phis
//! go where they would for any variable. Promoting a slot that holds another's address can free that one, so the
//! pass goes round until nothing is freed.

pub mod fold;
pub mod promote;
pub mod slots;
mod values;

use phiscope_ir::{Editor, Function, Var};

use crate::place::Method;
use crate::sites::Sites;
use crate::ssa::Skeleton;
use crate::{Form, Options, Phase, Refusal, Tracer};
use slots::Slots;
use values::Values;

pub(crate) fn run(
    function: &mut Function,
    form: Form,
    options: Options,
    trace: &mut impl Tracer,
) -> Result<(), Refusal> {
    let skeleton = Skeleton::of(function, options, trace)?;
    let (mut values, mut slots) = (Values::of(function, &skeleton), Slots::of(function));
    values.check_dominance(function)?;
    let method = Method::new(&skeleton, slots.count(), form, options, trace)?;
    let mut editor = Editor::new(function, trace);
    for round in 1.. {
        let verdicts = slots.judge(&editor, &values);
        let chosen = slots.take(&verdicts);
        if round == 1 || !chosen.is_empty() {
            editor.trace.tell(Phase::Slots(round));
            verdicts.into_iter().for_each(|verdict| editor.trace.tell(verdict));
        }
        if chosen.is_empty() {
            break;
        }
        let (sites, first_phi) = (slots::sites(&editor, &skeleton, &chosen), editor.inst_count());
        method.place(&mut editor, &skeleton, &sites, &chosen, form);
        let phis = promote::NewPhis::name(&editor, &skeleton, &sites, first_phi, form, &mut values);
        let only_stores = promote::promote(&mut editor, &skeleton, &chosen, &phis, &mut values, options.walk);
        fold::fold(&mut editor, &phis, &only_stores, &mut values);
    }
    Ok(())
}

/// The slots that can be promoted at once, and where they are stored and loaded.
pub(crate) fn first_round(function: &Function, skeleton: &Skeleton) -> (Sites, Vec<Var>) {
    let mut slots = Slots::of(function);
    let chosen = slots.take(&slots.judge(function, &Values::of(function, skeleton)));
    (slots::sites(function, skeleton, &chosen), chosen)
}
