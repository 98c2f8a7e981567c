//! A flow graph as a Mermaid flowchart. Nodes go by their ids; shapes, styles and subgraphs are passed over.

use super::{Sketch, Word};
use crate::diagnostic::{Diagnostic, expected};
use crate::input::lines;

const PASSED_OVER: &[&str] = &[
    "flowchart",
    "graph",
    "subgraph",
    "end",
    "direction",
    "style",
    "classDef",
    "class",
    "click",
    "linkStyle",
    "accTitle:",
    "accDescr:",
];
const HINT: &str = "an edge is written `A --> B`, `A -->|label| B` or `A --> B & C`";

/// What is left of a line, and the offset of the line's end.
struct Line<'s> {
    rest: &'s str,
    end: usize,
}

pub(super) fn read<'s>(source: &'s str, sketch: &mut Sketch<'s, '_>) {
    let mut in_front_matter = false;
    for (offset, text) in lines(source) {
        let code = text.split("%%").next().unwrap_or_default().trim_end();
        in_front_matter ^= code == "---";
        let mut line = Line { rest: code.trim_start(), end: offset + code.len() };
        while !line.rest.is_empty() && !in_front_matter && code != "---" {
            if let Err(error) = line.statement(sketch) {
                sketch.assembler.report.add(error);
                break;
            }
        }
    }
}

impl<'s> Line<'s> {
    fn take(&mut self, length: usize) -> Word<'s> {
        let (start, (taken, rest)) = (self.end - self.rest.len(), self.rest.split_at(length));
        self.rest = rest.trim_start();
        (taken.into(), (start..start + length).into())
    }

    fn eat(&mut self, sign: &str) -> bool {
        self.rest.starts_with(sign).then(|| self.take(sign.len())).is_some()
    }

    fn unexpected(&self, wanted: &str) -> Diagnostic {
        let found = self.rest.split_whitespace().next().unwrap_or("\n");
        expected((self.end - self.rest.len()..self.end).into(), wanted, found).hint(HINT)
    }

    fn statement(&mut self, sketch: &mut Sketch<'s, '_>) -> Result<(), Diagnostic> {
        let (first, after) = self.rest.split_at(self.rest.find([' ', ';']).unwrap_or(self.rest.len()));
        if PASSED_OVER.contains(&first) && !after.trim_start().starts_with(['-', '=', '&']) {
            self.take(self.rest.find(';').unwrap_or(self.rest.len()));
        } else if !first.is_empty() {
            let mut sources = self.nodes(sketch)?;
            while !self.rest.is_empty() && !self.rest.starts_with(';') {
                let (label, targets) = (self.link()?, self.nodes(sketch)?);
                sketch.connect(&sources, &targets, label.trim().trim_matches('"'))?;
                sources = targets;
            }
        }
        self.eat(";");
        Ok(())
    }

    fn word(&mut self) -> Word<'s> {
        // A dash or a dot is part of a name unless it starts an arrow.
        let goes_on = |at: usize| self.rest[at + 1..].starts_with(|c: char| c.is_alphanumeric() || c == '_');
        let ends =
            |&(at, c): &(usize, char)| !(c.is_alphanumeric() || c == '_' || matches!(c, '-' | '.') && goes_on(at));
        self.take(self.rest.char_indices().find(ends).map_or(self.rest.len(), |(at, _)| at))
    }

    fn nodes(&mut self, sketch: &mut Sketch<'s, '_>) -> Result<Vec<Word<'s>>, Diagnostic> {
        let mut nodes = Vec::new();
        while nodes.is_empty() || self.eat("&") {
            if !self.rest.starts_with(|c: char| c.is_alphanumeric() || c == '_') {
                return Err(self.unexpected("the name of a node"));
            }
            sketch.node(nodes.push_mut(self.word()))?;
            self.shape()?;
            if self.eat(":::") {
                self.word();
            }
        }
        Ok(nodes)
    }

    /// Passes over `[text]`, `((text))`, `>text]`, `@{ … }` and the like.
    fn shape(&mut self) -> Result<(), Diagnostic> {
        self.eat("@");
        let (open, close) = match self.rest.chars().next() {
            Some('[' | '>') => ('[', ']'),
            Some('(') => ('(', ')'),
            Some('{') => ('{', '}'),
            _ => return Ok(()),
        };
        let (mut depth, mut quoted) = (1, false);
        let length = self.rest[1..].find(|c| {
            quoted ^= c == '"';
            depth += i32::from(!quoted && c == open) - i32::from(!quoted && c == close);
            depth == 0
        });
        self.take(length.ok_or_else(|| self.unexpected(&format!("a `{close}` to close this")))? + 2);
        Ok(())
    }

    /// An arrow, of which it gives the label.
    fn link(&mut self) -> Result<&'s str, Diagnostic> {
        let shaft = |text: &str| text.find(|c| !matches!(c, '-' | '=' | '.')).unwrap_or(text.len());
        let (start, mut label) = (shaft(self.rest), "");
        // The label may stand inside the arrow, as in `-- yes -->`.
        let inner = || {
            let (rest, mut quoted) = (&self.rest.as_bytes()[start..], false);
            (0..rest.len()).find(|&at| {
                quoted ^= rest[at] == b'"';
                !quoted && [b"-->", b"==>", b".->"].iter().any(|tail| rest[at..].starts_with(*tail))
            })
        };
        if start >= 1 && self.rest[start..].starts_with('>') {
            self.take(start + 1);
        } else if let Some(length) = (start == 2).then(inner).flatten() {
            label = self.rest[start..start + length].trim_end_matches(['-', '=', '.']);
            self.take(start + length + 3);
        } else if !self.eat("→") {
            return Err(self.unexpected("an arrow with a direction"));
        }
        if self.eat("|") {
            let length = self.rest.find('|').ok_or_else(|| self.unexpected("a `|` to close the label"))?;
            label = &self.rest[..length];
            self.take(length + 1);
        }
        Ok(label)
    }
}
