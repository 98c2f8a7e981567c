//! Answers to "why?" and "why not?", from the definitions and not from the steps of any algorithm.

use std::cell::OnceCell;

use cranelift_entity::SecondaryMap;
use phiscope_engine::{Dominance, Pass};
use phiscope_ir::{Block, Edge, Effect, Function, Inst, Op, Operand, Var};

use super::paths::{self, disjoint_pair, search};
use crate::text::say;
use crate::{Piece, Story, Telling};

/// It speaks of the variables as they were before SSA was built, in the graph of one step.
pub struct Oracle<'a> {
    pub(super) story: &'a Story,
    pub(super) function: &'a Function,
    /// The same graph, with the phis that it gets.
    result: &'a Function,
    pub(super) dominance: Dominance,
    frontiers: OnceCell<SecondaryMap<Block, Vec<Block>>>,
}

/// For each block where values of a variable meet, the block in whose frontier it was found.
pub(super) type Joins = SecondaryMap<Block, Option<Block>>;

impl<'a> Oracle<'a> {
    pub fn new(story: &'a Story, step: usize) -> Oracle<'a> {
        let (frame, is_builder) =
            (story.frame(step), |call: &phiscope_engine::Call| matches!(call.pass, Pass::Ssa | Pass::Mem2Reg));
        let result = frame.function();
        let before = match story.passes.iter().take(frame.chapter.pass + 1).rposition(is_builder) {
            Some(pass @ 1..) => story.frame(story.steps_of(pass - 1).end - 1).function(),
            _ => &story.input,
        };
        let ends = |function: &'a Function| {
            function.edges().map(|edge| (edge, function.edge(edge).from, function.edge(edge).to))
        };
        let function =
            if before.blocks() == result.blocks() && ends(before).eq(ends(result)) { before } else { result };
        Oracle { story, function, result, dominance: Dominance::of(function), frontiers: OnceCell::new() }
    }

    pub fn function(&self) -> &'a Function {
        self.function
    }

    /// In LLVM IR they are the stack slots.
    pub fn variables(&self) -> Vec<Var> {
        let (function, mut is_listed) = (self.function, SecondaryMap::<Var, bool>::new());
        let insts = function.blocks().iter().flat_map(|&block| function.insts(block)).map(|inst| function.inst(inst));
        let insts = insts.filter(|inst| !function.signature().has_slots || inst.op == Op::Foreign(Effect::Alloca));
        let names = insts.flat_map(|inst| inst.defs.iter().copied().chain(inst.uses().map(|(_, var)| var)));
        names.filter(|&var| !function.keeps_name(var) && !std::mem::replace(&mut is_listed[var], true)).collect()
    }

    pub fn block(&self, name: &str) -> Option<Block> {
        self.function.blocks().iter().copied().find(|&block| self.function.block_name(block) == name)
    }

    pub fn variable(&self, name: &str) -> Option<Var> {
        self.variables().into_iter().find(|&var| self.function.spelling(var).to_string() == name)
    }

    /// The variable that a phi of the step's picture is for.
    pub fn variable_of(&self, phi: Inst) -> Var {
        let def = self.result.inst(phi).defs[0];
        let mut origins = [def, self.result.name(def).variable].into_iter();
        let variables = self.variables();
        origins.find(|var| variables.contains(var)).unwrap_or(def)
    }

    pub(super) fn is_reached(&self, block: Block) -> bool {
        self.dominance.reach(block) > 0
    }

    fn writes(&self, inst: Inst, var: Var) -> bool {
        let inst = self.function.inst(inst);
        match inst.op {
            Op::Foreign(effect) => effect == Effect::Store && inst.operands.get(1) == Some(&Operand::Name(var)),
            _ => inst.defs.contains(&var),
        }
    }

    pub(super) fn assigns(&self, block: Block, var: Var) -> bool {
        self.function.insts(block).any(|inst| self.writes(inst, var))
    }

    /// A phi that reads `var` at the end of `block`.
    fn carrier(&self, block: Block, var: Var) -> Option<Inst> {
        let function = self.function;
        let reads = |&edge: &Edge| {
            let data = function.edge(edge);
            function
                .phis(data.to)
                .find(|&phi| function.inst(phi).operands[data.position as usize] == Operand::Name(var))
        };
        function.outgoing(block).iter().find_map(reads)
    }

    /// The instruction that reads the value which `var` has as control comes to `block`.
    pub(super) fn reader(&self, block: Block, var: Var) -> Option<Inst> {
        for id in self.function.insts(block) {
            let inst = self.function.inst(id);
            let can_read = !matches!(inst.op, Op::Phi | Op::Foreign(_)) || inst.op == Op::Foreign(Effect::Load);
            if can_read && inst.operands.contains(&Operand::Name(var)) {
                return Some(id);
            } else if self.writes(id, var) {
                return None;
            }
        }
        self.carrier(block, var)
    }

    /// A path from the top of `block`, or else from its end, to a use of the value that `var` has there.
    pub(super) fn path_to_use(&self, block: Block, var: Var, from_top: bool) -> Option<(Vec<Edge>, Inst)> {
        if let Some(reader) = if from_top { self.reader(block, var) } else { self.carrier(block, var) } {
            return Some((Vec::new(), reader));
        }
        let is_open = |block| !self.assigns(block, var);
        let path = (!from_top || is_open(block))
            .then(|| search(self.function, block, false, &|block| self.reader(block, var).is_some(), &is_open))??;
        let reader = self.reader(self.function.edge(*path.last()?).to, var)?;
        Some((path, reader))
    }

    /// The iterated frontier of the blocks that assign `var`.
    pub(super) fn joins(&self, var: Var) -> Joins {
        let mut work: Vec<Block> = self
            .function
            .blocks()
            .iter()
            .copied()
            .filter(|&block| self.is_reached(block) && self.assigns(block, var))
            .collect();
        let (mut joins, mut next) = (Joins::new(), 0);
        while let Some(&block) = work.get(next) {
            next += 1;
            for &join in &self.frontiers.get_or_init(|| self.dominance.frontiers())[block] {
                if joins[join].is_none() {
                    joins[join] = Some(block);
                    work.extend((!self.assigns(join, var)).then_some(join));
                }
            }
        }
        joins
    }

    /// The block whose assignment or phi gives `var` its value at the top of `block`, after any phi there. It is
    /// the entry for the value on entry.
    pub(super) fn origin(&self, block: Block, var: Var, joins: &Joins) -> Block {
        let mut above = std::iter::successors(Some(block), |&block| self.dominance.idom(block));
        above
            .find(|&other| joins[other].is_some() || other != block && self.assigns(other, var))
            .unwrap_or(self.function.entry())
    }

    /// `A → B → C`.
    pub(super) fn route(&self, start: Block, path: &[Edge]) -> Vec<Piece> {
        let mut stops: Vec<Vec<Piece>> =
            paths::blocks(self.function, start, path).into_iter().map(|block| say!(self.story, "{0}", block)).collect();
        if stops.len() > 8 {
            stops.splice(4..stops.len() - 3, [say!(self.story, "…")]);
        }
        self.story.join(stops.into_iter(), " → ", " → ", usize::MAX)
    }

    pub(super) fn show(&self, block: Block, path: Vec<Edge>, sentence: Vec<Piece>) -> Telling {
        let mut telling = Telling::new(None, sentence);
        (telling.focus.block, telling.focus.edges) = (Some(block), path);
        telling
    }

    fn unreachable(&self, block: Block) -> Option<Telling> {
        (!self.is_reached(block)).then(|| {
            self.show(
                block,
                Vec::new(),
                say!(self.story, "No path from the entry reaches {0}, so nothing is asked of it.", block),
            )
        })
    }

    /// Whether two values of `var` meet at `block`, with the paths that bring them or the one that does.
    pub(super) fn meeting(&self, block: Block, var: Var) -> (bool, Telling) {
        let (story, function, joins) = (self.story, self.function, self.joins(var));
        let is_source = |block| block == function.entry() || self.assigns(block, var);
        let source = |block| {
            say!(story, if self.assigns(block, var) { "the assignment in {0}" } else { "the value on entry" }, block)
        };
        let Some(pair) =
            joins[block].and_then(|_| disjoint_pair(function, &is_source, &|block| self.is_reached(block), block))
        else {
            let origin = self.origin(block, var, &joins);
            let path = search(function, origin, true, &|other| other == block, &|other| !self.assigns(other, var))
                .unwrap_or_default();
            let value = if joins[origin].is_some() && !self.assigns(origin, var) {
                say!(story, "the one that is merged in {0}", origin)
            } else if origin == block {
                say!(story, "the value on entry")
            } else {
                source(origin)
            };
            let sentence = say!(story, "Every path into {0} brings the same value of {1}: {2}.", block, var, value);
            return (false, self.show(block, path, sentence).point(origin, "source"));
        };
        let [first, second] = pair;
        let starts = [&first, &second].map(|path| function.edge(path[0]).from);
        let mut chain = vec![block];
        while let Some(before) =
            joins[chain[chain.len() - 1]].filter(|_| chain.len() == 1 || !self.assigns(chain[chain.len() - 1], var))
        {
            chain.push(before);
        }
        let links: Vec<Vec<Piece>> =
            chain.windows(2).rev().map(|pair| say!(story, "{0} is in the frontier of {1}", pair[0], pair[1])).collect();
        let template = "Two values of {1} first meet at {0}: {2}, by {3}, and {4}, by {5}. Frontiers find it: {6}.";
        let sentence = say!(
            story,
            template,
            block,
            var,
            source(starts[0]),
            self.route(starts[0], &first),
            source(starts[1]),
            self.route(starts[1], &second),
            story.list(links.into_iter())
        );
        let mut telling = self.show(block, first, sentence).point(starts[0], "source").point(starts[1], "source");
        telling.focus.other_edges = second;
        telling.focus.frontier = chain[1..chain.len() - 1].to_vec();
        (true, telling)
    }

    /// Why `block` has a phi for `var`, or why it has none.
    pub fn phi(&self, block: Block, var: Var) -> Telling {
        self.unreachable(block).unwrap_or_else(|| {
            let is_for = |def: Var| def == var || self.result.name(def).variable == var;
            let (has_phi, (meet, mut telling)) = (self.result.phis(block).any(|phi| is_for(self.result.inst(phi).defs[0])), self.meeting(block, var));
            let (before, after) = match (has_phi, meet) {
                (true, true) => ("", ""),
                (true, false) if self.function.phis(block).any(|phi| self.writes(phi, var)) => {
                    return self.show(block, Vec::new(), say!(self.story, "The program came with this φ for {1} in {0}, and its own φs are kept.", block, var));
                }
                (true, false) => ("This φ is not needed. ", " Maximal form does not ask."),
                (false, false) => ("No φ is needed. ", ""),
                _ if self.path_to_use(block, var, true).is_none() => {
                    let template = "Two values of {1} do meet at {0}, but {1} is dead there: no path from {0} reads it before assigning it. Nothing would read a φ.";
                    return Telling { sentence: say!(self.story, template, block, var), ..telling };
                }
                _ => ("", " These passes leave no φ there: they place none, or its operands turn out to be one value."),
            };
            telling.sentence = say!(self.story, "{0}{1}{2}", before, telling.sentence, after);
            telling
        })
    }

    /// A path from the entry to `below` that avoids `above`, or else one of those that pass it.
    pub fn dominates(&self, above: Block, below: Block) -> Telling {
        let (story, entry, holds) = (self.story, self.function.entry(), self.dominance.dominates(above, below));
        self.unreachable(below).unwrap_or_else(|| {
            let path = search(self.function, entry, true, &|block| block == below, &|block| holds || block != above)
                .unwrap_or_default();
            let template = match holds {
                true if above == below => "{0} dominates itself, as every block does, though not strictly.",
                true => "{0} dominates {1}: every path from the entry to {1} passes it, as {2} does.",
                false => "{0} does not dominate {1}: the path {2} avoids it.",
            };
            self.show(below, path.clone(), say!(story, template, above, below, self.route(entry, &path)))
                .point(above, "")
        })
    }

    /// Why `var` is live into `block`, or out of it, or why it is not.
    pub fn live(&self, block: Block, var: Var, at_top: bool) -> Telling {
        let (story, word) = (self.story, if at_top { "into" } else { "out of" });
        self.unreachable(block).unwrap_or_else(|| match self.path_to_use(block, var, at_top) {
            Some((path, reader)) => {
                let template = match (path.is_empty(), self.function.inst(reader).op) {
                    (true, Op::Phi) => "{1} is live {2} {0}: a φ reads it on an edge out of there.",
                    (true, _) => "{1} is live {2} {0}, which reads it before assigning it.",
                    _ => "{1} is live {2} {0}: the path {3} comes to a use of it, and passes no assignment on the way.",
                };
                self.show(block, path.clone(), say!(story, template, block, var, word, self.route(block, &path)))
                    .inst(reader, None)
            }
            None if at_top && self.assigns(block, var) => self.show(
                block,
                Vec::new(),
                say!(story, "{1} is not live into {0}, which assigns it before any use.", block, var),
            ),
            None => self.show(
                block,
                Vec::new(),
                say!(
                    story,
                    "{1} is not live {2} {0}: every path from there assigns it or ends before it comes to a use.",
                    block,
                    var,
                    word
                ),
            ),
        })
    }

    /// Why `join` is in the frontier of `block`, or why it is not.
    pub fn frontier(&self, block: Block, join: Block) -> Telling {
        let (story, function) = (self.story, self.function);
        let source = |edge| function.edge(edge).from;
        let dominated =
            function.incoming(join).iter().copied().find(|&edge| self.dominance.dominates(block, source(edge)));
        match dominated {
            Some(edge) if join == block => self.show(join, vec![edge], say!(story, "{0} is in its own frontier: it dominates its predecessor {1}, and no block strictly dominates itself.", block, source(edge))),
            Some(edge) if !self.dominance.dominates(block, join) => {
                let mut telling = self.dominates(block, join);
                let template = "{1} is in the frontier of {0}: {0} dominates its predecessor {2}, but the path {3} avoids {0}.";
                telling.sentence = say!(story, template, block, join, source(edge), self.route(function.entry(), &telling.focus.edges));
                telling.focus.other_edges = vec![edge];
                telling
            }
            Some(_) => Telling { sentence: say!(story, "{1} is not in the frontier of {0}: every path to it passes {0}, so {0} strictly dominates it.", block, join), ..self.dominates(block, join) },
            None => {
                let edge = function.incoming(join).iter().copied().find(|&edge| self.is_reached(source(edge)));
                let mut path = edge.map_or(Vec::new(), |edge| self.dominates(block, source(edge)).focus.edges);
                let template = match edge {
                    Some(_) => "{1} is not in the frontier of {0}: {0} dominates none of its predecessors. The path {2} to one of them avoids it.",
                    None => "{1} is not in the frontier of {0}: it has no predecessor for {0} to dominate.",
                };
                let sentence = say!(story, template, block, join, self.route(function.entry(), &path));
                path.extend(edge);
                self.show(join, path, sentence).point(block, "")
            }
        }
    }
}
