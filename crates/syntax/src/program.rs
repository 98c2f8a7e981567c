//! A whole file: reading it in any language, and printing it in the same one.

use std::sync::Arc;

use phiscope_ir::machine::Machine;
use phiscope_ir::{Edge, Function, Span};
use rustc_hash::FxHashSet;

use crate::assemble::Operands;
use crate::diagnostic::{Diagnostic, Report, quote};
use crate::{Event, Language, Notation, bril, graph, input, llvm, tac};

#[derive(Clone, Debug)]
pub struct Program {
    language: Language,
    functions: Vec<Function>,
    /// For each function, how its blocks were found.
    events: Vec<Vec<Event>>,
    notes: Vec<Diagnostic>,
    /// The comments after the last function.
    pub(crate) trailer: String,
}

/// Reads a program in `language`, or in the one that its content suggests. The errors come in source order.
pub fn parse(source: &str, language: Option<Language>) -> Result<Program, Vec<Diagnostic>> {
    parse_for(source, language, None)
}

/// With a machine, the program is three-address code that may use its instructions and registers.
pub fn parse_for(
    source: &str,
    language: Option<Language>,
    machine: Option<&Arc<Machine>>,
) -> Result<Program, Vec<Diagnostic>> {
    read(source, language, machine, Operands::Exact)
}

/// Reads an answer that is to be checked. A phi may lack operands, which are then poison.
pub fn parse_answer(
    source: &str,
    language: Option<Language>,
    machine: Option<&Arc<Machine>>,
) -> Result<Program, Vec<Diagnostic>> {
    read(source, language, machine, Operands::Forgiving)
}

fn read(
    source: &str,
    language: Option<Language>,
    machine: Option<&Arc<Machine>>,
    rule: Operands,
) -> Result<Program, Vec<Diagnostic>> {
    input::check_size(source.len()).map_err(|error| vec![error])?;
    let mut report = Report::default();
    let text = input::clean(source, &mut report);
    let language = language.unwrap_or_else(|| Language::detect(&text));
    if machine.is_some() && language != Language::Tac {
        let error = Diagnostic::error(
            Span::default(),
            format!("code for a machine is three-address code, and this is {}", language.title()),
        );
        return Err(vec![error.hint("choose no machine")]);
    }
    let mut program = Program { language, functions: vec![], events: vec![], notes: vec![], trailer: String::new() };
    match language {
        Language::Tac => tac::read(&text, machine, rule, &mut program, &mut report),
        Language::Bril => bril::read_text(&text, &mut program, &mut report),
        Language::BrilJson => bril::read_json(&text, &mut program, &mut report),
        Language::Llvm => llvm::read(&text, &mut program, &mut report),
        Language::Dot | Language::Mermaid => graph::read(&text, &mut program, &mut report),
    }
    program.check_functions(&mut report);
    if !report.errors.is_empty() {
        input::check_colours(source)?;
        report.errors.sort_by_key(|error| error.span);
        if language == Language::Tac && machine.is_none() && tac::looks_like_c(&text) {
            // What follows the first error in real C is only more of what this reader does not know.
            report.errors.truncate(3);
            report.errors[0].hint = Some(tac::clang_hint(report.errors[0].hint.as_deref()));
        }
        return Err(report.errors);
    }
    Ok(Program { notes: report.notes, ..program })
}

impl Program {
    pub fn language(&self) -> Language {
        self.language
    }

    /// There is at least one.
    pub fn functions(&self) -> &[Function] {
        &self.functions
    }

    pub fn functions_mut(&mut self) -> &mut [Function] {
        &mut self.functions
    }

    /// The index of the function of that name, which may be given with its `@`.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.functions.iter().position(|function| function.signature().name == name.trim_start_matches('@'))
    }

    /// How the blocks of the function at `index` were found.
    pub fn events(&self, index: usize) -> &[Event] {
        &self.events[index]
    }

    /// What was skipped, and how ambiguous spellings were read.
    pub fn notes(&self) -> &[Diagnostic] {
        &self.notes
    }

    /// The program as text that reads back the same, or just the function at index `only`. A notation that the
    /// language cannot spell gives way to the language's own. LLVM IR is always whole: a function needs its module.
    pub fn print(&self, only: Option<usize>, notation: Option<Notation>) -> String {
        let notations = self.language.notations();
        let notation = notation.filter(|notation| notations.contains(notation)).unwrap_or(notations[0]);
        let (functions, trailer) = match only {
            Some(index) => (&self.functions[index..=index], ""),
            None => (&self.functions[..], self.trailer.as_str()),
        };
        let each = |print: &dyn Fn(&Function) -> String| functions.iter().map(print).collect::<Vec<_>>().join("\n");
        match self.language {
            Language::Bril => each(&|function| bril::print_text(function, notation)) + trailer,
            Language::Llvm => llvm::print(&self.functions, &self.trailer),
            Language::BrilJson => bril::print_json(functions, notation),
            _ => each(&|function| tac::print(function, notation)) + trailer,
        }
    }

    /// `source` with one more line, for an edge of the function at `index`, if the whole of it is an edge list.
    pub fn with_edge(&self, source: &str, index: usize, edge: Edge) -> Option<String> {
        let (function, gap) = (&self.functions[index], if source.ends_with('\n') { "" } else { "\n" });
        let is_list = function.signature().is_edge_list && !function.signature().declared;
        is_list.then(|| [source, gap, &tac::edge_line(function, edge)].concat())
    }

    pub(crate) fn add(&mut self, (function, events): (Function, Vec<Event>)) {
        self.functions.push(function);
        self.events.push(events);
    }

    fn check_functions(&self, report: &mut Report) {
        if self.functions.is_empty() && report.errors.is_empty() {
            let error = Diagnostic::error(Span::default(), "there is no program here");
            report.add(error.hint(match self.language {
                Language::Llvm => "copy a whole function, from `define` to its `}`",
                _ => "write a statement such as `x = 1`, or an edge such as `A -> B`",
            }));
        }
        let mut seen = FxHashSet::default();
        for signature in self.functions.iter().map(Function::signature) {
            if !seen.insert(&signature.name) {
                let message = format!("there is already a function called {}", quote(&signature.name));
                report.add(Diagnostic::error(signature.span, message).hint("give one of them another name"));
            }
        }
    }
}
