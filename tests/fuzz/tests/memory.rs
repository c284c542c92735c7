//! A tape takes the memory that its signal needs, however long it is.

use std::io::{self, Cursor};

use cpc464_fuzz::peak_memory;
use cpc464_media::tape::Baud;
use cpc464_media::{File, Tape};
use cpc464_tests::{noise, tape_of};

fn tape(files: usize) -> Tape {
    tape_of(Baud::FAST, &vec![File::ascii("A", noise(2048)); files])
}

#[test]
fn a_cdt_takes_little_more_than_its_size() {
    let cdt = tape(100).write();
    assert!(peak_memory(|| drop(Tape::read(&cdt).unwrap())) < cdt.len() * 5 / 4);
}

#[test]
fn listening_holds_one_file_at_a_time() {
    let [short, long] =
        [tape(1), tape(10)].map(|tape| peak_memory(|| tape.files().for_each(|it| _ = it.unwrap())));
    assert_eq!(short, long);
}

#[test]
fn sound_is_written_as_it_is_made_and_read_at_a_bit_a_sample() {
    let tape = tape(1);
    assert!(peak_memory(|| tape.write_wav_to(io::empty()).unwrap()) < 1000);
    let wav = tape.write_wav();
    assert!(peak_memory(|| drop(Tape::read_wav(Cursor::new(&wav)).unwrap())) < wav.len() / 3);
}
