//! The control-flow graph.

use phiscope_draw::{Layout, Scene, flow_scene};
use phiscope_ir::Block;
use phiscope_story::Mention;
use web_sys::Element;
use yew::prelude::*;

use super::search::Search;
use super::viewport::Viewport;
use super::{Choice, Moment, mention_at, options};
use crate::draft::by_id;
use crate::state::Action;

#[derive(PartialEq, Properties)]
pub(crate) struct Props {
    pub(crate) moment: Option<Moment>,
    pub(crate) pointed: Mention,
    pub(crate) layout: Layout,
    pub(crate) activity: Option<String>,
    pub(crate) send: Callback<Action>,
}

#[component]
pub(crate) fn FlowPane(Props { moment, pointed, layout, activity, send }: &Props) -> Html {
    let found = use_state_eq(|| None::<(u32, Block)>);
    let searches = use_mut_ref(|| 0);
    let onfind = use_callback((found.setter(), send.clone()), move |(block, mention), (found, send)| {
        found.set(Some((searches.replace_with(|count| *count + 1), block)));
        send.emit(Action::Point(mention));
    });
    let plans = moment.as_ref().map(|moment| moment.shown.plans.as_ref());
    let plan = plans.and_then(Result::ok).map(|(plan, _)| plan);
    let picture = match plans {
        None => Err("The graph appears here once the program can be read.".to_owned()),
        Some(Err(limit)) => Err(format!(
            "Not drawn: {limit}. The steps are still told, and the Result tab has the program in SSA form."
        )),
        Some(Ok((plan, _))) => Ok((plan.geometry.width, plan.geometry.height)),
    };
    let scene = use_callback(moment.clone(), |view, moment| {
        match moment.as_ref().map(|moment| (moment, &*moment.shown.plans)) {
            Some((moment, Ok((plan, _)))) => flow_scene(&moment.frame(), &moment.telling.focus, plan, &view),
            _ => Scene::default(),
        }
    });
    let spot = moment.as_ref().zip(plan).and_then(|(moment, plan)| plan.spot(&moment.frame(), &moment.telling.focus));
    let tools = html! {
        if let Some((moment, plan)) = moment.as_ref().zip(plan) {
            <Search run={moment.shown.run.clone()} {onfind} />
            if Layout::Curved.takes(plan.graph.sizes.len(), plan.graph.links.len()) {
                <Choice label="Layout" options={options(Layout::ALL, Layout::id)} value={layout.id()}
                    onpick={send.reform(|id: String| Action::Layout(by_id(Layout::ALL, Layout::id, Some(&id)).unwrap_or_default()))} />
            }
        }
    };
    let onclick = use_callback((moment.clone(), send.clone()), |event: MouseEvent, (moment, send)| {
        let handle = event.target_dyn_into::<Element>().and_then(|target| target.closest(".fold").ok()?);
        if let Some(Mention::Block(header)) =
            handle.zip(moment.as_ref()).map(|(handle, moment)| mention_at(&handle, moment.story()))
        {
            send.emit(Action::Collapse(header));
        }
    });
    html! {
        <div class="centre" {onclick}>
            <Viewport title="Control-flow graph" class="flow" moment={moment.clone()} pointed={*pointed} {picture} {scene} {spot} {tools}
                found={found.zip(plan).map(|((search, block), plan)| (search, plan.rect(block)))} has_minimap=true>
                if let Some(activity) = activity {
                    <p class="busy" role="progressbar" aria-label={activity.clone()}>{activity}{"…"}</p>
                } else if let (Some(moment), &Mention::Block(block)) = (moment.as_ref().filter(|moment| moment.story().has_tree()), pointed) {
                    <p class="caption">{super::pieces(&moment.story().describe(block), Mention::Nothing)}</p>
                }
            </Viewport>
        </div>
    }
}
