//! One instruction: its effect, its operands, its edges, and its text with holes.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::ops::Range;

use phiscope_ir::{Block, Builder, EdgeKind, Effect, Instruction, Op, Operand, Type, Var};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::HOLE;
use super::function::Statement;
use super::lexer::{Kind, Token, bare, comma, past, past_type};
use crate::diagnostic::{Diagnostic, quote};

pub(super) struct Scope<'s, 'r> {
    pub(super) source: &'s str,
    /// The module's named types, which are spelled as values are.
    pub(super) types: &'r FxHashSet<&'r str>,
    pub(super) builder: Builder,
    pub(super) values: FxHashMap<Cow<'s, str>, Var>,
    pub(super) blocks: FxHashMap<Cow<'s, str>, Block>,
    /// Types of several tokens, by those tokens alone.
    pub(super) spellings: FxHashMap<Vec<&'s str>, Type>,
    pub(super) template: String,
}

/// The tokens that a hole replaces, and the index of the operand that fills it.
type Holes = SmallVec<[(Range<usize>, usize); 4]>;

pub(super) fn has_result(tokens: &[Token]) -> bool {
    matches!(tokens, [result, equals, ..] if result.kind == Kind::Local && equals.text == "=")
}

fn opcode_place(tokens: &[Token]) -> usize {
    skip(tokens, if has_result(tokens) { 2 } else { 0 }, &["tail", "musttail", "notail"])
}

fn skip(tokens: &[Token], at: usize, words: &[&str]) -> usize {
    at + tokens.iter().skip(at).take_while(|token| words.contains(&token.text)).count()
}

/// An unknown instruction that names a label is taken to be a terminator too.
pub(super) fn is_terminator(tokens: &[Token]) -> bool {
    let opcode = tokens.get(opcode_place(tokens)).map_or("", |token| token.text);
    matches!(opcode, "ret" | "br" | "resume" | "unreachable" | "cleanupret" | "indirectbr")
        || tokens.iter().any(|token| token.kind == Kind::Label)
}

fn malformed(tokens: &[Token], shape: &str) -> Diagnostic {
    Diagnostic::error(tokens[0].span().to(tokens[tokens.len() - 1].span()), "this instruction is incomplete")
        .hint(format!("it is written `{shape}`"))
}

impl<'s> Scope<'s, '_> {
    fn text(&self, tokens: &[Token]) -> &'s str {
        tokens.first().zip(tokens.last()).map_or("", |(first, last)| &self.source[first.start..last.end()])
    }

    fn ty(&mut self, tokens: &[Token<'s>]) -> Type {
        let text = self.text(tokens);
        match tokens {
            [_] => self.builder.add_type(text),
            _ => *self
                .spellings
                .entry(tokens.iter().map(|token| token.text).collect())
                .or_insert_with(|| self.builder.add_type(text)),
        }
    }

    /// The operand that these tokens spell, which is a value of this function or else a constant.
    fn operand(&mut self, tokens: &[Token]) -> Result<Operand, Diagnostic> {
        Ok(match tokens {
            [name] if name.kind == Kind::Local => {
                Operand::Name(*self.values.get(bare(name.text)).ok_or_else(|| {
                    let error = Diagnostic::error(name.span(), format!("nothing defines {}", quote(name.text)));
                    let known = self.builder.names().map(|var| self.builder.text(self.builder.name(var).stem));
                    error.suggest(name.text, known.take(10_000), "copy the whole function")
                })?)
            }
            [word] if word.text == "undef" => Operand::Undef,
            [word] if word.text == "poison" => Operand::Poison,
            _ => Operand::Text(self.builder.add_text(self.text(tokens))),
        })
    }

    /// The value that the token at `at` names, if it names one and not a type or a block.
    fn value(&self, tokens: &[Token], at: usize) -> Option<Var> {
        let var = *self.values.get(bare(tokens.get(at).filter(|token| token.kind == Kind::Local)?.text))?;
        let before = |back: usize| at.checked_sub(back).map_or("", |at| tokens[at].text);
        let is_type = || {
            let follows_type_word =
                matches!(before(1), "alloca" | "load" | "getelementptr" | "inbounds" | "nuw" | "x" | "to" | "{");
            let leads = |next: &Token| next.kind != Kind::Comma && next.kind != Kind::Close && next.text != "to";
            follows_type_word || before(1) == "(" || tokens.get(at + 1).is_some_and(leads)
        };
        (before(4) != "blockaddress" && !(self.types.contains(tokens[at].text) && is_type())).then_some(var)
    }

    pub(super) fn instruction(&mut self, tokens: &[Token<'s>], statement: &Statement) -> Result<(), Diagnostic> {
        let at = opcode_place(tokens);
        let opcode = tokens
            .get(at)
            .filter(|token| token.kind == Kind::Word)
            .ok_or_else(|| malformed(tokens, "%x = add i32 %a, %b"))?
            .text;
        let (mut operands, mut holes, mut ty) = (SmallVec::<[Operand; 4]>::new(), Holes::new(), None);
        let mut effect = if statement.is_terminator { Effect::Terminator } else { effect(opcode, tokens, at) };
        if matches!(effect, Effect::Alloca | Effect::Load | Effect::Store | Effect::Volatile) {
            let shape = match opcode {
                "alloca" => "%x = alloca i32",
                "load" => "%v = load i32, ptr %x",
                _ => "store i32 %v, ptr %x",
            };
            let start = skip(tokens, at + 1, &["atomic", "volatile", "inalloca", "swifterror"]);
            let (end, separator) = (past_type(tokens, start), comma(tokens, start));
            let address = past_type(tokens, separator + 1);
            let is_store = opcode == "store";
            if start >= end
                || is_store == has_result(tokens)
                || opcode != "alloca" && (address >= tokens.len() || is_store != (end < separator))
            {
                return Err(malformed(tokens, shape));
            }
            ty = Some(self.ty(&tokens[start..end]));
            if opcode != "alloca" && tokens[address].kind == Kind::Local {
                for part in is_store.then_some(end..separator).into_iter().chain(std::iter::once(address..address + 1))
                {
                    holes.push((part.clone(), operands.len()));
                    operands.push(self.operand(&tokens[part])?);
                }
            } else if opcode != "alloca" {
                effect = Effect::Other;
            }
        } else if opcode == "bitcast" {
            // A type tells a cast from an offset of zero.
            ty = Some(self.ty(&tokens[at..=at]));
        }
        if holes.is_empty() {
            for (place, var) in (at + 1..tokens.len()).filter_map(|place| Some((place, self.value(tokens, place)?))) {
                holes.push((place..place + 1, operands.len()));
                operands.push(Operand::Name(var));
            }
        }
        self.append(Op::Foreign(effect), tokens, statement, &operands, &holes, ty);
        if effect == Effect::Terminator { self.edges(opcode, tokens, statement) } else { Ok(()) }
    }

    fn append(
        &mut self,
        op: Op,
        tokens: &[Token],
        statement: &Statement,
        operands: &[Operand],
        holes: &Holes,
        ty: Option<Type>,
    ) {
        let result = has_result(tokens).then(|| self.values[bare(tokens[0].text)]);
        let mut copied = tokens[0].start;
        self.template.clear();
        if result.is_some() {
            self.template.extend([HOLE, HOLE]);
            copied = tokens[0].end();
        }
        for (part, index) in holes {
            self.template.push_str(&self.source[copied..tokens[part.start].start]);
            self.template.push(HOLE);
            self.template.push_str(itoa::Buffer::new().format(*index));
            self.template.push(HOLE);
            copied = tokens[part.end - 1].end();
        }
        self.template.push_str(&self.source[copied..statement.end]);
        let (text, comment) = (
            self.builder.add_text(&self.template),
            self.builder.add_text(&self.source[statement.lead..tokens[0].start]),
        );
        if let (Some(slot), Op::Foreign(Effect::Alloca)) = (result, op) {
            self.builder.declare(slot, ty);
        }
        let (span, block) = (
            tokens[0].span().to(tokens[tokens.len() - 1].span()),
            statement.block.expect("an instruction is in a block"),
        );
        self.builder.append(block, Instruction { op, defs: result.as_slice(), operands, text, ty, span, comment });
    }

    fn block(&self, name: &Token) -> Result<Block, Diagnostic> {
        self.blocks.get(bare(name.text)).copied().ok_or_else(|| {
            let error = Diagnostic::error(name.span(), format!("no block is called {}", quote(bare(name.text))));
            let known = self.builder.blocks().iter().map(|&block| self.builder.block_name(block));
            error.suggest(bare(name.text), known.take(10_000), "copy the whole function, with its labels")
        })
    }

    fn edges(&mut self, opcode: &str, tokens: &[Token], statement: &Statement) -> Result<(), Diagnostic> {
        let (from, is_conditional) = (
            statement.block.expect("an instruction is in a block"),
            tokens.get(1).is_some_and(|token| token.text != "label"),
        );
        for (arm, at) in (1..tokens.len() - 1).filter(|&at| tokens[at].text == "label").enumerate() {
            let to = self.block(&tokens[at + 1])?;
            if to == self.builder.entry() {
                return Err(Diagnostic::error(tokens[at + 1].span(), "nothing may branch to the entry block")
                    .hint("put a new block before it"));
            }
            let (kind, caption) = match (opcode, arm) {
                ("br", _) if !is_conditional => (EdgeKind::Jump, ""),
                ("br", 0) => (EdgeKind::Arm, "T"),
                ("br", _) => (EdgeKind::Arm, "F"),
                ("switch", 0) => (EdgeKind::Case, "default"),
                ("switch", _) => (EdgeKind::Case, tokens[at - 2].text),
                _ if tokens[at - 1].text == "unwind" => (EdgeKind::Abnormal, "unwind"),
                ("invoke", _) => (EdgeKind::Arm, ""),
                _ => (EdgeKind::Abnormal, ""),
            };
            self.builder.signature_mut().takes_addresses |= matches!(opcode, "indirectbr" | "callbr");
            let caption = self.builder.add_text(caption);
            self.builder.add_edge(from, to, kind, caption, None);
        }
        Ok(())
    }

    pub(super) fn phi(&mut self, tokens: &[Token<'s>], statement: &Statement) -> Result<(), Diagnostic> {
        const SHAPE: &str = "%x = phi i32 [ %a, %left ], [ %b, %right ]";
        let incoming = self.builder.incoming(statement.block.expect("an instruction is in a block"));
        let mut places: FxHashMap<Block, VecDeque<usize>> = FxHashMap::default();
        incoming
            .iter()
            .enumerate()
            .for_each(|(place, &edge)| places.entry(self.builder.edge(edge).from).or_default().push_back(place));
        let (mut operands, mut holes) = (vec![Operand::Undef; incoming.len()], Holes::new());
        let mut at =
            past_type(tokens, skip(tokens, 3, &["fast", "nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc"]));
        while tokens.get(at).is_some_and(|token| token.text == "[") {
            let end = past(tokens, at);
            if end < at + 5 || tokens[end - 3].kind != Kind::Comma {
                return Err(malformed(tokens, SHAPE));
            }
            let (value, source) = (at + 1..end - 3, &tokens[end - 2]);
            let place = places.get_mut(&self.block(source)?).and_then(VecDeque::pop_front).ok_or_else(|| {
                Diagnostic::error(
                    source.span(),
                    format!("no edge from {} is left for this operand", quote(source.text)),
                )
                .hint("a phi has one operand per incoming edge")
            })?;
            operands[place] = self.operand(&tokens[value.clone()])?;
            holes.push((value, place));
            at = end + 1;
        }
        if holes.len() < operands.len() {
            return Err(malformed(tokens, SHAPE).hint(format!(
                "a phi is written `{SHAPE}`, with an operand for each of its {} edges",
                operands.len()
            )));
        }
        self.append(Op::Phi, tokens, statement, &operands, &holes, None);
        Ok(())
    }
}

/// `at` is the place of the opcode.
fn effect(opcode: &str, tokens: &[Token], at: usize) -> Effect {
    match opcode {
        "alloca" => Effect::Alloca,
        "load" | "store" if tokens.iter().skip(at).take(3).any(|token| token.text == "volatile") => Effect::Volatile,
        "load" => Effect::Load,
        "store" => Effect::Store,
        "bitcast" => Effect::Alias,
        "addrspacecast" => Effect::SpaceCast,
        "getelementptr" => {
            let ends = std::iter::successors(Some(comma(tokens, at)), |&end| {
                (end < tokens.len()).then(|| comma(tokens, end + 1))
            });
            let ends: SmallVec<[usize; 8]> = ends.collect();
            let mut indices = ends.windows(2).skip(1).map(|pair| &tokens[pair[0] + 1..pair[1]]);
            let is_zero = |index: &[Token]| {
                index
                    .first()
                    .zip(index.last())
                    .is_none_or(|(first, last)| first.text.starts_with('!') || last.text == "0")
            };
            if indices.all(is_zero) { Effect::Alias } else { Effect::Index }
        }
        "#dbg_declare" => Effect::Declare,
        _ if opcode.starts_with("#dbg_") => Effect::Debug,
        "call" => match tokens.iter().find(|token| token.kind == Kind::Global).map_or("", |callee| callee.text) {
            "@llvm.assume" => Effect::Assume,
            "@llvm.dbg.declare" => Effect::Declare,
            callee if callee.starts_with("@llvm.dbg.") => Effect::Debug,
            callee if callee.starts_with("@llvm.lifetime.") => Effect::Lifetime,
            _ => Effect::Other,
        },
        _ => Effect::Other,
    }
}
