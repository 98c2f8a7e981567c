//! Exercises made from a seed. Links hold only the topic, the level and the seed, so what those make may never
//! change: a new generator needs new topics.

use std::fmt::Write;

use phiscope_engine::dominators::immediate_dominators;
use phiscope_engine::{Call, Form, Pass};

use super::{Oracle, Question};
use crate::{Request, Run};

/// Each with its id and its title.
pub const TOPICS: &[(&str, &str)] = &[
    ("dominators", "Dominators"),
    ("frontiers", "Frontiers"),
    ("liveness", "Liveness"),
    ("phis", "Where the φs go"),
    ("renaming", "Renaming"),
    ("leaving", "Leaving SSA"),
];
pub const LEVELS: u32 = 3;
const QUESTIONS: usize = 3;

#[derive(Debug)]
#[non_exhaustive]
pub struct Exercise {
    pub program: String,
    /// What shows the program with no hint of the answers, and what steps through them.
    pub asking: Request,
    pub telling: Request,
    pub questions: Vec<Question>,
}

/// A linear congruential generator with Knuth's constants, of which the high bits are used.
struct Dice(u64);

impl Dice {
    fn below(&mut self, count: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % count
    }
}

impl Exercise {
    /// Level 1 has no loop, level 2 has loops, and at level 3 a loop may have two entries. `None` if there is no such topic.
    pub fn new(topic: &str, level: u32, seed: u32) -> Option<Exercise> {
        let (level, place) = (level.clamp(1, LEVELS) as usize, TOPICS.iter().position(|&(id, _)| id == topic)?);
        let mut dice = Dice(u64::from(seed) << 8 | (place * 4 + level) as u64);
        // Most programs have enough to ask about, so few rounds are needed.
        std::iter::repeat_with(|| Exercise::about(topic, level, program(&mut dice, level))).flatten().next()
    }

    fn about(topic: &str, level: usize, mut program: String) -> Option<Exercise> {
        let (mut asking, mut telling) = (Request::default(), Request::default());
        if topic == "leaving" {
            let mut folding = Request::default();
            (folding.options.form, folding.options.fold_copies) = (Some(Form::Pruned), true);
            program = Run::new(&program, &folding).ok()?.program.print(None, None);
            telling.passes = Some(vec![Call::from(Pass::OutOfSsa)]);
        }
        asking.passes = (topic != "renaming").then(Vec::new);
        let run = Run::new(&program, &asking).ok()?;
        let oracle = Oracle::new(&run.story, 0);
        let (function, variables) = (oracle.function, oracle.variables());
        let (blocks, vars) = (function.blocks()[1..].iter().copied(), variables.iter().copied());
        let phis = || function.blocks().iter().flat_map(|&block| function.phis(block)).map(|phi| function.inst(phi));
        let kinds: Vec<Vec<Question>> = match topic {
            "dominators" => {
                vec![blocks.clone().map(Question::Dominators).collect(), blocks.map(Question::Dominated).collect()]
            }
            "frontiers" => vec![blocks.map(Question::Frontier).collect()],
            "liveness" => vec![vars.map(Question::Live).collect()],
            "phis" => vec![vars.clone().map(Question::Phis).collect(), vars.map(Question::PrunedPhis).collect()],
            "renaming" => vec![
                blocks
                    .flat_map(|block| vars.clone().map(move |var| (var, block)))
                    .filter(|&(var, block)| oracle.reader(block, var).is_some())
                    .map(|(var, block)| Question::Reaching(var, block))
                    .collect(),
            ],
            _ => vec![
                blocks.filter(|&block| function.phis(block).next().is_some()).map(Question::Split).collect(),
                phis()
                    .flat_map(|phi| phi.uses().map(move |(_, var)| (phi.defs[0], var)))
                    .filter(|(def, var)| def != var)
                    .map(|(def, var)| Question::Overlap(def, var))
                    .collect(),
            ],
        };
        // The questions with the most to find come first, and the kinds take turns.
        let worth = |question: &Question| match (question, &question.answer(&oracle)[..]) {
            (&Question::Reaching(_, block), &[origin]) => {
                1 + usize::from(origin != function.entry()) * (1 + usize::from(origin != block))
            }
            (_, answer) => answer.len(),
        };
        let (mut questions, mut total) = (Vec::new(), 0);
        for turn in 0..QUESTIONS {
            let fresh = kinds[turn % kinds.len()].iter().rev().filter(|question| !questions.contains(*question));
            let best = *fresh.max_by_key(|question| worth(question))?;
            total += worth(&best);
            questions.push(best);
        }
        (total >= if topic == "leaving" { level } else { 2 + level }).then_some(Exercise {
            program,
            asking,
            telling,
            questions,
        })
    }
}

/// Each block has at most two successors, and can reach the last, which returns.
fn graph(dice: &mut Dice, level: usize) -> Vec<Vec<usize>> {
    let count = 3 + 2 * level + dice.below(2);
    let mut successors = vec![Vec::new(); count];
    for block in 1..count {
        let parent = block.saturating_sub(1 + dice.below(2));
        successors[parent].push(block);
    }
    for (block, next) in successors.iter_mut().enumerate().take(count - 1) {
        let to = (block + 1 + dice.below(3)).min(count - 1);
        if next.is_empty() || next.len() == 1 && !next.contains(&to) && dice.below(3) == 0 {
            next.push(to);
        }
    }
    for round in 0..2 * (level - 1) {
        let edges: Vec<(u32, u32)> =
            (0..).zip(&successors).flat_map(|(from, next)| next.iter().map(move |&to| (from, to as u32))).collect();
        let (idoms, open) = (
            immediate_dominators(count, &edges),
            Vec::from_iter((2..count - 1).filter(|&block| successors[block].len() == 1)),
        );
        let Some(&from) = open.get(dice.below(open.len().max(1))) else { break };
        let above = std::iter::successors(Some(from), |&block| idoms[block].map(|idom| idom as usize))
            .filter(|&block| block > 0);
        let targets: Vec<usize> = if round == 2 { (1..from).collect() } else { above.collect() };
        successors[from].push(targets[dice.below(targets.len())]);
    }
    successors
}

fn program(dice: &mut Dice, level: usize) -> String {
    let (successors, mut text) = (graph(dice, level), String::new());
    for (block, next) in successors.iter().enumerate() {
        _ = writeln!(text, "B{}:", block + 1);
        let lines = if block == 0 { 0 } else { 1 + dice.below(2) };
        text += if block == 0 { "  x = 0\n  y = 1\n  z = 2\n" } else { "" };
        for _ in 0..lines {
            let (first, number) = (dice.below(3), 1 + dice.below(9));
            let [a, b] = [first, (first + 1 + dice.below(2)) % 3].map(|var| ["x", "y", "z"][var]);
            _ = match dice.below(6) {
                0 => writeln!(text, "  {a} = {number}"),
                1 => writeln!(text, "  {a} = {b}"),
                2 => writeln!(text, "  {a} = {b} * {number}"),
                3 => writeln!(text, "  {a} = {a} + {number}"),
                _ => writeln!(text, "  print {a}"),
            };
        }
        let (var, bound) = (["x", "y", "z"][dice.below(3)], 2 + dice.below(8));
        _ = match next[..] {
            [yes, no] => writeln!(text, "  if {var} < {bound} goto B{} else B{}", yes + 1, no + 1),
            [only] => writeln!(text, "  goto B{}", only + 1),
            _ => writeln!(text, "  return {var}"),
        };
    }
    text
}
