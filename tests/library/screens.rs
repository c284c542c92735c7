//! The frame's timetable, the split screen, the palette and double buffering.

use cpc464::{Config, CrtcKind};
use cpc464_asm::cpc::frame::{self, Timetable};
use cpc464_asm::cpc::panel::Panel;
use cpc464_asm::cpc::{Picture, boxes, buffers, machine, palette, video};
use cpc464_asm::prelude::*;
use cpc464_harness::{Result, Rig, free_config};

use crate::bench::{assert_same, shown, speckled};

ram! { static COUNT: u8; }

fn count(a: &mut Asm) {
    a.clobbers(HL);
    a.ld(HL, COUNT);
    a.inc([HL]);
    a.ret();
}

/// In place: starts the interrupts, and gives each pen the colour of its own number.
pub fn start(a: &mut Asm) {
    machine::take_over(a);
    palette::set(a, &Colour::ALL[..16]);
    if a.given::<Timetable>().is_some() {
        a.call(frame::install);
    }
}

fn counting(a: &mut Asm) {
    start(a);
    a.call(frame::resume);
    a.forever(|a| {
        a.call(frame::await_frame);
        a.call(count);
    });
}

#[test]
fn a_panel_of_any_height_stands_steady_on_every_crtc() -> Result {
    let upper = speckled(160, 200, Mode::Zero, 0);
    for rows in 2..=12 {
        let lower = speckled(160, 8 * usize::from(rows), Mode::Zero, 5);
        let timetable = Timetable::new().with_panel(Panel::new(rows), &lower, Mode::Zero);
        let program = machine::linker(0x1000).with(timetable).link(counting)?;
        for crtc in CrtcKind::ALL {
            let mut rig = Rig::load_with(&Config { crtc, ..free_config() }, &program);
            rig.check_hardware();
            rig.run_until_byte(COUNT, 1)?;
            rig.write(video::SCREEN, &upper.screen(Mode::Zero))?;
            rig.run_frames(10)?;
            rig.timing(3)?.expect_stable()?;
            rig.expect_no_findings()?;
            // One type shows everything a character to the left.
            if crtc != CrtcKind::Type4 {
                let expected = upper.overlaid(&lower, 0, 200 - lower.height());
                assert_same(&shown(&rig, Mode::Zero), &expected, &format!("{rows} rows, {crtc:?}"));
            }
            assert_eq!(rig.byte(frame::MISSED_FRAMES)?, 0);
        }
    }
    Ok(())
}

#[test]
fn each_task_runs_once_a_frame_whether_work_starts_early_or_not() -> Result {
    let timetable = Timetable::new().at_tick(5, count).each_frame(count).with_input(count);
    let mut rig = Rig::load(&machine::linker(0x1000).with(timetable).link(counting)?);
    rig.run_frames(10)?;
    for early in [0, 0xFF, 0] {
        rig.run_to_vsync()?;
        rig.write_byte(frame::START_EARLY, early)?;
        rig.write_byte(COUNT, 0)?;
        rig.run_frames(5)?;
        assert_eq!(rig.byte(COUNT)?, 5 * 4);
    }
    Ok(())
}

#[test]
fn the_build_refuses_what_would_upset_the_interrupts_or_the_stack() {
    let fault = |linker: Linker| linker.link(counting).unwrap_err().to_string();
    let with = |timetable| fault(machine::linker(0x1000).with(timetable));
    let rude = generated("rude", |a| a.clobbers(IY).ret());
    assert!(with(Timetable::new().in_flyback(rude)).contains("IY is changed"));
    assert!(with(Timetable::new().with_stack(12)).contains("has a budget of 10 bytes of stack"));
    assert!(with(Timetable::new().with_stack(254)).contains("`counting` has a budget of 2 bytes"));
    assert!(
        assemble(frame::install).unwrap_err().to_string().contains("give the linker a `Timetable`")
    );
}

#[test]
fn the_palette_fades_and_single_pens_change() -> Result {
    let linker = machine::linker(0x1000).with(Timetable::new().in_flyback(palette::send));
    let linker = linker.also(palette::fade_out).also(palette::brighten).also(palette::set_pen);
    let mut rig = Rig::load(&linker.link(counting)?);
    let pen_0 = |rig: &mut Rig| {
        rig.run_frames(2)
            .map(|()| Colour::ALL[usize::from(shown(rig, Mode::Zero).pen(0, 0).unwrap())])
    };
    rig.run_until_byte(COUNT, 1)?;
    rig.call(palette::set_pen).a(0).c(Colour::BrightWhite.firmware()).run()?;
    assert_eq!(pen_0(&mut rig)?, Colour::BrightWhite);
    rig.call(palette::fade_out).with_interrupts().run()?;
    for colour in
        [Colour::Black, Colour::Blue, Colour::White, Colour::BrightWhite, Colour::BrightWhite]
    {
        assert_eq!(pen_0(&mut rig)?, colour);
        rig.call(palette::brighten).run()?;
    }
    Ok(())
}

/// Wipes the hidden screen, which takes several frames, and draws a box a byte further on.
fn gliding(a: &mut Asm) {
    start(a);
    a.forever(|a| {
        a.ld(A, Mode::One.solid(1));
        a.call(buffers::fill);
        a.ld(A, [COUNT]);
        a.ld(E, A);
        a.ld(D, 45);
        a.call(buffers::locate);
        a.ex(DE, HL);
        a.ld(C, Mode::One.solid(3));
        a.call(boxes::solid(10, 100));
        a.call(buffers::flip);
        a.call(count);
    });
}

#[test]
fn with_two_buffers_only_finished_pictures_are_shown() -> Result {
    for linker in [machine::linker(0x1000), machine::linker(0x1000).with(Timetable::new())] {
        let mut rig = Rig::load(&linker.with(Mode::One).link(gliding)?);
        rig.run_until_byte(COUNT, 2)?;
        let mut places = Vec::new();
        for _ in 0..30 {
            rig.run_to_vsync()?;
            let picture = shown(&rig, Mode::One);
            let left = (0..320).find(|&x| picture.pen(x, 45) == Some(3)).expect("a box is shown");
            let pen = |x, y| {
                Some(if (left..left + 40).contains(&x) && (45..145).contains(&y) { 3 } else { 1 })
            };
            assert_same(&picture, &Picture::from_fn(320, 200, pen), "between flips");
            places.push(left / 4);
        }
        places.dedup();
        assert!(places.len() >= 5 && places.windows(2).all(|it| it[1] == it[0] + 1), "{places:?}");
    }
    assert!(
        assemble(buffers::flip).is_err(),
        "the usual regions leave no room for a second screen"
    );
    Ok(())
}
