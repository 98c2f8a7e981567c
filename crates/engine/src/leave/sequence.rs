//! Writing a parallel copy as copies one after another.
//!
//! A name may be overwritten once no copy that is still to come reads it. When that leaves none to overwrite, what
//! remains is cycles. One value of a cycle is then read from a copy of it, which is a temporary if there is no other.

use phiscope_ir::{Block, Editor, Instruction, Op, Operand, Span, Type, Var};
use rustc_hash::FxHashMap;

use super::Event;
use crate::Tracer;
use crate::fresh::FreshNames;

#[derive(Default)]
pub(crate) struct Sequencer {
    fresh: FreshNames,
    /// One for each type or register class.
    temporaries: FxHashMap<Option<Type>, Var>,
}

#[derive(Default)]
struct Source {
    readers: usize,
    /// A name that has been given its value, and whether readers are to take that.
    holder: Option<Var>,
    has_moved: bool,
}

/// Which names are overwritten next: those that nothing reads, those whose value is held elsewhere, or any.
#[derive(Clone, Copy, PartialEq)]
enum Round {
    Free,
    Held,
    Saved,
}

pub(super) fn sequence(editor: &mut Editor<impl Tracer>) {
    let (mut sequencer, mut is_idle) = (Sequencer::default(), true);
    for block in editor.blocks().to_vec() {
        // From the bottom up, so that new instructions do not move those that are still to be looked at.
        for (place, id) in editor.places(block).to_vec().into_iter().enumerate().rev() {
            let inst = editor.inst(id);
            let pairs = || inst.defs.iter().copied().zip(inst.operands.iter().copied());
            let does_nothing = pairs().all(|(def, value)| value == Operand::Name(def));
            if editor.is_removed(id) || !editor.is_copy(inst) || inst.defs.len() == 1 && !does_nothing {
                continue;
            }
            let (pairs, span) = (Vec::from_iter(pairs()), inst.span);
            editor.remove(id);
            editor.trace.tell(if does_nothing { Event::Needless(id) } else { Event::Open(id) });
            sequencer.write(editor, (block, place + 1, span), &pairs, &mut |editor, event| editor.trace.tell(event));
            is_idle = false;
        }
    }
    if is_idle {
        editor.trace.tell(Event::Idle);
    }
}

impl Sequencer {
    pub(crate) fn write<T: Tracer>(
        &mut self,
        editor: &mut Editor<T>,
        (block, mut place, span): (Block, usize, Span),
        pairs: &[(Var, Operand)],
        tell: &mut dyn FnMut(&mut Editor<T>, Event),
    ) {
        let mut pending: FxHashMap<Var, Operand> = pairs.iter().copied().collect();
        pending.retain(|&def, value| *value != Operand::Name(def));
        let mut sources: FxHashMap<Var, Source> = FxHashMap::default();
        pending.values().filter_map(|value| value.name()).for_each(|var| sources.entry(var).or_default().readers += 1);
        let mut copy = |editor: &mut Editor<T>, def: Var, value: Operand| {
            let ty = editor.name(def).ty.filter(|_| editor.signature().is_typed);
            place += 1;
            editor.insert(block, place - 1, Instruction { ty, ..Instruction::new(Op::Copy, &[def], &[value], span) })
        };
        for round in [Round::Free, Round::Held, Round::Saved] {
            for &(first, _) in pairs {
                if !pending.contains_key(&first) {
                    continue;
                }
                match sources.get_mut(&first).filter(|source| source.readers > 0) {
                    Some(source) if round == Round::Free || round == Round::Held && source.holder.is_none() => continue,
                    Some(Source { holder: Some(holder), has_moved, .. }) => {
                        *has_moved = true;
                        tell(editor, Event::Held { block, var: first, holder: *holder });
                    }
                    Some(source) => {
                        let temporary = self.temporary(editor, first);
                        (source.holder, source.has_moved) = (Some(temporary), true);
                        let inst = copy(editor, temporary, Operand::Name(first));
                        tell(editor, Event::Save(inst));
                    }
                    None => {}
                }
                let mut free = Some(first);
                while let Some((def, mut value)) = free.take().and_then(|def| pending.remove_entry(&def)) {
                    if let Some((var, source)) = value.name().and_then(|var| Some((var, sources.get_mut(&var)?))) {
                        source.readers -= 1;
                        free = (source.readers == 0).then_some(var);
                        value = source.holder.filter(|_| source.has_moved).map_or(value, Operand::Name);
                        source.holder = source.holder.or(editor.may_share(def, var).then_some(def));
                    }
                    let inst = copy(editor, def, value);
                    tell(editor, Event::Move(inst));
                }
            }
        }
    }

    fn temporary(&mut self, editor: &mut Editor<impl Tracer>, like: Var) -> Var {
        let ty = editor.name(like).ty;
        *self.temporaries.entry(ty).or_insert_with(|| {
            let stem = editor.class(like).map_or("tmp".to_owned(), |class| format!("tmp_{}", class.name));
            self.fresh.variable(editor, &stem, ty)
        })
    }
}
