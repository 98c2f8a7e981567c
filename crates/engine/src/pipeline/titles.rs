//! Calls and refusals in the words that people see in menus, and not in those that they type.

use crate::base::options::Options;
use crate::base::refusal::Refusal;
use crate::pipeline::call::Call;
use crate::pipeline::setting::Setting;
use crate::pipeline::table::Pass;

impl Call {
    /// The title of its pass, with its arguments.
    pub fn title(&self) -> String {
        if self.arguments.is_empty() {
            return self.pass.title().to_owned();
        }
        format!("{} ({})", self.pass.title(), self.arguments.join(", "))
    }

    /// A word or two for each option that makes a difference, and is not what `usual` would make it.
    pub fn departures(&self, flags: Options, usual: Options) -> Vec<&'static str> {
        let options = self.options(flags);
        self.applicable(flags).into_iter().filter_map(|setting| setting.departure(options, usual)).collect()
    }
}

impl Setting {
    /// A word or two for its choice in `options`, unless that is its choice in `usual` too.
    pub fn departure(&self, options: Options, usual: Options) -> Option<&'static str> {
        let choice = self.choice(self.value(options))?;
        (choice.id != self.value(usual)).then_some(choice.brief)
    }
}

impl Refusal {
    /// The refusal of `pass`, with titles for the passes and options that it names. A reason may quote the program, which
    /// may have a variable called `loops`, so it names a pass only as its first word. A hint may name any.
    pub fn titled(self, pass: Pass) -> Refusal {
        let reason = match self.reason.strip_prefix(&format!("`{}`", pass.id())) {
            Some(rest) => format!("“{}”{rest}", pass.title()),
            None => self.reason,
        };
        let retitle = |(index, part): (usize, &str)| {
            let is_code = index % 2 == 1;
            if is_code { title_of(part).unwrap_or_else(|| format!("`{part}`")) } else { part.to_owned() }
        };
        let hint: String = self.hint.split('`').enumerate().map(retitle).collect();
        Refusal { reason, hint: hint.into(), ..self }
    }
}

/// The title of a pass, or of a choice such as `coalesce=none`.
fn title_of(code: &str) -> Option<String> {
    let Some((key, value)) = code.split_once('=') else {
        return Pass::ALL.iter().find(|pass| pass.id() == code).map(|pass| format!("“{}”", pass.title()));
    };
    let setting = Setting::all().into_iter().find(|setting| setting.key == key)?;
    Some(format!("“{}: {}”", setting.title, setting.choice(value)?.title))
}
