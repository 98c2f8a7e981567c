//! What a student does besides watching: asking why, running, breaking, predicting, practising and being checked.
//!
//! Whatever is claimed here comes with a path that shows it. The claim and its path are a `Telling`, as a step's are.

mod check;
mod choice;
mod compare;
mod exercise;
mod finding;
mod glossary;
mod lesson;
mod lockstep;
mod mistakes;
mod names;
mod paths;
mod predict;
mod question;
mod reaching;
mod reasons;
mod registers;
mod sheet;
mod target;
mod tour;
mod unassigned;
mod verify;
mod why;

pub use check::{Problem, ProblemKind, Report, Review, check, praise, review, starting_text};
pub use compare::{Conclusion, Obstacle, Trial, Verdict, compare};
pub use exercise::{Exercise, LEVELS, TOPICS};
pub use finding::{Finding, View};
pub use glossary::Term;
pub use lesson::{Inline, Lesson, Paragraph};
pub use lockstep::{Choice, Lockstep};
pub use mistakes::{MISTAKES, Mistake};
pub use predict::Prediction;
pub use question::Question;
pub use reasons::Reasons;
pub use sheet::{Choosable, Exhibit, HandIn, Identity, Marks, Paper, Part, Sheet, Style, Task, Words};
pub use target::Target;
pub use tour::Tour;
pub use verify::{Validity, verify, verify_answer};
pub use why::Oracle;
