//! The habits of real loaders, each as a small Z80 program.

use cpc464::disc::Drive;
use cpc464_asm::cpc::ports::{self, DISC_DATA, DISC_MOTOR, DISC_STATUS, PPI_B, PPI_C, TAPE_MOTOR};
use cpc464_asm::prelude::*;
use cpc464_harness::{Micros, Result, Rig};
use cpc464_media::tape::{Block, Ticks};
use cpc464_media::{Disc, Tape};

use crate::host::{GOOD, numbered_disc};

ram! {
    /// What the controller sent last: any data, and then the result.
    static REPLY: [u8; 519];
}

const EXECUTING: u8 = 5;
const BUSY: u8 = 4;

/// Waits for the controller to be ready for a byte, with its status port in BC.
fn await_byte(a: &mut Asm) {
    a.repeat_until(Minus, |a| a.in_(A, [C]));
}

fn command(a: &mut Asm, bytes: &[u8]) {
    a.ld(BC, DISC_STATUS);
    for &byte in bytes {
        await_byte(a);
        a.inc(C);
        a.ld(A, byte);
        a.out([C], A);
        a.dec(C);
    }
}

fn read_sector_c1(a: &mut Asm) {
    command(a, &[0x46, 0, 0, 0, 0xC1, 2, 0xC1, 0x2A, 0xFF]);
}

/// Takes every byte that is offered, dawdling for so many microseconds after each.
fn receive(a: &mut Asm, dawdle: u8) {
    a.ld(HL, REPLY);
    a.repeat(|a, lp| {
        await_byte(a);
        a.bit(BUSY, A);
        a.jump_if(Zero, lp.done);
        a.inc(C);
        a.in_(A, [C]);
        a.dec(C);
        a.ld([HL], A);
        a.inc(HL);
        (0..dawdle).for_each(|_| a.nop());
    });
}

/// A machine that idles, with `body` as a routine named `loader`.
fn program(body: impl Fn(&mut Asm) + Send + Sync + 'static) -> Result<Rig> {
    let routine = generated("loader", move |a| {
        a.unchecked("a test reads whatever it leaves");
        a.needs(REPLY);
        body(a);
        a.ret();
    });
    Ok(Rig::load(&assemble(move |a| {
        a.never_returns();
        a.forever(|a| a.halt());
        a.needs(routine.clone());
    })?))
}

/// The same, with a disc that is up to speed.
fn with_disc(disc: Disc, body: impl Fn(&mut Asm) + Send + Sync + 'static) -> Result<Rig> {
    let mut rig = program(body)?;
    rig.cpc_mut().insert_disc(Drive::A, disc);
    rig.cpc_mut().write_port(cpc464_spec::port::DISC_MOTOR, 1);
    rig.run_for(Micros::seconds(1))?;
    Ok(rig)
}

#[test]
fn a_loop_of_over_32_microseconds_overruns() -> Result {
    let reply = |dawdle| {
        let mut rig = with_disc(numbered_disc(), move |a| {
            read_sector_c1(a);
            receive(a, dawdle);
        })?;
        rig.call("loader").run()?;
        rig.bytes(REPLY)
    };
    assert_eq!(reply(0)?[..515], [&[0xC1; 512][..], &GOOD].concat());
    let late = reply(12)?;
    let taken = late.iter().take_while(|&&byte| byte == 0xC1).count();
    assert_eq!(late[taken..][..2], [0x40, 0x10]);
    Ok(())
}

/// Operation Alexandra, which looks at a file's header in the middle of its first sector.
#[test]
fn one_byte_may_be_taken_31_microseconds_late() -> Result {
    let mut rig = with_disc(numbered_disc(), |a| {
        read_sector_c1(a);
        await_byte(a);
        // Up to 6 µs have gone in polling, and 8 more go before the port is read.
        a.delay_us(D, 17);
        a.inc(C);
        a.in_(A, [C]);
        a.dec(C);
        receive(a, 0);
    })?;
    // Each call meets the byte at another point of the polling loop.
    for _ in 0..7 {
        rig.call("loader").run()?;
        assert_eq!(rig.bytes(REPLY)?[511..514], GOOD);
        rig.run_for(Micros(1))?;
    }
    Ok(())
}

/// Cosa Nostra.
#[test]
fn a_loader_may_wait_for_the_execution_bit_to_be_clear_after_its_command() -> Result {
    let mut rig = with_disc(numbered_disc(), |a| {
        read_sector_c1(a);
        a.delay_us(D, 50);
        a.repeat_until(Zero, |a| {
            a.in_(A, [C]);
            a.bit(EXECUTING, A);
        });
        receive(a, 0);
    })?;
    rig.call("loader").run()?;
    assert_eq!(rig.bytes(REPLY)?[512..515], GOOD);
    Ok(())
}

/// Dark Sceptre, The Krypton Factor.
#[test]
fn a_drive_stays_ready_when_its_motor_is_off_for_a_moment() -> Result {
    let mut rig = with_disc(numbered_disc(), |a| {
        ports::send(a, DISC_MOTOR & 0xFF00, 0);
        a.delay_us(D, 1000);
        ports::send(a, DISC_MOTOR & 0xFF00, 1);
        command(a, &[0x04, 0]);
        receive(a, 0);
    })?;
    rig.call("loader").run()?;
    assert_eq!(rig.byte(REPLY)?, 0x30);
    Ok(())
}

/// Every Second Counts, whose palette loop also reaches the controller.
#[test]
fn a_command_byte_sent_without_polling_replaces_the_one_before() -> Result {
    let mut rig = with_disc(numbered_disc(), |a| {
        a.ld(BC, DISC_DATA);
        a.ld(DE, 0x0355);
        a.out([C], D); // It would be Specify,
        a.out([C], E); // but this is no command.
        a.dec(C);
        receive(a, 0);
    })?;
    rig.call("loader").run()?;
    assert_eq!(rig.byte(REPLY)?, 0x80);
    Ok(())
}

/// E.X.I.T.
#[test]
fn a_read_that_is_abandoned_with_the_motor_off_ends_in_an_overrun() -> Result {
    let mut rig = with_disc(numbered_disc(), |a| {
        read_sector_c1(a);
        await_byte(a);
        a.inc(C);
        a.in_(A, [C]);
        ports::send(a, DISC_MOTOR & 0xFF00, 0);
        a.delay_us(D, 100);
        a.ld(BC, DISC_STATUS);
        receive(a, 0);
    })?;
    rig.call("loader").run()?;
    assert_eq!(rig.read(REPLY, 2)?, [0x40, 0x10]);
    Ok(())
}

/// Speedlock, as on After Burner.
#[test]
fn a_weak_sector_changes_however_many_commands_come_between() -> Result {
    let mut disc = numbered_disc();
    disc.track_mut(0, 0).unwrap().sectors[0].data = [[1; 512], [2; 512], [3; 512]].concat();
    let mut rig = with_disc(disc, |a| {
        for _ in 0..2 {
            command(a, &[0x4A, 0]);
            receive(a, 0);
        }
        read_sector_c1(a);
        receive(a, 0);
    })?;
    let mut reading = || rig.call("loader").run().and_then(|_| rig.byte(REPLY));
    assert_eq!([reading()?, reading()?], [1, 2]);
    Ok(())
}

/// La Chose de Grotemburg.
#[test]
fn sectors_pass_when_the_image_s_offsets_say() -> Result {
    let mut disc = numbered_disc();
    let track = disc.track_mut(0, 0).unwrap();
    track.sectors.truncate(2);
    (track.length, track.sectors[0].offset, track.sectors[1].offset) = (6000, 300, 1800);
    let mut rig = with_disc(disc, |a| {
        command(a, &[0x4A, 0]);
        receive(a, 0);
    })?;
    rig.call("loader").run()?;
    for quarters in [1, 3] {
        let millis = rig.call("loader").run()?.time.as_seconds() * 1000.0;
        assert_eq!(millis.round(), f64::from(quarters * 50));
    }
    Ok(())
}

/// Gremlin's loaders, as on Basil the Great Mouse Detective.
#[test]
fn a_block_after_a_pause_begins_with_a_rising_edge() -> Result {
    let mut rig = program(|a| {
        ports::send(a, PPI_C, TAPE_MOTOR);
        a.ld(B, high(PPI_B));
        a.repeat_until(Minus, |a| a.in_(A, [C]));
    })?;
    let tone = Block::Tone { pulse: Ticks::from_micros(1000), pulses: 10 };
    rig.cpc_mut().insert_tape(Tape::from_iter([Block::Pause(20), tone]));
    assert_eq!(rig.call("loader").run()?.time.0 / 100, 200);
    Ok(())
}
