//! Reading a machine description. An instruction's effects are statements of three-address code.

use phiscope_ir::Span;
use phiscope_ir::machine::{Action, Class, Machine, Opcode, Param, Place, Register, Term};

use super::ast::{Expr, ExprKind};
use super::cursor::{Parsed, Parser};
use super::lexer::{Kind, lex};
use crate::diagnostic::{Diagnostic, Report, quote};
use crate::input;

/// The descriptions that come with phiscope, by name.
pub const MACHINES: &[(&str, &str)] = &[
    ("x86", include_str!("../../machines/x86.machine")),
    ("riscv", include_str!("../../machines/riscv.machine")),
    ("gpu", include_str!("../../machines/gpu.machine")),
];

/// The most registers, and the most instructions. One line may have `TOKEN_LIMIT` tokens.
const COUNT_LIMIT: usize = 1_000;
const TOKEN_LIMIT: usize = 400;
const SIZE_LIMIT: usize = 200_000;

/// The words that printed programs start statements and values with.
const RESERVED: &[&str] =
    &["goto", "if", "else", "switch", "branch", "return", "print", "use", "live", "func", "phi", "set", "get", "undef"];

/// The errors come in source order.
pub fn parse_machine(source: &str) -> Result<Machine, Vec<Diagnostic>> {
    if source.len() > SIZE_LIMIT {
        return Err(vec![Diagnostic::error(
            Span::default(),
            format!("the description is over the limit of {SIZE_LIMIT} bytes"),
        )]);
    }
    let mut report = Report::default();
    let text = input::clean(source, &mut report);
    let (tokens, mut machine) = (lex(&text).0, Machine::default());
    let mut lines: Vec<_> = tokens
        .split_inclusive(|(kind, _)| *kind == Kind::Newline)
        .filter(|line| line.len() > 1)
        .map(<[_]>::to_vec)
        .collect();
    lines.iter_mut().for_each(|line| line.push((Kind::End, line[line.len() - 1].1)));
    // Classes come first, so that the other lines may stand anywhere.
    for wants_classes in [true, false] {
        for line in &lines {
            let mut parser = Parser::new(&text, line, &mut report);
            let is_class = parser.is_word(usize::from(parser.is_word(0, &["pseudo"])), &["class"]);
            if is_class == wants_classes
                && let Err(error) = parser.description_line(&mut machine, is_class)
            {
                report.add(*error);
            }
        }
    }
    if report.errors.is_empty() && machine.classes.first().is_none_or(|class| class.is_pseudo) {
        let error = Diagnostic::error(
            Span::default(),
            "a description needs a first class that holds values, for variables to be in",
        );
        report.add(error.hint("start with a line such as `class general: r0, r1`"));
    }
    report.errors.sort_by_key(|error| error.span);
    if report.errors.is_empty() { Ok(machine) } else { input::check_colours(source).and(Err(report.errors)) }
}

fn fail<T>(span: Span, message: String, hint: &str) -> Parsed<T> {
    Err(Diagnostic::error(span, message).hint(hint).into())
}

impl Parser<'_, '_> {
    fn description_line(&mut self, machine: &mut Machine, is_class: bool) -> Parsed<()> {
        if is_class {
            self.class(machine)?;
        } else if self.eat_word(&["machine"]) {
            let start = self.span();
            self.at = self.tokens.len() - 2;
            machine.name = self.source[self.since(start).range()].trim().to_owned();
        } else if self.is_word(0, &["dedicated", "pinned", "volatile"]) {
            self.property(machine)?;
        } else {
            let opcode = self.opcode(machine)?;
            machine.opcodes.push(opcode);
        }
        self.eat(b';');
        if self.ends_statement(0) && self.ends_statement(1) {
            Ok(())
        } else {
            self.unexpected("the end of the line", "put `,` between names, and `;` between effects")
        }
    }

    /// A name that the description gives to something new.
    fn new_name(&mut self, what: &str, is_taken: &dyn Fn(&str) -> bool) -> Parsed<String> {
        let (name, span) = self.name()?;
        let looks_like_version =
            what == "a register" && name.rsplit_once('.').is_some_and(|(_, digits)| digits.parse::<u32>().is_ok());
        match () {
            _ if is_taken(&name) => fail(
                span,
                format!("{} is a name in this description already", quote(&name)),
                "give one of them another",
            ),
            _ if looks_like_version || RESERVED.iter().any(|word| name.eq_ignore_ascii_case(word)) => fail(
                span,
                format!("{what} cannot be called {}, which means something else in a program", quote(&name)),
                "give it another name",
            ),
            _ => Ok(name.into_owned()),
        }
    }

    fn class(&mut self, machine: &mut Machine) -> Parsed<()> {
        let mut class = Class::default();
        class.is_pseudo = self.eat_word(&["pseudo"]);
        self.bump();
        class.name = self.new_name("a class", &|name| machine.classes.iter().any(|class| class.name == name))?;
        machine.classes.push(class);
        self.expect(b':', "a class is written `class general: r0, r1`")?;
        self.list(|parser| {
            parser.check_count(machine.registers.len(), "registers")?;
            let mut register = Register::default();
            (register.name, register.class) =
                (parser.new_name("a register", &|name| machine.register(name).is_some())?, machine.classes.len() - 1);
            machine.registers.push(register);
            Ok(())
        })
        .map(drop)
    }

    fn check_count(&self, count: usize, what: &str) -> Parsed<()> {
        if count < COUNT_LIMIT {
            Ok(())
        } else {
            fail(
                self.span(),
                format!("this is past the limit of {COUNT_LIMIT} {what}"),
                "keep those that your programs use",
            )
        }
    }

    fn property(&mut self, machine: &mut Machine) -> Parsed<()> {
        let (is_pinned, is_volatile) = (self.is_word(0, &["pinned"]), self.is_word(0, &["volatile"]));
        self.bump();
        let (is_def, is_use) = (!is_volatile && self.eat_word(&["def"]), !is_volatile && self.eat_word(&["use"]));
        self.expect(b':', "write `dedicated def: r`, `pinned use: r` or `volatile: r`")?;
        for (name, span) in self.list(Self::name)? {
            let index = machine.register(&name).ok_or_else(|| unknown(machine, &[], &name, span))?;
            let register = &mut machine.registers[index];
            register.is_volatile |= is_volatile;
            register.is_dedicated |= !is_volatile && !is_pinned;
            register.pins_def |= is_pinned && (is_def || !is_use);
            register.pins_use |= is_pinned && (is_use || !is_def);
        }
        Ok(())
    }

    fn opcode(&mut self, machine: &Machine) -> Parsed<Opcode> {
        self.check_count(machine.opcodes.len(), "instructions")?;
        if self.tokens.len() > TOKEN_LIMIT {
            return fail(
                self.span(),
                format!("this line is over the limit of {TOKEN_LIMIT} tokens"),
                "make its effects shorter",
            );
        }
        let is_taken = |name: &str| {
            machine.opcodes.iter().any(|other| other.name == name)
                || machine.classes.iter().any(|class| class.name == name)
                || machine.register(name).is_some()
        };
        let (name, mut params, mut spans) =
            (self.new_name("an instruction", &is_taken)?, Vec::<(String, Param)>::new(), Vec::new());
        while self.peek(0) == Kind::Name && params.is_empty() || !params.is_empty() && self.eat(b',') {
            let kind = match self.peek(1) == Kind::Name {
                true if self.eat_word(&["imm"]) => Param::Immediate,
                true if self.eat_word(&["label"]) => Param::Label,
                _ => Param::Register,
            };
            spans.push(self.span());
            let name = self.new_name("an operand", &|name| {
                machine.register(name).is_some() || params.iter().any(|(other, _)| other == name)
            })?;
            params.push((name, kind));
        }
        self.expect(b':', "an instruction is written `add d, s: d = d + s`")?;
        let (scope, mut actions, mut label) =
            (Scope { machine, params: &params }, Vec::<(Action, String)>::new(), None);
        while !self.ends_statement(0) {
            let start = self.span();
            let (action, span) = (self.action(&scope, &mut label)?, self.since(start));
            if actions.iter().any(|(other, _)| {
                other.writes() == action.writes() && !matches!((other, &action), (Action::Store(..), Action::Store(..)))
            }) {
                return fail(
                    span,
                    "an earlier effect writes the same place, or jumps too".to_owned(),
                    "effects happen at once, so keep one of them",
                );
            }
            actions.push((action, self.source[span.range()].to_owned()));
            if !self.eat(b';') {
                break;
            }
        }
        let opcode = Opcode::new(name, params, actions);
        let is_idle = |&index: &usize| {
            label != Some(index)
                && !opcode.defs.iter().chain(&opcode.operands).any(|&place| place == Place::Param(index))
        };
        match (0..spans.len()).find(is_idle) {
            Some(index) if self.ends_statement(0) => fail(
                spans[index],
                format!("no effect mentions {}, so it has no role", quote(&opcode.params[index].0)),
                "use it in an effect, or remove it",
            ),
            _ => Ok(opcode),
        }
    }

    /// Notes in `label` the parameter that a jump goes to.
    fn action(&mut self, scope: &Scope, label: &mut Option<usize>) -> Parsed<Action> {
        let test = if self.eat_word(&["if"]) { Some(scope.term(self.condition()?)?) } else { None };
        if self.eat_goto() {
            let (name, span) = self.name()?;
            *label = scope.params.iter().position(|(other, kind)| *other == name && *kind == Param::Label);
            return if label.is_some() {
                Ok(Action::Goto(test))
            } else {
                fail(span, format!("{} is no label of this instruction", quote(&name)), "list it as in `jz label l:`")
            };
        } else if test.is_some() {
            return self.unexpected("`goto`", "to assign on a condition, write `d = c ? s : d`");
        }
        let effect = self.expression()?;
        let ExprKind::Assign { sides, op, .. } = effect.kind else {
            return fail(
                effect.span,
                "this is no effect".to_owned(),
                "an effect is `d = …`, `mem[…] = …`, `goto l` or `if … goto l`",
            );
        };
        let [place, value] = *sides;
        let (span, place, mut value) = (place.span, scope.term(place)?, scope.term(value)?);
        if let Some(op) = op {
            value = Term::Binary(op, Box::new([place.clone(), value]));
        }
        match place {
            Term::Load(memory, index) => Ok(Action::Store(memory, *index, value)),
            Term::Place(place) if !matches!(place, Place::Param(index) if scope.params[index].1 == Param::Immediate) => {
                Ok(Action::Assign(place, value))
            }
            _ => fail(span, "an immediate cannot be assigned".to_owned(), "remove its `imm`"),
        }
    }
}

struct Scope<'a> {
    machine: &'a Machine,
    params: &'a [(String, Param)],
}

fn unknown(machine: &Machine, params: &[(String, Param)], name: &str, span: Span) -> Diagnostic {
    let known = machine
        .registers
        .iter()
        .map(|register| register.name.as_str())
        .chain(params.iter().map(|(name, _)| name.as_str()));
    Diagnostic::error(span, format!("no register or operand is called {}", quote(name))).suggest(
        name,
        known,
        "list it in a class, or among the operands",
    )
}

impl Scope<'_> {
    fn place(&self, name: &str, span: Span) -> Parsed<Place> {
        match self.params.iter().position(|(other, _)| other == name) {
            Some(index) if self.params[index].1 == Param::Label => {
                fail(span, format!("{} is a label, and has no value", quote(name)), "jump to it with `goto`")
            }
            Some(index) => Ok(Place::Param(index)),
            None => Ok(Place::Fixed(
                self.machine.register(name).ok_or_else(|| unknown(self.machine, self.params, name, span))?,
            )),
        }
    }

    fn term(&self, Expr { kind, span }: Expr) -> Parsed<Term> {
        let apply = |left: Parsed<Term>, (op, right)| Ok(Term::Binary(op, Box::new([left?, self.term(right)?])));
        Ok(match kind {
            ExprKind::Int(value) => Term::Int(value),
            ExprKind::Name(name) => Term::Place(self.place(&name, span)?),
            ExprKind::Element(name, index) => match self.place(name, span)? {
                Place::Fixed(memory) if self.machine.classes[self.machine.registers[memory].class].is_pseudo => {
                    Term::Load(memory, Box::new(self.term(*index)?))
                }
                _ => {
                    return fail(
                        span,
                        format!("{} is not memory", quote(name)),
                        "only a register of a pseudo class has elements",
                    );
                }
            },
            ExprKind::Unary(op, operand) => Term::Unary(op, Box::new(self.term(*operand)?)),
            ExprKind::Chain(first, rest) => rest.into_iter().fold(self.term(*first), apply)?,
            ExprKind::Logic(op, mut operands) => {
                let first = self.term(operands.remove(0));
                operands.into_iter().map(|operand| (op, operand)).fold(first, apply)?
            }
            ExprKind::Choice(parts) => {
                let [test, yes, no] = parts.map(|part| self.term(part));
                Term::Choice(Box::new([test?, yes?, no?]))
            }
            _ => {
                return fail(
                    span,
                    "an effect cannot have this in it".to_owned(),
                    "use operands, registers, memory, whole numbers and C's operators",
                );
            }
        })
    }
}
