//! The game's four layers import one way.

use std::fs;
use std::path::{Path, PathBuf};

const LAYERS: [&str; 4] = ["engine", "level", "rules", "screens"];

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

#[test]
fn no_layer_names_one_above_it() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../cart/src");
    for (height, layer) in LAYERS.iter().enumerate() {
        for file in sources(&root.join(layer)) {
            let text = fs::read_to_string(&file).unwrap();
            for path in text.split("crate::").skip(1) {
                let allowed = LAYERS[..=height].iter().any(|lower| path.starts_with(lower));
                assert!(allowed, "{} uses crate::{}", file.display(), path.lines().next().unwrap());
            }
            // A path could also climb out of its layer.
            let depth = file.strip_prefix(&root).unwrap().iter().count();
            let climb = "super::".repeat(depth - usize::from(file.ends_with("mod.rs")));
            let code = text.split("#[cfg(test)]").next().unwrap();
            assert!(!code.contains(&climb), "{} uses {climb}", file.display());
        }
    }
}
