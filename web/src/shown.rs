//! A run with the geometry of the step that it is seen at.

use std::ops::Deref;
use std::rc::Rc;

use phiscope_draw::{Layout, Plan, TooLarge, TreePlan};
use phiscope_ir::Block;
use phiscope_story::{Run, Story};

/// A shared value that equals only itself, so that comparing props costs nothing.
pub(crate) struct Same<T>(Rc<T>);

impl<T> Same<T> {
    pub(crate) fn new(value: T) -> Self {
        Same(Rc::new(value))
    }
}

impl<T> From<Rc<T>> for Same<T> {
    fn from(shared: Rc<T>) -> Self {
        Same(shared)
    }
}

impl<T> Clone for Same<T> {
    fn clone(&self) -> Self {
        Same(self.0.clone())
    }
}

impl<T> PartialEq for Same<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Deref for Same<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

#[derive(Clone, PartialEq)]
pub(crate) struct Shown {
    pub(crate) run: Same<Run>,
    /// 1 for the other side of a comparison.
    pub(crate) side: usize,
    pub(crate) step: usize,
    pub(crate) plans: Same<Result<(Plan, TreePlan), TooLarge>>,
    /// The value of `State::document` when the run was made.
    pub(crate) document: u32,
}

fn story(run: &Run, side: usize) -> &Story {
    run.comparison.as_ref().filter(|_| side == 1).map_or(&run.story, |comparison| &comparison.other)
}

impl Shown {
    /// Takes the plans of `old` if that has the same graph.
    pub(crate) fn new(
        run: &Same<Run>,
        side: usize,
        step: usize,
        document: u32,
        old: Option<&Shown>,
        layout: Layout,
        collapsed: &[Block],
    ) -> Shown {
        let frame = story(run, side).frame(step);
        let lay_out = || {
            let other = run.comparison.as_ref().map(|_| story(run, 1 - side));
            let other = other.map(|other| other.frame(other.same_place(frame.story(), step)));
            let other = other.filter(|other| other.function().blocks() == frame.function().blocks());
            Same::new(Plan::beside(&frame, other.as_ref(), layout, collapsed).map(|plan| (plan, TreePlan::new(&frame))))
        };
        let kept = old.filter(|old| old.run == *run && old.side == side && frame.epoch().contains(&old.step));
        Shown { run: run.clone(), side, step, plans: kept.map_or_else(lay_out, |old| old.plans.clone()), document }
    }

    pub(crate) fn story(&self) -> &Story {
        story(&self.run, self.side)
    }
}
