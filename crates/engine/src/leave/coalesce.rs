//! Joining names that do not interfere, so that the copies between them do nothing.
//!
//! The copies that `isolate` has made go first: in a program that was only renamed they can all go, and joining the
//! two sides of one of the program's own copies might stand in their way. Last, versions go back to their variable.

use cranelift_entity::{EntityRef, SecondaryMap};
use petgraph::unionfind::UnionFind;
use phiscope_ir::{Editor, Function, Inst, Instruction, Op, Operand, Span, Text, Var};
use rustc_hash::{FxHashMap, FxHashSet};

use super::interference::{self, Conflict, Values, source};
use super::{Event, Reason, all_insts};
use crate::{Refusal, Tracer};

#[derive(Clone, Copy)]
enum Mention {
    Param(usize),
    Def(Inst, usize),
    Operand(Inst, usize),
}

struct Coalescer<'a, 'e, T> {
    editor: &'a mut Editor<'e, T>,
    /// What has taken the place of each name that is gone.
    joined: SecondaryMap<Var, Option<Var>>,
    mentions: SecondaryMap<Var, Vec<Mention>>,
    conflicts: SecondaryMap<Var, Vec<Conflict>>,
    /// A register, or a name that has a value on entry, says where its value is, and so cannot give way.
    is_anchored: SecondaryMap<Var, bool>,
    /// The variables that `live out` lists. The program's own copies are what gives them their results.
    outputs: FxHashSet<String>,
}

/// The spelling of the variable that `var` is a version of.
fn plain_name(function: &Function, var: Var) -> Text {
    if function.name(var).version.is_some() { function.name(var).stem } else { function.family(var) }
}

/// The instructions from `first_copy` on were made by `isolate`.
pub(super) fn coalesce(editor: &mut Editor<impl Tracer>, values: &Values, first_copy: usize) -> Result<(), Refusal> {
    let (mut mentions, mut copies) = (SecondaryMap::<Var, Vec<Mention>>::new(), [Vec::new(), Vec::new()]);
    editor
        .signature()
        .params
        .iter()
        .enumerate()
        .for_each(|(index, &param)| mentions[param].push(Mention::Param(index)));
    for id in all_insts(editor) {
        let inst = editor.inst(id);
        inst.defs.iter().enumerate().for_each(|(index, &def)| mentions[def].push(Mention::Def(id, index)));
        inst.uses().for_each(|(index, var)| mentions[var].push(Mention::Operand(id, index)));
        copies[usize::from(id.index() < first_copy)]
            .extend(inst.uses().filter(|_| editor.is_copy(inst)).map(|(index, _)| (id, index)));
    }
    let (copies, families) = (copies.concat(), families(editor, &mentions));
    let groups = groups(editor, &copies, &families);
    let (function, trace) = editor.parts();
    let found = interference::find(function, values, &groups, trace)?;
    let mut is_anchored = SecondaryMap::new();
    let (signature, counts) = (function.signature(), function.definition_counts());
    found.on_entry.iter().chain(&signature.params).chain(&signature.registers).for_each(|&var| is_anchored[var] = true);

    let exits = all_insts(function)
        .into_iter()
        .map(|inst| function.inst(inst))
        .filter(|inst| inst.op == Op::LiveOut && inst.text.is_empty());
    let outputs = exits
        .flat_map(|inst| inst.uses())
        .map(|(_, var)| function.text(plain_name(function, var)).to_owned())
        .collect();
    let mut coalescer =
        Coalescer { editor, joined: SecondaryMap::new(), mentions, conflicts: found.conflicts, is_anchored, outputs };
    if copies.is_empty() {
        coalescer.editor.trace.tell(Event::Idle);
    }
    for &(copy, index) in &copies {
        let inst = coalescer.editor.inst(copy);
        let names = [inst.defs[index], inst.operands[index].name().expect("only names are listed")];
        coalescer.try_join(Some(copy), names, copy.index() < first_copy);
    }
    if coalescer.editor.signature().is_typed {
        let missing = found.on_entry.into_iter().filter(|&var| counts[var] == 0).collect();
        coalescer.define_missing(missing, copies.iter().copied().filter(|(copy, _)| copy.index() >= first_copy));
    }
    coalescer.restore_names(&families);
    Ok(())
}

/// The names in use, by the variable that they are versions of. A register is among its own versions.
fn families(function: &Function, mentions: &SecondaryMap<Var, Vec<Mention>>) -> Vec<Vec<Var>> {
    let (mut places, mut families) = (FxHashMap::default(), Vec::<Vec<Var>>::new());
    for var in function.names().filter(|&var| !mentions[var].is_empty() || function.is_register(var)) {
        let place = *places.entry(function.text(plain_name(function, var))).or_insert(families.len());
        families.resize_with(families.len().max(place + 1), Vec::new);
        families[place].push(var);
    }
    families
}

/// For each name that copies or its variable link to another, one name that stands for all that are so linked.
fn groups(function: &Function, copies: &[(Inst, usize)], families: &[Vec<Var>]) -> SecondaryMap<Var, Option<Var>> {
    let copied = copies.iter().filter_map(|&(copy, index)| {
        Some([function.inst(copy).defs[index], source(function, function.inst(copy), index)?])
    });
    let links: Vec<[Var; 2]> =
        copied.chain(families.iter().flat_map(|family| family.windows(2)).map(|pair| [pair[0], pair[1]])).collect();
    let (mut sets, mut groups) = (UnionFind::new(function.names().len()), SecondaryMap::new());
    links.iter().for_each(|[a, b]| _ = sets.union(a.index(), b.index()));
    links.into_iter().flatten().for_each(|var| groups[var] = Some(Var::new(sets.find_mut(var.index()))));
    groups
}

impl<T: Tracer> Coalescer<'_, '_, T> {
    fn resolve(&self, var: Var) -> Var {
        std::iter::successors(Some(var), |&var| self.joined[var]).last().unwrap_or(var)
    }

    fn obstacle(&self, [a, b]: [Var; 2], is_own: bool) -> Option<Reason> {
        let (function, [few, many]) =
            (&*self.editor, if self.conflicts[a].len() <= self.conflicts[b].len() { [a, b] } else { [b, a] });
        let plain = [a, b].map(|var| function.text(plain_name(function, var)));
        Some(match () {
            _ if function.name(a).ty != function.name(b).ty => Reason::Classes,
            _ if function.keeps_name(a) || function.keeps_name(b) || is_own && !function.may_share(a, b) => {
                Reason::Special
            }
            _ if is_own && plain[0] != plain[1] && plain.iter().any(|name| self.outputs.contains(*name)) => {
                Reason::Output
            }
            _ if self.is_anchored[a] && self.is_anchored[b] => Reason::Anchored,
            _ => {
                let conflicts = self.conflicts[few].iter().filter(|conflict| self.resolve(conflict.other) == many);
                // Any of them is a reason, but one at a copy of a name to itself is the hardest to see.
                let is_idle = |inst: Instruction| {
                    inst.defs.iter().zip(inst.operands).all(|(&def, &value)| value == Operand::Name(def))
                        && inst.op == Op::Copy
                };
                let conflict = conflicts.take(4).min_by_key(|conflict| is_idle(function.inst(conflict.inst)))?;
                Reason::Interfere { inst: conflict.inst, assigned: self.resolve(conflict.assigned) }
            }
        })
    }

    fn try_join(&mut self, copy: Option<Inst>, names @ [a, b]: [Var; 2], is_own: bool) {
        if a == b {
            return;
        }
        if let Some(reason) = self.obstacle(names, is_own) {
            return self.editor.trace.tell(Event::Apart { copy, names, reason });
        }
        self.editor.trace.tell(Event::Try { copy, names });
        // The name with fewer mentions gives way, so that no mention is rewritten often.
        let standing = |var| (self.is_anchored[var], self.mentions[var].len());
        let [kept, gone] = if standing(a) >= standing(b) { [a, b] } else { [b, a] };
        self.replace(gone, kept);
        let (mut few, many) = (std::mem::take(&mut self.conflicts[gone]), &mut self.conflicts[kept]);
        if few.len() > many.len() {
            std::mem::swap(&mut few, many);
        }
        many.append(&mut few);
        self.editor.trace.tell(Event::Join { copy, gone, kept });
    }

    fn replace(&mut self, old: Var, new: Var) {
        self.joined[old] = Some(new);
        for mention in std::mem::take(&mut self.mentions[old]) {
            match mention {
                Mention::Param(index) => self.editor.set_param(index, new),
                Mention::Def(inst, index) => self.editor.set_def(inst, index, new),
                Mention::Operand(inst, index) => self.editor.set_operand(inst, index, Operand::Name(new)),
            }
            self.mentions[new].push(mention);
        }
    }

    /// A phi passes on a value that is missing, but Bril's `id` does so only for one that `undef` has made.
    fn define_missing(&mut self, mut missing: FxHashSet<Var>, copies: impl Iterator<Item = (Inst, usize)>) {
        for (copy, index) in copies {
            let (def, value) = (self.editor.inst(copy).defs[index], self.editor.inst(copy).operands[index].name());
            if let Some(var) = value.filter(|&var| var != def && missing.remove(&var)) {
                let (entry, ty) = (self.editor.entry(), self.editor.name(var).ty);
                let inst = self.editor.insert(
                    entry,
                    0,
                    Instruction { ty, ..Instruction::new(Op::Copy, &[var], &[Operand::Undef], Span::default()) },
                );
                self.mentions[var].push(Mention::Def(inst, 0));
                self.editor.trace.tell(Event::Undefined(inst));
            }
        }
    }

    fn restore_names(&mut self, families: &[Vec<Var>]) {
        let is_plain =
            |function: &Function, var| function.spelling(var).to_string() == function.text(plain_name(function, var));
        let mut leaders = Vec::new();
        for family in families {
            let left: Vec<Var> = family.iter().copied().filter(|&var| self.joined[var].is_none()).collect();
            let standing = |&var: &Var| (is_plain(self.editor, var), self.is_anchored[var]);
            let Some(leader) = left.iter().copied().rev().max_by_key(standing) else { continue };
            for var in left {
                self.try_join(None, [self.resolve(leader), self.resolve(var)], false);
            }
            leaders.push(self.resolve(leader));
        }
        let left = families.iter().flatten().filter(|&&var| self.joined[var].is_none());
        let mut taken: FxHashSet<String> = left.map(|&var| self.editor.spelling(var).to_string()).collect();
        for old in leaders {
            let plain = plain_name(self.editor, old);
            if taken.insert(self.editor.text(plain).to_owned()) {
                taken.remove(&self.editor.spelling(old).to_string());
                let new = self.editor.add_name(plain, None, Some(old));
                self.replace(old, new);
                self.editor.trace.tell(Event::Rename { old, new });
            }
        }
    }
}
