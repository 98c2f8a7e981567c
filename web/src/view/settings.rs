//! The choices among ways to do one phase. Those that the current algorithm does not use are left out.

use phiscope_engine::{Algorithm, DominatorMethod, Form, FrontierMethod, Pass, Walk};
use phiscope_story::Request;
use yew::prelude::*;

use super::header::ask;
use super::{Choice, options};
use crate::draft::by_id;
use crate::state::Action;

#[derive(PartialEq, Properties)]
pub(super) struct Props {
    pub(super) request: Request,
    pub(super) send: Callback<Action>,
}

fn title(method: DominatorMethod) -> &'static str {
    match method {
        DominatorMethod::CooperHarveyKennedy => "Cooper, Harvey, Kennedy",
        DominatorMethod::Sets => "Iterating sets",
        DominatorMethod::LengauerTarjan => "Lengauer and Tarjan",
        _ => "Semi-NCA",
    }
}

#[component]
pub(super) fn Settings(Props { request, send }: &Props) -> Html {
    let (chosen, builds_ssa) = (request.options, request.passes.is_none());
    let renames = builds_ssa && chosen.algorithm != Algorithm::Braun;
    let has_tree = renames || request.passes.as_deref() == Some(&[Pass::Loops]);
    let methods: Vec<_> =
        DominatorMethod::ALL.iter().map(|&method| (method.id().to_owned(), title(method).to_owned())).collect();
    html! {
        <>
            <button class="settings" popovertarget="settings" disabled={!builds_ssa && !has_tree}>{"Options"}</button>
            <div id="settings" popover="auto">
                if has_tree {
                    <label>{"Dominators"}
                        <Choice label="Dominators" options={methods} value={chosen.dominators.unwrap_or_default().id()}
                            onpick={ask(send, request, |request, id| request.options.dominators = by_id(DominatorMethod::ALL, DominatorMethod::id, Some(id)))} />
                    </label>
                }
                if renames && chosen.algorithm == Algorithm::Cytron && chosen.form != Some(Form::Maximal) {
                    <label>{"Frontiers"}
                        <Choice label="Frontiers" options={options(FrontierMethod::ALL, FrontierMethod::id)} value={chosen.frontiers.id()}
                            onpick={ask(send, request, |request, id| request.options.frontiers = by_id(FrontierMethod::ALL, FrontierMethod::id, Some(id)).unwrap_or_default())} />
                    </label>
                }
                if renames {
                    <label>{"Rename along"}
                        <Choice label="Rename along" options={options(Walk::ALL, Walk::id)} value={chosen.walk.id()}
                            onpick={ask(send, request, |request, id| request.options.walk = by_id(Walk::ALL, Walk::id, Some(id)).unwrap_or_default())} />
                    </label>
                }
                if builds_ssa {
                    <label>{"Fold copies"}
                        <input type="checkbox" checked={chosen.fold_copies}
                            onchange={ask(send, request, |request, _| request.options.fold_copies ^= true).reform(|_| String::new())} />
                    </label>
                }
            </div>
        </>
    }
}
