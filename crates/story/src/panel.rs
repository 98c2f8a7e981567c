//! What an algorithm holds, in terms that any page can show. A long panel gives only the page that the step is
//! on, so a frame costs the same in a function of any size.

use std::ops::Range;

use phiscope_ir::{Block, Var};

use crate::text::{Part, say};
use crate::{Frame, Piece, phases};

const ROWS: usize = 14;
const STACKS: usize = 6;
const STACK_DEPTH: usize = 5;
const SET_ITEMS: usize = 16;

#[derive(Clone, Debug, PartialEq)]
pub enum Panel {
    /// A worklist or a path: `length` items, of which these are the first.
    List { title: &'static str, items: Vec<Piece>, length: usize },
    /// Rows `page` of `length`.
    Table { title: &'static str, headers: &'static [&'static str], rows: Vec<Row>, page: Range<usize>, length: usize },
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Row {
    pub cells: Vec<Vec<Piece>>,
    pub current: bool,
}

/// Stacks `page` of `length`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stacks {
    pub stacks: Vec<Stack>,
    pub page: Range<usize>,
    pub length: usize,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stack {
    pub variable: Piece,
    /// The topmost values, from the top down, each with the block that pushed it.
    pub entries: Vec<(Piece, Piece)>,
    pub height: usize,
    pub current: bool,
}

/// The page that is `turns` away from the one with `place` on it.
fn page(place: usize, turns: isize, size: usize, length: usize) -> Range<usize> {
    let first = (place / size).saturating_add_signed(turns).min(length.saturating_sub(1) / size) * size;
    first..length.min(first + size)
}

impl Frame<'_> {
    /// Long tables are `turns` pages on from the step's.
    pub fn panels(&self, turns: isize) -> Vec<Panel> {
        if self.chapter.abridged { Vec::new() } else { phases::panels(&Frame { turns, ..*self }) }
    }

    /// `None` outside renaming.
    pub fn stacks(&self, turns: isize) -> Option<Stacks> {
        let (story, history) = (self.story, &self.facts.stacks);
        phases::walk::kind(self.chapter.phase)?;
        let recent = story.steps[self.chapter.steps.start..=self.time as usize].iter().rev().take(ROWS);
        let place = recent.filter_map(|step| history.places[step.subject.1?]).next().unwrap_or(0);
        let page = page(place, turns, STACKS, history.variables.len());
        let stack = |&var: &Var| {
            let entries = history.at(var, self.time).take(STACK_DEPTH);
            Stack {
                variable: story.name(var),
                entries: entries
                    .map(|entry| (story.value(entry.value), say!(story, "{0}", entry.block).remove(0)))
                    .collect(),
                height: history.at(var, self.time).next().map_or(0, |top| top.height),
                current: self.step.subject.1 == Some(var),
            }
        };
        Some(Stacks {
            stacks: history.variables[page.clone()].iter().map(stack).collect(),
            page,
            length: history.variables.len(),
        })
    }

    pub(crate) fn list(&self, title: &'static str, blocks: impl Iterator<Item = Block>, length: usize) -> Panel {
        let mut items = Vec::new();
        blocks.take(SET_ITEMS).for_each(|block| block.write(self.story, &mut items));
        Panel::List { title, items, length }
    }

    /// A row for each block: its name, then `cells`.
    pub(crate) fn table(
        &self,
        title: &'static str,
        headers: &'static [&'static str],
        cells: impl Fn(Block) -> Vec<Vec<Piece>>,
    ) -> Panel {
        let (blocks, current) = (self.function().blocks(), self.step.subject.0.map(|block| self.place(block)));
        self.rows(title, headers, blocks.len(), current, |place| {
            [vec![self.cell(Some(blocks[place]))], cells(blocks[place])].concat()
        })
    }

    pub(crate) fn rows(
        &self,
        title: &'static str,
        headers: &'static [&'static str],
        length: usize,
        current: Option<usize>,
        cells: impl Fn(usize) -> Vec<Vec<Piece>>,
    ) -> Panel {
        let page = page(current.unwrap_or(0), self.turns, ROWS, length);
        let rows = page.clone().map(|place| Row { cells: cells(place), current: Some(place) == current }).collect();
        Panel::Table { title, headers, rows, page, length }
    }

    pub(crate) fn set<T: Part>(&self, items: impl ExactSizeIterator<Item = T>) -> Vec<Piece> {
        self.story.join(items, ", ", ", ", SET_ITEMS)
    }

    pub(crate) fn cell(&self, item: Option<impl Part>) -> Vec<Piece> {
        self.set(item.into_iter())
    }
}
