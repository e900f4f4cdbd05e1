//! Avalanche heat maps, as SVG or PNG.
//!
//! There is one panel for each round, with input bits across and state bits down. A cell is blue
//! if the bit never flips, white if it flips half the time, and red if it always does.

use std::convert::Infallible;

use base64::prelude::{BASE64_STANDARD, Engine};
use embedded_graphics::mono_font::MonoTextStyle;
use embedded_graphics::mono_font::ascii::FONT_8X13;
use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;
use embedded_graphics::text::{Alignment, Text};
use hadamix_workbench::matrices::Avalanche;
use svg::node::element as tag;

/// The side of a panel in pixels: a whole number for each bit of either block size.
const SIDE: u32 = 512;
const MARGIN: u32 = 56;
const PITCH: u32 = SIDE + MARGIN;
const PANELS_ACROSS: u32 = 2;
const TICKS: u32 = 4;
const LEGEND_HEIGHT: u32 = 14;

/// The avalanche after each round, laid out as a picture.
#[derive(Clone, Debug)]
pub struct HeatMap {
    size: Size,
    patches: Vec<Patch>,
    labels: Vec<Label>,
}

/// An image, stretched over a rectangle.
#[derive(Clone, Debug)]
struct Patch {
    corner: (u32, u32),
    size: Size,
    image: Image,
}

#[derive(Clone, Debug)]
struct Label {
    baseline: (u32, u32),
    alignment: Alignment,
    text: String,
}

impl HeatMap {
    /// Lays out `rounds`, the first of which is round 1, under an ASCII `title`.
    pub fn new(title: &str, rounds: &[Avalanche]) -> Self {
        let panels = rounds.len() as u32;
        let legend_top = 2 * MARGIN + panels.div_ceil(PANELS_ACROSS) * PITCH;
        let width = MARGIN + panels.clamp(1, PANELS_ACROSS) * PITCH;
        let size = Size::new(width, legend_top + MARGIN);
        let mut map = Self {
            size,
            patches: Vec::new(),
            labels: Vec::new(),
        };
        map.label((MARGIN, 28), Alignment::Left, title);
        map.label(
            (MARGIN, 48),
            Alignment::Left,
            "Across: the flipped input bit. Down: the bit of the state.",
        );
        for (index, avalanche) in (0..).zip(rounds) {
            let (column, row) = (index % PANELS_ACROSS, index / PANELS_ACROSS);
            map.panel(
                (MARGIN + column * PITCH, 2 * MARGIN - 16 + row * PITCH),
                index + 1,
                avalanche,
            );
        }
        map.legend(legend_top);
        map
    }

    fn label(&mut self, baseline: (u32, u32), alignment: Alignment, text: impl ToString) {
        self.labels.push(Label {
            baseline,
            alignment,
            text: text.to_string(),
        });
    }

    fn panel(&mut self, (left, top): (u32, u32), round: u32, avalanche: &Avalanche) {
        let bits = avalanche.bits() as u32;
        let cell = |x, y| colour(avalanche.rate(y as usize, x as usize));
        let image = Image::from_fn(Size::new_equal(bits), cell);
        self.patches.push(Patch {
            corner: (left, top),
            size: Size::new_equal(SIDE),
            image,
        });
        let (mean, bias) = (avalanche.mean_rate(), avalanche.worst_bias());
        let heading = format!("Round {round}: mean {mean:.3}, worst bias {bias:.3}");
        self.label((left, top - 8), Alignment::Left, heading);
        for tick in 0..TICKS {
            let (bit, offset) = (tick * bits / TICKS, tick * SIDE / TICKS);
            self.label((left + offset, top + SIDE + 16), Alignment::Left, bit);
            self.label((left - 6, top + offset + 10), Alignment::Right, bit);
        }
    }

    fn legend(&mut self, top: u32) {
        let image = Image::from_fn(Size::new(SIDE, 1), |x, _| {
            colour(f64::from(x) / f64::from(SIDE - 1))
        });
        self.patches.push(Patch {
            corner: (MARGIN, top),
            size: Size::new(SIDE, LEGEND_HEIGHT),
            image,
        });
        self.label(
            (MARGIN, top - 8),
            Alignment::Left,
            "How often the bit flips",
        );
        let below = top + LEGEND_HEIGHT + 16;
        self.label((MARGIN, below), Alignment::Left, "never");
        self.label(
            (MARGIN + SIDE / 2, below),
            Alignment::Center,
            "half the time (ideal)",
        );
        self.label((MARGIN + SIDE, below), Alignment::Right, "always");
    }

    /// The picture as an SVG document. The panels are embedded images, which keeps it small.
    pub fn to_svg(&self) -> String {
        let Size { width, height } = self.size;
        let background = tag::Rectangle::new()
            .set("width", width)
            .set("height", height)
            .set("fill", "white");
        let mut document = svg::Document::new()
            .set("width", width)
            .set("height", height)
            .set("viewBox", (0, 0, width, height))
            .set("font-family", "monospace")
            .set("font-size", 13)
            .add(background);
        for Patch {
            corner,
            size,
            image,
        } in &self.patches
        {
            let data = format!(
                "data:image/png;base64,{}",
                BASE64_STANDARD.encode(image.to_png())
            );
            let element = tag::Image::new()
                .set("x", corner.0)
                .set("y", corner.1)
                .set("width", size.width)
                .set("height", size.height)
                .set("preserveAspectRatio", "none")
                .set("image-rendering", "optimizeSpeed")
                .set("style", "image-rendering:pixelated");
            document = document.add(element.set("href", data));
        }
        for Label {
            baseline,
            alignment,
            text,
        } in &self.labels
        {
            let anchor = match alignment {
                Alignment::Left => "start",
                Alignment::Center => "middle",
                Alignment::Right => "end",
            };
            let element = tag::Text::new(text)
                .set("x", baseline.0)
                .set("y", baseline.1);
            document = document.add(element.set("text-anchor", anchor));
        }
        format!("{document}\n")
    }

    /// The picture as a PNG file.
    pub fn to_png(&self) -> Vec<u8> {
        let mut canvas = Image::from_fn(self.size, |_, _| [0xff; 3]);
        for Patch {
            corner,
            size,
            image,
        } in &self.patches
        {
            for (x, y) in (0..size.height).flat_map(|y| (0..size.width).map(move |x| (x, y))) {
                let from = image.index(
                    x * image.size.width / size.width,
                    y * image.size.height / size.height,
                );
                let to = canvas.index(corner.0 + x, corner.1 + y);
                canvas.pixels[to] = image.pixels[from];
            }
        }
        let style = MonoTextStyle::new(&FONT_8X13, Rgb888::BLACK);
        for Label {
            baseline,
            alignment,
            text,
        } in &self.labels
        {
            let position = Point::new(baseline.0 as i32, baseline.1 as i32);
            let Ok(_) = Text::with_alignment(text, position, style, *alignment).draw(&mut canvas);
        }
        canvas.to_png()
    }
}

fn colour(rate: f64) -> [u8; 3] {
    colorous::RED_BLUE.eval_continuous(1.0 - rate).as_array()
}

#[derive(Clone, Debug)]
struct Image {
    size: Size,
    pixels: Vec<[u8; 3]>,
}

impl Image {
    fn from_fn(size: Size, pixel: impl Fn(u32, u32) -> [u8; 3]) -> Self {
        let pixels =
            (0..size.width * size.height).map(|at| pixel(at % size.width, at / size.width));
        Self {
            size,
            pixels: pixels.collect(),
        }
    }

    fn index(&self, x: u32, y: u32) -> usize {
        (y * self.size.width + x) as usize
    }

    fn to_png(&self) -> Vec<u8> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.size.width, self.size.height);
        encoder.set_color(png::ColorType::Rgb);
        let written = encoder.write_header().and_then(|mut writer| {
            writer.write_image_data(self.pixels.as_flattened())?;
            writer.finish()
        });
        written.expect("the image is not empty, and memory takes any write");
        file
    }
}

impl OriginDimensions for Image {
    fn size(&self) -> Size {
        self.size
    }
}

impl DrawTarget for Image {
    type Color = Rgb888;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Rgb888>>>(
        &mut self,
        pixels: I,
    ) -> Result<(), Infallible> {
        let bounds = self.bounding_box();
        for Pixel(point, colour) in pixels.into_iter().filter(|pixel| bounds.contains(pixel.0)) {
            let index = self.index(point.x as u32, point.y as u32);
            self.pixels[index] = [colour.r(), colour.g(), colour.b()];
        }
        Ok(())
    }
}
