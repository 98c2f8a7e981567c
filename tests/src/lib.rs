//! Tests that cross crates. They are one binary, so that the workspace is linked once.
#![cfg(test)]

mod algorithms;
mod bril;
mod chains;
mod compare;
mod conventions;
mod corpus;
mod definitions;
mod errors;
mod frames;
mod graphs;
mod layout;
mod leaving;
mod llvm;
mod machines;
mod pipelines;
mod random;
mod referee;
mod repair;
mod reshaping;
mod running;
mod scale;
mod spellings;
mod support;
