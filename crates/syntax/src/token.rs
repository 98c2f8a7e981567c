//! An instruction as tokens that carry ids, for pictures to colour and for printers to join.

use std::fmt::Write;

use phiscope_ir::{Block, Function, Instruction, Op, Operand, Var};

use crate::{Language, bril, llvm, tac};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    Text(&'a str),
    Value(Slot, Operand),
    Block(Block),
}

/// Where in its instruction a value stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Slot {
    Def(u32),
    Operand(u32),
}

/// Tells `out` the tokens of an instruction of `block` as a picture shows it: the edges show where control goes,
/// so targets are left out, and a plain jump has no tokens at all. LLVM's attributes and metadata are left out
/// too, unless it is to be shown `in_full`.
pub fn picture(
    function: &Function,
    language: Language,
    block: Block,
    inst: Instruction,
    in_full: bool,
    out: &mut dyn FnMut(Token),
) {
    let mut writer = Writer { function, block, inst, out };
    match (inst.op, language) {
        (Op::Jump | Op::Branch, _) => {}
        (Op::Return, _) if inst.span.is_empty() => {}
        (Op::Phi, _) => writer.phi("φ("),
        (_, Language::Llvm) => llvm::tokens(&mut writer, in_full),
        (Op::Copy, _) if inst.defs.len() > 1 => tac::tokens(&mut writer),
        (_, Language::Bril | Language::BrilJson) => bril::tokens(&mut writer),
        _ => tac::tokens(&mut writer),
    }
    if function.is_pinned(inst) {
        writer.text("  (pinned)");
    }
}

/// Appends a name or constant as `language` prints it.
pub fn spell(function: &Function, language: Language, value: Operand, out: &mut String) {
    // Writing to a string cannot fail.
    _ = match (value, language) {
        (Operand::Name(var), Language::Llvm) => {
            return llvm::name(function.text(function.name(var).stem), function.name(var).version, out);
        }
        (Operand::Poison, _) => out.write_str("poison"),
        (Operand::Name(var), _) => write!(out, "{}", function.spelling(var)),
        (Operand::Int(value), _) => write!(out, "{value}"),
        (Operand::Bool(value), _) => write!(out, "{value}"),
        (Operand::Float(value), _) => write!(out, "{value:?}"),
        (Operand::Char(value), _) => out.write_str(&bril::char_literal(value)),
        (Operand::Text(text), _) => out.write_str(function.text(text)),
        _ => out.write_str("undef"),
    };
}

pub(crate) struct Writer<'a> {
    pub(crate) function: &'a Function,
    pub(crate) block: Block,
    pub(crate) inst: Instruction<'a>,
    pub(crate) out: &'a mut dyn FnMut(Token),
}

impl Writer<'_> {
    pub(crate) fn text(&mut self, text: &str) -> &mut Self {
        (self.out)(Token::Text(text));
        self
    }

    pub(crate) fn def(&mut self, index: usize, var: Var) -> &mut Self {
        (self.out)(Token::Value(Slot::Def(index as u32), Operand::Name(var)));
        self
    }

    pub(crate) fn operand(&mut self, index: usize) -> &mut Self {
        (self.out)(Token::Value(Slot::Operand(index as u32), self.inst.operands[index]));
        self
    }

    /// All operands, with `first` before the first and `between` before the others.
    pub(crate) fn operands(&mut self, first: &str, between: &str) -> &mut Self {
        for index in 0..self.inst.operands.len() {
            self.text(if index == 0 { first } else { between }).operand(index);
        }
        self
    }

    /// `a, b = `, or nothing if the instruction defines nothing.
    pub(crate) fn assignment(&mut self) -> &mut Self {
        for (index, &var) in self.inst.defs.iter().enumerate() {
            let after = if index + 1 == self.inst.defs.len() { " = " } else { ", " };
            self.def(index, var).text(after);
        }
        self
    }

    pub(crate) fn phi(&mut self, opening: &str) {
        self.assignment().text(opening);
        for (index, &edge) in self.function.incoming(self.block).iter().enumerate() {
            if index > 0 {
                self.text(", ");
            }
            (self.out)(Token::Block(self.function.edge(edge).from));
            self.text(": ").operand(index);
        }
        self.text(")");
    }
}
