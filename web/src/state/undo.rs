//! Undo, for changes to the pipeline and to the conventions. One that has also changed the text, as applying the passes
//! does, is taken back whole, whether by the page's undo or by the editor's.

use std::rc::Rc;

use phiscope_engine::Call;
use phiscope_story::Request;

use super::bookmark::Bookmark;
use super::{Arrival, State};

/// What undo goes back to.
#[derive(Clone)]
pub(crate) struct Earlier {
    /// The text, if the change has replaced it.
    text: Option<Rc<str>>,
    request: Request,
    lent: Vec<Call>,
    place: Bookmark,
    before_comparison: Option<Bookmark>,
}

impl State {
    fn snapshot(&self, text: Option<Rc<str>>) -> Earlier {
        Earlier {
            text,
            request: self.request.clone(),
            lent: self.lent.clone(),
            place: self.bookmark(),
            before_comparison: self.before_comparison.clone(),
        }
    }

    /// Comes before a change that leaves the text alone.
    pub(super) fn remember(&mut self) {
        self.earlier_pipelines.push(self.snapshot(None));
    }

    /// Comes before a change that replaces the text.
    pub(super) fn remember_with_text(&mut self) {
        self.earlier_pipelines.push(self.snapshot(Some(self.text.clone())));
        self.undone.clear();
    }

    pub(super) fn forget_earlier(&mut self) {
        self.earlier_pipelines.clear();
        self.undone.clear();
    }

    pub(super) fn undo(&mut self) {
        let Some(earlier) = self.earlier_pipelines.pop() else { return };
        if earlier.text.is_some() {
            self.undone.push(self.snapshot(Some(self.text.clone())));
            self.loads += 1;
        }
        self.restore(earlier);
    }

    /// The editor has a history of its own. If that has brought back the text from one side of an Apply, this brings
    /// back the passes that went with it, and returns true.
    pub(super) fn follow_editor_history(&mut self, text: &Rc<str>) -> bool {
        let has_text = |earlier: &Earlier| earlier.text.as_ref() == Some(text);
        let now = self.snapshot(Some(self.text.clone()));
        if let Some(place) = self.earlier_pipelines.iter().rposition(has_text) {
            let earlier = self.earlier_pipelines.split_off(place).swap_remove(0);
            self.undone.push(now);
            self.restore(earlier);
        } else if let Some(later) = self.undone.pop_if(|later| has_text(later)) {
            self.earlier_pipelines.push(now);
            self.restore(later);
        } else {
            return false;
        }
        true
    }

    /// The machine and the way that the text is shown are no part of what is undone.
    fn restore(&mut self, earlier: Earlier) {
        if let Some(text) = earlier.text {
            self.text = text;
            self.request.language = earlier.request.language;
            self.programs += 1;
        }
        self.adopt_conventions(earlier.request.options);
        self.request.passes = earlier.request.passes;
        self.request.compare = earlier.request.compare;
        self.lent = earlier.lent;
        self.before_comparison = earlier.before_comparison;
        self.arrival = Some(Arrival::At(earlier.place));
        self.playing = false;
        if self.request.compare.is_some() {
            self.stop_editing();
        }
    }
}
