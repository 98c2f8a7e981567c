//! The other way to do what a call does, which Compare sets beside it. A row names one of the functions here.

use crate::analysis::dataflow::Problem;
use crate::base::options::{Form, Options};
use crate::pipeline::call::Call;
use crate::pipeline::setting::{Setting, Settings};
use crate::pipeline::table::Pass;

/// Another way to do what a call does.
#[derive(Clone, Debug, PartialEq)]
pub struct Rival {
    /// What runs in the call's place.
    pub call: Call,
    /// What the two results are to be held against each other in.
    pub contrast: Contrast,
    /// What tells the two apart, the call's own title first.
    pub titles: [String; 2],
    /// How the two ways differ, unless that is for the user to choose.
    pub introduction: Option<&'static str>,
    /// The rival's options that its user may choose, each with its key and a name that tells it from the call's own.
    pub choosable: &'static [(&'static str, &'static str)],
}

/// What shows the difference between two ways.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contrast {
    /// The phis and copies that each leaves.
    Phis,
    /// The instructions that one finds to be constant or unreached, and the other keeps.
    Folded,
    /// The instructions that one finds to be useless, and the other keeps.
    Swept,
    /// The copies that each leaves.
    Copies,
    /// The registers, stores, reloads and moves of each.
    Allocations,
    /// The work that each does to reach the same sets.
    Visits,
    /// The constants that each finds, and its work.
    Constants,
}

pub(super) type FindRival = fn(&Call, Options, &Settings) -> Rival;

impl Call {
    /// `None` if the pass has only one way. `chosen` are the options that the user has chosen for the rival.
    pub fn rival(&self, flags: Options, chosen: &Settings) -> Option<Rival> {
        self.pass.row().rival.map(|find| find(self, flags, chosen))
    }
}

fn with(mut call: Call, choices: impl IntoIterator<Item = (&'static str, &'static str)>) -> Call {
    for (key, value) in choices {
        _ = call.set(key, value);
    }
    call
}

/// Until the user chooses, it is the form that differs most plainly.
pub(super) fn other_form(own: &Call, flags: Options, chosen: &Settings) -> Rival {
    const CHOOSABLE: &[(&str, &str)] =
        &[("algorithm", "Other method"), ("form", "Other form"), ("fold-copies", "Other folding")];
    let form = if own.pass.form(own.options(flags)) == Form::Pruned { Form::Minimal } else { Form::Pruned };
    let usual = with(own.clone(), [("algorithm", "cytron"), ("form", form.id())]);
    let call = with(usual, CHOOSABLE.iter().filter_map(|&(key, _)| Some((key, *chosen.get(key)?))));

    let title = |side: &Call, facing: &Call, otherwise: &str| {
        let value = |setting: &Setting| setting.value(side.options(flags));
        let differs = |setting: &&Setting| value(setting) != setting.value(facing.options(flags));
        let word = |setting: &Setting| {
            if setting.is_switch() { format!("{} {}", setting.key, value(setting)) } else { value(setting).to_owned() }
        };
        let words: Vec<String> = side.applicable(flags).into_iter().filter(differs).map(word).collect();
        if words.is_empty() { otherwise.to_owned() } else { words.join(" ") }
    };
    let titles = [title(own, &call, "left"), title(&call, own, "right")];
    Rival { call, contrast: Contrast::Phis, titles, introduction: None, choosable: CHOOSABLE }
}

/// The rival that has the other choice of an option with two.
fn opposite(own: &Call, flags: Options, key: &'static str, contrast: Contrast, introduction: &'static str) -> Rival {
    let setting = own.pass.setting(key).expect("the row declares the option that its rival differs in");
    let value = setting.value(own.options(flags));
    let other = setting.choices[usize::from(setting.choices[0].id == value)].id;
    Rival {
        call: with(own.clone(), [(key, other)]),
        contrast,
        titles: [value, other].map(str::to_owned),
        introduction: Some(introduction),
        choosable: &[],
    }
}

pub(super) fn other_propagation(own: &Call, flags: Options, _: &Settings) -> Rival {
    let introduction = "Conditional propagation ignores the edges that no run takes. Simple propagation lets values \
                        arrive along every edge.";
    opposite(own, flags, "propagation", Contrast::Folded, introduction)
}

pub(super) fn other_allocator(own: &Call, flags: Options, _: &Settings) -> Rival {
    let introduction = "The SSA allocator spills first, and only where it must. Chaitin and Briggs's colours first, \
                        and spills a name everywhere if that fails.";
    opposite(own, flags, "allocator", Contrast::Allocations, introduction)
}

pub(super) fn other_coalescing(own: &Call, flags: Options, _: &Settings) -> Rival {
    let introduction = "Each φ becomes copies. Coalescing then gives one name to values that do not interfere, so that \
                        the copies between them go.";
    let rival = opposite(own, flags, "coalesce", Contrast::Copies, introduction);
    Rival {
        titles: rival.titles.map(|id| if id == "none" { "not coalesced" } else { "coalesced" }.to_owned()),
        ..rival
    }
}

pub(super) fn other_sweep(own: &Call, _: Options, _: &Settings) -> Rival {
    let keeps_loops = own.arguments.is_empty();
    let mut titles = ["cautious", "aggressive"].map(str::to_owned);
    if !keeps_loops {
        titles.reverse();
    }
    Rival {
        call: Call::new(own.pass, keeps_loops.then_some("loops")),
        contrast: Contrast::Swept,
        titles,
        introduction: Some(
            "A loop that nothing depends on may still never end, so the cautious way keeps it. The aggressive way \
             supposes that it ends, and removes it.",
        ),
        choosable: &[],
    }
}

/// Dense constants are set beside sparse ones. Any other problem has one solution, and two ways to reach it.
pub(super) fn other_solver(own: &Call, flags: Options, _: &Settings) -> Rival {
    if own.arguments != [Problem::Constants.id()] {
        let introduction = "Both reach the same sets. Round robin visits every block in every round. A worklist has \
                            only the blocks that read a set that has changed.";
        return opposite(own, flags, "iteration", Contrast::Visits, introduction);
    }
    Rival {
        call: with(Pass::Sccp.into(), [("propagation", "conditional")]),
        contrast: Contrast::Constants,
        titles: ["dense", "sccp"].map(str::to_owned),
        introduction: Some(
            "The dense solver keeps a value for every variable in every block. On SSA form, sccp keeps one for each \
             name, and follows the uses.",
        ),
        choosable: &[],
    }
}
