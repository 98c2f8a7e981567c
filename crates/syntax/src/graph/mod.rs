//! A flow graph given as edges: its nodes in the order of first mention, each with what it holds.

mod dot;
mod mermaid;

use std::borrow::Cow;

use phiscope_ir::{Op, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::assemble::{Assembler, LabelKind, Operands, Statement, Target};
use crate::comments::Comments;
use crate::diagnostic::{Diagnostic, Report, quote};
use crate::{Language, Program};

/// The most edges that one arrow between two groups of nodes may stand for.
const FAN_LIMIT: usize = 10_000;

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
                // The span is the run of targets that stand together, and not those that a later line adds.
                let together = self.targets.windows(2).take_while(|pair| pair[1].span.start <= pair[0].span.end + 3);
                let last = together.last().map_or(first.span, |pair| pair[1].span);
                let branch = Statement::new(Op::Branch, &[], &[], self.name.1.to(last));
                assembler.push(Statement { targets: self.targets, ..branch });
            }
            Some(first) => {
                let message = format!("{} already ends in a jump or a return", quote(&self.name.0));
                assembler.report.add(Diagnostic::error(first.span, message).hint("keep either that or this edge"));
            }
        }
    }
}

/// A bare graph while it is being read.
struct Sketch<'s, 'r> {
    graph: Graph<'s, ()>,
    assembler: Assembler<'s, 'r>,
    /// Where the first edge starts.
    first_source: Option<Cow<'s, str>>,
    /// The edges so far, in a graph that may not have one twice.
    strict: Option<FxHashSet<(Cow<'s, str>, Cow<'s, str>)>>,
}

impl<'s> Sketch<'s, '_> {
    fn node(&mut self, name: &Word<'s>) -> Result<(), Diagnostic> {
        if name.0.is_empty() {
            return Err(Diagnostic::error(name.1, "this node's name is empty").hint("give it one"));
        }
        self.graph.node(name);
        Ok(())
    }

    fn connect(&mut self, sources: &[Word<'s>], targets: &[Word<'s>], label: &str) -> Result<(), Diagnostic> {
        if sources.len().min(targets.len()) > 1 && sources.len().saturating_mul(targets.len()) > FAN_LIMIT {
            let error = Diagnostic::error(
                sources[0].1,
                format!("this arrow stands for more than the limit of {FAN_LIMIT} edges"),
            );
            return Err(error.hint("join the two groups through a node between them"));
        }
        let caption = self.assembler.builder.add_text(label);
        for (from, to) in sources.iter().flat_map(|from| targets.iter().map(move |to| (from, to))) {
            self.first_source.get_or_insert_with(|| from.0.clone());
            if self.strict.as_mut().is_none_or(|edges| edges.insert((from.0.clone(), to.0.clone()))) {
                self.graph.edge(&mut self.assembler, from, to).caption = caption;
            }
        }
        Ok(())
    }

    /// A drawing may list its nodes in any order. Where only one node has edges out and none in, that is the entry,
    /// unless the first node also starts the first edge, as in an edge list, and the other's name does not say so.
    fn choose_entry(&mut self) {
        let nodes = &mut self.graph.nodes;
        let targets: FxHashSet<_> = nodes.iter().flat_map(|node| &node.targets).map(|target| target.label).collect();
        let is_root = |&place: &usize| {
            !nodes[place].targets.is_empty() && !targets.contains(&self.assembler.label(nodes[place].name.0.clone()))
        };
        let [root @ (1..)] = (0..nodes.len()).filter(is_root).collect::<Vec<_>>()[..] else { return };
        let (name, span) = &nodes[root].name;
        if self.first_source.as_ref() != Some(&nodes[0].name.0)
            || ["entry", "start"].iter().any(|word| name.eq_ignore_ascii_case(word))
        {
            self.assembler.report.add(Diagnostic::note(
                *span,
                format!("took {} to be the entry, because no edge leads to it", quote(name)),
            ));
            nodes[..=root].rotate_right(1);
        }
    }
}

/// Reads DOT or Mermaid, whichever is the program's language.
pub(crate) fn read(source: &str, program: &mut Program, report: &mut Report) {
    let mut comments = Comments::default();
    let mut sketch = Sketch {
        graph: Graph::default(),
        assembler: Assembler::new(source, &mut comments, report),
        first_source: None,
        strict: None,
    };
    match program.language() {
        Language::Dot => dot::read(source, &mut sketch).unwrap_or_else(|error| sketch.assembler.report.add(error)),
        _ => mermaid::read(source, &mut sketch),
    }
    sketch.choose_entry();
    let Sketch { graph, mut assembler, .. } = sketch;
    if !graph.nodes.is_empty() {
        for node in graph.nodes {
            node.begin(&mut assembler);
            node.end(&mut assembler);
        }
        let drafts = assembler.split();
        program.add(assembler.finish(drafts, Operands::Exact));
    }
}
