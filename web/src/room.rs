//! The part of the state that belongs to the classroom. `classroom` has all that is done with it, so that none of
//! that code is needed until a room is entered.

use std::rc::Rc;

use phiscope_ir::{Block, Inst};
use phiscope_story::classroom::{Lockstep, Prediction, Question, Report};
use phiscope_story::{Request, Run, Telling};
use phiscope_syntax::Diagnostic;
use serde::{Deserialize, Serialize};

use crate::shown::{Same, Shown};

/// What a link or a draft keeps of the classroom. Blocks, variables and choices go by their names.
#[derive(Clone, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Room {
    Why {
        question: String,
        block: String,
        variable: String,
        other: String,
    },
    /// With `example`, the program is the mistake's own.
    Run {
        arguments: String,
        choices: Vec<i64>,
        mistake: String,
        example: bool,
    },
    Predict,
    /// With `steps`, the algorithm is stepped through and nothing is asked.
    Exercise {
        topic: String,
        level: u32,
        seed: u32,
        steps: bool,
    },
    Check {
        answer: Rc<str>,
        form: String,
    },
    Lesson {
        id: String,
    },
}

#[derive(Clone)]
pub(crate) struct Visit {
    pub(crate) room: Room,
    /// What is shown in place of the viewer's own program.
    pub(crate) program: Option<(Rc<str>, Request)>,
    /// The run and the room that `work` was done for.
    pub(crate) basis: Option<(Same<Run>, Room)>,
    pub(crate) work: Work,
    /// Where the player is and how far it goes, if it moves through the room's steps and not the story's.
    pub(crate) reel: Option<(usize, usize)>,
    /// What takes the place of the step's graph and of its twin.
    pub(crate) scenes: Vec<(Shown, Rc<Telling>)>,
    /// What takes the place of the step's telling, until the next step.
    pub(crate) remark: Option<Telling>,
    pub(crate) quiz: Quiz,
}

#[derive(Clone)]
pub(crate) enum Work {
    None,
    /// Why there is nothing to show.
    Refused(String),
    Run(Same<Lockstep>, [Same<Run>; 2]),
    /// With the original, and the messages for the answer's editor.
    Check(Same<Report>, Same<Run>, Rc<[Diagnostic]>),
    Questions(Vec<Question>),
}

#[derive(Clone, Default)]
pub(crate) struct Quiz {
    /// The question that is being answered, and the blocks that are picked for it.
    pub(crate) open: Option<usize>,
    pub(crate) picks: Vec<Block>,
    pub(crate) solved: Vec<usize>,
    pub(crate) prediction: Option<Prediction>,
    /// How many predictions were right, of how many.
    pub(crate) score: (u32, u32),
}

pub(crate) enum Deed {
    Enter(Option<Room>),
    /// The menu's choice, with a seed for an exercise.
    Choose(String, u32),
    Pick(Block),
    PickPhi(Inst),
    Open(usize),
    Submit,
    Guess(String),
    Answer(Rc<str>),
    Predict,
    Follow(&'static str),
}

/// The menu of rooms, by id.
pub(crate) const MENU: &[(&str, &str)] = &[
    ("", "Explore"),
    ("why", "Ask why"),
    ("run", "Run or break it"),
    ("predict", "Predict"),
    ("exercise", "Exercises"),
    ("check", "Check my SSA"),
    ("lesson", "Lessons"),
];

impl Room {
    pub(crate) fn id(&self) -> &'static str {
        match self {
            Room::Why { .. } => "why",
            Room::Run { .. } => "run",
            Room::Predict => "predict",
            Room::Exercise { .. } => "exercise",
            Room::Check { .. } => "check",
            Room::Lesson { .. } => "lesson",
        }
    }
}

impl Visit {
    /// Whether pointing at a block would give an answer away.
    pub(crate) fn is_asking(&self) -> bool {
        self.quiz.open.is_some() || self.quiz.prediction.is_some()
    }
}
