//! Functions as phiscope's passes see them: blocks, edges with identity, and instructions that list what they
//! define and use. This crate knows no text format and no pass.

mod build;
mod constraint;
mod edit;
mod escapes;
mod function;
mod ids;
mod input;
mod instruction;
mod interpret;
pub mod machine;
mod meaning;
mod operator;
mod order;
mod reshape;
mod tables;
mod trace;
mod verify;

pub use build::Builder;
pub use constraint::Constraint;
pub use edit::{Edit, Editor};
pub use escapes::unescape;
pub use function::{Function, version_stems};
pub use ids::{Block, Edge, Inst, Span, Text, Type, Var};
pub use instruction::{Effect, Flow, Instruction, LOCAL_ARRAY_PREFIX, Op, Operand, SPILL_AREA, is_local_array};
pub use interpret::{Fault, Finished, Given, Interpreter, Move, RunError, Sighting, Usage, WATCH_LIMIT};
pub use meaning::{Behaviour, Constant, Identity, Integer, Known, Operation, Predicate, Promises, Reading};
pub use operator::{Binary, Primitive, Unary};
pub use reshape::Reshape;
pub use tables::{BlockData, EdgeData, EdgeKind, Name, Signature};
pub use trace::{Silent, Trace};
pub use verify::{Violation, verify, verify_out_of_ssa, verify_ssa};
