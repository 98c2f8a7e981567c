//! Why an instruction gets its level, in words.

use phiscope_engine::Propagation;
use phiscope_engine::optimize::sccp::Level;
use phiscope_ir::{Block, Edge, Inst, Operand, Var};

use super::Search;
use crate::frame::{Frame, Piece, say};

/// An operand of a phi, with the block that it comes from and what is known of it.
struct Arrival {
    value: Operand,
    from: Block,
    level: Level,
}

/// Why a name that no instruction defines once and for all may be anything.
pub(super) fn undefined(frame: &Frame, var: Var) -> Vec<Piece> {
    let function = frame.function();
    let variable = function.name(var).variable;
    let is_assigned = || function.definitions().any(|def| function.name(def).variable == variable);
    let template = if function.signature().params.contains(&var) {
        "{0} is a parameter, so it may be anything: it varies."
    } else if function.keeps_name(var) {
        "{0} is a register that keeps its name, and has many values: it varies."
    } else if is_assigned() {
        "{0} stands for {1} before any line has assigned it. Nothing is known of that value, so it counts as varying."
    } else {
        "No line of the function assigns {0}. Nothing is known of its value, so it counts as varying."
    };
    say!(frame.story, template, var, variable)
}

pub(super) fn phi(search: &Search, frame: &Frame, phi: Inst, level: Level) -> Vec<Piece> {
    let story = frame.story;
    let function = frame.function();
    let instruction = function.inst(phi);
    let var = instruction.defs[0];
    let mut arriving = Vec::new();
    let mut ignored = Vec::new();
    for (&edge, &value) in function.incoming(function.block_of(phi)).iter().zip(instruction.operands) {
        let arrival = Arrival { value, from: frame.source(edge), level: search.level(frame, value) };
        if search.is_taken(frame, edge) { arriving.push(arrival) } else { ignored.push(arrival) }
    }

    let block = function.block_of(phi);
    let Level::Constant(constant) = level else { return varying_phi(frame, block, var, &arriving) };
    let verb = if search.former_level(frame, var) == level { "stays" } else { "is" };
    let finding = match &arriving[..] {
        [Arrival { value: Operand::Name(only), .. }] => {
            say!(story, "Only {0} arrives, and it is {1}, so {2} is {1} too.", *only, constant, var)
        }
        [_] => say!(story, "Only {0} arrives, so {1} is {0}.", constant, var),
        _ if arriving.iter().all(|arrival| arrival.level == level) => {
            let blocks = story.list(arriving.iter().map(|arrival| arrival.from));
            say!(
                story,
                "What comes to {4} from {0} is {1} each time, so {2} {3} {1}.",
                blocks,
                constant,
                var,
                verb,
                block
            )
        }
        _ => {
            let template =
                "The new operand is {0} too, so {1} stays {0} until an operand that has changed leaves the worklist.";
            say!(story, template, constant, var)
        }
    };
    if ignored.is_empty() {
        return finding;
    }
    let blocks = story.join(ignored.iter().map(|arrival| arrival.from), ", ", " or ", 4);
    let values = story.list(ignored.iter().map(|arrival| arrival.value));
    let template = match search.propagation {
        Propagation::Simple => "The search has not come from {0} to {3} yet, so this φ ignores {1}. {2}",
        _ => "No run can come from {0} to {3} so far, so this φ ignores {1}. {2}",
    };
    say!(story, template, blocks, values, finding, block)
}

fn varying_phi(frame: &Frame, block: Block, var: Var, arriving: &[Arrival]) -> Vec<Piece> {
    let story = frame.story;
    let is_other = |arrival: &&Arrival| arrival.level == Level::Varies && arrival.value != Operand::Name(var);
    if let Some(varying) = arriving.iter().find(is_other) {
        let template = "{0} can come to {3} from {1}, and it may be anything. So {2} varies too.";
        return say!(story, template, varying.value, varying.from, var, block);
    }
    let mut constants = arriving.iter().filter_map(|arrival| Some((arrival.level.constant()?, arrival.from)));
    match constants.next().and_then(|first| Some((first, constants.find(|other| other.0 != first.0)?))) {
        Some(((first, from), (second, other))) => {
            let template =
                "The φ in {5} can get {0} from {1}, and {2} from {3}. Those differ, so {4} is no constant: it varies.";
            say!(story, template, first, from, second, other, var, block)
        }
        None => say!(story, "{0} is a register with many values, so it varies.", var),
    }
}

/// The result `var` of an instruction other than a phi.
pub(super) fn result(search: &Search, frame: &Frame, inst: Inst, var: Var, level: Level) -> Vec<Piece> {
    let story = frame.story;
    let function = frame.function();
    let code = frame.quote(inst);
    let varying = varying_operand(search, frame, inst);
    let behaviour = function.behaviour(inst);
    let known = known_operands(search, frame, inst);
    match (level, varying) {
        (Level::Constant(value), Some(other)) => {
            say!(story, "{0} gives {1} whatever {2} is, so {3} is a constant.", code, value, other, var)
        }
        (Level::Constant(value), None) if known.is_empty() => {
            say!(story, "{0} reads no name, so {1} is the constant {2}.", code, var, value)
        }
        (Level::Constant(value), None) => say!(story, "So far {0}, so {1} gives {2}.", known, code, value),
        _ if behaviour.has_effect || behaviour.allocates => {
            say!(story, "What {0} gives is only known when the program runs, so {1} varies.", code, var)
        }
        _ if behaviour.reads_memory => {
            say!(story, "{0} reads memory, which has no names to follow. So {1} may be anything: it varies.", code, var)
        }
        (_, Some(other)) => say!(story, "{0} reads {1}, which varies. So {2} varies too.", code, other, var),
        _ => {
            let template = "{0} has no result that can be worked out ahead of the run, so {1} counts as varying.";
            say!(story, template, code, var)
        }
    }
}

/// `edge` is the only one that the branch takes, if there is one.
pub(super) fn branch(search: &Search, frame: &Frame, inst: Inst, edge: Option<Edge>) -> Vec<Piece> {
    let story = frame.story;
    let code = frame.quote(inst);
    let block = frame.function().block_of(inst);
    let known = known_operands(search, frame, inst);
    match (edge, varying_operand(search, frame, inst)) {
        (Some(edge), _) if known.is_empty() => {
            say!(
                story,
                "In {2}, {0} always goes to {1}, so only that edge can be taken.",
                code,
                frame.target(edge),
                block
            )
        }
        (Some(edge), _) => {
            let template =
                "So far {0}, so {1} in {3} always goes to {2}. Only that edge can be taken, unless a value changes.";
            say!(story, template, known, code, frame.target(edge), block)
        }
        _ if search.propagation == Propagation::Simple => {
            say!(
                story,
                "This search does not ask which way a branch goes, so every edge out of {0} counts as taken.",
                block
            )
        }
        (None, Some(var)) => {
            say!(story, "{0} varies, so {1} can go either way. Every edge out of {2} can be taken.", var, code, block)
        }
        (None, None) => {
            say!(
                story,
                "No constant decides which way control leaves {0}, so every edge out of it can be taken.",
                block
            )
        }
    }
}

fn varying_operand(search: &Search, frame: &Frame, inst: Inst) -> Option<Var> {
    let mut names = frame.function().inst(inst).uses().map(|(_, var)| var);
    names.find(|&var| search.level(frame, Operand::Name(var)) == Level::Varies)
}

/// `a is 1 and b is 2`, or nothing.
fn known_operands(search: &Search, frame: &Frame, inst: Inst) -> Vec<Piece> {
    let mut names: Vec<Var> = frame.function().inst(inst).uses().map(|(_, var)| var).collect();
    names.dedup();
    let fact = |var| Some(say!(frame.story, "{0} is {1}", var, search.level(frame, Operand::Name(var)).constant()?));
    frame.story.list(names.into_iter().filter_map(fact).collect::<Vec<_>>().into_iter())
}
