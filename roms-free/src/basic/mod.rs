//! The upper ROM: it chooses a program after a reset, and runs it.

mod autostart;

use prelude::*;

/// What every module of this ROM uses.
mod prelude {
    pub use cpc464_asm::cpc::firmware::*;
    pub use cpc464_asm::prelude::*;

    pub use crate::common::*;
}

pub fn link() -> Result<Program, BuildError> {
    Linker::new()
        .bank(Region::CODE, 0xC000..=0xFFFF)
        .region(Region::RAM, 0xAC00..=0xB0FF)
        .link(header)
}

ram! {
    static LOAD_AT: u16;
}

fn header(a: &mut Asm) {
    a.at(0xC000).unchecked("a table of entry points");
    let names = a.label("names");
    a.bytes([0x80, 1, 0, 0]);
    a.dw(names);
    a.jp(start);
    a.place(names);
    a.bytes(command_name("BASIC"));
    a.db(0);
}

fn start(a: &mut Asm) {
    a.takes(A | DE | HL).never_returns();
    a.saving(AF, |a| a.call(KL_ROM_WALK));
    a.say("\n cpc464 free firmware\n\n");
    a.cp(crate::lower::POWER_ON);
    a.when(Zero, |a| {
        a.call(autostart::choose);
        a.when(Carry, |a| {
            a.ld(DE, 0x9000);
            a.call(CAS_IN_OPEN);
            a.ld([LOAD_AT], DE);
            a.ld(HL, load_binary);
            a.jp_if(Carry, MC_BOOT_PROGRAM);
        });
    });
    a.forever(|a| a.halt());
}

fn load_binary(a: &mut Asm) {
    a.returns(Carry).may_return(HL).clobbers(A | BC | DE | IX);
    a.ld(HL, [LOAD_AT]);
    a.call(CAS_IN_DIRECT);
    a.ret_if(NoCarry);
    a.saving(HL, |a| a.call(CAS_IN_CLOSE));
    a.ret();
}
