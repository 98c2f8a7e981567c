//! Printing three-address code: one label or statement a line, and every block labelled.

use std::fmt::Write;

use phiscope_ir::{Block, Edge, EdgeKind, Function, Instruction, Op, Operand};

use super::lexer::{Kind, lex};
use crate::comments::write_line;
use crate::token::Writer;
use crate::{Language, Token, spell};

/// An instruction without its targets.
pub(crate) fn tokens(writer: &mut Writer) {
    let text = writer.function.text(writer.inst.text);
    writer.assignment();
    match writer.inst.op {
        Op::Copy => writer.operands("", ", "),
        Op::Unary(op) => writer.text(op.spelling()).operand(0),
        Op::Binary(op) => writer.operand(0).text(" ").text(op.spelling()).text(" ").operand(1),
        Op::Call => writer.text(text).text("(").operands("", ", ").text(")"),
        Op::ReadArray => writer.text(text).text("[").operand(0).text("]"),
        Op::WriteArray => writer.text(text).text("[").operand(0).text("] = ").operand(1),
        Op::Use => writer.text("use").operands(" ", ", "),
        Op::LiveOut => writer.text("live out").operands(" ", ", "),
        Op::Print => writer.text("print").operands(" ", ", "),
        Op::Return => writer.text("return").operands(" ", ", "),
        Op::Jump => writer.text("goto"),
        Op::Branch => writer.text("branch"),
        Op::Switch => writer.text("switch ").operand(0),
        Op::If(None) => writer.text("if ").operand(0),
        Op::If(Some(op)) => writer.text("if ").operand(0).text(" ").text(op.spelling()).text(" ").operand(1),
        _ => writer.text("?"),
    };
}

pub(crate) fn print(function: &Function) -> String {
    let (signature, mut out) = (function.signature(), String::new());
    if signature.declared {
        let params: Vec<String> = signature.params.iter().map(|&param| function.spelling(param).to_string()).collect();
        let heading = format!("func {}({}) {{", signature.name, params.join(", "));
        write_line(&mut out, "", function.text(signature.comment), |out| out.push_str(&heading));
    }
    let exits = function.blocks().iter().filter(|&&block| function.outgoing(block).is_empty()).count();
    for &block in function.blocks() {
        write_line(&mut out, "", function.text(function.block(block).comment), |out| {
            label(function, block, out);
            out.push(':');
        });
        for mut inst in function.insts(block).map(|inst| function.inst(inst)) {
            // In SSA each exit has its own names, which one `live out` for all exits cannot say.
            if inst.op == Op::LiveOut && exits > 1 {
                inst.op = Op::Use;
            }
            write_line(&mut out, "  ", function.text(inst.comment), |out| statement(function, block, inst, out));
        }
    }
    if signature.declared {
        out.push_str("}\n");
    }
    out
}

fn statement(function: &Function, block: Block, inst: Instruction, out: &mut String) {
    let mut append = |token: Token| match token {
        Token::Text(text) => out.push_str(text),
        Token::Value(_, value) => spell(function, Language::Tac, value, out),
        Token::Block(block) => label(function, block, out),
    };
    let mut writer = Writer { function, block, inst, out: &mut append };
    if inst.op == Op::Phi {
        writer.phi("phi(")
    } else {
        tokens(&mut writer)
    }

    let edges = if inst.op.is_terminator() { function.outgoing(block) } else { &[] };
    if inst.op == Op::Switch {
        out.push_str(" [");
    }
    for (index, &edge) in edges.iter().enumerate() {
        let comma = if index == 0 { "" } else { ", " };
        _ = match (inst.op, inst.operands.get(index + 1)) {
            (Op::Switch, Some(Operand::Int(case))) => write!(out, "{comma}{case}: "),
            (Op::Switch, _) => out.write_str("] else "),
            (Op::If(_), _) if function.edge(edge).kind == EdgeKind::FallThrough => continue,
            (Op::If(_), _) => out.write_str(if index == 0 { " goto " } else { " else " }),
            _ => out.write_str(if index == 0 { " " } else { comma }),
        };
        target(function, edge, out);
    }
}

fn target(function: &Function, edge: Edge, out: &mut String) {
    label(function, function.edge(edge).to, out);
    if let Some(weight) = function.edge(edge).weight {
        _ = write!(out, " @{weight}");
    }
}

/// A block's name, in quotes unless it reads back as one word.
fn label(function: &Function, block: Block, out: &mut String) {
    let name = function.block_name(block);
    let plain =
        name.starts_with(|c: char| c.is_ascii_alphabetic()) && name.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let one_word = || matches!(lex(name).0[..], [(Kind::Name | Kind::Int, span), _] if span.range() == (0..name.len()));
    if plain || one_word() && super::cursor::plain_digits(name, "") == name {
        out.push_str(name);
    } else {
        out.push_str(&serde_json::Value::from(name).to_string());
    }
}
