//! Removing the blocks that no path from the entry reaches. Each phi loses the operands of their edges.

use phiscope_ir::{Block, Reshape, Silent};

use super::{Event, Kind, Reshaper};
use crate::flow::FlowGraph;
use crate::order::Order;
use crate::{Refusal, Tracer};

impl<T: Tracer> Reshaper<'_, T> {
    pub(crate) fn remove_unreachable(&mut self) -> Result<(), Refusal> {
        let order = Order::find(&FlowGraph::of(&self.editor), &mut Silent);
        let is_dead = |&block: &Block| !order.reaches(block) && !self.editor.is_added_exit(block);
        let dead: Vec<Block> = self.editor.blocks().iter().copied().filter(is_dead).collect();
        Refusal::unless(dead.is_empty() || !self.editor.signature().takes_addresses, "leave this pass out", || {
            "this function jumps to addresses of blocks, so every block must keep its label".to_owned()
        })?;
        self.begin(Kind::RemoveUnreachable);
        order.reverse_postorder().for_each(|block| self.tell(Event::Reached(block)));
        if dead.is_empty() {
            self.tell(Event::Idle);
        }
        // From the last, since an edge's removal renumbers those after it.
        for &block in dead.iter().rev() {
            for edge in self.editor.outgoing(block).to_vec().into_iter().rev() {
                self.editor.reshape(Reshape::RemoveEdge(edge));
            }
            self.tell(Event::Unreached(block));
        }
        for block in dead {
            self.remove_block(block);
            self.tell(Event::Removed(block));
        }
        // With every return gone, the added exit has no edge left that would mark it as one.
        if let Some(exit) = self.editor.next(self.editor.last()).filter(|&exit| self.editor.incoming(exit).is_empty()) {
            self.remove_block(exit);
            self.tell(Event::Removed(exit));
        }
        Ok(())
    }
}
