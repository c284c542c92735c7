//! The routines that drive the Gate Array, the CRTC, the PSG and the keyboard.

use cpc464_asm::cpc::{crtc, keyboard, ports, psg, video};
use cpc464_asm::prelude::*;
use cpc464_harness::Result;

use crate::bench::Bench;

const TABLE: u16 = 0x8000;

#[test]
fn waiting_for_vsync_returns_once_a_frame() -> Result {
    let mut bench = Bench::new(video::wait_vsync)?;
    bench.call(|call| call)?;
    for _ in 0..3 {
        let waited = bench.call(|call| call)?.time;
        assert!(waited.0.abs_diff(Micros::FRAME.0) <= 8, "waited {waited}");
        assert!(bench.rig.cpc().crtc().in_vsync());
    }
    Ok(())
}

#[test]
fn a_palette_colours_each_pen_and_the_border() -> Result {
    let pens = &Colour::ALL[5..20];
    let table = assemble(|a| video::palette(a, pens, Colour::Lime))?.image().bytes;
    let mut bench = Bench::new(video::set_palette)?;
    bench.rig.write(TABLE, &table)?;
    bench.call(|call| call.hl(TABLE))?;
    let inks = bench.rig.cpc().snapshot().gate_array.inks.map(Colour::from_hardware);
    assert_eq!(inks[..], [pens, &[Colour::Black, Colour::Lime]].concat());

    let mut bench = Bench::new(video::set_ink)?;
    bench.call(|call| call.a(3).e(ports::ink(Colour::Pink)))?;
    assert_eq!(Colour::from_hardware(bench.rig.cpc().snapshot().gate_array.inks[3]), Colour::Pink);
    Ok(())
}

#[test]
fn the_standard_screen_is_restored() -> Result {
    let mut bench = Bench::new(generated("disturb_and_restore", |a| {
        a.clobbers(A | B | DE | HL);
        for register in [crtc::HORIZONTAL_DISPLAYED, crtc::VERTICAL_DISPLAYED, crtc::START_LOW] {
            a.ld(DE, pair(register, 9));
            a.call(video::set_crtc);
        }
        a.jp(video::standard_crtc);
    }))?;
    bench.call(|call| call)?;
    assert_eq!(bench.rig.cpc().snapshot().crtc.registers[..14], video::STANDARD_CRTC);
    Ok(())
}

#[test]
fn sound_registers_are_written_with_no_shortcut() -> Result {
    let values = [0x11, 1, 0x22, 2, 0x33, 3, 0x1F, 0x38, 15, 14, 16];
    let mut bench = Bench::new(psg::write_all)?;
    bench.rig.write(TABLE, &values)?;
    bench.rig.check_hardware();
    assert_eq!(bench.call(|call| call.hl(TABLE))?.hl, TABLE + 11);
    assert_eq!(bench.rig.cpc().snapshot().psg.registers[..11], values);
    bench.rig.expect_no_findings()?;

    let mut bench = Bench::new(generated("sound_and_silence", |a| {
        a.takes(A | E).clobbers(A | BC | DE);
        a.call(psg::write);
        a.ld(A, psg::VOLUME + 2);
        a.call(psg::write);
        a.jp(psg::silence);
    }))?;
    bench.rig.check_hardware();
    bench.call(|call| call.a(psg::NOISE).e(9))?;
    assert_eq!(bench.rig.cpc().snapshot().psg.registers[6..11], [9, psg::ALL_OFF, 0, 0, 0]);
    bench.rig.expect_no_findings()
}

#[test]
fn concert_a_has_period_142() {
    assert_eq!(psg::period(440.0), 142);
}

#[test]
fn each_key_is_found_by_every_way_of_asking() -> Result {
    let asking = |name, ask: Item| {
        Bench::new(generated(name, move |a| {
            a.takes(A).returns(A | Carry | Zero).clobbers(BC | DE | HL).unchecked("serves both");
            a.push(AF);
            a.call(keyboard::scan);
            a.pop(AF);
            a.jp(ask.clone());
        }))
    };
    let mut first = asking("first", keyboard::first_down.item())?;
    let mut is_down = asking("is", keyboard::is_down.item())?;
    first.rig.check_hardware();
    assert!(!first.call(|call| call)?.carry);
    for key in Key::ALL {
        first.rig.hold(key);
        is_down.rig.hold(key);
        let found = first.call(|call| call)?;
        assert_eq!((found.carry, found.a), (true, key.number()));
        assert!(is_down.call(|call| call.a(key.number()))?.zero);
        assert!(!is_down.call(|call| call.a(key.number() ^ 1))?.zero);
        first.rig.release(key);
        is_down.rig.release(key);
    }
    first.rig.expect_no_findings()
}

#[test]
fn one_key_is_tested_in_place() -> Result {
    let mut bench = Bench::new(generated("space_is_down", |a| {
        a.returns(Zero).clobbers(A | BC | DE | HL);
        a.call(keyboard::scan);
        keyboard::test(a, Key::Space);
        a.ret();
    }))?;
    bench.rig.hold(Key::N);
    assert!(!bench.call(|call| call)?.zero);
    bench.rig.hold(Key::Space);
    assert!(bench.call(|call| call)?.zero);
    Ok(())
}

#[test]
fn the_matrix_can_be_read_to_any_address() -> Result {
    let mut bench = Bench::new(keyboard::scan_to)?;
    bench.rig.hold(Key::Space).hold(Key::JoyUp);
    bench.call(|call| call.hl(0x80FB))?;
    assert_eq!(bench.rig.read(0x80FB, 10)?, [255, 255, 255, 255, 255, 0x7F, 255, 255, 255, 0xFE]);
    Ok(())
}
