//! The original and the transformed function, run side by side.
//!
//! Passes keep the instructions that compute, in order, so the runs meet at each of those. Between them each side
//! has phis, copies and jumps of its own. The first meeting at which the two read different values is a difference.

use phiscope_ir::{Block, Fault, Function, Inst, Interpreter, Move, Op, RunError, Sighting, Var};
use phiscope_syntax::{Language, Slot};

use super::Mistake;
use crate::text::{excerpt, plain, say};
use crate::{Frame, Piece, Run, Story, Telling};

/// The most instructions of a run, in all its functions.
const STEP_LIMIT: u64 = 2_000_000;

/// What a run is waiting for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Choice {
    Number,
    /// The number of one of these.
    Arm(Vec<Block>),
}

#[derive(Debug)]
struct Side {
    sightings: Vec<Sighting>,
    fault: Option<RunError>,
    output: Vec<String>,
}

#[derive(Debug)]
pub struct Lockstep {
    sides: [Side; 2],
    /// For each step, how many sightings of each side have happened, and which sides have just moved.
    places: Vec<[usize; 2]>,
    moves: Vec<[bool; 2]>,
    /// Whether the last step is one at which the sides differ.
    pub differs: bool,
    pub choice: Option<Choice>,
    moral: &'static str,
}

impl Lockstep {
    /// Also gives each side as a run with nothing to tell, for drawing. With a mistake, that takes the place of the passes.
    pub fn new(
        run: &Run,
        mistake: Option<&Mistake>,
        arguments: &str,
        choices: &[i64],
    ) -> Result<(Lockstep, [Run; 2]), String> {
        if run.program.language() == Language::Llvm {
            return Err("Running LLVM IR is not offered. Copy the result to lli to run it.".to_owned());
        }
        let mut functions =
            [run.story.input.clone(), if mistake.is_some() { &run.story.input } else { run.story.function() }.clone()];
        mistake.map_or(Ok(()), |mistake| mistake.apply(&mut functions[1])).map_err(|refusal| refusal.reason)?;
        let words: Vec<&str> = arguments.split([' ', ',']).filter(|word| !word.is_empty()).collect();
        let sides = functions.each_ref().map(|function| {
            let (all, mut output) = (run.program.functions(), Vec::new());
            let start = run.program.find("main").map_or(function, |main| &all[main]);
            let (sightings, outcome) =
                Interpreter::new(all, STEP_LIMIT, &mut output).counting(function).watch(start, &words, choices);
            Side {
                sightings,
                fault: outcome.err(),
                output: String::from_utf8_lossy(&output).lines().map(str::to_owned).collect(),
            }
        });
        if sides[0].sightings.is_empty() {
            let never = format!("The run of `main` never calls `{}`.", functions[0].signature().name);
            return Err(sides[0].fault.as_ref().map_or(never, |error| format!("The run cannot start: {error}.")));
        }
        let mut lockstep = Lockstep {
            sides,
            places: Vec::new(),
            moves: Vec::new(),
            differs: false,
            choice: None,
            moral: mistake.map_or("", |mistake| mistake.moral),
        };
        lockstep.align(&functions);
        let still = |function| {
            let mut program = run.program.clone();
            program.functions_mut()[run.function] = function;
            let story = Story::fold(run.story.source(), &program, run.function, false, Vec::new());
            Run { program, function: run.function, story, comparison: None, diagnostics: Vec::new() }
        };
        Ok((lockstep, functions.map(still)))
    }

    fn align(&mut self, functions: &[Function; 2]) {
        let (sides, mut at) = (&self.sides, [0, 0]);
        let inst = |side: usize, sighting: &Sighting| {
            if let Move::Run(inst) = sighting.what { Some(functions[side].inst(inst)) } else { None }
        };
        // A jump, and an edge with no phi at its end, are no steps: the next step shows where control has gone.
        let is_silent = |side: usize, sighting: &Sighting| match (sighting.what, inst(side, sighting)) {
            (Move::Run(id), Some(inst)) => {
                inst.op.is_terminator()
                    && inst.operands.is_empty()
                    && functions[side].arms(functions[side].block_of(id)).len() < 2
            }
            (what, _) => what != Move::Enter && sighting.read.is_empty(),
        };
        let is_own = |side: usize, sighting: &Sighting| {
            sighting.what != Move::Enter
                && inst(side, sighting).is_none_or(|inst| inst.span.is_empty() || functions[side].is_copy(inst))
        };
        loop {
            let ahead = [0, 1].map(|side| {
                at[side]
                    + sides[side].sightings[at[side]..].iter().take_while(|sighting| is_silent(side, sighting)).count()
            });
            let next = [0, 1].map(|side| sides[side].sightings.get(ahead[side]));
            let own = [0, 1].map(|side| next[side].is_some_and(|sighting| is_own(side, sighting)));
            let moves = match next {
                [Some(a), Some(b)] if a.what == b.what || own == [false, false] => [true, true],
                // A phi comes before the copies of its block.
                [_, Some(Sighting { what: Move::Cross(_), .. })] => [false, true],
                _ if own[0] || own[1] => [own[0], !own[0]],
                _ => {
                    at = ahead;
                    break;
                }
            };
            for side in 0..2 {
                // A side that waits goes only as far as the block whose phis the other runs.
                let end = |side: usize, sighting: &Sighting| {
                    if let Move::Cross(edge) = sighting.what { Some(functions[side].edge(edge).to) } else { None }
                };
                let goal = next[1 - side].and_then(|other| end(1 - side, other));
                let arrival = (at[side]..ahead[side])
                    .find(|&place| goal.is_some() && end(side, &sides[side].sightings[place]) == goal);
                at[side] = if moves[side] { ahead[side] + 1 } else { arrival.map_or(at[side], |place| place + 1) };
            }
            self.places.push(at);
            self.moves.push(moves);
            if let ([Some(a), Some(b)], [false, false]) = (next, own) {
                self.differs = inst(0, a).map(|inst| inst.span) != inst(1, b).map(|inst| inst.span)
                    || first_unlike(a, b).is_some();
                if self.differs {
                    return;
                }
            }
        }
        let is_cut = sides.iter().any(|side| matches!(side.fault, Some(RunError { fault: Fault::StepLimit(_), .. })));
        self.differs = !is_cut
            && ((0..2).any(|side| at[side] < sides[side].sightings.len()) || sides[0].output != sides[1].output);
        let is_open = matches!(sides[0].fault, Some(RunError { fault: Fault::Undecidable(_), .. })) && !self.differs;
        self.choice =
            sides[0].sightings.last().filter(|_| is_open).and_then(|last| match (last.what, inst(0, last)?.op) {
                (_, Op::Unknown) => Some(Choice::Number),
                (Move::Run(inst), Op::Branch) => Some(Choice::Arm(
                    functions[0]
                        .arms(functions[0].block_of(inst))
                        .iter()
                        .map(|&edge| functions[0].edge(edge).to)
                        .collect(),
                )),
                _ => None,
            });
        // The last step tells how the runs ended.
        self.places.push(at);
    }

    pub fn last_step(&self) -> usize {
        self.places.len() - 1
    }

    /// The sightings of the call that `step` is in, latest first.
    fn past(&self, side: usize, step: usize) -> impl Iterator<Item = &Sighting> {
        let seen = &self.sides[side].sightings[..self.places[step][side]];
        let (depth, mut has_started) = (seen.last().map_or(0, |last| last.depth), false);
        seen.iter()
            .rev()
            .filter(move |sighting| sighting.depth == depth)
            .take_while(move |sighting| !std::mem::replace(&mut has_started, sighting.what == Move::Enter))
    }

    /// The latest value of each name, in the order of the names.
    pub fn values(&self, side: usize, step: usize) -> Vec<(Var, &str)> {
        let mut values = std::collections::BTreeMap::new();
        self.past(side, step)
            .flat_map(|sighting| sighting.written.iter().rev())
            .for_each(|(var, value)| _ = values.entry(*var).or_insert(value.as_str()));
        values.into_iter().collect()
    }

    pub fn output(&self, side: usize, step: usize) -> &[String] {
        let Side { sightings, output, .. } = &self.sides[side];
        &output[..sightings.get(self.places[step][side]).map_or(output.len(), |next| next.lines)]
    }

    /// What each side shows. Both have the same sentence.
    pub fn tell(&self, step: usize, stories: [&Story; 2]) -> [Telling; 2] {
        let frames = stories.map(|story| story.frame(0));
        let mut tellings = [0, 1].map(|side| self.focus(side, step, &frames[side]));
        let moved = self.moves.get(step).copied().unwrap_or_default();
        let now = [0, 1].map(|side| self.past(side, step).next().filter(|_| moved[side]));
        let sentence = match now {
            [Some(a), Some(b)] if self.differs && step == self.last_step() => self.difference([a, b], step, &frames),
            [Some(_), Some(sighting)] => describe("Both run", sighting, &frames[1]),
            [None, Some(sighting)] => describe("Only the transformed program runs", sighting, &frames[1]),
            [Some(sighting), None] => describe("Only the original runs", sighting, &frames[0]),
            [None, None] => self.ending(stories[1]),
        };
        tellings.iter_mut().for_each(|telling| telling.sentence = sentence.clone());
        tellings
    }

    fn focus(&self, side: usize, step: usize, frame: &Frame) -> Telling {
        let (function, mut telling) = (frame.function(), Telling::default());
        let focus = &mut telling.focus;
        // Back to where the block was entered.
        for sighting in self.past(side, step) {
            let mut note = |inst: Inst, written: &[(Var, String)]| {
                let values: Vec<String> =
                    written.iter().map(|(var, value)| format!("{} = {value}", frame.story.name(*var).text)).collect();
                focus.notes.extend((!values.is_empty()).then(|| (inst, values.join(", "))));
            };
            match sighting.what {
                Move::Run(inst) => {
                    note(inst, &sighting.written);
                    (focus.block, focus.inst) = (Some(function.block_of(inst)), focus.inst.or(Some(inst)));
                    continue;
                }
                Move::Cross(edge) => {
                    let (to, position) = (function.edge(edge).to, function.edge(edge).position);
                    function.phis(to).zip(sighting.written.chunks(1)).for_each(|(phi, written)| note(phi, written));
                    focus.taken = Vec::from_iter(function.phis(to).map(|phi| (phi, Slot::Operand(position))));
                    (focus.block, focus.edges) = (Some(to), vec![edge]);
                }
                Move::Enter => focus.block = Some(function.entry()),
            }
            break;
        }
        focus.source = focus.inst.map(|inst| function.inst(inst).span).unwrap_or_default();
        telling
    }

    fn difference(&self, now: [&Sighting; 2], step: usize, frames: &[Frame; 2]) -> Vec<Piece> {
        let story = frames[1].story;
        let (Move::Run(own), Move::Run(other), Some(index)) = (now[0].what, now[1].what, first_unlike(now[0], now[1]))
        else {
            return say!(story, "The runs part here: they have come to different instructions. {0}", self.moral);
        };
        let read = |side: usize, inst: Inst| {
            let (function, value) = (frames[side].function(), &now[side].read[index]);
            let Some(var) = function.inst(inst).operands[index].name() else { return say!(story, "{0}", *value) };
            let writer =
                self.past(side, step).skip(1).find(|sighting| sighting.written.iter().any(|&(other, _)| other == var));
            let home = writer.map(|writer| match writer.what {
                Move::Run(inst) => function.block_of(inst),
                Move::Cross(edge) => function.edge(edge).to,
                Move::Enter => function.entry(),
            });
            let template =
                if home.is_some() { "{0} = {1}, from {2}" } else { "{0}, which nothing on this path has assigned" };
            say!(frames[side].story, template, var, *value, home.unwrap_or(function.entry()))
        };
        say!(
            story,
            "The first difference: the original reads {0}, but the transformed program reads {1}. {2}",
            read(0, own),
            read(1, other),
            self.moral
        )
    }

    fn ending(&self, story: &Story) -> Vec<Piece> {
        let faults =
            self.sides.each_ref().map(|side| side.fault.as_ref().map(|error| error.to_string().replace('`', "")));
        let hint = if matches!(self.sides[0].fault, Some(RunError { fault: Fault::Undefined(_), .. })) {
            " An argument such as x=3 gives an input its value."
        } else {
            ""
        };
        match (&self.choice, faults) {
            (Some(Choice::Number), _) => say!(story, "The program leaves this value open. Choose one."),
            (Some(Choice::Arm(_)), _) => say!(story, "The program leaves open which way this goes. Choose one."),
            (_, [a, b]) if self.differs => say!(
                story,
                "The runs part here: the original {0}, and the transformed program {1}. {2}",
                end(a),
                end(b),
                self.moral
            ),
            (_, [None, None]) => {
                say!(story, "Both runs have ended. They read the same values at every step, and printed the same.")
            }
            (_, [a, b]) => say!(
                story,
                "The runs agree as far as they go, but stop here: {0}.{1}",
                a.or(b).unwrap_or_default(),
                hint
            ),
        }
    }
}

fn end(fault: Option<String>) -> String {
    fault.map_or("goes on to its end".to_owned(), |fault| format!("stops ({fault})"))
}

/// Pointers may differ, since a spill allocates.
fn first_unlike(a: &Sighting, b: &Sighting) -> Option<usize> {
    a.read.iter().zip(&b.read).position(|(a, b)| a != b && !a.starts_with("pointer"))
}

fn describe(opening: &str, sighting: &Sighting, frame: &Frame) -> Vec<Piece> {
    let (story, function) = (frame.story, frame.function());
    let values = || story.list(sighting.written.iter().map(|(var, value)| say!(story, "{0} = {1}", *var, *value)));
    match sighting.what {
        Move::Enter if sighting.written.is_empty() => say!(story, "Both runs start at {0}.", function.entry()),
        Move::Enter => say!(story, "Both runs start at {0}, with {1}.", function.entry(), values()),
        Move::Cross(edge) => {
            let (from, to) = frame.ends(edge);
            let chosen =
                function.phis(to).map(|phi| function.inst(phi).operands[function.edge(edge).position as usize]);
            say!(
                story,
                "Control came to {1} from {0}, so each φ takes its operand for {0}, {2}. Now {3}.",
                from,
                to,
                story.list(Vec::from_iter(chosen).into_iter()),
                values()
            )
        }
        Move::Run(inst) => {
            let code = excerpt(&plain(&frame.line(inst).pieces));
            let read =
                function.inst(inst).uses().map(|(index, var)| say!(story, "{0} = {1}", var, sighting.read[index]));
            let template = match (sighting.written.is_empty(), function.inst(inst).uses().next()) {
                _ if function.inst(inst).op == Op::Branch => "{0} a branch.",
                (false, _) => "{0} {1}, so {2}.",
                (_, Some(_)) => "{0} {1}, with {3}.",
                _ => "{0} {1}.",
            };
            say!(story, template, opening, code, values(), story.list(Vec::from_iter(read).into_iter()))
        }
    }
}
