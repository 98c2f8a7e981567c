//! From a list of labels and statements to a function. Languages that find their blocks by leaders share this.

mod leaders;
mod phis;
mod shadows;

use std::borrow::Cow;

use phiscope_ir::{Block, Builder, Edge, Function, Instruction, Op, Operand, Span, Text, Type, Var};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::comments::Comments;
use crate::diagnostic::{Diagnostic, Report, line_at, quote};
use crate::{Construct, Event, Role};
pub(crate) use phis::Operands;
pub(crate) use shadows::Shadows;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Label(usize);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum LabelKind {
    /// Always starts a block.
    Named,
    /// A node of an edge list, which always starts a block.
    Node,
    /// Starts a block only if a jump leads there.
    LineNumber,
    /// Made by lowering. It has no name, and shares a block with any label at the same place.
    Mark(Role),
}

struct LabelData<'s> {
    name: Cow<'s, str>,
    kind: LabelKind,
    placed: Option<Span>,
    first_jump: Option<Span>,
    /// The block that the label starts or stands in.
    block: Option<Block>,
}

/// Where an edge leads, or where a phi's operand comes from.
#[derive(Clone, Copy)]
pub(crate) struct Target {
    pub(crate) label: Label,
    pub(crate) span: Span,
    pub(crate) weight: Option<u64>,
    /// What to write beside the edge, if the terminator does not say.
    pub(crate) caption: Text,
    /// Where in `Assembler::arguments` the values for the block's parameters are.
    pub(crate) arguments: Span,
}

impl Target {
    pub(crate) fn new(label: Label, span: Span) -> Self {
        Target { label, span, weight: None, caption: Text::default(), arguments: Span::default() }
    }
}

pub(crate) struct Statement {
    pub(crate) op: Op,
    pub(crate) defs: SmallVec<[Var; 4]>,
    pub(crate) operands: SmallVec<[Operand; 2]>,
    pub(crate) targets: Vec<Target>,
    pub(crate) text: Text,
    pub(crate) ty: Option<Type>,
    pub(crate) span: Span,
    pub(crate) comment: Text,
    /// Whether it is a phi that was written as a parameter of its block.
    pub(crate) is_parameter: bool,
}

impl Statement {
    pub(crate) fn new(op: Op, defs: &[Var], operands: &[Operand], span: Span) -> Self {
        let (defs, operands, none) = (defs.into(), operands.into(), Text::default());
        Statement {
            op,
            defs,
            operands,
            targets: Vec::new(),
            text: none,
            ty: None,
            span,
            comment: none,
            is_parameter: false,
        }
    }
}

enum Item {
    Label(Label, Text),
    Statement(Statement),
    Lower(Construct, Span),
}

/// A block whose edges are known, and whose statements are not yet instructions.
pub(crate) type Draft = (Block, Vec<Statement>);

pub(crate) struct Assembler<'s, 'r> {
    pub(crate) builder: Builder,
    pub(crate) report: &'r mut Report,
    source: &'s str,
    comments: &'r mut Comments<'s>,
    variables: FxHashMap<Cow<'s, str>, Var>,
    labels: Vec<LabelData<'s>>,
    label_names: FxHashMap<Cow<'s, str>, Label>,
    items: Vec<Item>,
    events: Vec<Event>,
    pub(crate) arguments: Vec<Operand>,
    /// The target of each edge that passes arguments.
    passing: FxHashMap<Edge, Target>,
    /// Whether control can run on past the last item.
    open: bool,
}

impl<'s, 'r> Assembler<'s, 'r> {
    pub(crate) fn new(source: &'s str, comments: &'r mut Comments<'s>, report: &'r mut Report) -> Self {
        let mut builder = Builder::default();
        builder.signature_mut().name = "main".to_owned();
        let (variables, labels, label_names, items, events, arguments, passing) = Default::default();
        Assembler {
            builder,
            report,
            source,
            comments,
            variables,
            labels,
            label_names,
            items,
            events,
            arguments,
            passing,
            open: true,
        }
    }

    pub(crate) fn declare_function(&mut self, name: &str, span: Span) {
        let comment = self.claim_comments(span);
        let signature = self.builder.signature_mut();
        (signature.name, signature.declared, signature.span, signature.comment) = (name.into(), true, span, comment);
    }

    pub(crate) fn add_param(&mut self, name: Cow<'s, str>, span: Span) -> Var {
        if self.variables.contains_key(&name) {
            let error = Diagnostic::error(span, format!("there is already a parameter called {}", quote(&name)));
            self.report.add(error.hint("give one of them another name"));
        }
        let var = self.variable(name);
        self.builder.signature_mut().params.push(var);
        var
    }

    pub(crate) fn variable(&mut self, name: Cow<'s, str>) -> Var {
        *self.variables.entry(name).or_insert_with_key(|name| self.builder.add_variable(name))
    }

    pub(crate) fn has_variable(&self, name: &str) -> bool {
        self.variables.contains_key(name)
    }

    pub(crate) fn label(&mut self, name: Cow<'s, str>) -> Label {
        *self.label_names.entry(name).or_insert_with_key(|name| {
            let (name, kind) = (name.clone(), LabelKind::Named);
            self.labels.push(LabelData { name, kind, placed: None, first_jump: None, block: None });
            Label(self.labels.len() - 1)
        })
    }

    pub(crate) fn place_label(&mut self, name: Cow<'s, str>, kind: LabelKind, span: Span) {
        let label = self.label(name);
        let data = &mut self.labels[label.0];
        if let Some(earlier) = data.placed {
            return self.report.add_with(|| {
                let line = line_at(self.source, earlier);
                let error = Diagnostic::error(span, format!("{} already labels line {line}", quote(&data.name)));
                error.hint("give one of the two another name")
            });
        }
        (data.placed, data.kind) = (Some(span), kind);
        let comment = if kind == LabelKind::LineNumber { Text::default() } else { self.claim_comments(span) };
        self.items.push(Item::Label(label, comment));
        self.open = true;
    }

    /// Listings often end by jumping to `exit`, or to the line after their last, without showing it.
    pub(crate) fn place_exit(&mut self) {
        let numbers = self.labels.iter().filter(|label| label.kind == LabelKind::LineNumber);
        let next = numbers
            .filter_map(|label| label.name.parse::<u32>().ok())
            .max()
            .map(|last| (u64::from(last) + 1).to_string());
        let is_exit =
            |label: &&LabelData| label.name.eq_ignore_ascii_case("exit") || Some(&*label.name) == next.as_deref();
        let missing = self.labels.iter().filter(|label| label.placed.is_none()).find(is_exit);
        if let Some((name, jump)) = missing.and_then(|label| Some((label.name.clone(), label.first_jump?))) {
            self.report.add(Diagnostic::note(jump, format!("took {} to be the end of the program", quote(&name))));
            self.place_label(name, LabelKind::Named, Span::default());
        }
    }

    pub(crate) fn mark(&mut self, role: Role) -> Target {
        let (name, kind) = (Cow::default(), LabelKind::Mark(role));
        self.labels.push(LabelData { name, kind, placed: None, first_jump: None, block: None });
        Target::new(Label(self.labels.len() - 1), Span::default())
    }

    pub(crate) fn place(&mut self, mark: Target) {
        self.open |= self.labels[mark.label.0].first_jump.is_some();
        self.items.push(Item::Label(mark.label, Text::default()));
    }

    pub(crate) fn announce(&mut self, construct: Construct, span: Span) {
        self.items.push(Item::Lower(construct, span));
    }

    pub(crate) fn push(&mut self, mut statement: Statement) {
        statement.comment = self.claim_comments(statement.span);
        self.open = !statement.op.is_terminator();
        for target in statement.targets.iter().filter(|_| !self.open) {
            self.labels[target.label.0].first_jump.get_or_insert(statement.span);
        }
        self.items.push(Item::Statement(statement));
    }

    /// Ends the block with a terminator that the source does not spell, unless it has ended.
    pub(crate) fn close(&mut self, op: Op, targets: &[Target]) {
        if self.open {
            self.push(Statement { targets: targets.to_vec(), ..Statement::new(op, &[], &[], Span::default()) });
        }
    }

    pub(crate) fn is_open(&self) -> bool {
        self.open
    }

    fn claim_comments(&mut self, span: Span) -> Text {
        let comment = if span.is_empty() { String::new() } else { self.comments.claim(span) };
        self.builder.add_text(&comment)
    }

    /// Turns the statements of the blocks that `split` found into instructions.
    pub(crate) fn finish(mut self, drafts: Vec<Draft>, rule: Operands) -> (Function, Vec<Event>) {
        for (block, mut statements) in drafts {
            self.pass_arguments(block, &mut statements);
            let mut in_body = false;
            for mut statement in statements {
                if statement.op == Op::Phi {
                    self.match_operands(block, &mut statement, in_body, rule);
                }
                in_body |= statement.op != Op::Phi;
                let Statement { op, defs, operands, text, ty, span, comment, .. } = statement;
                self.builder
                    .append(block, Instruction { op, defs: &defs, operands: &operands, text, ty, span, comment });
            }
        }
        (self.builder.finish(), self.events)
    }
}
