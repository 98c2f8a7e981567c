//! Instructions: an operation, the names that it defines and the operands that it reads.

use crate::{Span, Text, Type, Var};

/// The array that spills use. Each call has its own, where all others are shared.
pub const SPILL_AREA: &str = "spill";

/// An instruction, borrowed from a function or on its way into one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Instruction<'a> {
    pub op: Op,
    pub defs: &'a [Var],
    pub operands: &'a [Operand],
    /// What the operation needs besides values, such as a callee or an array.
    pub text: Text,
    /// The type of the result, where the language spells one.
    pub ty: Option<Type>,
    pub span: Span,
    /// Comment lines above the instruction, then a last line, perhaps empty, that stands beside it.
    pub comment: Text,
}

impl<'a> Instruction<'a> {
    pub fn new(op: Op, defs: &'a [Var], operands: &'a [Operand], span: Span) -> Self {
        Instruction { op, defs, operands, text: Text::default(), ty: None, span, comment: Text::default() }
    }

    /// The names read, each with its position among the operands.
    pub fn uses(&self) -> impl Iterator<Item = (usize, Var)> + use<'a> {
        self.operands.iter().enumerate().filter_map(|(index, operand)| Some((index, operand.name()?)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Operand {
    Name(Var),
    Int(i64),
    Bool(bool),
    Float(f64),
    Char(char),
    /// A constant that is only carried through.
    Text(Text),
    /// No value at all.
    Undef,
    /// LLVM's stronger kind of no value.
    Poison,
}

impl Operand {
    pub fn name(self) -> Option<Var> {
        match self {
            Operand::Name(var) => Some(var),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Op {
    /// One operand per incoming edge, in the order of the block's predecessors.
    Phi,
    /// Reads all operands, then assigns each to the definition in its position.
    Copy,
    Unary(Unary),
    Binary(Binary),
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
    Print,
    Jump,
    /// Takes the first edge if the comparison holds, or the only operand is true, and otherwise the second.
    If(Option<Binary>),
    /// Takes edge `i` if operand 0 equals operand `i + 1`, and otherwise the last.
    Switch,
    /// Takes any of its edges.
    Branch,
    Return,
    /// An instruction that is known only by its effect. Its text says how to print it.
    Foreign(Effect),
    /// An instruction of the function's machine, by the index of its opcode.
    Machine(u16, Flow),
}

/// Where control goes after an instruction of a machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    Next,
    Jump,
    /// To its label, which is the first edge, or else along the second.
    Branch,
}

/// What a foreign instruction does with addresses. Where it reads or writes memory, its type is that of the value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    Terminator,
    Other,
}

impl Op {
    /// Whether it is a test, with a true edge and then a false one.
    pub fn is_two_way(self) -> bool {
        matches!(self, Op::If(_) | Op::Machine(_, Flow::Branch))
    }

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

/// Defines an enum of operators with the one spelling of each.
macro_rules! operators {
    ($(#[$doc:meta])* $name:ident { $($variant:ident $spelling:literal),* $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum $name { $($variant),* }

        impl $name {
            pub const ALL: &[$name] = &[$($name::$variant),*];

            pub fn spelling(self) -> &'static str {
                match self { $($name::$variant => $spelling),* }
            }
        }
    };
}

operators! {
    /// C's unary operators on 64-bit integers.
    Unary { Negate "-", Not "!", Complement "~" }
}

operators! {
    /// C's binary operators on 64-bit integers that wrap.
    Binary {
        Add "+", Sub "-", Mul "*", Div "/", Rem "%", Shl "<<", Shr ">>", BitAnd "&", BitOr "|", BitXor "^",
        And "&&", Or "||", Eq "==", Ne "!=", Lt "<", Le "<=", Gt ">", Ge ">=",
    }
}

operators! {
    /// Operations on typed values, as Bril defines them.
    Primitive {
        Add "add", Sub "sub", Mul "mul", Div "div", Eq "eq", Lt "lt", Le "le", Gt "gt", Ge "ge",
        Not "not", And "and", Or "or", Nop "nop",
        FAdd "fadd", FSub "fsub", FMul "fmul", FDiv "fdiv", FEq "feq", FLt "flt", FLe "fle", FGt "fgt", FGe "fge",
        CEq "ceq", CLt "clt", CLe "cle", CGt "cgt", CGe "cge", CharToInt "char2int", IntToChar "int2char",
        FloatToBits "float2bits", BitsToFloat "bits2float",
        Alloc "alloc", Free "free", Load "load", Store "store", PtrAdd "ptradd",
    }
}

impl Binary {
    /// The comparison that holds exactly when this one does not, or `None` if this is no comparison.
    pub fn negated(self) -> Option<Binary> {
        use Binary::*;
        [(Eq, Ne), (Lt, Ge), (Gt, Le)].into_iter().find_map(|(a, b)| match self {
            _ if self == a => Some(b),
            _ if self == b => Some(a),
            _ => None,
        })
    }
}

impl Primitive {
    pub fn arity(self) -> usize {
        use Primitive::*;
        match self {
            Nop => 0,
            Not | CharToInt | IntToChar | FloatToBits | BitsToFloat | Alloc | Free | Load => 1,
            _ => 2,
        }
    }

    pub fn has_result(self) -> bool {
        !matches!(self, Primitive::Nop | Primitive::Free | Primitive::Store)
    }
}
