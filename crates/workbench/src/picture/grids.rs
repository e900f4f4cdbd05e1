//! Pictures made of grids of coloured cells, and labels.

use base64::prelude::{BASE64_STANDARD, Engine};
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster};
use svg::Node;

use super::page::{Anchor, Colour, page, text};

/// How far the top of a letter's bitmap lies above its baseline.
const ASCENT: i64 = 12;

/// A grid of coloured cells.
#[derive(Clone, Debug)]
pub struct Image {
    width: u32,
    height: u32,
    cells: Vec<Colour>,
}

impl Image {
    /// The grid of this width and height whose cell in column x and row y has `colour(x, y)`.
    ///
    /// # Panics
    ///
    /// If the grid would have no cells.
    pub fn from_fn((width, height): (u32, u32), colour: &dyn Fn(u32, u32) -> Colour) -> Self {
        assert!(width > 0 && height > 0, "an image must have a cell");
        let cells = (0..width * height).map(|at| colour(at % width, at / width));
        Self {
            width,
            height,
            cells: cells.collect(),
        }
    }

    /// The cell in column `x` and row `y`, unless that lies outside.
    fn cell(&mut self, x: i64, y: i64) -> Option<&mut Colour> {
        let x = u32::try_from(x).ok().filter(|&x| x < self.width)?;
        let y = u32::try_from(y).ok().filter(|&y| y < self.height)?;
        Some(&mut self.cells[(y * self.width + x) as usize])
    }

    fn to_png(&self) -> Vec<u8> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.width, self.height);
        encoder.set_color(png::ColorType::Rgb);
        let written = encoder.write_header().and_then(|mut writer| {
            writer.write_image_data(self.cells.as_flattened())?;
            writer.finish()
        });
        written.expect("the image is not empty, and memory takes any write");
        file
    }
}

/// Images and labels on a white page. Positions and sizes are in pixels, from the top left.
#[derive(Clone, Debug)]
pub struct Picture {
    size: (u32, u32),
    patches: Vec<Patch>,
    labels: Vec<Label>,
}

/// An image, stretched over a rectangle.
#[derive(Clone, Debug)]
struct Patch {
    corner: (u32, u32),
    size: (u32, u32),
    image: Image,
}

#[derive(Clone, Debug)]
struct Label {
    baseline: (u32, u32),
    anchor: Anchor,
    words: String,
}

impl Picture {
    /// An empty page of this width and height, neither of which may be zero.
    pub fn new(size: (u32, u32)) -> Self {
        Self {
            size,
            patches: Vec::new(),
            labels: Vec::new(),
        }
    }

    /// Stretches `image` over the rectangle of this `size` whose upper left is `corner`.
    pub fn image(&mut self, corner: (u32, u32), size: (u32, u32), image: Image) {
        self.patches.push(Patch {
            corner,
            size,
            image,
        });
    }

    /// Writes one line of text. A PNG file shows a question mark for each character outside ASCII.
    pub fn label(&mut self, baseline: (u32, u32), anchor: Anchor, words: &str) {
        self.labels.push(Label {
            baseline,
            anchor,
            words: words.to_owned(),
        });
    }

    /// The picture as an SVG document. The images are embedded PNG files, which keeps it small.
    pub fn to_svg(&self) -> String {
        let mut document = page(self.size, "monospace");
        for patch in &self.patches {
            let data = BASE64_STANDARD.encode(patch.image.to_png());
            let element = svg::node::element::Image::new()
                .set("x", patch.corner.0)
                .set("y", patch.corner.1)
                .set("width", patch.size.0)
                .set("height", patch.size.1)
                .set("preserveAspectRatio", "none")
                .set("image-rendering", "optimizeSpeed")
                .set("style", "image-rendering:pixelated");
            document.append(element.set("href", format!("data:image/png;base64,{data}")));
        }
        for label in &self.labels {
            let (x, y) = label.baseline;
            document.append(text((x.into(), y.into()), label.anchor, &label.words));
        }
        format!("{document}\n")
    }

    /// The picture as a PNG file.
    pub fn to_png(&self) -> Vec<u8> {
        let mut canvas = Image::from_fn(self.size, &|_, _| [0xff; 3]);
        for patch in &self.patches {
            patch.paint(&mut canvas);
        }
        for label in &self.labels {
            label.paint(&mut canvas);
        }
        canvas.to_png()
    }
}

impl Patch {
    fn paint(&self, canvas: &mut Image) {
        let ((left, top), (width, height), image) = (self.corner, self.size, &self.image);
        for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
            let (column, row) = (x * image.width / width, y * image.height / height);
            if let Some(pixel) = canvas.cell((left + x).into(), (top + y).into()) {
                *pixel = image.cells[(row * image.width + column) as usize];
            }
        }
    }
}

impl Label {
    fn paint(&self, canvas: &mut Image) {
        let bitmap = |letter| get_raster(letter, FontWeight::Regular, RasterHeight::Size16);
        let known = |letter| bitmap(letter).or_else(|| bitmap('?'));
        let letters: Vec<_> = self.words.chars().filter_map(known).collect();
        let width: i64 = letters.iter().map(|letter| letter.width() as i64).sum();
        let before = match self.anchor {
            Anchor::Start => 0,
            Anchor::Middle => width / 2,
            Anchor::End => width,
        };
        let mut left = i64::from(self.baseline.0) - before;
        let top = i64::from(self.baseline.1) - ASCENT;
        for letter in letters {
            for (y, row) in (top..).zip(letter.rows()) {
                for (x, ink) in (left..).zip(row) {
                    if let Some(pixel) = canvas.cell(x, y) {
                        *pixel = pixel.map(|light| light.saturating_sub(*ink));
                    }
                }
            }
            left += letter.width() as i64;
        }
    }
}
