//! Writes a run of steps as one Beamer frame with an overlay for each. An overlay has the step's picture on the left,
//! and its narration on the right. The result is a whole document, as for `tikz`.

use std::fmt::Write;
use std::ops::RangeInclusive;

use phiscope_story::{Detail, Frame, Paging, Stacks, Story, Telling, Tree, plain};

use super::Picture;
use super::tikz::{MARGIN, PACKAGES, colours, escape, picture};
use crate::conflicts::conflicts_scene;
use crate::plan::TooLarge;
use crate::scene::Scene;
use crate::view::View;

/// The most steps in one Beamer frame.
pub const OVERLAY_LIMIT: usize = 200;

/// What a step's narration speaks of besides the flow graph: the stacks, the interference graph, or else the tree.
fn side_panel(frame: &Frame, telling: &Telling, shown: Picture) -> Result<String, TooLarge> {
    if let Some(Stacks { stacks, .. }) = frame.stacks(&telling.focus, Paging::default()) {
        let mut out = "\\scriptsize Stacks, top first\\par\n".to_owned();
        for stack in &stacks {
            let entries: Vec<&str> = stack.entries.iter().map(|(value, _)| value.text.as_str()).collect();
            let line = format!("{}: {}", stack.variable.text, entries.join(" "));
            _ = writeln!(out, "\\texttt{{{}}}\\par", escape(&line, " "));
        }
        return Ok(out);
    }

    if let Some(graph) = frame.conflicts(&telling.focus) {
        return fitted(&conflicts_scene(&graph, &telling.focus, &View::WHOLE), 130.0, 95.0);
    }

    let has_tree = frame.tree() != Tree::None && frame.tree_parent(frame.tree_root()).is_some();
    if shown == Picture::Tree || !has_tree {
        return Ok(String::new());
    }
    fitted(&Picture::Tree.scene(frame, &telling.focus)?, 130.0, 95.0)
}

/// The scene, scaled down to fit that many points.
fn fitted(scene: &Scene, width: f32, height: f32) -> Result<String, TooLarge> {
    let scale = (width / (scene.width + 2.0 * MARGIN)).min(height / (scene.height + 2.0 * MARGIN)).min(0.8);
    Ok(format!("\\scalebox{{{scale:.4}}}{{{}}}", picture(scene)?))
}

/// What one overlay shows, as LaTeX.
#[derive(Clone, Debug)]
pub struct Slide(String);

impl Slide {
    /// `scene` is the frame's picture of the kind `shown`, as the caller has drawn it.
    pub fn new(
        title: &str,
        frame: &Frame,
        telling: &Telling,
        scene: &Scene,
        shown: Picture,
    ) -> Result<Slide, TooLarge> {
        Ok(Slide(format!(
            "\\begin{{minipage}}[c]{{0.64\\textwidth}}\\centering{}\\end{{minipage}}\\hfill\n\
             \\begin{{minipage}}[c]{{0.34\\textwidth}}\\raggedright\\structure{{{}}}\\par\\medskip\\small {}\\par\\medskip\n{}\\end{{minipage}}",
            fitted(scene, 250.0, 235.0)?,
            escape(title, " "),
            escape(&plain(&telling.sentence), " "),
            side_panel(frame, telling, shown)?,
        )))
    }
}

/// One frame, with an overlay for each slide.
pub fn slides(slides: &[Slide]) -> String {
    let mut out = format!(
        "\\documentclass[aspectratio=169]{{beamer}}\n{PACKAGES}{}\\setbeamertemplate{{navigation symbols}}{{}}\n\\begin{{document}}\n\\begin{{frame}}[t]\n",
        colours()
    );
    for (overlay, Slide(slide)) in (1..).zip(slides) {
        _ = writeln!(out, "\\only<{overlay}>{{{slide}}}%");
    }
    out + "\\end{frame}\n\\end{document}\n"
}

/// One frame, with an overlay for each step that has its picture and its narration.
pub fn beamer(story: &Story, steps: RangeInclusive<usize>, wanted: Picture) -> Result<String, TooLarge> {
    beamer_in(story, steps, Detail::All, wanted)
}

/// The same, with only the steps of that detail.
pub fn beamer_in(
    story: &Story,
    steps: RangeInclusive<usize>,
    detail: Detail,
    wanted: Picture,
) -> Result<String, TooLarge> {
    let steps: Vec<usize> = story.steps_in(*steps.start()..steps.end().saturating_add(1), detail).collect();
    TooLarge::check(steps.len(), "steps in this range", OVERLAY_LIMIT)?;
    let mut made = Vec::new();
    for step in steps {
        let frame = story.frame(step).with_detail(detail);
        let telling = frame.telling();
        made.push(Slide::new(frame.chapter().title, &frame, &telling, &wanted.scene(&frame, &telling.focus)?, wanted)?);
    }
    Ok(slides(&made))
}
