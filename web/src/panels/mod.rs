//! The panels, a file each. A panel is drawn from its props alone, and sends actions to the reducer.
//!
//! They share `moment`, the step that is shown; `mention`, for names that can be pointed at; and `choice`, a menu.

pub(crate) mod choice;
pub(crate) mod clicks;
pub(crate) mod compare;
pub(crate) mod editor;
pub(crate) mod header;
pub(crate) mod help;
pub(crate) mod holdings;
pub(crate) mod inspector;
pub(crate) mod mention;
pub(crate) mod moment;
pub(crate) mod panes;
pub(crate) mod pipeline;
pub(crate) mod player;
pub(crate) mod program;
pub(crate) mod pseudocode;
pub(crate) mod share;
pub(crate) mod splitter;
pub(crate) mod tree;

mod calls;
mod camera;
mod chip;
mod export;
mod flow;
mod framing;
mod gestures;
mod lane;
mod machine;
mod menu;
mod minimap;
mod moving;
pub(crate) mod opener;
mod picker;
mod reading;
mod recent;
pub(crate) mod removal;
mod result;
mod rig;
mod search;
mod settings;
mod shapes;
mod size;
mod timeline;
mod tools;
mod viewport;
mod walker;
