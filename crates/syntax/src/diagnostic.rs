//! Messages about the user's text: where, what was expected, and what to try.

use phiscope_ir::Span;

/// Reading stops at this many errors: those that follow are mostly echoes of the first.
const ERROR_LIMIT: usize = 20;
const NOTE_LIMIT: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    Error,
    Warning,
    Note,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "note",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    pub severity: Severity,
    pub span: Span,
    pub message: String,
    pub hint: Option<String>,
}

impl Diagnostic {
    pub fn new(severity: Severity, span: Span, message: impl Into<String>) -> Self {
        Diagnostic { severity, span, message: message.into(), hint: None }
    }

    pub fn error(span: Span, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, span, message)
    }

    pub(crate) fn note(span: Span, message: impl Into<String>) -> Self {
        Self::new(Severity::Note, span, message)
    }

    pub fn hint(self, hint: impl Into<String>) -> Self {
        Diagnostic { hint: Some(hint.into()), ..self }
    }

    /// Hints at the candidate that `word` is a slip for, or gives `otherwise`.
    pub(crate) fn suggest<'a>(self, word: &str, candidates: impl Iterator<Item = &'a str>, otherwise: &str) -> Self {
        self.hint(closest(word, candidates).map_or(otherwise.to_owned(), |near| format!("did you mean `{near}`?")))
    }

    /// The line of `source` on which the message starts, counted from 1.
    pub fn line(&self, source: &str) -> usize {
        line_at(source, self.span)
    }
}

pub(crate) fn line_at(source: &str, span: Span) -> usize {
    source.bytes().take(span.start as usize).filter(|&byte| byte == b'\n').count() + 1
}

/// The candidate that is a slip of the hand away from `word`, if there is one.
pub fn closest<'a>(word: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let (word, slack) = (word.to_lowercase(), word.len().div_ceil(3));
    let plausible = |candidate: &&str| word.len() <= 64 && candidate.len().abs_diff(word.len()) <= slack;
    let distances = candidates.filter(plausible).map(|near| (strsim::osa_distance(&word, &near.to_lowercase()), near));
    distances.filter(|&(distance, _)| distance <= slack && distance < word.len()).min().map(|(_, near)| near)
}

/// The user's text in backticks, cut short if it would swamp the message.
pub(crate) fn quote(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((cut, _)) => format!("`{}…`", &text[..cut]),
        None => format!("`{text}`"),
    }
}

/// The error for finding `found` (empty at the end of the text) where `wanted` belongs.
pub(crate) fn expected(span: Span, wanted: &str, found: &str) -> Diagnostic {
    if found.starts_with([char::REPLACEMENT_CHARACTER, '\0']) {
        let error = Diagnostic::error(span, "these bytes are not UTF-8 text");
        return error.hint("save the file as UTF-8, or as UTF-16 with a byte-order mark");
    }
    let found = match found {
        "" => "the end of the text".to_owned(),
        "\n" => "the end of the line".to_owned(),
        other => quote(other),
    };
    Diagnostic::error(span, format!("expected {wanted}, but found {found}"))
}

/// The messages of one reading.
#[derive(Default)]
pub(crate) struct Report {
    pub(crate) errors: Vec<Diagnostic>,
    pub(crate) notes: Vec<Diagnostic>,
}

impl Report {
    pub(crate) fn add(&mut self, diagnostic: Diagnostic) {
        match diagnostic.severity {
            Severity::Error if self.is_full() => {}
            Severity::Error => self.errors.push(diagnostic),
            _ if self.notes.len() < NOTE_LIMIT => self.notes.push(diagnostic),
            _ => {}
        }
    }

    /// For an error whose hint takes a search, which is not worth making once the report is full.
    pub(crate) fn add_with(&mut self, error: impl FnOnce() -> Diagnostic) {
        if !self.is_full() {
            self.add(error());
        }
    }

    pub(crate) fn is_full(&self) -> bool {
        self.errors.len() >= ERROR_LIMIT
    }
}
