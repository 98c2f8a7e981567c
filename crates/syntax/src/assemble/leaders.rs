//! Cutting statements into blocks at their leaders, and joining the blocks by edges.

use phiscope_ir::{Block, EdgeKind, Flow, Op, Operand, Span, Text};

use super::{Assembler, Draft, Item, Label, LabelKind, Statement, Target};
use crate::diagnostic::{Diagnostic, quote};
use crate::{Event, Leader, Role};

impl Assembler<'_, '_> {
    pub(crate) fn split(&mut self) -> Vec<Draft> {
        let mut drafts = self.cut();
        let first = drafts[0].0;
        if self.labels.iter().any(|label| label.block == Some(first) && label.first_jump.is_some()) {
            let entry = self.builder.add_entry();
            self.events.push(Event::Leader(entry, Leader::AddedEntry));
            drafts.insert(0, (entry, Vec::new()));
            let free = (0..).map(|n| if n == 0 { "entry".to_owned() } else { format!("entry{n}") });
            self.name_block(entry, free);
        }
        self.name_blocks(first);
        for (place, (block, statements)) in drafts.iter().enumerate() {
            let next = drafts.get(place + 1).map(|(next, _)| *next);
            match (statements.last().filter(|last| last.op.is_terminator()), next) {
                (Some(terminator), _) => self.connect(*block, terminator, next),
                (None, Some(next)) => {
                    _ = self.builder.add_edge(*block, next, EdgeKind::FallThrough, Text::default(), None)
                }
                (None, None) => {}
            }
            self.events.push(Event::Connect(*block));
        }
        drafts
    }

    fn cut(&mut self) -> Vec<Draft> {
        let mut drafts: Vec<Draft> = Vec::new();
        // The labels since the last statement. Which of them start a block is known when the next item comes.
        let mut waiting: Vec<(Label, Text)> = Vec::new();
        let mut lowered = Vec::new();
        for item in std::mem::take(&mut self.items) {
            match item {
                Item::Lower(construct, span) => lowered.push(Event::Lower(construct, span)),
                Item::Label(label, comment) => {
                    let strong = |label: Label| matches!(self.labels[label.0].kind, LabelKind::Named | LabelKind::Node);
                    if strong(label) && waiting.iter().any(|&(earlier, _)| strong(earlier)) {
                        self.settle(&mut drafts, &mut waiting, Leader::Label);
                    }
                    waiting.push((label, comment));
                }
                Item::Statement(statement) => {
                    self.events.append(&mut lowered);
                    self.settle(&mut drafts, &mut waiting, Leader::AfterJump);
                    if let Some((block, statements)) = drafts.last_mut() {
                        self.extend(*block, statement.span);
                        statements.push(statement);
                    }
                }
            }
        }
        self.events.append(&mut lowered);
        if drafts.is_empty() || self.reason(&waiting).is_some() {
            self.settle(&mut drafts, &mut waiting, Leader::End);
        }
        drafts
    }

    /// Why these labels start a block, if they do.
    fn reason(&self, labels: &[(Label, Text)]) -> Option<Leader> {
        let reasons = labels.iter().map(|(label, _)| &self.labels[label.0]).filter_map(|label| {
            Some(match (label.kind, label.first_jump) {
                (LabelKind::Node, _) => (0, Leader::Node),
                (LabelKind::Mark(Role::Next), Some(_)) => (4, Leader::AfterJump),
                (LabelKind::Mark(role), Some(_)) => (2, Leader::Lowered(role)),
                (_, Some(jump)) => (1, Leader::Target(jump)),
                (LabelKind::Named, None) => (5, Leader::Label),
                _ => return None,
            })
        });
        reasons.min_by_key(|&(rank, _)| rank).map(|(_, leader)| leader)
    }

    /// Starts a block here if one is due, and gives the waiting labels their block.
    fn settle(&mut self, drafts: &mut Vec<Draft>, waiting: &mut Vec<(Label, Text)>, after_jump: Leader) {
        let leader = match (drafts.last(), self.reason(waiting)) {
            (None, Some(Leader::Node)) => Some(Leader::Node),
            (None, _) => Some(Leader::First),
            (_, Some(Leader::AfterJump)) => Some(after_jump),
            (_, Some(reason)) => Some(reason),
            (Some((_, before)), None) => before.last().filter(|last| last.op.is_terminator()).map(|_| after_jump),
        };
        if let Some(leader) = leader {
            let block = self.builder.add_block(Span::default());
            drafts.push((block, Vec::new()));
            self.events.push(Event::Leader(block, leader));
            let named = waiting.iter().filter(|(label, _)| !matches!(self.labels[label.0].kind, LabelKind::Mark(_)));
            if let Some(&(label, comment)) =
                named.min_by_key(|(label, _)| self.labels[label.0].kind == LabelKind::LineNumber)
            {
                let name = self.builder.add_text(&self.labels[label.0].name);
                let data = self.builder.block_mut(block);
                (data.name, data.comment, data.span) = (name, comment, self.labels[label.0].placed.unwrap_or_default());
            }
        }
        for (label, _) in waiting.drain(..) {
            self.labels[label.0].block = drafts.last().map(|(block, _)| *block);
        }
    }

    fn extend(&mut self, block: Block, span: Span) {
        let known = &mut self.builder.block_mut(block).span;
        if !span.is_empty() {
            *known = if known.is_empty() { span } else { known.to(span) };
        }
    }

    /// Calls the n-th block `Bn` if it has no label, or takes the next number that is free.
    fn name_blocks(&mut self, first: Block) {
        let mut number = 0;
        let blocks: Vec<Block> = self.builder.blocks().iter().copied().skip_while(|&block| block != first).collect();
        for (place, block) in blocks.into_iter().enumerate() {
            if self.builder.block(block).name.is_empty() {
                number = number.max(place);
                let free = std::iter::repeat_with(|| {
                    number += 1;
                    format!("B{number}")
                });
                self.name_block(block, free);
            }
        }
    }

    fn name_block(&mut self, block: Block, mut candidates: impl Iterator<Item = String>) {
        // A name that only a phi mentions may be meant for this very block.
        let labels = |name: &str| self.label_names.get(name).map(|label| &self.labels[label.0]);
        let is_taken =
            |name: &str| labels(name).is_some_and(|label| label.placed.is_some() || label.first_jump.is_some());
        let name = candidates.find(|name| !is_taken(name)).unwrap_or_default();
        self.builder.block_mut(block).name = self.builder.add_text(&name);
    }

    fn connect(&mut self, block: Block, terminator: &Statement, next: Option<Block>) {
        for (index, target) in terminator.targets.iter().enumerate() {
            let Some(to) = self.resolve(target) else { continue };
            let implied = matches!(self.labels[target.label.0].kind, LabelKind::Mark(_)) && Some(to) == next;
            let (kind, caption) = match (terminator.op, terminator.operands.get(index + 1)) {
                (Op::Jump | Op::Machine(_, Flow::Jump), _) if index == 0 => (EdgeKind::Jump, String::new()),
                (Op::Jump | Op::Return, _) => (EdgeKind::Added, String::new()),
                (op, _) if op.is_two_way() && index == 0 => (EdgeKind::Arm, "T".to_owned()),
                (op, _) if op.is_two_way() => {
                    (if implied { EdgeKind::FallThrough } else { EdgeKind::Arm }, "F".to_owned())
                }
                (Op::Switch, Some(Operand::Int(case))) => (EdgeKind::Case, case.to_string()),
                (Op::Switch, _) => (EdgeKind::Case, "else".to_owned()),
                _ => (EdgeKind::Arm, String::new()),
            };
            let caption = if caption.is_empty() { target.caption } else { self.builder.add_text(&caption) };
            let edge = self.builder.add_edge(block, to, kind, caption, target.weight);
            self.passing.extend((!target.arguments.is_empty()).then_some((edge, *target)));
            if kind == EdgeKind::Added {
                self.builder.block_mut(to).added = true;
                self.builder.block_mut(block).added |= block == self.builder.entry() && terminator.op == Op::Jump;
            }
        }
    }

    pub(super) fn resolve(&mut self, target: &Target) -> Option<Block> {
        let label = &self.labels[target.label.0];
        if label.block.is_none() {
            self.report.add_with(|| {
                let known = self.labels.iter().filter(|label| label.placed.is_some()).map(|label| &*label.name);
                let error = Diagnostic::error(target.span, format!("no block is called {}", quote(&label.name)));
                error.suggest(&label.name, known, "put that label before the statement to jump to")
            });
        }
        label.block
    }
}
