//! The options that the rows of the table declare, and how a call comes by them.

use phiscope_engine::{Call, Code, Options, Pass, Setting};
use phiscope_story::{Run, plain};

use crate::support::{comparing, narration, printed, settings, through};

const COOPER: &str = include_str!("../../examples/textbook/cooper-torczon.tac");
const LLVM: &str = include_str!("../../examples/llvm/sum.ll");
const SMALL: &str =
    "a: x = 1\ny = x\nif x goto d\ngoto e\nb: print x, y\nif c goto a\nreturn\nd: x = 2\ngoto b\ne: x = 3\ngoto b";

#[test]
fn a_call_s_own_option_wins_over_the_flag() {
    // The counts of minimal, semi-pruned and pruned form are the book's.
    let phis = |passes, flags| printed(COOPER, passes, flags).matches("phi(").count();
    assert_eq!(phis("ssa(form=pruned)", ""), 7);
    assert_eq!(phis("ssa", "form=semi-pruned"), 11);
    assert_eq!(phis("ssa(form=minimal)", "form=pruned"), 13);
    assert_eq!(phis("ssa(algorithm=dj)", "form=pruned"), 7);
}

#[test]
fn options_are_read_as_they_are_printed() {
    let text = r#"ssa(fold-copies=on,form=pruned),allocate(3,allocator=chaitin-briggs),weigh(form=3),chains("a=b",walk=edges)"#;
    let calls = Call::parse_all(text).unwrap();
    assert_eq!(calls.iter().map(Call::to_string).collect::<Vec<_>>().join(","), text);
    assert_eq!([&calls[2].arguments, &calls[3].arguments], [&["form=3"], &["a=b"]]);
    assert_eq!(Call::parse_all("ssa( form = pruned, fold-copies )").unwrap(), calls[..1]);

    for (text, reason) in [
        ("ssa(from=pruned)", "`ssa` has no option `from`"),
        ("gvn(form=pruned)", "`gvn` has no option `form`"),
        ("ssa(form=)", "the option `form` of `ssa` cannot be ``"),
        ("mem2reg(algorithm=braun)", "the option `algorithm` of `mem2reg` cannot be `braun`"),
    ] {
        assert_eq!(Call::parse_all(text).unwrap_err().reason, reason);
    }
}

#[test]
fn the_table_declares_every_option_with_its_choices_and_its_default() {
    let mut keys: Vec<&str> = Setting::all().iter().map(|setting| setting.key).collect();
    keys.sort_by_key(|key| Options::KEYS.iter().position(|known| known == key));
    assert_eq!(keys, Options::KEYS);
    for setting in Setting::all() {
        assert_eq!(Vec::from_iter(setting.choices.iter().map(|choice| choice.id)), Options::values(setting.key));
        assert_eq!(setting.value(Options::default()), setting.default);
    }
    for pass in [Pass::Ssa, Pass::Mem2Reg] {
        assert_eq!(pass.setting("form").unwrap().default, pass.form(Options::default()).id());
    }
}

/// Otherwise a flag could change a pass in a way that its chip can neither show nor choose.
#[test]
fn an_option_that_a_call_does_not_offer_changes_none_of_its_steps() {
    let mut checked = 0;
    let special = Call::parse_all("ssa(algorithm=braun),ssa(algorithm=dj),ssa(form=maximal),ssa(walk=edges)").unwrap();
    for call in Pass::ALL.iter().filter_map(|pass| pass.first_call()).chain(special) {
        let source = match call.pass {
            Pass::Mem2Reg => LLVM,
            // Weights come from a run, and `SMALL` has an input.
            Pass::Weigh => "x = 0\nL: x = x + 1\nif x < 3 goto L",
            _ => SMALL,
        };
        let needs_ssa = call.needs(Options::default()) == Code::Ssa;
        let source = if needs_ssa { printed(source, "ssa", "") } else { source.to_owned() };
        let steps = |flag: &str| narration(&through(&source, &call.to_string(), flag));
        let usual = steps("");
        let offered = call.applicable(Options::default());
        let is_foreign = |setting: &&Setting| setting.key != "exit" && offered.iter().all(|own| own.key != setting.key);
        for setting in Setting::all().into_iter().filter(is_foreign) {
            let flag = format!("{}={}", setting.key, setting.choices[setting.choices.len() - 1].id);
            assert!(steps(&flag) == usual, "{call} {flag}");
            checked += 1;
        }
    }
    assert!(checked > 300, "{checked}");
}

#[test]
fn what_allocate_needs_depends_on_its_allocator() {
    let needs = |call, flags| Call::parse_all(call).unwrap()[0].needs(settings(flags));
    assert_eq!(needs("allocate(3)", ""), Code::Ssa);
    assert_eq!(needs("allocate(3)", "allocator=chaitin-briggs"), Code::Any);
    assert_eq!(needs("allocate(3,allocator=ssa)", "allocator=chaitin-briggs"), Code::Ssa);
}

#[test]
fn code_in_ssa_form_is_kept_only_if_that_is_asked_for() {
    let once = printed(COOPER, "ssa", "");
    assert_eq!(printed(&once, "ssa(ssa-input=keep)", ""), once);
    assert!(printed(&once, "ssa", "").contains("i.1.1"));
    narration(&through(&once, "ssa(ssa-input=keep),sccp", ""));
    // A phi does not make SSA form: x.1 is assigned twice.
    let broken = "A: x.1 = 1\nB: y = phi(A: x.1)\nx.1 = 2\nprint x.1";
    assert!(printed(broken, "ssa(ssa-input=keep)", "").contains("print x.1.2"));
}

#[test]
fn a_later_pass_is_compared_on_what_the_earlier_ones_leave() {
    let compare = |source, passes| Run::new(source, &comparing(passes, "", "")).unwrap().comparison.unwrap();
    let second = compare(COOPER, "ssa(form=pruned),out-of-ssa,ssa");
    let phis = |passes| printed(COOPER, passes, "").matches("phi(").count();
    let needless = phis("ssa(form=pruned),out-of-ssa,ssa") - phis("ssa(form=pruned),out-of-ssa,ssa(form=pruned)");
    assert!(needless > 0 && second.differences.len() == needless);
    assert!(second.differences.iter().all(|each| !plain(&each.sentence).contains("brings the same value")));

    // The first sccp has left nothing for the second to find.
    let source = "x = 1\nif x == 1 goto L\nx = 2\nL: print x";
    assert!(!compare(source, "ssa,sccp").differences.is_empty());
    assert!(compare(source, "ssa,sccp,sccp").differences.is_empty());

    let useless = compare("i = 0\nL: i = i + 1\nif i < n goto L\nprint 1", "ssa,dce");
    assert!(useless.differences.iter().any(|each| plain(&each.sentence).starts_with("cautious keeps “i₃ = i₂ + 1”")));
}
