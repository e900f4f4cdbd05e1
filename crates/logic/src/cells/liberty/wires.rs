//! Reads a file's wire-load models, and which of them holds.

use super::group::Group;
use super::header::{Header, TIMING};
use super::tree::text_of;
use super::units;
use crate::cells::library::LibraryError;
use crate::cells::wires::{Curve, GroupName, Shape, WireLoad, Wires};
use crate::sort;

type Result<T> = std::result::Result<T, LibraryError>;

const MODELS: [&str; 2] = ["wire_load", "wire_load_table"];
const SELECTION: &str = "wire_load_selection";
/// Real selections have about ten.
const MAX_RANGES: usize = 256;

/// The model called `wanted`, or else those that the library itself chooses. `None` if it has none.
pub(super) fn read(
    library: &Group<'_>,
    header: &Header<'_>,
    wanted: Option<&str>,
) -> Result<Option<Wires>> {
    let reader = Reader { library, header };
    let only = match wanted {
        Some(name) => library.named(name, &MODELS),
        // As in synthesis tools, the selection by area comes before the default.
        None => match selection(library)? {
            Some(selection) => return reader.by_area(&selection).map(Some),
            None => library.referred("default_wire_load", &MODELS)?,
        },
    };
    only.map(|model| Ok(reader.model(&model)?.into()))
        .transpose()
}

/// The default `wire_load_selection`, or the only one.
fn selection<'a>(library: &Group<'a>) -> Result<Option<Group<'a>>> {
    let default = library.referred("default_wire_load_selection", &[SELECTION])?;
    let mut all = library.groups(SELECTION);
    match (default, all.next(), all.next()) {
        (Some(_), ..) => Ok(default),
        (None, only, None) => Ok(only),
        _ if library.text("default_wire_load").is_some() => Ok(None),
        _ => Err(library.invalid(format!(
            "it has several {SELECTION} groups, and no default_wire_load_selection"
        ))),
    }
}

struct Reader<'r, 'a> {
    library: &'r Group<'a>,
    header: &'r Header<'a>,
}

impl Reader<'_, '_> {
    fn by_area(&self, selection: &Group<'_>) -> Result<Wires> {
        let (mut names, mut models, mut ranges) = (Vec::new(), Vec::new(), Vec::new());
        for row in selection.attributes("wire_load_from_area").map(text_of) {
            let fields: Vec<_> = row.splitn(3, ',').map(str::trim).collect();
            let area = |field: &str| field.parse::<f64>().ok().filter(|area| *area >= 0.0);
            let parsed = match fields[..] {
                [from, to, name] => area(to).and(area(from)).zip(Some(name)),
                _ => None,
            };
            let malformed = || selection.invalid("wire_load_from_area needs two areas and a name");
            let (from, name) = parsed.ok_or_else(malformed)?;
            if ranges.len() == MAX_RANGES {
                return Err(selection.invalid(format!("it has more than {MAX_RANGES} ranges")));
            }
            let known = names.iter().position(|known| known == name);
            ranges.push((from, known.unwrap_or(names.len())));
            if known.is_none() {
                let undefined = || selection.invalid(format!("its model {name:?} is not defined"));
                let model = self.library.named(name, &MODELS).ok_or_else(undefined)?;
                models.push(self.model(&model)?);
                names.push(name.to_owned());
            }
        }
        if ranges.is_empty() {
            return Err(selection.invalid("it has no wire_load_from_area"));
        }
        sort::by(&mut ranges, |a, b| a.0.total_cmp(&b.0));
        Ok(Wires { models, ranges })
    }

    fn model(&self, model: &Group<'_>) -> Result<WireLoad> {
        let Self { library, header } = self;
        let scale = |quantity| header.conditions.scale(library, quantity);
        let load_unit = || Ok(header.units.load * scale("wire_cap")?);
        let resistance_unit = || Ok(units::resistance(library)? * scale("wire_res")?);
        let degradation = |edge: &str| {
            let table = library.group(&format!("{edge}_transition_degradation"));
            let read = |table| header.table(&table, TIMING, header.units.time, 0.0);
            table.map(read).transpose()
        };
        Ok(WireLoad {
            name: Some(GroupName {
                library: library.name(),
                group: model.name(),
            }),
            capacitance: self.curve(model, "capacitance", &load_unit)?,
            resistance: self.curve(model, "resistance", &resistance_unit)?,
            shape: self.shape()?,
            degradation: [degradation("fall")?, degradation("rise")?],
        })
    }

    /// A `wire_load_table` lists the `quantity` by fan-out. A `wire_load` lists lengths, and gives the
    /// quantity per length.
    fn curve(
        &self,
        model: &Group<'_>,
        quantity: &str,
        unit: &dyn Fn() -> Result<f64>,
    ) -> Result<Curve> {
        let mut points = points(model, &format!("fanout_{quantity}"))?;
        let mut per_amount = 1.0;
        if points.is_empty() {
            points = self::points(model, "fanout_length")?;
            per_amount = match model.quantity(quantity)? {
                None => (self.library).quantity(&format!("default_wire_load_{quantity}"))?,
                own => own,
            }
            .unwrap_or(0.0);
        }
        if per_amount == 0.0 || points.is_empty() {
            return Ok(Curve::default());
        }
        let slope = match model.is("wire_load_table") {
            true => extend(&mut points),
            false => model.amount("slope", 1.0)?.unwrap_or(0.0),
        };
        if slope == 0.0 && points.iter().all(|point| point.1 == 0.0) {
            return Ok(Curve::default());
        }
        Ok(Curve {
            points,
            slope,
            scale: (per_amount * unit()?) as f32,
        })
    }

    fn shape(&self) -> Result<Shape> {
        let Some(conditions) = self.header.conditions.group else {
            return Ok(Shape::default());
        };
        match conditions.text("tree_type").as_deref() {
            None | Some("balanced_tree") => Ok(Shape::Balanced),
            Some("worst_case_tree") => Ok(Shape::WorstCase),
            Some("best_case_tree") => Ok(Shape::BestCase),
            Some(other) => Err(conditions.invalid(format!("tree_type {other:?} is not known"))),
        }
    }
}

/// The pairs in each `attribute`, by increasing fan-out.
fn points(model: &Group<'_>, attribute: &str) -> Result<Vec<(f32, f32)>> {
    let mut points = Vec::new();
    for pair in model.attributes(attribute) {
        match model.numbers_in(pair)?[..] {
            [fanout, amount, ..] if amount >= 0.0 => points.push((fanout as f32, amount as f32)),
            _ => return Err(model.invalid(format!("{attribute} needs a fan-out and an amount"))),
        }
    }
    sort::by(&mut points, |a, b| a.0.total_cmp(&b.0));
    points.dedup();
    match points.is_sorted_by(|a, b| a.0 < b.0) {
        true => Ok(points),
        false => Err(model.invalid(format!("{attribute} has two amounts for one fan-out"))),
    }
}

/// A table has no slope. Starts it at no wire for no pins, and returns the slope of its last segment.
fn extend(points: &mut Vec<(f32, f32)>) -> f32 {
    if points[0].0 >= 1.0 {
        points.insert(0, (0.0, 0.0));
    }
    match points[..] {
        [.., (x0, y0), (x1, y1)] => ((y1 - y0) / (x1 - x0).max(1.0)).max(0.0),
        _ => 0.0,
    }
}
