//! Merging a block with its only successor, when it is that block's only predecessor.

use phiscope_ir::{Block, Edge, Instruction, Op, Operand, Reshape, Span};

use super::{Event, Kind, Obstacle, Reshaper, only_jumps};
use crate::leave::sequence::Sequencer;
use crate::uses::Uses;
use crate::{Refusal, Tracer};

/// What takes the place of a phi that is left with one operand.
enum Collapse {
    Copies(Box<Sequencer>),
    /// LLVM IR has no copy, so the operand goes to the uses.
    Uses(Uses),
}

impl<T: Tracer> Reshaper<'_, T> {
    pub(crate) fn merge_one(&mut self, block: Block) -> Result<(), Refusal> {
        let edge = self.way_on(block)?;
        self.merge_obstacle(edge).map_or(Ok(()), |obstacle| Err(self.refuse(edge, obstacle)))?;
        self.merge_each(vec![(edge, None)]);
        Ok(())
    }

    /// A merge that moves a block can cost it its fall-through, so the edges that are taken most go first.
    pub(crate) fn merge_all(&mut self) {
        self.merge_each(self.heaviest_first(|edge| self.editor.arms(self.ends(edge).0).len() == 1));
    }

    /// The last of the edges that a run can leave `block` by.
    pub(super) fn way_on(&self, block: Block) -> Result<Edge, Refusal> {
        let refuse =
            || Refusal::new(format!("no edge leaves `{}`", self.editor.block_name(block)), "choose another block");
        self.editor.arms(block).last().copied().ok_or_else(refuse)
    }

    fn merge_obstacle(&self, edge: Edge) -> Option<Obstacle> {
        let ((from, to), function) = (self.ends(edge), &*self.editor);
        Some(match () {
            _ if function.arms(from).len() > 1 => Obstacle::OtherSuccessor,
            _ if function.block(from).added || function.outgoing(from).len() > 1 => Obstacle::Added,
            _ if from == to => Obstacle::SelfLoop,
            _ if function.incoming(to).len() > 1 => Obstacle::OtherPredecessor,
            _ if function.signature().takes_addresses => Obstacle::Addressed,
            _ if !only_jumps(function, from) => Obstacle::Busy,
            _ => return None,
        })
    }

    fn merge_each(&mut self, edges: Vec<(Edge, Option<u64>)>) {
        self.begin(Kind::Merge);
        if edges.is_empty() {
            self.tell(Event::Idle);
        }
        let mut collapse = match self.editor.signature().has_slots {
            true => Collapse::Uses(Uses::of_all(&self.editor)),
            false => Collapse::Copies(Box::default()),
        };
        for (edge, weight) in edges {
            if let Some(obstacle) = self.merge_obstacle(edge) {
                self.tell(Event::Decline(edge, obstacle));
                continue;
            }
            self.tell(Event::Pick(edge, weight));
            self.collapse_phis(self.ends(edge).1, &mut collapse);
            self.merge(edge);
        }
    }

    fn collapse_phis(&mut self, block: Block, collapse: &mut Collapse) {
        let (phis, mut pairs): (Vec<_>, _) = (self.editor.phis(block).collect(), Vec::new());
        for &phi in &phis {
            let (var, value) = (self.editor.inst(phi).defs[0], self.editor.inst(phi).operands[0]);
            self.editor.remove(phi);
            pairs.push((var, value));
            if let Collapse::Uses(uses) = collapse {
                uses.replace(&mut self.editor, var, if value == Operand::Name(var) { Operand::Poison } else { value });
            }
        }
        if let Collapse::Copies(sequencer) = collapse {
            sequencer.write(&mut self.editor, (block, 0, Span::default()), &pairs, &mut |_, _| {});
        }
        pairs.into_iter().for_each(|(var, _)| self.tell(Event::Collapse { block, var }));
    }

    fn merge(&mut self, edge: Edge) {
        let (into, block) = self.ends(edge);
        self.editor.reshape(Reshape::RemoveEdge(edge));
        self.editor.terminator(into).inspect(|&jump| self.editor.remove(jump));
        // The comments of the label that goes are kept, on an instruction that is never seen.
        let comment = self.editor.block(block).comment;
        if !comment.is_empty() && !self.editor.signature().has_slots {
            let holder = self
                .editor
                .append(into, Instruction { comment, ..Instruction::new(Op::Use, &[], &[], Span::default()) });
            self.editor.remove(holder);
        }
        self.editor.reshape(Reshape::Absorb { block, into });
        self.remove_block(block);
        let needs_jump = self.mend(into) && !self.editor.arms(into).is_empty();
        self.tell(Event::Merged { block, into, needs_jump });
    }
}
