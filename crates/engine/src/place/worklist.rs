//! Phi placement by iterated dominance frontiers (Cytron et al. 1991).
//!
//! A phi is itself an assignment, so a block where values meet joins the worklist. It does so even if its phi is
//! pruned, which makes each form a subset of the one before it.

use std::collections::VecDeque;

use phiscope_ir::{Block, Editor, Var};

use super::{Judge, Verdict};
use crate::frontiers::Frontiers;
use crate::sets::BlockSet;
use crate::{Phase, Tracer};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    Take {
        var: Var,
        block: Block,
    },
    /// `at` is in the frontier of `because`, and goes on the worklist if `queued`.
    Join {
        var: Var,
        at: Block,
        because: Block,
        verdict: Verdict,
        queued: bool,
    },
}

pub(super) fn place(editor: &mut Editor<impl Tracer>, judge: &mut Judge, frontiers: &Frontiers, variables: &[Var]) {
    editor.trace.tell(Phase::Place(judge.form));
    let (mut worklist, mut ever_queued) = (VecDeque::new(), BlockSet::new(editor.block_count()));
    for &var in variables {
        let sites = judge.start(var, editor.trace);
        worklist.extend(sites);
        ever_queued.restart(sites);
        while let Some(block) = worklist.pop_front() {
            editor.trace.tell(Event::Take { var, block });
            for &at in frontiers.of(block) {
                let (verdict, queued) = (judge.decide(editor, var, at), ever_queued.insert(at));
                worklist.extend(queued.then_some(at));
                editor.trace.tell(Event::Join { var, at, because: block, verdict, queued });
            }
        }
    }
}
