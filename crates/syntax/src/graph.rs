//! A flow graph given as edges: its nodes in the order of first mention, each with what it holds.

use std::borrow::Cow;

use phiscope_ir::{Op, Span};
use rustc_hash::FxHashMap;

use crate::assemble::{Assembler, LabelKind, Statement, Target};
use crate::diagnostic::{Diagnostic, quote};

/// A name as the user wrote it, and where.
pub(crate) type Word<'s> = (Cow<'s, str>, Span);

pub(crate) struct Node<'s, T> {
    name: Word<'s>,
    pub(crate) contents: T,
    targets: Vec<Target>,
}

#[derive(Default)]
pub(crate) struct Graph<'s, T> {
    nodes: Vec<Node<'s, T>>,
    places: FxHashMap<Cow<'s, str>, usize>,
}

impl<'s, T: Default> Graph<'s, T> {
    pub(crate) fn node(&mut self, name: &Word<'s>) -> &mut Node<'s, T> {
        let place = *self.places.entry(name.0.clone()).or_insert_with(|| {
            self.nodes.push(Node { name: name.clone(), contents: T::default(), targets: Vec::new() });
            self.nodes.len() - 1
        });
        &mut self.nodes[place]
    }

    /// A node that some edge or label has named.
    pub(crate) fn known(&mut self, (name, span): &Word<'s>) -> Result<&mut Node<'s, T>, Diagnostic> {
        match self.places.get(name) {
            Some(&place) => Ok(&mut self.nodes[place]),
            None => {
                let error = Diagnostic::error(*span, format!("no block is called {}", quote(name)));
                Err(error.suggest(name, self.nodes.iter().map(|node| &*node.name.0), "give it an edge, as in `A -> B`"))
            }
        }
    }

    pub(crate) fn edge(&mut self, assembler: &mut Assembler<'s, '_>, from: &Word<'s>, to: &Word<'s>) -> &mut Target {
        self.node(from);
        self.node(to);
        let node = self.node(from);
        if node.targets.is_empty() {
            // The line that lists a block's edges says more about it than the line that first mentions it.
            node.name.1 = from.1;
        }
        node.targets.push_mut(Target::new(assembler.label(to.0.clone()), to.1))
    }

    pub(crate) fn into_nodes(self) -> Vec<Node<'s, T>> {
        self.nodes
    }
}

impl<'s, T> Node<'s, T> {
    pub(crate) fn begin(&self, assembler: &mut Assembler<'s, '_>) {
        assembler.place_label(self.name.0.clone(), LabelKind::Node, self.name.1);
    }

    /// Ends the block with its edges. Without any it returns: a node never falls through.
    pub(crate) fn end(self, assembler: &mut Assembler<'s, '_>) {
        match self.targets.first() {
            None => assembler.close(Op::Return, &[]),
            Some(first) if assembler.is_open() => {
                let branch = Statement::new(Op::Branch, &[], &[], self.name.1.to(first.span));
                assembler.push(Statement { targets: self.targets, ..branch });
            }
            Some(first) => {
                let message = format!("{} already ends in a jump or a return", quote(&self.name.0));
                assembler.report.add(Diagnostic::error(first.span, message).hint("keep either that or this edge"));
            }
        }
    }
}
