//! The bits of the 8255 PPI's ports, as the CPC wires them.

/// In port B: the CRTC's VSYNC is active.
pub const VSYNC: u8 = 0x01;
/// In port B: the three links that name the maker, all open for Amstrad.
pub const MADE_BY_AMSTRAD: u8 = 0x0E;
/// In port B: the link that asks the firmware for 50 Hz, not 60.
pub const FIFTY_HERTZ: u8 = 0x10;
/// In port B: the printer is busy, or there is none.
pub const PRINTER_BUSY: u8 = 0x40;
/// In port B: the level from the tape.
pub const TAPE_IN: u8 = 0x80;

/// In port C: the keyboard line that is scanned.
pub const KEYBOARD_LINE: u8 = 0x0F;
/// In port C: the tape runs.
pub const TAPE_MOTOR: u8 = 0x10;
/// In port C: the level that is recorded.
pub const TAPE_OUT: u8 = 0x20;
/// To port C: the PSG ignores port A.
pub const PSG_IDLE: u8 = 0x00;
/// To port C: the PSG puts its selected register on port A.
pub const PSG_READ: u8 = 0x40;
/// To port C: the PSG takes port A into its selected register.
pub const PSG_WRITE: u8 = 0x80;
/// To port C: the PSG takes port A as a register number.
pub const PSG_SELECT: u8 = 0xC0;

/// In a control word: it sets the directions. Without this bit it sets or clears one of port C.
pub const SET_DIRECTIONS: u8 = 0x80;
/// With [`SET_DIRECTIONS`]: port A is an input.
pub const A_INPUT: u8 = 0x10;
/// With [`SET_DIRECTIONS`]: the high half of port C is an input.
pub const C_HIGH_INPUT: u8 = 0x08;
/// With [`SET_DIRECTIONS`]: port B is an input.
pub const B_INPUT: u8 = 0x02;
/// With [`SET_DIRECTIONS`]: the low half of port C is an input.
pub const C_LOW_INPUT: u8 = 0x01;
/// The usual control word: port A drives the PSG.
pub const PORT_A_OUT: u8 = SET_DIRECTIONS | B_INPUT;
/// The control word for a key scan: port A reads the PSG.
pub const PORT_A_IN: u8 = PORT_A_OUT | A_INPUT;
