//! Runs an instruction of a machine from its effects. They happen at once, so all of them are evaluated before any
//! register or memory is written.

use super::fault::Fault;
use super::value::Value;
use super::{Call, Interpreter};
use crate::instruction::{Instruction, Op, Operand};
use crate::machine::{Action, Machine, Opcode, Place, Term};

/// What the places in a term refer to.
#[derive(Clone, Copy)]
struct Scope<'a, 'b> {
    machine: &'a Machine,
    opcode: &'a Opcode,
    operands: &'b [Operand],
}

impl<'a> Interpreter<'a> {
    /// Gives the index of the edge to take, if the instruction has any.
    pub(super) fn perform(&mut self, call: &Call<'a>, inst: Instruction) -> Result<usize, Fault> {
        let function = call.function;
        let machine = function.signature.machine.as_deref().expect("only a function with a machine has its opcodes");
        let opcode = function.opcode(inst.op).expect("the instruction is one of the machine's");
        if opcode.is_copy() {
            self.compute(call, Instruction { op: Op::Copy, ..inst })?;
            return Ok(0);
        }

        let scope = Scope { machine, opcode, operands: inst.operands };
        let mut edge = 1;
        let mut stores = Vec::new();
        let mut results = vec![Value::Int(0); inst.defs.len()];
        for (action, _) in &opcode.actions {
            let value = |term| self.evaluate(call, scope, term);
            match action {
                Action::Assign(place, term) => results[position(&opcode.defs, *place)] = Value::Int(value(term)?),
                Action::Store(memory, index, term) => stores.push((*memory, value(index)?, value(term)?)),
                Action::Goto(None) => edge = 0,
                Action::Goto(Some(test)) => edge = if value(test)? != 0 { 0 } else { 1 },
            }
        }

        for (memory, index, value) in stores {
            self.arrays.store(self.element(&machine.registers[memory].name, index), Value::Int(value))?;
        }
        self.in_flight = results;
        self.assign_in_flight(call, inst.defs.iter().copied());
        if !inst.defs.is_empty() && self.listener.is_none() {
            self.clock += 1;
        }
        Ok(edge)
    }

    fn evaluate(&self, call: &Call<'a>, scope: Scope<'a, '_>, term: &Term) -> Result<i64, Fault> {
        let Scope { machine, opcode, operands } = scope;
        let place = |place: Place| match place {
            Place::Fixed(index) if machine.classes[machine.registers[index].class].is_pseudo => Ok(0),
            _ => self.read(call, operands[position(&opcode.operands, place)])?.int(),
        };
        let load = |memory: usize, index| self.arrays.load(self.element(&machine.registers[memory].name, index))?.int();
        term.evaluate(&place, &load)
    }
}

fn position(places: &[Place], place: Place) -> usize {
    places.iter().position(|&other| other == place).expect("the roles come from the effects")
}
