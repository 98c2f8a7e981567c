//! Questions whose answer is a set of blocks, so that it can be given on the graph. For any block, each can say
//! why it belongs to the answer or does not, which is the counter-example to a wrong one.

use phiscope_engine::Phase;
use phiscope_ir::{Block, Var};

use super::Oracle;
use super::paths::search;
use crate::text::say;
use crate::{Story, Telling};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Question {
    Dominators(Block),
    Dominated(Block),
    Frontier(Block),
    Live(Var),
    Phis(Var),
    PrunedPhis(Var),
    /// The definition that reaches the first use in the block.
    Reaching(Var, Block),
    /// The predecessors whose edge is split, for the block's phis.
    Split(Block),
    Overlap(Var, Var),
}

impl Question {
    /// As lessons write it: `frontier B3`, `reaching x B2`.
    pub fn parse(oracle: &Oracle, text: &str) -> Option<Question> {
        let words: Vec<&str> = text.split_whitespace().collect();
        let (block, var) = (|at: usize| oracle.block(words.get(at)?), |at: usize| oracle.variable(words.get(at)?));
        Some(match *words.first()? {
            "dominators" => Question::Dominators(block(1)?),
            "dominated" => Question::Dominated(block(1)?),
            "frontier" => Question::Frontier(block(1)?),
            "live" => Question::Live(var(1)?),
            "phis" => Question::Phis(var(1)?),
            "pruned" => Question::PrunedPhis(var(1)?),
            "reaching" => Question::Reaching(var(1)?, block(2)?),
            "split" => Question::Split(block(1)?),
            "overlap" => Question::Overlap(var(1)?, var(2)?),
            _ => return None,
        })
    }

    /// The step whose picture has what the question needs, and not its answer.
    pub fn step(self, story: &Story) -> usize {
        let renaming =
            story.chapters.iter().find(|chapter| matches!(chapter.phase, Some(Phase::Rename(_) | Phase::Promote(_))));
        renaming.filter(|_| matches!(self, Question::Reaching(..))).map_or(0, |chapter| chapter.steps.start)
    }

    pub fn prompt(self, oracle: &Oracle) -> Telling {
        let story = oracle.story;
        let (block, sentence) = match self {
            Question::Dominators(block) => (Some(block), say!(story, "Pick every block that dominates {0}.", block)),
            Question::Dominated(block) => {
                (Some(block), say!(story, "Pick every block that {0} strictly dominates.", block))
            }
            Question::Frontier(block) => {
                (Some(block), say!(story, "Pick every block in the dominance frontier of {0}.", block))
            }
            Question::Live(var) => (None, say!(story, "Pick every block that {0} is live into.", var)),
            Question::Phis(var) => (None, say!(story, "Pick every block that gets a φ for {0} in minimal form.", var)),
            Question::PrunedPhis(var) => {
                (None, say!(story, "Pick every block that gets a φ for {0} in pruned form.", var))
            }
            Question::Reaching(var, block) => (
                Some(block),
                say!(story, "{1} reads {0}. Pick the block whose assignment or φ gives that use its name.", var, block),
            ),
            Question::Split(block) => (
                Some(block),
                say!(
                    story,
                    "The φs of {0} are to become copies. Pick every predecessor whose edge must be split to hold them.",
                    block
                ),
            ),
            Question::Overlap(a, b) => {
                (None, say!(story, "Could {0} and {1} be one name? Pick every block at whose end both are live.", a, b))
            }
        };
        let mut telling = Telling::new(None, sentence);
        telling.focus.block = block;
        telling
    }

    /// In the order of the blocks.
    pub fn answer(self, oracle: &Oracle) -> Vec<Block> {
        let (function, dominance) = (oracle.function, &oracle.dominance);
        let joins = if let Question::Phis(var) | Question::PrunedPhis(var) | Question::Reaching(var, _) = self {
            oracle.joins(var)
        } else {
            Default::default()
        };
        let is_live = |block, var, at_top| oracle.path_to_use(block, var, at_top).is_some();
        let belongs = |&other: &Block| match self {
            Question::Dominators(block) => dominance.dominates(other, block),
            Question::Dominated(block) => other != block && dominance.dominates(block, other),
            Question::Frontier(block) => dominance.frontier(block).contains(&other),
            Question::Live(var) => is_live(other, var, true),
            Question::Phis(_) => joins[other].is_some(),
            Question::PrunedPhis(var) => joins[other].is_some() && is_live(other, var, true),
            Question::Reaching(var, block) => oracle.origin(block, var, &joins) == other,
            Question::Split(block) => function
                .outgoing(other)
                .iter()
                .any(|&edge| function.edge(edge).to == block && function.is_critical(edge)),
            Question::Overlap(a, b) => is_live(other, a, false) && is_live(other, b, false),
        };
        function.blocks().iter().copied().filter(|&block| oracle.is_reached(block)).filter(belongs).collect()
    }

    /// Whether `picks` is the answer. If not, the reason about one block that is wrong.
    pub fn judge(self, oracle: &Oracle, picks: &[Block]) -> (bool, Telling) {
        let (story, answer) = (oracle.story, self.answer(oracle));
        let (extra, missed) =
            (picks.iter().find(|block| !answer.contains(block)), answer.iter().find(|block| !picks.contains(block)));
        let (opening, block) = match (extra, missed, answer.last()) {
            (Some(&block), ..) => ("{0} does not belong. ", block),
            (_, Some(&block), _) => ("{0} is missing. ", block),
            (.., Some(&block)) => ("Right. ", block),
            _ => return (true, Telling::new(None, say!(story, "Right: there is no such block."))),
        };
        let telling = self.explain(oracle, block);
        (
            extra.or(missed).is_none(),
            Telling { sentence: [say!(story, opening, block), telling.sentence].concat(), ..telling },
        )
    }

    pub fn explain(self, oracle: &Oracle, other: Block) -> Telling {
        let (story, function) = (oracle.story, oracle.function);
        match self {
            Question::Dominators(block) => oracle.dominates(other, block),
            Question::Dominated(block) => oracle.dominates(block, other),
            Question::Frontier(block) => oracle.frontier(block, other),
            Question::Live(var) => oracle.live(other, var, true),
            Question::Phis(var) | Question::PrunedPhis(var) => match oracle.meeting(other, var) {
                (true, _) if self == Question::PrunedPhis(var) && oracle.path_to_use(other, var, true).is_none() => {
                    oracle.live(other, var, true)
                }
                (_, telling) => telling,
            },
            Question::Reaching(var, block) => {
                let joins = oracle.joins(var);
                let origin = oracle.origin(block, var, &joins);
                let path = search(function, origin, true, &|at| at == block, &|at| !oracle.assigns(at, var))
                    .unwrap_or_default();
                let (template, shown) = match () {
                    _ if other == origin && other == block => {
                        ("The φ in {0} comes before the use, with no assignment to {2} between them.", path)
                    }
                    _ if other == origin => (
                        "{0} has the nearest definition of {2} above {1} in the dominator tree: {3} passes no other.",
                        path,
                    ),
                    _ if !oracle.dominance.dominates(other, block) => return oracle.dominates(other, block),
                    _ if !oracle.assigns(other, var) && joins[other].is_none() => {
                        ("{0} has no definition of {2}.", Vec::new())
                    }
                    _ if other == block => ("{0} assigns {2} only after this use.", Vec::new()),
                    _ => (
                        "Another definition of {2} stands between {0} and the use, on every path.",
                        oracle.dominates(other, block).focus.edges,
                    ),
                };
                oracle
                    .show(block, shown.clone(), say!(story, template, other, block, var, oracle.route(origin, &shown)))
                    .point(other, "")
            }
            Question::Split(block) => {
                let (into, away): (Vec<_>, Vec<_>) =
                    function.outgoing(other).iter().partition(|&&edge| function.edge(edge).to == block);
                let template = match (into.is_empty(), away.first()) {
                    (true, _) => "{0} is no predecessor of {1}.",
                    (_, None) => "{0} leads only to {1}, so copies can stand at its end.",
                    _ => {
                        "{0} also leads to {2}. Copies at its end would run on that way too, so the edge to {1} needs a block."
                    }
                };
                let mut telling = oracle.show(
                    other,
                    into,
                    say!(story, template, other, block, away.first().map_or(block, |&edge| function.edge(edge).to)),
                );
                telling.focus.other_edges = away;
                telling
            }
            Question::Overlap(a, b) => {
                match [a, b].into_iter().find(|&var| oracle.path_to_use(other, var, false).is_none()) {
                    Some(dead) => oracle.live(other, dead, false),
                    None => {
                        let [mut first, second] = [a, b].map(|var| oracle.live(other, var, false));
                        first.sentence = say!(story, "{0} {1}", first.sentence, second.sentence);
                        first.focus.other_edges = second.focus.edges;
                        first
                    }
                }
            }
        }
    }
}
