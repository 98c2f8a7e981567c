//! What the instructions of a function do to one subject: a variable, an array, a stack slot or the heap.

use cranelift_entity::SecondaryMap;
use phiscope_ir::{Effect, Function, Instruction, Op, Operand, Primitive, Var};

const HEAP: &str = "memory";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Access {
    Read,
    /// A write that replaces the whole value.
    Kill,
    /// A write that may leave some of the old value, as one to an array element does.
    MayWrite,
}

#[derive(Clone, Copy)]
pub(super) enum Subject<'a> {
    Variable(Var),
    Slot(Var),
    Array(&'a str),
    Heap,
}

impl<'a> Subject<'a> {
    pub(super) fn named(function: &Function, name: &'a str) -> Option<Subject<'a>> {
        all(function, false)
            .into_iter()
            .find(|(other, _)| other == name)
            .map(|(_, subject)| subject.unwrap_or(Subject::Array(name)))
    }

    /// Whether the instruction reads the subject, and how it writes it. A phi's operands belong to its edges.
    pub(super) fn accesses(self, function: &Function, inst: Instruction) -> [Option<Access>; 2] {
        let mentions = |var| inst.operands.contains(&Operand::Name(var));
        let (reads, kills, may_write) = match (self, inst.op) {
            (Subject::Variable(var), op) => (op != Op::Phi && mentions(var), inst.defs.contains(&var), false),
            (Subject::Slot(var), Op::Foreign(Effect::Load)) => (mentions(var), false, false),
            (Subject::Slot(var), Op::Foreign(Effect::Store)) if inst.operands[1] == Operand::Name(var) => {
                (false, true, false)
            }
            (Subject::Slot(_), Op::Phi | Op::Foreign(Effect::Declare | Effect::Debug | Effect::Lifetime)) => {
                (false, false, false)
            }
            (Subject::Slot(var), _) => (false, false, mentions(var)),
            (Subject::Array(name), Op::ReadArray) => (function.text(inst.text) == name, false, false),
            (Subject::Array(name), Op::WriteArray) => (false, false, function.text(inst.text) == name),
            (Subject::Heap, Op::Primitive(op)) => {
                (op == Primitive::Load, false, matches!(op, Primitive::Store | Primitive::Free))
            }
            (_, op) => (false, false, op == Op::Call),
        };
        [reads.then_some(Access::Read), kills.then_some(Access::Kill).or(may_write.then_some(Access::MayWrite))]
    }
}

/// Each subject's name, and the subject unless it is an array. The variables with most definitions come first,
/// and memory comes before or after them.
fn all(function: &Function, memory_first: bool) -> Vec<(String, Option<Subject<'static>>)> {
    let (mut memory, mut weights) = (Vec::new(), function.definition_counts());
    let (mut seen, mut is_slot) = (rustc_hash::FxHashSet::default(), SecondaryMap::<Var, bool>::new());
    for inst in function.blocks().iter().flat_map(|&block| function.body(block)).map(|inst| function.inst(inst)) {
        match (inst.op, inst.operands) {
            (Op::ReadArray | Op::WriteArray, _) if seen.insert(function.text(inst.text)) => {
                memory.push((function.text(inst.text).to_owned(), None))
            }
            (Op::Primitive(Primitive::Store), _) if seen.insert(HEAP) => {
                memory.push((HEAP.to_owned(), Some(Subject::Heap)))
            }
            (Op::Foreign(Effect::Alloca), _) => is_slot[inst.defs[0]] = true,
            (Op::Foreign(Effect::Store), &[_, Operand::Name(slot)]) => weights[slot] += 1,
            _ => {}
        }
    }
    let has_slots = function.signature().has_slots;
    let mut variables: Vec<Var> =
        function.names().filter(|&var| weights[var] > 0 && is_slot[var] == has_slots).collect();
    variables.sort_by_key(|&var| std::cmp::Reverse(weights[var]));
    let subject = |var| Some(if has_slots { Subject::Slot(var) } else { Subject::Variable(var) });
    let variables: Vec<_> =
        variables.into_iter().map(|var| (function.spelling(var).to_string(), subject(var))).collect();
    if memory_first { [memory, variables] } else { [variables, memory] }.concat()
}

/// The names that `sparse-graph`, or else `chains`, can be about. The first is taken if none is given.
pub fn subjects(function: &Function, sparse: bool) -> Vec<String> {
    all(function, !sparse).into_iter().map(|(name, _)| name).collect()
}
