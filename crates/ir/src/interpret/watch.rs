//! A run that is watched: what one function reads and writes, step by step, with a person to make its choices.

use super::fault::{Fault, RunError};
use super::value::Value;
use super::{Call, Finished, Given, Interpreter};
use crate::function::Function;
use crate::ids::{Edge, Inst, Var};
use crate::instruction::Operand;

/// A watched run stops after this many steps in the watched function.
pub const WATCH_LIMIT: usize = 20_000;

/// A step of the watched function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    /// A call of the function starts.
    Enter,
    /// The phis at the edge's end read and assign.
    Cross(Edge),
    /// An instruction other than a phi runs.
    Run(Inst),
}

/// One step of a watched run, with the values that it read and wrote.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sighting {
    /// Which step it was.
    pub what: Move,
    /// How many calls are below this one.
    pub depth: usize,
    /// The value of each operand, as it would be printed.
    pub read: Vec<String>,
    /// The names that it assigned, each with its value as it would be printed.
    pub written: Vec<(Var, String)>,
    /// How many lines had been printed before it.
    pub lines: usize,
    /// For each value in `read`, whether it is a pointer.
    pointers: Vec<bool>,
}

impl Sighting {
    /// Whether the value at that index of `read` is a pointer. Pointers are numbered in the order of allocation, so
    /// two runs that mean the same may still read different ones.
    pub fn reads_pointer(&self, index: usize) -> bool {
        self.pointers[index]
    }
}

#[derive(Default)]
pub(super) struct Watch {
    sightings: Vec<Sighting>,
    /// For each call in progress, the sighting whose results have not been noted yet.
    open: Vec<Option<usize>>,
    /// The next comes last.
    pub(super) choices: Vec<i64>,
    /// How many lines have been printed so far.
    pub(super) lines: usize,
}

impl<'a> Interpreter<'a> {
    /// Runs from `start`, and watches the function that is being counted. The `choices` come before any that are
    /// `given`, and serve once each.
    pub fn watch(
        mut self,
        start: &'a Function,
        given: &Given,
        choices: &[i64],
    ) -> (Vec<Sighting>, Result<Finished, RunError>) {
        let choices = choices.iter().rev().copied().collect();
        self.watch = Some(Watch { choices, ..Watch::default() });

        let outcome = self.start(start, given);
        let sightings = self.watch.map(|watch| watch.sightings).unwrap_or_default();
        (sightings, outcome)
    }

    /// Notes what the call's last step has written, and then `what`, which is about to happen.
    #[cold]
    pub(super) fn record(&mut self, call: &Call, what: Option<Move>) -> Result<(), Fault> {
        if !self.counted.is_some_and(|counted| std::ptr::eq(counted, call.function)) {
            return Ok(());
        }
        // The watch is taken out for a moment, so that it can be changed while values are read.
        let Some(mut watch) = self.watch.take() else { return Ok(()) };

        let depth = self.callers.len();
        watch.open.resize(depth + 1, None);
        if let Some(last) = watch.open[depth].take() {
            let last = &mut watch.sightings[last];
            last.written.extend(self.show_names(call, &names_written(call.function, last.what)));
        }

        if let Some(what) = what {
            let written = if what == Move::Enter { self.names_given(call.function) } else { Vec::new() };
            let operands = operands_read(call.function, what);
            let values: Vec<Value> = operands.into_iter().map(|operand| self.peek(call, operand)).collect();
            watch.open[depth] = Some(watch.sightings.len());
            watch.sightings.push(Sighting {
                what,
                depth,
                read: values.iter().map(Value::to_string).collect(),
                written: self.show_names(call, &written),
                lines: watch.lines,
                pointers: values.iter().map(|value| matches!(value, Value::Pointer { .. })).collect(),
            });
        }

        let is_full = watch.sightings.len() > WATCH_LIMIT;
        self.watch = Some(watch);
        if is_full { Err(Fault::StepLimit(WATCH_LIMIT as u64)) } else { Ok(()) }
    }

    /// The parameters, and the inputs that have a value.
    fn names_given(&self, function: &Function) -> Vec<Var> {
        let inputs = self.supplied.get(function.signature.name.as_str()).into_iter().flatten();
        function.signature.params.iter().copied().chain(inputs.map(|&(var, _)| var)).collect()
    }

    fn show_names(&self, call: &Call, names: &[Var]) -> Vec<(Var, String)> {
        names.iter().map(|&var| (var, self.peek(call, Operand::Name(var)).to_string())).collect()
    }
}

fn operands_read(function: &Function, what: Move) -> Vec<Operand> {
    match what {
        Move::Enter => Vec::new(),
        Move::Cross(edge) => {
            let edge = function.edge(edge);
            function.phis(edge.to).map(|phi| function.inst(phi).operands[edge.position as usize]).collect()
        }
        Move::Run(inst) => function.inst(inst).operands.to_vec(),
    }
}

/// What a step has assigned once it is over. The parameters are not among them, since they are known at its
/// start.
fn names_written(function: &Function, what: Move) -> Vec<Var> {
    match what {
        Move::Enter => Vec::new(),
        Move::Cross(edge) => function.phis(function.edge(edge).to).map(|phi| function.inst(phi).defs[0]).collect(),
        Move::Run(inst) => function.inst(inst).defs.to_vec(),
    }
}
