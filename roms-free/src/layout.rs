//! Where each routine and variable lies.
//!
//! A snapshot holds no ROMs, but its jumpblock, events and stack point into them. So the files in
//! `layout` give each item's address, size and name, and the build fails if one would move. An item
//! that has to grow is given a new line: only a snapshot taken inside it is then lost.

use cpc464_asm::prelude::*;

pub const LOWER: &str = include_str!("../layout/lower.txt");
pub const BASIC: &str = include_str!("../layout/basic.txt");
pub const DISC: &str = include_str!("../layout/disc.txt");

/// A linker that pins each item that `layout` lists.
pub fn linker(layout: &str) -> Linker {
    items(layout).fold(Linker::new(), |linker, (at, size, name)| linker.pin(name, at, size))
}

/// Every address at which code elsewhere may enter the firmware's two ROMs: the restarts, BASIC's
/// entry, and the start of each routine, since a program can learn those from the jumpblock.
pub fn entrances() -> impl Iterator<Item = Addr> {
    let fixed = (0..crate::signature::SIGNATURE_AT).chain([crate::common::ROM_ENTRY]).map(Addr);
    fixed.chain(items(LOWER).chain(items(BASIC)).map(|(address, ..)| address))
}

fn items(layout: &str) -> impl Iterator<Item = (Addr, u16, &str)> {
    layout.lines().map(|line| parse(line).expect("a line is an address, a size and a name"))
}

fn parse(line: &str) -> Option<(Addr, u16, &str)> {
    let [address, size, name] = line.split(' ').collect::<Vec<_>>()[..] else { return None };
    Some((Addr(u16::from_str_radix(address, 16).ok()?), size.parse().ok()?, name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_item_is_listed() -> Result<(), BuildError> {
        let roms = crate::build()?;
        for (layout, rom) in [(LOWER, roms.lower), (BASIC, roms.upper), (DISC, roms.disc)] {
            let missing: Vec<_> = (rom.symbols().filter(|symbol| symbol.is_item()))
                .map(|item| format!("{:04X} {} {}", item.address.0, item.size, item.name))
                .filter(|line| !layout.lines().any(|listed| listed == line))
                .collect();
            assert!(missing.is_empty(), "add these to the layout:\n{}", missing.join("\n"));
        }
        Ok(())
    }
}
