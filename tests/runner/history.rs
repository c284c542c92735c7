//! Rewinding, and recordings.

use cpc464::{Cpc, CrtcKind};
use cpc464_asm::cpc::keyboard;
use cpc464_harness::{News, Rig, Script};
use cpc464_runner::Key;

use super::saves::{saver, saves_on};
use super::*;

/// Folds every scan of the cursor keys into a byte, so a key a frame out of place shows.
fn digest_keys(a: &mut Asm) {
    a.never_returns();
    a.forever(|a| {
        a.halt();
        a.call(keyboard::scan);
        a.ld(HL, 0x9000);
        a.ld(A, [keyboard::KEYS]);
        a.add(A, [HL]);
        a.rlca();
        a.ld([HL], A);
    });
}

fn digester() -> Seat {
    let mut rig = Rig::load(&assemble(digest_keys).unwrap());
    rig.write(0x38, &[0xFB, 0xC9]).unwrap(); // ei : ret
    let registers = cpc464::Registers { iff1: true, im: 1, ..rig.cpc().registers() };
    rig.cpc_mut().set_registers(registers);
    Seat::new(rig.runner().clone())
}

/// The machine with no sound in the making, which a rewind does not bring back.
fn silent(cpc: &Cpc) -> Cpc {
    let mut cpc = cpc.clone();
    cpc.set_sample_rate(None);
    cpc
}

/// Plays `frames` with keys that change often, and gives the machine before each.
fn play(seat: &mut Seat, frames: u64) -> Vec<Cpc> {
    let frame = |frame: u64| {
        let before = silent(seat.player.runner().cpc());
        let keys = [(Key::Up, 3), (Key::Right, 7)].into_iter();
        seat.player.set_switches(keys.filter(|(_, period)| frame / period % 2 == 1).map(|it| it.0));
        seat.frames(1);
        before
    };
    (0..frames).map(frame).collect()
}

fn script(seat: &Seat) -> String {
    let (head, steps) = seat.player.recording().unwrap();
    format!("{head}{steps}")
}

#[test]
fn rewinding_returns_to_each_earlier_frame_even_across_a_reset() {
    let mut seat = digester();
    let mut past = play(&mut seat, 60);
    assert_ne!(seat.player.runner().cpc().ram(), past[50].ram());
    past.push(silent(seat.player.runner().cpc()));
    seat.player.reset();
    past.extend(play(&mut seat, 10).into_iter().skip(1));
    let mut runner = seat.player.runner().clone();
    for expected in past.iter().rev() {
        assert!(runner.rewind(1));
        assert!(silent(runner.cpc()) == *expected, "frame {}", runner.frames());
    }
    assert!(!runner.rewind(1));
}

#[test]
fn a_minute_can_be_rewound_and_little_more_is_kept() {
    let mut seat = digester();
    seat.frames(3800);
    let mut runner = seat.player.runner().clone();
    runner.rewind(u64::MAX);
    let past = (seat.player.runner().now() - runner.now()).as_seconds();
    assert!((60.0..68.0).contains(&past), "{past} s");
}

#[test]
fn a_recording_repeats_a_run_that_was_partly_rewound() {
    let mut seat = digester();
    seat.player.record("");
    play(&mut seat, 40);
    (0..5).for_each(|_| assert!(seat.player.rewind()));
    play(&mut seat, 30);
    let mut replay = Rig::bare();
    Script::parse(&script(&seat)).unwrap().run(&mut replay).unwrap();
    assert!(*replay.cpc() == silent(seat.player.runner().cpc()));
}

/// A recorded run on a 128K machine with a type 1 CRTC, which saves A on one disc and B on another.
fn recorded_saves() -> Seat {
    let images = vec![image("a.dsk", disc(&[saver()])), image("b \"\\\n\x1b.dsk", disc(&[]))];
    let config = cpc464::Config {
        crtc: CrtcKind::Type1,
        ram: cpc464::RamSize::K128,
        ..cpc464_runner::free_config()
    };
    let mut seat = Seat::new(
        Runner::start(&config.into(), &Software { images, ..Default::default() }).unwrap().0,
    );
    seat.player.record("");
    for (slot, character) in [(0, 'a'), (1, 'b')] {
        seat.frames(250);
        seat.player.swap(slot).unwrap();
        seat.player.stroke(Stroke::Typed(character));
    }
    seat.frames(250);
    seat
}

#[test]
fn a_recording_holds_its_machine_and_its_discs_as_they_began() {
    let seat = recorded_saves();
    let (played, script) = (seat.player.runner(), script(&seat));
    assert!(
        !script.contains('\x1b') && script.contains("\nswap 2 # b \"\\\\n\\u{1b}.dsk\n"),
        "{script}"
    );
    assert_eq!([0, 1].map(|slot| saves_on(played, slot)), ["A", "B"]);

    // The disc is as the run left it, and the script has been made into a test.
    let saved = Medium::from(played.shelf().slots()[0].disc().unwrap().clone());
    let mut replay = Rig::boot(saved).unwrap();
    let test = Script::parse(&format!("{script}expect text \"b+\"")).unwrap();
    test.run_telling(&mut replay, |news| panic!("{news:?}")).unwrap();
    assert!(*replay.cpc() == silent(played.cpc()));
    assert_eq!([0, 1].map(|slot| saves_on(replay.runner(), slot)), ["A", "B"]);
}

#[test]
fn a_recording_with_checks_does_not_pass_on_an_old_build() {
    let script = script(&recorded_saves());
    let run = |script: &str| {
        let (mut rig, mut told) =
            (Rig::boot(disc(&[binary(|a| a.forever(|a| a.halt()))])).unwrap(), Vec::new());
        let outcome = Script::parse(script).unwrap().run_telling(&mut rig, |news| told.push(news));
        (outcome.is_ok(), told)
    };
    assert_eq!(run(&script), (true, vec![News::RecordedBuild]));
    assert_eq!(run(&format!("{script}expect text \"b+\"")), (false, vec![News::PresentBuild]));
}

#[test]
fn a_damaged_machine_in_a_recording_is_an_error() {
    let mut seat = digester();
    seat.player.record("");
    let script = script(&seat);
    let machine = script.lines().find(|line| line.starts_with("machine")).unwrap();
    for length in [12, 40, machine.len() / 8 * 4] {
        let outcome = Script::parse(&machine[..length]).and_then(|it| it.run(&mut Rig::bare()));
        assert!(outcome.is_err_and(|error| !error.is_unmet()), "{length}");
    }
}
