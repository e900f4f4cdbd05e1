//! Reads what criterion measured.

use std::{collections::BTreeMap, error::Error, fs, path::Path};

use serde_json::Value;

/// The median of each benchmark, by group and name: GB/s if it has a size, and otherwise ns.
pub(crate) struct Results(pub(crate) BTreeMap<String, BTreeMap<String, f64>>);

impl Results {
    pub(crate) fn read(folder: &Path) -> Result<Self, Box<dyn Error>> {
        let mut groups: BTreeMap<String, BTreeMap<String, f64>> = BTreeMap::new();
        let entries =
            fs::read_dir(folder).map_err(|error| format!("{}: {error}", folder.display()))?;
        for group in entries {
            for benchmark in fs::read_dir(group?.path())? {
                let latest = benchmark?.path().join("new");
                let json = |name: &str| -> Result<Value, Box<dyn Error>> {
                    Ok(serde_json::from_slice(&fs::read(latest.join(name))?)?)
                };
                let (about, estimates) = (json("benchmark.json")?, json("estimates.json")?);
                let text = |field: &str| about[field].as_str().map(String::from).ok_or("no name");
                let nanoseconds = estimates["median"]["point_estimate"]
                    .as_f64()
                    .ok_or("no median")?;
                let bytes = about["throughput"]["BytesDecimal"].as_f64();
                let figure = bytes.map_or(nanoseconds, |bytes| bytes / nanoseconds);
                groups
                    .entry(text("group_id")?)
                    .or_default()
                    .insert(text("function_id")?, figure);
            }
        }
        Ok(Self(groups))
    }

    pub(crate) fn get(&self, group: &str, name: &str) -> Option<f64> {
        self.0.get(group)?.get(name).copied()
    }
}
