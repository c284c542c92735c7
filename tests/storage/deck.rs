//! The cassette deck, without the Z80.

use cpc464::tape::Deck;
use cpc464::{Config, Cpc, StateError};
use cpc464_media::tape::{Baud, Block, Ticks};
use cpc464_media::{File, Tape, limits};
use cpc464_spec::{Addr, Micros};
use cpc464_tests::tape_of;

fn playing(block: Block) -> Deck {
    let mut deck = Deck::default();
    deck.insert(Micros::ZERO, Tape::from_iter([block]));
    deck.set_motor(Micros::ZERO, true);
    deck
}

#[test]
fn fractions_of_a_microsecond_do_not_add_up_to_drift() {
    let mut deck = playing(Block::Tone { pulse: Ticks(583), pulses: 7000 });
    let (mut now, mut edges) = (Micros::ZERO, 0);
    while deck.next_change(now) != Micros::NEVER {
        let (level, next) = (deck.level(now), deck.next_change(now));
        assert_eq!(deck.level(next - Micros(1)), level);
        assert_ne!(deck.level(next), level, "the last pulse too ends with an edge");
        (now, edges) = (next, edges + 1);
    }
    assert_eq!((edges, now), (7000, Micros(583 * 2000)));
}

#[test]
fn the_tape_moves_only_while_the_motor_runs_and_play_is_down() {
    let mut deck = playing(Block::Tone { pulse: Ticks::from_micros(1000), pulses: 100 });
    deck.set_motor(Micros(1500), false);
    assert_eq!(deck.next_change(Micros(9000)), Micros::NEVER);
    deck.set_playing(Micros(10_000), false);
    deck.set_motor(Micros(20_000), true);
    deck.set_playing(Micros(30_000), true);
    assert_eq!(deck.position(Micros(30_000)), Micros(1500));
    assert_eq!(deck.next_change(Micros(30_000)), Micros(30_500));

    assert_eq!(deck.position(Micros::seconds(9)), deck.length());
    deck.wind_to(Micros::seconds(9), Micros(3999));
    assert!(deck.level(Micros::seconds(9)));
    assert!(!deck.level(Micros::seconds(9) + Micros(1)));
}

#[test]
fn what_is_sent_to_the_tape_is_recorded_as_records() {
    let file = File::binary("SAVED", Addr(0x4000), Addr(0), [0x42; 3000]);
    let source = tape_of(Baud::SLOW, std::slice::from_ref(&file));

    let mut deck = playing(Block::Pause(1));
    assert_eq!(deck.recording(), None);
    let mut ticks = 0;
    for pulse in source.pulses() {
        deck.set_output(Ticks::to_micros(ticks), pulse.high);
        ticks += pulse.ticks;
    }
    let recording = deck.recording().unwrap();
    assert_eq!(recording.file("SAVED"), Ok(file));
    let records = recording.blocks().iter().filter(|block| matches!(block, Block::Turbo { .. }));
    assert_eq!(records.count(), 4);
}

#[test]
fn a_port_that_changes_too_seldom_or_too_fast_records_nothing() {
    let mut deck = playing(Block::Pause(1));
    (0..1000).for_each(|frame| deck.set_output(Micros::frames(frame), frame % 2 == 0));
    (0..1000).for_each(|n| deck.set_output(Micros::seconds(30) + Micros(4 * n), n % 2 == 0));
    assert_eq!((deck.recording(), deck.recorded_pulses()), (None, 0));
}

#[test]
fn the_tape_that_records_has_an_end() {
    let mut deck = playing(Block::Pause(1));
    (0..5_000_000).for_each(|edge| deck.set_output(Micros(50 * edge), edge % 2 == 0));
    assert!(deck.recording_is_full());
    assert!(deck.recorded_pulses() < 3_000_000);
}

#[test]
fn the_tape_that_records_ends_while_it_can_still_be_read() {
    let mut deck = playing(Block::Pause(1));
    for minute in 0..300 {
        let start = Micros::seconds(60 * minute);
        (0..100).for_each(|edge| deck.set_output(start + Micros(50 * edge), edge % 2 == 0));
    }
    assert!(deck.recording_is_full());
    let length = Tape::read(&deck.recording().unwrap().write()).unwrap().length();
    assert!(length > limits::TAPE_LENGTH - Micros::seconds(60));
}

#[test]
fn a_state_whose_tape_has_no_end_of_empty_pulses_is_refused() {
    let state = |tones| {
        let mut cpc = Cpc::new(&Config::default());
        let tone = Block::Tone { pulse: Ticks(0), pulses: u16::MAX };
        cpc.insert_tape(Tape::from_iter(vec![tone; tones]));
        Cpc::from_state(&cpc.save_state()).map(drop)
    };
    assert_eq!([state(900), state(1000)], [Ok(()), Err(StateError::Damaged)]);
}
