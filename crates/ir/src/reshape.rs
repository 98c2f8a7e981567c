//! The edits that change the graph. Each keeps a phi's operands in step with the edges into its block.

use crate::{Block, BlockData, Edge, EdgeData, EdgeKind, Edit, Editor, Function, Operand, Text, Trace};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reshape {
    /// Makes the next block, which is empty and has no edges. With nothing to come `after`, it is the entry.
    AddBlock {
        name: Text,
        after: Option<Block>,
        added: bool,
    },
    /// Makes the next edge. The phis at its end get `undef` for it.
    AddEdge {
        from: Block,
        to: Block,
        kind: EdgeKind,
        label: Text,
    },
    SetKind(Edge, EdgeKind),
}

impl Function {
    pub(crate) fn reshape(&mut self, reshape: Reshape) {
        match reshape {
            Reshape::AddBlock { name, after, added } => {
                let block = self.blocks.push(BlockData { name, added, ..BlockData::default() });
                self.link(block, after);
            }
            Reshape::AddEdge { from, to, kind, label } => {
                let edge = self.edges.push(EdgeData { from, to, kind, label, weight: None, position: 0 });
                let place = self.arms(from).len();
                self.blocks[from].outgoing.insert(place, edge);
                self.attach(edge, to);
            }
            Reshape::SetKind(edge, kind) => self.edges[edge].kind = kind,
        }
    }

    pub(crate) fn link(&mut self, block: Block, after: Option<Block>) {
        let next = after.map_or(&mut self.first, |after| &mut self.blocks[after].next).replace(block);
        next.inspect(|&next| self.blocks[next].previous = Some(block));
        (self.blocks[block].previous, self.blocks[block].next) = (after, next);
        self.order.take();
    }

    fn attach(&mut self, edge: Edge, to: Block) {
        (self.edges[edge].to, self.edges[edge].position) = (to, self.blocks[to].incoming.len() as u32);
        self.blocks[to].incoming.push(edge);
        for &phi in &self.blocks[to].phis {
            let (old, start) = (self.insts[phi].operands.range(), self.operands.len());
            self.operands.extend_from_within(old);
            self.operands.push(Operand::Undef);
            self.insts[phi].operands = (start..self.operands.len()).into();
        }
    }
}

impl<T: Trace<Edit>> Editor<'_, T> {
    pub fn reshape(&mut self, reshape: Reshape) {
        self.edit(Edit::Reshape(reshape));
    }

    pub fn add_block(&mut self, name: &str, after: Option<Block>, added: bool) -> Block {
        let (name, block) = (self.add_text(name), self.blocks.next_key());
        self.reshape(Reshape::AddBlock { name, after, added });
        block
    }

    pub fn add_edge(&mut self, from: Block, to: Block, kind: EdgeKind, label: Text) -> Edge {
        let edge = self.edges.next_key();
        self.reshape(Reshape::AddEdge { from, to, kind, label });
        edge
    }
}
