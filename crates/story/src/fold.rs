//! Building a story from the input, the edits and the events, and from nothing else.

use cranelift_entity::SecondaryMap;
use phiscope_engine::{Call, Event, Log, Phase};
use phiscope_ir::{Edit, Function, Op, Var};
use phiscope_syntax::Program;

use crate::code::Code;
use crate::facts::Facts;
use crate::history::Time;
use crate::story::{Happening, Step, Subject};
use crate::{Chapter, Story, TRACE_LIMIT, names, phases};

/// Each step that changes the graph keeps a copy of the function. A pass may keep this many blocks and instructions.
const COPY_LIMIT: usize = 1_000_000;

impl Story {
    pub(crate) fn fold(source: &str, program: &Program, index: usize, in_full: bool, logs: Vec<(Call, Log)>) -> Story {
        let (input, language) = (program.functions()[index].clone(), program.language());
        let line_starts = std::iter::once(0).chain(source.match_indices('\n').map(|(at, _)| at as u32 + 1)).collect();
        let (variables, steps, chapters, facts, found, passes) = Default::default();
        let (source, looks, codes) = (source.to_owned(), names::looks(&input), vec![Code::new(input.clone(), 0)]);
        let mut story = Story {
            source,
            line_starts,
            language,
            in_full,
            input,
            codes,
            looks,
            variables,
            steps,
            chapters,
            facts,
            passes,
            found,
        };

        story.open(Chapter { title: phases::title(None), steps: 0..0, phase: None, pass: 0, abridged: false });
        story.step(Happening::Start, (None, None));
        for &event in program.events(index).iter().take(TRACE_LIMIT) {
            let subject = phases::blocks::record(&mut story.found, story.steps.len() as Time, event);
            story.step(Happening::Syntax(event), subject);
        }
        logs.into_iter().for_each(|(call, log)| story.fold_pass(call, log));
        story.step(Happening::End, (None, None));
        if story.facts.is_empty() {
            story.facts.push(Facts::default());
        }
        story.list_variables();
        story
    }

    fn open(&mut self, chapter: Chapter) {
        self.chapters.push(Chapter { steps: self.steps.len()..self.steps.len(), ..chapter });
    }

    fn step(&mut self, happening: Happening, subject: Subject) {
        self.steps.push(Step { happening, subject });
        self.chapters.last_mut().expect("a chapter is opened first").steps.end += 1;
    }

    /// The code that `now` shows, which is a new one if `is_apart` and none has started then.
    fn code(&mut self, now: Time, is_apart: bool) -> &mut Code {
        if is_apart && self.codes.last().is_some_and(|code| code.since < now) {
            self.codes.push(Code::new(self.function().clone(), now));
        }
        self.codes.last_mut().expect("the input is the first")
    }

    /// An event that is no step of its own, an edit above all, takes effect with the step that follows it.
    fn fold_pass(&mut self, call: Call, mut log: Log) {
        if copies(&log, self.function()) > COPY_LIMIT {
            log.abridge();
        }
        let (mut facts, pass, abridged) = (Facts::default(), self.facts.len(), log.is_abridged());
        self.code(self.steps.len() as Time, pass > 0);
        let mut is_over = false;
        for &event in log.events() {
            // An abridged phase has only its opening step, which shows the phase's result.
            let now = if is_over { Time::MAX } else { (self.steps.len() - usize::from(abridged)) as Time };
            match event {
                Event::Edit(edit) => {
                    match edit {
                        Edit::AddPhi { .. } => facts.new_phis += 1,
                        Edit::Remove(inst) if !is_over && self.function().inst(inst).op == Op::Phi => {
                            facts.new_phis = facts.new_phis.saturating_sub(1)
                        }
                        _ => {}
                    }
                    self.code(now, matches!(edit, Edit::Reshape(_))).record(now, edit);
                }
                Event::Scaffolding(_) => is_over = true,
                Event::Begin(phase) => {
                    // What the phase before has struck out would only be in the way of these.
                    self.code(self.steps.len() as Time, matches!(phase, Phase::Coalesce | Phase::Sequence));
                    phases::begin(&mut facts, self.steps.len() as Time, phase);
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
                    if let Some(subject) = phases::record(&mut facts, self.function(), now, event).filter(|_| !abridged)
                    {
                        self.step(Happening::Engine(event), subject);
                    }
                }
            }
        }
        self.facts.push(facts);
        self.passes.push(call);
    }

    fn list_variables(&mut self) {
        let mut is_subject: SecondaryMap<Var, bool> = SecondaryMap::new();
        for var in self.steps.iter().filter_map(|step| step.subject.1) {
            is_subject[self.function().name(var).variable] = true;
        }
        self.variables = self.function().names().filter(|&var| is_subject[var]).collect();
    }
}

/// About how many blocks and instructions the steps of a pass would keep copies of.
fn copies(log: &Log, function: &Function) -> usize {
    let steps = log.events().split(|event| !matches!(event, Event::Edit(_)));
    let reshaping =
        steps.filter(|edits| edits.iter().any(|edit| matches!(edit, Event::Edit(Edit::Reshape(_))))).count();
    let added = log.events().iter().filter(|event| matches!(event, Event::Edit(Edit::Insert { .. }))).count();
    reshaping.saturating_mul(function.block_count() + function.inst_count() + added + reshaping)
}
