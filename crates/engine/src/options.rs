//! The choices that passes take.

/// Defines an enum of choices, the default first, each with the name that scripts and links know it by.
macro_rules! choices {
    ($(#[$doc:meta])* $name:ident { $($(#[$each:meta])* $variant:ident $id:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum $name { $($(#[$each])* $variant),* }

        impl $name {
            pub const ALL: &[$name] = &[$($name::$variant),*];

            pub fn id(self) -> &'static str {
                match self { $($name::$variant => $id),* }
            }
        }

        impl Default for $name {
            fn default() -> Self {
                Self::ALL[0]
            }
        }
    };
}
pub(crate) use choices;

choices! {
    /// Which phis are placed.
    Form {
        /// A phi wherever two of a variable's values meet.
        Minimal "minimal",
        /// Only for variables that some block reads before it assigns them.
        SemiPruned "semi-pruned",
        /// Only where the variable is live in.
        Pruned "pruned",
        /// A phi for every variable at every join.
        Maximal "maximal",
    }
}

choices! {
    /// How phis are found.
    Algorithm {
        /// By iterated dominance frontiers.
        Cytron "cytron",
        /// On the DJ graph, with no frontier sets.
        Dj "dj",
        /// By looking each use up, with no dominators at all. The form is always pruned.
        Braun "braun",
    }
}

choices! {
    DominatorMethod {
        CooperHarveyKennedy "cooper-harvey-kennedy",
        Sets "sets",
        LengauerTarjan "lengauer-tarjan",
        SemiNca "semi-nca",
    }
}

choices! {
    FrontierMethod {
        Runner "runner",
        BottomUp "bottom-up",
    }
}

choices! {
    /// The order of renaming.
    Walk {
        /// Down the dominator tree, as in Cytron's paper.
        Dominators "dominators",
        /// Depth first along the edges, as in LLVM.
        Edges "edges",
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// Left out, each pass takes its usual form.
    pub form: Option<Form>,
    pub algorithm: Algorithm,
    /// Left out, very large functions take Semi-NCA and others the default.
    pub dominators: Option<DominatorMethod>,
    pub frontiers: FrontierMethod,
    pub walk: Walk,
    /// Whether a copy's uses take its source, so that the copy disappears.
    pub fold_copies: bool,
}
