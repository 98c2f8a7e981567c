//! Phi placement by iterated dominance frontiers (Cytron et al. 1991).
//!
//! A phi is itself an assignment, so a block where values meet joins the worklist. It does so even if its phi is
//! pruned, which makes each form a subset of the one before it.

use std::collections::VecDeque;

use phiscope_ir::{Block, Editor, Inst, Silent, Var};

use crate::frontiers::Frontiers;
use crate::liveness::Liveness;
use crate::sets::BlockSet;
use crate::sites::Sites;
use crate::ssa::Skeleton;
use crate::{Phase, Tracer};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Form {
    /// A phi wherever two of a variable's values meet.
    #[default]
    Minimal,
    /// Only for variables that some block reads before it assigns them.
    SemiPruned,
    /// Only where the variable is live in.
    Pruned,
}

impl Form {
    pub const ALL: &[Form] = &[Form::Minimal, Form::SemiPruned, Form::Pruned];

    pub fn id(self) -> &'static str {
        match self {
            Form::Minimal => "minimal",
            Form::SemiPruned => "semi-pruned",
            Form::Pruned => "pruned",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// The block assigns the variable, and goes on the worklist.
    Site {
        var: Var,
        block: Block,
    },
    /// The worklist holds all the variable's sites.
    Start(Var),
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    Placed(Inst),
    /// Another block's frontier led here first.
    Decided,
    /// The input has a phi for it here.
    Present,
    /// Declined: no block reads the variable before assigning it.
    Local,
    /// Declined: the variable is not live in.
    Dead,
}

/// Gives each of `variables` its phis.
pub(crate) fn place(
    editor: &mut Editor<impl Tracer>,
    skeleton: &Skeleton,
    sites: &Sites,
    variables: &[Var],
    form: Form,
) {
    let mut liveness = Liveness::new(&skeleton.graph, &skeleton.order, sites);
    // Placement asks for a variable's liveness when it needs it. This walk is for showing.
    if editor.trace.is_listening() {
        editor.trace.tell(Phase::Liveness);
        for &var in variables {
            if editor.trace.is_listening() {
                liveness.walk(var, editor.trace);
            }
        }
    }
    editor.trace.tell(Phase::Place(form));
    let [queued, decided, present] = [(); 3].map(|()| BlockSet::new(skeleton.graph.size()));
    let mut placer = Placer {
        frontiers: &skeleton.frontiers,
        sites,
        form,
        liveness,
        worklist: VecDeque::new(),
        queued,
        decided,
        present,
    };
    variables.iter().for_each(|&var| placer.place(editor, var));
}

struct Placer<'a> {
    frontiers: &'a Frontiers,
    sites: &'a Sites,
    form: Form,
    liveness: Liveness<'a>,
    worklist: VecDeque<Block>,
    queued: BlockSet,
    decided: BlockSet,
    present: BlockSet,
}

impl Placer<'_> {
    fn place(&mut self, editor: &mut Editor<impl Tracer>, var: Var) {
        let is_local = self.form != Form::Minimal && self.sites.exposed.of(var).is_empty();
        if is_local && !editor.trace.is_listening() {
            return;
        }
        let assigned = self.sites.assigned.of(var);
        self.worklist.extend(assigned);
        self.queued.restart(assigned);
        self.present.restart(self.sites.merged.of(var));
        self.decided.clear();
        assigned.iter().for_each(|&block| editor.trace.tell(Event::Site { var, block }));
        editor.trace.tell(Event::Start(var));

        let mut walked = false;
        while let Some(block) = self.worklist.pop_front() {
            editor.trace.tell(Event::Take { var, block });
            for &at in self.frontiers.of(block) {
                let verdict = if !self.decided.insert(at) {
                    Verdict::Decided
                } else if self.present.contains(at) {
                    Verdict::Present
                } else if self.form == Form::SemiPruned && is_local {
                    Verdict::Local
                } else if self.form == Form::Pruned && !self.is_live(var, at, &mut walked) {
                    Verdict::Dead
                } else {
                    Verdict::Placed(editor.add_phi(at, var))
                };
                let queued = self.queued.insert(at);
                if queued {
                    self.worklist.push_back(at);
                }
                editor.trace.tell(Event::Join { var, at, because: block, verdict, queued });
            }
        }
    }

    fn is_live(&mut self, var: Var, at: Block, walked: &mut bool) -> bool {
        if !std::mem::replace(walked, true) {
            self.liveness.walk(var, &mut Silent);
        }
        self.liveness.live_in().contains(at)
    }
}
