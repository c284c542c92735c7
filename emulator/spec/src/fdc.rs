//! The status registers of the uPD765 floppy disc controller, the FDC.

/// The main status register. Its low four bits are the units that are seeking.
pub mod msr {
    /// RQM: the data register is ready for a byte to be moved.
    pub const READY: u8 = 0x80;
    /// DIO: that byte goes to the CPU.
    pub const TO_CPU: u8 = 0x40;
    /// EXM: a command is in its execution phase.
    pub const EXECUTING: u8 = 0x20;
    /// CB: a command is under way.
    pub const BUSY: u8 = 0x10;
}

/// How a command ended. The low three bits are the head and the unit.
pub mod st0 {
    /// The drive's ready signal changed.
    pub const READY_CHANGED: u8 = 0xC0;
    /// There is no such command, or no interrupt to report.
    pub const INVALID: u8 = 0x80;
    /// The command did not end with a terminal count.
    pub const ABNORMAL: u8 = 0x40;
    /// A Seek or Recalibrate has ended.
    pub const SEEK_END: u8 = 0x20;
    /// Recalibrate did not find track 0.
    pub const EQUIPMENT_CHECK: u8 = 0x10;
    /// There is no disc, or it is not up to speed.
    pub const NOT_READY: u8 = 0x08;
}

/// What went wrong with a command.
pub mod st1 {
    /// The CPC cannot signal the end of a transfer, so every good one ends with this.
    pub const END_OF_CYLINDER: u8 = 0x80;
    /// An ID or a sector's data failed its CRC.
    pub const CRC_ERROR: u8 = 0x20;
    /// A byte was not moved in time.
    pub const OVERRUN: u8 = 0x10;
    /// The sector was not found.
    pub const NO_DATA: u8 = 0x04;
    /// The disc is write-protected.
    pub const NOT_WRITABLE: u8 = 0x02;
    /// No address mark was found.
    pub const MISSING_MARK: u8 = 0x01;
}

/// What went wrong with a sector's data, and what a scan found.
pub mod st2 {
    /// The sector has the other kind of data mark. In a disc image, it means "deleted".
    pub const CONTROL_MARK: u8 = 0x40;
    /// The data failed its CRC.
    pub const DATA_CRC_ERROR: u8 = 0x20;
    /// The sector's ID names another cylinder.
    pub const WRONG_CYLINDER: u8 = 0x10;
    /// A scan found equal bytes.
    pub const SCAN_EQUAL: u8 = 0x08;
    /// A scan found nothing.
    pub const SCAN_NOT_MET: u8 = 0x04;
    /// The sector's ID names cylinder &FF.
    pub const BAD_CYLINDER: u8 = 0x02;
    /// No data follows the sector's ID.
    pub const MISSING_DATA_MARK: u8 = 0x01;
}

/// The drive's signals. The low three bits are the head and the unit.
pub mod st3 {
    /// The disc is write-protected.
    pub const PROTECTED: u8 = 0x40;
    /// A disc is in and up to speed.
    pub const READY: u8 = 0x20;
    /// The head is on track 0.
    pub const TRACK_0: u8 = 0x10;
    /// The drive has two heads.
    pub const TWO_SIDED: u8 = 0x08;
}
