//! What the viewer likes, whatever the program. It is in no link.

use serde::{Deserialize, Serialize};

use super::records::Versioned;

const VERSION: u32 = 1;
/// The least and the most of the page's width that a column may have, in percent.
pub(crate) const NARROWEST: f32 = 12.0;
pub(crate) const WIDEST: f32 = 42.0;

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
pub(crate) struct Preferences {
    version: u32,
    /// `None` follows the system.
    pub(crate) dark: Option<bool>,
    pub(crate) speed: f64,
    #[serde(default)]
    pub(crate) panes: Panes,
}

impl Versioned for Preferences {
    fn is_newer(&self) -> bool {
        self.version > VERSION
    }
}

/// The columns on either side of the graph.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Column {
    Left,
    Right,
}

/// The panes that can be closed.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Pane {
    Program,
    Tree,
    Tables,
    Algorithm,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, Serialize)]
pub(crate) struct Panes {
    /// For each `Column`, its percentage of the page's width, if the viewer has set that.
    widths: [Option<f32>; 2],
    /// For each `Pane`, whether it is closed.
    closed: [bool; 4],
}

impl Panes {
    pub(super) fn resize(&mut self, column: Column, percent: f32) {
        self.widths[column as usize] = Some(percent.clamp(NARROWEST, WIDEST));
    }

    pub(super) fn close(&mut self, pane: Pane) {
        self.closed[pane as usize] = true;
    }

    pub(crate) fn width(self, column: Column) -> Option<f32> {
        self.widths[column as usize]
    }

    /// The closed panes, by the names that an embedded page has for them.
    pub(crate) fn closed(self) -> impl Iterator<Item = &'static str> {
        ["program", "tree", "stacks", "algorithm"]
            .into_iter()
            .zip(self.closed)
            .filter(|&(_, is_closed)| is_closed)
            .map(|(name, _)| name)
    }
}

impl Default for Preferences {
    fn default() -> Preferences {
        Preferences { version: VERSION, dark: None, speed: 1.0, panes: Panes::default() }
    }
}
