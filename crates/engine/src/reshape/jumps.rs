//! Turning jumps into fall-throughs by moving blocks, and fall-throughs into jumps.

use phiscope_ir::{Block, Edge, EdgeKind, Op, Reshape};

use super::{Event, Kind, Obstacle, Reshaper, only_jumps};
use crate::{Refusal, Tracer};

impl<T: Tracer> Reshaper<'_, T> {
    pub(crate) fn eliminate_jump(&mut self, block: Block) -> Result<(), Refusal> {
        let edge = self.way_on(block)?;
        self.jump_obstacle(edge).map_or(Ok(()), |obstacle| Err(self.refuse(edge, obstacle)))?;
        self.eliminate_each(vec![(edge, None)]);
        Ok(())
    }

    /// Only one block can fall into a target, so the edges that are taken most go first.
    pub(crate) fn eliminate_jumps(&mut self) {
        let is_jump = |from| self.editor.arms(from).len() == 1 && self.editor.terminator(from).is_some();
        self.eliminate_each(self.heaviest_first(|edge| is_jump(self.ends(edge).0)));
    }

    fn jump_obstacle(&self, edge: Edge) -> Option<Obstacle> {
        let ((from, to), function) = (self.ends(edge), &*self.editor);
        Some(match () {
            _ if function.arms(from).len() > 1 => Obstacle::OtherSuccessor,
            _ if function.outgoing(from).len() > 1 => Obstacle::Added,
            _ if function.terminator(from).is_none() => Obstacle::NoJump,
            _ if !only_jumps(function, from) => Obstacle::Busy,
            _ if from == to => Obstacle::SelfLoop,
            _ if self.is_fallen_into(to) => Obstacle::FallenInto,
            _ if self.chain(to).last() == Some(from) => Obstacle::Precedes,
            _ => return None,
        })
    }

    fn eliminate_each(&mut self, edges: Vec<(Edge, Option<u64>)>) {
        self.begin(Kind::EliminateJumps);
        if edges.is_empty() {
            self.tell(Event::Idle);
        }
        for (edge, weight) in edges {
            if let Some(obstacle) = self.jump_obstacle(edge) {
                self.tell(Event::Decline(edge, obstacle));
                continue;
            }
            self.tell(Event::Pick(edge, weight));
            let (from, to) = self.ends(edge);
            // The target takes along all that it falls into.
            let moving: Vec<Block> =
                if self.editor.next(from) == Some(to) { Vec::new() } else { self.chain(to).collect() };
            let mut after = from;
            for &block in &moving {
                self.editor.reshape(Reshape::MoveBlock { block, after: std::mem::replace(&mut after, block) });
            }
            self.editor.reshape(Reshape::SetKind(edge, EdgeKind::FallThrough));
            self.editor.terminator(from).inspect(|&jump| self.editor.remove(jump));
            self.mend(after);
            self.tell(Event::Falls { edge, moved: moving.len() as u32 });
        }
    }

    pub(crate) fn insert_jump(&mut self, block: Block) -> Result<(), Refusal> {
        let edge = self.way_on(block)?;
        if self.editor.edge(edge).kind != EdgeKind::FallThrough {
            return Err(self.refuse(edge, Obstacle::NoFallThrough));
        }
        self.insert_each(vec![edge]);
        Ok(())
    }

    pub(crate) fn insert_jumps(&mut self) {
        self.insert_each(
            self.editor.edges().filter(|&edge| self.editor.edge(edge).kind == EdgeKind::FallThrough).collect(),
        );
    }

    fn insert_each(&mut self, edges: Vec<Edge>) {
        self.begin(Kind::InsertJumps);
        if edges.is_empty() {
            self.tell(Event::Idle);
        }
        for edge in edges {
            let from = self.ends(edge).0;
            match self.editor.terminator(from) {
                Some(_) => self.editor.reshape(Reshape::SetKind(edge, EdgeKind::Arm)),
                None => self.end_with(from, Op::Jump),
            }
            self.tell(Event::Jumps(edge));
        }
    }
}
