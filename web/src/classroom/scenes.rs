//! What a room shows: the work that it needs, which is redone when the run or the room changes, and the scenes.

use std::rc::Rc;

use phiscope_engine::Form;
use phiscope_story::classroom::{self, Exercise, Lesson, Lockstep, Mistake, Oracle, Question, Report};
use phiscope_story::{Mention, Piece, Run, Telling, plain};
use phiscope_syntax::Diagnostic;

use crate::draft::by_id;
use crate::room::{Deed, Room, Visit, Work};
use crate::shown::{Same, Shown};
use crate::state::State;

fn saying(text: impl Into<String>) -> Telling {
    let mut telling = Telling::default();
    telling.sentence = vec![Piece::new(text, Mention::Nothing)];
    telling
}

impl State {
    /// `step` is where a link has asked to start.
    #[inline(never)]
    pub(crate) fn stage(&mut self, step: Option<usize>) {
        // A room's own program is small, and its questions make no sense on another, so it is run at once.
        let is_stale = self.shown.as_ref().is_none_or(|shown| shown.document != self.document);
        if let Some((text, request)) = self.visit.as_ref().and_then(|visit| visit.program.as_ref()).filter(|_| is_stale)
        {
            return Run::new(text, request).into_iter().for_each(|run| self.receive(run));
        }
        let Some(shown) = self.shown.clone().filter(|shown| shown.document == self.document) else { return };
        let Some(mut visit) = self.visit.take().map(Rc::unwrap_or_clone) else { return };
        let basis = Some((shown.run.clone(), visit.room.clone()));
        let is_new_run = visit.basis.as_ref().is_none_or(|(run, _)| *run != shown.run);
        if visit.basis != basis {
            (visit.work, visit.basis) = (self.work(&visit.room, &shown.run), basis);
            let last = match (&visit.work, &visit.room) {
                (Work::Run(lockstep, _), _) => Some(lockstep.last_step()),
                (Work::Check(report, ..), _) => Some(report.problems.len().saturating_sub(1)),
                (Work::Refused(_), _) | (_, Room::Exercise { steps: false, .. }) => Some(0),
                _ => None,
            };
            visit.reel = last.map(|last| (step.or(visit.reel.map(|(place, _)| place)).unwrap_or(0).min(last), last));
        }
        if let Room::Check { answer, .. } = &visit.room {
            self.answer = Some(answer.clone());
        }
        let first = match visit.room {
            Room::Exercise { steps: false, .. } if is_new_run => Some(Deed::Open(0)),
            Room::Predict if is_new_run => Some(Deed::Predict),
            _ => None,
        };
        visit.scenes = self.scenes(&visit, &shown);
        self.visit = Some(Rc::new(visit));
        if let Some(deed) = first {
            self.answer(deed);
            self.refresh(true);
        }
    }

    fn work(&self, room: &Room, run: &Run) -> Work {
        match room {
            Room::Run { arguments, choices, mistake, .. } => {
                match Lockstep::new(run, Mistake::find(mistake), arguments, choices) {
                    Ok((lockstep, stills)) => Work::Run(Same::new(lockstep), stills.map(Same::new)),
                    Err(reason) => Work::Refused(reason.replace('`', "")),
                }
            }
            Room::Check { answer, form } => self
                .check(run, answer, by_id(Form::ALL, Form::id, Some(form)))
                .unwrap_or_else(|error| Work::Refused(format!("{}.", error.message))),
            Room::Exercise { topic, level, seed, .. } => Exercise::new(topic, *level, *seed)
                .map_or(Work::Refused("There is no such exercise.".to_owned()), |exercise| {
                    Work::Questions(exercise.questions)
                }),
            Room::Lesson { id } => {
                let (oracle, questions) = (
                    Oracle::new(&run.story, 0),
                    Lesson::all().filter(|lesson| lesson.id == id).flat_map(|lesson| lesson.questions),
                );
                Work::Questions(questions.filter_map(|(question, _)| Question::parse(&oracle, question)).collect())
            }
            _ => Work::None,
        }
    }

    fn check(&self, run: &Run, answer: &str, form: Option<Form>) -> Result<Work, Diagnostic> {
        let mut request = self.request.clone();
        (request.passes, request.compare, request.options) = (Some(Vec::new()), None, Default::default());
        let original = Run::new(run.story.source(), &request).map_err(|mut errors| errors.remove(0))?;
        let (report, messages) = match phiscope_syntax::parse_answer(answer, None, request.machine.as_ref()) {
            Ok(answer) => {
                let report = classroom::check(&original.story, &answer, form)?;
                let messages = report
                    .problems
                    .iter()
                    .map(|problem| Diagnostic::error(problem.span, plain(&problem.telling.sentence)))
                    .collect();
                (report, messages)
            }
            Err(errors) => (Report::default(), errors),
        };
        Ok(Work::Check(Same::new(report), Same::new(original), messages.into()))
    }

    fn scenes(&self, visit: &Visit, shown: &Shown) -> Vec<(Shown, Rc<Telling>)> {
        let (place, story) = (visit.reel.map_or(0, |(place, _)| place), shown.story());
        let still = |side: usize, run| {
            Shown::new(
                run,
                0,
                0,
                shown.document,
                visit.scenes.get(side).map(|(old, _)| old),
                self.layout,
                &self.collapsed,
            )
        };
        let mut telling = match (&visit.work, &visit.room, &visit.remark, visit.quiz.open) {
            (Work::Run(lockstep, [original, result]), ..) => {
                let [before, after] = lockstep.tell(place, [&original.story, &result.story]);
                return vec![(still(0, result), Rc::new(after)), (still(1, original), Rc::new(before))];
            }
            (Work::Check(report, original, messages), ..) => {
                let telling = match report.problems.get(place) {
                    Some(problem) => problem.telling.clone(),
                    None if messages.is_empty() => {
                        saying(classroom::praise(&Vec::from_iter(report.forms.iter().map(|form| form.id()))))
                    }
                    None => saying("The answer cannot be read yet. Its errors are listed below it."),
                };
                return vec![(still(0, original), Rc::new(telling))];
            }
            (Work::Refused(reason), ..) => saying(reason),
            (_, _, Some(remark), _) => remark.clone(),
            (Work::Questions(questions), _, _, Some(open)) => questions[open].prompt(&Oracle::new(story, 0)),
            (_, Room::Why { question, block, variable, other }, ..) => {
                let oracle = Oracle::new(story, shown.step);
                let answer = oracle.block(block).and_then(|block| match question.as_str() {
                    "phi" => Some(oracle.phi(block, oracle.variable(variable)?)),
                    "live" => Some(oracle.live(block, oracle.variable(variable)?, true)),
                    "dominates" => Some(oracle.dominates(block, oracle.block(other)?)),
                    "frontier" => Some(oracle.frontier(block, oracle.block(other)?)),
                    _ => None,
                });
                let Some(answer) = answer else { return Vec::new() };
                answer
            }
            _ => return Vec::new(),
        };
        telling.focus.selected = if visit.quiz.open.is_some() { visit.quiz.picks.clone() } else { Vec::new() };
        vec![(shown.clone(), Rc::new(telling))]
    }
}
