//! The classroom: how its state changes, and a panel for each room.

mod check;
mod deeds;
mod exercise;
mod lesson;
mod panel;
mod predict;
mod progress;
mod quiz;
mod run;
mod scenes;
mod why;

pub(crate) use panel::{Listing, RoomPanel};
