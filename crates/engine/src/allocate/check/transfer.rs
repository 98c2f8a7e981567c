//! What the entry, each kind of instruction and each edge do to what the places are known to hold.

use cranelift_entity::EntityRef;
use phiscope_ir::{Edge, Function, Inst, Op, Operand, Var};
use rustc_hash::FxHashMap;

use super::Versions;
use super::contents::{Contents, Pairs, Place, Value};
use super::fault::Fault;
use super::liveness::LiveIn;
use crate::base::refusal::Refusal;

/// What an instruction of the allocated function is, set beside the original.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// The original has it, and it must find each of its operands where it reads it.
    Computation,
    /// A copy or a phi of the original, which only gives a value another name. It may be gone, or be a move.
    Renaming,
    Move {
        to: Var,
        from: Operand,
    },
    Store {
        slot: i64,
        from: Operand,
    },
    Reload {
        to: Var,
        slot: i64,
    },
    /// An added jump or return, or what has been removed.
    Nothing,
    /// Anything else that has been added.
    Stray,
}

impl Versions<'_> {
    pub(super) fn role(self, inst: Inst) -> Role {
        let original = self.original;
        if inst.index() >= original.inst_count() || original.is_removed(inst) {
            self.role_as_addition(inst)
        } else if original.inst(inst).op == Op::Phi || original.is_copy(original.inst(inst)) {
            Role::Renaming
        } else {
            Role::Computation
        }
    }

    fn role_as_addition(self, inst: Inst) -> Role {
        let instruction = self.allocated.inst(inst);
        match (instruction.op, instruction.defs, instruction.operands) {
            _ if self.allocated.is_removed(inst) => Role::Nothing,
            (Op::WriteArray, [], &[Operand::Int(slot), from]) => Role::Store { slot, from },
            (Op::ReadArray, &[to], &[Operand::Int(slot)]) => Role::Reload { to, slot },
            (_, &[to], &[from]) if self.allocated.is_copy(instruction) => Role::Move { to, from },
            (op, [], _) if op.is_terminator() && self.allocated.arms(self.allocated.block_of(inst)).len() == 1 => {
                Role::Nothing
            }
            // The last block needs this once another is put after it.
            (Op::Return, [], []) => Role::Nothing,
            _ => Role::Stray,
        }
    }
}

pub(super) struct Transfer<'a> {
    versions: Versions<'a>,
    live: LiveIn,
    /// A number for each constant that has been met.
    constants: FxHashMap<String, usize>,
    /// The registers whose values change by themselves.
    volatile: Vec<Var>,
}

impl<'a> Transfer<'a> {
    pub(super) fn new(versions: Versions<'a>, live: LiveIn) -> Self {
        let original = versions.original;
        let is_volatile = |&var: &Var| original.register(var).is_some_and(|(register, _)| register.is_volatile);
        let volatile = original.signature().registers.iter().copied().filter(is_volatile).collect();
        Transfer { versions, live, constants: FxHashMap::default(), volatile }
    }

    /// A parameter is where the header says, a register holds itself, and an input is in each name that a run gives its
    /// value to. Any other name has no value yet.
    pub(super) fn on_entry(&mut self) -> Pairs {
        let Versions { original, allocated } = self.versions;
        let mut holders: FxHashMap<&str, Vec<Place>> = FxHashMap::default();
        for var in allocated.names().filter(|&var| allocated.may_be_input(var)) {
            holders.entry(allocated.outside_name(var)).or_default().push(Place::Register(var));
        }

        let no_value = self.place(Operand::Undef);
        let mut contents = Contents::default();
        for &var in self.live[original.entry()].iter().chain(&original.signature().registers) {
            let places = if original.may_be_input(var) {
                holders[original.outside_name(var)].clone()
            } else if original.register(var).is_some() {
                vec![Place::Register(var)]
            } else {
                vec![no_value]
            };
            contents.assign(var, places);
        }
        for &param in &original.signature().params {
            contents.assign(param, Vec::new());
        }
        for (&name, &place) in original.signature().params.iter().zip(&allocated.signature().params) {
            contents.fill(Place::Register(place), vec![Value::Name(name)]);
        }
        contents.pairs().collect()
    }

    /// Runs one instruction, and gives how many values it has touched.
    pub(super) fn step(&mut self, inst: Inst, contents: &mut Contents) -> Result<usize, Refusal> {
        Ok(match self.versions.role(inst) {
            Role::Computation => {
                self.compute(inst, contents)?;
                1
            }
            Role::Renaming => {
                let moved = self.carry(self.versions.role_as_addition(inst), contents);
                self.rename(inst, contents);
                moved + 1
            }
            role => self.carry(role, contents) + 1,
        })
    }

    /// A move, a store or a reload copies all that its source holds. Gives how many values that is.
    fn carry(&mut self, role: Role, contents: &mut Contents) -> usize {
        let (to, from) = match role {
            Role::Move { to, from } => (Place::Register(to), self.place(from)),
            Role::Store { slot, from } => (Place::Slot(slot), self.place(from)),
            Role::Reload { to, slot } => (Place::Register(to), Place::Slot(slot)),
            Role::Computation | Role::Renaming | Role::Nothing | Role::Stray => return 0,
        };
        let values = contents.values(from);
        let count = values.len();
        contents.fill(to, values);
        count
    }

    /// A copy of the original gives its names to the places that hold its sources, all at once.
    fn rename(&mut self, inst: Inst, contents: &mut Contents) {
        let copy = self.versions.original.inst(inst);
        let sources: Vec<Vec<Place>> =
            copy.operands.iter().map(|&source| contents.places(self.value(source))).collect();
        for (&var, places) in copy.defs.iter().zip(sources) {
            contents.assign(var, places);
        }
    }

    /// Its results are in the registers that it writes, and nowhere else.
    fn compute(&mut self, inst: Inst, contents: &mut Contents) -> Result<(), Refusal> {
        let Versions { original, allocated } = self.versions;
        let [before, after] = [original.inst(inst), allocated.inst(inst)];
        for (&wanted, &read) in before.operands.iter().zip(after.operands) {
            let is_same_constant = wanted.name().is_none() && allocated.same_value(wanted, read);
            if !is_same_constant && !contents.holds(self.place(read), self.value(wanted)) {
                let fault = Fault::WrongValue { place: spell(allocated, read), value: spell(original, wanted) };
                return Err(fault.at(before.span));
            }
        }
        let results = before.defs.iter().copied().zip(after.defs.iter().copied());
        // Time has passed, so each volatile register has a new value as well.
        for (name, register) in results.chain(self.volatile.iter().map(|&register| (register, register))) {
            contents.fill(Place::Register(register), Vec::new());
            contents.assign(name, vec![Place::Register(register)]);
        }
        Ok(())
    }

    /// What an edge brings. If it ends in a block of the original, that block's phis happen.
    pub(super) fn cross(&mut self, mut edge: Edge, contents: &Contents) -> Pairs {
        let versions @ Versions { original, allocated } = self.versions;
        let target = allocated.edge(edge).to;
        if versions.is_new(target) {
            return contents.pairs().collect();
        }
        while versions.is_new(allocated.edge(edge).from) {
            edge = allocated.incoming(allocated.edge(edge).from)[0];
        }

        let mut brought = Pairs::new();
        for phi in original.phis(target).map(|phi| original.inst(phi)) {
            let source = self.value(phi.operands[original.edge(edge).position as usize]);
            brought.extend(contents.places(source).into_iter().map(|place| (place, Value::Name(phi.defs[0]))));
        }
        let is_live = |value| matches!(value, Value::Name(var) if self.live[target].contains(&var));
        brought.extend(contents.pairs().filter(|&(_, value)| is_live(value)));
        brought
    }

    fn number(&mut self, constant: Operand) -> usize {
        let next = self.constants.len();
        *self.constants.entry(format!("{constant:?}")).or_insert(next)
    }

    fn place(&mut self, operand: Operand) -> Place {
        operand.name().map_or_else(|| Place::Constant(self.number(operand)), Place::Register)
    }

    fn value(&mut self, operand: Operand) -> Value {
        operand.name().map_or_else(|| Value::Constant(self.number(operand)), Value::Name)
    }
}

fn spell(function: &Function, operand: Operand) -> String {
    operand.name().map_or("a constant".to_owned(), |var| format!("`{}`", function.spelling(var)))
}
