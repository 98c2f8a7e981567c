//! Live ranges, the pressure, and the interference graph. They go into `Shared`, since the allocators' phases show them too.

use phiscope_engine::Pass;
use phiscope_engine::interference::{Begin, Event};
use phiscope_ir::{Block, Function, Inst, Trace, Var};

use crate::frame::{
    Frame, LANES, Narrator, NextChapter, Panel, Piece, Prompt, Script, Tables, Tag, Telling, count, say,
};
use crate::timeline::{Ranges, Shared, Subject, Time};

const SCRIPT: Script = Script {
    title: "Live ranges",
    credit: "Chaitin et al. 1981",
    pseudocode: &[
        "for each name x:",
        "  x interferes with each name",
        "    that is live where x is assigned,",
        "    unless x is a copy of it",
        "pressure: the names live at a line",
    ],
    opening: "A name needs a register wherever it is live. Two names that are live at once interfere, and cannot share one. The number beside each line is its pressure: how many names are live there.",
};
/// The columns that the pressure takes beside a line.
const PRESSURE_COLUMNS: usize = 2;

struct Graph;

impl Trace<Begin> for NextChapter<'_> {
    fn emit(&mut self, _: Begin) {
        self.shared.ranges.push(Ranges { since: self.now, ..Ranges::default() });
        self.told_by(Graph);
    }
}

/// While there are few names, each has a lane of its own. Otherwise a block needs as many as are live in it at once.
fn lanes(ranges: &Ranges, function: &Function, block: Block) -> u32 {
    let names = ranges.names.all().len() as u32;
    if names <= LANES {
        return names;
    }
    let pressures = function.insts(block).filter_map(|inst| ranges.pressure[inst]);
    let needed = pressures.fold(ranges.live_out[block].len() as u32, u32::max);
    if needed <= LANES { needed } else { 0 }
}

fn tell_range(frame: &Frame, ranges: &Ranges, var: Var) -> Telling {
    let story = frame.story;
    let Some((_, conflict)) = ranges.neighbours(var, frame.time).next() else {
        let template = "{0} joins the graph. No name before it is live at the same time, so it has no edge yet.";
        return Telling::new(0, say!(story, template, var));
    };
    let others = story.list(ranges.neighbours(var, frame.time).map(|(other, _)| other));
    let template = "{0} interferes with {1}. For one, {2}, so one register could not hold both.";
    let mut telling = Telling::new(1, say!(story, template, var, others, frame.conflict_reason(conflict)));
    telling.focus.inst = conflict.at;
    telling
}

fn summary(frame: &Frame) -> Option<Vec<Piece>> {
    let ranges = frame.ranges()?;
    let edges = ranges.names.all().map(|var| ranges.conflicts[var].all().len()).sum::<usize>() / 2;
    let template = "The interference graph has {0} and {1}. The pressure is at most {2}, so with fewer registers than that something must be spilled.";
    Some(say!(frame.story, template, count(ranges.names.all().len(), "name"), count(edges, "edge"), ranges.peak))
}

impl Narrator for Graph {
    type Event = Event;

    const CLEARS_STRUCK_LINES: bool = true;

    fn script(&self) -> Script {
        SCRIPT
    }

    fn record(&mut self, shared: &mut Shared, function: &Function, now: Time, event: Event) -> Option<Subject> {
        let ranges = shared.ranges.last_mut()?;
        match event {
            Event::Unreached(block) => ranges.is_unreached[block] = true,
            Event::LiveOut(block, var) => ranges.live_out[block].push(var),
            Event::Pressure(inst, pressure) => ranges.pressure[inst] = Some(pressure),
            Event::Interfere(conflict) => {
                for var in conflict.names {
                    ranges.conflicts[var].add(now, conflict);
                }
            }
            Event::Range(var) => {
                ranges.places[var] = Some(ranges.names.all().len() as u32);
                ranges.names.add(now, var);
                return Some(Subject::var(var));
            }
            Event::Peak(peak, at) => {
                ranges.peak = peak;
                ranges.lanes = function.blocks().iter().map(|&block| (block, lanes(ranges, function, block))).collect();
                let lanes = ranges.lanes.clone();
                for &block in function.blocks() {
                    shared.reserve_tag(block, PRESSURE_COLUMNS + lanes[block] as usize);
                }
                return Some(at.map_or(Subject::NONE, |inst| Subject::block(function.block_of(inst))));
            }
            _ => {}
        }
        None
    }

    fn tell(&self, frame: &Frame, event: Event) -> Telling {
        match (event, frame.ranges()) {
            (Event::Range(var), Some(ranges)) => tell_range(frame, ranges, var),
            (Event::Peak(_, at), _) => {
                let mut telling = Telling::new(4, summary(frame).unwrap_or_default());
                telling.focus.inst = at;
                telling
            }
            _ => Telling::default(),
        }
    }

    fn panels(&self, frame: &Frame, tables: &Tables) -> Vec<Panel> {
        let Some(ranges) = frame.ranges() else { return Vec::new() };
        vec![tables.growing("Interference", &["Name", "Interferes with"], ranges.names.until(frame.time), |place| {
            let var = ranges.names.get(place);
            vec![frame.cell(Some(var)), tables.set(ranges.neighbours(var, frame.time).map(|(other, _)| other))]
        })]
    }

    fn tag(&self, frame: &Frame, inst: Inst) -> Option<Tag> {
        frame.pressure_tag(inst, None)
    }

    fn speaks_of_tree(&self) -> bool {
        true
    }

    fn is_key(&self, frame: &Frame, event: Event) -> bool {
        matches!(event, Event::Peak(..)) || frame.story.passes[frame.chapter.pass].pass == Pass::Interference
    }

    fn prompt(&self, frame: &Frame, event: Event) -> Option<Prompt> {
        let (Event::Range(var), ranges) = (event, frame.ranges()?) else { return None };
        let other = ranges.names.until(frame.time).nth_back(1)?;
        let answer = ranges.neighbours(var, frame.time).any(|(neighbour, _)| neighbour == other);
        Some(Prompt::YesOrNo { sentence: say!(frame.story, "Do {0} and {1} interfere?", var, other), at: None, answer })
    }

    fn goal(&self, pass: Pass) -> Option<&'static str> {
        (pass == Pass::Interference).then_some("find which names could share a register")
    }

    fn closing(&self, frame: &Frame, pass: Pass) -> Option<Vec<Piece>> {
        let sentence = "The graph is complete. Two names can share a register just if no edge joins them.";
        (pass == Pass::Interference).then(|| say!(frame.story, sentence))
    }
}
