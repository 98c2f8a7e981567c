//! Names and labels that nothing in a function is spelled like.

use phiscope_ir::{Block, Editor, Function, Text, Type, Var};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Tracer;

/// Spellings that are taken, which are looked up when the first new one is wanted.
#[derive(Default)]
struct Spellings {
    taken: Option<FxHashSet<String>>,
    /// The last number that each stem was tried with.
    numbers: FxHashMap<String, u32>,
}

impl Spellings {
    fn claim(&mut self, spelling: String, existing: impl FnOnce() -> FxHashSet<String>) -> bool {
        self.taken.get_or_insert_with(existing).insert(spelling)
    }

    /// The next number that makes `stem` a new spelling.
    fn number(&mut self, stem: String, existing: impl FnOnce() -> FxHashSet<String>) -> u32 {
        let (taken, number) = (self.taken.get_or_insert_with(existing), self.numbers.entry(stem.clone()).or_default());
        *number = (*number + 1..).find(|next| taken.insert(format!("{stem}{next}"))).expect("numbers do not run out");
        *number
    }
}

fn spellings(function: &Function) -> FxHashSet<String> {
    function.names().map(|var| function.spelling(var).to_string()).collect()
}

#[derive(Default)]
pub(crate) struct FreshNames(Spellings);

impl FreshNames {
    /// Another version of the variable of `like`, of the same type.
    pub(crate) fn like(&mut self, editor: &mut Editor<impl Tracer>, like: Var) -> Var {
        self.version(editor, editor.family(like), Some(like))
    }

    fn version(&mut self, editor: &mut Editor<impl Tracer>, stem: Text, like: Option<Var>) -> Var {
        let version = self.0.number(format!("{}.", editor.text(stem)), || spellings(editor));
        editor.add_name(stem, Some(version), like)
    }

    /// A variable of its own, called `stem` if that is free.
    pub(crate) fn variable(&mut self, editor: &mut Editor<impl Tracer>, stem: &str, ty: Option<Type>) -> Var {
        let (is_free, stem) = (self.0.claim(stem.to_owned(), || spellings(editor)), editor.add_text(stem));
        let var = if is_free { editor.add_name(stem, None, None) } else { self.version(editor, stem, None) };
        editor.set_type(var, ty);
        var
    }
}

#[derive(Default)]
pub(crate) struct FreshLabels(Spellings);

impl FreshLabels {
    /// A new empty block, called `name` if that is free.
    pub(crate) fn block(
        &mut self,
        editor: &mut Editor<impl Tracer>,
        name: &str,
        after: Option<Block>,
        added: bool,
    ) -> Block {
        // In LLVM IR, blocks and values share their names.
        let existing = || {
            let values = spellings(editor).into_iter().filter_map(|name| Some(name.strip_prefix('%')?.to_owned()));
            editor.blocks().iter().map(|&block| editor.block_name(block).to_owned()).chain(values).collect()
        };
        let name = match self.0.claim(name.to_owned(), existing) {
            true => name.to_owned(),
            false => format!("{name}_{}", self.0.number(format!("{name}_"), existing)),
        };
        editor.add_block(&name, after, added)
    }
}
