//! The page. State lives in one reducer; each component shows one panel and sends actions back.

mod app;
mod camera;
mod classroom;
mod compute;
mod draft;
mod examples;
mod export;
mod keys;
mod link;
mod machine;
mod presets;
mod room;
mod shim;
mod shown;
mod state;
mod view;

fn main() {
    let root = gloo::utils::document().get_element_by_id("app").expect("index.html has the element");
    link::read(move |opened| {
        root.set_inner_html("");
        yew::Renderer::<app::App>::with_root_and_props(root, app::Props { opened }).render();
    });
}
