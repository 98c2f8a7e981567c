//! Changes to the flow graph.

use phiscope_engine::reshape::{Event, Kind, Placement};
use phiscope_ir::{Block, Edge, Function};
use phiscope_syntax::Slot;

use super::Script;
use crate::facts::Facts;
use crate::history::Time;
use crate::story::Subject;
use crate::text::{count, say};
use crate::{Algorithm, Frame, Telling, shape};

pub(super) fn script(kind: Kind) -> Script {
    let (title, credit, lines, opening): (_, _, &[_], _) = match kind {
        Kind::Split => (
            "Split",
            "Splitting edges",
            &[
                "take an edge from a to b",
                "put an empty block n on it",
                "  b's φs now name n in place of a",
                "  n falls into b, if nothing else does",
                "  otherwise n jumps to b",
            ],
            "Code that is meant for one edge needs a block that only that edge reaches. A critical edge has none: it leaves a split and enters a merge.",
        ),
        Kind::Merge => (
            "Merge",
            "Merging blocks",
            &[
                "for each edge a → b, heaviest first:",
                "  if a and b have no other edge there:",
                "    b's φs become copies",
                "    move b's code to the end of a",
            ],
            "If one block always leads to another, and nothing else leads there, the two always run together and can be one block.",
        ),
        Kind::EliminateJumps => (
            "Fall through",
            "Ordering blocks",
            &[
                "for each jump a → b, heaviest first:",
                "  unless something falls into b,",
                "  or b falls all the way into a:",
                "    move b and its chain below a",
                "    and drop the jump",
            ],
            "A jump to the block just below does nothing. Moving blocks can make more jumps of that kind, but each block has room for only one neighbour above it.",
        ),
        Kind::InsertJumps => (
            "Add jumps",
            "Ordering blocks",
            &["for each fall-through a → b:", "  have a name b"],
            "A fall-through ties two blocks together in the order. With a jump in its place, either may be moved.",
        ),
        Kind::Connect => (
            "Connect",
            "Changing an edge",
            &[
                "lead the edge to its target t",
                "for each φ in t:",
                "  give it the latest name on the edge",
                "for each definition that it goes round:",
                "  add a φ in t, and repair",
            ],
            "This changes where control can go, and so what the program does. A φ has one operand for each edge, and must keep in step.",
        ),
        Kind::RemoveUnreachable => (
            "Unreachable",
            "Removing blocks",
            &[
                "mark each block that the entry reaches",
                "for each other block:",
                "  remove its edges and φ operands",
                "remove those blocks",
            ],
            "A block that no path from the entry reaches can never run. The marked blocks are those that a search from the entry finds.",
        ),
        Kind::Duplicate => (
            "Duplicate",
            "Tail duplication",
            &[
                "choose a region, with a root",
                "find its side entries",
                "copy each block that those lead to",
                "lead each side entry to the copy",
                "share the weights by what enters",
                "in SSA form: repair",
            ],
            "A side entry is an edge that enters a region below its root. If each goes to a copy of the blocks instead, the root is the only way in.",
        ),
        _ => (
            "Weigh",
            "Profiling",
            &["run the program", "give each edge the times it was taken"],
            "The program has been run, and each edge now has the number of times that it was taken. Later passes favour the heavy ones.",
        ),
    };
    Script { title, algorithm: Algorithm { credit, lines }, opening, badge, panels: |frame| vec![shape::table(frame)] }
}

fn badge(frame: &Frame, block: Block) -> (String, bool) {
    let region = frame.facts.regions.at(frame.time);
    (shape::badge(frame, block), frame.facts.region[block].at(frame.time).is_some_and(|own| own == region.unwrap_or(0)))
}

pub(super) fn record(facts: &mut Facts, function: &Function, now: Time, event: Event) -> Option<Subject> {
    let block = match event {
        Event::Reached(block) | Event::Member(block) => {
            facts.region[block].add(now, facts.regions.last().unwrap_or(0));
            return None;
        }
        Event::Irreducible { edge, .. } => {
            facts.regions.add(now, now);
            function.edge(edge).from
        }
        Event::Unreached(block) => {
            facts.unreachable[block].add(now, ());
            block
        }
        Event::Pick(edge, _) | Event::Decline(edge, _) | Event::Falls { edge, .. } | Event::Jumps(edge) => {
            function.edge(edge).from
        }
        Event::Connected(edge) | Event::SideEntry(edge) | Event::Redirected { edge, .. } => function.edge(edge).to,
        Event::Operand { phi, .. } | Event::Bypassed { phi, .. } => function.block_of(phi),
        Event::Split { block, .. } | Event::Collapse { block, .. } | Event::NewBlock(block) | Event::Weighed(block) => {
            block
        }
        Event::Merged { into: block, .. } | Event::Copied { copy: block, .. } | Event::Shared { block, .. } => block,
        _ => return Some((None, None)),
    };
    Some((Some(block), None))
}

pub(super) fn tell(frame: &Frame, event: Event) -> Telling {
    let (story, function) = (frame.story, frame.function());
    let Some(phiscope_engine::Phase::Reshape(kind)) = frame.chapter.phase else { return Telling::default() };
    let on = |line: usize, template: &str, edge: Edge, part: &dyn crate::text::Part| {
        let (from, to) = frame.ends(edge);
        Telling::new(line, story.fill(template, &[&from, &to, part])).edge(edge)
    };
    match event {
        Event::Pick(edge, weight) => {
            let template = match kind {
                Kind::Split if function.is_critical(edge) => "The edge from {0} to {1} is critical: {0} has another way out, and {1} another way in. Neither can hold code for this edge alone.",
                Kind::Split => "The edge from {0} to {1} is to get a block of its own.",
                Kind::Merge => "{2}{0} leads only to {1}, and nothing else leads there, so they can be one block.",
                Kind::EliminateJumps => "{2}{0} jumps to {1}. Nothing falls into {1}, and it need not stay above {0}, so it can stand just below.",
                _ => "The edge from {0} is taken off {1}, and any φ there loses its operand for it.",
            };
            on(0, template, edge, &weight.map_or(String::new(), |weight| format!("The heaviest edge left has the weight {weight}. ")))
        }
        Event::Decline(edge, obstacle) => on(usize::from(kind != Kind::Split), &format!("This edge stays as it is: {}.", obstacle.reason()), edge, &""),
        Event::Idle => Telling::new(None, story.fill(idle(kind, frame.facts.regions.last().is_some()), &[])),
        Event::Split { block, placement } => {
            let (edge, onward) = (function.incoming(block)[0], function.outgoing(block)[0]);
            let (line, why, other) = match placement {
                Placement::Between => (3, "Control fell along the edge, so it now falls into {1} and on into {2}.", block),
                Placement::BeforeTarget => (3, "Nothing fell into {2}, so {1} goes just above it and needs no jump.", block),
                Placement::SelfLoop => (4, "The edge leads back to its own block, so {1} ends in a jump.", block),
                Placement::Taken(other) => (4, "{3} falls into {2} already, so {1} goes elsewhere and ends in a jump.", other),
                Placement::Asked => (4, "It ends in a jump, as was asked, so it can be moved anywhere.", block),
                _ => (4, "It ends in a jump, as every block of this language must.", block),
            };
            let phis = if function.phis(frame.ends(onward).1).next().is_some() { " The φs of {2} now name it." } else { "" };
            let template = ["{1} stands between {0} and {2}. ", why, phis].concat();
            Telling::new(line, say!(story, &template, frame.ends(edge).0, block, frame.ends(onward).1, other)).edge(edge).edge(onward)
        }
        Event::Collapse { block, var } => Telling::new(2, say!(story, "Only one edge enters {0}, so its φ for {1} has nothing to choose: {1} is just its operand.", block, var)),
        Event::Merged { block, into, needs_jump } => {
            let jump = if needs_jump { " It is no longer above the block that it fell into, so it now names that one." } else { "" };
            Telling::new(3, say!(story, "The code and the edges of {0} are now the end of {1}.{2}", block, into, jump))
        }
        Event::Falls { edge, moved: 0 } => on(4, "{1} stood just below {0} already, so the jump is simply dropped.", edge, &""),
        Event::Falls { edge, moved: 1 } => on(4, "{1} has moved to just below {0}, so control falls into it and the jump is gone.", edge, &""),
        Event::Falls { edge, moved } => on(4, "{1} has moved to just below {0}, with the {2} that it falls into, and the jump is gone.", edge, &count(moved as usize - 1, "block")),
        Event::Jumps(edge) => on(1, "{0} fell into {1}. Now it names {1}, so the two need not stay neighbours.", edge, &""),
        Event::NewBlock(block) => Telling::new(0, say!(story, "{0} is a new block, which only returns.", block)),
        Event::Connected(edge) => on(0, "An edge now leads from {0} to {1}, and the instruction that ends {0} says so.", edge, &""),
        Event::Operand { phi, edge } => {
            let position = function.edge(edge).position;
            let template = "The φ in {1} needs an operand for the new edge. It takes {2}, which is what its variable holds at the end of {0}.";
            on(2, template, edge, &vec![frame.value_at(phi, Slot::Operand(position))]).inst(phi, Slot::Operand(position))
        }
        Event::Bypassed { phi, edge } => {
            let template = "By the edge from {0}, control can reach a use of {2} without passing its definition. So {1} gets a φ for it, which the repair will name.";
            on(4, template, edge, &vec![frame.value_at(phi, Slot::Def(0))]).inst(phi, None)
        }
        Event::Unreached(block) => Telling::new(2, say!(story, "The search never came to {0}. Its edges go, and with each the operand that it gave to any φ.", block)),
        Event::Removed(block) => Telling::new(3, say!(story, "No edge touches {0} any more, so it is removed.", block)),
        Event::Irreducible { edge, root } => {
            on(0, "The edge from {0} closes a cycle, but {1} does not dominate {0}: the cycle has a second way in. {2} is to be its only entry.", edge, &root).point(root, "")
        }
        Event::SideEntry(edge) => on(1, "The edge from {0} enters the marked region at {1}, below its root, so it is a side entry.", edge, &""),
        Event::Copied { block, copy } => {
            Telling::new(2, say!(story, "A side entry can lead to {0}, so {1} is made as its copy, with the same code and ways out.", block, copy)).point(block, "")
        }
        Event::Redirected { edge, block } => on(3, "The side entry from {0} now leads to {1} in place of {2}, and takes its φ operands along.", edge, &block),
        Event::Shared { block, copy, weights: [kept, moved] } => {
            let template = "A weight of {2} still enters {0}, and {3} enters {1}, so the edges out of them share theirs in that ratio.";
            Telling::new(4, say!(story, template, block, copy, kept.to_string(), moved.to_string())).point(copy, "")
        }
        Event::Weighed(block) => {
            let taken = function.arms(block).iter().map(|&edge| {
                say!(story, "to {0} {1}", frame.ends(edge).1, count(function.edge(edge).weight.unwrap_or(0) as usize, "time"))
            });
            Telling::new(1, say!(story, "The run went from {0} {1}.", block, story.list(taken)))
        }
        _ => Telling::default(),
    }
}

fn idle(kind: Kind, has_copied: bool) -> &'static str {
    match kind {
        Kind::Split => "No edge leads from a split to a merge, so none is critical.",
        Kind::Merge => "No block has just one way out, so there is nothing to merge.",
        Kind::EliminateJumps => "No block ends in a plain jump.",
        Kind::InsertJumps => "No block falls through.",
        Kind::RemoveUnreachable => "The search finds every block, so there is none to remove.",
        _ if has_copied => "Every cycle now has one entry, which dominates the rest of it: the graph is reducible.",
        _ => "No side entry is found, so nothing is copied.",
    }
}
