//! Running a machine's instruction from its effects.

use super::{CELL_LIMIT, Call, Fault, Interpreter, Value, memory, operators};
use crate::machine::{Action, Machine, Opcode, Place, Term};
use crate::{Binary, Instruction};

impl<'a> Interpreter<'a> {
    /// Gives the index of the edge to take, if the instruction has any.
    pub(super) fn perform(&mut self, call: &Call<'a>, inst: Instruction) -> Result<usize, Fault> {
        let function = call.function;
        let (machine, opcode) =
            function.signature.machine.as_deref().zip(function.opcode(inst.op)).expect("it has a machine");
        if opcode.is_copy() {
            return self.compute(call, Instruction { op: crate::Op::Copy, ..inst }).map(|()| 0);
        }
        let (mut edge, mut stores) = (1, Vec::new());
        let mut results = vec![Value::Int(0); inst.defs.len()];
        for (action, _) in &opcode.actions {
            let value = |term| self.evaluate(call, (machine, opcode, inst), term);
            match action {
                Action::Assign(place, term) => results[position(&opcode.defs, *place)] = Value::Int(value(term)?),
                Action::Store(memory, index, term) => stores.push((*memory, value(index)?, value(term)?)),
                Action::Goto(test) => edge = usize::from(test.as_ref().map_or(Ok(1), value)? == 0),
            }
        }
        if self.arrays.len() >= CELL_LIMIT {
            return Err(memory::exhausted());
        }
        for (memory, index, value) in stores {
            self.arrays.insert(self.element(&machine.registers[memory].name, index), Value::Int(value));
        }
        self.in_flight = results;
        self.land(call, inst.defs.iter().copied());
        self.clock += i64::from(!inst.defs.is_empty());
        Ok(edge)
    }

    /// It recurses only as deep as one line of a description is nested.
    fn evaluate(
        &self,
        call: &Call<'a>,
        within: (&'a Machine, &Opcode, Instruction),
        term: &Term,
    ) -> Result<i64, Fault> {
        let ((machine, opcode, inst), value) = (within, |term| self.evaluate(call, within, term));
        Ok(match term {
            Term::Int(value) => *value,
            Term::Place(Place::Fixed(index)) if machine.classes[machine.registers[*index].class].is_pseudo => 0,
            Term::Place(place) => self.read(call, inst.operands[position(&opcode.operands, *place)])?.int()?,
            Term::Load(memory, index) => self.load(&machine.registers[*memory].name, value(index)?)?.int()?,
            Term::Unary(op, operand) => operators::unary(*op, value(operand)?),
            Term::Binary(op, operands) => match (op, value(&operands[0])?) {
                (Binary::And, 0) => 0,
                (Binary::Or, left) if left != 0 => 1,
                (_, left) => operators::binary(*op, left, value(&operands[1])?)?,
            },
            Term::Choice(parts) => value(&parts[if value(&parts[0])? != 0 { 1 } else { 2 }])?,
        })
    }
}

fn position(places: &[Place], place: Place) -> usize {
    places.iter().position(|&other| other == place).expect("the roles come from the effects")
}
