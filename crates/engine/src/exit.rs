//! A single exit block, and an edge to it from the entry: the graph that Cytron's paper and many courses start from.
//!
//! No run takes these edges, so they change no behaviour. They do make the exit a join, and so give it phis.

use phiscope_ir::{Block, Edge, EdgeKind, Editor, Function, Instruction, Op, Reshape, Span, Text};

use crate::fresh::FreshLabels;
use crate::{Phase, Tracer};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    Exit(Block),
    Return(Edge),
    /// The entry's own edge to the exit.
    Shortcut(Edge),
}

pub(crate) fn add(function: &mut Function, from_entry: bool, trace: &mut impl Tracer) {
    trace.tell(Phase::Exit);
    let (editor, mut labels) = (&mut Editor::new(function, trace), FreshLabels::default());
    let blocks = editor.blocks().to_vec();
    let exit = blocks.iter().copied().find(|&block| editor.is_added_exit(block)).unwrap_or_else(|| {
        let (last, exit) = (blocks[blocks.len() - 1], labels.block(editor, "Exit", blocks.last().copied(), true));
        if editor.terminator(last).is_none() {
            editor.append(last, Instruction::new(Op::Return, &[], &[], Span::default()));
        }
        editor.trace.tell(Event::Exit(exit));
        exit
    });
    if from_entry {
        add_shortcut(editor, exit, &mut labels);
    }
    for &block in blocks.iter().filter(|&&block| block != exit) {
        if editor.outgoing(block).is_empty() {
            let edge = editor.add_edge(block, exit, EdgeKind::Added, Text::default());
            editor.trace.tell(Event::Return(edge));
        }
    }
}

fn add_shortcut(editor: &mut Editor<impl Tracer>, exit: Block, labels: &mut FreshLabels) {
    let mut entry = editor.entry();
    // The edge is to carry the values on entry, so it starts above all code. LLVM's slots must stay in the entry.
    if !editor.signature().has_slots {
        if !editor.block(entry).added {
            let first = std::mem::replace(&mut entry, labels.block(editor, "Entry", None, true));
            editor.add_edge(entry, first, EdgeKind::Jump, Text::default());
        }
        if editor.terminator(entry).is_none() {
            editor.reshape(Reshape::SetKind(editor.outgoing(entry)[0], EdgeKind::Jump));
            editor.append(entry, Instruction::new(Op::Jump, &[], &[], Span::default()));
        }
    }
    if editor.outgoing(entry) == editor.arms(entry) {
        let edge = editor.add_edge(entry, exit, EdgeKind::Added, Text::default());
        editor.trace.tell(Event::Shortcut(edge));
    }
}
