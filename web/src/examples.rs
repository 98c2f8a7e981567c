//! The examples menu.

pub(crate) struct Example {
    pub(crate) title: &'static str,
    pub(crate) text: &'static str,
}

macro_rules! menu {
    ($($group:literal { $($title:literal: $path:literal,)* })*) => {
        pub(crate) const GROUPS: &[(&str, &[Example])] =
            &[$(($group, &[$(Example { title: $title, text: include_str!(concat!("../../examples/", $path)) }),*])),*];
    };
}

menu! {
    "Textbooks" {
        "Appel: a loop with a branch": "textbook/appel-loop.tac",
        "Appel: dominators": "textbook/appel-dominators.tac",
        "Cooper and Torczon: three forms": "textbook/cooper-torczon.tac",
        "Cytron et al.": "textbook/cytron.tac",
        "Lengauer and Tarjan": "textbook/lengauer-tarjan.tac",
        "SSA Book: the DJ graph": "textbook/dj-graph.tac",
    }
    "Pitfalls" {
        "A header in its own frontier": "pitfalls/own-frontier.tac",
        "One assignment, and still a φ": "pitfalls/one-definition.tac",
        "A block that loops to itself": "pitfalls/self-loop.tac",
        "A loop with two entries": "pitfalls/irreducible.tac",
        "Why stacks are popped": "pitfalls/stack-restore.tac",
        "Nested loops": "pitfalls/nested-invariant.tac",
        "A doubled edge": "pitfalls/doubled-edge.tac",
        "An unreachable predecessor": "pitfalls/dead-predecessor.tac",
        "An unreachable cycle": "pitfalls/dead-cycle.tac",
        "No path returns": "pitfalls/never-returns.tac",
        "An empty arm": "pitfalls/empty-arm.tac",
        "The lost copy": "pitfalls/lost-copy.tac",
        "The swap": "pitfalls/swap.tac",
    }
    "Other ways to write it" {
        "C-like statements": "typed/c-like.txt",
        "Numbered lines": "typed/numbered-lines.txt",
        "From a slide": "typed/from-slides.txt",
        "Pairs of numbers": "typed/pairs.tac",
        "DOT": "typed/graph.dot",
        "Mermaid": "typed/graph.mmd",
        "Bril": "collatz.bril",
    }
    "LLVM IR, with mem2reg" {
        "A loop from clang": "llvm/sum.ll",
        "Slots that stay, and a second round": "llvm/stays.ll",
    }
}

pub(crate) fn first() -> &'static Example {
    &GROUPS[0].1[0]
}

pub(crate) fn titled(title: &str) -> Option<&'static Example> {
    GROUPS.iter().flat_map(|(_, examples)| *examples).find(|example| example.title == title)
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_example_runs_and_is_found_by_its_title() {
        for example in super::GROUPS.iter().flat_map(|(_, examples)| *examples) {
            assert!(phiscope_story::Run::new(example.text, &Default::default()).is_ok(), "{}", example.title);
            assert_eq!(super::titled(example.title).map(|found| found.text), Some(example.text));
        }
    }
}
