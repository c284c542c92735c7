//! Keeping routines and variables where released ROMs had them.
//!
//! A snapshot holds no ROMs, but its jumpblock, events and stack point into them. So the files in
//! `layout` give each released item's address, size and name, and the build fails if one would
//! move. To change an item's size, delete its line: only a snapshot taken inside it is then lost.

use cpc464_asm::prelude::*;

/// A linker that pins each item that `layout` lists.
pub fn linker(layout: &str) -> Linker {
    layout.lines().fold(Linker::new(), |linker, line| {
        let (address, size, name) = parse(line).expect("a line is an address, a size and a name");
        linker.pin(name, address, size)
    })
}

fn parse(line: &str) -> Option<(Addr, u16, &str)> {
    let [address, size, name] = line.split(' ').collect::<Vec<_>>()[..] else { return None };
    Some((Addr(u16::from_str_radix(address, 16).ok()?), size.parse().ok()?, name))
}
