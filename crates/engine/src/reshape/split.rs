//! Putting an empty block on an edge. A *critical* edge leads from a split to a merge, so code that is meant for it
//! alone has no other place.

use phiscope_ir::{Block, Edge, EdgeKind, Op, Reshape};

use super::{Event, Kind, Obstacle, Placement, Reshaper};
use crate::{Refusal, Tracer};

/// A block that needs a jump goes in the first gap below the edge's source, or last if that is further than this.
const NEARBY: usize = 16;

impl<T: Tracer> Reshaper<'_, T> {
    pub(crate) fn split_one(&mut self, edge: Edge, jumps: bool) -> Result<(), Refusal> {
        self.split_obstacle(edge).map_or(Ok(()), |obstacle| Err(self.refuse(edge, obstacle)))?;
        self.begin(Kind::Split);
        self.split_and_tell(edge, jumps);
        Ok(())
    }

    pub(crate) fn split_critical(&mut self) {
        self.begin(Kind::Split);
        let critical: Vec<Edge> = self.editor.edges().filter(|&edge| self.editor.is_critical(edge)).collect();
        if critical.is_empty() {
            self.tell(Event::Idle);
        }
        for edge in critical {
            match self.split_obstacle(edge) {
                Some(obstacle) => self.tell(Event::Decline(edge, obstacle)),
                None => self.split_and_tell(edge, false),
            }
        }
    }

    fn split_obstacle(&self, edge: Edge) -> Option<Obstacle> {
        match self.editor.edge(edge).kind {
            EdgeKind::Added => Some(Obstacle::Added),
            EdgeKind::Abnormal => Some(Obstacle::Abnormal),
            _ => None,
        }
    }

    fn split_and_tell(&mut self, edge: Edge, jumps: bool) {
        self.tell(Event::Pick(edge, None));
        let (block, placement) = self.split(edge, jumps);
        self.tell(Event::Split { block, placement });
    }

    /// The edge then ends at the new block.
    pub(crate) fn split(&mut self, edge: Edge, jumps: bool) -> (Block, Placement) {
        let ((from, to), falls) = (self.ends(edge), self.editor.falls_through(edge));
        let above = self.editor.previous(to).expect("no edge leads to the entry");
        let placement = match () {
            _ if self.editor.signature().has_slots => Placement::Always,
            _ if jumps => Placement::Asked,
            _ if falls => Placement::Between,
            _ if from == to => Placement::SelfLoop,
            _ if self.is_fallen_into(to) => Placement::Taken(above),
            _ => Placement::BeforeTarget,
        };
        let gap = || self.chain(from).take(NEARBY).last().filter(|&end| self.falling_edge(end).is_none());
        let after = match placement {
            Placement::BeforeTarget => above,
            _ if falls => from,
            _ => gap().unwrap_or(self.editor.last()),
        };
        let block = self.new_block(&format!("{}_{}", self.editor.block_name(from), self.editor.block_name(to)), after);
        self.editor.reshape(Reshape::Interpose { edge, block });
        if !matches!(placement, Placement::Between | Placement::BeforeTarget) {
            self.end_with(block, Op::Jump);
        }
        self.mend(after);
        (block, placement)
    }

    /// Takes out a block that `split` has made, and that has stayed empty.
    pub(crate) fn unsplit(&mut self, block: Block) {
        self.editor.reshape(Reshape::Bypass(block));
        self.remove_block(block);
    }
}
