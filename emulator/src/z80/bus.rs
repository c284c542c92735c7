//! The CPU's view of a machine, and how that is handed to iz80.

use ref_cast::RefCast;

/// What the CPU is connected to.
///
/// An instruction's time is spent before it runs, so the bus is told when its accesses fall.
pub(crate) trait Bus {
    /// Reads a byte of code or data.
    fn read(&mut self, address: u16) -> u8;

    /// Writes a byte. Each write of an instruction comes a microsecond after the one before.
    fn write(&mut self, address: u16, value: u8);

    /// Reads a port.
    fn input(&mut self, port: u16) -> u8;

    /// Writes a port.
    fn output(&mut self, port: u16, value: u8);

    /// A byte of code, read with no effect on anything.
    fn code(&self, address: u16) -> u8;

    /// The four bytes from `address`, which hold any instruction that starts there.
    fn code_at(&self, address: u16) -> [u8; 4] {
        [0, 1, 2, 3].map(|offset| self.code(address.wrapping_add(offset)))
    }

    /// Moves the clock on.
    fn spend(&mut self, us: u8);

    /// The instruction about to start makes its first write, if any, so long before its end.
    fn expect_write(&mut self, _lead: u8) {}

    /// The instruction at `pc`, about to start, will reach a port after so many microseconds.
    fn expect_port(&mut self, _pc: u16, _after: u8) {}

    /// The CPU has halted, and must not be run again before an interrupt.
    fn halted(&mut self) {}

    /// The CPU may have enabled interrupts, so one that waits must be looked at again.
    fn enabled_interrupts(&mut self) {}
}

/// A [`Bus`] as iz80 wants it. It is the same object, so an access costs no further pointer.
#[derive(RefCast)]
#[repr(transparent)]
pub(super) struct Direct<B>(B);

impl<B> Direct<B> {
    #[inline(always)]
    pub fn to(bus: &mut B) -> &mut Self {
        Self::ref_cast_mut(bus)
    }
}

impl<B: Bus> iz80::Machine for Direct<B> {
    fn peek(&mut self, address: u16) -> u8 {
        self.0.read(address)
    }

    fn poke(&mut self, address: u16, value: u8) {
        self.0.write(address, value);
    }

    fn port_in(&mut self, port: u16) -> u8 {
        self.0.input(port)
    }

    fn port_out(&mut self, port: u16, value: u8) {
        self.0.output(port, value);
    }
}
