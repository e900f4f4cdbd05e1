//! Charts and pictures put things where their coordinates say.

use std::io::Cursor;

use hadamix_workbench::picture::{Anchor, Axis, Chart, Image, Picture};

/// The number that follows `name=` in the first element called `tag`.
fn attribute(svg: &str, tag: &str, name: &str) -> f64 {
    let element = svg.split_once(&format!("<{tag} ")).unwrap().1;
    let value = element.split_once(&format!("{name}=\"")).unwrap().1;
    value.split('"').next().unwrap().parse().unwrap()
}

fn chart(caption: &str) -> Chart {
    let axis = || Axis::numbers("", 10.0..20.0, |value| value.to_string());
    Chart::new((400, 300), caption, axis(), axis())
}

#[test]
fn larger_values_lie_to_the_right_and_higher_up() {
    let place = |point| {
        let mut chart = chart("");
        chart.dot(point, [0; 3], true);
        ["cx", "cy"].map(|name| attribute(&chart.to_svg(), "circle", name))
    };
    let [[left, bottom], middle, [right, top]] = [10.0, 15.0, 20.0].map(|v| place((v, v)));
    assert!(0.0 < left && left < right && right < 400.0);
    assert!(0.0 < top && top < bottom && bottom < 300.0);
    assert_eq!(middle, [(left + right) / 2.0, (top + bottom) / 2.0]);
}

#[test]
fn a_name_stays_text() {
    let mut chart = chart("<script>&");
    chart.explain([0; 3], "</text>");
    let svg = Chart::grid_to_svg("<a>", &[vec![chart]]);
    for escaped in ["&lt;script&gt;&amp;", "&lt;/text&gt;", "&lt;a&gt;"] {
        assert!(svg.contains(escaped), "{svg}");
    }
}

#[test]
fn a_png_has_its_cells_and_its_text_and_cuts_off_the_rest() {
    let mut picture = Picture::new((40, 30));
    let cells = Image::from_fn((2, 1), &|x, _| [x as u8, 7, 9]);
    picture.image((20, 20), (30, 30), cells);
    picture.label((20, 14), Anchor::End, "too long to fit, é");
    let mut reader = png::Decoder::new(Cursor::new(picture.to_png()))
        .read_info()
        .unwrap();
    let mut bytes = vec![0; 40 * 30 * 3];
    reader.next_frame(&mut bytes).unwrap();
    let pixel = |x: usize, y: usize| bytes.as_chunks::<3>().0[40 * y + x];
    assert_eq!(
        [pixel(19, 20), pixel(34, 20), pixel(35, 29)],
        [[255; 3], [0, 7, 9], [1, 7, 9]]
    );
    let has_ink = |x| (0..20).any(|y| pixel(x, y)[0] < 128);
    assert!((0..20).any(has_ink) && !(20..40).any(has_ink));
}
