//! Three-address code: one grammar with the spellings of many books, edge lists, and C-like statements.

mod assembly;
mod ast;
mod calls;
mod control;
mod cursor;
mod declaration;
mod description;
mod edges;
mod expression;
mod joins;
mod lexer;
mod lower;
mod pascal;
mod print;
mod print_machine;
mod statement;

pub use description::{MACHINES, parse_machine};
pub(crate) use print::{edge_line, print, tokens};

use std::sync::Arc;

use phiscope_ir::machine::Machine;

use crate::Program;
use crate::assemble::{Assembler, Operands};
use crate::comments::Comments;
use crate::diagnostic::{Diagnostic, Report};
use cursor::Parser;
use lexer::{Kind, lex};

pub(crate) fn read(
    source: &str,
    machine: Option<&Arc<Machine>>,
    rule: Operands,
    program: &mut Program,
    report: &mut Report,
) {
    let (tokens, comment_spans) = lex(source);
    let mut parser = Parser::new(source, &tokens, report);
    parser.machine = machine.map(|machine| &**machine);
    let units = parser.file();
    if parser.gave_up {
        return;
    }
    for &span in &comment_spans {
        if ["#define ", "#if ", "#ifdef ", "#ifndef "]
            .iter()
            .any(|directive| source[span.range()].starts_with(directive))
            && looks_like_c(source)
        {
            report.add(
                Diagnostic::note(span, "read this as a comment: there is no preprocessor")
                    .hint(clang_hint(Some("write the code out"))),
            );
            break;
        }
    }
    let mut comments = Comments::new(source, &comment_spans);
    for mut unit in units {
        let ranges = std::mem::take(&mut unit.tokens);
        let words = || {
            let names = ranges.iter().flat_map(|range| &tokens[range.clone()]).filter(|(kind, _)| *kind == Kind::Name);
            names.map(|(_, span)| &source[span.range()]).collect()
        };
        let mut assembler = Assembler::new(source, &mut comments, report);
        assembler.builder.signature_mut().machine = machine.cloned();
        let (function, events) = lower::function(unit, &words, assembler, rule);
        if machine.is_some() && report.errors.is_empty() {
            lower::check_classes(&function, report);
        }
        program.add((function, events));
    }
    program.trailer = comments.before(u32::MAX);
}

/// Whether a line above the program is prose, and not a statement with a slip in it. `set_apart` says that an
/// empty line follows.
pub(crate) fn is_title(line: &str, set_apart: bool) -> bool {
    const CAPTIONS: &[&str] = &["figure", "fig.", "exercise", "example", "listing", "problem", "question", "slide"];
    const OTHER_LANGUAGES: &[&str] =
        &["digraph", "strict", "graph", "flowchart", "define", "declare", "target", "from"];
    if line.len() > 300 {
        return false;
    }
    let ((tokens, _), mut report) = (lex(line), Report::default());
    let mut parser = Parser::new(line, &tokens, &mut report);
    let first = usize::from(parser.peek(0) == Kind::Float);
    let capital = parser.peek(first) == Kind::Name && parser.text(first).starts_with(char::is_uppercase);
    let is_caption = parser.is_word(0, CAPTIONS) && capital;
    let is_code = |kind| {
        matches!(
            kind,
            Kind::Equals
                | Kind::Becomes
                | Kind::LessMinus
                | Kind::Arrow
                | Kind::Compound(_)
                | Kind::Step(_)
                | Kind::Operator(phiscope_ir::Binary::Gt)
                | Kind::Sign(b'{' | b';' | b'[')
        )
    };
    let only_words = tokens.iter().all(|(kind, _)| matches!(kind, Kind::Name | Kind::End));
    let is_keyword =
        [statement::KEYWORDS, declaration::TYPES, declaration::FUNCTION].iter().any(|words| parser.is_word(0, words));
    let looks_like_prose = if is_keyword || parser.is(1, b':') {
        capital && set_apart && (only_words || !is_keyword)
    } else {
        // With no empty line to go by, a word of one letter is taken to be a variable.
        capital && (set_apart || !tokens.iter().any(|(kind, span)| *kind == Kind::Name && span.range().len() == 1))
            || set_apart && only_words && tokens.len() > 3
    };
    let is_prose = looks_like_prose && !tokens.iter().any(|(kind, _)| is_code(*kind));
    if !is_caption && !is_prose || !capital && parser.is_word(0, OTHER_LANGUAGES) {
        return false;
    }
    parser.file();
    !report.errors.is_empty()
}

/// Whether text that could not be read has something that only real C or C++ would.
pub(crate) fn looks_like_c(source: &str) -> bool {
    const STARTS: &[&str] = &["#include", "struct ", "typedef ", "template", "class ", "static ", "extern ", "enum "];
    let is_typed = |line: &str| line.split([' ', '*']).next().is_some_and(|word| declaration::TYPES.contains(&word));
    let is_c = |line: &str| {
        STARTS.iter().any(|start| line.starts_with(start)) || is_typed(line) && line.contains(['(', '*', '&', '['])
    };
    source.lines().map(str::trim_start).any(is_c)
        || ["(&", ", &", "printf(", "sizeof"].iter().any(|sign| source.contains(sign))
}

pub(crate) fn clang_hint(hint: Option<&str>) -> String {
    let command = "clang -S -emit-llvm -O0 -Xclang -disable-O0-optnone -fno-discard-value-names file.c -o -";
    format!("{}. Only simple C is read directly; for the rest, use the output of `{command}`", hint.unwrap_or_default())
}
