//! Bril, as text and as JSON. Both are read into one plain form, and printed from it.

mod json;
mod lower;
mod raise;
mod text;

use std::borrow::Cow;

use phiscope_ir::{Function, Instruction, Op, Operand, Span};

use crate::Notation;
use crate::comments::{write_comments, write_line};
use crate::graph::Word;
use crate::token::Writer;
pub(crate) use json::{print as print_json, read as read_json};
pub(crate) use text::read as read_text;

/// A function as Bril spells it.
#[derive(Default)]
struct Listing<'s> {
    name: Cow<'s, str>,
    params: Vec<(Word<'s>, Option<Cow<'s, str>>)>,
    returns: Option<Cow<'s, str>>,
    span: Span,
    lines: Vec<Line<'s>>,
}

/// A label, an instruction, or only the comment of one that is gone.
#[derive(Default)]
struct Line<'s> {
    label: Option<Cow<'s, str>>,
    op: Cow<'s, str>,
    dest: Option<Cow<'s, str>>,
    ty: Option<Cow<'s, str>>,
    args: Vec<Cow<'s, str>>,
    funcs: Vec<Cow<'s, str>>,
    labels: Vec<Cow<'s, str>>,
    value: Option<Operand>,
    span: Span,
    comment: &'s str,
}

const ESCAPES: [(char, char); 8] =
    [('0', '\0'), ('a', '\x07'), ('b', '\x08'), ('t', '\t'), ('n', '\n'), ('v', '\x0b'), ('f', '\x0c'), ('r', '\r')];

/// The character that stands between the quotes of a literal. Bril's escapes are C's.
pub(crate) fn unescape(inner: &str) -> char {
    let last = inner.chars().next_back().unwrap_or_default();
    let escaped = ESCAPES.iter().find(|&&(letter, _)| letter == last && inner.starts_with('\\'));
    escaped.map_or(last, |&(_, character)| character)
}

pub(crate) fn char_literal(character: char) -> String {
    match ESCAPES.iter().find(|&&(_, escaped)| escaped == character) {
        Some((letter, _)) => format!("'\\{letter}'"),
        None => format!("'{character}'"),
    }
}

fn opcode(inst: Instruction) -> &'static str {
    match (inst.op, inst.operands) {
        (Op::Copy, [Operand::Name(_)]) => "id",
        (Op::Copy, [Operand::Undef]) => "undef",
        (Op::Copy, _) => "const",
        (Op::Primitive(op), _) => op.spelling(),
        (Op::Phi, _) => "phi",
        (Op::Call, _) => "call",
        (Op::Print, _) => "print",
        (Op::Jump, _) => "jmp",
        (Op::If(_), _) => "br",
        _ => "ret",
    }
}

/// An instruction without its targets.
pub(crate) fn tokens(writer: &mut Writer) {
    let (function, inst) = (writer.function, writer.inst);
    if let [dest] = *inst.defs {
        writer.def(0, dest);
        if let Some(ty) = inst.ty {
            writer.text(": ").text(function.type_name(ty));
        }
        writer.text(" = ");
    }
    writer.text(opcode(inst));
    if inst.op == Op::Call {
        writer.text(" @").text(function.text(inst.text));
    }
    if inst.operands != [Operand::Undef] {
        writer.operands(" ", " ");
    }
}

pub(crate) fn print_text(function: &Function, notation: Notation) -> String {
    let typed = |name: &str, ty: &Option<Cow<str>>| ty.as_ref().map_or(name.to_owned(), |ty| format!("{name}: {ty}"));
    let (listing, mut out) = (raise::listing(function, notation), String::new());
    let params: Vec<String> = listing.params.iter().map(|((name, _), ty)| typed(name, ty)).collect();
    let params = if params.is_empty() { String::new() } else { format!("({})", params.join(", ")) };
    let heading = typed(&format!("@{}{params}", listing.name), &listing.returns) + " {";
    write_line(&mut out, "", function.text(function.signature().comment), |out| out.push_str(&heading));
    for line in &listing.lines {
        if let Some(label) = &line.label {
            write_line(&mut out, "", line.comment, |out| out.extend([".", label, ":"]));
            continue;
        }
        if line.op.is_empty() {
            write_comments(&mut out, line.comment);
            continue;
        }
        write_line(&mut out, "  ", line.comment, |out| {
            out.extend(line.dest.iter().map(|dest| typed(dest, &line.ty) + " = "));
            out.push_str(&line.op);
            for (sigil, names) in [(" @", &line.funcs), (" ", &line.args), (" .", &line.labels)] {
                names.iter().for_each(|name| out.extend([sigil, name]));
            }
            if let Some(value) = line.value {
                out.push(' ');
                crate::spell(function, crate::Language::Bril, value, out);
            }
            out.push(';');
        });
    }
    out + "}\n"
}
