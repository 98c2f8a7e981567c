//! All of the page's state, and the one function that changes it. Nothing here touches the browser.

use std::rc::Rc;

use phiscope_draw::Layout;
use phiscope_engine::Call;
use phiscope_ir::{Block, Var};
use phiscope_story::{Mention, Request, Run, Selection, Story, Stride};
use phiscope_syntax::{Diagnostic, Language, Notation};
use yew::Reducible;

use crate::draft::Draft;
use crate::examples::Example;
use crate::link::Opened;
use crate::machine::Description;
use crate::presets;
use crate::room::{Deed, Visit};
use crate::shown::{Same, Shown};

/// A room's steps have no blocks or phases, so a long stride is this many.
const REEL_STRIDE: isize = 10;

/// Where the next run is to be shown, if not at the same place as the last.
#[derive(Clone, Copy)]
pub(crate) enum Arrival {
    Step(usize),
    Pass(usize),
}

#[derive(Clone, Default)]
pub(crate) struct State {
    pub(crate) text: Rc<str>,
    /// Counts the files and examples that have been opened, as opposed to edits.
    pub(crate) document: u32,
    pub(crate) request: Request,
    pub(crate) description: Option<Description>,
    pub(crate) visit: Option<Rc<Visit>>,
    /// The last answer that was checked, for coming back to.
    pub(crate) answer: Option<Rc<str>>,
    pub(crate) is_presenting: bool,
    /// Whether this came from somebody's link, and so is not the viewer's draft.
    pub(crate) is_borrowed: bool,
    /// Counts the changes that the browser's history gets an entry for.
    pub(crate) visits: u32,
    pub(crate) notation: Option<Notation>,
    pub(crate) layout: Layout,
    /// Counts the texts that the editor has been given in place of its own, without a new document.
    pub(crate) loads: u32,
    /// The pipelines that undo goes back through.
    pub(crate) undone: Vec<Option<Vec<Call>>>,
    pub(crate) arrival: Option<Arrival>,
    /// The last run that succeeded.
    pub(crate) shown: Option<Shown>,
    /// What is drawn beside it: the other side of a comparison, or the program before the current pass.
    pub(crate) twin: Option<Shown>,
    pub(crate) before_and_after: bool,
    pub(crate) is_editing: bool,
    pub(crate) selection: Selection,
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
    EditMachine(Rc<str>),
    Machine(Option<Rc<str>>),
    Class(Deed),
    Present(bool),
    /// With the draft that is stored.
    Navigate(Box<Opened>, Option<Box<Draft>>),
    /// Leaves a link's program for the draft, or with none makes it the draft.
    Own(Option<Box<Draft>>),
    Open(String),
    Example(&'static Example),
    Ask(Request),
    /// With the pass to show first.
    Pipeline(Vec<Call>, Option<usize>),
    Undo,
    /// Replaces the text with what some passes made of it, and leaves these.
    Rewrite(String, Option<Vec<Call>>),
    /// `None` stops editing.
    Select(Option<Selection>),
    BeforeAndAfter(bool),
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
        State { text, speed: 1.0, ..State::default() }
    }

    /// What the page opens with. The draft may be newer than the viewer's own link, which is written after a pause.
    pub(crate) fn first(mut opened: Opened, draft: Option<Draft>) -> State {
        opened.draft.take_if(|_| opened.is_own && draft.is_some());
        let mut state = draft.unwrap_or_else(Draft::first).into_state();
        state.navigate(opened, None);
        state.refresh(false);
        state
    }

    fn navigate(&mut self, Opened { draft, fault, step, is_own }: Opened, own: Option<Draft>) {
        if let Some(mut draft) = draft {
            own.filter(|_| is_own).into_iter().for_each(|own| draft.restore_hidden(own));
            self.replace(draft, !is_own);
        }
        (self.arrival, self.notice) = (fault.is_none().then_some(Arrival::Step(step)), fault.map(str::to_owned));
    }

    fn replace(&mut self, draft: Draft, is_borrowed: bool) {
        let (document, shown) = (self.document + 1, self.shown.take());
        *self = State {
            is_borrowed,
            document,
            shown,
            dark: self.dark,
            loads: self.loads,
            visits: self.visits,
            ..draft.into_state()
        };
    }

    /// The step that a link is to open at, which is the one that was asked for until its run is made.
    pub(crate) fn linked_step(&self) -> usize {
        if let Some(Arrival::Step(step @ ..usize::MAX)) = self.arrival { step } else { self.place().0 }
    }

    /// Where the player is, and its last step.
    pub(crate) fn place(&self) -> (usize, usize) {
        self.visit.as_ref().and_then(|visit| visit.reel).unwrap_or((self.step, self.last_step()))
    }

    /// The text and the request that are shown. A room has no place for a comparison.
    pub(crate) fn source(&self) -> (Rc<str>, Request) {
        let mut request = self.request.clone();
        request.compare.take_if(|_| self.visit.is_some());
        self.visit.as_ref().and_then(|visit| visit.program.clone()).unwrap_or((self.text.clone(), request))
    }

    fn go(&mut self, step: usize) {
        let (place, last) = self.place();
        match self.visit.as_mut() {
            Some(visit) if visit.reel.is_some() => Rc::make_mut(visit).reel = Some((step.min(last), last)),
            Some(_) if step.min(last) != place => {
                self.step = step.min(last);
                self.leave_remark();
            }
            _ => self.step = step.min(last),
        }
    }

    pub(crate) fn story(&self) -> Option<&Story> {
        self.shown.as_ref().map(|shown| &shown.run.story)
    }

    fn last_step(&self) -> usize {
        self.story().map_or(0, Story::last_step)
    }

    fn seek(&self, stride: Stride, forwards: bool) -> usize {
        match self.visit.as_ref().and_then(|visit| visit.reel) {
            Some((place, _)) => place.saturating_add_signed(
                if forwards { 1 } else { -1 } * if stride == Stride::Step { 1 } else { REEL_STRIDE },
            ),
            None => self.story().map_or(0, |story| story.seek(self.step, stride, forwards, self.follow)),
        }
    }

    fn apply(&mut self, action: Action) {
        let may_keep = !matches!(action, Action::Layout(_) | Action::Collapse(_));
        let bench = |state: &State| {
            state.story().map(|story| (story.bench(state.step).passes, story.frame(state.step).epoch()))
        };
        let before = bench(self).filter(|_| !matches!(action, Action::Select(_)));
        let is_visit = matches!(
            action,
            Action::Open(_)
                | Action::Example(_)
                | Action::Ask(_)
                | Action::Pipeline(..)
                | Action::Undo
                | Action::Rewrite(..)
                | Action::Machine(_)
                | Action::Own(_)
                | Action::Present(_)
        );
        self.visits += u32::from(is_visit);
        self.change(action);
        if before.is_some() && before != bench(self) {
            self.selection = Selection::default();
        }
        self.refresh(may_keep);
    }

    pub(crate) fn refresh(&mut self, may_keep: bool) {
        if let Some(Shown { run, document, .. }) = self.shown.clone() {
            self.show(&run, document, may_keep);
        }
        if let Some(visit) = self.visit.as_mut() {
            if !may_keep {
                Rc::make_mut(visit).scenes.clear();
            }
            self.stage(None);
        }
    }

    fn change(&mut self, action: Action) {
        match action {
            Action::Edit(text) => (self.text, self.playing) = (text, false),
            Action::EditMachine(text) => self.description = Description::read(Some(text), &mut self.request),
            Action::Machine(text) => {
                (self.description, self.loads) = (Description::read(text, &mut self.request), self.loads + 1)
            }
            Action::Class(deed) => self.act(deed),
            Action::Present(is_on) => self.is_presenting = is_on,
            Action::Navigate(opened, own) => self.navigate(*opened, own.map(|own| *own)),
            Action::Own(Some(draft)) => self.replace(*draft, false),
            Action::Own(None) => self.is_borrowed = false,
            Action::Open(text) => self.open(&text),
            Action::Example(example) => {
                self.open(example.text);
                example.configure(&mut self.request);
                self.description = Description::read(example.machine().map(Rc::from), &mut self.request);
            }
            Action::Ask(request) => {
                self.set_pipeline(request.passes.clone());
                let starts_comparing = request.compare.is_some() && self.request.compare.is_none();
                self.arrival = starts_comparing.then_some(Arrival::Step(usize::MAX));
                self.request = request;
            }
            Action::Pipeline(calls, pass) => {
                self.set_pipeline(Some(calls));
                self.arrival = pass.map(Arrival::Pass);
            }
            Action::Undo => self.undone.pop().into_iter().for_each(|passes| self.request.passes = passes),
            Action::Rewrite(text, passes) => {
                (self.text, self.request.passes, self.undone) = (text.into(), passes, Vec::new());
                self.request.language.take_if(|language| matches!(language, Language::Dot | Language::Mermaid));
                self.loads += 1;
            }
            Action::Select(selection) => {
                self.visit.take_if(|_| selection.is_some());
                self.is_editing = selection.is_some();
                self.selection = selection.unwrap_or_default();
                self.step =
                    self.story().filter(|_| self.is_editing).map_or(self.step, |story| story.bench(self.step).step);
                self.playing = false;
            }
            Action::BeforeAndAfter(shows) => self.before_and_after = shows,
            Action::Busy(activity) => self.activity = Some(activity),
            Action::Ran(Ok(run)) => self.receive(*run),
            Action::Ran(Err(errors)) => (self.errors, self.activity, self.playing) = (errors.into(), None, false),
            Action::Notify(notice) => self.notice = notice,
            Action::Go(step) => {
                self.go(step);
                self.playing = false;
            }
            Action::Move(stride, forwards) => self.change(Action::Go(self.seek(stride, forwards))),
            Action::TogglePlay => {
                self.playing = !self.playing && self.place().1 > 0;
                if self.playing && self.place().0 == self.place().1 {
                    self.go(0);
                }
            }
            Action::Tick if self.playing => {
                self.go(self.seek(Stride::Step, true));
                self.playing = self.place().0 < self.place().1;
            }
            Action::Tick => {}
            Action::Speed(speed) => self.speed = speed,
            Action::Follow(var) => self.follow = var,
            Action::Point(mention) => self.pointed = mention,
            Action::Notation(notation) => self.notation = notation,
            Action::Layout(layout) => self.layout = layout,
            Action::Collapse(header) => toggle(&mut self.collapsed, header),
            Action::Dark(dark) => self.dark = Some(dark),
        }
    }

    /// Shows a new run. After an edit or a change of form, the viewer keeps their place, variable and folds.
    pub(crate) fn receive(&mut self, run: Run) {
        let (new, name) = (&run.story, |story: &Story| story.function().signature().name.clone());
        let old = self.shown.take().filter(|old| old.document == self.document && name(old.story()) == name(new));
        let old = old.as_ref().map(Shown::story);
        let asked = if let Some(Arrival::Step(step)) = self.arrival { Some(step) } else { None };
        self.step = match self.arrival.take() {
            Some(Arrival::Step(step)) => step.min(new.last_step()),
            Some(Arrival::Pass(pass)) => new.steps_of(pass).start,
            None => old.map_or(0, |old| new.same_place(old, self.step)),
        };
        self.follow = old.zip(self.follow).and_then(|(old, var)| {
            new.variables().iter().copied().find(|&other| new.name(other).text == old.name(var).text)
        });
        let same_block = |&block: &Block| {
            let name = old?.function().block_name(block);
            new.function().blocks().iter().copied().find(|&other| new.function().block_name(other) == name)
        };
        self.collapsed = self.collapsed.iter().filter_map(same_block).collect();
        (self.errors, self.activity, self.pointed, self.selection) = Default::default();
        self.show(&Same::new(run), self.document, false);
        if self.visit.is_some() {
            self.stage(asked);
        }
    }

    /// Brings the geometry up to date with the step. It is made anew if the graph is another, or if not `may_keep`.
    fn show(&mut self, run: &Same<Run>, document: u32, may_keep: bool) {
        let at = |side, step, old: &Option<Shown>| {
            Shown::new(run, side, step, document, old.as_ref().filter(|_| may_keep), self.layout, &self.collapsed)
        };
        let twin = match &run.comparison {
            Some(comparison) => Some((1, comparison.other.same_place(&run.story, self.step))),
            None if self.before_and_after => {
                let pass = run.story.frame(self.step).chapter().pass;
                Some((0, pass.checked_sub(1).map_or(0, |earlier| run.story.steps_of(earlier).end - 1)))
            }
            None => None,
        };
        (self.shown, self.twin) =
            (Some(at(0, self.step, &self.shown)), twin.map(|(side, step)| at(side, step, &self.twin)));
    }

    fn set_pipeline(&mut self, passes: Option<Vec<Call>>) {
        if passes != self.request.passes {
            self.undone.push(std::mem::replace(&mut self.request.passes, passes));
            self.request.compare = None;
        }
    }

    fn open(&mut self, text: &str) {
        // The editor keeps one kind of line break, and spans must agree with it.
        self.text = text.replace("\r\n", "\n").replace('\r', "\n").into();
        (self.request.language, self.request.function) = (None, None);
        self.request.passes.take_if(|calls| presets::of(calls).is_none());
        self.request.passes.iter_mut().flatten().for_each(|call| call.arguments.clear());
        self.visit.take_if(|visit| visit.program.is_some() || visit.room.id() == "check");
        self.answer = None;
        (self.document, self.playing, self.notice, self.undone) = (self.document + 1, false, None, Vec::new());
    }
}

/// Takes the block out of the list, or puts it at the end.
pub(crate) fn toggle(blocks: &mut Vec<Block>, block: Block) {
    match blocks.iter().position(|&other| other == block) {
        Some(place) => _ = blocks.remove(place),
        None => blocks.push(block),
    }
}

impl Reducible for State {
    type Action = Action;

    fn reduce(self: Rc<Self>, action: Action) -> Rc<Self> {
        match &action {
            Action::Point(mention) if *mention == self.pointed => return self,
            // Pointing changes no scene, and a room's can be costly.
            &Action::Point(pointed) => return Rc::new(State { pointed, ..State::clone(&self) }),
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
