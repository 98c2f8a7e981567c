//! A scene as an SVG file that stands alone.

use std::fmt::Write;

use crate::{Form, Scene, Shape};

const MARGIN: f32 = 12.0;
const PALETTE: &str = include_str!("../style/palette.css");
const PICTURE: &str = include_str!("../style/picture.css");

pub fn svg(scene: &Scene) -> String {
    let (width, height) = (scene.width + 2.0 * MARGIN, scene.height + 2.0 * MARGIN);
    let mut out = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"picture\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"-{MARGIN} -{MARGIN} {width} {height}\" xml:space=\"preserve\">\n<style>\n{}</style>\n",
        style()
    );
    scene.shapes.iter().for_each(|shape| write_shape(shape, &mut out));
    out + "</svg>\n"
}

/// Each variable of the palette, with its value in the light theme.
pub(crate) fn palette() -> impl Iterator<Item = (&'static str, &'static str)> {
    let declarations = PALETTE.lines().filter_map(|line| line.trim().strip_suffix(';')?.split_once(": "));
    declarations.map(|(name, value)| {
        (name, value.strip_prefix("light-dark(").and_then(|both| both.split(',').next()).unwrap_or(value))
    })
}

/// The page's own rules with the palette written in, because few programs besides browsers know variables.
fn style() -> String {
    palette().fold(PICTURE.to_owned(), |style, (name, value)| style.replace(&format!("var({name})"), value))
}

fn write_shape(Shape { class, at, form, .. }: &Shape, out: &mut String) {
    let (x, y) = (at.x, at.y);
    // Writing to a string cannot fail.
    _ = match form {
        Form::Rect { width, height, radius } => {
            writeln!(out, r#"<rect class="{class}" x="{x}" y="{y}" width="{width}" height="{height}" rx="{radius}"/>"#)
        }
        Form::Path(path) => writeln!(out, r#"<path class="{class}" d="{path}"/>"#),
        Form::Text(runs) => {
            let span = |run: &crate::Run| match run.class.trim() {
                "" => escape(&run.text),
                class => format!(r#"<tspan class="{class}">{}</tspan>"#, escape(&run.text)),
            };
            writeln!(
                out,
                r#"<text class="{class}" x="{x}" y="{y}">{}</text>"#,
                runs.iter().map(span).collect::<String>()
            )
        }
        Form::Group(shapes, _) => {
            _ = writeln!(out, r#"<g class="{class}" transform="translate({x} {y})">"#);
            shapes.iter().for_each(|shape| write_shape(shape, out));
            writeln!(out, "</g>")
        }
    };
}

/// XML has no way at all to write control characters and non-characters.
pub(crate) fn escape(text: &str) -> String {
    let text = text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
