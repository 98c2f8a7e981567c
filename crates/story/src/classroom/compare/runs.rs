//! Running both programs on one input. The second is stopped as soon as it prints what the first did not.
//!
//! A change need only keep the runs that end well. So where the first program stops with a fault or runs too long, only
//! what it has printed by then is compared.

use std::io::{self, Write};

use phiscope_ir::{Fault, Function, Given, Interpreter, RunError, Span, Var};
use phiscope_syntax::{Diagnostic, Program};

use super::Obstacle;

/// The second program is taken not to end once it has run this many times as long as the first.
const PATIENCE: u64 = 50;

pub(super) struct Side<'a> {
    pub(super) program: &'a Program,
    pub(super) start: &'a Function,
    /// The names besides the parameters that need a value on entry.
    pub(super) inputs: Vec<Var>,
}

pub(super) struct Runner<'a> {
    pub(super) sides: [Side<'a>; 2],
    /// How many instructions have been run so far.
    pub(super) steps: u64,
    /// Whether the first program has printed or returned anything yet.
    pub(super) has_seen_results: bool,
}

pub(super) enum Outcome {
    Same,
    /// The first program did not come to its end, for this reason. The two agree until then.
    Unfinished(Diagnostic),
    Differs(Difference),
}

pub(super) struct Difference {
    pub(super) kind: Kind,
    /// The limit of steps that is enough to come to the difference again.
    pub(super) limit: u64,
}

pub(super) enum Kind {
    /// The outputs differ from this byte on. One of them may end there.
    Output {
        outputs: [Vec<u8>; 2],
        offset: usize,
    },
    Returned([Option<String>; 2]),
    /// Only the second program stops with a fault.
    Fault(Diagnostic),
    /// The first has ended after this many steps, and the second is still running here.
    Endless(u64, Span),
}

/// Collects output, and refuses the write with which it departs from `expected`.
pub(super) struct Sink<'e> {
    expected: Option<&'e [u8]>,
    written: Vec<u8>,
}

impl<'e> Sink<'e> {
    pub(super) fn new(expected: Option<&'e [u8]>) -> Self {
        Sink { expected, written: Vec::new() }
    }
}

impl Write for Sink<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let fits = self.expected.is_none_or(|expected| expected[self.written.len()..].starts_with(bytes));
        self.written.extend(bytes);
        if fits { Ok(bytes.len()) } else { Err(io::ErrorKind::InvalidData.into()) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl<'a> Side<'a> {
    fn new(program: &'a Program, index: usize) -> Side<'a> {
        let start = &program.functions()[index];
        // In a function, a variable that is assigned on other paths is a local one, and starts undefined.
        let counts = start.definition_counts();
        let mut inputs = phiscope_engine::inputs(start);
        inputs.retain(|&var| counts[var] == 0 || !start.signature().declared);
        Side { program, start, inputs }
    }

    pub(super) fn interpreter<'s>(&'s self, limit: u64, sink: &'s mut Sink) -> Interpreter<'s> {
        Interpreter::new(self.program.functions(), limit, sink).printing_results()
    }
}

/// The value that is given for a name. `x.0`, `x_0` and `x0` are ways to write the value of `x` on entry.
fn value_of<'v>(values: &[(String, &'v str)], name: &str) -> Option<&'v str> {
    fn stem(name: &str) -> &str {
        [".0", "_0", "0"].iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(name)
    }
    let find = |fits: &dyn Fn(&str) -> bool| values.iter().find(|(given, _)| fits(given)).map(|&(_, value)| value);
    find(&|given| given == name)
        .or_else(|| find(&|given| given == stem(name)))
        .or_else(|| find(&|given| stem(given) == stem(name)))
}

impl<'a> Runner<'a> {
    pub(super) fn new(programs: [&'a Program; 2], function: Option<&str>) -> Result<Runner<'a>, Obstacle> {
        let first = programs[0].find(function.unwrap_or("main")).unwrap_or(0);
        let name = &programs[0].functions()[first].signature().name;
        let second = programs[1].find(name).or((programs[1].functions().len() == 1).then_some(0));
        let second = second
            .ok_or_else(|| Obstacle::new(1, Span::default(), format!("this program has no function `{name}`")))?;

        let sides = [Side::new(programs[0], first), Side::new(programs[1], second)];
        Ok(Runner { sides, steps: 0, has_seen_results: false })
    }

    /// Gives each side its values. A word is the next parameter's value, or has the form `x=3` or `?=3`.
    pub(super) fn bind(&self, words: &[String]) -> Result<[Given; 2], Obstacle> {
        let wrong = |message: String| Obstacle::new(None, Span::default(), message);
        let number = |text: &str| text.parse::<i64>().map_err(|_| wrong(format!("`{text}` is no integer")));
        let spell = |function: &Function, var: Var| function.spelling(var).to_string();
        let first = self.sides[0].start;
        let params: Vec<String> = first.signature().params.iter().map(|&param| spell(first, param)).collect();

        let mut values = Vec::new();
        let mut choices = Vec::new();
        let mut positional = Vec::new();
        for word in words {
            match word.split_once('=').filter(|(name, _)| !name.is_empty()) {
                Some(("?", value)) => choices.push(number(value)?),
                Some((name, value)) => values.push((name.to_owned(), value)),
                None => positional.push(word.as_str()),
            }
        }
        let unnamed: Vec<String> =
            params.iter().filter(|&param| values.iter().all(|(name, _)| name != param)).cloned().collect();
        if unnamed.len() != positional.len() {
            let given = params.len() - unnamed.len() + positional.len();
            let name = &first.signature().name;
            return Err(wrong(format!(
                "`{name}({})` needs a value for each parameter, and was given {given}",
                params.join(", ")
            )));
        }
        values.extend(unnamed.into_iter().zip(positional));

        let binding = |Side { start, inputs, .. }: &Side| {
            // Parameters go by their places, unless only one side has them.
            let own: Vec<String> = start.signature().params.iter().map(|&param| spell(start, param)).collect();
            let names = if own.len() == params.len() { &params } else { &own };
            let arguments = names.iter().filter_map(|name| value_of(&values, name)).map(str::to_owned).collect();
            let given = inputs.iter().filter_map(|&var| Some((var, value_of(&values, &spell(start, var))?)));
            let inputs =
                given.map(|(var, value)| Ok((spell(start, var), number(value)?))).collect::<Result<_, Obstacle>>()?;
            Ok::<_, Obstacle>(Given { arguments, inputs, choices: choices.clone() })
        };
        Ok([binding(&self.sides[0])?, binding(&self.sides[1])?])
    }

    /// The first program may take `limit` steps.
    pub(super) fn try_input(&mut self, words: &[String], limit: u64) -> Result<Outcome, Obstacle> {
        let bindings = self.bind(words)?;
        let run = |side: usize, limit: u64, sink: &mut Sink| {
            let own = &self.sides[side];
            let binding = &bindings[side];
            match own.interpreter(limit, sink).run_on(own.start, binding) {
                Err(RunError { fault: Fault::Arguments(message), .. }) if side == 0 => {
                    Err(Obstacle::new(None, Span::default(), message))
                }
                Err(error @ RunError { fault: Fault::Arguments(_), .. }) => {
                    Err(Obstacle::new(side, error.span, error.to_string()))
                }
                outcome => Ok(outcome),
            }
        };

        let mut expected = Sink::new(None);
        let before = run(0, limit, &mut expected)?;
        let expected = expected.written;
        let limit = before.as_ref().map_or(limit, |finished| limit.max(finished.steps * PATIENCE));
        let mut given = Sink::new(Some(&expected));
        let after = run(1, limit, &mut given)?;
        let given = given.written;

        for outcome in [&before, &after] {
            self.steps += match outcome {
                Ok(finished) => finished.steps,
                Err(RunError { fault: Fault::StepLimit(steps), .. }) => *steps,
                // How far it came is not known, so it is charged a share.
                Err(_) => limit / PATIENCE,
            };
        }
        self.has_seen_results |=
            !expected.is_empty() || before.as_ref().is_ok_and(|finished| finished.returned.is_some());

        let offset = expected.iter().zip(&given).take_while(|(first, second)| first == second).count();
        let departs = offset < expected.len().min(given.len());
        let as_error = |error: RunError| Diagnostic::error(error.span, error.to_string());
        let kind = match (before, after) {
            (Err(error), _) if !departs => return Ok(Outcome::Unfinished(as_error(error))),
            (_, Err(error @ RunError { fault: Fault::Undecidable(_), .. })) => {
                return Err(Obstacle { side: Some(1), error: as_error(error) });
            }
            (Ok(first), Err(RunError { fault: Fault::StepLimit(_), span, .. })) => Kind::Endless(first.steps, span),
            (_, Err(error)) if !matches!(error.fault, Fault::Output(_)) => Kind::Fault(as_error(error)),
            (Ok(first), Ok(second)) if expected == given => {
                if first.returned == second.returned {
                    return Ok(Outcome::Same);
                }
                Kind::Returned([first.returned, second.returned])
            }
            _ => Kind::Output { outputs: [expected, given], offset },
        };
        Ok(Outcome::Differs(Difference { kind, limit }))
    }
}
