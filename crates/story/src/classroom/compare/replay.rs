//! Running both programs again up to a difference, to see where each is then and what it has done.

use phiscope_ir::{Fault, Function, Inst, RunError, Sighting, Span};

use super::history::History;
use super::runs::{Difference, Kind, Runner, Sink};
use crate::classroom::finding::{Finding, View};
use crate::frame::{count, excerpt};
use crate::{Focus, Listing};

/// An instruction of one of the programs.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) function: usize,
    pub(super) inst: Inst,
}

pub(super) struct Replay<'a> {
    listings: [Listing; 2],
    pub(super) runner: &'a Runner<'a>,
    words: &'a [String],
    difference: &'a Difference,
}

impl<'a> Replay<'a> {
    pub(super) fn new(
        sources: [&str; 2],
        runner: &'a Runner<'a>,
        words: &'a [String],
        difference: &'a Difference,
    ) -> Self {
        Replay { listings: sources.map(Listing::new), runner, words, difference }
    }

    /// Whether both programs print or return something at the difference.
    pub(super) fn is_of_values(&self) -> bool {
        match &self.difference.kind {
            Kind::Output { outputs, offset } => outputs.iter().all(|output| *offset < output.len()),
            Kind::Returned(_) => true,
            Kind::Fault(_) | Kind::Endless(..) => false,
        }
    }

    pub(super) fn function(&self, side: usize, index: usize) -> &Function {
        &self.runner.sides[side].program.functions()[index]
    }

    fn span(&self, side: usize, place: Place) -> Span {
        let function = self.function(side, place.function);
        let spans = [function.inst(place.inst).span, function.block(function.block_of(place.inst)).span];
        spans.into_iter().find(|span| !span.is_empty()).unwrap_or_default()
    }

    pub(super) fn line(&self, side: usize, place: Place) -> usize {
        self.listings[side].line(self.span(side, place))
    }

    pub(super) fn quote(&self, side: usize, place: Place) -> String {
        excerpt(self.listings[side].text().get(self.span(side, place).range()).unwrap_or_default())
    }

    /// Runs one side up to the difference, watching a function if one is given. Tells where it stopped, if not at its end.
    fn run(&self, side: usize, watched: Option<usize>) -> Option<(Vec<Sighting>, Option<RunError>)> {
        let own = &self.runner.sides[side];
        let binding = &self.runner.bind(self.words).ok()?[side];
        let common = match &self.difference.kind {
            Kind::Output { outputs, offset } => Some(&outputs[0][..*offset]),
            _ => None,
        };
        let mut sink = Sink::new(common);
        let mut interpreter = own.interpreter(self.difference.limit, &mut sink);
        if let Some(index) = watched {
            interpreter = interpreter.counting(self.function(side, index));
        }
        let (sightings, outcome) = interpreter.watch(own.start, binding, &[]);
        Some((sightings, outcome.err()))
    }

    /// The instruction at which a side shows the difference, or else the last that its first function runs.
    pub(super) fn place(&self, side: usize) -> Option<Place> {
        let own = &self.runner.sides[side];
        if let (_, Some(error)) = self.run(side, None)? {
            return own.program.functions().iter().enumerate().find_map(|(index, function)| {
                let inst = function.instructions().find(|&inst| function.inst(inst).span == error.span)?;
                (!error.span.is_empty()).then_some(Place { function: index, inst })
            });
        }
        let function = own.program.find(&own.start.signature().name)?;
        let history = self.history(side, function)?;
        Some(Place { function, inst: history.inst(history.sightings.len() - 1)? })
    }

    /// `None` if the run is too long to watch.
    pub(super) fn history(&self, side: usize, function: usize) -> Option<History<'_>> {
        let (sightings, error) = self.run(side, Some(function))?;
        let is_cut = matches!(error, Some(RunError { fault: Fault::StepLimit(_), .. }));
        let is_whole = !is_cut || side == 1 && matches!(self.difference.kind, Kind::Endless(..));
        (is_whole && !sightings.is_empty()).then(|| History { function: self.function(side, function), sightings })
    }

    pub(super) fn finding(
        &self,
        kind: &'static str,
        places: [Option<Place>; 2],
        mut related: [Vec<Inst>; 2],
        sentence: String,
    ) -> Finding {
        let span = places[1].map_or(Span::default(), |place| self.span(1, place));
        let mut finding = Finding::new(kind, span, sentence);
        for (side, place) in places.into_iter().enumerate() {
            let own = &self.runner.sides[side];
            let function =
                place.map(|place| place.function).or(own.program.find(&own.start.signature().name)).unwrap_or(0);
            let focus = Focus {
                block: place.map(|place| self.function(side, function).block_of(place.inst)),
                inst: place.map(|place| place.inst),
                related: std::mem::take(&mut related[side]),
                source: place.map_or(Span::default(), |place| self.span(side, place)),
                ..Focus::default()
            };
            finding.function = Some(self.function(side, function).signature().name.clone());
            finding.views.push(View { side, function, focus });
        }
        finding
    }

    /// What each program does at the difference.
    pub(super) fn describe(&self, places: [Option<Place>; 2]) -> Finding {
        let at = |side: usize| {
            places[side].map_or(String::new(), |place| format!(" at its line {}", self.line(side, place)))
        };
        let [first, second] = match &self.difference.kind {
            Kind::Output { outputs, offset } => [0, 1].map(|side| {
                let output = &outputs[side];
                let start = output[..*offset].iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
                let line = String::from_utf8_lossy(&output[start..]);
                let number = 1 + output[..start].iter().filter(|&&byte| byte == b'\n').count();
                let which = if side == 0 && number > 1 { format!(" as output line {number}") } else { String::new() };
                match line.lines().next().filter(|_| *offset < output.len()) {
                    Some(line) => format!("prints {}{which}{}", excerpt(line), at(side)),
                    None => "prints nothing more".to_owned(),
                }
            }),
            Kind::Returned(values) => {
                [0, 1].map(|side| format!("returns {}{}", values[side].as_deref().unwrap_or("nothing"), at(side)))
            }
            Kind::Fault(error) => {
                ["ends well".to_owned(), format!("stops{}: {}", at(1), error.message.replace('`', ""))]
            }
            Kind::Endless(steps, span) => [
                format!("ends after {}", count(*steps as usize, "step")),
                format!(
                    "is still running after {}, at its line {}",
                    self.difference.limit,
                    self.listings[1].line(*span)
                ),
            ],
        };
        let opening = if self.words.is_empty() {
            "The".to_owned()
        } else {
            format!("On the input {}, the", self.words.join(" "))
        };
        let sentence = format!("{opening} first program {first}, but the second {second}.");
        self.finding("difference", places, Default::default(), sentence)
    }
}
