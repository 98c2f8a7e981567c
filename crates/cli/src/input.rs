//! Reading the program, and showing messages at their place in it.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::Path;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use phiscope_ir::Span;
use phiscope_ir::machine::Machine;
use phiscope_syntax::{Diagnostic, INPUT_LIMIT, Language, Program, Severity, closest};

use crate::arguments::{Reading, Source};
use crate::{Failure, Outcome};

/// How much of a long line is shown on each side of a message's place.
const CONTEXT: usize = 200;

type Parse = fn(&str, Option<Language>, Option<&Arc<Machine>>) -> Result<Program, Vec<Diagnostic>>;

pub(crate) struct Input {
    name: String,
    pub(crate) text: String,
}

impl Input {
    pub(crate) fn new(name: String, text: String) -> Input {
        Input { name, text }
    }

    pub(crate) fn open(path: &Path) -> Outcome<Input> {
        let is_stdin = path.as_os_str() == "-";
        let mut input =
            Input::new(if is_stdin { "<stdin>".to_owned() } else { path.display().to_string() }, String::new());
        let mut bytes = Vec::new();
        let mut take = |reader: &mut dyn Read| reader.take(INPUT_LIMIT as u64 + 1).read_to_end(&mut bytes);
        let read =
            if is_stdin { take(&mut io::stdin()) } else { File::open(path).and_then(|mut file| take(&mut file)) };
        read.map_err(|error| {
            input.fail(&[Diagnostic::error(Span::default(), format!("cannot read {}: {error}", input.name))])
        })?;
        input.text = phiscope_syntax::decode(&bytes).map_err(|error| input.fail(&[error]))?.into_owned();
        Ok(input)
    }

    /// The program, or its errors, which have not been shown.
    pub(crate) fn try_parse(&self, reading: &Reading, parse: Parse) -> Outcome<Result<Program, Vec<Diagnostic>>> {
        let language = reading.lang.or_else(|| Language::from_extension(Path::new(&self.name).extension()?.to_str()?));
        let machine = reading.machine.as_deref().map(crate::machine::load).transpose()?.map(Arc::new);
        Ok(parse(&self.text, language, machine.as_ref()))
    }

    /// The program, and the indices of the functions that the call is about.
    pub(crate) fn parse(&self, reading: &Reading) -> Outcome<(Program, std::ops::Range<usize>)> {
        let program = self.try_parse(reading, phiscope_syntax::parse_for)?.map_err(|errors| self.fail(&errors))?;
        self.show(program.notes());
        let all = 0..program.functions().len();
        let Some(name) = &reading.function else { return Ok((program, all)) };
        if let Some(index) = program.find(name) {
            return Ok((program, index..index + 1));
        }
        let names = || program.functions().iter().map(|function| function.signature().name.as_str());
        let listed = || {
            format!(
                "it has {}{}",
                names().take(20).collect::<Vec<_>>().join(", "),
                if all.len() > 20 { ", …" } else { "" }
            )
        };
        let hint = closest(name, names()).map_or_else(listed, |near| format!("did you mean `{near}`?"));
        Err(Failure::Call(format!("{} has no function called `{name}`; {hint}", self.name)))
    }

    pub(crate) fn fail(&self, errors: &[Diagnostic]) -> Failure {
        self.show(errors);
        Failure::Input
    }

    pub(crate) fn show(&self, diagnostics: &[Diagnostic]) {
        let coloured = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
        let renderer = if coloured { Renderer::styled() } else { Renderer::plain() };
        for diagnostic in diagnostics {
            let level = match diagnostic.severity {
                Severity::Error => Level::ERROR,
                Severity::Warning => Level::WARNING,
                _ => Level::NOTE,
            };
            let (line, has_place) = (diagnostic.line(&self.text), diagnostic.span != Span::default());
            let title =
                if has_place { format!("line {line}: {}", diagnostic.message) } else { diagnostic.message.clone() };
            let mut group = Group::with_title(level.primary_title(title));
            if has_place {
                let (excerpt, range) = self.excerpt(diagnostic.span);
                let snippet = Snippet::source(excerpt).line_start(line).path(&self.name);
                group = group.element(snippet.annotation(AnnotationKind::Primary.span(range)));
            }
            if let Some(hint) = &diagnostic.hint {
                group = group.element(Level::HELP.message(hint));
            }
            eprintln!("{}", renderer.render(&[group]));
        }
    }

    /// The line on which `span` starts, and the part of it that `span` covers.
    fn excerpt(&self, span: Span) -> (&str, std::ops::Range<usize>) {
        let (text, start) = (&self.text, self.text.floor_char_boundary(span.start as usize));
        let first = text[..start]
            .rfind('\n')
            .map_or(0, |end| end + 1)
            .max(text.floor_char_boundary(start.saturating_sub(CONTEXT)));
        let last = text[start..]
            .find(['\r', '\n'])
            .map_or(text.len(), |end| start + end)
            .min(text.floor_char_boundary(start + CONTEXT));
        (&text[first..last], start - first..text.ceil_char_boundary(span.end as usize).min(last) - first)
    }
}

/// The function that a picture, or a pass with arguments, is about.
pub(crate) fn meant(program: &Program, source: &Source) -> usize {
    source
        .reading
        .function
        .as_ref()
        .and_then(|name| program.find(name))
        .unwrap_or_else(|| phiscope_story::Run::default_function(program))
}
