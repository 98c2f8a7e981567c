//! Where in the code the names that a sentence mentions are lit.

use phiscope_ir::{Function, Inst, Var};
use phiscope_story::{Focus, Frame, Mention, Piece};
use phiscope_syntax::Slot;

/// So many lines of a block are searched for a name, so that a step costs little in a block of any length.
const SEARCHED_LINES: usize = 40;

pub(crate) struct LitNames<'a> {
    function: &'a Function,
    focus: &'a Focus,
    names: Vec<LitName>,
}

struct LitName {
    name: Var,
    /// A variable stands for all its versions, unless the sentence mentions one of them.
    has_versions: bool,
    /// Whether one of the blocks that the sentence names has it.
    has_place: bool,
}

impl LitName {
    fn covers(&self, function: &Function, name: Var) -> bool {
        name == self.name || self.has_versions && function.name(name).variable == self.name
    }
}

impl<'a> LitNames<'a> {
    pub(crate) fn new(frame: &Frame<'a>, focus: &'a Focus) -> Self {
        let function = frame.story().function();
        let lines = focus.named.iter().flat_map(|&block| frame.lines(block).take(SEARCHED_LINES));
        let pieces =
            lines.take_while(|_| !focus.names.is_empty()).filter(|line| line.present).flat_map(|line| line.pieces);
        let in_named_blocks: Vec<Var> = pieces.filter_map(|piece| name_of(&piece)).collect();

        let lit = |&name: &Var| {
            let is_version = |&other: &Var| other != name && function.name(other).variable == name;
            let lit = LitName { name, has_versions: !focus.names.iter().any(is_version), has_place: false };
            LitName { has_place: in_named_blocks.iter().any(|&other| lit.covers(function, other)), ..lit }
        };
        LitNames { function, focus, names: focus.names.iter().map(lit).collect() }
    }

    /// A name is lit where it is defined, and in the blocks and lines that the sentence names. If it is in none of those
    /// blocks, it is lit everywhere.
    pub(crate) fn has(&self, frame: &Frame, inst: Inst, piece: &Piece) -> bool {
        let Some(name) = name_of(piece) else { return false };
        let is_spoken_of = matches!(piece.slot, Some(Slot::Def(_)))
            || self.focus.named.contains(&frame.function().block_of(inst))
            || self.focus.quoted.contains(&inst);
        self.names.iter().any(|lit| lit.covers(self.function, name) && (is_spoken_of || !lit.has_place))
    }
}

fn name_of(piece: &Piece) -> Option<Var> {
    if let Mention::Name { name, .. } = piece.mention { Some(name) } else { None }
}
