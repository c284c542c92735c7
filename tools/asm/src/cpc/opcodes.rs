//! The first bytes of instructions, for code that a program writes while it runs.

/// `jp nn`
pub const JP: u8 = 0xC3;
/// `call nn`
pub const CALL: u8 = 0xCD;
/// `ret`
pub const RET: u8 = 0xC9;

/// `rst restart`
///
/// # Panics
/// If `restart` is not one of &00, &08 … &38.
pub const fn rst(restart: u8) -> u8 {
    assert!(restart & !0x38 == 0, "`rst` reaches only &00, &08 … &38");
    0xC7 | restart
}
