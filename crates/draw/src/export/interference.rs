//! The interference graph as a file. A pane shows only a part of a large graph, but a file has all of it.

use std::fmt::Write;

use phiscope_story::{Conflicts, Focus, Frame, Relevance};

use super::dot::{DASHED, DEFAULTS, LIT, quote};
use crate::conflicts::conflicts_scene;
use crate::plan::TooLarge;
use crate::scene::Scene;
use crate::view::View;

/// On a ring with more nodes than this, the edges could not be followed.
const NODE_LIMIT: usize = 100;

/// The whole graph of one step.
#[derive(Clone, Debug)]
pub struct Interference {
    function: String,
    graph: Conflicts,
}

impl Interference {
    /// `None` if the pass has built no graph by this step.
    pub fn of(frame: &Frame) -> Option<Interference> {
        Some(Interference {
            function: frame.function().signature().name.clone(),
            graph: frame.all_conflicts(&frame.telling().focus)?,
        })
    }

    /// The picture, for SVG or TikZ.
    pub fn scene(&self, focus: &Focus) -> Result<Scene, TooLarge> {
        TooLarge::check(self.graph.nodes.len(), "names in the interference graph", NODE_LIMIT)?;
        Ok(conflicts_scene(&self.graph, focus, &View::WHOLE))
    }

    /// The text of a DOT file, which has no limit on its size. A node's outer label is its register.
    pub fn dot(&self) -> String {
        let mut out = format!("graph {} {{\n{DEFAULTS}  layout=circo;\n", quote(&self.function));
        for (place, node) in self.graph.nodes.iter().enumerate() {
            let [name, note] = [&node.name, &node.note].map(|piece| quote(&piece.text));
            let lit = if node.relevance == Relevance::Current { LIT } else { "" };
            let dashed = if node.is_present { "" } else { DASHED };
            _ = writeln!(out, "  {place} [label={name}, xlabel={note}{lit}{dashed}];");
        }
        for edge in &self.graph.edges {
            _ = writeln!(out, "  {} -- {};", edge.ends[0], edge.ends[1]);
        }
        out + "}\n"
    }
}
