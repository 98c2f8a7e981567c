//! Asking what a later step will do, from the picture of the step before it.

use phiscope_engine::dominators::fingers;
use phiscope_engine::frontiers::runner;
use phiscope_engine::place::{Verdict, worklist};
use phiscope_engine::{Event, leave, liveness, order, rename, walk};
use phiscope_ir::{Block, Var};
use phiscope_syntax::Slot;

use crate::story::Happening;
use crate::text::{plain, say};
use crate::{Frame, Story, Telling};

/// A question offers this many names at most.
const NAME_LIMIT: usize = 8;

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Prediction {
    /// The step that gives the answer.
    pub step: usize,
    pub prompt: Telling,
    /// With none, the answer is the name of a block.
    pub options: Vec<String>,
    pub answer: String,
}

impl Prediction {
    /// The first one about a step after `step`.
    pub fn after(story: &Story, step: usize) -> Option<Prediction> {
        (step + 1..story.last_step()).find_map(|step| Prediction::of(&story.frame(step), step))
    }

    fn of(frame: &Frame, step: usize) -> Option<Prediction> {
        let Happening::Engine(event) = frame.step.happening else { return None };
        let (story, function, before) = (frame.story, frame.function(), frame.story.frame(step - 1));
        let ask = |sentence, at: Option<Block>, options: Vec<String>, answer: String| {
            let mut prompt = Telling::new(None, sentence);
            prompt.focus.block = at;
            Some(Prediction { step, prompt, options, answer })
        };
        let which = |sentence, at, block| ask(sentence, at, Vec::new(), story.block_name(block));
        let whether = |sentence, at, holds: bool| {
            ask(sentence, at, vec!["Yes".to_owned(), "No".to_owned()], if holds { "Yes" } else { "No" }.to_owned())
        };
        let naming = |sentence, inst, slot: u32, var: Var, name: Var| {
            let family = function.names().filter(|&other| {
                other != var && other != name && function.name(other).variable == function.name(var).variable
            });
            let mut names: Vec<Var> = family.take(NAME_LIMIT - 1).collect();
            names.insert(names.partition_point(|&other| other < name), name);
            let options = Some(Vec::from_iter(names.into_iter().map(|name| story.name(name).text)))
                .filter(|options| options.len() > 1)?;
            let asked = ask(sentence, Some(function.block_of(inst)), options, story.name(name).text)?;
            Some(Prediction { prompt: asked.prompt.inst(inst, Slot::Operand(slot)), ..asked })
        };
        let (here, from) = (before.step.subject.0, |edge| function.edge(edge).from);
        match event {
            Event::Order(order::Event::Enter { block, by: Some(_) }) => {
                which(say!(story, "Which block does the search enter next?"), here, block)
            }
            Event::Fingers(fingers::Event::Assign { block, idom, .. }) => {
                which(say!(story, "Which block becomes the immediate dominator of {0}?", block), Some(block), idom)
            }
            Event::Runner(runner::Event::Add { edge, runner }) => {
                let join = function.edge(edge).to;
                which(say!(story, "Whose frontier gets {0} next?", join), Some(join), runner)
            }
            Event::Liveness(liveness::Event::Back { var, edge, source }) => whether(
                say!(
                    story,
                    "{0} is live out of {1}. Is it live into {1}, as far as this walk can tell?",
                    var,
                    from(edge)
                ),
                Some(from(edge)),
                source != liveness::Source::Assigns,
            ),
            Event::Worklist(worklist::Event::Join { var, at, verdict: Verdict::Placed(_), .. }) => {
                which(say!(story, "Which block gets the next φ for {0}?", var), here, at)
            }
            Event::Walk(walk::Event::Enter { block, parent: Some(_) }) => {
                which(say!(story, "Which block does the walk enter next?"), here, block)
            }
            Event::Rename(rename::Event::Use { inst, index, var, name }) => naming(
                say!(story, "Which name does this use of {0} in {1} get?", var, function.block_of(inst)),
                inst,
                index,
                var,
                name,
            ),
            Event::Rename(rename::Event::Fill { phi, edge, var, name }) => naming(
                say!(
                    story,
                    "Which name of {0} does the φ in {1} get for the edge from {2}?",
                    var,
                    function.block_of(phi),
                    from(edge)
                ),
                phi,
                function.edge(edge).position,
                var,
                name,
            ),
            Event::Leave(
                leave::Event::Try { copy: Some(_), names: [a, b] }
                | leave::Event::Apart { copy: Some(_), names: [a, b], .. },
            ) => whether(
                say!(story, "Can {0} and {1} be one name?", a, b),
                None,
                matches!(event, Event::Leave(leave::Event::Try { .. })),
            ),
            Event::Order(_)
            | Event::Fingers(_)
            | Event::Runner(_)
            | Event::Liveness(_)
            | Event::Worklist(_)
            | Event::Walk(_)
            | Event::Rename(_)
            | Event::Leave(_) => None,
            // Any other algorithm is asked where it goes next.
            _ => {
                let block =
                    frame.step.subject.0.filter(|&block| {
                        here.is_some_and(|here| here != block) && before.function().has_block(block)
                    })?;
                which(
                    say!(story, "{0} Which block is the next step about?", plain(&before.telling().sentence)),
                    here,
                    block,
                )
            }
        }
    }

    /// The step's own telling, after a word on `guess`.
    pub fn judge(&self, story: &Story, guess: &str) -> Telling {
        let telling = story.frame(self.step).telling();
        let template = if guess == self.answer { "Right. {2}" } else { "You said {0}, and the answer is {1}. {2}" };
        Telling { sentence: say!(story, template, guess, self.answer, telling.sentence), ..telling }
    }
}
