//! Binaries from other assemblers.

use cpc464_asm::cpc::frame::{self, Timetable};
use cpc464_asm::cpc::machine;
use cpc464_asm::prelude::*;
use cpc464_asm::{File, Foreign};
use cpc464_harness::{Result, Rig};

interface! {
    const START { takes: A }
    const PLAY { clobbers: HL }
}

/// `start: ld (count),a : ret` and `play: ld hl,count : inc (hl) : ret`, with `count` just after.
const PLAYER: [u8; 9] = [0x32, 0x09, 0x50, 0xC9, 0x21, 0x09, 0x50, 0x34, 0xC9];
const SYMBOLS: &str = "START #5000 B0 L\r\nPLAY #5004 B0 L\r\nCOUNT #5009 B0 L\r\n";

fn player() -> Result<Foreign> {
    Ok(Foreign::new("player", &PLAYER, 0x5000)?
        .with_symbols(SYMBOLS)?
        .with_variables(0x5009..=0x5009))
}

#[test]
fn a_foreign_routine_is_called_by_the_program_and_by_its_interrupts() -> Result {
    let player = player()?;
    let (start, count) = (player.routine("Start", START)?, player.symbol("count")?);
    let timetable = Timetable::new().each_frame(player.routine("play", PLAY)?.stack(0));
    let filling = generated("filling", |a| a.bytes([0xFF; 0x1000]));
    let program = machine::linker(0x4800).with(timetable).also(filling).link(move |a| {
        machine::take_over(a);
        a.ld(A, 100);
        a.call(&start);
        a.call(frame::install);
        a.forever(|a| a.ld(A, [&count]));
    })?;
    assert!(program.address("filling") > Some(Addr(0x5009)));
    assert_eq!(program.address("player.PLAY"), Some(Addr(0x5004)));
    let mut rig = Rig::load(&program);
    rig.run_until_byte(0x5009, 101)?;
    rig.run_to_vsync()?;
    rig.run_frames(20)?;
    assert_eq!(rig.byte(0x5009)?, 121);
    Ok(())
}

#[test]
fn callers_are_held_to_what_is_declared() -> Result {
    let play = player()?.routine("play", PLAY)?;
    let build = |play: Item, changes: Regs, (time, stack)| {
        let program = assemble(move |a| {
            a.clobbers(changes).budget_us(time).budget_stack(stack);
            a.times(B, 2, |a| a.call(play.clone()));
            a.ret();
        });
        program.map_err(|error| error.to_string())
    };
    let timed = play.clone().time_us(9..=9).stack(4).item();
    let program = build(timed.clone(), B | HL, (46, 6)).unwrap();
    assert_eq!(Rig::load(&program).call(program.entry()).run()?.time, Micros(46));
    for (result, fault) in [
        (build(timed.clone(), B | HL, (45, 6)), "but can take 46 µs"),
        (build(timed.clone(), B | HL, (46, 5)), "but can use 6"),
        (build(timed, B.into(), (46, 6)), "HL is changed"),
        (build(play.item(), B | HL, (999, 99)), "has no greatest time"),
    ] {
        assert!(result.as_ref().unwrap_err().contains(fault), "{:?}", result.err());
    }
    Ok(())
}

#[test]
fn a_binary_that_does_not_match_its_description_is_refused() -> Result {
    let with_header = File::binary("P.BIN", Addr(0x5000), Addr(0), PLAYER).write();
    let program = Linker::new().link_item(Foreign::new("player", &with_header, 0x5000)?.item())?;
    assert_eq!(program.image().bytes, PLAYER);
    let elsewhere = Foreign::new("player", &PLAYER, 0x4000)?;
    let twins = elsewhere.clone().with_symbols("Play EQU 1\nPLAY EQU 2")?;
    for (error, message) in [
        (
            Foreign::new("player", &with_header, 0x4000).err(),
            "its header loads it at &5000, not &4000",
        ),
        (Foreign::new("player", &PLAYER, 0xFFFA).err(), "9 bytes cannot lie at &FFFA"),
        (elsewhere.clone().with_symbols("a EQU 1\nld a,b").err(), "line 2 of its symbol file"),
        (
            elsewhere.with_symbols(SYMBOLS)?.routine("play", PLAY).err(),
            "play is at &5004, outside &4000-&4008",
        ),
        (player()?.symbol("stop").err(), "it has no symbol \"stop\""),
        (twins.symbol("play").err(), "\"play\" could be Play or PLAY"),
    ] {
        let error = format!("{:?}", error.unwrap());
        assert!(error.starts_with(&format!("`player`: {message}")), "{error}");
    }
    Ok(())
}
