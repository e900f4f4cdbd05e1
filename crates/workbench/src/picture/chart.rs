//! Charts of lines, dots and bars.

use std::ops::Range;

use svg::Node;
use svg::node::element::{Circle, Group, Polyline, Rectangle};

use super::axis::Axis;
use super::page::{Anchor, Colour, css, page, short, text};

/// The colours of Okabe and Ito, which the colour-blind can tell apart: blue, red, green, purple,
/// black, orange and light blue.
pub const PALETTE: [Colour; 7] = [
    [0, 114, 178],
    [213, 94, 0],
    [0, 158, 115],
    [204, 121, 167],
    [0, 0, 0],
    [230, 159, 0],
    [86, 180, 233],
];

const BLACK: Colour = [0; 3];
const GRID: Colour = [221; 3];

// The room around the plotted area, for the caption and for the axes' labels and titles.
const LEFT: f64 = 76.0;
const RIGHT: f64 = 20.0;
const TOP: f64 = 36.0;
const LABELS_HEIGHT: f64 = 28.0;
const LINE_HEIGHT: f64 = 20.0;

const TITLE_HEIGHT: u32 = 40;
/// About the width of a letter. Only the viewer knows the font, and so the real width of a text.
const LETTER_WIDTH: f64 = 7.5;

type Point = (f64, f64);

/// A chart with two axes. The points that its methods take are in the axes' units.
///
/// ```
/// use hadamix_workbench::picture::{Axis, Chart, PALETTE};
///
/// let axis = |title, end| Axis::numbers(title, 0.0..end, |value| value.to_string());
/// let mut chart = Chart::new((480, 320), "AES", axis("Rounds", 5.0), axis("Active S-boxes", 30.0));
/// chart.line(&[(1.0, 1.0), (2.0, 5.0), (3.0, 9.0), (4.0, 25.0)], PALETTE[0], 2.0);
/// assert!(chart.to_svg().contains("<polyline"));
/// ```
#[derive(Clone, Debug)]
pub struct Chart {
    size: (u32, u32),
    x: Axis,
    y: Axis,
    marks: Group,
    legend: Vec<(String, Colour)>,
}

impl Chart {
    /// An empty chart of this width and height in pixels, under a `caption`.
    pub fn new(size: (u32, u32), caption: &str, x: Axis, y: Axis) -> Self {
        let mut chart = Self {
            size,
            x,
            y,
            marks: Group::new(),
            legend: Vec::new(),
        };
        chart.marks = chart.frame(caption);
        chart
    }

    /// Draws a line through `points`, `width` pixels wide.
    pub fn line(&mut self, points: &[Point], colour: Colour, width: f64) {
        let pixels: Vec<Point> = points.iter().map(|&point| self.pixel(point)).collect();
        self.marks.append(stroke(&pixels, colour, width));
    }

    /// Draws a dot, which is filled or hollow.
    pub fn dot(&mut self, point: Point, colour: Colour, is_filled: bool) {
        let fill = if is_filled { colour } else { [255; 3] };
        let dot = disc(self.pixel(point), colour).set("fill", css(fill));
        self.marks.append(dot);
    }

    /// Draws a bar over `span` of the x axis, up to `height`, with a `label` above it.
    pub fn bar(&mut self, span: Range<f64>, height: f64, colour: Colour, label: &str) {
        let (left, top) = self.pixel((span.start, height));
        let (right, bottom) = self.pixel((span.end, self.y.range.start));
        let bar = rectangle((left, top), (right, bottom)).set("fill", css(colour));
        self.marks.append(bar);
        let label = text(((left + right) / 2.0, top - 4.0), Anchor::Middle, label);
        self.marks.append(label.set("font-size", 11));
    }

    /// Adds to the legend, in the upper right corner, what `colour` stands for.
    pub fn explain(&mut self, colour: Colour, meaning: &str) {
        self.legend.push((meaning.to_owned(), colour));
    }

    /// The chart as an SVG document.
    pub fn to_svg(&self) -> String {
        format!("{}\n", page(self.size, "sans-serif").add(self.drawn()))
    }

    /// One SVG document with a `title` above `rows` of charts, which all have one size.
    pub fn grid_to_svg(title: &str, rows: &[Vec<Self>]) -> String {
        let first = rows.iter().flatten().next();
        let (width, height) = first.map_or((0, 0), |chart| chart.size);
        let across = rows.iter().map(Vec::len).max().unwrap_or(0) as u32;
        let size = (across * width, TITLE_HEIGHT + rows.len() as u32 * height);
        let title = text((f64::from(size.0) / 2.0, 26.0), Anchor::Middle, title);
        let mut document = page(size, "sans-serif").add(title.set("font-size", 17));
        for (row, charts) in (0..).zip(rows) {
            for (column, chart) in (0..).zip(charts) {
                let (left, top) = (column * width, TITLE_HEIGHT + row * height);
                let place = format!("translate({left} {top})");
                document.append(chart.drawn().set("transform", place));
            }
        }
        format!("{document}\n")
    }

    /// The upper left and lower right corners of the plotted area.
    fn area(&self) -> (Point, Point) {
        let title = match self.x.title.is_empty() {
            true => 0.0,
            false => LINE_HEIGHT,
        };
        let (width, height) = (f64::from(self.size.0), f64::from(self.size.1));
        ((LEFT, TOP), (width - RIGHT, height - LABELS_HEIGHT - title))
    }

    fn pixel(&self, (x, y): Point) -> Point {
        let ((left, top), (right, bottom)) = self.area();
        (
            left + self.x.share(x) * (right - left),
            bottom - self.y.share(y) * (bottom - top),
        )
    }

    /// The caption, the grid and the axes.
    fn frame(&self, caption: &str) -> Group {
        let ((left, top), (right, bottom)) = self.area();
        let (centre, middle) = ((left + right) / 2.0, (top + bottom) / 2.0);
        let caption = text((centre, top - 12.0), Anchor::Middle, caption);
        let mut frame = Group::new().add(caption.set("font-size", 15));
        for (value, label) in &self.x.ticks {
            let (x, _) = self.pixel((*value, 0.0));
            if self.x.has_grid {
                frame.append(stroke(&[(x, top), (x, bottom)], GRID, 1.0));
            }
            frame.append(text((x, bottom + 18.0), Anchor::Middle, label));
        }
        for (value, label) in &self.y.ticks {
            let (_, y) = self.pixel((0.0, *value));
            if self.y.has_grid {
                frame.append(stroke(&[(left, y), (right, y)], GRID, 1.0));
            }
            frame.append(text((left - 6.0, y + 4.5), Anchor::End, label));
        }
        let axes = stroke(&[(left, top), (left, bottom), (right, bottom)], BLACK, 1.0);
        let x_title = text((centre, bottom + 38.0), Anchor::Middle, &self.x.title);
        let labels = left - 6.0 - width_of_longest(self.y.ticks.iter().map(|tick| &tick.1));
        let y_title = text(
            (-middle, (labels - 12.0).max(14.0)),
            Anchor::Middle,
            &self.y.title,
        );
        let y_title = y_title.set("transform", "rotate(-90)");
        frame.add(axes).add(x_title).add(y_title)
    }

    /// The marks, with the legend on top of them.
    fn drawn(&self) -> Group {
        let mut drawn = self.marks.clone();
        if self.legend.is_empty() {
            return drawn;
        }
        let ((_, top), (right, _)) = self.area();
        let (top, right) = (top + 6.0, right - 6.0);
        let left = right - 38.0 - width_of_longest(self.legend.iter().map(|entry| &entry.0));
        let bottom = top + 8.0 + LINE_HEIGHT * self.legend.len() as f64;
        let card = rectangle((left, top), (right, bottom)).set("fill", "white");
        drawn.append(card.set("stroke", css(GRID)));
        for (line, (name, colour)) in (0..).zip(&self.legend) {
            let y = top + 14.0 + LINE_HEIGHT * f64::from(line);
            drawn.append(disc((left + 14.0, y), *colour).set("fill", css(*colour)));
            drawn.append(text((left + 28.0, y + 4.5), Anchor::Start, name));
        }
        drawn
    }
}

fn width_of_longest<'a>(texts: impl Iterator<Item = &'a String>) -> f64 {
    let letters = texts.map(|text| text.chars().count()).max();
    LETTER_WIDTH * letters.unwrap_or(0) as f64
}

fn stroke(pixels: &[Point], colour: Colour, width: f64) -> Polyline {
    let pair = |&(x, y): &Point| format!("{},{}", short(x), short(y));
    let points: Vec<String> = pixels.iter().map(pair).collect();
    Polyline::new()
        .set("points", points.join(" "))
        .set("fill", "none")
        .set("stroke", css(colour))
        .set("stroke-width", width)
        .set("stroke-linejoin", "round")
}

fn disc((x, y): Point, colour: Colour) -> Circle {
    Circle::new()
        .set("cx", short(x))
        .set("cy", short(y))
        .set("r", 4.5)
        .set("stroke", css(colour))
        .set("stroke-width", 2)
}

fn rectangle((left, top): Point, (right, bottom): Point) -> Rectangle {
    Rectangle::new()
        .set("x", short(left))
        .set("y", short(top))
        .set("width", short(right - left))
        .set("height", short(bottom - top))
}
