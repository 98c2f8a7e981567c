//! Bril's text form.

use std::borrow::Cow;

use logos::Logos;
use phiscope_ir::{Operand, Span};

use super::{Line, Listing, lower, unescape};
use crate::Program;
use crate::assemble::Assembler;
use crate::comments::Comments;
use crate::diagnostic::{Diagnostic, Report, expected, quote};
use crate::input::{NESTING_LIMIT, too_deep};

#[derive(Logos, Clone, Copy, PartialEq)]
#[logos(skip r"[ \t\r\n\f]+")]
#[logos(subpattern name = r"[_%A-Za-z][_%.A-Za-z0-9]*")]
enum Kind {
    #[regex(r"#[^\n]*", allow_greedy = true)]
    Comment,
    #[regex("(?&name)")]
    Name,
    #[regex("@(?&name)")]
    Function,
    #[regex(r"\.(?&name)")]
    Label,
    #[regex(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")]
    Number,
    #[regex(r"'([^\n]|\\[0abtnvfr])'")]
    Char,
    #[regex("[(){}<>:;,=]", |lexer| lexer.slice().as_bytes()[0])]
    Sign(u8),
    Unknown,
    End,
}

struct Parser<'s> {
    source: &'s str,
    tokens: Vec<(Kind, Span)>,
    at: usize,
}

pub(crate) fn read(source: &str, program: &mut Program, report: &mut Report) {
    let tokens = Kind::lexer(source).spanned().map(|(kind, range)| (kind.unwrap_or(Kind::Unknown), Span::from(range)));
    let (comments, tokens): (Vec<_>, Vec<_>) = tokens.partition(|(kind, _)| *kind == Kind::Comment);
    let comments: Vec<Span> = comments.into_iter().map(|(_, span)| span).collect();
    let mut comments = Comments::new(source, &comments);
    let mut parser = Parser { source, tokens, at: 0 };
    while parser.peek(0) != Kind::End && !report.is_full() {
        let start = parser.at;
        match parser.function(report) {
            Ok(listing) => program.add(lower::function(listing, Assembler::new(source, &mut comments, report))),
            Err(error) => {
                report.add(error);
                parser.at = parser.at.max(start + 1);
                while parser.peek(0) != Kind::End && !(parser.peek(0) == Kind::Function && parser.starts_line()) {
                    parser.at += 1;
                }
            }
        }
    }
    program.trailer = comments.before(u32::MAX);
}

impl<'s> Parser<'s> {
    fn peek(&self, ahead: usize) -> Kind {
        self.tokens.get(self.at + ahead).map_or(Kind::End, |(kind, _)| *kind)
    }

    fn span(&self) -> Span {
        self.tokens.get(self.at).map_or(self.previous(), |(_, span)| *span)
    }

    fn previous(&self) -> Span {
        self.at.checked_sub(1).and_then(|at| self.tokens.get(at)).map_or(Span::default(), |(_, span)| *span)
    }

    fn text(&self) -> &'s str {
        if self.peek(0) == Kind::End { "" } else { &self.source[self.span().range()] }
    }

    fn starts_line(&self) -> bool {
        self.source.get(self.previous().end as usize..self.span().start as usize).is_none_or(|gap| gap.contains('\n'))
    }

    fn eat(&mut self, kind: Kind) -> Option<&'s str> {
        let text = (self.peek(0) == kind).then(|| self.text())?;
        self.at += 1;
        Some(text)
    }

    fn sign(&mut self, sign: u8) -> bool {
        self.eat(Kind::Sign(sign)).is_some()
    }

    fn expect(&mut self, kind: Kind, wanted: &str, hint: &str) -> Result<&'s str, Diagnostic> {
        self.eat(kind).ok_or_else(|| {
            let error = expected(self.span(), wanted, self.text());
            if error.hint.is_some() { error } else { error.hint(hint) }
        })
    }

    fn function(&mut self, report: &mut Report) -> Result<Listing<'s>, Diagnostic> {
        const HINT: &str = "a function is written `@name(a: int): int { … }`";
        let start = self.span();
        if let Some(error) = lower::extension(self.text(), start).filter(|_| self.peek(0) == Kind::Name) {
            return Err(error);
        }
        let name = self.expect(Kind::Function, "a function", HINT)?[1..].into();
        let mut listing = Listing { name, ..Listing::default() };
        if self.peek(0) == Kind::Sign(b'<') {
            return Err(lower::unsupported("a type parameter", "polymorphism", self.span()));
        }
        if self.sign(b'(') {
            while !self.sign(b')') {
                let (span, name) = (self.span(), self.expect(Kind::Name, "a parameter", HINT)?);
                listing.params.push(((name.into(), span), self.annotation()?));
                self.sign(b',');
            }
        }
        listing.returns = self.annotation()?;
        listing.span = start.to(self.previous());
        let open = self.span();
        self.expect(Kind::Sign(b'{'), "`{`", HINT)?;
        while !self.sign(b'}') && !report.is_full() {
            if matches!(self.peek(0), Kind::End | Kind::Function) {
                return Err(Diagnostic::error(open, "this `{` is never closed").hint("end the function with `}`"));
            }
            let start = self.at;
            match self.line() {
                Ok(line) => listing.lines.push(line),
                Err(error) => {
                    report.add(error);
                    self.at = self.at.max(start + 1);
                    while !self.starts_line() && !self.sign(b';') && self.peek(0) != Kind::Sign(b'}') {
                        self.at += 1;
                    }
                }
            }
        }
        Ok(listing)
    }

    /// `: type`, if it is there.
    fn annotation(&mut self) -> Result<Option<Cow<'s, str>>, Diagnostic> {
        const HINT: &str = "types are `int`, `bool`, `float`, `char` and `ptr<…>`";
        if !self.sign(b':') {
            return Ok(None);
        }
        let (mut ty, mut depth) = (Cow::from(self.expect(Kind::Name, "a type", HINT)?), 0);
        while self.sign(b'<') {
            depth += 1;
            if depth > NESTING_LIMIT {
                return Err(too_deep(self.span()));
            }
            ty.to_mut().extend(["<", self.expect(Kind::Name, "a type", HINT)?]);
        }
        for _ in 0..depth {
            ty.to_mut().push_str(self.expect(Kind::Sign(b'>'), "`>`", HINT)?);
        }
        Ok(Some(ty))
    }

    fn line(&mut self) -> Result<Line<'s>, Diagnostic> {
        const HINT: &str = "an instruction is written `x: int = add a b;`";
        let (start, mut line) = (self.span(), Line::default());
        if let Some(label) = self.eat(Kind::Label) {
            self.expect(Kind::Sign(b':'), "`:`", "a label is written `.name:`")?;
            return Ok(Line { label: Some(label[1..].into()), span: start.to(self.previous()), ..line });
        }
        if matches!(self.peek(1), Kind::Sign(b':' | b'=')) {
            line.dest = Some(self.expect(Kind::Name, "a name", HINT)?.into());
            line.ty = self.annotation()?;
            self.expect(Kind::Sign(b'='), "`=`", HINT)?;
        }
        line.op = self.expect(Kind::Name, "an operation", HINT)?.into();
        if line.op == "const" {
            line.value = Some(self.literal(line.ty.as_deref())?);
        }
        // An instruction may run over several lines, but a line that assigns or labels starts the next one.
        let mut first_break = None;
        while !self.sign(b';') {
            first_break = first_break.or(self.starts_line().then(|| (self.at, self.previous())));
            let (kind, text) = (self.peek(0), self.text());
            let is_keyword =
                first_break.is_some() && matches!(text, "print" | "jmp" | "br" | "ret" | "call" | "store" | "free");
            match kind {
                Kind::Name if !is_keyword => line.args.push(text.into()),
                Kind::Function => line.funcs.push(text[1..].into()),
                Kind::Label => line.labels.push(text[1..].into()),
                _ if let Some((at, last)) = first_break => {
                    self.at = at;
                    return Err(
                        Diagnostic::error(last, "expected `;` after this").hint("every instruction ends with `;`")
                    );
                }
                Kind::Number => {
                    _ = self.expect(Kind::Name, "a name", "give the number a name first: `one: int = const 1;`")?
                }
                _ => _ = self.expect(Kind::Sign(b';'), "`;`", HINT)?,
            }
            self.at += 1;
        }
        Ok(Line { span: start.to(self.previous()), ..line })
    }

    fn literal(&mut self, ty: Option<&str>) -> Result<Operand, Diagnostic> {
        let (span, text) = (self.span(), self.text());
        let value = match self.peek(0) {
            Kind::Char => Some(Operand::Char(unescape(&text[1..text.len() - 1]))),
            Kind::Name if let Some(error) = lower::extension(text, span) => return Err(error),
            Kind::Name if let Ok(truth) = text.parse() => Some(Operand::Bool(truth)),
            Kind::Number => lower::number(text, ty),
            _ => {
                return Err(
                    expected(span, "a constant", text).hint("`const` takes a number, `true`, `false` or a character")
                );
            }
        };
        self.at += 1;
        value.ok_or_else(|| {
            Diagnostic::error(span, format!("{} does not fit in 64 bits", quote(text))).hint("use a smaller number")
        })
    }
}
