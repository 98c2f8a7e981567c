//! Spilling a value: a store after its definition, and reloads where they are asked for. Each reload is another
//! definition of the same name, which gives `repair` its work.

use cranelift_entity::SecondaryMap;
use phiscope_ir::{Block, Editor, Function, Inst, Instruction, Op, Operand, Primitive, SPILL_AREA, Span, Var};

use crate::fresh::FreshNames;
use crate::{Dominance, Phase, Refusal, Tracer};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    Store { inst: Inst, var: Var },
    Reload { inst: Inst, var: Var },
}

pub(crate) fn run(
    function: &mut Function,
    var: Var,
    reloads: &[Block],
    trace: &mut impl Tracer,
) -> Result<(), Refusal> {
    let (home, place) = check(function, var, reloads)?;
    trace.tell(Phase::Spill);
    let (editor, value) = (&mut Editor::new(function, trace), Operand::Name(var));
    let (ty, is_typed) = (editor.name(var).ty, editor.signature().is_typed);
    // A cell takes two instructions at the top of the entry.
    let place = if is_typed && home == editor.entry() { place + 2 } else { place };
    let (address, text) = match is_typed {
        true => (allocate(editor, var), Default::default()),
        false => (next_element(editor), editor.add_text(SPILL_AREA)),
    };
    let (write, read) = if is_typed {
        (Op::Primitive(Primitive::Store), Op::Primitive(Primitive::Load))
    } else {
        (Op::WriteArray, Op::ReadArray)
    };
    let inst = editor.insert(
        home,
        place,
        Instruction { text, ..Instruction::new(write, &[], &[address, value], Span::default()) },
    );
    editor.trace.tell(Event::Store { inst, var });
    for &block in reloads {
        let (defs, operands) = ([var], [address]);
        let reload = Instruction {
            text,
            ty: ty.filter(|_| is_typed),
            ..Instruction::new(read, &defs, &operands, Span::default())
        };
        let inst = editor.insert(block, if block == home { place + 1 } else { 0 }, reload);
        editor.trace.tell(Event::Reload { inst, var });
    }
    Ok(())
}

/// The block and the place just after the value's one definition.
fn check(function: &Function, var: Var, reloads: &[Block]) -> Result<(Block, usize), Refusal> {
    let name = function.spelling(var);
    let insts = function.blocks().iter().flat_map(|&block| function.insts(block));
    let mut definitions: Vec<Option<Inst>> =
        insts.filter(|&inst| function.inst(inst).defs.contains(&var)).map(Some).collect();
    definitions.extend(function.signature().params.contains(&var).then_some(None));
    let [definition] = definitions[..] else {
        let reason = format!("a spill is for a value with one definition, and `{name}` has {}", definitions.len());
        return Err(Refusal::new(reason, "run `ssa` or `repair` first, and spill one of the versions"));
    };
    Refusal::unless(
        definition.is_none_or(|inst| !function.inst(inst).op.is_terminator()),
        "spill a value that is defined earlier",
        || format!("`{name}` is defined by the last instruction of its block, so no store can follow"),
    )?;
    Refusal::unless(
        !function.signature().is_typed || !may_be_missing(function, var),
        "spill a value that every path assigns",
        || format!("`{name}` is undefined on some path, and storing it there would stop the run"),
    )?;
    Refusal::unless(!function.is_pseudo(var) && !function.keeps_name(var), "spill another value", || {
        format!("`{name}` is a pseudo, dedicated or volatile register, which has no value of its own to reload")
    })?;
    let (home, dominance) =
        (definition.map_or(function.entry(), |inst| function.block_of(inst)), Dominance::of(function));
    for &block in reloads {
        let label = function.block_name(block);
        Refusal::unless(
            dominance.dominates(home, block),
            "reload it in a block that its definition dominates",
            || {
                format!(
                    "control can reach `{label}` without passing the store of `{name}`, so a reload there would find nothing"
                )
            },
        )?;
        Refusal::unless(block == home || !function.block(block).added, "reload it in another block", || {
            format!("no run enters `{label}`")
        })?;
    }
    Ok((home, function.places(home).iter().position(|&inst| Some(inst) == definition).map_or(0, |place| place + 1)))
}

/// Whether phis and copies can bring `var` a value that nothing has assigned.
fn may_be_missing(function: &Function, var: Var) -> bool {
    let mut sources: SecondaryMap<Var, &[Operand]> = SecondaryMap::with_default(&[Operand::Undef]);
    function.signature().params.iter().for_each(|&param| sources[param] = &[]);
    for inst in function.blocks().iter().flat_map(|&block| function.insts(block)).map(|inst| function.inst(inst)) {
        let passed = if matches!(inst.op, Op::Phi | Op::Copy) { inst.operands } else { &[] };
        inst.defs.iter().for_each(|&def| sources[def] = passed);
    }
    let mut work = vec![Operand::Name(var)];
    while let Some(operand) = work.pop() {
        match operand {
            Operand::Name(var) => work.extend(std::mem::take(&mut sources[var])),
            Operand::Undef => return true,
            _ => {}
        }
    }
    false
}

/// The first element of the spill area above those that are written already.
fn next_element(function: &Function) -> Operand {
    let insts = function.blocks().iter().flat_map(|&block| function.body(block)).map(|inst| function.inst(inst));
    let above = |inst: Instruction| match (inst.op, inst.operands) {
        (Op::WriteArray, &[Operand::Int(index), _]) if function.text(inst.text) == SPILL_AREA => {
            Some(index.wrapping_add(1))
        }
        _ => None,
    };
    Operand::Int(insts.filter_map(above).max().unwrap_or(0))
}

/// A typed language has no arrays, so the value gets a cell of the heap, from the entry to every return.
fn allocate(editor: &mut Editor<impl Tracer>, var: Var) -> Operand {
    let pointer = format!("ptr<{}>", editor.name(var).ty.map_or("int", |ty| editor.type_name(ty)));
    let ([int, pointer], mut fresh) = (["int", &pointer].map(|ty| Some(editor.add_type(ty))), FreshNames::default());
    let (one, cell) = (fresh.variable(editor, "one", int), fresh.variable(editor, SPILL_AREA, pointer));
    let (entry, nowhere) = (editor.entry(), Span::default());
    editor.insert(entry, 0, Instruction { ty: int, ..Instruction::new(Op::Copy, &[one], &[Operand::Int(1)], nowhere) });
    editor.insert(
        entry,
        1,
        Instruction {
            ty: pointer,
            ..Instruction::new(Op::Primitive(Primitive::Alloc), &[cell], &[Operand::Name(one)], nowhere)
        },
    );
    for block in editor.blocks().to_vec() {
        if editor.is_exit(block) {
            editor
                .append(block, Instruction::new(Op::Primitive(Primitive::Free), &[], &[Operand::Name(cell)], nowhere));
        }
    }
    Operand::Name(cell)
}
