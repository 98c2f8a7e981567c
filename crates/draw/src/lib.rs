//! Layout, and a frame as a scene of keyed shapes. This crate knows no DOM.

mod arcs;
mod curved;
pub mod export;
mod flow;
mod geometry;
mod json;
mod layered;
mod loops;
mod marks;
mod metrics;
mod plan;
mod scene;
mod svg;
mod tree;

pub use flow::{View, flow_scene};
pub use geometry::{Geometry, Graph, Layout, Link, Point, Rect, Route};
pub use json::{flow_json, tree_json};
pub use plan::{BLOCK_LIMIT, Plan, TooLarge};
pub use scene::{Form, Part, Run, Scene, Shape};
pub use svg::svg;
pub use tree::{TreePlan, tree_scene};
