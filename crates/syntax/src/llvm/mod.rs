//! LLVM IR as text. Control flow, definitions, uses and stack slots are understood; all else is carried along.
//!
//! An instruction keeps its own text, with a hole for its result and for each operand, and whatever stands between
//! instructions or functions is kept as their comment. So what no pass touches prints back byte for byte.

mod function;
mod instruction;
mod lexer;
mod picture;
mod print;

pub(crate) use picture::tokens;
pub(crate) use print::{name, print};

use rustc_hash::FxHashSet;

use crate::diagnostic::{Diagnostic, Report};
use crate::{Program, Slot, input};

/// A hole is this character, the operand's index or nothing for the result, and this character again.
const HOLE: char = '\u{1}';

/// The text of an instruction as runs of text, each with the hole that follows it, if any.
fn parts(mut text: &str) -> impl Iterator<Item = (&str, Option<Slot>)> {
    std::iter::from_fn(move || {
        // Runs are short, and a plain scan beats setting up a search for each.
        let mut cut = || {
            let at = text.bytes().position(|byte| byte == HOLE as u8)?;
            let run = &text[..at];
            text = &text[at + 1..];
            Some(run)
        };
        match cut() {
            Some(run) => Some((run, cut().map(|index| index.parse().map_or(Slot::Def(0), Slot::Operand)))),
            None => Some((std::mem::take(&mut text), None)).filter(|(run, _)| !run.is_empty()),
        }
    })
}

pub(crate) fn read(source: &str, program: &mut Program, report: &mut Report) {
    if let Some(at) = source.find(HOLE).or(source.find('\0')) {
        return report.add(
            Diagnostic::error((at..at + 1).into(), "LLVM IR cannot have this control character")
                .hint("give the text form, from `clang -S` or `llvm-dis`"),
        );
    }
    let (mut types, mut optnone) = (FxHashSet::default(), None);
    let (mut kept, mut at, mut tokens) = (0, 0, Vec::new());
    while let Some((_, line)) = input::lines(&source[at..]).next().filter(|_| !report.is_full()) {
        let code = line.trim_start();
        if code.strip_prefix("define").is_some_and(|rest| rest.starts_with([' ', '\t'])) {
            let start = at + line.len() - code.len();
            let (end, outcome) = function::read(source, kept, start, &types, &mut tokens, report);
            if let Some((function, closing)) = outcome {
                program.add(function);
                kept = closing;
            }
            at = end;
            continue;
        }
        if code.starts_with('%')
            && let Some((name, _)) = code.split_once(" = type ")
        {
            types.insert(name);
        } else if optnone.is_none() && (code.starts_with("attributes") || code.starts_with("; Function Attrs")) {
            optnone = line.find("optnone").map(|offset| at + offset..at + offset + "optnone".len());
        }
        at += line.len();
    }
    program.trailer = source[kept..].to_owned();
    if let Some(word) = optnone {
        let note = Diagnostic::note(
            word.into(),
            "opt skips functions marked `optnone`, but they are promoted here all the same",
        );
        report.add(note.hint("to compare with opt, compile with `-Xclang -disable-O0-optnone`"));
    }
}
