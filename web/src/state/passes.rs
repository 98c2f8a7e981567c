//! The changes to the pipeline and to the comparison. None of them drops an edit that the viewer has made.

use phiscope_engine::{Algorithm, Allocator, Call, Form, Options, Pass, Propagation};
use phiscope_story::{Request, is_dense};

use super::{Arrival, State};

/// What two ways to build SSA may differ in. They share all other options.
const COMPARED: [&str; 3] = ["algorithm", "form", "fold-copies"];

/// A pipeline that undo goes back to, and the step that the viewer was at in it.
#[derive(Clone)]
pub(crate) struct Earlier {
    passes: Option<Vec<Call>>,
    step: usize,
}

pub(crate) fn builds_ssa(pass: Pass) -> bool {
    matches!(pass, Pass::Ssa | Pass::Mem2Reg)
}

/// What the two sides of a comparison differ in.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Compared {
    Building,
    Propagation,
    Allocators,
    /// Dense constant propagation, and `sccp`. Both have the same options.
    Density,
}

fn other_allocator(allocator: Allocator) -> Allocator {
    if allocator == Allocator::Ssa { Allocator::ChaitinBriggs } else { Allocator::Ssa }
}

fn finds_constants(call: &Call) -> bool {
    matches!(call.pass, Pass::Sccp | Pass::Optimize)
}

fn opposite(propagation: Propagation) -> Propagation {
    if propagation == Propagation::Simple { Propagation::Conditional } else { Propagation::Simple }
}

/// The options of the other side, for a comparison that goes on when the viewer's own change.
fn facing(compared: Compared, own: Options, earlier: Options) -> Options {
    let mut other = if compared == Compared::Building { earlier } else { own };
    other.propagation = if compared == Compared::Propagation { opposite(own.propagation) } else { own.propagation };
    other.allocator = if compared == Compared::Allocators { other_allocator(own.allocator) } else { own.allocator };
    other
}

impl State {
    /// The pass that builds SSA form in the language of the program.
    pub(crate) fn builder(&self) -> Pass {
        self.story().map_or(Pass::Ssa, |story| Pass::building_ssa(story.function()))
    }

    pub(super) fn set_pipeline(&mut self, passes: Option<Vec<Call>>) {
        if passes == self.request.passes {
            return;
        }

        // Typing may make another function the largest, and the edits must not move to it.
        if passes.iter().flatten().any(Call::is_local) && self.request.function.is_none() {
            self.request.function = self.function_name();
        }
        let passes = std::mem::replace(&mut self.request.passes, passes);
        self.earlier_pipelines.push(Earlier { passes, step: self.step });
        self.request.compare = None;
    }

    pub(super) fn undo(&mut self) {
        if let Some(Earlier { passes, step }) = self.earlier_pipelines.pop() {
            self.request.passes = passes;
            self.arrival = Some(Arrival::Step(step));
        }
    }

    /// The viewer's own passes. Until they choose any, that is the one that builds SSA form.
    pub(crate) fn own_calls(&self) -> Vec<Call> {
        self.request.passes.clone().unwrap_or_else(|| vec![self.builder().into()])
    }

    pub(super) fn add_pass(&mut self, pass: Pass) {
        self.insert_call(self.own_calls().len(), pass.into());
    }

    /// Puts the call among the viewer's own, and goes to its first step.
    pub(super) fn insert_call(&mut self, place: usize, call: Call) {
        let mut calls = self.own_calls();
        calls.insert(place, call);
        self.set_pipeline(Some(calls));
        self.arrival = Some(Arrival::Pass(usize::from(self.request.options.exit.pass().is_some()) + place));
    }

    pub(crate) fn compared(&self) -> Compared {
        let own = self.request.options;
        match self.request.compare {
            Some(other) if other.propagation != own.propagation => Compared::Propagation,
            Some(other) if other.allocator != own.allocator => Compared::Allocators,
            Some(other) if other == own && self.request.passes.iter().flatten().any(is_dense) => Compared::Density,
            _ => Compared::Building,
        }
    }

    /// A comparison goes on comparing what it did, whichever options are chosen.
    pub(super) fn ask(&mut self, mut request: Request) {
        if let Some(other) = &mut request.compare {
            *other = facing(self.compared(), request.options, *other);
        }
        self.request = request;
    }

    /// A pass that finds constants or allocates registers is set beside the other way to do that, and anything else beside the form that
    /// differs most plainly. A comparison starts at the end, where the two differ most.
    pub(super) fn toggle_comparison(&mut self) {
        // A room has no place for a comparison, so one that is asked for there leaves the room.
        if self.visit.is_some() {
            self.enter(None);
        } else if self.request.compare.take().is_some() {
            return;
        }

        let mut other = self.request.options;
        let current = self.story().and_then(|story| story.passes().get(story.frame(self.step).chapter().pass));
        if current.is_some_and(finds_constants) {
            other.propagation = opposite(other.propagation);
        } else if current.is_some_and(|call| call.pass == Pass::Allocate) {
            other.allocator = other_allocator(other.allocator);
        } else if !current.is_some_and(is_dense) {
            let is_pruned = self.builder().form(other) == Form::Pruned;
            other.algorithm = Algorithm::Cytron;
            other.form = Some(if is_pruned { Form::Minimal } else { Form::Pruned });
        }
        self.request.compare = Some(other);
        self.arrival = Some(Arrival::End);
        self.stop_editing();
    }

    /// The options of a comparison's other side, with the conventions of the viewer's own.
    pub(super) fn other_side(&self, chosen: Options) -> Options {
        if self.compared() != Compared::Building {
            return facing(self.compared(), self.request.options, chosen);
        }
        let mut other = chosen;
        for &key in Options::KEYS.iter().filter(|key| !COMPARED.contains(key)) {
            if let Some(value) = self.request.options.get(key) {
                other.set(key, value);
            }
        }
        other
    }

    /// What is run during a comparison: the pipeline up to the pass that is compared. The rest waits until it is over.
    pub(super) fn compared_passes(&self) -> Option<Vec<Call>> {
        let calls = self.request.passes.as_ref()?;
        let own = calls.iter().position(|call| match self.compared() {
            Compared::Building => false,
            Compared::Propagation => finds_constants(call),
            Compared::Allocators => call.pass == Pass::Allocate,
            Compared::Density => is_dense(call),
        });
        if let Some(place) = own.or(calls.iter().position(|call| builds_ssa(call.pass))) {
            return Some(calls[..=place].to_vec());
        }

        let mut edits: Vec<Call> =
            calls.iter().filter(|call| call.is_local() && !call.pass.is_analysis()).cloned().collect();
        if edits.is_empty() {
            return None;
        }
        edits.push(self.builder().into());
        Some(edits)
    }
}
