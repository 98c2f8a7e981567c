//! Sparse evaluation graphs, and factored use and redefinition chains.

use phiscope_engine::Phase;
use phiscope_engine::chains::{Access, Event, LinkKind};
use phiscope_ir::{Block, Function, Op, Operand};

use super::{Script, walk};
use crate::facts::Facts;
use crate::history::Time;
use crate::story::Subject;
use crate::text::say;
use crate::{Algorithm, Arc, Frame, Panel, Telling};

pub(super) fn accesses(sparse: bool) -> Script {
    let opening = match sparse {
        true => {
            "Most blocks do nothing to a given variable. Its sparse evaluation graph keeps only the entry, the blocks that assign it, and the joins where their values meet."
        }
        false => {
            "A write to one element leaves the others as they were, so it does not kill the write before it. Chains link each access to the last write, with a φ where writes meet."
        }
    };
    let lines: &[_] = &[
        "for each instruction:",
        "  note whether it reads, kills or may write",
        "then place φs for the blocks that write",
    ];
    Script {
        title: "Accesses",
        algorithm: Algorithm { lines, ..linking(sparse).algorithm },
        opening,
        badge: |frame, block| (String::new(), writes(frame, block)),
        panels,
    }
}

pub(super) fn linking(sparse: bool) -> Script {
    macro_rules! pseudocode {
        ($($line:literal),*) => {
            &["link(b):", $($line,)* "  for each successor s of b:", "    link the top to the φ in s", "  for each child c of b: link(c)", "  pop what b pushed"]
        };
    }
    let algorithm = match sparse {
        true => Algorithm {
            credit: "Choi, Cytron, Ferrante 1991",
            lines: pseudocode!(
                "  if b is no node: it shares the top",
                "  if b assigns: link the top to it",
                "  push b's φ and assignment"
            ),
        },
        false => Algorithm {
            credit: "Stoltz, Gerlek, Wolfe 1994",
            lines: pseudocode!(
                "  for each access in b:",
                "    unless it kills: link the top to it",
                "    if it writes: push it"
            ),
        },
    };
    let opening = "The walk is that of renaming: a stack keeps the last write on top. Where renaming would put a name, it draws a link from that write.";
    let badge: fn(&Frame, Block) -> _ = |frame, block| match frame.facts.leaving[block]
        .at(frame.time)
        .filter(|_| is_sparse(frame))
    {
        Some((name, false)) => (format!("as {}", frame.story.name(name).text), false),
        node if node.is_some() || is_sparse(frame) && block == frame.function().entry() => ("node".to_owned(), true),
        _ => Default::default(),
    };
    Script { title: "Link", algorithm, opening, badge, panels: |_| Vec::new() }
}

fn is_sparse(frame: &Frame) -> bool {
    matches!(frame.chapter.phase, Some(Phase::Accesses { sparse: true } | Phase::Link { sparse: true, .. }))
}

fn writes(frame: &Frame, block: Block) -> bool {
    frame.facts.accesses[block].until(frame.time).any(|access| access != Access::Read)
}

fn panels(frame: &Frame) -> Vec<Panel> {
    let word = |access| match access {
        Access::Read => "reads",
        _ if is_sparse(frame) => "assigns",
        Access::Kill => "kills",
        _ => "may write",
    };
    vec![frame.table("Accesses", &["Block", "It"], |block| {
        vec![frame.set(frame.facts.accesses[block].until(frame.time).map(word))]
    })]
}

pub(crate) fn arcs(frame: &Frame) -> Vec<Arc> {
    let (function, links) = (frame.function(), &frame.facts.links);
    let (count, is_newest) =
        (links.until(frame.time).len(), links.changed_between(frame.time.saturating_sub(1), frame.time));
    let anchor = |inst| (function.block_of(inst), Some(inst).filter(|_| !is_sparse(frame)));
    let arc = |(place, link): (usize, phiscope_engine::chains::Link)| Arc {
        from: link.from.map_or((function.entry(), None), anchor),
        to: anchor(link.to),
        label: frame.story.name(link.name),
        is_use: link.kind == LinkKind::Use,
        is_new: is_newest && place + 1 == count,
    };
    links.until(frame.time).enumerate().map(arc).filter(|arc| arc.to != (function.entry(), None)).collect()
}

pub(super) fn record(facts: &mut Facts, function: &Function, now: Time, event: Event) -> Option<Subject> {
    let (block, var) = match event {
        Event::Access { var, inst, access } => {
            facts.accesses[function.block_of(inst)].add(now, access);
            (function.block_of(inst), var)
        }
        Event::Link { var, link } => {
            facts.links.add(now, link);
            (
                if let LinkKind::Meet(edge) = link.kind {
                    function.edge(edge).from
                } else {
                    function.block_of(link.to)
                },
                var,
            )
        }
        Event::Push { var, inst, name } => {
            facts.leaving[function.block_of(inst)].add(now, (name, true));
            (facts.stacks.push(now, var, Operand::Name(name), function.block_of(inst)), var)
        }
        Event::Skip { var, block, name } => {
            facts.leaving[block].add(now, (name, false));
            (block, var)
        }
        Event::Pop { var, .. } => (facts.stacks.pop(now, var)?.block, var),
        _ => return None,
    };
    Some((Some(block), Some(var)))
}

pub(super) fn tell(frame: &Frame, event: Event) -> Telling {
    let (story, function) = (frame.story, frame.function());
    let origin = |var, name, here| {
        walk::origin(frame, var, here, "writes").unwrap_or(say!(
            story,
            "The stack is empty, so that is the value on entry, {0}.",
            name
        ))
    };
    match event {
        Event::Access { var, inst, access } => {
            let template = match access {
                Access::Read => "{0} reads {1}, so it will need a link from the last write.",
                _ if is_sparse(frame) => "{0} assigns {1}, so it is a node of the sparse graph.",
                Access::Kill => "{0} assigns all of {1}. That kills the value before it, so a chain starts here.",
                _ if function.inst(inst).op == Op::Call => {
                    "{0} makes a call, which may write some of {1}, and may leave it as it was."
                }
                _ => "{0} writes {1}, but perhaps only a part, so the value before it may live on.",
            };
            Telling::new(1, say!(story, template, function.block_of(inst), var)).inst(inst, None)
        }
        Event::Link { var, link } => {
            let (to, telling) = (function.block_of(link.to), |line, template, from, to| {
                Telling::new(line, say!(story, template, from, to, var, origin(var, link.name, from)))
                    .inst(link.to, None)
            });
            match link.kind {
                LinkKind::Meet(edge) => telling(
                    walk::FILL,
                    "Values of {2} meet in {1}, so the one that leaves {0} is linked to its φ. {3}",
                    frame.ends(edge).0,
                    to,
                )
                .edge(edge),
                LinkKind::Use => telling(2, "{0} reads {2}, so it is linked to the last write. {3}", to, to),
                _ if is_sparse(frame) => {
                    telling(2, "{0} is a node, so an edge leads to it from the node before. {3}", to, to)
                }
                _ => telling(2, "This write may not kill {2}, so it is linked to the write before it. {3}", to, to),
            }
        }
        Event::Push { var, inst, name } => {
            let template = if function.inst(inst).op == Op::Phi {
                "The φ in {0} stands for all that meets there. It goes on the stack as {2}."
            } else {
                "The write in {0} is the last to {1} from here on, so it goes on the stack as {2}."
            };
            Telling::new(3, say!(story, template, function.block_of(inst), var, name)).inst(inst, None)
        }
        Event::Skip { var, block, name } => Telling::new(
            1,
            say!(
                story,
                "{0} does not assign {1}, and no values meet there, so it is left out. It shares the value {2}.",
                block,
                var,
                name
            ),
        ),
        Event::Pop { var, name } => walk::pop(frame, var, Operand::Name(name)),
        _ => Telling::default(),
    }
}
