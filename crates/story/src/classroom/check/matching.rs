//! Lining an answer up with its original: blocks and statements by position, and phis by what they merge.

use cranelift_entity::SecondaryMap;
use phiscope_ir::{Block, Edge, Function, Inst, Instruction, Op, Operand, Span, Var};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::classroom::Oracle;
use crate::text::{excerpt, plain};

/// Blocks and edges are the original's, unless it is said otherwise.
pub(super) struct Matching<'a> {
    pub(super) answer: &'a Function,
    original: &'a Function,
    /// The answer's block and edge for each.
    blocks: SecondaryMap<Block, Option<Block>>,
    edges: SecondaryMap<Edge, Option<Edge>>,
    /// Each block's statements, as the original's and the answer's.
    pub(super) statements: SecondaryMap<Block, Vec<(Inst, Inst)>>,
    /// The answer's phis in reachable blocks, with their variables: those that it adds, and those that the original has.
    pub(super) new_phis: Vec<(Block, Inst, Var)>,
    pub(super) old_phis: Vec<(Block, Inst, Inst)>,
    /// The variable that each of the answer's definitions is of.
    pub(super) variables: SecondaryMap<Var, Option<Var>>,
    /// How often reachable code assigns each of the answer's names. Bril's `undef` only says that nothing does.
    pub(super) counts: SecondaryMap<Var, u32>,
}

type Difference = (Span, String);

/// Where control goes is compared by the edges, so it does not matter how a plain jump or return is spelled.
fn statements(function: &Function, block: Block) -> Vec<Inst> {
    let says_more = |inst: Instruction| {
        !(matches!(inst.op, Op::Jump | Op::Branch | Op::Return) && inst.operands.is_empty()) && inst.op != Op::LiveIn
    };
    function.body(block).filter(|&inst| says_more(function.inst(inst))).collect()
}

impl<'a> Matching<'a> {
    pub(super) fn new(oracle: &Oracle<'a>, answer: &'a Function) -> Result<Matching<'a>, Difference> {
        let original = oracle.function;
        let (blocks, edges, statements, new_phis, old_phis, variables, counts) = Default::default();
        let mut matching =
            Matching { answer, original, blocks, edges, statements, new_phis, old_phis, variables, counts };
        let params = [original, answer].map(|function| &function.signature().params);
        if params[0].len() != params[1].len() {
            return Err((answer.signature().span, format!("the original's parameters number {}", params[0].len())));
        }
        params[0].iter().zip(params[1]).for_each(|(&var, &name)| matching.define(name, Some(var)));
        original.blocks().iter().zip(answer.blocks()).for_each(|(&block, &twin)| matching.blocks[block] = Some(twin));
        if original.blocks().len() != answer.blocks().len() {
            let mut pairs = original.blocks().iter().zip(answer.blocks());
            let odd = pairs
                .find(|&(&block, &twin)| original.block_name(block) != answer.block_name(twin))
                .map_or(answer.last(), |(_, &twin)| twin);
            return Err((
                answer.block(odd).span,
                format!("its blocks number {}, and the original's {}", answer.blocks().len(), original.blocks().len()),
            ));
        }
        original.blocks().iter().try_for_each(|&block| matching.line_up(oracle, block))?;
        matching.find_phis(oracle);
        Ok(matching)
    }

    fn define(&mut self, name: Var, var: Option<Var>) {
        self.counts[name] += 1;
        self.variables[name] = self.variables[name].or(var);
    }

    fn twin(&self, block: Block) -> Block {
        self.blocks[block].expect("the blocks are as many")
    }

    pub(super) fn span_of(&self, block: Block) -> Span {
        self.answer.block(self.twin(block)).span
    }

    /// The operand that one of the answer's phis has for an edge.
    pub(super) fn operand(&self, phi: Inst, edge: Edge) -> Operand {
        self.answer.inst(phi).operands
            [self.answer.edge(self.edges[edge].expect("the edges are as many")).position as usize]
    }

    fn line_up(&mut self, oracle: &Oracle, block: Block) -> Result<(), Difference> {
        let is_reached = oracle.is_reached(block);
        let (original, answer, twin, name) =
            (self.original, self.answer, self.twin(block), self.original.block_name(block));
        let (wanted, mut given) = (statements(original, block), statements(answer, twin));
        let is_undef = |function: &Function, inst| {
            function.inst(inst).op == Op::Copy && function.inst(inst).operands == [Operand::Undef]
        };
        let added = [(answer, &given), (original, &wanted)]
            .map(|(function, insts)| insts.iter().take_while(|&&inst| is_undef(function, inst)).count());
        given.drain(..if block == original.entry() { added[0].saturating_sub(added[1]) } else { 0 });
        for place in 0..wanted.len().max(given.len()) {
            let (Some(&own), Some(&other)) = (wanted.get(place), given.get(place)) else {
                let span = given.get(place).map_or(self.span_of(block), |&inst| answer.inst(inst).span);
                return Err((
                    span,
                    format!(
                        "{name} has {} statements than in the original",
                        if place < given.len() { "more" } else { "fewer" }
                    ),
                ));
            };
            if !self.is_alike(original.inst(own), answer.inst(other)) {
                let wanted = excerpt(&plain(&oracle.story.frame(0).line(own).pieces));
                let is_array = matches!(original.inst(own).op, Op::ReadArray | Op::WriteArray);
                let note = if is_array { ", and an array is memory, which is not renamed" } else { "" };
                return Err((answer.inst(other).span, format!("the original has {wanted} here{note}")));
            }
            self.statements[block].push((own, other));
            let defs = original
                .inst(own)
                .defs
                .iter()
                .zip(answer.inst(other).defs)
                .filter(|&(&var, _)| is_reached && !original.keeps_name(var));
            defs.for_each(|(&var, &name)| self.define(name, Some(var)));
        }
        if !original
            .outgoing(block)
            .iter()
            .map(|&edge| self.twin(original.edge(edge).to))
            .eq(answer.outgoing(twin).iter().map(|&edge| answer.edge(edge).to))
        {
            let span = answer.terminator(twin).map(|last| answer.inst(last).span).filter(|span| !span.is_empty());
            return Err((span.unwrap_or(self.span_of(block)), format!("{name} leads elsewhere than in the original")));
        }
        original
            .outgoing(block)
            .iter()
            .zip(answer.outgoing(twin))
            .for_each(|(&edge, &other)| self.edges[edge] = Some(other));
        Ok(())
    }

    pub(super) fn is_same_constant(&self, own: Operand, other: Operand) -> bool {
        match (own, other) {
            (Operand::Text(own), Operand::Text(other)) => self.original.text(own) == self.answer.text(other),
            _ => own.name().is_none() && own == other,
        }
    }

    fn is_alike(&self, own: Instruction, other: Instruction) -> bool {
        let op = |inst: Instruction| if inst.op == Op::LiveOut { Op::Use } else { inst.op };
        let fits = |(&own, &other): (&Operand, &Operand)| {
            own.name().and(other.name()).is_some() || self.is_same_constant(own, other)
        };
        (op(own), own.defs.len(), own.operands.len(), self.original.text(own.text))
            == (op(other), other.defs.len(), other.operands.len(), self.answer.text(other.text))
            && own.operands.iter().zip(other.operands).all(fits)
    }

    /// Whether `value` is a way to write what `var` holds on entry.
    pub(super) fn is_entry_value(&self, value: Operand, var: Var) -> bool {
        let param = self.original.signature().params.iter().position(|&param| param == var);
        let Operand::Name(name) = value else { return value == Operand::Undef && param.is_none() };
        let is_spelled =
            self.spells_entry_value(value, var) || self.answer.spelling(name).to_string() == "undef" && param.is_none();
        param.is_some_and(|index| self.answer.signature().params[index] == name) || self.counts[name] == 0 && is_spelled
    }

    pub(super) fn spells_entry_value(&self, value: Operand, var: Var) -> bool {
        let spelling = value.name().map_or(String::new(), |name| self.answer.spelling(name).to_string());
        matches!(spelling.strip_prefix(&self.original.spelling(var).to_string()), Some("" | ".0" | "_0" | "0"))
    }

    /// A phi is for the variable that its operands are of. Where they disagree, its own name and its uses help decide.
    fn find_phis(&mut self, oracle: &Oracle) {
        let (original, answer) = (self.original, self.answer);
        let by_name: FxHashMap<String, Var> =
            original.names().map(|var| (original.spelling(var).to_string(), var)).collect();
        let spelled = |name: Var| {
            let spelling = answer.spelling(name).to_string();
            let stem = spelling.trim_end_matches(|c: char| c.is_ascii_digit());
            [stem.strip_suffix(['.', '_']).unwrap_or(stem), spelling.strip_suffix('0').unwrap_or_default(), &spelling]
                .iter()
                .find_map(|stem| by_name.get(*stem).copied())
        };
        let mut used_as: SecondaryMap<Var, Option<Var>> = SecondaryMap::new();
        for &(own, other) in self.statements.values().flatten() {
            original
                .inst(own)
                .uses()
                .zip(answer.inst(other).uses())
                .for_each(|((_, var), (_, name))| used_as[name] = Some(var));
        }
        // A phi waits for a later round until the variable of one of its operands is known.
        let mut pending: Vec<(Block, Inst)> = original
            .blocks()
            .iter()
            .filter(|&&block| oracle.is_reached(block))
            .flat_map(|&block| answer.phis(self.twin(block)).map(move |phi| (block, phi)))
            .collect();
        pending.iter().for_each(|&(_, phi)| self.counts[answer.inst(phi).defs[0]] += 1);
        let (mut matched, mut guesses) = (FxHashSet::default(), false);
        while !pending.is_empty() {
            let before = pending.len();
            for (block, phi) in std::mem::take(&mut pending) {
                let def = answer.inst(phi).defs[0];
                let edges =
                    original.incoming(block).iter().filter(|&&edge| oracle.is_reached(original.edge(edge).from));
                let of = |edge: Edge| {
                    self.operand(phi, edge).name().and_then(|name| {
                        self.variables[name].or_else(|| spelled(name).filter(|_| self.counts[name] == 0))
                    })
                };
                let agrees = |&old: &Inst| {
                    let wanted = |edge: Edge| original.inst(old).operands[original.edge(edge).position as usize];
                    let fits = edges.clone().all(|&edge| {
                        self.is_same_constant(wanted(edge), self.operand(phi, edge))
                            || wanted(edge).name().is_some_and(|var| of(edge).is_none_or(|own| own == var))
                    });
                    let is_named = [spelled(def), used_as[def]].contains(&Some(original.inst(old).defs[0]));
                    2 * usize::from(is_named) + usize::from(fits && (is_named || used_as[def].is_none()))
                };
                let old = original
                    .phis(block)
                    .filter(|old| !matched.contains(old) && agrees(old) > 0)
                    .rev()
                    .max_by_key(agrees);
                let votes: Vec<Var> = edges.clone().filter_map(|&edge| of(edge)).flat_map(|var| [var, var]).collect();
                let votes = [
                    votes.clone(),
                    if votes.is_empty() && !guesses {
                        Vec::new()
                    } else {
                        spelled(def).into_iter().chain(used_as[def]).collect()
                    },
                ]
                .concat();
                let mut tally: FxHashMap<Var, usize> = FxHashMap::default();
                votes.iter().for_each(|&var| *tally.entry(var).or_default() += 1);
                let is_split = tally.len() > 1;
                let var = used_as[def]
                    .filter(|var| is_split && Some(*var) == spelled(def) && tally[var] > 2)
                    .or(votes.iter().copied().max_by_key(|var| tally[var]));
                match (old, var.or(original.names().next().filter(|_| guesses))) {
                    (Some(old), _) => {
                        matched.insert(old);
                        self.old_phis.push((block, old, phi));
                        self.variables[def] = Some(original.inst(old).defs[0]);
                    }
                    (None, Some(var)) => {
                        self.new_phis.push((block, phi, var));
                        self.variables[def] = self.variables[def].or(Some(var));
                    }
                    (None, None) if guesses => {}
                    (None, None) => pending.push((block, phi)),
                }
            }
            guesses = pending.len() == before;
        }
    }
}
