//! The folders of the crate form layers, so that no import cycle can grow between them.

use std::fs;
use std::path::Path;

/// Each may use only those before it.
const LAYERS: [&str; 12] = [
    "choices",
    "protocol",
    "template",
    "wrapper",
    "parts",
    "spec",
    "schedule",
    "protection",
    "recipe",
    "round",
    "measure",
    "cores",
];

fn source(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) => entries
            .map(|entry| source(&entry.unwrap().path()))
            .collect(),
        Err(_) => fs::read_to_string(path).unwrap(),
    }
}

#[test]
fn each_folder_uses_only_those_above_it() {
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("src")).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        let Some(level) = LAYERS.iter().position(|&layer| layer == name) else {
            assert_eq!(name, "lib", "add the new folder to LAYERS");
            continue;
        };
        for line in source(&path)
            .lines()
            .filter(|line| !line.trim().starts_with("//"))
        {
            for used in line.split("crate::").skip(1) {
                let allowed = LAYERS[..=level].iter().any(|layer| used.starts_with(layer));
                assert!(allowed, "{name} has: {line}");
            }
        }
    }
}
