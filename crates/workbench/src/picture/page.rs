//! What every drawing has: a white page, colours, and text. Lengths are in pixels, from the top left.

use svg::Document;
use svg::node::element::{Rectangle, Text};

/// Red, green and blue.
pub type Colour = [u8; 3];

/// Which part of a text stands at its position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    /// Its left end.
    Start,
    /// Its middle.
    Middle,
    /// Its right end.
    End,
}

pub(super) fn page((width, height): (u32, u32), font: &str) -> Document {
    let background = Rectangle::new()
        .set("width", width)
        .set("height", height)
        .set("fill", "white");
    Document::new()
        .set("width", width)
        .set("height", height)
        .set("viewBox", (0, 0, width, height))
        .set("font-family", font)
        .set("font-size", 13)
        .add(background)
}

/// `words` with their baseline at `y`. The `svg` crate escapes them.
pub(super) fn text((x, y): (f64, f64), anchor: Anchor, words: &str) -> Text {
    let anchor = match anchor {
        Anchor::Start => "start",
        Anchor::Middle => "middle",
        Anchor::End => "end",
    };
    let text = Text::new(words).set("x", short(x)).set("y", short(y));
    text.set("text-anchor", anchor)
}

/// A tenth of a pixel is fine enough, and keeps the file small.
pub(super) fn short(length: f64) -> f64 {
    (length * 10.0).round() / 10.0
}

pub(super) fn css([red, green, blue]: Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}
