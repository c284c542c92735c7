//! The text VDU, at &BB4E. Logical positions count from 1 in the window, physical ones from 0.

use crate::external;

external! {
    /// Resets every stream, the user's characters and the control codes.
    pub const TXT_INITIALISE at 0xBB4E { clobbers: A | BC | DE | HL }
    /// Restores the indirections and the control codes.
    pub const TXT_RESET at 0xBB51 { clobbers: A | BC | DE | HL }
    /// Lets the stream print.
    pub const TXT_VDU_ENABLE at 0xBB54 { clobbers: A }
    /// Stops the stream printing.
    pub const TXT_VDU_DISABLE at 0xBB57 { clobbers: A }
    /// Prints a character or obeys a control code.
    pub const TXT_OUTPUT at 0xBB5A { takes: A, keeps: F }
    /// Prints a character, even a control code.
    pub const TXT_WR_CHAR at 0xBB5D { takes: A, clobbers: A | BC | DE | HL }
    /// Gives carry and the character at the cursor, or 0 if it is none.
    pub const TXT_RD_CHAR at 0xBB60 { returns: A | Carry }
    /// Prints at the graphics cursor from now on, unless A is 0.
    pub const TXT_SET_GRAPHIC at 0xBB63 { takes: A, clobbers: A }
    /// Sets the window to physical columns H and D and rows L and E.
    pub const TXT_WIN_ENABLE at 0xBB66 { takes: DE | HL, clobbers: A | BC | DE | HL }
    /// Gives the window, and carry unless it is the whole screen.
    pub const TXT_GET_WINDOW at 0xBB69 { returns: DE | HL | Carry, clobbers: A }
    /// Clears the window and homes the cursor.
    pub const TXT_CLEAR_WINDOW at 0xBB6C { clobbers: A | BC | DE | HL }
    /// Moves the cursor to logical column A.
    pub const TXT_SET_COLUMN at 0xBB6F { takes: A, clobbers: A | HL }
    /// Moves the cursor to logical row A.
    pub const TXT_SET_ROW at 0xBB72 { takes: A, clobbers: A | HL }
    /// Moves the cursor to logical column H and row L.
    pub const TXT_SET_CURSOR at 0xBB75 { takes: HL, clobbers: A | HL }
    /// Gives the cursor, and in A a count of rolls.
    pub const TXT_GET_CURSOR at 0xBB78 { returns: A | HL }
    /// The user allows the cursor to show.
    pub const TXT_CUR_ENABLE at 0xBB7B { clobbers: A }
    /// The user hides the cursor.
    pub const TXT_CUR_DISABLE at 0xBB7E { clobbers: A }
    /// The system allows the cursor to show.
    pub const TXT_CUR_ON at 0xBB81 { keeps: F }
    /// The system hides the cursor.
    pub const TXT_CUR_OFF at 0xBB84 { keeps: F }
    /// Gives where HL would print. No carry means a roll: up if B is &FF, down if 0.
    pub const TXT_VALIDATE at 0xBB87 { takes: HL, returns: HL | Carry, may_return: B, clobbers: A }
    /// Draws a cursor blob.
    pub const TXT_PLACE_CURSOR at 0xBB8A { clobbers: A }
    /// Removes that blob.
    pub const TXT_REMOVE_CURSOR at 0xBB8D { clobbers: A }
    /// Sets the ink of characters.
    pub const TXT_SET_PEN at 0xBB90 { takes: A, clobbers: A | HL }
    /// Gives the ink of characters.
    pub const TXT_GET_PEN at 0xBB93 { returns: A }
    /// Sets the ink behind characters.
    pub const TXT_SET_PAPER at 0xBB96 { takes: A, clobbers: A | HL }
    /// Gives the ink behind characters.
    pub const TXT_GET_PAPER at 0xBB99 { returns: A }
    /// Swaps pen and paper.
    pub const TXT_INVERSE at 0xBB9C { clobbers: A | HL }
    /// Leaves the background of characters alone, unless A is 0.
    pub const TXT_SET_BACK at 0xBB9F { takes: A, clobbers: A | HL }
    /// Gives 0 if the background is written.
    pub const TXT_GET_BACK at 0xBBA2 { returns: A, clobbers: DE | HL }
    /// Gives the address of a character's glyph, and carry if it is the user's.
    pub const TXT_GET_MATRIX at 0xBBA5 { takes: A, returns: HL | Carry, clobbers: A }
    /// Copies the glyph at HL to character A, if that is the user's.
    pub const TXT_SET_MATRIX at 0xBBA8 { takes: A | HL, returns: Carry, clobbers: A | BC | DE | HL }
    /// Keeps the glyphs from character DE on at HL, and gives the former table.
    pub const TXT_SET_M_TABLE at 0xBBAB {
        takes: DE | HL, returns: Carry, may_return: A | HL, clobbers: BC | DE
    }
    /// Gives carry, the user's first character and the table, if there is one.
    pub const TXT_GET_M_TABLE at 0xBBAE { returns: Carry, may_return: A | HL }
    /// Gives the table of control codes.
    pub const TXT_GET_CONTROLS at 0xBBB1 { returns: HL, keeps: F }
    /// Selects a stream, and gives the former one.
    pub const TXT_STR_SELECT at 0xBBB4 { takes: A, returns: A, clobbers: HL }
    /// Swaps the states of streams B and C.
    pub const TXT_SWAP_STREAMS at 0xBBB7 { takes: BC, clobbers: A | BC | DE | HL }
}

external! {
    /// Indirection: draws the cursor, if it shows.
    pub const TXT_DRAW_CURSOR at 0xBDCD { clobbers: A }
    /// Indirection: removes the cursor, if it shows.
    pub const TXT_UNDRAW_CURSOR at 0xBDD0 { clobbers: A }
    /// Indirection: draws character A at physical position HL.
    pub const TXT_WRITE_CHAR at 0xBDD3 { takes: A | HL, clobbers: A | BC | DE | HL }
    /// Indirection: reads the character at physical position HL.
    pub const TXT_UNWRITE at 0xBDD6 { takes: HL, returns: A | Carry, clobbers: BC | DE | HL }
    /// Indirection: does the work of [`TXT_OUTPUT`].
    pub const TXT_OUT_ACTION at 0xBDD9 { takes: A, clobbers: A | BC | DE | HL }
}
