//! Which variable a name means, and fresh names for temporaries and for declarations that hide another.

use std::borrow::Cow;
use std::cell::LazyCell;

use phiscope_ir::Var;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Lowerer;
use crate::graph::Word;

/// A variable, and the depth of the scope that declared it.
type Binding = (Var, usize);
type Words<'s, 'r> = &'r dyn Fn() -> FxHashSet<&'s str>;

pub(super) struct Names<'s, 'r> {
    words: LazyCell<FxHashSet<&'s str>, Words<'s, 'r>>,
    visible: FxHashMap<Cow<'s, str>, Binding>,
    /// For each open scope, what its declarations hide.
    scopes: Vec<Vec<(Cow<'s, str>, Option<Binding>)>>,
    counts: FxHashMap<String, usize>,
}

impl<'s, 'r> Names<'s, 'r> {
    pub(super) fn new(words: Words<'s, 'r>) -> Self {
        Names {
            words: LazyCell::new(words),
            visible: FxHashMap::default(),
            scopes: Vec::new(),
            counts: FxHashMap::default(),
        }
    }
}

impl<'s> Lowerer<'s, '_> {
    pub(super) fn variable(&mut self, name: Cow<'s, str>) -> Var {
        self.names.visible.entry(name).or_insert_with_key(|name| (self.out.variable(name.clone()), 0)).0
    }

    pub(super) fn temporary(&mut self) -> Var {
        self.fresh("t".to_owned(), 1)
    }

    fn fresh(&mut self, stem: String, first: usize) -> Var {
        let count = self.names.counts.entry(stem.clone()).or_insert(first);
        loop {
            let name = format!("{stem}{count}");
            *count += 1;
            let is_register =
                self.out.builder.signature().machine.as_ref().is_some_and(|machine| machine.register(&name).is_some());
            if !is_register && !self.names.words.contains(name.as_str()) && !self.out.has_variable(&name) {
                return self.out.variable(name.into());
            }
        }
    }

    /// Scopes side by side share a variable, as two loops over `i` do. Only a declaration that hides one gets its own.
    pub(super) fn declare(&mut self, (name, _): Word<'s>) {
        let (depth, hidden) = (self.names.scopes.len(), self.names.visible.get(&name).copied());
        let var = match hidden {
            Some((_, outer)) if outer == depth => return,
            Some(_) => self.fresh(format!("{name}_"), 2),
            None => self.out.variable(name.clone()),
        };
        self.names.visible.insert(name.clone(), (var, depth));
        if let Some(scope) = self.names.scopes.last_mut() {
            scope.push((name, hidden));
        }
    }

    pub(super) fn scoped(&mut self, lower: impl FnOnce(&mut Self)) {
        self.names.scopes.push(Vec::new());
        lower(self);
        for (name, hidden) in self.names.scopes.pop().unwrap_or_default() {
            match hidden {
                Some(outer) => self.names.visible.insert(name, outer),
                None => self.names.visible.remove(&name),
            };
        }
    }
}
