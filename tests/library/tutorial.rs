//! The tutorial prints the example that CI builds and tests.

#[test]
fn the_tutorial_holds_the_whole_example_in_under_80_lines() {
    let example = include_str!("../examples/ghost.rs");
    assert!(include_str!("../../docs/tutorial.md").contains(example));
    assert!(example.lines().count() < 80);
}
