//! Sparse evaluation graphs (Choi, Cytron and Ferrante 1991) and factored chains (Stoltz, Gerlek and Wolfe 1994).
//!
//! Both are SSA construction under another name. Placement is given the blocks that write a subject, the walk is
//! given what each instruction does to it, and where renaming would change a name this makes a link. The two
//! differ only in their accesses: the sparse graph has one for each block that writes.

mod access;

use cranelift_entity::SecondaryMap;
use phiscope_ir::{Block, Edge, Editor, Function, Inst, Op, Operand, Var};

use crate::place::Method;
use crate::sites::Survey;
use crate::ssa::Skeleton;
use crate::trace::Scaffolding;
use crate::versions::Versions;
use crate::walk::{self, Visitor};
use crate::{Form, Options, Phase, Refusal, Tracer};
use access::Subject;
pub use access::{Access, subjects};

/// From a write or a meet, or else from the entry, to the next access or meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Link {
    pub from: Option<Inst>,
    pub to: Inst,
    /// The name of the value that it carries.
    pub name: Var,
    pub kind: LinkKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LinkKind {
    Use,
    Redefinition,
    /// Into a phi, along this edge.
    Meet(Edge),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    Access {
        var: Var,
        inst: Inst,
        access: Access,
    },
    Link {
        var: Var,
        link: Link,
    },
    Push {
        var: Var,
        inst: Inst,
        name: Var,
    },
    Pop {
        var: Var,
        name: Var,
    },
    /// The block is no node of the sparse graph, and shares the value `name`.
    Skip {
        var: Var,
        block: Block,
        name: Var,
    },
}

pub(crate) fn run(
    function: &mut Function,
    name: Option<&str>,
    sparse: bool,
    options: Options,
    trace: &mut impl Tracer,
) -> Result<(), Refusal> {
    let usual = if name.is_none() { subjects(function, sparse).into_iter().next() } else { None };
    let name = name.or(usual.as_deref()).ok_or(Refusal::new(
        "nothing is assigned in this function",
        "add a statement such as `x = 1`, or `defs x: A`",
    ))?;
    let subject = Subject::named(function, name)
        .ok_or(Refusal::new(format!("nothing assigns `{name}`"), "name a variable or an array of this function"))?;
    let options = Options { algorithm: Default::default(), ..options };
    let skeleton = Skeleton::of(function, options, trace)?;
    let method = Method::new(&skeleton, 1, Form::Minimal, options, trace)?;
    let (first_phi, editor) = (function.inst_count(), &mut Editor::new(function, trace));
    editor.trace.tell(Phase::Accesses { sparse });
    let var = match subject {
        Subject::Variable(var) | Subject::Slot(var) => var,
        _ => {
            let stem = editor.add_text(name);
            editor.add_name(stem, None, None)
        }
    };

    let (mut accesses, mut survey) = (SecondaryMap::new(), Survey::new(editor));
    for block in editor.blocks().to_vec().into_iter().filter(|&block| skeleton.order.reaches(block)) {
        let mut own: Vec<_> =
            editor.insts(block).map(|inst| (inst, subject.accesses(editor, editor.inst(inst)))).collect();
        let is_phi = |inst| editor.inst(inst).op == Op::Phi;
        if sparse {
            let last = own.iter().rfind(|&&(inst, [_, write])| write.is_some() && !is_phi(inst)).map(|&(inst, _)| inst);
            own.retain(|&(inst, _)| is_phi(inst));
            own.extend(last.map(|inst| (inst, [None, Some(Access::MayWrite)])));
        }
        for (inst, [read, write]) in own {
            accesses[inst] = [read, write];
            match write {
                Some(_) if editor.inst(inst).op == Op::Phi => survey.merge(var, block),
                Some(_) => survey.write(var, block),
                None => {}
            }
            [read, write]
                .into_iter()
                .flatten()
                .for_each(|access| editor.trace.tell(Event::Access { var, inst, access }));
        }
    }
    method.place_unwatched(editor, &skeleton, &survey.finish(), &[var], Form::Minimal);
    let phis: Vec<Inst> = (first_phi as u32..editor.inst_count() as u32).map(Inst::from_u32).collect();
    phis.iter().for_each(|&phi| accesses[phi] = [None, Some(Access::Kill)]);

    editor.trace.tell(Phase::Link { sparse, walk: options.walk });
    let mut linker = Linker {
        editor,
        skeleton: &skeleton,
        var,
        sparse,
        first_phi,
        accesses,
        versions: Versions::default(),
        stack: Vec::new(),
    };
    options.walk.over(&skeleton, &mut linker);
    editor.trace.tell(Scaffolding);
    phis.into_iter().for_each(|phi| editor.remove(phi));
    Ok(())
}

struct Linker<'a, 'e, T> {
    editor: &'a mut Editor<'e, T>,
    skeleton: &'a Skeleton,
    var: Var,
    sparse: bool,
    first_phi: usize,
    accesses: SecondaryMap<Inst, [Option<Access>; 2]>,
    versions: Versions,
    stack: Vec<(Inst, Var)>,
}

impl<T: Tracer> Linker<'_, '_, T> {
    fn top(&mut self) -> (Option<Inst>, Var) {
        self.stack
            .last()
            .map_or_else(|| (None, self.versions.on_entry(self.editor, self.var)), |&(inst, name)| (Some(inst), name))
    }

    /// The program's own instructions keep their names.
    fn is_meet(&self, inst: Inst) -> bool {
        inst.as_u32() as usize >= self.first_phi
    }

    fn link(&mut self, to: Inst, kind: LinkKind) {
        let (from, name) = self.top();
        if let (LinkKind::Meet(edge), true) = (kind, self.is_meet(to)) {
            self.editor.set_operand(to, self.editor.edge(edge).position as usize, Operand::Name(name));
        }
        self.editor.trace.tell(Event::Link { var: self.var, link: Link { from, to, name, kind } });
    }
}

impl<T: Tracer> Visitor for Linker<'_, '_, T> {
    fn tell(&mut self, event: walk::Event) {
        self.editor.trace.tell(event);
    }

    fn height(&self) -> usize {
        self.stack.len()
    }

    fn instructions(&mut self, block: Block) {
        let (var, height) = (self.var, self.stack.len());
        for inst in self.editor.insts(block).collect::<Vec<_>>() {
            for access in self.accesses[inst].into_iter().flatten() {
                match access {
                    Access::Read => self.link(inst, LinkKind::Use),
                    Access::MayWrite if !self.sparse || self.stack.len() == height => {
                        self.link(inst, LinkKind::Redefinition)
                    }
                    _ => {}
                }
                if access != Access::Read {
                    let name = self.versions.next(self.editor, var, None);
                    if self.is_meet(inst) {
                        self.editor.set_def(inst, 0, name);
                    }
                    self.stack.push((inst, name));
                    self.editor.trace.tell(Event::Push { var, inst, name });
                }
            }
        }
        if self.sparse
            && self.stack.len() == height
            && block != self.editor.entry()
            && self.skeleton.order.reaches(block)
        {
            let name = self.top().1;
            self.editor.trace.tell(Event::Skip { var, block, name });
        }
    }

    fn fill(&mut self, edge: Edge) {
        let data = *self.editor.edge(edge);
        for phi in self.editor.phis(data.to).filter(|_| self.skeleton.order.reaches(data.from)).collect::<Vec<_>>() {
            let reads = self.editor.inst(phi).operands[data.position as usize] == Operand::Name(self.var);
            if reads && !self.sparse || self.sparse && self.accesses[phi][1].is_some() {
                self.link(phi, LinkKind::Meet(edge));
            }
        }
    }

    fn pop_to(&mut self, height: usize) {
        self.stack
            .drain(height..)
            .rev()
            .for_each(|(_, name)| self.editor.trace.tell(Event::Pop { var: self.var, name }));
    }
}
