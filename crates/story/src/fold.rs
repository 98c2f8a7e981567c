//! Building a story from the input, the edits and the events, and from nothing else.

use cranelift_entity::SecondaryMap;
use phiscope_engine::{Event, Log};
use phiscope_ir::{Block, Var};
use phiscope_syntax::Program;

use crate::code::Code;
use crate::facts::Facts;
use crate::history::Time;
use crate::story::{Happening, Step, Subject};
use crate::{Chapter, Story, TRACE_LIMIT, names, phases};

impl Story {
    pub(crate) fn fold(source: &str, program: &Program, index: usize, in_full: bool, logs: &[Log]) -> Story {
        let (input, language) = (program.functions()[index].clone(), program.language());
        let line_starts = std::iter::once(0).chain(source.match_indices('\n').map(|(at, _)| at as u32 + 1)).collect();
        let (variables, steps, chapters, facts, found, subtrees, levels) = Default::default();
        let places = input.blocks().iter().copied().zip(0..).collect();
        let edge_count = input.edges().count();
        let (source, looks, code) = (source.to_owned(), names::looks(&input), Code::new(input));
        let mut story = Story {
            source,
            line_starts,
            language,
            in_full,
            code,
            looks,
            variables,
            steps,
            chapters,
            facts,
            places,
            edge_count,
            found,
            subtrees,
            levels,
        };

        story.open(Chapter { title: phases::title(None), steps: 0..0, phase: None, pass: 0, abridged: false });
        story.step(Happening::Start, (None, None));
        for &event in program.events(index).iter().take(TRACE_LIMIT) {
            let subject = phases::blocks::record(&mut story.found, story.steps.len() as Time, event);
            story.step(Happening::Syntax(event), subject);
        }
        logs.iter().for_each(|log| story.fold_pass(log));
        story.step(Happening::End, (None, None));
        if logs.is_empty() {
            story.facts.push(Facts::default());
        }
        story.list_variables();
        story.number_subtrees();
        story
    }

    fn open(&mut self, chapter: Chapter) {
        self.chapters.push(Chapter { steps: self.steps.len()..self.steps.len(), ..chapter });
    }

    fn step(&mut self, happening: Happening, subject: Subject) {
        self.steps.push(Step { happening, subject });
        self.chapters.last_mut().expect("a chapter is opened first").steps.end += 1;
    }

    /// An event that is no step of its own, an edit above all, takes effect with the step that follows it.
    fn fold_pass(&mut self, log: &Log) {
        let (mut facts, pass, abridged) = (Facts::default(), self.facts.len(), log.is_abridged());
        for &event in log.events() {
            // An abridged phase has only its opening step, which shows the phase's result.
            let now = (self.steps.len() - usize::from(abridged)) as Time;
            match event {
                Event::Edit(edit) => self.code.record(now, edit),
                Event::Begin(phase) => {
                    self.open(Chapter {
                        title: phases::title(Some(phase)),
                        steps: 0..0,
                        phase: Some(phase),
                        pass,
                        abridged,
                    });
                    self.step(Happening::Engine(event), (None, None));
                }
                _ => {
                    if let Some(subject) =
                        phases::record(&mut facts, &self.code.function, now, event).filter(|_| !abridged)
                    {
                        self.step(Happening::Engine(event), subject);
                    }
                }
            }
        }
        self.facts.push(facts);
    }

    fn list_variables(&mut self) {
        let mut is_subject: SecondaryMap<Var, bool> = SecondaryMap::new();
        for var in self.steps.iter().filter_map(|step| step.subject.1) {
            is_subject[self.code.function.name(var).variable] = true;
        }
        self.variables = self.function().names().filter(|&var| is_subject[var]).collect();
    }

    fn number_subtrees(&mut self) {
        let mut children: SecondaryMap<Block, Vec<Block>> = SecondaryMap::new();
        for &block in self.function().blocks() {
            if let Some(parent) = self.idom(block) {
                children[parent].push(block);
            }
        }
        let (mut stack, mut count) = (Vec::from_iter(self.has_tree().then(|| (self.function().entry(), false))), 0);
        while let Some((block, leaving)) = stack.pop() {
            if leaving {
                self.subtrees[block].end = count;
            } else {
                self.subtrees[block].start = count;
                self.levels[block] = self.idom(block).map_or(0, |idom| self.levels[idom] + 1);
                count += 1;
                stack.push((block, true));
                stack.extend(children[block].iter().map(|&child| (child, false)));
            }
        }
    }
}
