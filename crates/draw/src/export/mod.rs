//! Pictures as files for other programs. In each, the user's text stays text.

mod dot;
mod tikz;
mod worksheet;

use phiscope_story::{Focus, Frame, Story};

use crate::{Layout, Plan, Scene, TooLarge, TreePlan, View, flow_scene, tree_scene};

pub use dot::dot;
pub use tikz::{OVERLAY_LIMIT, beamer, tikz};
pub use worksheet::worksheet;

/// Which picture of a step is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Picture {
    Flow(Layout),
    Tree,
}

impl Picture {
    pub fn scene(self, frame: &Frame, focus: &Focus) -> Result<Scene, TooLarge> {
        Ok(match self {
            Picture::Flow(layout) => flow_scene(frame, focus, &Plan::new(frame, layout, &[])?, &View::WHOLE),
            Picture::Tree => tree_scene(frame, focus, &TreePlan::new(frame), &View::WHOLE),
        })
    }

    fn at(self, story: &Story, step: usize) -> Result<Scene, TooLarge> {
        self.scene(&story.frame(step), &story.frame(step).telling().focus)
    }
}
