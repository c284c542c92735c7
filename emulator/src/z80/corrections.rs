//! Where iz80 differs from the Z80 of a CPC, and what is done about it.
//!
//! iz80 still executes the instruction wherever it can. It is shown another opcode or given other
//! ports, and its flags are put right afterwards.

use cpc464_spec::flag::*;
use cpc464_spec::port::FLOATING_BUS;
use iz80::{Machine, Reg8, Reg16};

use super::table::{Ending, Entry, Kind};
use super::{Bus, Core, Direct};

const DI: u8 = 0xF3;
const RETN: u8 = 0x45;

impl Core {
    /// Runs an instruction that iz80 would get wrong.
    #[inline(always)]
    pub(super) fn execute_corrected(&mut self, kind: Kind, entry: &Entry, bus: &mut impl Bus) {
        let pc = self.pc();
        match kind {
            Kind::IndexedBits => return self.indexed_bits(entry, bus),
            Kind::BlockIn | Kind::BlockOut => bus.expect_port(pc, entry.detail),
            _ => {}
        }
        self.charge(entry, false, bus);
        match kind {
            // iz80 moves B on the wrong side of the access, and B is the port's high byte.
            Kind::BlockOut => self.cpu.execute_instruction(&mut Skewed::<_, 0xFF00>(bus)),
            Kind::BlockIn => self.cpu.execute_instruction(&mut Skewed::<_, 0x0100>(bus)),
            Kind::ExchangeStack => self.cpu.execute_instruction(&mut HighByteFirst(bus)),
            Kind::LonePrefix => self.set_pc(pc.wrapping_add(1)),
            Kind::Halt => {
                let size = u16::from(entry.fetches);
                self.set_pc(pc.wrapping_add(size));
                self.halted = true;
                bus.halted();
            }
            // RETI restores IFF1 just as RETN does.
            Kind::InterruptReturn => {
                self.cpu.execute_instruction(&mut Recoded::new(bus, 1, RETN));
                bus.enabled_interrupts();
            }
            Kind::EnableInterrupts => {
                self.cpu.execute_instruction(Direct::to(bus));
                bus.enabled_interrupts();
            }
            Kind::ReadSpecial => {
                let r = self.r();
                self.set8(Reg8::R, r);
                self.cpu.execute_instruction(Direct::to(bus));
                let a = self.get8(Reg8::A);
                let zero = if a == 0 { ZERO } else { 0 };
                self.set_flags(!(PARITY | CARRY), a & (SIGN | UNDOCUMENTED) | zero);
            }
            Kind::WriteRefresh => {
                self.cpu.execute_instruction(Direct::to(bus));
                self.refresh = self.get8(Reg8::R);
            }
            _ => self.cpu.execute_instruction(Direct::to(bus)),
        }
        if entry.repeats() && self.pc() == pc {
            self.repeat(entry, bus);
        }
    }

    /// DD CB and FD CB: every BIT tests memory, and other results are copied to the true H or L.
    fn indexed_bits(&mut self, prefix: &Entry, bus: &mut impl Bus) {
        const MEMORY: u8 = 6;
        let code = bus.code(self.pc().wrapping_add(3));
        self.charge(prefix.then(code), false, bus);
        let copy = match (code >> 6, code & 7) {
            (1, 0..=5 | 7) => None,
            (_, 4) => Some(Reg8::H),
            (_, 5) => Some(Reg8::L),
            _ => return self.cpu.execute_instruction(Direct::to(bus)),
        };
        let mut recoded = Recoded::new(bus, 3, code & !7 | MEMORY);
        self.cpu.execute_instruction(&mut recoded);
        if let Some(register) = copy {
            self.set8(register, recoded.written);
        }
    }

    /// The extra machine cycle of a block instruction that goes round again, which alters flags.
    fn repeat(&mut self, entry: &Entry, bus: &mut impl Bus) {
        bus.spend(entry.extra);
        self.ending = entry.ending[1];
        self.set_flags(UNDOCUMENTED, (self.pc() >> 8) as u8);
        if matches!(entry.kind, Kind::BlockIn | Kind::BlockOut) {
            let (b, f) = (self.get8(Reg8::B), self.get8(Reg8::F));
            let stepped = match (f & CARRY, f & SUBTRACT) {
                (0, _) => b,
                (_, 0) => b.wrapping_add(1),
                _ => b.wrapping_sub(1),
            };
            let flip = if (stepped & 7).count_ones() % 2 == 1 { PARITY } else { 0 };
            self.set_flags(PARITY | HALF_CARRY, (f ^ flip) & PARITY | (stepped ^ b) & HALF_CARRY);
        }
    }

    /// Takes an interrupt, up to the first fetch of its handler.
    pub fn acknowledge(&mut self, bus: &mut impl Bus) {
        let vectored = self.cpu.immutable_registers().get_interrupt_mode().1 == 2;
        // The two pushes end mode 1's five microseconds. Mode 2 then reads its vector.
        let from_pushes = if vectored { 4 } else { 2 };
        bus.expect_write(from_pushes);
        bus.spend(self.acknowledge_delay() + 2 + from_pushes);
        if self.ending == Ending::ReadingIff {
            self.set_flags(PARITY, 0);
        }
        (self.halted, self.ending) = (false, Ending::Normal);
        self.refresh(1);

        let (pc, sp) = (self.pc(), self.get(Reg16::SP));
        self.cpu.execute_instruction(&mut Constant(DI));
        let [high, low] = pc.to_be_bytes();
        bus.write(sp.wrapping_sub(1), high);
        bus.write(sp.wrapping_sub(2), low);
        let vector = u16::from_be_bytes([self.get8(Reg8::I), FLOATING_BUS]);
        let handler = if vectored { Direct::to(bus).peek16(vector) } else { 0x0038 };
        self.set(Reg16::SP, sp.wrapping_sub(2));
        self.set_pc(handler);
    }

    fn set_flags(&mut self, which: u8, values: u8) {
        let f = self.get8(Reg8::F) & !which | values & which;
        self.set8(Reg8::F, f);
    }
}

/// A bus whose port addresses are moved by a constant.
struct Skewed<'a, B, const BY: u16>(&'a mut B);

impl<B: Bus, const BY: u16> Machine for Skewed<'_, B, BY> {
    fn peek(&mut self, address: u16) -> u8 {
        self.0.read(address)
    }
    fn poke(&mut self, address: u16, value: u8) {
        self.0.write(address, value);
    }
    fn port_in(&mut self, port: u16) -> u8 {
        self.0.input(port.wrapping_add(BY))
    }
    fn port_out(&mut self, port: u16, value: u8) {
        self.0.output(port.wrapping_add(BY), value);
    }
}

/// A bus on which a word is written from its high byte down, as EX (SP),HL does.
struct HighByteFirst<'a, B>(&'a mut B);

impl<B: Bus> Machine for HighByteFirst<'_, B> {
    fn peek(&mut self, address: u16) -> u8 {
        self.0.read(address)
    }
    fn poke(&mut self, address: u16, value: u8) {
        self.0.write(address, value);
    }
    fn poke16(&mut self, address: u16, value: u16) {
        let [high, low] = value.to_be_bytes();
        self.0.write(address.wrapping_add(1), high);
        self.0.write(address, low);
    }
    fn port_in(&mut self, port: u16) -> u8 {
        self.0.input(port)
    }
    fn port_out(&mut self, port: u16, value: u8) {
        self.0.output(port, value);
    }
}

/// A bus on which one byte of the instruction reads as another code.
struct Recoded<'a, B> {
    bus: &'a mut B,
    reads_before: u8,
    code: u8,
    written: u8,
}

impl<'a, B> Recoded<'a, B> {
    fn new(bus: &'a mut B, offset: u8, code: u8) -> Self {
        Self { bus, reads_before: offset, code, written: 0 }
    }
}

impl<B: Bus> Machine for Recoded<'_, B> {
    fn peek(&mut self, address: u16) -> u8 {
        let byte = self.bus.read(address);
        self.reads_before = self.reads_before.wrapping_sub(1);
        if self.reads_before == u8::MAX { self.code } else { byte }
    }
    fn poke(&mut self, address: u16, value: u8) {
        self.written = value;
        self.bus.write(address, value);
    }
    fn port_in(&mut self, port: u16) -> u8 {
        self.bus.input(port)
    }
    fn port_out(&mut self, port: u16, value: u8) {
        self.bus.output(port, value);
    }
}

/// A bus that holds one opcode everywhere.
struct Constant(u8);

impl Machine for Constant {
    fn peek(&mut self, _: u16) -> u8 {
        self.0
    }
    fn poke(&mut self, _: u16, _: u8) {}
    fn port_in(&mut self, _: u16) -> u8 {
        self.0
    }
    fn port_out(&mut self, _: u16, _: u8) {}
}
