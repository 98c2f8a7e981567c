//! What a function's machine asks of its names and instructions. Without a machine, nothing is asked.

use cranelift_entity::EntityRef;

use crate::machine::{Class, Opcode, Place, Register};
use crate::{Function, Instruction, Op, Operand, Var};

/// A rule about the names at some positions of an instruction. SSA form may break it, and machine code may not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Constraint {
    /// The operand must be in the register.
    Use { operand: usize, register: Var },
    /// The definition arrives in the register.
    Def { def: usize, register: Var },
    /// The result shares its place with the operand.
    Tie { def: usize, operand: usize },
}

impl Constraint {
    pub fn is_met(self, inst: Instruction) -> bool {
        match self {
            Constraint::Use { operand, register } => inst.operands[operand] == Operand::Name(register),
            Constraint::Def { def, register } => inst.defs[def] == register,
            Constraint::Tie { def, operand } => inst.operands[operand] == Operand::Name(inst.defs[def]),
        }
    }
}

impl Function {
    pub fn opcode(&self, op: Op) -> Option<&Opcode> {
        let Op::Machine(index, _) = op else { return None };
        Some(&self.signature.machine.as_ref()?.opcodes[usize::from(index)])
    }

    pub fn class(&self, var: Var) -> Option<&Class> {
        self.signature.machine.as_ref()?.classes.get(self.names[var].ty?.index())
    }

    pub fn is_pseudo(&self, var: Var) -> bool {
        self.class(var).is_some_and(|class| class.is_pseudo)
    }

    /// The register that `var` is, or is a version of, and the name of that register itself.
    pub fn register(&self, var: Var) -> Option<(&Register, Var)> {
        let index = usize::from(self.names[var].register?);
        Some((&self.signature.machine.as_ref()?.registers[index], self.signature.registers[index]))
    }

    /// Whether it is a register itself, and no version of one.
    pub fn is_register(&self, var: Var) -> bool {
        self.register(var).is_some_and(|(_, name)| name == var)
    }

    /// Whether it is a dedicated or volatile register, which SSA form leaves as it is.
    #[inline]
    pub fn keeps_name(&self, var: Var) -> bool {
        self.register(var)
            .is_some_and(|(register, name)| name == var && (register.is_dedicated || register.is_volatile))
    }

    pub fn constraints(&self, inst: Instruction) -> Vec<Constraint> {
        let Some(machine) = &self.signature.machine else { return Vec::new() };
        let registers = &self.signature.registers;
        let Some(opcode) = self.opcode(inst.op) else {
            let names = self.text(inst.text).split(' ').filter_map(|name| machine.register(name));
            let homes = inst.defs.iter().filter_map(|&def| self.register(def));
            return match inst.op {
                Op::LiveOut => names
                    .zip(0..)
                    .map(|(index, operand)| Constraint::Use { operand, register: registers[index] })
                    .collect(),
                Op::LiveIn => homes.zip(0..).map(|((_, register), def)| Constraint::Def { def, register }).collect(),
                _ => Vec::new(),
            };
        };
        let uses = opcode.operands.iter().enumerate().filter_map(|(operand, &place)| match place {
            Place::Fixed(index) => Some(Constraint::Use { operand, register: registers[index] }),
            Place::Param(_) => {
                Some(Constraint::Tie { def: opcode.defs.iter().position(|&other| other == place)?, operand })
            }
        });
        let defs = opcode.defs.iter().enumerate().filter_map(|(def, &place)| match place {
            Place::Fixed(index) => Some(Constraint::Def { def, register: registers[index] }),
            Place::Param(_) => None,
        });
        uses.chain(defs).collect()
    }

    /// Whether it defines a `pinned def` register or uses a `pinned use` one, so that no pass may move it.
    pub fn is_pinned(&self, inst: Instruction) -> bool {
        let register = |var| self.register(var).map(|(register, _)| register);
        let pins = inst.defs.iter().filter_map(|&def| register(def)).any(|register| register.pins_def)
            || inst.uses().filter_map(|(_, var)| register(var)).any(|register| register.pins_use);
        pins && !matches!(inst.op, Op::Phi | Op::LiveIn | Op::LiveOut)
    }

    /// Whether each definition takes the value of the operand in its position, and nothing else happens.
    pub fn is_copy(&self, inst: Instruction) -> bool {
        inst.op == Op::Copy || self.opcode(inst.op).is_some_and(Opcode::is_copy)
    }

    /// Whether one name may stand in for the other, if one is a copy of the other.
    pub fn may_share(&self, a: Var, b: Var) -> bool {
        let is_plain = |var| {
            self.register(var).is_none_or(|(it, _)| !(it.is_dedicated || it.is_volatile || it.pins_def || it.pins_use))
        };
        self.signature.machine.is_none() || self.names[a].ty == self.names[b].ty && is_plain(a) && is_plain(b)
    }
}
