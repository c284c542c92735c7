//! The machine pack, at &BD13.

use crate::external;

external! {
    /// Quiets the system, calls the loader at HL, and starts what that gives in HL with carry.
    pub const MC_BOOT_PROGRAM at 0xBD13 { takes: HL, never_returns }
    /// Resets the firmware and enters HL in ROM C.
    pub const MC_START_PROGRAM at 0xBD16 { takes: C | HL, never_returns }
    /// Waits until VSYNC is active.
    pub const MC_WAIT_FLYBACK at 0xBD19 { keeps: F }
    /// Sets the hardware's mode only.
    pub const MC_SET_MODE at 0xBD1C { takes: A, clobbers: A }
    /// Sets the hardware's screen base and offset only.
    pub const MC_SCREEN_OFFSET at 0xBD1F { takes: A | HL, clobbers: A }
    /// Sets the border to the hardware colour at DE, and every ink to the next.
    pub const MC_CLEAR_INKS at 0xBD22 { takes: DE, clobbers: A }
    /// Sets the border and 16 inks to the hardware colours at DE.
    pub const MC_SET_INKS at 0xBD25 { takes: DE, clobbers: A }
    /// Restores the printer's indirection.
    pub const MC_RESET_PRINTER at 0xBD28 { clobbers: A | BC | DE | HL }
    /// Prints a character, or gives no carry if the printer stays busy.
    pub const MC_PRINT_CHAR at 0xBD2B { takes: A, returns: Carry, clobbers: A }
    /// Gives carry if the printer is busy.
    pub const MC_BUSY_PRINTER at 0xBD2E { returns: Carry }
    /// Prints a character at once.
    pub const MC_SEND_PRINTER at 0xBD31 { takes: A, returns: Carry, clobbers: A }
    /// Writes C to register A of the sound chip.
    pub const MC_SOUND_REGISTER at 0xBD34 { takes: A | C, clobbers: A | BC }
    /// Restores the main jumpblock.
    pub const JUMP_RESTORE at 0xBD37 { clobbers: A | BC | DE | HL }
}

external! {
    /// Indirection: does the work of [`MC_PRINT_CHAR`].
    pub const MC_WAIT_PRINTER at 0xBDF1 { takes: A, returns: Carry, clobbers: A | BC }
}
