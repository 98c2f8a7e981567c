//! A machine: its registers, and what each instruction does. Which operands an instruction reads and writes, and
//! which registers it insists on, follow from those effects alone, so no pass knows an instruction set.

use crate::{Binary, Flow, Op, Unary};

#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Machine {
    pub name: String,
    /// A variable is in the first unless it is declared.
    pub classes: Vec<Class>,
    pub registers: Vec<Register>,
    pub opcodes: Vec<Opcode>,
}

#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Class {
    pub name: String,
    /// Its registers order instructions, and hold no value to copy.
    pub is_pseudo: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Register {
    pub name: String,
    pub class: usize,
    pub is_dedicated: bool,
    pub is_volatile: bool,
    pub pins_def: bool,
    pub pins_use: bool,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Opcode {
    pub name: String,
    pub params: Vec<(String, Param)>,
    /// They all happen at once. Each comes with its text.
    pub actions: Vec<(Action, String)>,
    /// What an instruction's definitions stand for: the parameters that are written, then fixed registers.
    pub defs: Vec<Place>,
    /// What its operands stand for: the parameters that are read and the immediates, then fixed registers.
    pub operands: Vec<Place>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Param {
    Register,
    Immediate,
    Label,
}

/// An index into an opcode's parameters, or into the machine's registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Param(usize),
    Fixed(usize),
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Action {
    Assign(Place, Term),
    /// Writes a value at an index of a pseudo register. The rest of it stays, so this reads the register too.
    Store(usize, Term, Term),
    /// Jumps to the label, if there is no condition or it holds.
    Goto(Option<Term>),
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Term {
    Int(i64),
    Place(Place),
    Load(usize, Box<Term>),
    Unary(Unary, Box<Term>),
    Binary(Binary, Box<[Term; 2]>),
    Choice(Box<[Term; 3]>),
}

impl Term {
    fn read(&self, places: &mut Vec<Place>) {
        let parts: &[Term] = match self {
            Term::Int(_) => &[],
            Term::Place(place) => return places.push(*place),
            Term::Load(memory, index) => {
                places.push(Place::Fixed(*memory));
                std::slice::from_ref(index)
            }
            Term::Unary(_, operand) => std::slice::from_ref(operand),
            Term::Binary(_, operands) => &**operands,
            Term::Choice(parts) => &**parts,
        };
        parts.iter().for_each(|part| part.read(places));
    }
}

impl Action {
    pub fn reads(&self) -> Vec<Place> {
        let mut places = Vec::new();
        match self {
            Action::Assign(_, term) | Action::Goto(Some(term)) => term.read(&mut places),
            Action::Store(memory, index, value) => {
                places.push(Place::Fixed(*memory));
                [index, value].iter().for_each(|term| term.read(&mut places));
            }
            Action::Goto(None) => {}
        }
        places
    }

    pub fn writes(&self) -> Option<Place> {
        match *self {
            Action::Assign(place, _) => Some(place),
            Action::Store(memory, ..) => Some(Place::Fixed(memory)),
            Action::Goto(_) => None,
        }
    }
}

impl Opcode {
    /// Derives the roles from the actions.
    pub fn new(name: String, params: Vec<(String, Param)>, actions: Vec<(Action, String)>) -> Opcode {
        let arrange = |mentioned: Vec<Place>| {
            let mut places: Vec<Place> =
                (0..params.len()).map(Place::Param).filter(|place| mentioned.contains(place)).collect();
            for place in mentioned {
                places.extend((!places.contains(&place)).then_some(place));
            }
            places
        };
        let immediates = (0..params.len()).filter(|&index| params[index].1 == Param::Immediate).map(Place::Param);
        let operands = arrange(actions.iter().flat_map(|(action, _)| action.reads()).chain(immediates).collect());
        let defs = arrange(actions.iter().filter_map(|(action, _)| action.writes()).collect());
        Opcode { name, params, actions, defs, operands }
    }

    /// Whether all that it does is to give one parameter the value of another.
    pub fn is_copy(&self) -> bool {
        matches!(self.actions[..], [(Action::Assign(Place::Param(to), Term::Place(Place::Param(from))), _)]
            if to != from && self.params.len() == 2 && self.params[from].1 == Param::Register)
    }
}

impl Machine {
    pub fn register(&self, name: &str) -> Option<usize> {
        self.registers.iter().position(|register| register.name == name)
    }

    /// The operation of an instruction with the opcode at `index`.
    pub fn op(&self, index: usize) -> Op {
        let flow = self.opcodes[index].actions.iter().find_map(|(action, _)| match action {
            Action::Goto(None) => Some(Flow::Jump),
            Action::Goto(_) => Some(Flow::Branch),
            _ => None,
        });
        Op::Machine(index as u16, flow.unwrap_or(Flow::Next))
    }

    pub fn place_name<'a>(&'a self, opcode: &'a Opcode, place: Place) -> &'a str {
        match place {
            Place::Param(index) => &opcode.params[index].0,
            Place::Fixed(index) => &self.registers[index].name,
        }
    }
}
