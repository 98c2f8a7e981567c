//! Removing the phis that lookups made and that choose nothing: alone, or as a cycle.
//!
//! Version 0 counts as a value, an operand from an unreachable block does not, and the input's own phis stay.

use cranelift_entity::EntityRef;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use phiscope_ir::{Inst, Operand, Var};
use rustc_hash::FxHashMap;

use super::{Builder, Event};
use crate::Tracer;

impl<T: Tracer> Builder<'_, '_, T> {
    fn name_of(&self, phi: Inst) -> Var {
        self.editor.inst(phi).defs[0]
    }

    fn operands(&self, phi: Inst) -> impl Iterator<Item = Var> + '_ {
        let edges = self.editor.incoming(self.editor.block_of(phi));
        self.editor
            .inst(phi)
            .uses()
            .filter(|&(index, _)| self.order.reaches(self.editor.edge(edges[index]).from))
            .map(|(_, name)| name)
    }

    fn replace(&mut self, phi: Inst, value: Var) {
        let name = self.name_of(phi);
        (self.complete[phi], self.replaced[name]) = (false, Some(value));
        self.editor.remove(phi);
        self.uses.replace(&mut self.editor, name, Operand::Name(value));
    }

    /// A phi that used this one may be left with one value in turn, and so on.
    pub(super) fn remove_if_trivial(&mut self, first: Inst) {
        let mut suspects = vec![first];
        while let Some(phi) = suspects.pop() {
            let name = self.name_of(phi);
            let others = || self.operands(phi).filter(|&operand| operand != name);
            let Some(value) =
                others().next().filter(|&value| self.complete[phi] && others().all(|other| other == value))
            else {
                continue;
            };
            suspects.extend(self.uses.of(name).map(|(user, _)| user).filter(|&user| self.complete[user]));
            self.replace(phi, value);
            self.editor.trace.tell(Event::Trivial { phi, value, in_cascade: phi != first });
        }
    }

    /// The strongly connected components among `phis`. Those that feed others come last.
    fn components(&self, phis: &[Inst]) -> impl Iterator<Item = Vec<Inst>> + use<T> {
        let mut graph = DiGraph::<Inst, ()>::new();
        let nodes: FxHashMap<Var, NodeIndex> =
            phis.iter().map(|&phi| (self.name_of(phi), graph.add_node(phi))).collect();
        for (node, &phi) in phis.iter().enumerate() {
            for &source in self.operands(phi).filter_map(|operand| nodes.get(&operand)) {
                graph.add_edge(NodeIndex::new(node), source, ());
            }
        }
        kosaraju_scc(&graph)
            .into_iter()
            .rev()
            .map(move |component| component.into_iter().map(|node| graph[node]).collect())
    }

    /// In a loop with two entries, phis can feed each other while only one value comes in. A cycle that two values
    /// enter is needed, but may hold a smaller one that is not: among the phis that take nothing from outside.
    pub(super) fn remove_cycles(&mut self) {
        let left: Vec<Inst> =
            (self.first_phi..self.editor.inst_count()).map(Inst::new).filter(|&phi| self.complete[phi]).collect();
        let mut stack: Vec<Vec<Inst>> = self.components(&left).collect();
        while let Some(mut component) = stack.pop() {
            component.retain(|&phi| self.complete[phi]);
            let [first, _, ..] = component[..] else {
                component.into_iter().for_each(|phi| self.remove_if_trivial(phi));
                continue;
            };
            let mut inside: Vec<Var> = component.iter().map(|&phi| self.name_of(phi)).collect();
            inside.sort_unstable();
            let is_outside = |name: &Var| inside.binary_search(name).is_err();
            let mut outside: Vec<Var> =
                component.iter().flat_map(|&phi| self.operands(phi)).filter(is_outside).collect();
            outside.sort_unstable();
            outside.dedup();
            self.editor.trace.tell(Event::Cycle {
                phi: first,
                size: component.len() as u32,
                outside: outside.len() as u32,
            });
            if let [value] = outside[..] {
                for phi in component {
                    self.replace(phi, value);
                    self.editor.trace.tell(Event::Redundant { phi, value });
                }
            } else {
                component.retain(|&phi| !self.operands(phi).any(|name| is_outside(&name)));
                stack.extend(self.components(&component));
            }
        }
    }
}
