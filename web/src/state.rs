//! All of the page's state, and the one function that changes it. Nothing here touches the browser.

use std::ops::Deref;
use std::rc::Rc;

use phiscope_draw::{Layout, Plan, TooLarge, TreePlan};
use phiscope_ir::{Block, Var};
use phiscope_story::{Mention, Request, Run, Story, Stride};
use phiscope_syntax::{Diagnostic, Notation};
use yew::Reducible;

/// A shared value that equals only itself, so that comparing props costs nothing.
pub(crate) struct Same<T>(Rc<T>);

impl<T> Same<T> {
    pub(crate) fn new(value: T) -> Self {
        Same(Rc::new(value))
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

/// The last run that succeeded, with its pictures' geometry.
#[derive(Clone, PartialEq)]
pub(crate) struct Shown {
    pub(crate) run: Same<Run>,
    pub(crate) plans: Same<Result<(Plan, TreePlan), TooLarge>>,
    /// The value of `State::document` when it was made.
    pub(crate) document: u32,
}

#[derive(Clone)]
pub(crate) struct State {
    pub(crate) text: Rc<str>,
    /// Counts the files and examples that have been opened, as opposed to edits.
    pub(crate) document: u32,
    pub(crate) request: Request,
    pub(crate) notation: Option<Notation>,
    pub(crate) layout: Layout,
    pub(crate) shown: Option<Shown>,
    /// What is wrong with `text`. While there is anything, `shown` is of an earlier text.
    pub(crate) errors: Rc<[Diagnostic]>,
    /// What a slow run is doing.
    pub(crate) activity: Option<String>,
    pub(crate) notice: Option<String>,
    pub(crate) step: usize,
    pub(crate) playing: bool,
    pub(crate) speed: f64,
    pub(crate) follow: Option<Var>,
    pub(crate) pointed: Mention,
    pub(crate) collapsed: Vec<Block>,
    /// `None` follows the system.
    pub(crate) dark: Option<bool>,
}

pub(crate) enum Action {
    Edit(Rc<str>),
    Open(String),
    Ask(Request),
    Busy(String),
    Ran(Result<Box<Run>, Vec<Diagnostic>>),
    Notify(Option<String>),
    Go(usize),
    Move(Stride, bool),
    TogglePlay,
    Tick,
    Speed(f64),
    Follow(Option<Var>),
    Point(Mention),
    Notation(Option<Notation>),
    Layout(Layout),
    Collapse(Block),
    Dark(bool),
}

impl State {
    pub(crate) fn new(text: Rc<str>) -> State {
        State {
            text,
            document: 0,
            request: Request::default(),
            notation: None,
            layout: Layout::default(),
            shown: None,
            errors: Rc::default(),
            activity: None,
            notice: None,
            step: 0,
            playing: false,
            speed: 1.0,
            follow: None,
            pointed: Mention::Nothing,
            collapsed: Vec::new(),
            dark: None,
        }
    }

    pub(crate) fn story(&self) -> Option<&Story> {
        self.shown.as_ref().map(|shown| &shown.run.story)
    }

    fn last_step(&self) -> usize {
        self.story().map_or(0, Story::last_step)
    }

    fn seek(&self, stride: Stride, forwards: bool) -> usize {
        self.story().map_or(0, |story| story.seek(self.step, stride, forwards, self.follow))
    }

    fn apply(&mut self, action: Action) {
        match action {
            Action::Edit(text) => (self.text, self.playing) = (text, false),
            Action::Open(text) => {
                // The editor keeps one kind of line break, and spans must agree with it.
                self.text = text.replace("\r\n", "\n").replace('\r', "\n").into();
                (self.request.language, self.request.function) = (None, None);
                (self.document, self.playing, self.notice) = (self.document + 1, false, None);
            }
            Action::Ask(request) => self.request = request,
            Action::Busy(activity) => self.activity = Some(activity),
            Action::Ran(Ok(run)) => self.receive(*run),
            Action::Ran(Err(errors)) => (self.errors, self.activity, self.playing) = (errors.into(), None, false),
            Action::Notify(notice) => self.notice = notice,
            Action::Go(step) => (self.step, self.playing) = (step.min(self.last_step()), false),
            Action::Move(stride, forwards) => (self.step, self.playing) = (self.seek(stride, forwards), false),
            Action::TogglePlay => {
                self.playing = !self.playing && self.shown.is_some();
                if self.playing && self.step == self.last_step() {
                    self.step = 0;
                }
            }
            Action::Tick if self.playing => {
                self.step = self.seek(Stride::Step, true);
                self.playing = self.step < self.last_step();
            }
            Action::Tick => {}
            Action::Speed(speed) => self.speed = speed,
            Action::Follow(var) => self.follow = var,
            Action::Point(mention) => self.pointed = mention,
            Action::Notation(notation) => self.notation = notation,
            Action::Layout(layout) => {
                self.layout = layout;
                self.lay_out_again();
            }
            Action::Collapse(header) => {
                match self.collapsed.iter().position(|&other| other == header) {
                    Some(place) => _ = self.collapsed.remove(place),
                    None => self.collapsed.push(header),
                }
                self.lay_out_again();
            }
            Action::Dark(dark) => self.dark = Some(dark),
        }
    }

    /// Shows a new run. After an edit or a change of form, the viewer keeps their place, variable and folds.
    fn receive(&mut self, run: Run) {
        let (new, name) = (&run.story, |story: &Story| story.function().signature().name.clone());
        let old = self.shown.take().filter(|old| old.document == self.document && name(&old.run.story) == name(new));
        let old = old.as_ref().map(|old| &old.run.story);
        self.step = old.map_or(0, |old| same_place(old, self.step, new));
        self.follow = old.zip(self.follow).and_then(|(old, var)| {
            new.variables().iter().copied().find(|&other| new.name(other).text == old.name(var).text)
        });
        let same_block = |&block: &Block| {
            let name = old?.function().block_name(block);
            new.function().blocks().iter().copied().find(|&other| new.function().block_name(other) == name)
        };
        self.collapsed = self.collapsed.iter().filter_map(same_block).collect();
        (self.errors, self.activity, self.pointed) = Default::default();
        self.shown = Some(Shown { plans: self.plans(new), run: Same::new(run), document: self.document });
    }

    fn plans(&self, story: &Story) -> Same<Result<(Plan, TreePlan), TooLarge>> {
        Same::new(Plan::new(story, self.layout, &self.collapsed).map(|plan| (plan, TreePlan::new(story))))
    }

    fn lay_out_again(&mut self) {
        self.shown = self.shown.as_ref().map(|shown| Shown { plans: self.plans(&shown.run.story), ..shown.clone() });
    }
}

/// As far into the same phase; and the end stays the end, so that the result follows the typing.
fn same_place(old: &Story, step: usize, new: &Story) -> usize {
    let chapter = old.frame(step).chapter();
    match new.chapters().iter().find(|other| other.title == chapter.title) {
        _ if step == old.last_step() => new.last_step(),
        Some(other) => (other.steps.start + step - chapter.steps.start).min(other.steps.end - 1),
        None => 0,
    }
}

impl Reducible for State {
    type Action = Action;

    fn reduce(self: Rc<Self>, action: Action) -> Rc<Self> {
        match &action {
            Action::Point(mention) if *mention == self.pointed => return self,
            Action::Edit(text) if *text == self.text => return self,
            _ => {}
        }
        let mut state = State::clone(&self);
        state.apply(action);
        Rc::new(state)
    }
}

#[cfg(test)]
mod tests;
