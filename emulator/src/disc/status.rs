//! The bits of the uPD765's five status registers.

/// The main status register. Its low four bits are the units that are seeking.
pub mod main {
    pub const READY: u8 = 0x80;
    pub const TO_CPU: u8 = 0x40;
    pub const EXECUTING: u8 = 0x20;
    pub const BUSY: u8 = 0x10;
}

/// How a command ended. Its low three bits are the head and the unit.
pub mod st0 {
    pub const READY_CHANGED: u8 = 0xC0;
    pub const INVALID: u8 = 0x80;
    pub const ABNORMAL: u8 = 0x40;
    pub const SEEK_END: u8 = 0x20;
    pub const EQUIPMENT_CHECK: u8 = 0x10;
    pub const NOT_READY: u8 = 0x08;
}

/// What went wrong with a command.
pub mod st1 {
    /// The CPC cannot signal the end of a transfer, so every good one ends with this.
    pub const END_OF_CYLINDER: u8 = 0x80;
    pub const CRC_ERROR: u8 = 0x20;
    pub const OVERRUN: u8 = 0x10;
    pub const NO_DATA: u8 = 0x04;
    pub const NOT_WRITABLE: u8 = 0x02;
    pub const MISSING_MARK: u8 = 0x01;
}

/// What went wrong with a sector's data, and what a scan found.
pub mod st2 {
    /// The sector has the other kind of data mark. In an image, it means "deleted".
    pub const CONTROL_MARK: u8 = 0x40;
    pub const DATA_CRC_ERROR: u8 = 0x20;
    pub const WRONG_CYLINDER: u8 = 0x10;
    pub const SCAN_EQUAL: u8 = 0x08;
    pub const SCAN_NOT_MET: u8 = 0x04;
    pub const BAD_CYLINDER: u8 = 0x02;
    pub const MISSING_DATA_MARK: u8 = 0x01;
}

/// The drive's signals. Its low three bits are the head and the unit.
pub mod st3 {
    pub const PROTECTED: u8 = 0x40;
    pub const READY: u8 = 0x20;
    pub const TRACK_0: u8 = 0x10;
    pub const TWO_SIDED: u8 = 0x08;
}

/// The bits if the condition holds, and otherwise none.
pub fn when(condition: bool, bits: u8) -> u8 {
    if condition { bits } else { 0 }
}
