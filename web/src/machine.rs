//! The description of the machine that the program is code for, as the viewer has it.

use std::rc::Rc;

use phiscope_story::Request;
use phiscope_syntax::{Diagnostic, MACHINES, parse_machine};

#[derive(Clone, PartialEq)]
pub(crate) struct Description {
    pub(crate) text: Rc<str>,
    pub(crate) errors: Rc<[Diagnostic]>,
}

pub(crate) fn shipped(name: &str) -> Option<&'static str> {
    MACHINES.iter().find(|&&(id, _)| id == name).map(|&(_, text)| text)
}

impl Description {
    /// Gives the request its machine. While the text is broken, the last good one stays.
    pub(crate) fn read(text: Option<Rc<str>>, request: &mut Request) -> Option<Description> {
        let Some(text) = text else {
            request.machine = None;
            return None;
        };
        let errors = parse_machine(&text).map(|machine| request.machine = Some(machine.into())).err();
        Some(Description { text, errors: errors.unwrap_or_default().into() })
    }

    /// Its name among the machines that come with phiscope, unless it has been changed.
    pub(crate) fn id(&self) -> Option<&'static str> {
        MACHINES.iter().find(|&&(_, text)| text == &*self.text).map(|&(id, _)| id)
    }
}
