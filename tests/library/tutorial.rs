//! The docs print the examples that CI builds and tests.

#[test]
fn the_tutorial_holds_the_whole_example_in_under_80_lines() {
    let example = include_str!("../examples/ghost.rs");
    assert!(include_str!("../../docs/tutorial.md").contains(example));
    assert!(example.lines().count() < 80);
}

#[test]
fn lamplighter_is_under_300_lines_and_its_page_quotes_it() {
    let game = include_str!("../examples/lamplighter/game.rs");
    assert!(
        game.lines().chain(include_str!("../examples/lamplighter/main.rs").lines()).count() < 300
    );
    let source: Vec<_> = game.lines().map(str::trim).collect();
    for block in include_str!("../../docs/lamplighter.md").split("```rust").skip(1) {
        let quoted: Vec<_> = block.lines().skip(1).take_while(|line| *line != "```").collect();
        assert!(source.windows(quoted.len()).any(|lines| lines == quoted), "{quoted:#?}");
    }
}
