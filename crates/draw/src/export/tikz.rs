//! A scene as TikZ, and a run of steps as Beamer overlays. Both are whole documents that pdflatex compiles with its
//! default fonts, and each picture in them can be copied out as it is.

use std::fmt::Write;
use std::ops::RangeInclusive;

use phiscope_story::{Frame, Stack, Stacks, Story, Tree, plain};

use super::Picture;
use crate::{Form, Scene, Shape, TooLarge, svg};

/// The most steps in one Beamer frame.
pub const OVERLAY_LIMIT: usize = 200;
/// TeX has no length over 16,383 points.
const LENGTH_LIMIT: usize = 16_000;
const MARGIN: f32 = 12.0;
const PACKAGES: &str = "\\usepackage{tikz}\n";

/// The page's light colours, each as `phi` and its name.
fn colours() -> String {
    let define = |(name, value): (&str, &str)| {
        Some(format!(
            "\\definecolor{{phi{}}}{{HTML}}{{{}}}\n",
            name.replace('-', ""),
            value.strip_prefix('#')?.to_uppercase()
        ))
    };
    svg::palette().filter_map(define).collect()
}

/// No character of the text is special to TeX afterwards. One that its default fonts lack becomes a question mark.
fn escape(text: &str, space: &str) -> String {
    let mut out = String::new();
    for c in text.chars() {
        _ = match c {
            ' ' => out.write_str(space),
            '₀'..='₉' => write!(out, "$_{}$", c as u32 - '₀' as u32),
            'φ' => out.write_str("$\\phi$"),
            '→' => out.write_str("$\\to$"),
            '←' => out.write_str("$\\gets$"),
            '✓' => out.write_str("$\\surd$"),
            '…' => out.write_str("..."),
            '“' => out.write_str("``"),
            '”' => out.write_str("''"),
            _ if c.is_ascii_alphanumeric()
                || ".,:;()=+/*@'".contains(c)
                || "àáâäçèéêëìíîïñòóôöùúûüßÀÁÄÇÈÉÑÖÜ".contains(c) =>
            {
                out.write_char(c)
            }
            _ => write!(out, "\\texttt{{\\symbol{{{}}}}}", if c.is_ascii_graphic() { c as u32 } else { '?' as u32 }),
        };
    }
    // Two subscripts in a row would otherwise read as the start of displayed mathematics.
    out.replace("$$", "{}")
}

/// The commands of SVG path data that scenes use. TikZ has a library that reads them, but it is very slow.
fn path(data: &str, (left, top): (f32, f32)) -> String {
    let (mut out, mut at) = (String::new(), (0.0, 0.0));
    let point = |(x, y): (f32, f32)| format!("({:.1},{:.1})", left + x, top + y);
    for (command, numbers) in data.matches(char::is_alphabetic).zip(data.split(char::is_alphabetic).skip(1)) {
        let numbers: Vec<f32> = numbers.split_whitespace().filter_map(|number| number.parse().ok()).collect();
        let (joint, to) = match (command, &numbers[..]) {
            ("M", &[x, y]) => (String::new(), (x, y)),
            ("L", &[x, y]) => (" --".to_owned(), (x, y)),
            ("H", &[x]) => (" --".to_owned(), (x, at.1)),
            ("V", &[y]) => (" --".to_owned(), (at.0, y)),
            ("v", &[down]) => (" --".to_owned(), (at.0, at.1 + down)),
            ("Q", &[a, b, x, y]) => (format!(" .. controls {} ..", point((a, b))), (x, y)),
            ("C", &[a, b, c, d, x, y]) => (format!(" .. controls {} and {} ..", point((a, b)), point((c, d))), (x, y)),
            _ => {
                out.push_str(" -- cycle");
                continue;
            }
        };
        at = to;
        _ = write!(out, "{joint} {}", point(to));
    }
    out
}

/// The options of the first row whose class the shape has, or one of its groups.
fn pick(classes: &[&str], rows: &[(&str, &'static str)]) -> &'static str {
    rows.iter().find(|(class, _)| class.is_empty() || classes.contains(class)).map_or("", |&(_, options)| options)
}

fn write_shape<'a>(shape: &'a Shape, origin: (f32, f32), classes: &mut Vec<&'a str>, out: &mut String) {
    let ((x, y), outer, own) = (
        (origin.0 + shape.at.x, origin.1 + shape.at.y),
        classes.len(),
        shape.class.split(' ').next().unwrap_or_default(),
    );
    classes.extend(shape.class.split(' '));
    let faint =
        pick(classes, &[("pending", ", opacity=0.16"), ("struck", ", opacity=0.4"), ("unreachable", ", opacity=0.55")]);
    let ink = pick(
        classes,
        &[
            ("other", "phic3"),
            ("lit", "phiaccent"),
            ("second", "phiwarn"),
            ("range", "phiaccent"),
            ("critical", "phiwarn"),
            ("use", "phigood"),
            ("arc", "phiwarn"),
            ("heavy", "phiink"),
            ("", "phiwire"),
        ],
    );
    _ = match &shape.form {
        Form::Rect { width, height, radius } => {
            let style = match own {
                "band" => pick(classes, &[("current", "fill=phiwash"), ("phi", "fill=phiphi")]),
                "tag" => "draw=phigood, fill=phigoodwash",
                _ => pick(
                    classes,
                    &[
                        ("current", "draw=phiaccent, line width=2.6pt, fill=white"),
                        ("frontier", "draw=phiwarn, line width=2pt, dashed, fill=white"),
                        ("involved", "draw=phiaccent, dashed, fill=white"),
                        ("marked", "draw=phioutline, fill=phitint"),
                        ("", "draw=phioutline, fill=white"),
                    ],
                ),
            };
            writeln!(out, "\\path[{style}, rounded corners={radius}pt{faint}] ({x},{y}) rectangle +({width},{height});")
        }
        Form::Path(data) if own == "head" => writeln!(out, "\\fill[{ink}{faint}]{};", path(data, (x, y))),
        Form::Path(data) => {
            let style = [
                pick(
                    classes,
                    &[("range", ", line width=4pt"), ("lit", ", line width=2.4pt"), ("heavy", ", line width=2.4pt")],
                ),
                pick(classes, &[("back", ", dashed"), ("added", ", dotted")]),
            ];
            writeln!(out, "\\draw[{ink}{}{faint}]{};", style.concat(), path(data, (x, y)))
        }
        Form::Text(_) if own == "fold" => Ok(()),
        Form::Text(runs) => {
            let run = |run: &crate::Run| match run
                .class
                .split(' ')
                .find(|class| class.len() == 2 && class.starts_with('c'))
            {
                Some(colour) => format!("\\textcolor{{phi{colour}}}{{{}}}", escape(&run.text, "~")),
                None => escape(&run.text, "~"),
            };
            let anchor = if own == "badge" {
                "base east"
            } else if own == "word" || classes.contains(&"node") {
                "base"
            } else {
                "base west"
            };
            let (size, colour) = if own == "code" { ("14.4", "phiink") } else { ("12", "phimuted") };
            writeln!(
                out,
                "\\node[anchor={anchor}, text={colour}, font=\\ttfamily\\fontsize{{{size}}}{{16}}\\selectfont{faint}] at ({x},{y}) {{{}}};",
                runs.iter().map(run).collect::<String>()
            )
        }
        Form::Group(shapes, _) => {
            // A line's band goes by the line's classes, and not by its block's.
            let mut inner = if own == "line" {
                shape.class.split(' ').chain(classes.iter().copied().filter(|&class| class == "pending")).collect()
            } else {
                classes.clone()
            };
            shapes.iter().for_each(|shape| write_shape(shape, (x, y), &mut inner, out));
            Ok(())
        }
    };
    classes.truncate(outer);
}

fn picture(scene: &Scene) -> Result<String, TooLarge> {
    let length = scene.width.max(scene.height) as usize;
    if length > LENGTH_LIMIT {
        return Err(TooLarge(length, "points to a side in TikZ", LENGTH_LIMIT));
    }
    let mut out = "\\begin{tikzpicture}[x=1pt, y=1pt, yscale=-1, line width=1.3pt, inner sep=0pt]\n".to_owned();
    _ = writeln!(
        out,
        "\\useasboundingbox (-{MARGIN},-{MARGIN}) rectangle ({},{});",
        scene.width + MARGIN,
        scene.height + MARGIN
    );
    scene.shapes.iter().for_each(|shape| write_shape(shape, (0.0, 0.0), &mut Vec::new(), &mut out));
    Ok(out + "\\end{tikzpicture}")
}

/// A page of the picture's own size.
pub fn tikz(scene: &Scene) -> Result<String, TooLarge> {
    Ok(format!(
        "\\documentclass{{article}}\n{PACKAGES}{}\\begin{{document}}\n\\newsavebox\\phibox\n\\begin{{lrbox}}{{\\phibox}}\n{}\n\\end{{lrbox}}\n\
         \\pdfpagewidth=\\wd\\phibox \\pdfpageheight=\\ht\\phibox \\hoffset=-1in \\voffset=-1in\n\\shipout\\box\\phibox\n\\end{{document}}\n",
        colours(),
        picture(scene)?
    ))
}

/// What a step's narration speaks of besides the flow graph: the stacks, or else the tree.
fn holdings(frame: &Frame, shown: Picture) -> Result<String, TooLarge> {
    if let Some(Stacks { stacks, .. }) = frame.stacks(0) {
        let line = |stack: &Stack| {
            let entries = Vec::from_iter(stack.entries.iter().map(|(value, _)| value.text.as_str()));
            format!("\\texttt{{{}}}\\par\n", escape(&format!("{}: {}", stack.variable.text, entries.join(" ")), " "))
        };
        return Ok(format!("\\scriptsize Stacks, top first\\par\n{}", stacks.iter().map(line).collect::<String>()));
    } else if shown == Picture::Tree || frame.tree() == Tree::None || frame.tree_parent(frame.tree_root()).is_none() {
        return Ok(String::new());
    }
    fitted(&Picture::Tree.scene(frame, &frame.telling().focus)?, 130.0, 95.0)
}

fn fitted(scene: &Scene, width: f32, height: f32) -> Result<String, TooLarge> {
    let scale = (width / (scene.width + 2.0 * MARGIN)).min(height / (scene.height + 2.0 * MARGIN)).min(0.8);
    Ok(format!("\\scalebox{{{scale:.4}}}{{{}}}", picture(scene)?))
}

/// One frame, with an overlay for each step that has its picture and its narration.
pub fn beamer(story: &Story, steps: RangeInclusive<usize>, wanted: Picture) -> Result<String, TooLarge> {
    if steps.clone().count() > OVERLAY_LIMIT {
        return Err(TooLarge(steps.count(), "steps in this range", OVERLAY_LIMIT));
    }
    let mut out = format!(
        "\\documentclass[aspectratio=169]{{beamer}}\n{PACKAGES}{}\\setbeamertemplate{{navigation symbols}}{{}}\n\\begin{{document}}\n\\begin{{frame}}[t]\n",
        colours()
    );
    for (overlay, step) in (1..).zip(steps) {
        let (scene, frame) = (wanted.at(story, step)?, story.frame(step));

        _ = writeln!(
            out,
            "\\only<{overlay}>{{\\begin{{minipage}}[c]{{0.64\\textwidth}}\\centering{}\\end{{minipage}}\\hfill\n\
             \\begin{{minipage}}[c]{{0.34\\textwidth}}\\raggedright\\structure{{{}}}\\par\\medskip\\small {}\\par\\medskip\n{}\\end{{minipage}}}}%",
            fitted(&scene, 250.0, 235.0)?,
            escape(frame.chapter().title, " "),
            escape(&plain(&frame.telling().sentence), " "),
            holdings(&frame, wanted)?,
        );
    }
    Ok(out + "\\end{frame}\n\\end{document}\n")
}
