//! Writing a sheet, and moving among its programs.

use std::rc::Rc;

use phiscope_engine::SsaInput;
use phiscope_story::classroom::{Paper, Sheet};

use super::State;
use super::action::Typing;
use super::binder::Entry;
use super::room::{Quiz, Room};
use super::shown::Same;

impl State {
    /// The text of the teacher's sheet that is open.
    pub(super) fn sheet_text(&self) -> Option<&Rc<str>> {
        if let Room::Sheet { text, .. } = &self.visit.as_ref()?.room { Some(text) } else { None }
    }

    /// The viewer's answers to it.
    pub(super) fn entry(&mut self) -> Option<&mut Entry> {
        let text = self.sheet_text()?.clone();
        Some(self.binder.open(&text))
    }

    pub(super) fn start_sheet_about_program(&mut self) {
        // A sheet asks about the steps of building SSA form, so it needs them whatever the text is.
        let mut request = self.request.clone();
        request.options.ssa_input = SsaInput::Convert;
        match Sheet::about(&self.text, &request) {
            Ok(text) => self.enter(Some(Room::of_sheet(text.into(), true))),
            Err(error) => self.notice = Some(format!("No exercise can be made of the program: {}.", error.message)),
        }
    }

    pub(super) fn edit_sheet(&mut self, typing: Typing) {
        let Some(visit) = self.visit.as_mut().map(Rc::make_mut) else { return };
        let Room::Sheet { text, program, .. } = &mut visit.room else { return };
        if *text == typing.text {
            return;
        }

        if !typing.replaces {
            self.binder.outdate(text);
        }
        let paper = Paper::new(&typing.text);
        // The picture goes to the program that is being typed in.
        let old = visit.paper.as_ref().map_or(&[][..], |old| &old.sheet.programs);
        let mut pairs = paper.sheet.programs.iter().zip(old);
        let changed = pairs.position(|(new, old)| new.text != old.text || new.request != old.request);
        let shown = changed.unwrap_or(*program).min(paper.sheet.programs.len().saturating_sub(1));

        *text = typing.text;
        visit.paper = Some(Same::new(paper));
        visit.quiz = Quiz::default();
        visit.class = Rc::default();
        visit.leave_step();
        self.show_program(shown);
    }

    /// Goes to the picture of one of the sheet's programs. The visit goes on.
    pub(super) fn show_program(&mut self, index: usize) {
        let Some(visit) = self.visit.as_mut().map(Rc::make_mut) else { return };
        let Room::Sheet { program, .. } = &mut visit.room else { return };
        *program = index;

        let wanted = visit.room.program();
        if wanted != visit.program {
            visit.program = wanted;
            visit.leave_step();
            self.document += 1;
            self.update_room(None);
        }
    }
}
