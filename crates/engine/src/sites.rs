//! Where each variable is assigned and where it is read, in reachable code. Liveness and phi placement need no
//! more than this, so they serve any kind of variable.

use cranelift_entity::EntityRef;
use phiscope_ir::{Block, Edge, Function, Inst, Var};

use crate::order::Order;
use crate::sets::Lists;

pub(crate) struct Sites {
    pub(crate) assigned: Lists<Var, Block>,
    /// The blocks that read the variable before they assign it, each with its first such reader.
    pub(crate) exposed: Lists<Var, (Block, Inst)>,
    /// The edges on which a phi reads the variable.
    pub(crate) carried: Lists<Var, Edge>,
    /// The blocks that have a phi for it already.
    pub(crate) merged: Lists<Var, Block>,
}

/// Collects sites. Blocks come one after another, and a block's accesses in the order in which they happen.
pub(crate) struct Survey {
    /// For each variable, the last block that assigned it and the last that touched it at all.
    last: Vec<[Option<Block>; 2]>,
    assigned: Vec<(Var, Block)>,
    exposed: Vec<(Var, (Block, Inst))>,
    carried: Vec<(Var, Edge)>,
    merged: Vec<(Var, Block)>,
}

impl Survey {
    pub(crate) fn new(function: &Function) -> Survey {
        let (assigned, exposed, carried, merged) = Default::default();
        Survey { last: vec![[None; 2]; function.names().len()], assigned, exposed, carried, merged }
    }

    pub(crate) fn read(&mut self, var: Var, block: Block, inst: Inst) {
        if self.last[var.index()][1].replace(block) != Some(block) {
            self.exposed.push((var, (block, inst)));
        }
    }

    pub(crate) fn write(&mut self, var: Var, block: Block) {
        if std::mem::replace(&mut self.last[var.index()], [Some(block); 2])[0] != Some(block) {
            self.assigned.push((var, block));
        }
    }

    /// A phi that the input has.
    pub(crate) fn merge(&mut self, var: Var, block: Block) {
        self.write(var, block);
        self.merged.push((var, block));
    }

    pub(crate) fn finish(self) -> Sites {
        let keys = self.last.len();
        Sites {
            assigned: Lists::group(keys, &self.assigned),
            exposed: Lists::group(keys, &self.exposed),
            carried: Lists::group(keys, &self.carried),
            merged: Lists::group(keys, &self.merged),
        }
    }
}

impl Sites {
    /// The sites of a function's names. A phi assigns at the top of its block and reads at the end of a predecessor.
    pub(crate) fn of_names(function: &Function, order: &Order) -> Sites {
        let mut survey = Survey::new(function);
        for &block in function.blocks().iter().filter(|&&block| order.reaches(block)) {
            for var in function.phis(block).map(|phi| function.inst(phi).defs[0]) {
                survey.merge(var, block);
            }
            for inst in function.body(block) {
                function.inst(inst).uses().for_each(|(_, var)| survey.read(var, block, inst));
                function.inst(inst).defs.iter().for_each(|&var| survey.write(var, block));
            }
            for &edge in function.outgoing(block) {
                let data = function.edge(edge);
                for phi in function.phis(data.to) {
                    if let Some(var) = function.inst(phi).operands[data.position as usize].name() {
                        survey.read(var, block, phi);
                        survey.carried.push((var, edge));
                    }
                }
            }
        }
        survey.finish()
    }
}
