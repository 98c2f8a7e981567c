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
    MoveBlock {
        block: Block,
        after: Block,
    },
    /// The block has no edges left.
    RemoveBlock(Block),
    /// Makes the next edge. The phis at its end get `undef` for it.
    AddEdge {
        from: Block,
        to: Block,
        kind: EdgeKind,
        label: Text,
    },
    RemoveEdge(Edge),
    /// The phis at the old end lose their operand, and those at the new end get `undef`.
    Retarget {
        edge: Edge,
        to: Block,
    },
    /// The edge now ends at the block, and the next edge is made from there, to take its place at the old end.
    Interpose {
        edge: Edge,
        block: Block,
    },
    /// Undoes `Interpose`.
    Bypass(Block),
    SetKind(Edge, EdgeKind),
    SetWeight(Edge, Option<u64>),
    /// The body of `block`, and the edges out of it, go to the end of `into`.
    Absorb {
        block: Block,
        into: Block,
    },
}

impl Function {
    pub(crate) fn reshape(&mut self, reshape: Reshape) {
        self.is_reshaped = true;
        match reshape {
            Reshape::AddBlock { name, after, added } => {
                let block = self.blocks.push(BlockData { name, added, ..BlockData::default() });
                self.link(block, after);
            }
            Reshape::MoveBlock { block, after } => {
                self.unlink(block);
                self.link(block, Some(after));
            }
            Reshape::RemoveBlock(block) => self.unlink(block),
            Reshape::AddEdge { from, to, kind, label } => {
                let edge = self.edges.push(EdgeData { from, to, kind, label, weight: None, position: 0 });
                let place = self.arms(from).len();
                self.blocks[from].outgoing.insert(place, edge);
                self.attach(edge, to);
            }
            Reshape::RemoveEdge(edge) => {
                self.detach(edge);
                self.blocks[self.edges[edge].from].outgoing.retain(|other| *other != edge);
            }
            Reshape::Retarget { edge, to } => {
                self.detach(edge);
                self.attach(edge, to);
            }
            Reshape::Interpose { edge, block } => {
                let old = self.edges[edge];
                let onward = self.edges.push(EdgeData {
                    from: block,
                    kind: EdgeKind::FallThrough,
                    label: Text::default(),
                    ..old
                });
                self.blocks[block].outgoing.push(onward);
                self.blocks[old.to].incoming[old.position as usize] = onward;
                self.attach(edge, block);
            }
            Reshape::Bypass(block) => {
                let (edge, onward) = (self.blocks[block].incoming.remove(0), self.blocks[block].outgoing.remove(0));
                let EdgeData { to, position, .. } = self.edges[onward];
                self.blocks[to].incoming[position as usize] = edge;
                (self.edges[edge].to, self.edges[edge].position) = (to, position);
            }
            Reshape::SetKind(edge, kind) => self.edges[edge].kind = kind,
            Reshape::SetWeight(edge, weight) => self.edges[edge].weight = weight,
            Reshape::Absorb { block, into } => {
                let (body, outgoing) =
                    (std::mem::take(&mut self.blocks[block].body), std::mem::take(&mut self.blocks[block].outgoing));
                body.iter().for_each(|&inst| self.insts[inst].block = into);
                outgoing.iter().for_each(|&edge| self.edges[edge].from = into);
                self.blocks[into].body.extend(body);
                self.blocks[into].outgoing.extend(outgoing);
            }
        }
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

    fn detach(&mut self, edge: Edge) {
        let (block, position) = (&mut self.blocks[self.edges[edge].to], self.edges[edge].position as usize);
        block.incoming.remove(position);
        block.incoming[position..].iter().for_each(|&later| self.edges[later].position -= 1);
        for &phi in &block.phis {
            self.operands[self.insts[phi].operands.range()][position..].rotate_left(1);
            self.insts[phi].operands.end -= 1;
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
