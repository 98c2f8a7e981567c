//! A request makes a run: the program after its passes, and the story of one of its functions.

use phiscope_engine::{Log, Options, Pass, unassigned};
use phiscope_ir::{Function, Span};
use phiscope_syntax::{Diagnostic, Language, Program, Severity};

use crate::Story;

/// The most events that one pass may tell. Past it, the story has one step for each phase.
pub const TRACE_LIMIT: usize = 500_000;
const WARNING_LIMIT: usize = 20;

#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Request {
    /// Left out, the content decides.
    pub language: Option<Language>,
    /// Left out or not in the program: the function with the most blocks.
    pub function: Option<String>,
    /// Left out: the pass that builds SSA in the program's language.
    pub passes: Option<Vec<Pass>>,
    pub options: Options,
}

#[derive(Debug)]
#[non_exhaustive]
pub struct Run {
    /// The program after the passes.
    pub program: Program,
    /// The index of the function that the story is about.
    pub function: usize,
    pub passes: Vec<Pass>,
    pub story: Story,
    /// Notes and warnings about the input.
    pub diagnostics: Vec<Diagnostic>,
}

impl Run {
    pub fn new(source: &str, request: &Request) -> Result<Run, Vec<Diagnostic>> {
        let mut program = phiscope_syntax::parse(source, request.language)?;
        let sizes = program.functions().iter().map(|function| function.blocks().len()).enumerate();
        let largest = sizes.rev().max_by_key(|&(_, size)| size).map_or(0, |(index, _)| index);
        let chosen = request.function.as_ref().and_then(|name| program.find(name)).unwrap_or(largest);
        let passes = request.passes.clone().unwrap_or(vec![Pass::Ssa]);
        let input = program.functions()[chosen].clone();
        let diagnostics = [program.notes(), &warnings(&input)].concat();

        let mut logs = Vec::new();
        for (index, function) in program.functions_mut().iter_mut().enumerate() {
            for &pass in &passes {
                if index != chosen {
                    pass.run(function, request.options, &mut phiscope_ir::Silent);
                    continue;
                }
                pass.run(function, request.options, logs.push_mut(Log::new(TRACE_LIMIT)));
                pass.verify(function).map_err(|violation| {
                    let error =
                        Diagnostic::error(Span::default(), format!("`{}` gave a wrong result {violation}", pass.id()));
                    vec![error.hint("this is a fault in phiscope, not in your program: please report it")]
                })?;
            }
        }
        let events = program.events(chosen);
        let story = Story::fold(source, program.language(), input, &events[..events.len().min(TRACE_LIMIT)], &logs);
        Ok(Run { program, function: chosen, passes, story, diagnostics })
    }
}

/// A warning for each variable that is assigned on some paths to a use and not on others.
pub fn warnings(function: &Function) -> Vec<Diagnostic> {
    let warn = |found: phiscope_engine::Unassigned| {
        let mut path: Vec<&str> = found.path.iter().map(|&block| function.block_name(block)).collect();
        if path.len() > 12 {
            path.splice(6..path.len() - 5, ["…"]);
        }
        let message = format!("`{}` is assigned on some paths to here, but not on all", function.spelling(found.var));
        let warning = Diagnostic::new(Severity::Warning, function.inst(found.reader).span, message);
        warning.hint(format!("the path {} misses it, and brings the value on entry", path.join(" → ")))
    };
    unassigned(function, WARNING_LIMIT).into_iter().map(warn).collect()
}
