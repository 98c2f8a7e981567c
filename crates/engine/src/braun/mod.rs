//! SSA construction by looking up uses (Braun et al. 2013), with no dominators, frontiers or liveness.
//!
//! Each block remembers the latest name of each variable. A use that finds none asks the predecessors, and a join
//! answers with a phi, which it remembers before asking on, so that a loop ends there. A block is *sealed* once all
//! its predecessors are filled; until then its phis wait for their operands.

mod redundant;

use std::collections::HashMap;

use cranelift_entity::SecondaryMap;
use phiscope_ir::{Block, Edge, Editor, Function, Inst, Op, Operand, Var};

use crate::flow::FlowGraph;
use crate::order::Order;
use crate::uses::Uses;
use crate::versions::{Versions, is_foldable};
use crate::{Phase, Tracer};

/// In each event `var` is the name as it was, and `name` a version.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    Fill(Block),
    Seal {
        block: Block,
        waiting: u32,
    },
    /// The block knows no name for `var`, and has only this edge to ask along.
    Ask {
        var: Var,
        edge: Edge,
    },
    /// The lookup has come to a block that nothing leads to.
    Top {
        var: Var,
        block: Block,
        name: Var,
    },
    /// The lookup has come to a join. If that is not sealed, the phi is incomplete.
    Phi {
        phi: Inst,
        var: Var,
        name: Var,
        sealed: bool,
    },
    /// The block has learnt a name from a lookup.
    Remember {
        block: Block,
        var: Var,
        name: Var,
    },
    Operand {
        phi: Inst,
        edge: Edge,
        var: Var,
        name: Var,
    },
    Use {
        inst: Inst,
        index: u32,
        var: Var,
        name: Var,
    },
    Define {
        inst: Inst,
        index: u32,
        var: Var,
        name: Var,
    },
    /// The copy is gone, and `var` goes by the name of its source.
    Fold {
        inst: Inst,
        var: Var,
        name: Var,
    },
    /// The phi's operands are `value` and itself, and `value` has taken its place.
    Trivial {
        phi: Inst,
        value: Var,
        in_cascade: bool,
    },
    /// This many phis feed each other in a cycle, and one of them is `phi`.
    Cycle {
        phi: Inst,
        size: u32,
        outside: u32,
    },
    /// The phi is in a cycle that only `value` enters.
    Redundant {
        phi: Inst,
        value: Var,
    },
}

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
    versions: Versions,
    blocks: SecondaryMap<Block, BlockState>,
    current: HashMap<(Block, Var), Var>,
    uses: Uses,
    /// What has taken the place of each removed phi. A block may still remember the phi.
    replaced: SecondaryMap<Var, Option<Var>>,
    /// The phis that are being given their operands, innermost last, each with its variable and its next operand.
    asking: Vec<(Inst, Var, usize)>,
    /// Whether an instruction is a new phi that has all its operands.
    complete: SecondaryMap<Inst, bool>,
    first_phi: usize,
}

pub(crate) fn construct(function: &mut Function, fold_copies: bool, trace: &mut impl Tracer) {
    let graph = &FlowGraph::of(function);
    let (order, first_phi) = (&Order::find(graph, trace), function.inst_count());
    trace.tell(Phase::Lookup);
    let (versions, blocks, current, uses, replaced, asking, complete) = Default::default();
    let editor = Editor::new(function, trace);
    let mut builder = Builder {
        editor,
        graph,
        order,
        fold_copies,
        versions,
        blocks,
        current,
        uses,
        replaced,
        asking,
        complete,
        first_phi,
    };
    for (_, next) in order.reverse_postorder().flat_map(|block| graph.successors(block)) {
        builder.blocks[next].edges += 1;
        builder.blocks[next].unfilled += 1;
    }
    for (index, var) in builder.editor.signature().params.clone().into_iter().enumerate() {
        let name = builder.versions.on_entry(&mut builder.editor, var);
        builder.editor.set_param(index, name);
    }
    order
        .reverse_postorder()
        .chain(graph.blocks().iter().copied().filter(|&block| !order.reaches(block)))
        .for_each(|block| builder.fill(block));
    builder.remove_cycles();
}

impl<T: Tracer> Builder<'_, '_, T> {
    fn is_new(&self, phi: Inst) -> bool {
        phi.as_u32() as usize >= self.first_phi
    }

    fn fill(&mut self, block: Block) {
        self.editor.trace.tell(Event::Fill(block));
        self.editor.insts(block).collect::<Vec<_>>().into_iter().for_each(|inst| self.instruction(block, inst));
        for (edge, next) in self.graph.successors(block) {
            for phi in self.editor.phis(next).take_while(|&phi| !self.is_new(phi)).collect::<Vec<_>>() {
                if let Some(var) = self.editor.inst(phi).operands[self.editor.edge(edge).position as usize].name() {
                    self.give_operand(phi, edge, var);
                    self.answer_all();
                }
            }
            if self.order.reaches(block) {
                self.blocks[next].unfilled -= 1;
                if self.blocks[next].unfilled == 0 && self.blocks[next].edges > 1 {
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
            (instruction.defs.to_vec(), instruction.ty, self.fold_copies && is_foldable(instruction));
        for (index, var) in instruction.uses().filter(|_| instruction.op != Op::Phi).collect::<Vec<_>>() {
            let name = self.look_up(var, block);
            self.answer_all();
            let name = self.set_operand(inst, index, name);
            self.editor.trace.tell(Event::Use { inst, index: index as u32, var, name });
        }
        if folds {
            self.editor.remove(inst);
        }
        for (index, var) in defs.into_iter().enumerate() {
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
                    self.remove_if_trivial(phi);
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
