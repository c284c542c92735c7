//! The graphics VDU, at &BBBA. X is in DE and Y in HL, on a screen of 640 by 400.

use crate::external;

external! {
    /// Resets the inks, origin, window and indirections.
    pub const GRA_INITIALISE at 0xBBBA { clobbers: A | BC | DE | HL }
    /// Restores the indirections.
    pub const GRA_RESET at 0xBBBD { clobbers: A | BC | DE | HL }
    /// Moves to a point.
    pub const GRA_MOVE_ABSOLUTE at 0xBBC0 { takes: DE | HL, clobbers: A | BC | DE | HL }
    /// Moves by an offset.
    pub const GRA_MOVE_RELATIVE at 0xBBC3 { takes: DE | HL, clobbers: A | BC | DE | HL }
    /// Gives the current point.
    pub const GRA_ASK_CURSOR at 0xBBC6 { returns: DE | HL, clobbers: A }
    /// Sets the origin and moves to it.
    pub const GRA_SET_ORIGIN at 0xBBC9 { takes: DE | HL, clobbers: A | BC | DE | HL }
    /// Gives the origin.
    pub const GRA_GET_ORIGIN at 0xBBCC { returns: DE | HL, keeps: F }
    /// Sets the window's left and right edges.
    pub const GRA_WIN_WIDTH at 0xBBCF { takes: DE | HL, clobbers: A | BC | DE | HL }
    /// Sets the window's top and bottom edges.
    pub const GRA_WIN_HEIGHT at 0xBBD2 { takes: DE | HL, clobbers: A | BC | DE | HL }
    /// Gives the left edge in DE and the right in HL.
    pub const GRA_GET_W_WIDTH at 0xBBD5 { returns: DE | HL, clobbers: A }
    /// Gives the top edge in DE and the bottom in HL.
    pub const GRA_GET_W_HEIGHT at 0xBBD8 { returns: DE | HL, clobbers: A }
    /// Clears the window and moves to the origin.
    pub const GRA_CLEAR_WINDOW at 0xBBDB { clobbers: A | BC | DE | HL }
    /// Sets the ink to draw in.
    pub const GRA_SET_PEN at 0xBBDE { takes: A, clobbers: A }
    /// Gives the ink to draw in.
    pub const GRA_GET_PEN at 0xBBE1 { returns: A }
    /// Sets the background ink.
    pub const GRA_SET_PAPER at 0xBBE4 { takes: A, clobbers: A }
    /// Gives the background ink.
    pub const GRA_GET_PAPER at 0xBBE7 { returns: A }
    /// Plots a point.
    pub const GRA_PLOT_ABSOLUTE at 0xBBEA { takes: DE | HL, clobbers: A | BC | DE | HL }
    /// Plots at an offset.
    pub const GRA_PLOT_RELATIVE at 0xBBED { takes: DE | HL, clobbers: A | BC | DE | HL }
    /// Gives the ink at a point.
    pub const GRA_TEST_ABSOLUTE at 0xBBF0 { takes: DE | HL, returns: A, clobbers: BC | DE | HL }
    /// Gives the ink at an offset.
    pub const GRA_TEST_RELATIVE at 0xBBF3 { takes: DE | HL, returns: A, clobbers: BC | DE | HL }
    /// Draws a line to a point.
    pub const GRA_LINE_ABSOLUTE at 0xBBF6 { takes: DE | HL, clobbers: A | BC | DE | HL }
    /// Draws a line by an offset.
    pub const GRA_LINE_RELATIVE at 0xBBF9 { takes: DE | HL, clobbers: A | BC | DE | HL }
    /// Draws a character with its top left at the current point.
    pub const GRA_WR_CHAR at 0xBBFC { takes: A, clobbers: A | BC | DE | HL }
}

external! {
    /// Indirection: plots a point.
    pub const GRA_PLOT at 0xBDDC { takes: DE | HL, clobbers: A | BC | DE | HL }
    /// Indirection: tests a point.
    pub const GRA_TEST at 0xBDDF { takes: DE | HL, returns: A, clobbers: BC | DE | HL }
    /// Indirection: draws a line.
    pub const GRA_LINE at 0xBDE2 { takes: DE | HL, clobbers: A | BC | DE | HL }
}
