//! The engine against the definitions, worked out by brute force, and against petgraph.

use std::collections::BTreeSet;

use petgraph::algo::dominators::simple_fast;
use petgraph::graph::{DiGraph, NodeIndex};
use phiscope_engine::{Form, Pass, Walk, unassigned};

use crate::random::{Sketch, VARIABLES, for_all, forms, sketches};
use crate::support::{analyze, check_prints, convert, options, parse, run_for, ssa};

type Set = BTreeSet<usize>;

impl Sketch {
    /// The blocks that can be got to from `start` without entering one that `barred` names.
    pub(crate) fn reach(&self, start: usize, barred: impl Fn(usize) -> bool) -> Set {
        let mut seen = Set::new();
        let mut work = vec![start];
        while let Some(block) = work.pop() {
            if !barred(block) && seen.insert(block) {
                work.extend(&self.successors[block]);
            }
        }
        seen
    }

    /// As the reader does when the first block has a predecessor.
    pub(crate) fn with_entry(mut self) -> Sketch {
        if self.successors.iter().flatten().any(|&to| to == 0) {
            for to in self.successors.iter_mut().flatten() {
                *to += 1;
            }
            self.successors.insert(0, vec![1]);
            self.code.insert(0, Vec::new());
        }
        self
    }

    pub(crate) fn assigns(&self, block: usize, var: usize) -> bool {
        self.code[block].iter().any(|statement| statement.assigned == Some(var))
    }

    fn reads_first(&self, block: usize, var: usize) -> bool {
        self.code[block]
            .iter()
            .find(|statement| statement.read == Some(var) || statement.assigned == Some(var))
            .is_some_and(|first| first.read == Some(var))
    }

    fn is_live(&self, block: usize, var: usize) -> bool {
        let killed = |block| self.assigns(block, var) && !self.reads_first(block, var);
        self.reach(block, killed).into_iter().any(|block| self.reads_first(block, var))
    }
}

#[test]
fn dominators_frontiers_liveness_and_phis_match_their_definitions() {
    let mut paths = 0;
    for_all(3000, sketches(14), |sketch| {
        let source = sketch.text();
        let graph = sketch.with_entry();
        let program = parse(&source);
        let function = &program.functions()[0];
        let all = 0..graph.successors.len();
        let reachable = graph.reach(0, |_| false);
        // A block dominates what deleting it cuts off.
        let dominated: Vec<Set> =
            all.clone().map(|deleted| &reachable - &graph.reach(0, |block| block == deleted)).collect();
        let frontier = |block: usize| -> Set {
            let successors = dominated[block].iter().flat_map(|&inside| &graph.successors[inside]);
            successors.copied().filter(|join| *join == block || !dominated[block].contains(join)).collect()
        };
        let iterated = |var: usize| {
            let sites: Set = reachable.iter().copied().filter(|&block| graph.assigns(block, var)).collect();
            all.clone().fold(Set::new(), |joins, _| (&sites | &joins).into_iter().flat_map(frontier).collect())
        };
        let joins: Vec<Set> = (0..VARIABLES.len()).map(iterated).collect();
        let mut reference = DiGraph::<(), ()>::new();
        for _ in all.clone() {
            reference.add_node(());
        }
        reference.extend_with_edges(
            all.clone().flat_map(|from| graph.successors[from].iter().map(move |&to| (from as u32, to as u32))),
        );
        let reference = simple_fast(&reference, NodeIndex::new(0));

        let place = |block| function.blocks().iter().position(|&other| other == block).unwrap();
        let set = |vars: &[_]| {
            vars.iter()
                .map(|&var| VARIABLES.iter().position(|name| *name == function.spelling(var).to_string()).unwrap())
                .collect::<Set>()
        };
        let those = |holds: &dyn Fn(usize) -> bool| (0..VARIABLES.len()).filter(|&var| holds(var)).collect::<Set>();
        for &form in Form::ALL {
            for (block, facts) in analyze(function, form).into_iter().enumerate() {
                let context = format!("block {block}, {form:?}");
                let above = all.clone().filter(|&other| other != block && dominated[other].contains(&block));
                assert_eq!(facts.reachable, reachable.contains(&block), "{context}");
                assert_eq!(facts.idom.map(place), above.min_by_key(|&other| dominated[other].len()), "{context}");
                assert_eq!(
                    facts.idom.map(place),
                    reference.immediate_dominator(NodeIndex::new(block)).map(NodeIndex::index),
                    "{context}"
                );
                assert_eq!(
                    facts.frontier.iter().map(|&join| place(join)).collect::<Vec<_>>(),
                    Vec::from_iter(frontier(block)),
                    "{context}"
                );
                assert_eq!(
                    set(&facts.live_in),
                    those(&|var| facts.reachable && graph.is_live(block, var)),
                    "{context}"
                );
                let live_out =
                    |var| facts.reachable && graph.successors[block].iter().any(|&next| graph.is_live(next, var));
                assert_eq!(set(&facts.live_out), those(&live_out), "{context}");
                let is_kept = |var| match form {
                    Form::Minimal => true,
                    Form::SemiPruned => reachable.iter().any(|&block| graph.reads_first(block, var)),
                    _ => graph.is_live(block, var),
                };
                let arrivals =
                    reachable.iter().flat_map(|&from| &graph.successors[from]).filter(|&&to| to == block).count();
                let is_mentioned =
                    |var| reachable.iter().any(|&block| graph.assigns(block, var) || graph.reads_first(block, var));
                let has_phi = |var: usize| {
                    if form == Form::Maximal {
                        arrivals > 1 && is_mentioned(var)
                    } else {
                        joins[var].contains(&block) && is_kept(var)
                    }
                };
                assert_eq!(set(&facts.phis), those(&has_phi), "{context}");
            }
            let converted = ssa(&source, form);
            let counts = function.blocks().iter().map(|&block| converted.functions()[0].phis(block).count());
            assert!(counts.eq(analyze(function, form).iter().map(|facts| facts.phis.len())));
        }

        for found in unassigned(function, 9) {
            let path = found.path.iter().map(|&block| place(block)).collect::<Vec<_>>();
            let var = set(&[found.var]).pop_first().unwrap();
            assert!(path[0] == 0 && graph.reads_first(path[path.len() - 1], var));
            assert!(
                path.windows(2).all(|hop| graph.successors[hop[0]].contains(&hop[1]) && !graph.assigns(hop[0], var))
            );
            paths += 1;
        }
    });
    assert!(paths > 200, "only {paths} paths to an unassigned variable");
}

#[test]
fn random_programs_print_the_same_in_every_form_and_when_converted_twice() {
    for_all(400, (sketches(9), forms()), |(sketch, form)| {
        let source = sketch.runnable();
        let (expected, fault) = run_for(&parse(&source), &[], 100_000);
        assert_eq!(fault, None);
        check_prints(&source, &[], &expected);
        let mut along_edges = options(form);
        along_edges.walk = Walk::Edges;
        assert_eq!(run_for(&convert(parse(&source), Pass::Ssa, along_edges), &[], 100_000).0, expected);
        check_prints(&ssa(&source, Form::Pruned).print(None, None), &[], &expected);
    });
}
