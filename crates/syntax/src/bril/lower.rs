//! From Bril's instructions to ours, with a check of each one's shape.

use phiscope_ir::{Function, Op, Operand, Primitive, Span, Type};

use super::{Line, Listing};
use crate::Event;
use crate::assemble::{Assembler, LabelKind, Operands, Shadows, Statement, Target};
use crate::diagnostic::{Diagnostic, quote};

pub(super) const UNDEFINED: &str = "__undefined";
const CORE: [&str; 11] = ["const", "id", "undef", "call", "print", "jmp", "br", "ret", "phi", "set", "get"];

pub(super) fn unsupported(what: &str, extension: &str, span: Span) -> Diagnostic {
    let error =
        Diagnostic::error(span, format!("{what} belongs to Bril's {extension} extension, which is not supported"));
    error.hint("the supported ones are core, float, memory, char, bitcast and SSA")
}

/// The error for a word of an extension that we do not read.
pub(super) fn extension(word: &str, span: Span) -> Option<Diagnostic> {
    let extension = match word {
        "speculate" | "commit" | "guard" => "speculation",
        "from" | "import" | "imports" => "import",
        "struct" | "structs" | "getmbr" | "isnull" | "nullptr" => "struct",
        "any" => "dynamic",
        _ => return None,
    };
    Some(unsupported(&quote(word), extension, span))
}

/// A number is a float if its type or its spelling says so.
pub(super) fn number(text: &str, ty: Option<&str>) -> Option<Operand> {
    if ty == Some("float") || text.contains(['.', 'e', 'E']) {
        text.parse().ok().filter(|value: &f64| value.is_finite()).map(Operand::Float)
    } else {
        text.parse().ok().map(Operand::Int)
    }
}

pub(super) fn function<'s>(listing: Listing<'s>, mut out: Assembler<'s, '_>) -> (Function, Vec<Event>) {
    out.declare_function(&listing.name, listing.span);
    out.builder.signature_mut().is_typed = true;
    out.builder.signature_mut().returns = add_type(&mut out, listing.returns.as_deref(), listing.span);
    for ((name, span), ty) in listing.params {
        let (param, ty) = (out.add_param(name, span), add_type(&mut out, ty.as_deref(), span));
        out.builder.declare(param, ty);
    }
    let mut shadows = Shadows::default();
    if listing.lines.iter().any(|line| line.op == "set" || line.op == "get") {
        let names = listing.lines.iter().flat_map(|line| line.dest.iter().chain(&line.args));
        names.for_each(|name| _ = out.variable(name.clone()));
    }
    for mut line in listing.lines {
        if let Some(label) = line.label.take() {
            out.place_label(label, LabelKind::Named, line.span);
            continue;
        }
        match check(&line) {
            Ok(op) => instruction(op, line, &mut out, &mut shadows),
            Err(error) => out.report.add(error),
        }
    }
    let mut drafts = out.split();
    shadows.form_phis(&mut drafts, &mut out.builder);
    out.finish(drafts, Operands::Loose)
}

fn add_type(out: &mut Assembler, ty: Option<&str>, span: Span) -> Option<Type> {
    const BASE: [&str; 4] = ["int", "bool", "float", "char"];
    let ty = ty?;
    let base = ty.trim_start_matches("ptr<").trim_end_matches('>');
    if !BASE.contains(&base) {
        let unknown = Diagnostic::error(span, format!("Bril has no type {}", quote(base)));
        let otherwise = "types are `int`, `bool`, `float`, `char` and `ptr<…>`";
        out.report.add(extension(base, span).unwrap_or_else(|| unknown.suggest(base, BASE.into_iter(), otherwise)));
    }
    Some(out.builder.add_type(ty))
}

/// The line's operation, if the line has what that takes.
fn check(line: &Line) -> Result<Op, Diagnostic> {
    let (name, given) = (&*line.op, line.args.len());
    let (op, has_dest, args, labels) = match name {
        "const" | "undef" | "get" => (Op::Copy, true, 0, 0),
        "id" => (Op::Copy, true, 1, 0),
        "set" => (Op::Copy, false, 2, 0),
        "call" => (Op::Call, line.dest.is_some(), given, 0),
        "print" => (Op::Print, false, given, 0),
        "jmp" => (Op::Jump, false, 0, 1),
        "br" => (Op::If(None), false, 1, 2),
        "ret" => (Op::Return, false, given.min(1), 0),
        "phi" => (Op::Phi, true, given, given),
        _ if let Some(&op) = Primitive::ALL.iter().find(|op| op.spelling() == name) => {
            (Op::Primitive(op), op.has_result(), op.arity(), 0)
        }
        _ => {
            let known = CORE.into_iter().chain(Primitive::ALL.iter().map(|op| op.spelling()));
            let unknown = Diagnostic::error(line.span, format!("Bril has no operation {}", quote(name)));
            let otherwise = "operations are `const`, `id`, `add`, `lt`, `br`, `call` and the like";
            return Err(extension(name, line.span).unwrap_or_else(|| unknown.suggest(name, known, otherwise)));
        }
    };
    let funcs = usize::from(op == Op::Call);
    let counts = [
        ("result", usize::from(has_dest), usize::from(line.dest.is_some())),
        ("argument", args, given),
        ("label", labels, line.labels.len()),
        ("function", funcs, line.funcs.len()),
        ("value", usize::from(name == "const"), usize::from(line.value.is_some())),
    ];
    if let Some((what, wanted, found)) = counts.into_iter().find(|(_, wanted, found)| wanted != found) {
        let message = format!("`{name}` has {wanted} {what}{}, not {found}", if wanted == 1 { "" } else { "s" });
        let parts = [" @f".repeat(funcs), " a".repeat(args.min(4)), " .label".repeat(labels.min(4))].concat();
        let hint = format!("write it as `{}{name}{parts};`", if has_dest { "x: type = " } else { "" });
        return Err(Diagnostic::error(line.span, message).hint(hint));
    }
    let actual = line.value.map(|value| match value {
        Operand::Int(_) => "int",
        Operand::Bool(_) => "bool",
        Operand::Float(_) => "float",
        _ => "char",
    });
    match (actual, line.ty.as_deref()) {
        (Some(actual), Some(ty @ ("int" | "bool" | "float" | "char"))) if actual != ty => {
            let error = Diagnostic::error(line.span, format!("this constant is of type {actual}, not {ty}"));
            Err(error.hint("change the type or the constant"))
        }
        _ => Ok(op),
    }
}

fn instruction<'s>(op: Op, line: Line<'s>, out: &mut Assembler<'s, '_>, shadows: &mut Shadows) {
    let mut statement = Statement::new(op, &[], line.value.as_slice(), line.span);
    statement.ty = add_type(out, line.ty.as_deref(), line.span);
    if let Some(dest) = line.dest {
        statement.defs.push(out.variable(dest));
        out.builder.declare(statement.defs[0], statement.ty);
    }
    for arg in line.args {
        let is_undefined = arg == UNDEFINED && op == Op::Phi;
        statement.operands.push(if is_undefined { Operand::Undef } else { Operand::Name(out.variable(arg)) });
    }
    statement.targets = line.labels.into_iter().map(|label| Target::new(out.label(label), line.span)).collect();
    statement.text = out.builder.add_text(line.funcs.first().map_or("", |name| name));
    match &*line.op {
        "undef" => statement.operands.push(Operand::Undef),
        "get" => statement.operands.push(Operand::Name(shadows.of(statement.defs[0], out))),
        "set" => statement.defs.extend(statement.operands.remove(0).name().map(|var| shadows.of(var, out))),
        // A phi with no operands at all is undefined from everywhere.
        "phi" if statement.operands.is_empty() => {
            (statement.operands, statement.targets) =
                ([Operand::Undef][..].into(), vec![Target::new(out.label("".into()), line.span)]);
        }
        _ => {}
    }
    out.push(statement);
}
