//! The sound manager, at &BCA7. Channels A, B and C are bits 0, 1 and 2.

use crate::external;

external! {
    /// Silences the sound chip and empties the queues.
    pub const SOUND_RESET at 0xBCA7 { clobbers: A | BC | DE | HL }
    /// Queues the nine-byte sound at HL, or gives no carry and HL if a queue is full.
    pub const SOUND_QUEUE at 0xBCAA {
        takes: HL, returns: Carry, may_return: HL, clobbers: A | BC | DE | IX
    }
    /// Gives a channel's state, and disarms its event.
    pub const SOUND_CHECK at 0xBCAD { takes: A, returns: A, clobbers: BC | DE | HL }
    /// Kicks the event at HL when channel A's queue has room.
    pub const SOUND_ARM_EVENT at 0xBCB0 { takes: A | HL, clobbers: A | BC | DE | HL }
    /// Releases the held sounds of channels A.
    pub const SOUND_RELEASE at 0xBCB3 { takes: A, clobbers: A | BC | DE | HL | IX }
    /// Pauses all sound, and gives carry if any was playing.
    pub const SOUND_HOLD at 0xBCB6 { returns: Carry, clobbers: A | BC | HL }
    /// Ends the pause.
    pub const SOUND_CONTINUE at 0xBCB9 { clobbers: A | BC | DE | IX }
    /// Copies volume envelope A from HL.
    pub const SOUND_AMPL_ENVELOPE at 0xBCBC {
        takes: A | HL, returns: Carry, may_return: A | BC | HL, clobbers: DE
    }
    /// Copies tone envelope A from HL.
    pub const SOUND_TONE_ENVELOPE at 0xBCBF {
        takes: A | HL, returns: Carry, may_return: A | BC | HL, clobbers: DE
    }
    /// Gives the address and length of volume envelope A.
    pub const SOUND_A_ADDRESS at 0xBCC2 {
        takes: A, returns: Carry, may_return: BC | HL, clobbers: A
    }
    /// Gives the address and length of tone envelope A.
    pub const SOUND_T_ADDRESS at 0xBCC5 {
        takes: A, returns: Carry, may_return: BC | HL, clobbers: A
    }
}
