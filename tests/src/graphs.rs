//! Bare flow graphs in DOT and Mermaid.

use phiscope_engine::Form;

use crate::errors::check;
use crate::spellings::same;
use crate::support::{analyze, examples, parse, read};

#[test]
fn the_typed_graphs_give_their_answers() {
    let answer = |extension: &str, name: &str| {
        let program = parse(&read(&examples("typed", extension)[0]));
        let function = &program.functions()[0];
        let facts = &analyze(function, Form::Minimal)
            [function.blocks().iter().position(|&block| function.block_name(block) == name).unwrap()];
        let names = facts.idom.iter().chain(&facts.frontier).map(|&block| function.block_name(block));
        names.collect::<Vec<_>>().join(" ")
    };
    assert_eq!((answer("dot", "body"), answer("mmd", "D")), ("head head".into(), "A".into()));
}

#[test]
fn dot_is_read_as_its_edges() {
    same("digraph{A->{B C}->D}", "A -> B, C\nB -> D\nC -> D");
    let styled = "strict DiGraph \"g\" {\n rankdir=TB /* x */ node [shape=record]\n A [label=<<b>x; y</b>>, color=\"a;b\"]\n\
                  subgraph cluster_0 { label = \"loop\"; A:s0:n -> \"the \" + \"end\" [label=T][color=red]; }\n A -> 2 }";
    same(styled, "A -> \"the end\", 2");
    same("digraph { exit; entry -> exit }", "entry -> exit");
    same("strict digraph { B; A; top -> A -> B -> A -> B }", "top:\nB:\nA:\ntop -> A\nA -> B\nB -> A");
    check("digraph {\n A -> ;\n}", &[(2, "expected a name")]);
    check("graph { A -- B }", &[(1, "have a direction")]);
    check(&format!("digraph {}", "{".repeat(9999)), &[(1, "limit of 200")]);
}

#[test]
fn mermaid_is_read_as_its_edges() {
    same("graph TD; A-->B & C; B & C-->D", "A -> B, C\nB -> D\nC -> D");
    same("A --> B\nA --> C\nB -- \"a-->b\" --> C", "A -> B, C\nB -> C");
    let styled = "---\ntitle: x\n---\nflowchart LR\n  subgraph one\n  A([\"a ) --> b\"]) -- yes --> B{c?}:::odd -.-> C\n  end\n\
                  A ==>|\"no\"| C %% note\n  style A fill:#f9f\n  C -. back .-> B";
    same(styled, "A -> B, C\nB -> C\nC -> B");
    check("flowchart TD\nA --- B\nA[x --> C", &[(2, "an arrow with a direction"), (3, "a `]`")]);
}
