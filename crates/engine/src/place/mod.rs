//! Phi placement. A file for each way to find the blocks where a variable's values meet; here, what they share:
//! whether the form puts a phi in such a block.

pub mod dj;
pub mod worklist;

use phiscope_ir::{Block, Editor, Inst, Silent, Var};

use crate::frontiers::{self, Frontiers};
use crate::liveness::Liveness;
use crate::sets::BlockSet;
use crate::sites::Sites;
use crate::ssa::Skeleton;
use crate::{Algorithm, Form, Options, Phase, Refusal, Tracer};

/// Maximal form makes a phi operand for each variable on each edge into a join.
const MAXIMAL_LIMIT: usize = 5_000_000;
/// The DJ graph may be searched whole for each variable.
const DJ_LIMIT: usize = 500_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// The block assigns the variable, and waits its turn.
    Site { var: Var, block: Block },
    /// All the variable's sites have been told.
    Start(Var),
    /// Maximal form asks for no reason beyond `at` being a join.
    Everywhere { var: Var, at: Block, verdict: Verdict },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    Placed(Inst),
    /// Another block led here first.
    Decided,
    /// The input has a phi for it here.
    Present,
    /// Declined: no block reads the variable before assigning it.
    Local,
    /// Declined: the variable is not live in.
    Dead,
}

/// A way to find the blocks, with what it needs to know of the graph.
pub(crate) enum Method {
    Worklist(Frontiers),
    Dj,
    Everywhere(Vec<Block>),
}

impl Method {
    /// For at most that many variables.
    pub(crate) fn new(
        skeleton: &Skeleton,
        variables: usize,
        form: Form,
        options: Options,
        trace: &mut impl Tracer,
    ) -> Result<Method, Refusal> {
        let Skeleton { graph, order, .. } = skeleton;
        let within = |size: usize, limit: usize, what: &str| {
            let reason = || format!("{what}: {variables} times {size} is over the limit of {limit}");
            Refusal::unless(
                size.saturating_mul(variables) <= limit,
                "choose pruned form with the algorithm `cytron`",
                reason,
            )
        };
        if form == Form::Maximal {
            let is_join = |&block: &Block| {
                graph.predecessors(block).filter(|&(_, source)| order.reaches(source)).nth(1).is_some()
            };
            let joins: Vec<Block> = graph.blocks().iter().copied().filter(is_join).collect();
            let edges = joins.iter().map(|&join| graph.predecessors(join).count()).sum();
            within(edges, MAXIMAL_LIMIT, "maximal form has an operand for every variable on every edge into a join")?;
            return Ok(Method::Everywhere(joins));
        }
        if options.algorithm == Algorithm::Dj {
            within(
                graph.size(),
                DJ_LIMIT,
                "the DJ graph is searched again for every variable, and each search may visit every block",
            )?;
            return Ok(Method::Dj);
        }
        Ok(Method::Worklist(frontiers::find(skeleton, options.frontiers, trace)))
    }

    /// Gives each of `variables` its phis.
    pub(crate) fn place(
        &self,
        editor: &mut Editor<impl Tracer>,
        skeleton: &Skeleton,
        sites: &Sites,
        variables: &[Var],
        form: Form,
    ) {
        // Placement asks for a variable's liveness when it needs it. This walk is for showing.
        if editor.trace.is_listening()
            && (matches!(self, Method::Worklist(_)) || matches!(form, Form::SemiPruned | Form::Pruned))
        {
            editor.trace.tell(Phase::Liveness);
            let mut liveness = Liveness::new(&skeleton.graph, &skeleton.order, sites);
            for &var in variables {
                if editor.trace.is_listening() {
                    liveness.walk(var, editor.trace);
                }
            }
        }
        self.place_unwatched(editor, skeleton, sites, variables, form);
    }

    /// The same, with no phase that shows liveness.
    pub(crate) fn place_unwatched(
        &self,
        editor: &mut Editor<impl Tracer>,
        skeleton: &Skeleton,
        sites: &Sites,
        variables: &[Var],
        form: Form,
    ) {
        let liveness = Liveness::new(&skeleton.graph, &skeleton.order, sites);
        let [decided, present] = [(); 2].map(|()| BlockSet::new(skeleton.graph.size()));
        let mut judge = Judge { sites, form, liveness, decided, present, walked: false };
        match self {
            Method::Worklist(frontiers) => worklist::place(editor, &mut judge, frontiers, variables),
            Method::Dj => dj::place(editor, &mut judge, skeleton, variables),
            Method::Everywhere(joins) => {
                editor.trace.tell(Phase::Place(form));
                for &var in variables {
                    judge.restart(var);
                    for &at in joins {
                        let verdict = judge.decide(editor, var, at);
                        editor.trace.tell(Event::Everywhere { var, at, verdict });
                    }
                }
            }
        }
    }
}

/// Decides on the phis of one variable at a time.
struct Judge<'a> {
    sites: &'a Sites,
    form: Form,
    liveness: Liveness<'a>,
    decided: BlockSet,
    present: BlockSet,
    /// Whether `liveness` has been asked about this variable.
    walked: bool,
}

impl<'a> Judge<'a> {
    fn restart(&mut self, var: Var) {
        self.present.restart(self.sites.merged.of(var));
        self.decided.clear();
        self.walked = false;
    }

    /// Turns to `var`, and gives the blocks to start from. If it can get no phi and nobody is to hear why, there are none.
    fn start(&mut self, var: Var, trace: &mut impl Tracer) -> &'a [Block] {
        if self.form != Form::Minimal && self.sites.exposed.of(var).is_empty() && !trace.is_listening() {
            return &[];
        }
        self.restart(var);
        let assigned = self.sites.assigned.of(var);
        assigned.iter().for_each(|&block| trace.tell(Event::Site { var, block }));
        trace.tell(Event::Start(var));
        assigned
    }

    #[inline]
    fn decide(&mut self, editor: &mut Editor<impl Tracer>, var: Var, at: Block) -> Verdict {
        if !self.decided.insert(at) {
            Verdict::Decided
        } else if self.present.contains(at) {
            Verdict::Present
        } else if self.form == Form::SemiPruned && self.sites.exposed.of(var).is_empty() {
            Verdict::Local
        } else if self.form == Form::Pruned && !self.is_live(var, at) {
            Verdict::Dead
        } else {
            Verdict::Placed(editor.add_phi(at, var))
        }
    }

    fn is_live(&mut self, var: Var, at: Block) -> bool {
        if !std::mem::replace(&mut self.walked, true) {
            self.liveness.walk(var, &mut Silent);
        }
        self.liveness.live_in().contains(at)
    }
}
