//! SSA construction by looking up uses (Braun et al. 2013), with no dominators, frontiers or liveness.
//!
//! Each block remembers the latest name of each variable. A use that finds none asks the predecessors, and a join
//! answers with a phi, which it remembers before asking on, so that a loop ends there. A block is *sealed* once all
//! its predecessors are filled; until then its phis wait for their operands.

mod event;
mod redundant;
pub(crate) mod repair;

use cranelift_entity::SecondaryMap;
use phiscope_ir::{Block, Edge, Editor, Function, Inst, Op, Operand, Var};
use rustc_hash::FxHashMap;

use crate::flow::FlowGraph;
use crate::order::Order;
use crate::uses::Uses;
use crate::versions::{Versions, is_foldable};
use crate::{Options, Phase, Tracer};
pub use event::Event;

#[derive(Clone, Default)]
struct BlockState {
    /// How many reachable edges lead here, and how many of those come from a block that is not filled.
    edges: usize,
    unfilled: usize,
    incomplete: Vec<(Inst, Var)>,
}

struct Builder<'a, 'e, T> {
    editor: Editor<'e, T>,
    graph: &'a FlowGraph,
    order: &'a Order,
    fold_copies: bool,
    /// In a repair, the names to look up. Sealing and the removal of phis then wait until all blocks are filled.
    only: Option<SecondaryMap<Var, bool>>,
    versions: Versions,
    blocks: SecondaryMap<Block, BlockState>,
    current: FxHashMap<(Block, Var), Var>,
    uses: Uses,
    /// What has taken the place of each removed phi. A block may still remember the phi.
    replaced: SecondaryMap<Var, Option<Var>>,
    /// The phis that are being given their operands, innermost last, each with its variable and its next operand.
    asking: Vec<(Inst, Var, usize)>,
    /// Whether an instruction is a new phi that has all its operands.
    complete: SecondaryMap<Inst, bool>,
    first_phi: usize,
}

pub(crate) fn construct(function: &mut Function, options: Options, trace: &mut impl Tracer) {
    let graph = &FlowGraph::of(function);
    let order = &Order::find(graph, trace);
    trace.tell(Phase::Lookup);
    let mut builder = Builder::new(Editor::new(function, trace), graph, order);
    builder.fold_copies = options.fold_copies;
    for (index, var) in builder.editor.signature().params.clone().into_iter().enumerate() {
        let name = builder.versions.on_entry(&mut builder.editor, var);
        builder.editor.set_param(index, name);
    }
    builder.fill_all();
    builder.editor.trace.tell(Phase::Cycles);
    builder.remove_cycles();
    builder.versions.finish(&mut builder.editor, options.numbering);
}

impl<'a, 'e, T: Tracer> Builder<'a, 'e, T> {
    fn new(editor: Editor<'e, T>, graph: &'a FlowGraph, order: &'a Order) -> Self {
        let (versions, current, uses, replaced, asking, complete) = Default::default();
        let mut blocks: SecondaryMap<Block, BlockState> = SecondaryMap::new();
        for (_, next) in order.reverse_postorder().flat_map(|block| graph.successors(block)) {
            blocks[next].edges += 1;
            blocks[next].unfilled += 1;
        }
        let first_phi = editor.inst_count();
        Builder {
            editor,
            graph,
            order,
            fold_copies: false,
            only: None,
            versions,
            blocks,
            current,
            uses,
            replaced,
            asking,
            complete,
            first_phi,
        }
    }

    fn fill_all(&mut self) {
        let unreachable = self.graph.blocks().iter().copied().filter(|&block| !self.order.reaches(block));
        self.order.reverse_postorder().chain(unreachable).for_each(|block| self.fill(block));
    }

    fn renames(&self, var: Var) -> bool {
        self.only.as_ref().map_or(!self.editor.keeps_name(var), |only| only[var])
    }

    fn is_new(&self, phi: Inst) -> bool {
        phi.as_u32() as usize >= self.first_phi
    }

    fn fill(&mut self, block: Block) {
        self.editor.trace.tell(Event::Fill(block));
        self.editor.insts(block).collect::<Vec<_>>().into_iter().for_each(|inst| self.instruction(block, inst));
        for (edge, next) in self.graph.successors(block) {
            for phi in self.editor.phis(next).take_while(|&phi| !self.is_new(phi)).collect::<Vec<_>>() {
                let operand = self.editor.inst(phi).operands[self.editor.edge(edge).position as usize];
                if let Some(var) = operand.name().filter(|&var| self.renames(var)) {
                    self.give_operand(phi, edge, var);
                    self.answer_all();
                }
            }
            if self.order.reaches(block) {
                self.blocks[next].unfilled -= 1;
                if self.blocks[next].unfilled == 0 && self.blocks[next].edges > 1 && self.only.is_none() {
                    self.seal(next);
                }
            }
        }
    }

    fn seal(&mut self, block: Block) {
        let waiting = std::mem::take(&mut self.blocks[block].incomplete);
        self.editor.trace.tell(Event::Seal { block, waiting: waiting.len() as u32 });
        for (phi, var) in waiting {
            self.asking.push((phi, var, 0));
            self.answer_all();
        }
    }

    fn instruction(&mut self, block: Block, inst: Inst) {
        let instruction = self.editor.inst(inst);
        let (defs, ty, folds) =
            (instruction.defs.to_vec(), instruction.ty, self.fold_copies && is_foldable(&self.editor, instruction));
        for (index, var) in
            instruction.uses().filter(|&(_, var)| instruction.op != Op::Phi && self.renames(var)).collect::<Vec<_>>()
        {
            let name = self.look_up(var, block);
            self.answer_all();
            let name = self.set_operand(inst, index, name);
            self.editor.trace.tell(Event::Use { inst, index: index as u32, var, name });
        }
        if folds {
            self.editor.remove(inst);
        }
        for (index, var) in defs.into_iter().enumerate() {
            if !self.renames(var) {
                continue;
            }
            let name = match self.editor.inst(inst).operands.get(index).filter(|_| folds) {
                Some(&Operand::Name(source)) => source,
                _ => self.versions.next(&mut self.editor, var, ty),
            };
            self.current.insert((block, var), name);
            if folds {
                self.editor.trace.tell(Event::Fold { inst, var, name });
            } else {
                self.editor.set_def(inst, index, name);
                self.editor.trace.tell(Event::Define { inst, index: index as u32, var, name });
            }
        }
    }

    /// The name of `var` at the end of what is filled of `start`. It may be a phi that is left on `asking`.
    fn look_up(&mut self, var: Var, start: Block) -> Var {
        let (mut block, mut passed) = (start, Vec::new());
        let name = loop {
            if let Some(&name) = self.current.get(&(block, var)) {
                break self.resolve(name);
            }
            passed.push(block);
            let only = self.graph.predecessors(block).find(|&(_, source)| self.order.reaches(source));
            match (only, self.blocks[block].edges) {
                (Some((edge, source)), 1) => {
                    self.editor.trace.tell(Event::Ask { var, edge });
                    block = source;
                }
                (None, _) => {
                    let name = self.versions.on_entry(&mut self.editor, var);
                    self.editor.trace.tell(Event::Top { var, block, name });
                    break name;
                }
                _ => break self.new_phi(var, block),
            }
        };
        for block in passed {
            self.current.insert((block, var), name);
            self.editor.trace.tell(Event::Remember { block, var, name });
        }
        name
    }

    fn new_phi(&mut self, var: Var, block: Block) -> Var {
        let (phi, name) = (self.editor.add_phi(block, var), self.versions.next(&mut self.editor, var, None));
        self.editor.set_def(phi, 0, name);
        let sealed = self.blocks[block].unfilled == 0;
        if sealed {
            self.asking.push((phi, var, 0))
        } else {
            self.blocks[block].incomplete.push((phi, var))
        }
        self.editor.trace.tell(Event::Phi { phi, var, name, sealed });
        name
    }

    /// Completes the phis on `asking`. An operand may add another, which is then completed first.
    fn answer_all(&mut self) {
        while let Some((phi, var, next)) = self.asking.pop() {
            match self.editor.incoming(self.editor.block_of(phi)).get(next) {
                Some(&edge) => {
                    self.asking.push((phi, var, next + 1));
                    self.give_operand(phi, edge, var);
                }
                None => {
                    self.complete[phi] = true;
                    if self.only.is_none() {
                        self.remove_if_trivial(phi);
                    }
                }
            }
        }
    }

    fn give_operand(&mut self, phi: Inst, edge: Edge, var: Var) {
        let (source, position) = (self.editor.edge(edge).from, self.editor.edge(edge).position as usize);
        let name = if self.order.reaches(source) {
            self.look_up(var, source)
        } else {
            self.versions.on_entry(&mut self.editor, var)
        };
        self.set_operand(phi, position, name);
        self.editor.trace.tell(Event::Operand { phi, edge, var, name });
    }

    fn set_operand(&mut self, inst: Inst, index: usize, name: Var) -> Var {
        let name = self.resolve(name);
        self.editor.set_operand(inst, index, Operand::Name(name));
        self.uses.add(name, inst, index);
        name
    }

    fn resolve(&mut self, mut name: Var) -> Var {
        while let Some(next) = self.replaced[name] {
            self.replaced[name] = self.replaced[next].or(Some(next));
            name = next;
        }
        name
    }
}
