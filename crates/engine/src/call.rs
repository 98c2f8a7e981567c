//! A pass with its arguments, as a pipeline spells it: `ssa,spill(x.1,B3),repair`.

use std::fmt;

use phiscope_ir::{Block, Edge, Function, Var};

use crate::{Exit, Options, Pass, Refusal, Tracer};

/// The most passes that a pipeline may have.
pub const PIPELINE_LIMIT: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Call {
    pub pass: Pass,
    pub arguments: Vec<String>,
}

impl From<Pass> for Call {
    fn from(pass: Pass) -> Call {
        Call { pass, arguments: Vec::new() }
    }
}

/// An argument goes in double quotes if it needs them, and a quote in it is doubled.
impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.pass.id())?;
        for (index, argument) in self.arguments.iter().enumerate() {
            f.write_str(if index == 0 { "(" } else { "," })?;
            match argument.contains(['(', ')', ',', '"']) || argument.trim() != argument {
                true => write!(f, "\"{}\"", argument.replace('"', "\"\""))?,
                false => f.write_str(argument)?,
            }
        }
        f.write_str(if self.arguments.is_empty() { "" } else { ")" })
    }
}

/// Cuts at the commas that are outside brackets and quotes.
fn parts(text: &str) -> impl Iterator<Item = &str> {
    let (mut quoted, mut depth) = (false, 0);
    let is_comma = move |character| {
        match character {
            '"' => quoted = !quoted,
            '(' | ')' if !quoted => depth += if character == '(' { 1 } else { -1 },
            _ => {}
        }
        character == ',' && !quoted && depth == 0
    };
    text.split(is_comma).map(str::trim).filter(|part| !part.is_empty())
}

impl Call {
    pub fn new(pass: Pass, arguments: impl IntoIterator<Item = impl Into<String>>) -> Call {
        Call { pass, arguments: arguments.into_iter().map(Into::into).collect() }
    }

    /// Reads calls with commas between them.
    pub fn parse_all(text: &str) -> Result<Vec<Call>, Refusal> {
        Refusal::unless(parts(text).count() <= PIPELINE_LIMIT, "apply some of them to the program first", || {
            format!("this pipeline has more than the limit of {PIPELINE_LIMIT} passes")
        })?;
        parts(text).map(Call::parse).collect()
    }

    fn parse(text: &str) -> Result<Call, Refusal> {
        let (name, rest) = text.split_once('(').unwrap_or((text, ")"));
        let ids = || Pass::ALL.iter().map(|pass| pass.id()).collect::<Vec<_>>().join(", ");
        let pass = Pass::ALL.iter().find(|pass| pass.id() == name.trim());
        let &pass = pass.ok_or_else(|| {
            Refusal::new(format!("there is no pass called `{}`", name.trim()), format!("the passes are {}", ids()))
        })?;
        let inner = rest
            .strip_suffix(')')
            .ok_or_else(|| Refusal::new(format!("the `(` after `{name}` is never closed"), "add a `)`"))?;
        let unquote = |word: &str| {
            word.strip_prefix('"')
                .and_then(|word| word.strip_suffix('"'))
                .map_or(word.to_owned(), |word| word.replace("\"\"", "\""))
        };
        let call = Call::new(pass, parts(inner).map(unquote));
        call.check_count().map(|()| call)
    }

    fn check_count(&self) -> Result<(), Refusal> {
        let (id, parameters) = (self.pass.id(), self.pass.parameters());
        let least = parts(parameters.split('[').next().unwrap_or_default()).count();
        let most = if parameters.contains('…') { usize::MAX } else { parts(parameters).count() };
        let hint = if most == 0 { "it takes none".to_owned() } else { format!("write it as `{}`", self.pass.usage()) };
        match self.arguments.len() {
            given if (least..=most).contains(&given) => Ok(()),
            given => Err(Refusal::new(
                format!("`{id}` has too {} arguments", if given < least { "few" } else { "many" }),
                hint,
            )),
        }
    }

    /// Whether it speaks of one function in particular, and so is not for the others of a program.
    pub fn is_local(&self) -> bool {
        !self.arguments.is_empty() || matches!(self.pass, Pass::SparseGraph | Pass::Chains | Pass::Weigh)
    }

    pub fn run(&self, function: &mut Function, options: Options, trace: &mut impl Tracer) -> Result<(), Refusal> {
        self.run_in(&[], function, options, trace)
    }

    /// `program` has the functions that this one may call or be called by, which `weigh` needs.
    pub fn run_in(
        &self,
        program: &[Function],
        function: &mut Function,
        options: Options,
        trace: &mut impl Tracer,
    ) -> Result<(), Refusal> {
        self.check_count()?;
        self.pass.dispatch(function, program, Arguments(&self.arguments), options, trace)
    }
}

impl Exit {
    /// The pass that adds this.
    pub fn pass(self) -> Option<Pass> {
        match self {
            Exit::None => None,
            Exit::Block => Some(Pass::AddExit),
            Exit::Edge => Some(Pass::AddExitEdge),
        }
    }
}

/// The arguments of a call, which has as many as its pass needs.
#[derive(Clone, Copy)]
pub(crate) struct Arguments<'a>(&'a [String]);

impl<'a> Arguments<'a> {
    pub(crate) fn word(self, index: usize) -> Option<&'a str> {
        self.0.get(index).map(String::as_str)
    }

    pub(crate) fn all(self) -> &'a [String] {
        self.0
    }

    /// Whether the argument is there. It must then be `word`.
    pub(crate) fn flag(self, index: usize, word: &str) -> Result<bool, Refusal> {
        match self.word(index) {
            Some(other) if other != word => {
                Err(Refusal::new(format!("expected `{word}`, but found `{other}`"), "write that, or leave it out"))
            }
            given => Ok(given.is_some()),
        }
    }

    /// A block, and then the number of one of its edges.
    pub(crate) fn edge(self, function: &Function, index: usize) -> Result<Edge, Refusal> {
        let (edges, arm) = (function.outgoing(self.block(function, index)?), self.word(index + 1).unwrap_or_default());
        arm.parse().ok().and_then(|arm: usize| edges.get(arm).copied()).ok_or_else(|| {
            let hint =
                format!("follow a block with the number of an edge out of it, from 0; this one has {}", edges.len());
            Refusal::new(format!("`{}` has no edge numbered `{arm}`", self.0[index]), hint)
        })
    }

    pub(crate) fn name(self, function: &Function, index: usize) -> Result<Var, Refusal> {
        let word = &self.0[index];
        let found = function.definitions().find(|&var| function.spelling(var).to_string() == *word);
        found.ok_or_else(|| {
            Refusal::new(format!("nothing defines `{word}` here"), "after `ssa`, name a version, such as `x.1`")
        })
    }

    pub(crate) fn block(self, function: &Function, index: usize) -> Result<Block, Refusal> {
        let word = &self.0[index];
        let is_called =
            |name: &str| function.blocks().iter().copied().find(|&block| function.block_name(block) == name);
        let found = is_called(word).or_else(|| is_called(word.strip_prefix(['%', '.'])?));
        found.ok_or_else(|| {
            Refusal::new(
                format!("no block is called `{word}` here"),
                "name a block that the passes before this one leave",
            )
        })
    }

    /// All arguments from `first` on.
    pub(crate) fn blocks(self, function: &Function, first: usize) -> Result<Vec<Block>, Refusal> {
        (first..self.0.len()).map(|index| self.block(function, index)).collect()
    }
}
