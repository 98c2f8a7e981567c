//! What each deed of the viewer's does to the state.

use std::rc::Rc;

use phiscope_ir::Block;
use phiscope_story::classroom::{Exercise, Lesson, Mistake, Oracle, Prediction, TOPICS, Target};
use phiscope_story::{Request, noted_arguments};

use crate::room::{Deed, Quiz, Room, Visit, Work};
use crate::state::{Arrival, State, toggle};

/// The program that a room brings with it.
fn program(room: &Room) -> Option<(Rc<str>, Request)> {
    match room {
        Room::Run { mistake, example: true, .. } => Some((Mistake::find(mistake)?.example.into(), Request::default())),
        Room::Exercise { topic, level, seed, steps } => {
            let exercise = Exercise::new(topic, *level, *seed)?;
            Some((exercise.program.into(), if *steps { exercise.telling } else { exercise.asking }))
        }
        Room::Lesson { id } => {
            Lesson::all().find(|lesson| lesson.id == id).map(|lesson| (lesson.program.into(), lesson.request))
        }
        _ => None,
    }
}

pub(super) fn breaking(mistake: &Mistake) -> Room {
    Room::Run { arguments: String::new(), choices: Vec::new(), mistake: mistake.id.to_owned(), example: true }
}

impl State {
    #[inline(never)]
    pub(crate) fn enter(&mut self, room: Option<Room>) {
        let (old, program) = (self.visit.take(), room.as_ref().and_then(program));
        let same_program = old.as_ref().and_then(|old| old.program.as_ref()) == program.as_ref();
        let kept = old.filter(|old| same_program && Some(old.room.id()) == room.as_ref().map(Room::id));
        self.document += u32::from(!same_program);
        self.visits += u32::from(kept.is_none());
        (self.is_editing, self.selection, self.playing) = Default::default();
        self.visit = room.map(|room| match kept {
            Some(old) => Rc::new(Visit { room, ..Visit::clone(&old) }),
            None => Rc::new(Visit {
                room,
                program,
                basis: None,
                work: Work::None,
                reel: None,
                scenes: Vec::new(),
                remark: None,
                quiz: Quiz::default(),
            }),
        });
    }

    fn room_for(&mut self, id: &str, seed: u32) -> Option<Room> {
        let nothing = String::new;
        Some(match id {
            "why" => Room::Why { question: nothing(), block: nothing(), variable: nothing(), other: nothing() },
            "run" => Room::Run {
                arguments: Vec::from_iter(noted_arguments(&self.text)).join(" "),
                choices: Vec::new(),
                mistake: nothing(),
                example: false,
            },
            "predict" => Room::Predict,
            "exercise" => Room::Exercise { topic: TOPICS[0].0.to_owned(), level: 1, seed, steps: false },
            "check" => {
                Room::Check { answer: self.answer.clone().unwrap_or_else(|| self.text.clone()), form: nothing() }
            }
            "lesson" => Room::Lesson { id: Lesson::all().next()?.id.to_owned() },
            _ => return None,
        })
    }

    #[inline(never)]
    pub(crate) fn act(&mut self, deed: Deed) {
        match deed {
            Deed::Enter(room) => self.enter(room),
            Deed::Choose(id, seed) => {
                let room = self.room_for(&id, seed);
                self.enter(room);
            }
            Deed::PickPhi(phi) => self.enter(self.story().map(|story| {
                let (oracle, block) = (Oracle::new(story, self.step), story.frame(self.step).function().block_of(phi));
                let (function, question, other) = (story.frame(self.step).function(), "phi".to_owned(), String::new());
                Room::Why {
                    question,
                    block: function.block_name(block).to_owned(),
                    variable: function.spelling(oracle.variable_of(phi)).to_string(),
                    other,
                }
            })),
            Deed::Follow(address) => match self.story().and_then(|story| Target::find(story, address)) {
                Some(Target::Break(mistake)) => {
                    self.enter(Some(breaking(mistake)));
                    self.arrival = Some(Arrival::Step(usize::MAX));
                }
                Some(Target::Step(step)) => self.remark_at(step, None),
                Some(Target::Why(step, telling)) => self.remark_at(step, Some(*telling)),
                None => {}
            },
            deed => self.answer(deed),
        }
    }

    fn remark_at(&mut self, step: usize, remark: Option<phiscope_story::Telling>) {
        if let Some(visit) = self.visit.as_mut().map(Rc::make_mut) {
            (self.step, self.playing, visit.remark, visit.quiz.open) = (step, false, remark, None);
        }
    }

    pub(super) fn answer(&mut self, deed: Deed) {
        let Some((visit, shown)) = self.visit.as_mut().map(Rc::make_mut).zip(self.shown.as_ref()) else { return };
        let (story, quiz) = (shown.story(), &mut visit.quiz);
        let questions = if let Work::Questions(questions) = &visit.work { &questions[..] } else { &[] };
        match (deed, &mut visit.room) {
            (Deed::Answer(text), Room::Check { answer, .. }) => *answer = text,
            (Deed::Pick(picked), Room::Why { block, .. }) => *block = story.function().block_name(picked).to_owned(),
            (Deed::Pick(block), Room::Predict)
                if quiz.prediction.as_ref().is_some_and(|asked| asked.options.is_empty()) =>
            {
                let guess = story.block_name(block);
                self.answer(Deed::Guess(guess));
            }
            (Deed::Pick(block), _) if quiz.open.is_some() => pick(&mut quiz.picks, block, &mut visit.remark),
            (Deed::Open(index), _) if index < questions.len() => {
                (quiz.open, quiz.picks, visit.remark, self.step, self.playing) =
                    (Some(index), Vec::new(), None, questions[index].step(story), false);
            }
            (Deed::Submit, _) if let Some(index) = quiz.open => {
                let (is_right, telling) = questions[index].judge(&Oracle::new(story, 0), &quiz.picks);
                quiz.solved.extend((is_right && !quiz.solved.contains(&index)).then_some(index));
                visit.remark = Some(telling);
            }
            (Deed::Predict, _) => {
                (quiz.prediction, self.playing) =
                    (Prediction::after(story, self.step).or_else(|| Prediction::after(story, 0)), false);
                visit.remark = quiz.prediction.as_ref().map(|asked| asked.prompt.clone());
                self.step = quiz.prediction.as_ref().map_or(self.step, |asked| asked.step - 1);
            }
            (Deed::Guess(guess), _) if let Some(asked) = quiz.prediction.take() => {
                quiz.score = (quiz.score.0 + u32::from(guess == asked.answer), quiz.score.1 + 1);
                (self.step, visit.remark) = (asked.step, Some(asked.judge(story, &guess)));
            }
            _ => {}
        }
    }

    /// The viewer has moved to another step, whose own telling is to be seen.
    #[inline(never)]
    pub(crate) fn leave_remark(&mut self) {
        if let Some(visit) = self.visit.as_mut().map(Rc::make_mut) {
            (visit.remark, visit.quiz.open, visit.quiz.prediction) = (None, None, None);
            if let Room::Why { question, .. } = &mut visit.room {
                question.clear();
            }
        }
    }
}

/// A new pick makes the last verdict out of date.
fn pick(picks: &mut Vec<Block>, block: Block, verdict: &mut Option<phiscope_story::Telling>) {
    toggle(picks, block);
    *verdict = None;
}
