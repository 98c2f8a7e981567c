//! Instructions: an operation, the names that it defines and the operands that it reads.

use crate::ids::{Span, Text, Type, Var};
use crate::operator::{Binary, Primitive, Unary};

/// The array that spills use. Each call has its own.
pub const SPILL_AREA: &str = "spill";

/// Each call also has its own of any array whose name starts with this. All other arrays are shared.
pub const LOCAL_ARRAY_PREFIX: &str = "local.";

/// Whether each call has its own array of that name.
pub fn is_local_array(name: &str) -> bool {
    name == SPILL_AREA || name.starts_with(LOCAL_ARRAY_PREFIX)
}

/// An instruction, borrowed from a function or on its way into one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Instruction<'a> {
    /// What it does.
    pub op: Op,
    /// The names that it assigns, after it has read all its operands.
    pub defs: &'a [Var],
    /// The names and constants that it reads.
    pub operands: &'a [Operand],
    /// What the operation needs besides values, such as a callee or an array.
    pub text: Text,
    /// The type of the result, where the language spells one.
    pub ty: Option<Type>,
    /// Where it is in the source. It is empty for what a pass made.
    pub span: Span,
    /// Comment lines above the instruction, then a last line, perhaps empty, that stands beside it.
    pub comment: Text,
}

impl<'a> Instruction<'a> {
    /// An instruction with no text, type or comment.
    pub fn new(op: Op, defs: &'a [Var], operands: &'a [Operand], span: Span) -> Self {
        Instruction { op, defs, operands, text: Text::default(), ty: None, span, comment: Text::default() }
    }

    /// The names read, each with its position among the operands.
    pub fn uses(&self) -> impl Iterator<Item = (usize, Var)> + use<'a> {
        self.operands.iter().enumerate().filter_map(|(index, operand)| Some((index, operand.name()?)))
    }
}

/// What an instruction reads: a name, or a constant.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Operand {
    /// The value that the name holds.
    Name(Var),
    /// A 64-bit integer constant.
    Int(i64),
    /// A truth value, in a language that keeps them apart from integers.
    Bool(bool),
    /// A double-precision constant.
    Float(f64),
    /// A Unicode scalar value.
    Char(char),
    /// A constant that is only carried through.
    Text(Text),
    /// No value at all.
    Undef,
    /// LLVM's stronger kind of no value.
    Poison,
}

impl Operand {
    /// The name that is read, or `None` for a constant.
    pub fn name(self) -> Option<Var> {
        match self {
            Operand::Name(var) => Some(var),
            _ => None,
        }
    }
}

/// What an instruction does with its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Op {
    /// One operand per incoming edge, in the order of the block's predecessors.
    Phi,
    /// Reads all operands, then assigns each to the definition in its position.
    Copy,
    /// Applies one of C's operators to one integer.
    Unary(Unary),
    /// Applies one of C's operators to two integers.
    Binary(Binary),
    /// One of Bril's operations on typed values.
    Primitive(Primitive),
    /// Calls the function named by the instruction's text.
    Call,
    /// Reads the array named by the text, at operand 0.
    ReadArray,
    /// Writes operand 1 to the array named by the text, at operand 0.
    WriteArray,
    /// Assigns a value that the program leaves open.
    Unknown,
    /// Reads its operands and does nothing.
    Use,
    /// A `Use` that stands at every exit. For a machine, its text may list the register that each operand must be in.
    LiveOut,
    /// Defines the registers that hold a value on entry.
    LiveIn,
    /// Writes its operands on one line.
    Print,
    /// Takes the block's only edge.
    Jump,
    /// Takes the first edge if the comparison holds, or the only operand is true, and otherwise the second.
    If(Option<Binary>),
    /// Takes edge `i` if operand 0 equals operand `i + 1`, and otherwise the last.
    Switch,
    /// Takes any of its edges.
    Branch,
    /// Leaves the function, with its operand as the result if it has one.
    Return,
    /// An instruction that is known only by its effect. Its text says how to print it.
    Foreign(Effect),
    /// An instruction of the function's machine, by the index of its opcode.
    Machine(u16, Flow),
}

/// Where control goes after an instruction of a machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Flow {
    /// On to the next instruction.
    Next,
    /// Always to its label.
    Jump,
    /// To its label, which is the first edge, or else along the second.
    Branch,
}

/// What a foreign instruction does with addresses. Where it reads or writes memory, its type is that of the value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Effect {
    /// Defines the address of a stack slot.
    Alloca,
    /// Reads through operand 0.
    Load,
    /// Writes operand 0 through operand 1.
    Store,
    /// A load or store that must happen as it is written.
    Volatile,
    /// Says when the memory at its operand is in use.
    Lifetime,
    /// Tells the optimizer something about its operands, and may be dropped.
    Assume,
    /// Gives the address in operand 0 another type, or an offset of zero.
    Alias,
    /// Gives it in another address space.
    SpaceCast,
    /// Computes an address some way from it.
    Index,
    /// Tells a debugger that a variable lives at operand 0.
    Declare,
    /// Tells a debugger something else.
    Debug,
    /// Ends its block, whose edges say where it may go.
    Terminator,
    /// Anything else. An address that it is given may escape.
    Other,
}

impl Op {
    /// Whether it is a test, with a true edge and then a false one.
    pub fn is_two_way(self) -> bool {
        matches!(self, Op::If(_) | Op::Machine(_, Flow::Branch))
    }

    /// Whether it decides where control goes, and so must be the last of its block.
    pub fn is_terminator(self) -> bool {
        matches!(
            self,
            Op::Jump
                | Op::If(_)
                | Op::Switch
                | Op::Branch
                | Op::Return
                | Op::Foreign(Effect::Terminator)
                | Op::Machine(_, Flow::Jump | Flow::Branch)
        )
    }
}
