//! Reads a cell's leakage and internal energy.

use super::cell::{EDGES, Reader, tight};
use super::group::Group;
use super::header::POWER;
use crate::cells::library::{Energy, LibraryError};
use crate::sort;
use crate::truth::Truth;

type Result<T> = std::result::Result<T, LibraryError>;

impl Reader<'_> {
    /// The leakage in the states that have their own, and in all others. The supplies add up.
    pub(super) fn leakage(&self, cell: &Group<'_>, area: f64) -> Result<(Vec<(Truth, f32)>, f32)> {
        let unit = self.header.units.leakage * self.scaling.leakage;
        let mut supplies = Supplies::default();
        let mut entries = Vec::new();
        for entry in cell.groups("leakage_power") {
            let value = entry.number("value")?;
            let value = value.ok_or_else(|| entry.invalid("it has no value"))? * unit;
            entries.push((
                supplies.index(&entry)?,
                self.condition(&entry)?,
                value as f32,
            ));
        }
        // Many libraries list the ground with 0 in every state. That does not make a state known.
        let mut leaks = [false; 256];
        for &(supply, _, value) in &entries {
            leaks[usize::from(supply)] |= value != 0.0;
        }
        if leaks.contains(&true) {
            entries.retain(|entry| leaks[usize::from(entry.0)]);
        }
        // Within a supply, the first entry that holds counts, and one that always holds comes last.
        sort::by_key(&mut entries, |&(supply, when, _)| (supply, when == !0));
        let total = |holds: &dyn Fn(Truth) -> bool| {
            let by_supply = entries.chunk_by(|a, b| a.0 == b.0);
            let values =
                by_supply.filter_map(|own| Some(own.iter().find(|entry| holds(entry.1))?.2));
            values.reduce(|sum, value| sum + value)
        };
        let conditions = entries
            .iter()
            .map(|entry| entry.1)
            .filter(|&when| when != !0);
        let covered = conditions.fold(0, |any, when| any | when);
        let mut states: Vec<(Truth, f32)> = Vec::new();
        for row in (0..Truth::BITS)
            .map(|row| 1 << row)
            .filter(|row| covered & row != 0)
        {
            let value = total(&|when| when & row != 0).unwrap_or(0.0);
            match states.iter_mut().find(|state| state.1 == value) {
                Some(state) => state.0 |= row,
                None => states.push((row, value)),
            }
        }
        let otherwise = cell
            .amount("cell_leakage_power", unit)?
            .or(total(&|when| when == !0));
        let by_area = self
            .header
            .default_leakage_per_area
            .map(|density| density * area);
        let default = self.header.default_leakage.or(by_area).unwrap_or(0.0);
        Ok((states, otherwise.unwrap_or((default * unit) as f32)))
    }

    /// The `internal_power` of `pin`, in order of supply. `causes` gives each entry's inputs.
    pub(super) fn energies(
        &self,
        pin: &Group<'_>,
        own_load: f32,
        causes: impl Fn(&Group<'_>) -> Vec<usize>,
    ) -> Result<Vec<Energy>> {
        let unit = self.header.units.energy() * self.scaling.energy;
        let mut supplies = Supplies::default();
        let mut energies = Vec::new();
        for entry in pin.groups("internal_power") {
            let (supply, when) = (supplies.index(&entry)?, self.condition(&entry)?);
            let inputs = causes(&entry);
            for (edge, name) in EDGES.into_iter().enumerate() {
                let table = entry.group(&format!("{name}_power"));
                let table = table.or_else(|| entry.group("power"));
                if let Some(table) = table.filter(|_| !inputs.is_empty()) {
                    let table = self.header.table(&table, POWER, unit, own_load)?;
                    energies.extend(inputs.iter().map(|&input| Energy {
                        input,
                        edge,
                        supply,
                        when,
                        table: table.clone(),
                    }));
                }
            }
        }
        sort::by_key(&mut energies, |energy| energy.supply);
        Ok(tight(energies))
    }

    /// The states in which a power entry holds.
    fn condition(&self, entry: &Group<'_>) -> Result<Truth> {
        Ok(self.behaviour.expression(entry, "when")?.unwrap_or(!0))
    }
}

/// Numbers the values of `related_pg_pin`.
#[derive(Default)]
struct Supplies(Vec<Option<String>>);

impl Supplies {
    fn index(&mut self, entry: &Group<'_>) -> Result<u8> {
        let name = entry.text("related_pg_pin");
        let known = self.0.iter().position(|known| *known == name);
        let index = known.unwrap_or_else(|| {
            self.0.push(name);
            self.0.len() - 1
        });
        index
            .try_into()
            .map_err(|_| entry.invalid("the cell has too many supplies"))
    }
}
