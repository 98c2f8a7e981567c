//! Runs functions, in SSA form or not. Calls use a stack of our own, so deep recursion is the program's problem only.
//!
//! The values of all calls in progress share one table, in which the running call has the last stretch, with a cell for
//! each of its names. Phis, copies and calls assign in parallel: they first read all their values into `in_flight`, and
//! then assign them. So between two steps nothing is in flight.

mod arrays;
mod effects;
mod fault;
mod finished;
mod format;
mod given;
mod library;
mod memory;
mod operators;
mod usage;
mod value;
mod watch;

use std::io::Write;

use cranelift_entity::{EntityRef, SecondaryMap};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::function::Function;
use crate::ids::{Block, Edge, Inst, Span, Var};
use crate::instruction::{Instruction, Op, Operand, is_local_array};
use arrays::{Arrays, Element};
pub use fault::{Fault, RunError};
pub use finished::Finished;
pub use given::Given;
use memory::Heap;
pub(crate) use operators::fold_primitive;
pub use usage::Usage;
use value::Value;
pub use watch::{Move, Sighting, WATCH_LIMIT};

const CALL_DEPTH_LIMIT: usize = 1_000_000;
/// The most values that the heap may hold; the arrays and the call stack each have the same limit.
const CELL_LIMIT: usize = 1 << 25;

/// A call in progress. Its names live in the shared table of values, from `base` on.
#[derive(Clone, Copy)]
struct Call<'a> {
    function: &'a Function,
    base: usize,
    block: Block,
    /// What is left to run of the block.
    rest: &'a [Inst],
    /// Where the caller wants the result.
    result: Option<Var>,
}

/// Where a run goes after a step.
enum Control {
    Continue,
    Return(Option<Value>),
    /// The whole run ends with this status, however many calls are in progress.
    Halt(i64),
}

/// One run of a program, with its memory and its limit of steps.
pub struct Interpreter<'a> {
    functions: FxHashMap<&'a str, &'a Function>,
    output: &'a mut dyn Write,
    step_limit: u64,
    steps: u64,
    /// The instructions that have run, without those that stand for phis, and those that do.
    instructions: u64,
    phis: u64,
    /// What a volatile register holds. It moves on with each print and each instruction of the machine that
    /// computes something. Only an optimization changes how many of those run.
    clock: i64,
    status: i64,
    values: Vec<Value>,
    callers: Vec<Call<'a>>,
    heap: Heap,
    arrays: Arrays<'a>,
    counted: Option<&'a Function>,
    taken: SecondaryMap<Edge, u64>,
    watch: Option<watch::Watch>,
    given: Given,
    /// For each function that has been called, the values of its inputs.
    supplied: FxHashMap<&'a str, Vec<(Var, i64)>>,
    choices_made: usize,
    listener: Option<usage::Listener<'a>>,
    /// Values read but not yet assigned.
    in_flight: Vec<Value>,
}

impl<'a> Interpreter<'a> {
    /// Each instruction is a step, phis included, and so is each fall-through.
    pub fn new(functions: &'a [Function], step_limit: u64, output: &'a mut dyn Write) -> Self {
        Interpreter {
            functions: functions.iter().map(|function| (function.signature.name.as_str(), function)).collect(),
            output,
            step_limit,
            steps: 0,
            instructions: 0,
            phis: 0,
            clock: 0,
            status: 0,
            values: Vec::new(),
            callers: Vec::new(),
            heap: Heap::default(),
            arrays: Arrays::default(),
            counted: None,
            taken: SecondaryMap::new(),
            watch: None,
            given: Given::default(),
            supplied: FxHashMap::default(),
            choices_made: 0,
            listener: None,
            in_flight: Vec::new(),
        }
    }

    /// Counts the edges that are taken in `function`, which stands in for any other of its name.
    pub fn counting(mut self, function: &'a Function) -> Self {
        self.functions.insert(&function.signature.name, function);
        Interpreter { counted: Some(function), ..self }
    }

    fn element(&self, array: &'a str, index: i64) -> Element<'a> {
        Element { array, depth: self.callers.len(), index }
    }

    /// Runs `function` on words such as [`Given::read`] takes.
    pub fn run(self, function: &'a Function, words: &[impl AsRef<str>]) -> Result<Finished, RunError> {
        let span = function.signature.span;
        let given = Given::read(function, words).map_err(|fault| RunError { fault, span, steps: 0 })?;
        self.run_on(function, &given)
    }

    /// Runs `function` on what may have been read for an earlier version of it.
    pub fn run_on(mut self, function: &'a Function, given: &Given) -> Result<Finished, RunError> {
        self.start(function, given)
    }

    fn start(&mut self, function: &'a Function, given: &Given) -> Result<Finished, RunError> {
        let function = self.functions.get(function.signature.name.as_str()).copied().unwrap_or(function);
        let mut span = function.signature.span;
        self.given = given.clone();
        self.in_flight =
            value::arguments(function, &given.arguments).map_err(|fault| RunError { fault, span, steps: 0 })?;
        let returned = self.execute(function, &mut span);
        let returned = returned.map_err(|fault| RunError { fault, span, steps: self.steps.min(self.step_limit) })?;
        Ok(Finished {
            steps: self.steps,
            instructions: self.instructions + self.phis,
            phis: self.phis,
            returned: returned.map(|value| value.to_string()),
            status: self.status,
            leaks: self.heap.live(),
            taken: std::mem::take(&mut self.taken),
        })
    }

    /// Keeps `span` on the instruction that is running.
    fn execute(&mut self, function: &'a Function, span: &mut Span) -> Result<Option<Value>, Fault> {
        let mut call = self.enter(function, None)?;
        loop {
            self.steps += 1;
            if self.steps > self.step_limit {
                return Err(Fault::StepLimit(self.step_limit));
            }
            let returned = match self.step(&mut call, span)? {
                Control::Continue => continue,
                Control::Return(returned) => returned,
                Control::Halt(status) => {
                    self.status = status;
                    return Ok(None);
                }
            };

            self.observe(&call, None)?;
            self.values.truncate(call.base);
            let Some(caller) = self.callers.pop() else { return Ok(returned) };
            if let Some(result) = call.result {
                let name = &call.function.signature.name;
                let missing = || Fault::Invalid(format!("`{name}` returns no value, but its caller expects one"));
                self.values[caller.base + result.index()] = returned.ok_or_else(missing)?;
            }
            call = caller;
        }
    }

    /// Runs the next instruction, or falls out of a block that has none left.
    #[inline(always)]
    fn step(&mut self, call: &mut Call<'a>, span: &mut Span) -> Result<Control, Fault> {
        let function = call.function;
        debug_assert!(self.in_flight.is_empty(), "nothing is in flight between steps");
        debug_assert_eq!(self.values.len(), call.base + function.names.len(), "the running call's values come last");

        while call.rest.first().is_some_and(|&inst| function.is_removed(inst)) {
            call.rest = &call.rest[1..];
        }
        let Some((&inst, rest)) = call.rest.split_first() else {
            let Some(&edge) = function.arms(call.block).first() else { return Ok(Control::Return(None)) };
            self.cross(call, edge)?;
            return Ok(Control::Continue);
        };
        call.rest = rest;

        let instruction = function.inst(inst);
        *span = instruction.span;
        self.instructions += u64::from(self.counts(function));
        self.observe(call, Some(Move::Run(inst)))?;
        match instruction.op {
            Op::Return => {
                let value = instruction.operands.first().map(|&operand| self.read(call, operand)).transpose()?;
                return Ok(Control::Return(value));
            }
            Op::Call => match self.functions.get(function.text(instruction.text)) {
                Some(&callee) => *call = self.call(*call, callee, instruction)?,
                None => return self.call_library(call, instruction),
            },
            Op::Use | Op::LiveOut => self.use_operands(call, inst)?,
            op @ Op::Machine(..) => {
                let arm = self.perform(call, instruction)?;
                if op.is_terminator() {
                    self.cross(call, function.outgoing(call.block)[arm])?;
                }
            }
            op if op.is_terminator() => {
                let arm = self.choose_arm(call, instruction)?;
                self.cross(call, function.outgoing(call.block)[arm])?;
            }
            _ => self.compute(call, instruction)?,
        }
        Ok(Control::Continue)
    }

    /// Starts a call whose arguments are in flight.
    fn enter(&mut self, function: &'a Function, result: Option<Var>) -> Result<Call<'a>, Fault> {
        let base = self.values.len();
        let depth = self.callers.len();
        if depth > CALL_DEPTH_LIMIT || base > CELL_LIMIT {
            return Err(Fault::Invalid(format!("the call stack is full: calls are nested {depth} deep")));
        }

        self.values.resize(base + function.names.len(), Value::Undefined);
        if function.signature.machine.is_some() {
            for var in function.names().filter(|&var| function.names[var].register.is_some()) {
                self.values[base + var.index()] = Value::Int(0);
            }
        }

        let block = function.entry();
        let call = Call { function, base, block, rest: &function.blocks[block].body, result };
        if !self.given.inputs.is_empty() {
            self.supply_inputs(&call);
        }
        self.assign_in_flight(&call, function.signature.params.iter().copied());
        self.observe(&call, Some(Move::Enter))?;
        Ok(call)
    }

    /// Whether the instructions of this function count towards those of the run.
    #[inline]
    fn counts(&self, function: &Function) -> bool {
        self.counted.is_none_or(|counted| std::ptr::eq(counted, function))
    }

    /// Tells the watcher, if there is one, what is about to happen. `None` is a return.
    #[inline]
    fn observe(&mut self, call: &Call, what: Option<Move>) -> Result<(), Fault> {
        if self.watch.is_some() { self.record(call, what) } else { Ok(()) }
    }

    /// Suspends the caller, and starts the call that `instruction` makes.
    fn call(&mut self, caller: Call<'a>, callee: &'a Function, instruction: Instruction) -> Result<Call<'a>, Fault> {
        let name = &callee.signature.name;
        let wanted = callee.signature.params.len();
        let given = instruction.operands.len();
        if wanted != given {
            return Err(Fault::Invalid(format!("`{name}` takes {}, not {given}", value::count_arguments(wanted))));
        }

        self.read_all(&caller, instruction.operands)?;
        self.callers.push(caller);
        self.enter(callee, instruction.defs.first().copied())
    }

    /// The index of the edge that a terminator takes.
    fn choose_arm(&mut self, call: &Call, instruction: Instruction) -> Result<usize, Fault> {
        let read = |index: usize| self.read(call, instruction.operands[index]);
        Ok(match instruction.op {
            Op::If(None) if call.function.signature.is_typed => usize::from(!read(0)?.bool()?),
            Op::If(None) => usize::from(!read(0)?.truth()?),
            Op::If(Some(op)) => usize::from(operators::binary(op, read(0)?.int()?, read(1)?.int()?)? == 0),
            Op::Switch => {
                let subject = Operand::Int(read(0)?.int()?);
                let cases = &instruction.operands[1..];
                cases.iter().position(|&case| case == subject).unwrap_or(cases.len())
            }
            _ if call.function.arms(call.block).len() == 1 => 0,
            _ => self.next_choice("which way `branch` goes")? as usize % call.function.arms(call.block).len(),
        })
    }

    /// Moves along `edge`. The phis at its end all read before any of them assigns.
    #[inline]
    fn cross(&mut self, call: &mut Call<'a>, edge: Edge) -> Result<(), Fault> {
        self.observe(call, Some(Move::Cross(edge)))?;
        let function = call.function;
        if self.counted.is_some_and(|counted| std::ptr::eq(counted, function)) {
            self.taken[edge] += 1;
        }

        let edge = function.edge(edge);
        let target = &function.blocks[edge.to];
        for phi in function.phis(edge.to) {
            self.in_flight.push(self.peek(call, function.inst(phi).operands[edge.position as usize]));
        }
        self.steps += self.in_flight.len() as u64;
        if self.counts(function) {
            let sets = if function.signature.has_shadows { count_sets(function, edge.from) } else { 0 };
            self.phis += (self.in_flight.len() + sets) as u64;
        }
        self.assign_in_flight(call, function.phis(edge.to).map(|phi| function.inst(phi).defs[0]));
        call.block = edge.to;
        call.rest = &target.body;
        Ok(())
    }

    /// Runs an instruction after which control stays in its block.
    #[inline]
    fn compute(&mut self, call: &Call<'a>, instruction: Instruction) -> Result<(), Fault> {
        let Instruction { op, defs, operands, text, .. } = instruction;
        let read = |index: usize| self.read(call, operands[index]);
        let result = match op {
            Op::Copy => {
                for &operand in operands {
                    self.in_flight.push(self.peek(call, operand));
                }
                self.assign_in_flight(call, defs.iter().copied());
                return Ok(());
            }
            Op::Unary(op) => Value::Int(op.apply(read(0)?.int()?)),
            Op::Binary(op) => Value::Int(operators::binary(op, read(0)?.int()?, read(1)?.int()?)?),
            Op::Primitive(op) => {
                let given = |index| if index < operands.len() { read(index) } else { Ok(Value::Undefined) };
                operators::primitive(op, given(0)?, given(1)?, &mut self.heap)?
            }
            Op::ReadArray => self.arrays.load(self.element(call.function.text(text), read(0)?.int()?))?,
            Op::LiveIn => {
                for def in defs {
                    self.values[call.base + def.index()] = Value::Int(0);
                }
                return Ok(());
            }
            Op::WriteArray => {
                let array = call.function.text(text);
                let index = read(0)?.int()?;
                // A spill only moves a value, so like a copy it passes on one that is missing.
                let value = if is_local_array(array) { self.peek(call, operands[1]) } else { read(1)? };
                return self.arrays.store(self.element(array, index), value);
            }
            Op::Print => return self.print(call, operands),
            Op::Foreign(_) => return Err(Fault::Undecidable("what this instruction does".into())),
            _ => Value::Int(self.next_choice("what value `?` stands for")?),
        };
        if let Some(def) = defs.first() {
            self.values[call.base + def.index()] = result;
        }
        Ok(())
    }

    /// Assigns the values in flight.
    #[inline]
    fn assign_in_flight(&mut self, call: &Call, defs: impl Iterator<Item = Var>) {
        for (def, &value) in defs.zip(&self.in_flight) {
            self.values[call.base + def.index()] = value;
        }
        self.in_flight.clear();
    }

    /// The operand's value for a phi or a copy, which may pass on a value that is missing.
    #[inline]
    fn peek(&self, call: &Call, operand: Operand) -> Value {
        match operand {
            Operand::Name(var) if call.function.signature.machine.is_some() && is_volatile(call.function, var) => {
                Value::Int(self.clock)
            }
            Operand::Name(var) => self.values[call.base + var.index()],
            Operand::Int(value) => Value::Int(value),
            Operand::Bool(value) => Value::Bool(value),
            Operand::Float(value) => Value::Float(value),
            Operand::Char(value) => Value::Char(value),
            Operand::Text(_) => Value::Opaque,
            Operand::Undef | Operand::Poison => Value::Undefined,
        }
    }

    /// The operand's value for an instruction that needs it, so that one which is missing stops the run.
    #[inline]
    fn read(&self, call: &Call, operand: Operand) -> Result<Value, Fault> {
        match self.peek(call, operand) {
            missing @ (Value::Undefined | Value::Opaque) => Err(unreadable(call.function, operand, missing)),
            value => Ok(value),
        }
    }

    /// Puts the values of the operands in flight.
    fn read_all(&mut self, call: &Call, operands: &[Operand]) -> Result<(), Fault> {
        for &operand in operands {
            self.in_flight.push(self.read(call, operand)?);
        }
        Ok(())
    }
}

/// The `set`s at the end of a block. They run for the phis of all its successors, whichever is taken.
fn count_sets(function: &Function, block: Block) -> usize {
    let mut successors: SmallVec<[Block; 2]> =
        function.arms(block).iter().map(|&edge| function.edge(edge).to).collect();
    successors.dedup();
    successors.iter().map(|&next| function.phis(next).count()).sum()
}

fn is_volatile(function: &Function, var: Var) -> bool {
    function.register(var).is_some_and(|(register, name)| register.is_volatile && name == var)
}

#[cold]
fn unreadable(function: &Function, operand: Operand, value: Value) -> Fault {
    let spelling = match operand {
        Operand::Name(var) => function.spelling(var).to_string(),
        Operand::Text(text) => function.text(text).to_owned(),
        _ => "undef".to_owned(),
    };
    match value {
        Value::Opaque => Fault::Undecidable(format!("the value of `{spelling}`: a run knows only integers")),
        _ => Fault::Undefined(spelling),
    }
}
