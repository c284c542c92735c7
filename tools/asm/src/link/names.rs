//! Symbols from Rust paths.

use std::collections::{HashMap, HashSet};

/// A distinct symbol for each path: its last part, or as many parts as tell it from the others,
/// joined by `_`.
pub(super) fn symbols(paths: &[&str]) -> Vec<String> {
    let parts: Vec<_> = paths.iter().map(|path| parts(path)).collect();
    let mut counts = HashMap::<_, u32>::new();
    for suffix in parts.iter().flat_map(|parts| suffixes(parts)) {
        *counts.entry(suffix).or_default() += 1;
    }
    let mut taken = HashSet::new();
    let shortest = |parts: &Vec<String>| {
        let name = suffixes(parts).find(|suffix| counts[suffix] == 1);
        let name = name.or_else(|| parts.last().cloned()).unwrap_or_default();
        let is_name = name.starts_with(|first: char| !first.is_ascii_digit());
        distinct(if is_name { name } else { format!("_{name}") }, &mut taken)
    };
    parts.iter().map(shortest).collect()
}

/// `name`, or `name_2`, `name_3`… if that is taken.
pub(super) fn distinct(name: String, taken: &mut HashSet<String>) -> String {
    let numbered = (2..).map(|number| format!("{name}_{number}"));
    std::iter::once(name.clone())
        .chain(numbered)
        .find(|candidate| taken.insert(candidate.clone()))
        .expect("the candidates never run out")
}

/// `text` with each run of what an assembler would not accept in a name turned into `_`.
pub(super) fn identifier(text: &str) -> String {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
}

/// The last part of a Rust path.
pub(crate) fn last_part(path: &str) -> &str {
    path.rsplit("::").next().unwrap_or(path)
}

/// The parts of a path. A closure goes by its function's name; generic arguments join the last.
fn parts(path: &str) -> Vec<String> {
    let (path, arguments) = path.split_once('<').unwrap_or((path, ""));
    let mut parts: Vec<_> =
        path.split("::").filter(|part| *part != "{{closure}}").map(identifier).collect();
    if let Some(last) = parts.last_mut().filter(|_| !arguments.is_empty()) {
        *last = identifier(&format!("{last} {}", last_part(arguments)));
    }
    parts
}

fn suffixes(parts: &[String]) -> impl Iterator<Item = String> {
    (0..parts.len()).rev().map(|start| parts[start..].join("_"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_as_short_as_it_can_be() {
        let paths = ["game::cave::step", "game::mine::step", "game::draw<4>", "t::f::{{closure}}"];
        assert_eq!(symbols(&paths), ["cave_step", "mine_step", "draw_4", "f"]);
    }

    #[test]
    fn a_generated_name_never_reads_as_a_number() {
        assert_eq!(symbols(&["3d box", "?"]), ["_3d_box", "_"]);
    }

    #[test]
    fn equal_paths_are_numbered() {
        assert_eq!(symbols(&["t::f::{{closure}}", "t::f::{{closure}}"]), ["f", "f_2"]);
    }
}
