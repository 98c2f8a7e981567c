//! A function is read in three rounds, because an instruction may mention what comes after it. The first makes the
//! blocks and the values, the second the instructions and edges, and the third the phis, which go by the edges.

use std::borrow::Cow;
use std::ops::Range;

use phiscope_ir::{Block, Builder, Span, Var};
use rustc_hash::{FxHashMap, FxHashSet};

use super::heading::{parameter_list, starts_name};
use super::instruction::Scope;
use super::lexer::{Kind, Token, bare, comma, key, span_of, stem};
use super::statement::{Statement, has_result, opcode_place, split};
use super::words::{gives_value, stands_for_type};
use crate::assemble::event::{Event, Leader};
use crate::assemble::{Assembled, PhiRule};
use crate::text::diagnostic::{Diagnostic, Report, quote};

/// What came of reading one function.
pub(super) struct Outcome {
    /// The function, unless it has errors.
    pub(super) function: Option<Assembled>,
    /// The end of the text that it has kept. Its closing brace is kept with whatever follows.
    pub(super) kept: usize,
    /// Where to read on.
    pub(super) resume: usize,
}

/// Reads the function whose `define` is at `start`. The text from `kept` on goes with it.
/// `tokens` is a buffer that all functions share.
pub(super) fn read<'s>(
    source: &'s str,
    kept: usize,
    start: usize,
    types: &FxHashSet<Cow<'s, str>>,
    rule: PhiRule,
    tokens: &mut Vec<Token<'s>>,
    report: &mut Report,
) -> Outcome {
    let (statements, end) = match split(source, start, tokens) {
        Ok(found) => found,
        Err(error) => {
            let resume = source[start..].find("\ndefine").map_or(source.len(), |offset| start + offset + 1);
            report.add(error);
            return Outcome { function: None, kept, resume };
        }
    };

    let errors = report.errors.len();
    let scope = Scope {
        source,
        types,
        builder: Builder::with_capacity(statements.len(), (end - kept) * 9 / 8),
        values: FxHashMap::with_capacity_and_hasher(statements.len(), Default::default()),
        blocks: FxHashMap::default(),
        spellings: FxHashMap::default(),
        template: String::new(),
    };
    let mut reader =
        Reader { scope, report, is_forgiving: rule == PhiRule::Forgiving, events: Vec::new(), next_number: 0 };
    let closing = statements.last().map_or(end, |last| last.end);
    reader.function(tokens, statements, kept);
    if reader.report.errors.len() > errors {
        return Outcome { function: None, kept, resume: end };
    }

    let function = Assembled { function: reader.scope.builder.finish(), events: reader.events, numbers: Vec::new() };
    Outcome { function: Some(function), kept: closing, resume: end }
}

struct Reader<'s, 'r> {
    scope: Scope<'s, 'r>,
    report: &'r mut Report,
    /// Whether a value may have two definitions or none, which is then for the verifier to explain.
    is_forgiving: bool,
    events: Vec<Event>,
    /// The number that the next unnamed value or block takes.
    next_number: u64,
}

impl<'s> Reader<'s, '_> {
    fn function(&mut self, tokens: &[Token<'s>], mut statements: Vec<Statement>, kept: usize) {
        let heading = statements.remove(0);
        self.heading(&tokens[heading.tokens], kept..heading.end);
        self.blocks(tokens, &mut statements);
        if self.is_forgiving {
            for statement in statements.iter().filter(|statement| !statement.is_label) {
                self.add_undefined_values(&tokens[statement.tokens.clone()]);
            }
        }

        let mut phis = Vec::new();
        for statement in statements.iter().filter(|statement| !statement.is_label) {
            let own = &tokens[statement.tokens.clone()];
            if own.get(opcode_place(own)).is_some_and(|token| token.text == "phi") && !statement.is_terminator {
                phis.push(statement);
            } else if let Err(error) = self.scope.instruction(own, statement) {
                self.report.add(error);
            }
        }

        // After an error edges may be missing, and the phis would only echo it.
        if self.report.errors.is_empty() {
            for statement in phis {
                if let Err(error) = self.scope.phi(&tokens[statement.tokens.clone()], statement) {
                    self.report.add(error);
                }
            }
        }
        self.events.extend(self.scope.builder.blocks().iter().map(|&block| Event::Connect(block)));
    }

    fn heading(&mut self, tokens: &[Token<'s>], text: Range<usize>) {
        let named = tokens.iter().position(starts_name).unwrap_or(0);
        let list = parameter_list(tokens, named);
        let name = match tokens.get(list.start - 1) {
            Some(open) => self.scope.source[tokens[named].start..open.start].trim_end(),
            None => tokens[named].text,
        };

        let comment = self.scope.builder.add_text(&self.scope.source[text]);
        let signature = self.scope.builder.signature_mut();
        signature.name = bare(name).into();
        signature.span = tokens[named].span();
        signature.comment = comment;
        signature.declared = true;
        signature.has_slots = true;

        let list = tokens.get(list).unwrap_or_default();
        let mut at = 0;
        while at < list.len() {
            let param = &list[at..comma(list, at)];
            at += param.len() + 1;
            let var = match param {
                [_, .., last] if last.kind == Kind::Local => self.define(key(last.text), &stem(last.text), last.span()),
                [first, ..] if first.text != "..." => self.define_unnamed(first.span()),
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
        if self.is_forgiving
            && let Some(&var) = self.scope.values.get(&name)
        {
            return var;
        }
        self.claim(&name, span);
        let var = self.scope.builder.add_variable(spelling);
        self.scope.values.insert(name, var);
        var
    }

    /// Makes a value for each name that the instruction reads and nothing defines.
    fn add_undefined_values(&mut self, tokens: &[Token<'s>]) {
        let opcode = opcode_place(tokens);
        let is_phi = tokens.get(opcode).is_some_and(|token| token.text == "phi");
        for at in (opcode + 1..tokens.len()).filter(|&at| tokens[at].kind == Kind::Local) {
            let name = key(tokens[at].text);
            let before = tokens[at - 1].text;
            let is_known = self.scope.values.contains_key(&name) || self.scope.blocks.contains_key(&name);
            let is_value = || {
                if is_phi {
                    return before == "[";
                }
                before != "label" && !self.scope.types.contains(&name) && !stands_for_type(tokens, opcode, at)
            };
            if !is_known && is_value() {
                let var = self.scope.builder.add_variable(&stem(tokens[at].text));
                self.scope.values.insert(name, var);
            }
        }
    }

    fn define_unnamed(&mut self, span: Span) -> Var {
        self.define(self.next_number.to_string().into(), &format!("%{}", self.next_number), span)
    }

    fn open_block(&mut self, name: Cow<'s, str>, spelling: &str, text: &str, span: Span, leader: Leader) -> Block {
        self.claim(&name, span);
        let builder = &mut self.scope.builder;
        let block = builder.add_block(span);
        let spelling = builder.add_text(spelling);
        let comment = builder.add_text(text);
        builder.block_mut(block).name = spelling;
        builder.block_mut(block).comment = comment;
        self.events.push(Event::Leader(block, if self.events.is_empty() { Leader::First } else { leader }));
        self.scope.blocks.insert(name, block);
        block
    }

    /// Makes the blocks and the values, and gives each instruction its block.
    fn blocks(&mut self, tokens: &[Token<'s>], statements: &mut [Statement]) {
        let source = self.scope.source;
        let mut current = None;
        let mut last = self.scope.builder.signature().span;
        for statement in statements {
            let own = &tokens[statement.tokens.clone()];
            let span = span_of(own);
            if statement.is_label {
                self.require_end(current.is_none(), last);
                let text = &source[statement.lead..statement.end];
                current = Some(self.open_block(key(own[0].text), bare(own[0].text), text, span, Leader::Declared));
                last = span;
                continue;
            }

            let block = match current {
                Some(block) => block,
                None => self.open_unlabelled(&source[statement.lead..own[0].start], span),
            };
            if has_result(own) {
                statement.result = Some(self.define(key(own[0].text), &stem(own[0].text), own[0].span()));
            } else if gives_value(own, opcode_place(own)) {
                statement.result = Some(self.define_unnamed(span));
            }

            let extent = &mut self.scope.builder.block_mut(block).span;
            *extent = extent.to(span);
            statement.block = Some(block);
            current = (!statement.is_terminator).then_some(block);
            last = span;
        }
        self.require_end(current.is_none() && !self.events.is_empty(), last);
    }

    /// Starts a block that has no label, and so takes a number. `above` is the text before its first instruction.
    fn open_unlabelled(&mut self, above: &str, span: Span) -> Block {
        // Old versions give the number in a comment.
        let noted = above.split_once("<label>:").map(|(_, rest)| rest);
        let noted = noted.and_then(|rest| rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok());
        let number: u64 = noted.unwrap_or(self.next_number);

        // The number is written out, because removing values would change it.
        let label = if self.events.is_empty() { String::new() } else { format!("\n{number}:\n") };
        self.open_block(number.to_string().into(), &number.to_string(), &label, span, Leader::AfterJump)
    }

    fn require_end(&mut self, has_ended: bool, last: Span) {
        if !has_ended {
            let error = Diagnostic::error(last, "the block ends here without a terminator");
            self.report.add(error.hint("every block of LLVM IR ends in `br`, `ret`, `switch` or the like"));
        }
    }
}
