//! What survives a reload, and what a link holds. Choices are stored by the ids that the command uses; one that is unknown is left out.

use phiscope_draw::Layout;
use phiscope_engine::{Call, Options};
use phiscope_syntax::{Language, Notation};
use serde::{Deserialize, Serialize};

use crate::machine::Description;
use crate::room::Room;
use crate::state::State;

/// `crash.ts` writes the `text` of this record too.
const KEY: &str = "phiscope.draft";
const VERSION: u32 = 1;

#[derive(Clone, PartialEq, Deserialize, Serialize)]
pub(crate) struct Draft {
    version: u32,
    text: std::rc::Rc<str>,
    language: Option<String>,
    function: Option<String>,
    /// Those that are not the default.
    #[serde(default)]
    options: Vec<(String, String)>,
    compare: Option<Vec<(String, String)>>,
    passes: Option<String>,
    attributes: Option<bool>,
    notation: Option<String>,
    layout: Option<String>,
    dark: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    machine: Option<std::rc::Rc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    room: Option<Room>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    present: bool,
}

pub(crate) fn by_id<T: Copy>(all: &[T], id: fn(T) -> &'static str, wanted: Option<&str>) -> Option<T> {
    all.iter().copied().find(|&value| Some(id(value)) == wanted)
}

fn words(options: Options) -> Vec<(String, String)> {
    let chosen = Options::KEYS.iter().filter(|key| options.get(key) != Options::default().get(key));
    chosen.filter_map(|&key| Some((key.to_owned(), options.get(key)?.to_owned()))).collect()
}

fn options(words: Vec<(String, String)>) -> Options {
    let mut options = Options::default();
    words.iter().for_each(|(key, value)| options.set(key, value));
    options
}

impl Draft {
    pub(crate) fn of(state: &State) -> Draft {
        Draft {
            version: VERSION,
            text: state.text.clone(),
            language: state.request.language.map(|language| language.id().into()),
            function: state.request.function.clone(),
            options: words(state.request.options),
            compare: state.request.compare.map(words),
            passes: state
                .request
                .passes
                .as_ref()
                .map(|calls| calls.iter().map(Call::to_string).collect::<Vec<_>>().join(",")),
            attributes: Some(state.request.in_full),
            notation: state.notation.map(|notation| notation.id().into()),
            layout: Some(state.layout.id().into()),
            dark: state.dark,
            room: state.visit.as_ref().map(|visit| visit.room.clone()),
            present: state.is_presenting,
            machine: state.description.as_ref().map(|description| description.text.clone()),
        }
    }

    pub(crate) fn into_state(self) -> State {
        let mut state = State::new(self.text);
        state.request.language = by_id(Language::ALL, Language::id, self.language.as_deref());
        state.request.function = self.function;
        (state.request.options, state.request.compare) = (options(self.options), self.compare.map(options));
        state.request.passes = self.passes.and_then(|passes| Call::parse_all(&passes).ok());
        state.request.in_full = self.attributes.unwrap_or_default();
        state.notation = by_id(Notation::ALL, Notation::id, self.notation.as_deref());
        state.layout = by_id(Layout::ALL, Layout::id, self.layout.as_deref()).unwrap_or_default();
        (state.dark, state.is_presenting) = (self.dark, self.present);
        if self.room.is_some() {
            state.enter(self.room);
        }
        state.description = Description::read(self.machine, &mut state.request);
        state
    }

    /// What a viewer who has none starts with.
    pub(crate) fn first() -> Draft {
        Draft::of(&State::new(crate::examples::first().text.into()))
    }

    pub(crate) fn load() -> Option<Draft> {
        Draft::parse(&storage()?.get_item(KEY).ok()??)
    }

    pub(crate) fn parse(json: &str) -> Option<Draft> {
        serde_json::from_str(json).ok()
    }

    fn hides_text(&self) -> bool {
        matches!(self.room, Some(Room::Exercise { .. } | Room::Lesson { .. } | Room::Run { example: true, .. }))
    }

    /// Puts back what `for_link` has left out.
    pub(crate) fn restore_hidden(&mut self, own: Draft) {
        if self.hides_text() {
            *self = Draft { room: self.room.take(), present: self.present, ..own };
        }
    }

    /// The theme is each viewer's own, and so is the text behind a room that brings its own program.
    pub(crate) fn for_link(&self) -> String {
        let shared = if self.hides_text() {
            Draft { room: self.room.clone(), present: self.present, ..Draft::first() }
        } else {
            self.clone()
        };
        serde_json::to_string(&Draft { dark: None, ..shared }).unwrap_or_default()
    }

    /// False if the browser refuses, as it does when the text is very long or storage is turned off.
    pub(crate) fn save(&self) -> bool {
        storage()
            .zip(serde_json::to_string(self).ok())
            .is_some_and(|(storage, json)| storage.set_item(KEY, &json).is_ok())
    }
}

pub(crate) fn storage() -> Option<web_sys::Storage> {
    gloo::utils::window().local_storage().ok()?
}

#[cfg(test)]
mod tests {
    use phiscope_engine::Form;

    use super::*;

    const VERSION_1: &str = r#"{"version":1,"text":"@f {\n}","language":"bril","function":"f","options":[["algorithm","dj"],["form","pruned"],["dominators","sets"],["frontiers","bottom-up"],["walk","edges"],["fold-copies","on"],["children","reverse-postorder"],["first-version","0"],["exit","edge"],["coalesce","none"]],"compare":[["algorithm","braun"]],"passes":"ssa,spill(x.1,B2)","attributes":true,"notation":"phi","layout":"curved","dark":true,"machine":"class r: a","room":{"run":{"arguments":"3","choices":[1],"mistake":"unsplit","example":false}},"present":true}"#;

    #[test]
    fn a_version_1_draft_opens_whole() {
        let state = serde_json::from_str::<Draft>(VERSION_1).unwrap().into_state();
        assert_eq!(&*state.text, "@f {\n}");
        assert_eq!((state.request.language, state.request.function.as_deref()), (Some(Language::Bril), Some("f")));
        assert_eq!((state.request.options.form, state.notation), (Some(Form::Pruned), Some(Notation::Phi)));
        assert_eq!((state.layout, state.dark), (Layout::Curved, Some(true)));
        assert_eq!(serde_json::to_string(&Draft::of(&state)).unwrap(), VERSION_1);
    }

    #[test]
    fn every_room_of_version_1_opens_whole() {
        for room in [
            r#"{"why":{"question":"phi","block":"B2","variable":"x","other":""}}"#,
            r#""predict""#,
            r#"{"exercise":{"topic":"phis","level":2,"seed":17,"steps":false}}"#,
            r#"{"check":{"answer":"x1 = 1","form":"pruned"}}"#,
            r#"{"lesson":{"id":"stacks"}}"#,
        ] {
            let state = Draft::parse(&format!(r#"{{"version":1,"text":"x = 1","room":{room}}}"#)).unwrap().into_state();
            assert!(Draft::of(&state).for_link().contains(room), "{room}");
        }
    }

    #[test]
    fn an_unknown_choice_costs_no_text() {
        let draft: Draft =
            serde_json::from_str(r#"{"version":1,"text":"x = 1","options":[["form","other"]]}"#).unwrap();
        let state = draft.into_state();
        assert_eq!((&*state.text, state.request.options.form), ("x = 1", None));
    }
}
