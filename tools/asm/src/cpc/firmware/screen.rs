//! The screen pack, at &BBFF. An encoded ink is a screen byte with every pixel in that ink.

use crate::external;

external! {
    /// Resets everything, and clears the screen at &C000 in mode 1.
    pub const SCR_INITIALISE at 0xBBFF { clobbers: A | BC | DE | HL }
    /// Restores the indirections, inks, flashing and write mode.
    pub const SCR_RESET at 0xBC02 { clobbers: A | BC | DE | HL }
    /// Sets the offset of the screen's first byte.
    pub const SCR_SET_OFFSET at 0xBC05 { takes: HL, clobbers: A | HL }
    /// Sets the high byte of the screen's address.
    pub const SCR_SET_BASE at 0xBC08 { takes: A, clobbers: A | HL }
    /// Gives the base and the offset.
    pub const SCR_GET_LOCATION at 0xBC0B { returns: A | HL }
    /// Sets the mode, clears the screen and resets the windows.
    pub const SCR_SET_MODE at 0xBC0E { takes: A, clobbers: A | BC | DE | HL }
    /// Gives the mode, and the flags of comparing it with 1.
    pub const SCR_GET_MODE at 0xBC11 { returns: A | Carry | Zero }
    /// Clears the screen to ink 0.
    pub const SCR_CLEAR at 0xBC14 { clobbers: A | BC | DE | HL }
    /// Gives the last column in B and the last row in C.
    pub const SCR_CHAR_LIMITS at 0xBC17 { returns: BC, clobbers: A }
    /// Gives the address of column H and row L, and a character's width in bytes.
    pub const SCR_CHAR_POSITION at 0xBC1A { takes: HL, returns: B | HL, clobbers: A }
    /// Gives the address of pixel DE, HL, its mask in C, and one less than a byte's pixels in B.
    pub const SCR_DOT_POSITION at 0xBC1D { takes: DE | HL, returns: BC | HL, clobbers: A | DE }
    /// Steps an address right.
    pub const SCR_NEXT_BYTE at 0xBC20 { takes: HL, returns: HL, clobbers: A }
    /// Steps an address left.
    pub const SCR_PREV_BYTE at 0xBC23 { takes: HL, returns: HL, clobbers: A }
    /// Steps an address down.
    pub const SCR_NEXT_LINE at 0xBC26 { takes: HL, returns: HL, clobbers: A }
    /// Steps an address up.
    pub const SCR_PREV_LINE at 0xBC29 { takes: HL, returns: HL, clobbers: A }
    /// Encodes an ink.
    pub const SCR_INK_ENCODE at 0xBC2C { takes: A, returns: A }
    /// Gives the ink of a byte's leftmost pixel.
    pub const SCR_INK_DECODE at 0xBC2F { takes: A, returns: A }
    /// Makes ink A flash between colours B and C.
    pub const SCR_SET_INK at 0xBC32 { takes: A | BC, clobbers: A | BC | DE | HL }
    /// Gives the colours of ink A.
    pub const SCR_GET_INK at 0xBC35 { takes: A, returns: BC, clobbers: A | DE | HL }
    /// Makes the border flash between colours B and C.
    pub const SCR_SET_BORDER at 0xBC38 { takes: BC, clobbers: A | BC | DE | HL }
    /// Gives the colours of the border.
    pub const SCR_GET_BORDER at 0xBC3B { returns: BC, clobbers: A | DE | HL }
    /// Shows first colours for H frames and second colours for L.
    pub const SCR_SET_FLASHING at 0xBC3E { takes: HL, clobbers: A | HL }
    /// Gives those periods.
    pub const SCR_GET_FLASHING at 0xBC41 { returns: HL, clobbers: A }
    /// Fills columns H to D and rows L to E with encoded ink A.
    pub const SCR_FILL_BOX at 0xBC44 { takes: A | DE | HL, clobbers: A | BC | DE | HL }
    /// Fills D bytes by E lines at HL with C.
    pub const SCR_FLOOD_BOX at 0xBC47 { takes: C | DE | HL, clobbers: A | BC | DE | HL }
    /// Swaps encoded inks B and C in the character at column H and row L.
    pub const SCR_CHAR_INVERT at 0xBC4A { takes: BC | HL, clobbers: A | BC | DE | HL }
    /// Rolls the screen up, or down if B is 0, and fills the new row with A.
    pub const SCR_HW_ROLL at 0xBC4D { takes: A | B, clobbers: A | BC | DE | HL }
    /// Rolls columns H to D and rows L to E likewise.
    pub const SCR_SW_ROLL at 0xBC50 { takes: A | B | DE | HL, clobbers: A | BC | DE | HL }
    /// Expands the glyph at HL to pixel masks at DE.
    pub const SCR_UNPACK at 0xBC53 { takes: DE | HL, clobbers: A | BC | DE | HL }
    /// Makes a glyph at DE of the pixels in encoded ink A at column H and row L.
    pub const SCR_REPACK at 0xBC56 { takes: A | DE | HL, clobbers: A | BC | DE | HL }
    /// Sets the graphics write mode: force, XOR, AND or OR.
    pub const SCR_ACCESS at 0xBC59 { takes: A, clobbers: A | BC | DE | HL }
    /// Sets the pixels of mask C at HL to encoded ink B.
    pub const SCR_PIXELS at 0xBC5C { takes: BC | HL, clobbers: A }
    /// Draws from X = DE to BC at Y = HL in encoded ink A.
    pub const SCR_HORIZONTAL at 0xBC5F { takes: A | BC | DE | HL, clobbers: A | BC | DE | HL }
    /// Draws from Y = HL to BC at X = DE in encoded ink A.
    pub const SCR_VERTICAL at 0xBC62 { takes: A | BC | DE | HL, clobbers: A | BC | DE | HL }
}

external! {
    /// Indirection: gives the ink of the pixel of mask C at HL.
    pub const SCR_READ at 0xBDE5 { takes: C | HL, returns: A }
    /// Indirection: [`SCR_PIXELS`] in the write mode.
    pub const SCR_WRITE at 0xBDE8 { takes: BC | HL, clobbers: A }
    /// Indirection: clears the screen.
    pub const SCR_MODE_CLEAR at 0xBDEB { clobbers: A | BC | DE | HL }
}
