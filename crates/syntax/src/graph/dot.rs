//! A flow graph in Graphviz's DOT language. Nodes go by their ids, and of all attributes only an edge's label is kept.

use std::borrow::Cow;

use logos::Logos;
use phiscope_ir::Span;

use super::{Sketch, Word};
use crate::diagnostic::{Diagnostic, expected};
use crate::input::{NESTING_LIMIT, too_deep};

#[derive(Logos, Clone, Copy, PartialEq)]
#[logos(skip r"[ \t\r\n\f]+")]
#[logos(skip(r"(#|//)[^\n]*", allow_greedy = true))]
#[logos(skip r"/\*([^*]|\*+[^*/])*\*+/")]
enum Kind {
    #[regex(r"([A-Za-z_0-9.]|[^\x00-\x7f])+|-[0-9.]+")]
    #[regex(r#""([^"\\]|\\(.|\n))*""#)]
    #[token("<", html)]
    Id,
    #[regex("->|--|→", priority = 9)]
    Arrow,
    #[regex(r"[{}\[\];,:=+]", |lexer| lexer.slice().as_bytes()[0])]
    Sign(u8),
    Unknown,
    End,
}

fn html(lexer: &mut logos::Lexer<Kind>) -> bool {
    let mut depth = 1;
    let closes = |byte| {
        depth += i32::from(byte == b'<') - i32::from(byte == b'>');
        depth == 0
    };
    let length = lexer.remainder().bytes().position(closes).map(|end| end + 1);
    lexer.bump(length.unwrap_or(lexer.remainder().len()));
    length.is_some()
}

struct Parser<'s, 'k, 'r> {
    source: &'s str,
    tokens: Vec<(Kind, Span)>,
    at: usize,
    sketch: &'k mut Sketch<'s, 'r>,
}

pub(super) fn read<'s>(source: &'s str, sketch: &mut Sketch<'s, '_>) -> Result<(), Diagnostic> {
    let tokens =
        Kind::lexer(source).spanned().map(|(kind, range)| (kind.unwrap_or(Kind::Unknown), range.into())).collect();
    let mut parser = Parser { source, tokens, at: 0, sketch };
    parser.sketch.strict = parser.keyword("strict").then(Default::default);
    if !parser.keyword("digraph") {
        return Err(parser
            .unexpected("`digraph`")
            .hint("a flow graph's edges have a direction: write `digraph { A -> B }`"));
    }
    if parser.peek(0) == Kind::Id {
        parser.id()?;
    }
    parser.group(0)?;
    parser.sign(b';');
    if parser.peek(0) == Kind::End {
        Ok(())
    } else {
        Err(parser.unexpected("the end of the text").hint("give one graph at a time"))
    }
}

impl<'s> Parser<'s, '_, '_> {
    fn peek(&self, ahead: usize) -> Kind {
        self.tokens.get(self.at + ahead).map_or(Kind::End, |token| token.0)
    }

    fn span(&self) -> Span {
        self.tokens.get(self.at).or(self.tokens.last()).map_or(Span::default(), |token| token.1)
    }

    fn text(&self) -> &'s str {
        if self.peek(0) == Kind::End { "" } else { &self.source[self.span().range()] }
    }

    fn take_if(&mut self, holds: bool) -> bool {
        self.at += usize::from(holds);
        holds
    }

    fn sign(&mut self, sign: u8) -> bool {
        self.take_if(self.peek(0) == Kind::Sign(sign))
    }

    fn keyword(&mut self, word: &str) -> bool {
        self.take_if(self.text().eq_ignore_ascii_case(word))
    }

    fn unexpected(&self, wanted: &str) -> Diagnostic {
        expected(self.span(), wanted, self.text())
            .hint("an edge is written `A -> B [label=\"T\"];`, with quotes around a name that has spaces")
    }

    fn id(&mut self) -> Result<Word<'s>, Diagnostic> {
        let (span, mut whole) = (self.span(), Cow::Borrowed(""));
        loop {
            let text = self.text();
            if !self.take_if(self.peek(0) == Kind::Id) {
                return Err(self.unexpected("a name"));
            }
            let inner = if text.starts_with(['"', '<']) { &text[1..text.len() - 1] } else { text };
            whole += if inner.contains(['\\', '\n']) {
                inner.replace("\\\"", "\"").replace("\\\n", "").replace('\n', " ").into()
            } else {
                Cow::from(inner)
            };
            if !self.sign(b'+') {
                return Ok((whole, span));
            }
        }
    }

    /// Any lists of attributes, of which it gives the label.
    fn attributes(&mut self) -> Result<Cow<'s, str>, Diagnostic> {
        let mut label = Cow::default();
        while self.sign(b'[') {
            while !self.sign(b']') {
                let (key, value) = (self.id()?.0, if self.sign(b'=') { self.id()?.0 } else { Cow::default() });
                label = if key == "label" { value } else { label };
                _ = self.sign(b',') || self.sign(b';');
            }
        }
        Ok(label)
    }

    /// Statements in braces. Gives the nodes that they name.
    fn group(&mut self, depth: usize) -> Result<Vec<Word<'s>>, Diagnostic> {
        if depth > NESTING_LIMIT {
            return Err(too_deep(self.span()));
        }
        if !self.sign(b'{') {
            return Err(self.unexpected("`{`"));
        }
        let mut named = Vec::new();
        while !self.sign(b'}') {
            if self.peek(1) == Kind::Sign(b'=') {
                self.at += 2;
                self.id()?;
            } else if ["graph", "node", "edge"].into_iter().any(|word| self.keyword(word)) {
                self.attributes()?;
            } else if !self.sign(b';') {
                let mut chain = vec![self.nodes(depth)?];
                while self.take_if(self.peek(0) == Kind::Arrow) {
                    chain.push(self.nodes(depth)?);
                }
                let label = self.attributes()?;
                chain.windows(2).try_for_each(|pair| self.sketch.connect(&pair[0], &pair[1], &label))?;
                named.extend(chain.into_iter().flatten());
            }
        }
        let mut seen = rustc_hash::FxHashSet::default();
        named.retain(|(name, _)| seen.insert(name.clone()));
        Ok(named)
    }

    /// One end of an edge: a subgraph, or nodes with commas between them.
    fn nodes(&mut self, depth: usize) -> Result<Vec<Word<'s>>, Diagnostic> {
        if self.keyword("subgraph") && self.peek(0) == Kind::Id {
            self.id()?;
        }
        if self.peek(0) == Kind::Sign(b'{') {
            return self.group(depth + 1);
        }
        let mut nodes = Vec::new();
        while nodes.is_empty() || self.sign(b',') {
            let node = nodes.push_mut(self.id()?);
            self.sketch.node(node)?;
            while self.sign(b':') {
                self.id()?;
            }
        }
        Ok(nodes)
    }
}
