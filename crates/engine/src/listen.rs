//! A tracer that hands each event to a closure, which is how results are read off the algorithms that find them.

use phiscope_ir::{Edit, Trace};

use crate::Event;

pub(crate) struct Listener<'a>(&'a mut dyn FnMut(Event));

pub(crate) fn listen(note: &mut dyn FnMut(Event)) -> Listener<'_> {
    Listener(note)
}

impl Trace<Event> for Listener<'_> {
    fn emit(&mut self, event: Event) {
        self.0(event);
    }

    /// It wants results, and no work that only explains.
    fn listening(&self) -> bool {
        false
    }
}

impl Trace<Edit> for Listener<'_> {
    fn emit(&mut self, edit: Edit) {
        self.0(edit.into());
    }
}
