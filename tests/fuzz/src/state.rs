//! Saved states whose fields have been edited.
//!
//! A state's checksum would refuse any mutation of its bytes, so the fields are changed and the
//! state is packed again.

use std::sync::LazyLock;

use arbitrary::{Result, Unstructured};
use cpc464::disc::Drive;
use cpc464::spec::fdc::msr;
use cpc464::spec::port;
use cpc464::{Addr, Config, Cpc, Micros};
use cpc464_media::{Disc, Snapshot, Tape};
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::decompress_to_vec_zlib;
use rmpv::Value;

use crate::controller::{Action, Host};
use crate::{Target, accepted, noise, samples};

/// The input chooses one of a few machines, some of its fields, and what to do to each.
pub const STATE: Target = Target { name: "state", seeds: || noise(100, 24), words: b"", property };

/// The signature and the version.
const HEADER: &[u8] = b"cpc464 state\n\x02";
const MOST_EDITS: usize = 4;

/// Sends a count to the Gate Array and the PPI, and so to the PSG and the tape, and reads the
/// tape and the disc controller.
const PROGRAM: [u8; 26] = [
    0x14, // inc d
    0x06, 0xF4, 0xED, 0x51, // ld b,&F4 : out (c),d
    0x04, 0xED, 0x78, // inc b : in a,(c)
    0x04, 0xED, 0x51, // inc b : out (c),d
    0x01, 0x7E, 0xFB, 0xED, 0x78, // ld bc,&FB7E : in a,(c)
    0x7A, 0xE6, 0x5F, 0x06, 0x7F, // ld a,d : and &5F : ld b,&7F
    0xED, 0x79, // out (c),a
    0x76, // halt
    0x18, 0xE6, // jr to the start
];

/// The fields of machines that are idle, and in the middle of a read, a write, a format and a seek.
static MACHINES: LazyLock<[Vec<u8>; 5]> = LazyLock::new(|| {
    let commands = [
        [0x08; 9],
        [0x46, 0, 0, 0, 0xC5, 2, 0xC5, 0x2A, 0xFF],
        [0x45, 0, 0, 0, 0xC5, 2, 0xC5, 0x2A, 0xFF],
        [0x4D, 0, 2, 9, 0x52, 0xE5, 0, 0, 0],
        [0x0F, 0, 30, 0, 0, 0, 0, 0, 0],
    ];
    commands.map(|command| {
        let state = machine(command).save_state();
        decompress_to_vec_zlib(state.strip_prefix(HEADER).unwrap()).unwrap()
    })
});

fn machine(command: [u8; 9]) -> Cpc {
    const START: Addr = Addr(0x4000);
    let program = cpc464_media::File::binary("", START, START, PROGRAM);
    let mut snapshot = Snapshot::running(&program).unwrap();
    (snapshot.cpu.iff1, snapshot.cpu.de) = (true, u16::from(command[0]) << 10);
    snapshot.psg.registers[..14].copy_from_slice(&[9, 1, 9, 0, 9, 0, 5, 0x30, 15, 16, 7, 9, 0, 14]);
    let mut cpc = Cpc::from_snapshot(&Config::default(), &snapshot);
    cpc.set_sample_rate(Some(44_100));

    let disc = Disc::read(&samples::protected_disc()).unwrap();
    cpc.insert_disc(Drive::A, disc);
    cpc.write_port(port::DISC_MOTOR, 1);
    cpc.insert_tape(Tape::read(&samples::cdt(&samples::BLOCKS)).unwrap());
    cpc.run_for(Micros::millis(450));
    cpc.take_samples();

    for (index, byte) in command.into_iter().enumerate() {
        if index == 0 || cpc.fdc().clone().status(cpc.now()) & 0xF0 == msr::READY | msr::BUSY {
            cpc.write_port(port::DISC_DATA, byte);
        }
        cpc.run_for(Micros(10));
    }
    cpc.run_for(Micros::millis(1));
    cpc
}

/// Changes one part of `value`. Each level is a choice, so long lists do not crowd out the rest.
fn edit(value: &mut Value, choices: &mut Unstructured) -> Result<()> {
    match value {
        Value::Map(fields) if !fields.is_empty() => {
            // Most of the machine is two levels down, so the larger parts are chosen more often.
            let weight = |field: &Value| field.as_map().map_or(1, |it| it.len().max(1));
            let places =
                fields.iter().enumerate().flat_map(|(place, it)| vec![place; weight(&it.1)]);
            let place = choices.choose_iter(places.collect::<Vec<_>>())?;
            edit(&mut fields[place].1, choices)?;
        }
        Value::Array(items) if !items.is_empty() => {
            let place = choices.choose_index(items.len())?;
            match choices.int_in_range(0..=9)? {
                0 => items.truncate(place),
                1 => items.push(items[place].clone()),
                _ => edit(&mut items[place], choices)?,
            }
        }
        Value::Binary(bytes) if !bytes.is_empty() => {
            let place = choices.choose_index(bytes.len())?;
            match choices.int_in_range(0..=9)? {
                0 => bytes.truncate(place),
                _ => bytes[place] = choices.arbitrary()?,
            }
        }
        Value::Boolean(flag) => *flag = !*flag,
        _ => *value = number(value.as_i64().unwrap_or(0), choices)?,
    }
    Ok(())
}

/// A number near `old`, near a power of two, or anywhere.
fn number(old: i64, choices: &mut Unstructured) -> Result<Value> {
    Ok(match choices.int_in_range(0..=5)? {
        0 => old.saturating_add(choices.arbitrary::<i8>()?.into()).into(),
        1 | 2 => choices.arbitrary::<u8>()?.into(),
        3 => (u64::MAX >> *choices.choose(&[0, 1, 8, 32, 33, 48, 49, 56])?).into(),
        4 => choices.arbitrary::<i64>()?.into(),
        _ => choices.arbitrary::<u16>()?.into(),
    })
}

fn edited_state(mut choices: Unstructured) -> Result<Vec<u8>> {
    let mut machine =
        rmpv::decode::read_value(&mut choices.choose(&*MACHINES)?.as_slice()).unwrap();
    for _ in 0..choices.int_in_range(1..=MOST_EDITS)? {
        edit(&mut machine, &mut choices)?;
    }
    let mut fields = Vec::new();
    rmpv::encode::write_value(&mut fields, &machine).unwrap();
    Ok([HEADER, &compress_to_vec_zlib(&fields, 0)].concat())
}

fn property(input: &[u8]) {
    let Ok(state) = edited_state(Unstructured::new(input)) else { return };
    let Some(mut cpc) = accepted(Cpc::from_state(&state)) else { return };
    cpc.frame();
    cpc.run_frame();
    cpc.run_for(Micros::millis(5));
    cpc.frame();
    cpc.take_samples();
    cpc.snapshot();

    let now = cpc.now();
    let mut host = Host::new(cpc.fdc().clone(), now);
    host.perform(Action::Serve(1200, 0));
    host.fdc.disc(Drive::A).map(Disc::write);

    let mut deck = cpc.deck().clone();
    deck.set_motor(now, true);
    deck.next_change(now + Micros::millis(10));
    (0..100).for_each(|edge| deck.set_output(now + Micros(10_000 + 100 * edge), edge % 2 == 0));
    deck.recording().as_ref().map(Tape::write);
}
