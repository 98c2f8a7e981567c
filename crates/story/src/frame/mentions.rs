//! A sentence is the source of its picture. What is lit, where the view goes, which rows a table shows and which
//! variables a step concerns are all worked out here, from what the sentence mentions. So a narrator cannot say one thing
//! and show another.

use cranelift_entity::EntityRef;
use phiscope_ir::{Block, Inst, Var};

use super::Frame;
use super::piece::Mention;
use super::telling::{Focus, Telling};

impl Frame<'_> {
    /// Makes the telling point at all that its sentence mentions. The sentence must be of this frame's story.
    ///
    /// The block that the telling is about stays so if the sentence names it, or names none. Otherwise it is the first
    /// that the sentence names.
    pub fn illustrate(&self, mut telling: Telling) -> Telling {
        let function = self.function();
        let focus = &mut telling.focus;
        for piece in &telling.sentence {
            match piece.mention {
                Mention::Block(block) if function.has_block(block) => add_once(&mut focus.named, block),
                Mention::Name { name, .. } if name.index() < self.story.function().names().len() => {
                    add_once(&mut focus.names, name);
                }
                // The step may speak of a block that it has just removed.
                _ => {}
            }
            if let Some(inst) = piece.quotes.filter(|&inst| self.has_line(inst)) {
                add_once(&mut focus.quoted, inst);
            }
        }

        if !focus.named.is_empty() && focus.block.is_none_or(|block| !focus.named.contains(&block)) {
            focus.block = focus.named.first().copied();
        }
        let spans = [
            Some(focus.source),
            focus.inst.map(|inst| function.inst(inst).span),
            focus.block.map(|block| function.block(block).span),
        ];
        focus.source = spans.into_iter().flatten().find(|span| !span.is_empty()).unwrap_or_default();
        telling
    }

    /// Whether the instruction is in one of the blocks that are drawn at this step.
    fn has_line(&self, inst: Inst) -> bool {
        let function = self.function();
        inst.index() < function.inst_count() && function.has_block(function.block_of(inst)) && self.shows(inst)
    }

    /// The variables whose names the focus has, in the sentence or in the lines that it quotes.
    pub(super) fn variables_in(&self, focus: &Focus) -> Vec<Var> {
        let function = self.function();
        let mut names: Vec<Var> = focus.var.iter().chain(&focus.names).chain(&focus.unlisted).copied().collect();
        // A long line is quoted only in part.
        for instruction in focus.quoted.iter().map(|&inst| function.inst(inst)) {
            names.extend(instruction.defs);
            names.extend(instruction.uses().map(|(_, var)| var));
        }
        names.into_iter().map(|name| self.story.function().name(name).variable).collect()
    }

    /// The line that defines the name, or the first if several do.
    pub fn definition(&self, name: Var) -> Option<Inst> {
        let function = self.function();
        let definitions = self.code.definitions.get_or_init(|| {
            let defs = function
                .instructions()
                .flat_map(|inst| function.inst(inst).defs.iter().map(move |&def| (def, Some(inst))));
            defs.collect::<Vec<_>>().into_iter().rev().collect()
        });
        definitions[name].filter(|&inst| self.has_line(inst))
    }
}

fn add_once<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}

/// What a row of a table, or a stack, is to a step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relevance {
    /// The step says nothing of it.
    #[default]
    None,
    /// The sentence mentions it.
    Named,
    /// The step is about it.
    Current,
}

/// What a row of a table can be about.
pub(crate) trait Topic {
    fn relevance(&self, frame: &Frame, focus: &Focus) -> Relevance;
}

fn relevance(is_current: bool, is_named: bool) -> Relevance {
    if is_current {
        Relevance::Current
    } else if is_named {
        Relevance::Named
    } else {
        Relevance::None
    }
}

impl Topic for Block {
    fn relevance(&self, _: &Frame, focus: &Focus) -> Relevance {
        relevance(focus.block == Some(*self), focus.named.contains(self))
    }
}

impl Topic for Inst {
    fn relevance(&self, _: &Frame, focus: &Focus) -> Relevance {
        relevance(focus.inst == Some(*self), focus.quoted.contains(self) || focus.related.contains(self))
    }
}

/// The row of a variable is also that of its versions.
impl Topic for Var {
    fn relevance(&self, frame: &Frame, focus: &Focus) -> Relevance {
        let is_own = |&name: &Var| name == *self || frame.story.function().name(name).variable == *self;
        relevance(focus.var.as_ref().is_some_and(is_own), focus.names.iter().chain(&focus.unlisted).any(is_own))
    }
}

/// For a row whose narrator works out what it is to the step.
impl Topic for Relevance {
    fn relevance(&self, _: &Frame, _: &Focus) -> Relevance {
        *self
    }
}
