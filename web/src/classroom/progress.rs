//! Which exercises and lessons the viewer has solved. It stays in the browser.

use serde::{Deserialize, Serialize};
use yew::prelude::*;

use crate::draft::storage;
use crate::room::{Room, Visit, Work};

const KEY: &str = "phiscope.progress";

#[derive(Deserialize, Serialize)]
struct Progress {
    version: u32,
    solved: Vec<String>,
}

fn parse(json: &str) -> Vec<String> {
    serde_json::from_str::<Progress>(json).map_or(Vec::new(), |progress| progress.solved)
}

/// The key of the visit's exercise or lesson, once all its questions are solved.
fn earned(visit: &Visit) -> Option<String> {
    let Work::Questions(questions) = &visit.work else { return None };
    let key = match &visit.room {
        Room::Exercise { topic, level, seed, .. } => format!("exercise {topic} {level} {seed}"),
        Room::Lesson { id } => format!("lesson {id}"),
        _ => return None,
    };
    (visit.quiz.solved.len() >= questions.len().max(1)).then_some(key)
}

/// What is stored, and what this visit has earned.
pub(super) fn solved(visit: &Visit) -> Vec<String> {
    let mut solved = storage().and_then(|storage| storage.get_item(KEY).ok()?).map_or(Vec::new(), |json| parse(&json));
    solved.extend(earned(visit).filter(|key| !solved.contains(key)));
    solved
}

#[hook]
pub(super) fn use_progress(visit: &Visit) {
    let all = earned(visit).map(|_| solved(visit));
    use_effect_with(all, |all| {
        let json = all.clone().and_then(|solved| serde_json::to_string(&Progress { version: 1, solved }).ok());
        storage().zip(json).map(|(storage, json)| storage.set_item(KEY, &json));
    });
}

#[cfg(test)]
mod tests {
    #[test]
    fn version_1_opens_whole() {
        assert_eq!(
            super::parse(r#"{"version":1,"solved":["exercise phis 2 17","lesson stacks"]}"#),
            ["exercise phis 2 17", "lesson stacks"]
        );
    }
}
