//! The order of blocks, which is a linked list.

use crate::{Block, Function};

impl Function {
    pub(crate) fn link(&mut self, block: Block, after: Option<Block>) {
        let next = after.map_or(&mut self.first, |after| &mut self.blocks[after].next).replace(block);
        *next.map_or(&mut self.last, |next| &mut self.blocks[next].previous) = Some(block);
        (self.blocks[block].previous, self.blocks[block].next) = (after, next);
        self.order.take();
    }

    pub(crate) fn unlink(&mut self, block: Block) {
        let (previous, next) = (self.blocks[block].previous.take(), self.blocks[block].next.take());
        *previous.map_or(&mut self.first, |previous| &mut self.blocks[previous].next) = next;
        *next.map_or(&mut self.last, |next| &mut self.blocks[next].previous) = previous;
        self.order.take();
    }
}
