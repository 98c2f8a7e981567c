//! What the picker says of each pass, at one place in a pipeline.

use phiscope_engine::Options;
use phiscope_story::{Outlook, Prospect, Run};

use crate::support::{examples, is_our_fault, printed, read, request, through};

const CONSTANT: &str = "x = 1\nif x > 0 goto A else B\nA: y = 2\ngoto C\nB: y = 3\nC: print y\n";

fn prospects(source: &str, passes: &str, place: usize) -> Vec<Prospect> {
    through(source, passes, "").prospects(place, Options::default())
}

fn suggested(source: &str, passes: &str, place: usize) -> Vec<(&'static str, String)> {
    let with_reason = |Prospect { call, outlook }| match outlook {
        Outlook::Suits(reason) => Some((call.pass.id(), reason)),
        _ => None,
    };
    prospects(source, passes, place).into_iter().map_while(with_reason).collect()
}

fn ids(source: &str, passes: &str, place: usize) -> Vec<&'static str> {
    suggested(source, passes, place).into_iter().map(|(id, _)| id).collect()
}

#[test]
fn what_suits_depends_on_the_place() {
    assert_eq!(suggested(CONSTANT, "", 0)[0], ("ssa", "Places 1 φ".to_owned()));
    assert_eq!(ids(CONSTANT, "ssa", 0), ["control-dependence", "dataflow", "def-use"]);
    // Of the six instructions in SSA form, only the print is needed.
    assert_eq!(suggested(CONSTANT, "ssa", 1)[0], ("optimize", "Removes 5 instructions".to_owned()));
    assert!(ids(CONSTANT, "ssa", 1).contains(&"out-of-ssa"));
    assert!(!ids(CONSTANT, "ssa,dce", 1).contains(&"out-of-ssa"));
    assert!(!ids(CONSTANT, "def-use,ssa", 1).contains(&"def-use"));
    assert!(!ids(CONSTANT, "ssa,out-of-ssa", 2).contains(&"ssa"));
    assert_eq!(ids(CONSTANT, "ssa,optimize", 2), [""; 0]);
}

#[test]
fn what_suits_depends_on_the_program() {
    assert_eq!(ids("A -> B, C\nB -> C\nC -> B, D\n", "ssa", 1)[0], "tail-duplicate");
    let invariant = "# ARGS: 5\nfunc main(n) {\ni = 0\nL: t = n * n\nprint t\ni = i + 1\nif i < 4 goto L\n}";
    let found = suggested(invariant, "ssa", 1);
    assert!(found.contains(&("licm", "Saves 3 instructions in a run".to_owned())), "{found:?}");
    let slot = "define i32 @f() {\n  %x = alloca i32\n  store i32 1, ptr %x\n  %v = load i32, ptr %x\n  ret i32 %v\n}";
    assert_eq!(ids(slot, "", 0)[0], "mem2reg");
}

#[test]
fn each_outlook_is_what_comes_of_adding_the_pass() {
    let paths = [examples("optimizations", "tac"), examples("algorithms", "tac"), examples("llvm", "ll")].concat();
    let [mut refused, mut idle] = [0; 2];
    for source in paths.iter().map(|path| read(path)) {
        let builder = if source.contains("define ") { "mem2reg" } else { "ssa" };
        for (passes, place) in [("", 0), (builder, 1)] {
            for Prospect { call, outlook } in prospects(&source, passes, place) {
                let mut request = request(&format!("{passes},{call}"), "");
                request.uses_titles = true;
                let outcome = Run::new(&source, &request);
                match (outlook, outcome) {
                    (Outlook::Refused(reason), Err(errors)) => {
                        assert_eq!(errors[0].message, reason);
                        assert!(!is_our_fault(&errors[0]), "{call}: {errors:?}\n{source}");
                        refused += 1;
                    }
                    (Outlook::Idle, Ok(run)) if run.program.functions().len() == 1 => {
                        assert_eq!(run.program.print(None, None), printed(&source, passes, ""), "{call}\n{source}");
                        idle += 1;
                    }
                    (Outlook::Suits(_) | Outlook::Possible | Outlook::Idle, Ok(_)) => {}
                    (outlook, outcome) => panic!("{call}: {outlook:?}, but {:?}\n{source}", outcome.err()),
                }
            }
        }
    }
    assert!(refused > 50 && idle > 50, "{refused} refused, {idle} idle");
}
