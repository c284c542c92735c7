//! The kernel and the printer.

use cpc464_asm::External;

use super::*;

/// Each event has room for a ticker's block before it. [`RUNS`] counts its runs, and [`GIVEN`]
/// has the DE and HL of the last.
pub fn event(number: u16) -> u16 {
    SCRATCH + 0x106 + 16 * number
}
const RUNS: u16 = SCRATCH + 0x200;
const GIVEN: u16 = SCRATCH + 0x210;
const TABLE: u16 = SCRATCH + 0x220;

fn counter(number: u16) -> Item {
    generated(format!("counter_{number}"), move |a| {
        a.takes(DE | HL).clobbers(HL);
        a.ld([GIVEN], DE);
        a.ld([GIVEN + 2], HL);
        a.ld(HL, RUNS + number);
        a.inc([HL]);
        a.ret();
    })
}

pub fn init_event(s: &mut Script, number: u16, class: u8) {
    s.call(KL_INIT_EVENT).hl(event(number)).b(class).c(0xFF).pointing(DE, counter(number));
    forget_runs(s);
}

fn forget_runs(s: &mut Script) {
    s.code(|a| {
        a.ld(HL, 0);
        a.ld([RUNS], HL);
        a.ld([RUNS + 2], HL);
    });
}

pub fn runs(s: &mut Script) {
    s.memory("runs", RUNS, 4);
}

/// Runs the next synchronous event, if one is due.
pub fn serve_one(s: &mut Script) {
    s.code(|a| {
        a.call(KL_NEXT_SYNC);
        a.when(Carry, |a| {
            a.push(AF);
            a.push(HL);
            a.call(KL_DO_SYNC);
            a.pop(HL);
            a.pop(AF);
            a.call(KL_DONE_SYNC);
        });
    });
}

/// Shows which ROMs are enabled, by whether bytes just written can be read back.
fn paging(s: &mut Script) {
    s.code(|a| {
        for (offset, address) in [(0, 0x3900_u16), (1, 0xC000)] {
            a.ld(HL, address);
            a.ld([HL], 0x5A);
            a.ld(A, [HL]);
            a.cp(0x5A);
            a.ld(A, 0);
            a.when(NotZero, |a| a.inc(A));
            a.ld([SCRATCH + offset], A);
        }
    });
    s.memory("lower and upper ROM", SCRATCH, 2);
}

/// An entry that is reached through a restart, and must pass every register through.
fn restart(address: u16) -> External {
    cpc464_asm::external! {
        const RESTART at 0 { returns: A | BC | DE | HL | IX | IY | Carry | Zero }
    }
    External { address: Addr(address), ..RESTART }
}

/// Notes the upper ROM's class, or the RAM there, and the selection.
fn witness(a: &mut Asm) {
    a.keeps(F).push(AF);
    a.ld(A, [0xC000]);
    a.ld([SCRATCH], A);
    a.call(KL_CURR_SELECTION);
    a.ld([SCRATCH + 1], A);
    a.pop(AF);
    a.ret();
}

fn copy_to(s: &mut Script, address: u16, build: fn(&mut Asm)) {
    s.code(move |a| {
        let code =
            generated(format!("code_{address}_{build:p}"), move |a| build(a.unchecked("data")));
        a.ld(HL, code.clone());
        a.ld(DE, address);
        a.ld(BC, bytes_in(code));
        a.ldir();
    });
}

fn roms(s: &mut Script) {
    s.title("ROMs");
    for entry in [KL_U_ROM_ENABLE, KL_L_ROM_ENABLE, KL_U_ROM_DISABLE, KL_L_ROM_DISABLE] {
        s.call(entry);
        paging(s);
    }
    s.call(KL_ROM_RESTORE).a(0x81);
    paging(s);
    s.call(RAM_LAM).hl(0x3900);
    s.call(KL_LDIR).hl(0xC000).de(SCRATCH).bc(1);
    s.call(KL_LDDR).hl(0x3900).de(SCRATCH + 1).bc(1);
    s.memory("copied", SCRATCH, 2);
    s.call(KL_ROM_RESTORE).a(0x8D);
    s.call(KL_ROM_SELECT).c(7).hides(C);
    s.call(KL_CURR_SELECTION);
    s.call(KL_ROM_DESELECT).b(0x8D).c(0);
    paging(s);
    for rom in [0, 3, 7] {
        s.call(KL_PROBE_ROM).c(rom).hides(HL);
    }

    s.title("restarts");
    for rom in [0, 7, 0xFC, 0xFD, 0xFE, 0xFF] {
        s.call(restart(0x1B)).c(rom).pointing(HL, witness).hides(HL);
        s.memory("class and selection", SCRATCH, 2);
    }
    s.call(restart(0x0E)).pointing(BC, witness).hides(BC);
    s.call(restart(0x16)).pointing(DE, witness).hides(DE);
    s.call(restart(0x1E)).pointing(HL, witness).hides(HL);
    let through: [fn(&mut Asm); 3] = [
        |a| {
            a.rst(0x18);
            a.dw(TABLE + 4);
            a.ret();
            a.dw(witness);
            a.db(7);
        },
        |a| {
            a.rst(0x28);
            a.dw(witness);
        },
        |a| {
            a.rst(0x08);
            a.dw(0x4000 | 0x30);
        },
    ];
    copy_to(s, 0x30, |a| a.jp(witness));
    for code in through {
        copy_to(s, TABLE, code);
        s.call(restart(TABLE));
        s.memory("class and selection", SCRATCH, 2);
        paging(s);
    }
    s.call(restart(0x0B)).hl(0x8030);
    s.memory("state left by the user's restart", 0x2B, 1);
    copy_to(s, TABLE, through[0]);
    s.call(restart(0x23)).hl(TABLE + 4);
    s.memory("class and selection", SCRATCH, 2);
}

fn commands(s: &mut Script) {
    s.title("commands");
    s.call(KL_FIND_COMMAND).pointing(HL, data(b"DIS\xC3"));
    s.call(KL_INIT_BACK).c(3).de(0x40).hl(0xABFF);
    s.call(KL_ROM_WALK).de(0x40).hl(0xABFF);
    copy_to(s, TABLE, |a| {
        a.dw(TABLE + 2);
        a.bytes(b"ON\xC5ON\xC5DI\xD2\0");
    });
    s.call(KL_LOG_EXT).bc(TABLE).hl(TABLE + 0x20);
    for name in
        [&b"ON\xC5"[..], b"DI\xD2", b"O\xCE", b"ONE\xD3", b"DIS\xC3", b"TAPE.I\xCE", b"\x84"]
    {
        s.call(KL_FIND_COMMAND).pointing(HL, data(name));
    }
    s.call(JUMP_RESTORE);
    s.memory("CAS IN OPEN's restart", CAS_IN_OPEN.address, 1);
    s.call(KL_CHOKE_OFF);
    s.call(KL_FIND_COMMAND).pointing(HL, data(b"ON\xC5"));
}

fn events(s: &mut Script) {
    s.title("events");
    for class in [0x81, 0x80, 0xC1] {
        init_event(s, 0, class);
        s.call(KL_EVENT).hl(event(0));
        s.wait(2);
        runs(s);
        s.memory("given", GIVEN + if class & 1 == 1 { 0 } else { 2 }, 2);
        s.memory("count and class", event(0) + 2, 2);
    }
    s.call(KL_DISARM_EVENT).hl(event(0));
    s.call(KL_EVENT).hl(event(0));
    runs(s);
    s.memory("count", event(0) + 2, 1);

    s.title("synchronous events");
    for (number, class) in [0x01, 0x0B, 0x0B, 0x41].into_iter().enumerate() {
        init_event(s, number as u16, class);
    }
    s.call(KL_POLL_SYNCHRONOUS);
    s.call(KL_NEXT_SYNC);
    for number in [0, 0, 1, 2, 3] {
        s.call(KL_EVENT).hl(event(number));
    }
    s.call(KL_EVENT_DISABLE);
    for step in 0..7 {
        if step == 2 {
            s.call(KL_EVENT_ENABLE);
        }
        s.call(KL_POLL_SYNCHRONOUS);
        serve_one(s);
        runs(s);
    }
    s.call(KL_EVENT).hl(event(1));
    s.call(KL_EVENT).hl(event(2));
    s.call(KL_NEXT_SYNC);
    s.call(KL_POLL_SYNCHRONOUS);
    s.call(KL_DO_SYNC).hl(event(1));
    s.call(KL_DONE_SYNC).a(0).hl(event(1));
    s.call(KL_POLL_SYNCHRONOUS);
    s.call(KL_DEL_SYNCHRONOUS).hl(event(2));
    s.call(KL_POLL_SYNCHRONOUS);
    s.call(KL_EVENT).hl(event(1));
    s.call(KL_SYNC_RESET);
    s.call(KL_POLL_SYNCHRONOUS);
    runs(s);
}

fn timers(s: &mut Script) {
    s.title("timers");
    // Amstrad's tickers rest for this long after KL CHOKE OFF.
    s.wait(256);
    let (frame, fast) = (event(0) - 2, event(1) - 2);
    s.call(KL_NEW_FRAME_FLY).hl(frame).b(0x81).c(0).pointing(DE, counter(0));
    s.call(KL_NEW_FAST_TICKER).hl(fast).b(0x81).c(0).pointing(DE, counter(1));
    s.call(KL_ADD_FRAME_FLY).hl(frame);
    s.call(KL_ADD_FAST_TICKER).hl(fast);
    init_event(s, 2, 0x81);
    init_event(s, 3, 0x80);
    s.call(KL_ADD_TICKER).hl(event(2) - 6).de(2).bc(2);
    s.call(KL_ADD_TICKER).hl(event(3) - 6).de(9).bc(0);
    let count = |s: &mut Script| {
        s.wait(1);
        forget_runs(s);
        s.wait(120);
        runs(s);
    };
    count(s);
    s.call(KL_DEL_FRAME_FLY).hl(frame);
    s.call(KL_DEL_FAST_TICKER).hl(fast);
    s.call(KL_DEL_TICKER).hl(event(2) - 6).hides(DE);
    s.call(KL_DEL_TICKER).hl(event(2) - 6);
    s.call(KL_DEL_TICKER).hl(event(3) - 6);
    count(s);
    s.wait(1);
    s.call(KL_TIME_SET).de(0x0102).hl(0xFFF0);
    s.wait(40);
    s.call(KL_TIME_PLEASE);
}

/// Counts the calls of each indirection, by patching it, as the entries that use it are called.
fn indirections(s: &mut Script) {
    s.title("indirections");
    for (indirection, entry) in [
        (TXT_DRAW_CURSOR, TXT_WR_CHAR),
        (TXT_UNDRAW_CURSOR, TXT_WR_CHAR),
        (TXT_WRITE_CHAR, TXT_WR_CHAR),
        (TXT_UNWRITE, TXT_RD_CHAR),
        (TXT_OUT_ACTION, TXT_OUTPUT),
        (GRA_PLOT, GRA_PLOT_RELATIVE),
        (GRA_TEST, GRA_TEST_ABSOLUTE),
        (GRA_LINE, GRA_LINE_ABSOLUTE),
        (SCR_READ, GRA_TEST_ABSOLUTE),
        (SCR_WRITE, GRA_PLOT_ABSOLUTE),
        (SCR_MODE_CLEAR, SCR_SET_MODE),
        (MC_WAIT_PRINTER, MC_PRINT_CHAR),
    ] {
        forget_runs(s);
        s.code(move |a| {
            a.ld(HL, [indirection.address + 1]);
            a.push(HL);
            a.ld(HL, counter(0));
            a.ld([indirection.address + 1], HL);
            a.ld(A, 0x21);
            a.ld(DE, 10);
            a.ld(HL, 10);
            a.call(entry);
            a.pop(HL);
            a.ld([indirection.address + 1], HL);
        });
        s.memory(indirection.interface.path.rsplit("::").next().unwrap(), RUNS, 1);
    }
}

pub fn script(s: &mut Script) {
    roms(s);
    commands(s);
    events(s);
    timers(s);
    indirections(s);
    s.title("printer");
    s.call(MC_RESET_PRINTER);
    s.call(MC_BUSY_PRINTER);
    s.call(MC_PRINT_CHAR).a(b'p');
    s.call(MC_SEND_PRINTER).a(b'p');
}
