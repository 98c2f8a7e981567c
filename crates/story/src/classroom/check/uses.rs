//! Whether each use names the definition that reaches it.
//!
//! Walking back from a use of a variable, every path must come to the definition of the use's name before it comes
//! to any other assignment of the variable.

use std::collections::VecDeque;

use phiscope_ir::{Block, Edge, Operand, Span, Var};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Checker, ProblemKind};
use crate::classroom::paths::search;
use crate::text::say;

#[derive(Clone, Copy)]
struct Use {
    var: Var,
    value: Operand,
    block: Block,
    /// How many of the block's statements come before it.
    place: usize,
    span: Span,
    /// For a phi's operand.
    edge: Option<Edge>,
}

/// The answer's name for the value that a variable has after each of a block's phis and statements that assign it,
/// with how many statements have run by then.
type Definitions = FxHashMap<(Block, Var), Vec<(usize, Var, bool)>>;

impl Checker<'_> {
    pub(super) fn check_uses(&mut self) {
        let (original, answer) = (self.oracle.function, self.matching.answer);
        // Each definition is marked if the original has it too.
        let (mut definitions, mut uses, mut all) = (Definitions::default(), Vec::new(), Vec::new());
        let old =
            self.matching.old_phis.iter().map(|&(block, old, phi)| (block, phi, original.inst(old).defs[0], Some(old)));
        for (block, phi, var, old) in
            old.chain(self.matching.new_phis.iter().map(|&(block, phi, var)| (block, phi, var, None)))
        {
            let (name, span) = (answer.inst(phi).defs[0], answer.inst(phi).span);
            definitions.entry((block, var)).or_default().push((0, name, old.is_some()));
            all.push((name, block, span));
            for &edge in
                original.incoming(block).iter().filter(|&&edge| self.oracle.is_reached(original.edge(edge).from))
            {
                let wanted = old.map_or(Operand::Name(var), |old| {
                    original.inst(old).operands[original.edge(edge).position as usize]
                });
                let value = self.matching.operand(phi, edge);
                if !self.matching.is_same_constant(wanted, value) {
                    uses.push(Use {
                        var: wanted.name().unwrap_or(var),
                        value,
                        block: original.edge(edge).from,
                        place: usize::MAX,
                        span,
                        edge: Some(edge),
                    });
                }
            }
        }
        for &block in original.blocks().iter().filter(|&&block| self.oracle.is_reached(block)) {
            for (place, &(own, other)) in self.matching.statements[block].iter().enumerate() {
                let (own, other) = (original.inst(own), answer.inst(other));
                let renamed = own.uses().filter(|&(_, var)| !original.keeps_name(var));
                uses.extend(renamed.map(|(index, var)| Use {
                    var,
                    value: other.operands[index],
                    block,
                    place,
                    span: other.span,
                    edge: None,
                }));
                for (&var, &name) in own.defs.iter().zip(other.defs) {
                    definitions.entry((block, var)).or_default().push((place + 1, name, true));
                    all.push((name, block, other.span));
                }
            }
        }
        self.check_assigned_once(all);
        let mut cleared = FxHashSet::default();
        for each in uses {
            if !self.is_full() && each.value.name().is_none_or(|name| self.matching.counts[name] < 2) {
                self.check_use(each, &definitions, &mut cleared);
            }
        }
    }

    fn check_assigned_once(&mut self, mut all: Vec<(Var, Block, Span)>) {
        let (original, answer) = (self.oracle.function, self.matching.answer);
        all.retain(|&(name, ..)| self.matching.counts[name] > 1);
        all.sort_by_key(|&(.., span)| span);
        let mut first: FxHashMap<Var, Block> =
            answer.signature().params.iter().map(|&param| (param, original.entry())).collect();
        for (name, block, span) in all {
            if let Some(earlier) = first.insert(name, block).filter(|_| !self.is_full()) {
                let path = [earlier, original.entry()]
                    .into_iter()
                    .find_map(|start| search(original, start, true, &|other| other == block, &|_| true));
                let sentence = say!(
                    self.oracle.story,
                    "{0} is assigned here and in {1} too. Each assignment needs a name of its own.",
                    answer.spelling(name).to_string(),
                    earlier
                );
                self.report(
                    ProblemKind::AssignedTwice,
                    span,
                    Vec::new(),
                    self.oracle.show(block, path.unwrap_or_default(), sentence).point(earlier, ""),
                );
            }
        }
    }

    /// `cleared` has the blocks at whose end a name is known to hold its variable's value.
    fn check_use(&mut self, each: Use, definitions: &Definitions, cleared: &mut FxHashSet<(Block, Var, Option<Var>)>) {
        let (Use { var, value, .. }, original) = (each, self.oracle.function);
        let (mut onward, mut queue) =
            (FxHashMap::<Block, Option<Edge>>::default(), VecDeque::from([(each.block, each.place, None)]));
        while let Some((block, place, edge)) = queue.pop_front() {
            let own = definitions
                .get(&(block, var))
                .map_or(&[][..], |all| &all[..all.partition_point(|&(after, ..)| after <= place)]);
            // A phi that the original does not need may be passed by.
            let last = own.iter().rev().find(|&&(_, name, is_original)| is_original || value == Operand::Name(name));
            let has_lost_phi = || original.phis(block).any(|phi| original.inst(phi).defs[0] == var);
            let is_wrong = match last {
                Some(&(_, name, _)) => value != Operand::Name(name),
                None if has_lost_phi() => true,
                None => block == original.entry() && !self.matching.is_entry_value(value, var),
            };
            if is_wrong {
                let path = std::iter::successors(edge, |&edge| {
                    onward
                        .get(&original.edge(edge).to)
                        .copied()
                        .flatten()
                        .filter(|_| original.edge(edge).to != each.block)
                });
                return self.report_use(each, definitions, block, path.collect());
            }
            for &edge in original.incoming(block).iter().filter(|_| last.is_none()) {
                let from = original.edge(edge).from;
                if self.oracle.is_reached(from)
                    && !cleared.contains(&(from, var, value.name()))
                    && !onward.contains_key(&from)
                {
                    onward.insert(from, Some(edge));
                    queue.push_back((from, usize::MAX, Some(edge)));
                }
            }
        }
        cleared.extend(onward.into_keys().map(|block| (block, var, value.name())));
    }

    /// The path starts at `source`, which gives the variable a value that the use does not name.
    fn report_use(
        &mut self,
        Use { var, value, block, place, span, edge }: Use,
        definitions: &Definitions,
        source: Block,
        mut path: Vec<Edge>,
    ) {
        let (story, original, answer) = (self.oracle.story, self.oracle.function, self.matching.answer);
        let last = |block: Block, place: usize| {
            definitions
                .get(&(block, var))?
                .iter()
                .rev()
                .find(|&&(after, ..)| after <= place)
                .map(|&(after, name, _)| (after, name))
        };
        let joins = self.oracle.joins(var);
        let origin = if last(block, place).is_some() { block } else { self.oracle.origin(block, var, &joins) };
        let right = last(origin, if origin == block { place } else { usize::MAX });
        if right.is_none()
            && (joins[origin].is_some() || original.phis(origin).any(|phi| original.inst(phi).defs[0] == var))
        {
            return self.report_missing(origin, var, None);
        }
        let mut given = String::new();
        phiscope_syntax::spell(answer, story.language, value, &mut given);
        let right = right.map_or(say!(story, "its value on entry"), |(_, name)| {
            say!(story, "{0}, from {1}", answer.spelling(name).to_string(), origin)
        });
        let is_unassigned =
            source == original.entry() && last(source, if path.is_empty() { place } else { usize::MAX }).is_none();
        let is_assigned = value.name().is_some_and(|name| self.matching.counts[name] > 0);
        path.extend(edge);
        let (kind, opening) = match edge {
            _ if is_assigned && is_unassigned && origin == source && self.matching.spells_entry_value(value, var) => (
                ProblemKind::AssignedTwice,
                "{0} names the value of {2} on entry here, and an assignment too, which needs a name of its own. ",
            ),
            Some(_) if value == Operand::Poison => {
                (ProblemKind::WrongOperand, "This φ lacks an operand. For the edge from {1} it needs {3}. ")
            }
            Some(_) => (
                ProblemKind::WrongOperand,
                "This φ has {0} for the edge from {1}, but the {2} that leaves there is {3}. ",
            ),
            None => (ProblemKind::WrongDefinition, "This use names {0}, but the {2} that reaches it is {3}. "),
        };
        let how = match value {
            Operand::Name(_) if is_assigned && is_unassigned => "The path {0} passes no assignment of {1}.",
            Operand::Name(_) if is_assigned || self.matching.is_entry_value(value, var) => {
                "On the path {0}, {1} does not hold the latest value."
            }
            Operand::Name(_) => "Nothing assigns {1}, on the path {0} or any other.",
            _ => "That value comes by the path {0}.",
        };
        let sentence = say!(story, how, self.oracle.route(source, &path), given);
        let telling = self.oracle.show(edge.map_or(block, |edge| original.edge(edge).to), path, sentence);
        self.report(kind, span, say!(story, opening, given, block, var, right), telling.point(source, ""));
    }
}
