//! Copies that do what the phis did, and that put values where a machine's instructions want them.
//!
//! A block's phis read at once, on the edge, so they become one parallel copy for each edge. Code for an edge may
//! stand in its source only if every way out of that takes the edge, and nothing is read or assigned in leaving.

use phiscope_ir::{Block, Constraint, Edge, Function, Inst, Instruction, Op, Operand, Silent, Span, Var};

use super::{Event, Site, all_insts};
use crate::Tracer;
use crate::flow::FlowGraph;
use crate::fresh::FreshNames;
use crate::order::Order;
use crate::reshape::{Reshaper, only_jumps};

struct Isolator<'a, 'e, T> {
    reshaper: &'a mut Reshaper<'e, T>,
    fresh: FreshNames,
    splits: Vec<Block>,
}

/// Gives the blocks that it has put on edges.
pub(super) fn isolate(reshaper: &mut Reshaper<impl Tracer>) -> Vec<Block> {
    let (order, count) = (Order::find(&FlowGraph::of(&reshaper.editor), &mut Silent), reshaper.editor.inst_count());
    let (blocks, arrivals) = (reshaper.editor.blocks().to_vec(), arrivals(&reshaper.editor));
    let mut isolator = Isolator { reshaper, fresh: FreshNames::default(), splits: Vec::new() };
    blocks.iter().for_each(|&block| isolator.phis(block, &order));
    if isolator.reshaper.editor.signature().machine.is_some() {
        blocks.iter().for_each(|&block| isolator.constraints(block));
        isolator.arrive(arrivals);
    }
    if isolator.reshaper.editor.inst_count() == count {
        isolator.tell(Event::Idle);
    }
    isolator.splits
}

/// The versions of registers that hold a value on entry, each with its register.
fn arrivals(function: &Function) -> Vec<(Var, Var)> {
    if function.signature().machine.is_none() {
        return Vec::new();
    }
    let (mut counts, mut names) = (function.definition_counts(), function.signature().params.clone());
    for (_, var) in all_insts(function).into_iter().flat_map(|inst| function.inst(inst).uses()) {
        let is_first = || {
            function.register(var).is_some_and(|(it, _)| function.spelling(var).to_string() == format!("{}.0", it.name))
        };
        names.extend((std::mem::replace(&mut counts[var], 1) == 0 && is_first()).then_some(var));
    }
    let home = |var| function.register(var).map(|(_, register)| (var, register));
    names
        .into_iter()
        .filter_map(home)
        .filter(|&(var, register)| var != register && !function.keeps_name(register) && !function.is_pseudo(var))
        .collect()
}

/// Whether copies into registers are needed while the program itself keeps values in some, as only code outside SSA form can.
pub(super) fn would_clobber(function: &Function) -> bool {
    if function.signature().machine.is_none() {
        return false;
    }
    let insts: Vec<Instruction> = all_insts(function).into_iter().map(|inst| function.inst(inst)).collect();
    let mut names = insts.iter().flat_map(|inst| inst.uses().map(|(_, var)| var)).chain(function.definitions());
    let is_unmet = |&inst: &Instruction| function.constraints(inst).iter().any(|constraint| !constraint.is_met(inst));
    (insts.iter().any(is_unmet) || !arrivals(function).is_empty())
        && names.any(|var| function.is_register(var) && !function.keeps_name(var) && !function.is_pseudo(var))
}

impl<T: Tracer> Isolator<'_, '_, T> {
    fn tell(&mut self, event: Event) {
        self.reshaper.editor.trace.tell(event);
    }

    /// One parallel copy for each register class. A name that is copied to itself needs none.
    fn copies(&mut self, block: Block, place: usize, mut pairs: Vec<(Var, Operand)>) -> Vec<Inst> {
        let (editor, mut made) = (&mut self.reshaper.editor, Vec::new());
        pairs.retain(|&(def, value)| value != Operand::Name(def));
        while let Some(&(first, _)) = pairs.first() {
            let is_alike = |pair: &mut (Var, Operand)| editor.class(pair.0) == editor.class(first);
            let (defs, operands): (Vec<Var>, Vec<Operand>) = pairs.extract_if(.., is_alike).unzip();
            let ty = editor.name(first).ty.filter(|_| editor.signature().is_typed);
            made.push(editor.insert(
                block,
                place + made.len(),
                Instruction { ty, ..Instruction::new(Op::Copy, &defs, &operands, Span::default()) },
            ));
        }
        made
    }

    /// The block whose top is reached by the edge alone.
    fn landing(&mut self, edge: Edge) -> (Block, Site) {
        let to = self.reshaper.editor.edge(edge).to;
        if self.reshaper.editor.incoming(to).len() == 1 {
            return (to, Site::TopOfTarget);
        }
        self.tell(Event::NeedsBlock(edge));
        (*self.splits.push_mut(self.reshaper.split(edge, false).0), Site::OwnBlock)
    }

    fn phis(&mut self, join: Block, order: &Order) {
        let phis: Vec<Inst> = self.reshaper.editor.phis(join).collect();
        if phis.is_empty() {
            return;
        }
        for (position, edge) in self.reshaper.editor.incoming(join).to_vec().into_iter().enumerate() {
            let function = &*self.reshaper.editor;
            let pairs: Vec<_> =
                phis.iter().map(|&phi| (function.inst(phi).defs[0], function.inst(phi).operands[position])).collect();
            let from = function.edge(edge).from;
            if !order.reaches(from)
                || function.is_added_exit(join)
                || pairs.iter().all(|&(def, value)| value == Operand::Name(def))
            {
                continue;
            }
            let (block, site) = if only_jumps(function, from) { (from, Site::EndOfSource) } else { self.landing(edge) };
            let (places, last) = (self.reshaper.editor.places(block), self.reshaper.editor.terminator(block));
            let end = || places.iter().rposition(|&inst| Some(inst) == last).unwrap_or(places.len());
            let place = if site == Site::EndOfSource { end() } else { 0 };
            self.copies(block, place, pairs).into_iter().for_each(|copy| self.tell(Event::Carry { copy, join, site }));
        }
        phis.into_iter().for_each(|phi| self.reshaper.editor.remove(phi));
        self.tell(Event::Isolated(join));
    }

    fn constraints(&mut self, block: Block) {
        let mut place = 0;
        while let Some(&inst) = self.reshaper.editor.places(block).get(place) {
            place += if self.reshaper.editor.is_removed(inst) { 1 } else { self.meet(block, place, inst) };
        }
    }

    /// Gives how many places the instruction takes with its copies.
    fn meet(&mut self, block: Block, place: usize, inst: Inst) -> usize {
        let instruction = self.reshaper.editor.inst(inst);
        let mut unmet = self.reshaper.editor.constraints(instruction);
        unmet.retain(|constraint| !constraint.is_met(instruction));
        if unmet.is_empty() {
            return 1;
        }
        let (defs, operands, is_last) =
            (instruction.defs.to_vec(), instruction.operands.to_vec(), instruction.op.is_terminator());
        unmet.iter().for_each(|&constraint| self.tell(Event::Unmet(inst, constraint)));
        let (editor, mut before, mut after) = (&mut self.reshaper.editor, Vec::new(), Vec::new());
        for constraint in unmet {
            let (def, operand, home) = match constraint {
                Constraint::Use { operand, register } => (None, Some(operand), register),
                Constraint::Def { def, register } => (Some(def), None, register),
                // Outside SSA form the result's name may hold another operand, which the copy must not overwrite.
                Constraint::Tie { def, operand }
                    if operands.contains(&Operand::Name(defs[def]))
                        || defs.iter().filter(|&&other| other == defs[def]).count() > 1 =>
                {
                    (Some(def), Some(operand), self.fresh.like(editor, defs[def]))
                }
                Constraint::Tie { def, operand } => (None, Some(operand), defs[def]),
            };
            if let Some(operand) = operand {
                before.push((home, operands[operand]));
                editor.set_operand(inst, operand, Operand::Name(home));
            }
            if let Some(def) = def {
                after.extend((!defs[def + 1..].contains(&defs[def])).then_some((defs[def], Operand::Name(home))));
                editor.set_def(inst, def, home);
            }
        }
        let mut taken = self.copies(block, place, before).len() + 1;
        if !is_last {
            taken += self.copies(block, place + taken, after).len();
        } else if !after.is_empty() {
            for edge in self.reshaper.editor.arms(block).to_vec() {
                let (landing, _) = self.landing(edge);
                // Only an unreachable block can be its own landing, and there the copies would push it down for ever.
                self.copies(landing, 0, if landing == block { Vec::new() } else { after.clone() });
            }
        }
        self.tell(Event::Met(inst));
        taken
    }

    fn arrive(&mut self, arrivals: Vec<(Var, Var)>) {
        let editor = &mut self.reshaper.editor;
        for &(var, register) in &arrivals {
            let params = &editor.signature().params;
            let index = params.iter().position(|&param| param == var).filter(|_| !params.contains(&register));
            index.inspect(|&index| editor.set_param(index, register));
        }
        let (entry, is_param) = (editor.entry(), |var| editor.signature().params.contains(&var));
        let place = usize::from(editor.places(entry).first().is_some_and(|&first| editor.inst(first).op == Op::LiveIn));
        let pairs = arrivals
            .into_iter()
            .filter(|&(var, _)| !is_param(var))
            .map(|(var, register)| (var, Operand::Name(register)))
            .collect();
        self.copies(entry, place, pairs).into_iter().for_each(|copy| self.tell(Event::Arrive(copy)));
    }
}
