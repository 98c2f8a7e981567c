//! Three-address code as it was written. Chains are lists, so a tree is only as deep as the source is nested.

use std::ops::Range;

use phiscope_ir::{Binary, Span, Unary};

use crate::graph::Word;

#[derive(Default)]
pub(super) struct Unit<'s> {
    /// The name, the span of the heading and the parameters, if the function is declared.
    pub(super) heading: Option<(&'s str, Span, Vec<Word<'s>>)>,
    pub(super) body: Vec<Stmt<'s>>,
    /// Where its tokens are, for finding names that it does not use.
    pub(super) tokens: Vec<Range<usize>>,
}

#[derive(Clone)]
pub(super) struct Jump<'s> {
    pub(super) to: Word<'s>,
    pub(super) weight: Option<u64>,
    pub(super) arguments: Vec<Expr<'s>>,
}

impl<'s> Jump<'s> {
    pub(super) fn to(to: Word<'s>) -> Self {
        Jump { to, weight: None, arguments: Vec::new() }
    }
}

#[derive(Clone)]
pub(super) struct Stmt<'s> {
    pub(super) kind: StmtKind<'s>,
    pub(super) span: Span,
}

pub(super) type Body<'s> = Vec<Stmt<'s>>;

#[derive(Clone)]
pub(super) enum StmtKind<'s> {
    Label(Word<'s>),
    LineNumber(Word<'s>),
    Evaluate(Expr<'s>),
    Parallel(Vec<Word<'s>>, Vec<Expr<'s>>),
    /// The operands, and the blocks that they come from if they are named.
    Phi(Word<'s>, Vec<Expr<'s>>, Vec<Word<'s>>),
    /// Those of the block that the label before it starts.
    Parameters(Vec<Word<'s>>),
    Set(Word<'s>, Expr<'s>),
    /// A `goto` or a `return`, with an edge to the added exit.
    AlsoTo(Box<Stmt<'s>>, Jump<'s>),
    Assembly(Box<super::assembly::Assembly<'s>>),
    /// Puts variables in the machine's class at that index.
    Class(usize, Vec<Word<'s>>),
    Declare(Word<'s>),
    Print(Vec<Expr<'s>>),
    Use(Vec<Expr<'s>>),
    LiveOut(Vec<Word<'s>>),
    Return(Option<Expr<'s>>),
    Goto(Jump<'s>),
    Branch(Vec<Jump<'s>>),
    /// The subject, the cases, and the default if it does not fall through.
    Table(Expr<'s>, Vec<(i64, Jump<'s>)>, Option<Jump<'s>>),
    /// A condition, its span from the keyword on, and a body for `if` and each `else if`; then the last `else`.
    If(Vec<(Expr<'s>, Span, Body<'s>)>, Option<Body<'s>>),
    Loop(Box<Loop<'s>>),
    Switch(Expr<'s>, Body<'s>),
    Case(i64),
    Break,
    Continue,
    Scope(Body<'s>),
    Edges(Word<'s>, Vec<Jump<'s>>),
    /// `defs x: A, B` or `uses x: A, B`: a statement to put in each of those blocks.
    Inside(Box<Stmt<'s>>, Vec<Word<'s>>),
}

#[derive(Clone)]
pub(super) struct Loop<'s> {
    pub(super) construct: crate::Construct,
    pub(super) start: Body<'s>,
    pub(super) test: Option<Expr<'s>>,
    pub(super) step: Body<'s>,
    pub(super) body: Body<'s>,
}

#[derive(Clone)]
pub(super) struct Expr<'s> {
    pub(super) kind: ExprKind<'s>,
    pub(super) span: Span,
}

#[derive(Clone)]
pub(super) enum ExprKind<'s> {
    Name(std::borrow::Cow<'s, str>),
    Int(i64),
    /// A float or a string, which is carried as text.
    Literal(&'s str),
    Unknown,
    Element(&'s str, Box<Expr<'s>>),
    Call(&'s str, Vec<Expr<'s>>),
    Unary(Unary, Box<Expr<'s>>),
    /// Operations that apply from left to right.
    Chain(Box<Expr<'s>>, Vec<(Binary, Expr<'s>)>),
    /// `&&` or `||` over two or more operands.
    Logic(Binary, Vec<Expr<'s>>),
    Choice(Box<[Expr<'s>; 3]>),
    /// `place = value`, `place += value`, `++place` or `place++`.
    Assign {
        sides: Box<[Expr<'s>; 2]>,
        op: Option<Binary>,
        gives_old: bool,
    },
}

impl<'s> Expr<'s> {
    pub(super) fn assign(place: Expr<'s>, op: Option<Binary>, value: Expr<'s>, gives_old: bool) -> Self {
        let span = place.span.to(value.span);
        Expr { kind: ExprKind::Assign { sides: Box::new([place, value]), op, gives_old }, span }
    }

    pub(super) fn name((name, span): Word<'s>) -> Self {
        Expr { kind: ExprKind::Name(name), span }
    }

    pub(super) fn is_atom(&self) -> bool {
        matches!(self.kind, ExprKind::Name(_) | ExprKind::Int(_) | ExprKind::Literal(_))
    }
}

impl<'s> Stmt<'s> {
    /// `x = ?`
    pub(super) fn unknown(name: Word<'s>) -> Self {
        let span = name.1;
        let assignment = Expr::assign(Expr::name(name), None, Expr { kind: ExprKind::Unknown, span }, false);
        Stmt { kind: StmtKind::Evaluate(assignment), span }
    }
}
