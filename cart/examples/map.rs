//! Prints the game's memory map: `cargo run -p antidote --example map`.

fn main() -> Result<(), cpc464_asm::BuildError> {
    print!("{}", antidote::link()?.map());
    Ok(())
}
