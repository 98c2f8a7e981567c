//! A flag for each option in the engine's table. It holds for every pass that has the option and does not set it itself.

use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use phiscope_engine::{Options, Pass, Setting, Settings};

/// The flags that have been given.
pub(crate) struct Flags(Settings);

impl Flags {
    /// These flags, and `usual` for all other options.
    pub(crate) fn over(&self, usual: Options) -> Options {
        let mut options = usual;
        for (key, value) in &self.0 {
            options.set(key, value);
        }
        options
    }
}

fn flag(setting: &Setting) -> Arg {
    let flag = Arg::new(setting.key).long(setting.key);
    if setting.is_switch() {
        return flag.action(ArgAction::SetTrue).help(setting.help);
    }

    let exception = |pass: &Pass| {
        let own = pass.setting(setting.key).filter(|own| own.default != setting.default)?;
        Some(format!(", and {} for {}", own.default, pass.id()))
    };
    let exceptions: String = Pass::ALL.iter().filter_map(exception).collect();
    flag.value_name("CHOICE")
        .value_parser(PossibleValuesParser::new(setting.choices.iter().map(|choice| choice.id)))
        .help(format!("{} [default: {}{exceptions}]", setting.help, setting.default))
}

impl Args for Flags {
    fn augment_args(command: Command) -> Command {
        command.args(Setting::all().into_iter().map(flag))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Flags::augment_args(command)
    }
}

impl FromArgMatches for Flags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Flags, clap::Error> {
        let mut flags = Flags(Settings::new());
        flags.update_from_arg_matches(matches)?;
        Ok(flags)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        for setting in Setting::all() {
            let value = if setting.is_switch() {
                matches.get_flag(setting.key).then_some("on")
            } else {
                matches.get_one::<String>(setting.key).map(String::as_str)
            };
            if let Some(choice) = value.and_then(|id| setting.choice(id)) {
                self.0.insert(setting.key, choice.id);
            }
        }
        Ok(())
    }
}
