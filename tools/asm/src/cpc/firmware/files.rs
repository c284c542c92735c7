//! The cassette manager, at &BC65. A disc ROM takes over [`CAS_IN_OPEN`] to [`CAS_CATALOG`].
//!
//! Carry means success. A failure has Z if the user pressed Esc or has been told why.

use crate::external;

external! {
    /// Closes both streams, and restores the speed and the messages.
    pub const CAS_INITIALISE at 0xBC65 { clobbers: A | BC | DE | HL }
    /// Sets half a zero bit to HL microseconds, and the precompensation to A.
    pub const CAS_SET_SPEED at 0xBC68 { takes: A | HL, clobbers: A | HL }
    /// Shows prompts and progress if A is 0, and otherwise only errors.
    pub const CAS_NOISY at 0xBC6B { takes: A, clobbers: A }
    /// Starts the motor, waits for it, and gives its former state.
    pub const CAS_START_MOTOR at 0xBC6E { returns: A | Carry }
    /// Stops the motor, and gives its former state.
    pub const CAS_STOP_MOTOR at 0xBC71 { returns: A | Carry }
    /// Returns the motor to a former state.
    pub const CAS_RESTORE_MOTOR at 0xBC74 { takes: A, returns: Carry, clobbers: A }
    /// Opens the file whose B-byte name is at HL, with a 2K buffer at DE. Gives its header in HL,
    /// address in DE, length in BC and type in A.
    pub const CAS_IN_OPEN at 0xBC77 {
        takes: B | DE | HL, returns: Carry | Zero, may_return: A | BC | DE | HL, clobbers: IX
    }
    /// Closes the input file.
    pub const CAS_IN_CLOSE at 0xBC7A { returns: Carry, clobbers: A | BC | DE | HL }
    /// Closes the input file, whatever its state.
    pub const CAS_IN_ABANDON at 0xBC7D { clobbers: A | BC | DE | HL }
    /// Reads a byte.
    pub const CAS_IN_CHAR at 0xBC80 { returns: Carry | Zero, may_return: A, clobbers: IX }
    /// Reads the whole file to HL, and gives its entry address.
    pub const CAS_IN_DIRECT at 0xBC83 {
        takes: HL, returns: Carry | Zero, may_return: A | HL, clobbers: BC | DE | IX
    }
    /// Puts back the last byte read.
    pub const CAS_RETURN at 0xBC86 { keeps: F }
    /// Gives carry if a byte remains.
    pub const CAS_TEST_EOF at 0xBC89 { returns: Carry | Zero, may_return: A, clobbers: IX }
    /// Creates a file, named as for input, and gives its header.
    pub const CAS_OUT_OPEN at 0xBC8C {
        takes: B | DE | HL, returns: Carry | Zero, may_return: A | HL, clobbers: BC | DE | IX
    }
    /// Finishes the output file.
    pub const CAS_OUT_CLOSE at 0xBC8F {
        returns: Carry | Zero, may_return: A, clobbers: BC | DE | HL | IX
    }
    /// Gives up the output file.
    pub const CAS_OUT_ABANDON at 0xBC92 { clobbers: A | BC | DE | HL }
    /// Writes a byte.
    pub const CAS_OUT_CHAR at 0xBC95 {
        takes: A, returns: Carry | Zero, may_return: A, clobbers: IX
    }
    /// Writes the DE bytes at HL as a file of type A with entry address BC.
    pub const CAS_OUT_DIRECT at 0xBC98 {
        takes: A | BC | DE | HL, returns: Carry | Zero, may_return: A, clobbers: BC | DE | HL | IX
    }
    /// Lists the files, using a 2K buffer at DE.
    pub const CAS_CATALOG at 0xBC9B {
        takes: DE, returns: Carry | Zero, may_return: A, clobbers: BC | DE | HL | IX
    }
    /// Writes the DE bytes at HL as a tape record with sync byte A.
    pub const CAS_WRITE at 0xBC9E {
        takes: A | DE | HL, returns: Carry, may_return: A, clobbers: BC | DE | HL | IX
    }
    /// Reads such a record. A failure has A = 0 for Esc, 1 for a long bit or 2 for a bad CRC.
    pub const CAS_READ at 0xBCA1 {
        takes: A | DE | HL, returns: Carry, may_return: A, clobbers: BC | DE | HL | IX
    }
    /// Compares such a record with memory. A failure has A = 3 if they differ.
    pub const CAS_CHECK at 0xBCA4 {
        takes: A | DE | HL, returns: Carry, may_return: A, clobbers: BC | DE | HL | IX
    }
}
