//! Reading one function: its heading, then its labels and statements, then its blocks.

use std::borrow::Cow;
use std::ops::Range;

use phiscope_ir::{Block, Builder, Function, Span, Var};
use rustc_hash::{FxHashMap, FxHashSet};

use super::instruction::{Scope, has_result, is_terminator};
use super::lexer::{Kind, Token, bare, comma, lex, stem};
use crate::diagnostic::{Diagnostic, Report, quote};
use crate::{Event, Leader};

/// A label or an instruction.
pub(super) struct Statement {
    pub(super) tokens: Range<usize>,
    /// Where the text before it starts, and where its own ends: after its line, if nothing else is on that.
    pub(super) lead: usize,
    pub(super) end: usize,
    pub(super) block: Option<Block>,
    pub(super) is_terminator: bool,
    is_label: bool,
}

type Read = ((Function, Vec<Event>), usize);

/// Reads the function whose `define` is at `start`. The text from `kept` on goes with it. Gives where to read on,
/// and the function with the end of the text that it has kept.
pub(super) fn read<'s>(
    source: &'s str,
    kept: usize,
    start: usize,
    types: &FxHashSet<&str>,
    tokens: &mut Vec<Token<'s>>,
    report: &mut Report,
) -> (usize, Option<Read>) {
    let (statements, end) = match split(source, start, tokens) {
        Ok(found) => found,
        Err(error) => {
            let resume = source[start..].find("\ndefine").map_or(source.len(), |offset| start + offset + 1);
            report.add(error);
            return (resume, None);
        }
    };
    let errors = report.errors.len();
    let (values, blocks) =
        (FxHashMap::with_capacity_and_hasher(statements.len(), Default::default()), FxHashMap::default());
    let scope = Scope {
        source,
        types,
        builder: Builder::with_capacity(statements.len(), (end - kept) * 9 / 8),
        values,
        blocks,
        spellings: FxHashMap::default(),
        template: String::new(),
    };
    let mut reader = Reader { scope, report, events: Vec::new(), next_number: 0 };
    let closing = statements.last().map_or(end, |last| last.end);
    reader.function(tokens, statements, kept);
    (end, (reader.report.errors.len() == errors).then(|| ((reader.scope.builder.finish(), reader.events), closing)))
}

/// The statements, of which the heading is the first, and the offset past the closing brace.
fn split<'s>(
    source: &'s str,
    start: usize,
    tokens: &mut Vec<Token<'s>>,
) -> Result<(Vec<Statement>, usize), Diagnostic> {
    tokens.clear();
    let (mut statements, mut depth, mut is_named) = (Vec::<Statement>::new(), 0, false);
    // The first token of the open statement, and the end of its last line if that may have ended it.
    let (mut first, mut line_end) = (0, None);
    let mut close = |tokens: &[Token], first: &mut usize, end: usize, is_label| {
        let lead = statements.last().map_or(start, |last: &Statement| last.end);
        match statements.last_mut() {
            _ if *first < tokens.len() => {
                let (is_terminator, tokens) = (is_terminator(&tokens[*first..]), *first..tokens.len());
                statements.push(Statement { tokens, lead, end, block: None, is_terminator, is_label })
            }
            // The rest of a label's line belongs to the label.
            Some(last) if !source[..lead].ends_with('\n') => last.end = end,
            _ => {}
        }
        *first = tokens.len();
    };
    let mut in_body = false;
    for token in lex(source, start).filter(|token| token.kind != Kind::Comment) {
        if token.kind == Kind::Newline {
            match (depth, in_body) {
                (0, true) if first == tokens.len() => close(tokens, &mut first, token.end(), false),
                (0, true) => _ = line_end.get_or_insert(token.end()),
                _ => {}
            }
            continue;
        }
        if let Some(end) = line_end.take() {
            let is_clause = matches!(token.text, "to" | "unwind" | "cleanup" | "catch" | "filter" | "[")
                && !source[token.end()..].starts_with(':');
            if !is_clause && tokens.last().is_none_or(|last| last.kind != Kind::Comma) {
                close(tokens, &mut first, end, false);
            }
        }
        match (token.kind, token.text) {
            (_, "define") if token.start > start => break,
            // A demangled name such as `operator<` leaves angle brackets unmatched, and no statement ends inside them.
            (_, "<" | ">") => tokens.push(token),
            (Kind::Close, _) if depth == 0 && in_body => {
                if token.text != "}" {
                    return Err(Diagnostic::error(token.span(), format!("this `{}` closes nothing", token.text))
                        .hint("check the brackets on this line"));
                }
                if first < tokens.len() {
                    close(tokens, &mut first, token.start, false);
                }
                return Ok((statements, token.end()));
            }
            (_, ":") if in_body && tokens.len() == first + 1 => close(tokens, &mut first, token.end(), true),
            (_, "{") if depth == 0 && is_named && !in_body && !source[..token.start].ends_with(':') => {
                close(tokens, &mut first, token.end(), false);
                in_body = true;
            }
            (kind, _) => {
                is_named |= kind == Kind::Global;
                depth += i32::from(kind == Kind::Open) - i32::from(kind == Kind::Close);
                tokens.push(token);
            }
        }
    }
    let (message, hint) =
        ("this function is never closed", "copy it as far as its last `}`, and check that each bracket is closed");
    Err(Diagnostic::error((start..start + "define".len()).into(), message).hint(hint))
}

/// The tokens between the brackets of the parameter list. Compiler Explorer demangles names, as in
/// `@square(int)(i32 %n)`, so it is the last pair before the function's attributes.
fn parameter_list(tokens: &[Token], named: usize) -> Range<usize> {
    let (mut list, mut depth) = (named + 2..named + 2, 0);
    for (at, token) in tokens.iter().enumerate().skip(named) {
        match (token.text, depth) {
            ("personality" | "comdat" | "addrspace" | "prefix" | "prologue", 0) => break,
            ("(", 0) => list.start = at + 1,
            (")", 1) => list.end = at,
            _ => {}
        }
        depth += i32::from(token.text == "(") - i32::from(token.text == ")");
    }
    list
}

struct Reader<'s, 'r> {
    scope: Scope<'s, 'r>,
    report: &'r mut Report,
    events: Vec<Event>,
    /// The number that the next unnamed value or block takes.
    next_number: u64,
}

impl<'s> Reader<'s, '_> {
    fn function(&mut self, tokens: &[Token<'s>], mut statements: Vec<Statement>, kept: usize) {
        let heading = statements.remove(0);
        self.heading(&tokens[heading.tokens], kept..heading.end);
        self.blocks(tokens, &mut statements);
        // Phis come last, because their operands go by the edges.
        let mut phis = Vec::new();
        for statement in statements.iter().filter(|statement| !statement.is_label) {
            let own = &tokens[statement.tokens.clone()];
            if has_result(own) && own.get(2).is_some_and(|token| token.text == "phi") && !statement.is_terminator {
                phis.push(statement);
            } else if let Err(error) = self.scope.instruction(own, statement) {
                self.report.add(error);
            }
        }
        for statement in phis.into_iter().take(if self.report.errors.is_empty() { usize::MAX } else { 0 }) {
            if let Err(error) = self.scope.phi(&tokens[statement.tokens.clone()], statement) {
                self.report.add(error);
            }
        }
        self.events.extend(self.scope.builder.blocks().iter().map(|&block| Event::Connect(block)));
    }

    fn heading(&mut self, tokens: &[Token<'s>], text: Range<usize>) {
        let named = tokens.iter().position(|token| token.kind == Kind::Global).unwrap_or(0);
        let list = parameter_list(tokens, named);
        let name = tokens
            .get(list.start - 1)
            .map_or(tokens[named].text, |open| self.scope.source[tokens[named].start..open.start].trim_end());
        let comment = self.scope.builder.add_text(&self.scope.source[text]);
        let signature = self.scope.builder.signature_mut();
        (signature.name, signature.span, signature.comment) = (bare(name).into(), tokens[named].span(), comment);
        (signature.declared, signature.has_slots) = (true, true);
        let list = tokens.get(list).unwrap_or_default();
        let mut at = 0;
        while at < list.len() {
            let param = &list[at..comma(list, at)];
            at += param.len() + 1;
            let var = match param {
                [_, .., last] if last.kind == Kind::Local => {
                    self.define(bare(last.text).into(), &stem(last.text), last.span())
                }
                [first, ..] if first.text != "..." => {
                    self.define(self.next_number.to_string().into(), &format!("%{}", self.next_number), first.span())
                }
                _ => continue,
            };
            self.scope.builder.signature_mut().params.push(var);
        }
    }

    /// Values and blocks share one set of names, and one count for those that have none.
    fn claim(&mut self, name: &str, span: Span) {
        if self.scope.values.contains_key(name) || self.scope.blocks.contains_key(name) {
            let error = Diagnostic::error(span, format!("{} is defined twice", quote(&format!("%{name}"))));
            self.report.add(error.hint("in LLVM IR each name is defined once: keep a variable in an `alloca`"));
        }
        if let Ok(number) = name.parse::<u64>() {
            self.next_number = number.saturating_add(1);
        }
    }

    fn define(&mut self, name: Cow<'s, str>, spelling: &str, span: Span) -> Var {
        self.claim(&name, span);
        let var = self.scope.builder.add_variable(spelling);
        self.scope.values.insert(name, var);
        var
    }

    fn open(&mut self, name: Cow<'s, str>, text: &str, span: Span, leader: Leader) -> Block {
        self.claim(&name, span);
        let builder = &mut self.scope.builder;
        let (block, spelling, comment) = (builder.add_block(span), builder.add_text(&name), builder.add_text(text));
        (builder.block_mut(block).name, builder.block_mut(block).comment) = (spelling, comment);
        self.events.push(Event::Leader(block, if self.events.is_empty() { Leader::First } else { leader }));
        self.scope.blocks.insert(name, block);
        block
    }

    fn blocks(&mut self, tokens: &[Token<'s>], statements: &mut [Statement]) {
        let (source, mut current, mut last) = (self.scope.source, None, self.scope.builder.signature().span);
        for statement in statements {
            let own = &tokens[statement.tokens.clone()];
            let span = own[0].span().to(own[own.len() - 1].span());
            if statement.is_label {
                self.require_end(current.is_none(), last);
                current = Some(self.open(
                    bare(own[0].text).into(),
                    &source[statement.lead..statement.end],
                    span,
                    Leader::Declared,
                ));
                last = span;
                continue;
            }
            let block = current.unwrap_or_else(|| {
                // Old versions give the number in a comment. It is written out, because removing values would change it.
                let noted = source[statement.lead..own[0].start].split_once("<label>:").map(|(_, rest)| rest);
                let noted = noted.and_then(|rest| rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok());
                let number: u64 = noted.unwrap_or(self.next_number);
                let label = if self.events.is_empty() { String::new() } else { format!("\n{number}:\n") };
                self.open(number.to_string().into(), &label, span, Leader::AfterJump)
            });
            if has_result(own) {
                self.define(bare(own[0].text).into(), &stem(own[0].text), own[0].span());
            }
            let extent = &mut self.scope.builder.block_mut(block).span;
            *extent = extent.to(span);
            (statement.block, current, last) = (Some(block), (!statement.is_terminator).then_some(block), span);
        }
        self.require_end(current.is_none() && !self.events.is_empty(), last);
    }

    fn require_end(&mut self, has_ended: bool, last: Span) {
        if !has_ended {
            let error = Diagnostic::error(last, "the block ends here without a terminator");
            self.report.add(error.hint("every block of LLVM IR ends in `br`, `ret`, `switch` or the like"));
        }
    }
}
