//! How a row declares an option, and what can be asked about the options of a call.
//!
//! An option has its value from the call's brackets. Failing that it has it from the *flags*, which hold for every pass
//! of a pipeline, and failing that it has its default.

use std::collections::BTreeMap;

use crate::base::options::Options;
use crate::base::refusal::Refusal;
use crate::pipeline::call::Call;
use crate::pipeline::row::Code;
use crate::pipeline::table::{Pass, settings};

/// The options that have been chosen, each as its key and the id of its choice.
pub type Settings = BTreeMap<&'static str, &'static str>;

/// An option of a pass.
#[derive(Clone, Copy, Debug)]
pub struct Setting {
    /// The word that brackets, flags and links have for it.
    pub key: &'static str,
    /// The name that people see.
    pub title: &'static str,
    /// What it decides, in one line with no full stop.
    pub help: &'static str,
    /// What it can be.
    pub choices: &'static [Choice],
    /// The id of the choice that holds if none is made.
    pub default: &'static str,
    /// Whether it only matches the results to a course's way of writing them. Its user wants that for every program.
    pub is_convention: bool,
    pub(super) applies: Applies,
}

/// One thing that an option can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Choice {
    /// The word that brackets, flags and links have for it.
    pub id: &'static str,
    /// What a menu calls it.
    pub title: &'static str,
    /// A word or two that are understood without the option's title.
    pub brief: &'static str,
}

/// When an option makes a difference.
#[derive(Clone, Copy, Debug)]
pub(super) enum Applies {
    Always,
    /// Only while the other options are like this.
    If(fn(Options) -> bool),
    /// Only for rare code, so a menu has it only once it has been chosen.
    Rarely,
}

impl Setting {
    /// The option that belongs to the program and not to a pass: what is added to the graph first.
    pub const EXIT: &Setting = &settings::EXIT;

    /// One option for each key, in the order of the table.
    pub fn all() -> Vec<&'static Setting> {
        let mut all: Vec<&Setting> = Vec::new();
        for setting in Pass::ALL.iter().flat_map(|pass| pass.settings()).chain([Setting::EXIT]) {
            if all.iter().all(|earlier| earlier.key != setting.key) {
                all.push(setting);
            }
        }
        all
    }

    /// The choice with this id.
    pub fn choice(&self, id: &str) -> Option<&'static Choice> {
        self.choices.iter().find(|choice| choice.id == id)
    }

    /// The id of the choice that these options make.
    pub fn value(&self, options: Options) -> &'static str {
        options.get(self.key).unwrap_or(self.default)
    }

    /// Whether it is only on or off, so that its key alone turns it on.
    pub fn is_switch(&self) -> bool {
        self.choices.iter().map(|choice| choice.id).eq(["off", "on"])
    }

    /// Whether the pass uses it only for rare code.
    pub fn is_rare(&self) -> bool {
        matches!(self.applies, Applies::Rarely)
    }

    pub(super) const fn when(self, condition: fn(Options) -> bool) -> Setting {
        Setting { applies: Applies::If(condition), ..self }
    }

    pub(super) const fn rarely(self) -> Setting {
        Setting { applies: Applies::Rarely, ..self }
    }
}

impl Pass {
    /// Its options.
    pub fn settings(self) -> &'static [Setting] {
        self.row().settings
    }

    /// Its option with this key.
    pub fn setting(self, key: &str) -> Option<&'static Setting> {
        self.settings().iter().find(|setting| setting.key == key)
    }
}

impl Call {
    /// What it runs with: its own options, and the flags for all others.
    pub fn options(&self, flags: Options) -> Options {
        let mut options = flags;
        for (key, value) in &self.settings {
            options.set(key, value);
        }
        options
    }

    /// The code that it must be given.
    pub fn needs(&self, flags: Options) -> Code {
        self.pass.row().needs_with(self.options(flags))
    }

    /// The options that make a difference, as the others stand.
    pub fn applicable(&self, flags: Options) -> Vec<&'static Setting> {
        let applies = |setting: &&Setting| match setting.applies {
            Applies::Always => true,
            Applies::If(condition) => condition(self.options(flags)),
            Applies::Rarely => self.settings.contains_key(setting.key),
        };
        self.pass.settings().iter().filter(applies).collect()
    }

    /// Gives it an option of its own, whatever the flags say.
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), Refusal> {
        let id = self.pass.id();
        let Some(setting) = self.pass.setting(key) else {
            let keys: Vec<&str> =
                self.pass.settings().iter().filter(|setting| !setting.is_rare()).map(|setting| setting.key).collect();
            let hint = if keys.is_empty() { "it has none".to_owned() } else { format!("it has {}", keys.join(", ")) };
            return Err(Refusal::new(format!("`{id}` has no option `{key}`"), hint));
        };
        let Some(choice) = setting.choice(value) else {
            let ids: Vec<&str> = setting.choices.iter().map(|choice| choice.id).collect();
            let reason = format!("the option `{key}` of `{id}` cannot be `{value}`");
            return Err(Refusal::new(reason, format!("it is one of {}", ids.join(", "))));
        };
        self.settings.insert(setting.key, choice.id);
        Ok(())
    }

    /// The same call with these choices too, as far as the pass has them. It keeps only the options that make a
    /// difference, so it has none that a menu would not show.
    pub fn choosing<'a>(mut self, choices: impl IntoIterator<Item = (&'a str, &'a str)>, flags: Options) -> Call {
        for (key, value) in choices {
            _ = self.set(key, value);
        }
        let applicable = self.applicable(flags);
        self.settings
            .retain(|&key, &mut value| applicable.iter().any(|each| each.key == key && each.value(flags) != value));
        self
    }

    /// Another pass in this one's place, with those of its options that the other has too.
    pub fn with_pass(&self, pass: Pass, flags: Options) -> Call {
        Call::from(pass).choosing(self.settings.iter().map(|(&key, &value)| (key, value)), flags)
    }
}
