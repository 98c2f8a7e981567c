//! The languages, and how to tell which one a text is in.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// Three-address code, with its edge lists and C-like statements.
    Tac,
    Bril,
    BrilJson,
    Llvm,
    /// A bare flow graph, which prints as three-address code.
    Dot,
    /// Likewise.
    Mermaid,
}

impl Language {
    pub const ALL: &[Language] =
        &[Language::Tac, Language::Bril, Language::BrilJson, Language::Llvm, Language::Dot, Language::Mermaid];

    /// The name for scripts and links, the name for people, and the file extensions.
    fn names(self) -> (&'static str, &'static str, &'static [&'static str]) {
        match self {
            Language::Tac => ("tac", "Three-address code", &["tac"]),
            Language::Bril => ("bril", "Bril", &["bril"]),
            Language::BrilJson => ("bril-json", "Bril JSON", &["json"]),
            Language::Llvm => ("llvm", "LLVM IR", &["ll"]),
            Language::Dot => ("dot", "DOT", &["dot", "gv"]),
            Language::Mermaid => ("mermaid", "Mermaid", &["mmd", "mermaid"]),
        }
    }

    pub fn id(self) -> &'static str {
        self.names().0
    }

    pub fn title(self) -> &'static str {
        self.names().1
    }

    pub fn from_extension(extension: &str) -> Option<Language> {
        Self::ALL.iter().copied().find(|language| language.names().2.contains(&&*extension.to_lowercase()))
    }

    /// Goes by the first line that only one language could have.
    pub(crate) fn detect(text: &str) -> Language {
        if text.trim_start().strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"')) {
            return Language::BrilJson;
        }
        let telling = |line: &str| {
            let (first, rest) = line.split_at(line.find([' ', '\t', '{']).unwrap_or(line.len()));
            let (rest, is_one_of) =
                (rest.trim_start(), |words: &[&str]| words.iter().any(|word| first.eq_ignore_ascii_case(word)));
            let is_statement = rest.starts_with(['=', ':', '<', '←', '-', '→', '+', ',', '[']);
            let is_global = first.starts_with(['@', '%']) && rest.starts_with('=') && !rest.ends_with(';');
            Some(match first {
                _ if is_global || line.starts_with("; ModuleID") => Language::Llvm,
                "define" | "declare" if rest.contains('@') => Language::Llvm,
                _ if first.starts_with('@') || line.starts_with("from \"") || line.contains("= const ") => {
                    Language::Bril
                }
                _ if is_one_of(&["digraph", "strict"]) && !is_statement => Language::Dot,
                "graph" if rest.contains('{') && !is_statement => Language::Dot,
                "graph" | "flowchart" if !is_statement => Language::Mermaid,
                _ if rest.starts_with("-->") || first.contains("-->") && !first.contains('(') => Language::Mermaid,
                _ => return None,
            })
        };
        let code = text.lines().map(|line| line.split('#').next().unwrap_or_default().trim());
        code.filter(|line| !line.starts_with(['/', '*'])).find_map(telling).unwrap_or(Language::Tac)
    }
}

/// How phis are spelled in printed text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notation {
    Phi,
    /// Bril's `set` in each predecessor and `get` in the join.
    SetGet,
    /// A join has parameters, and each jump to it passes arguments.
    BlockArguments,
}

impl Notation {
    pub const ALL: &[Notation] = &[Notation::Phi, Notation::BlockArguments, Notation::SetGet];

    pub fn id(self) -> &'static str {
        match self {
            Notation::Phi => "phi",
            Notation::SetGet => "set-get",
            Notation::BlockArguments => "block-arguments",
        }
    }
}

impl Language {
    /// The notations that this language can spell, the default first.
    pub fn notations(self) -> &'static [Notation] {
        match self {
            Language::Bril | Language::BrilJson => &[Notation::SetGet, Notation::Phi],
            Language::Llvm => &[Notation::Phi],
            _ => Notation::ALL,
        }
    }
}
