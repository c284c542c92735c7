//! Random programs, made of the things that the emulator takes shortcuts through.

use cpc464::disc::Drive;
use cpc464::media::tape::{Bits, Block, Ticks};
use cpc464::media::{Disc, Format, Snapshot, Tape};
use cpc464::{Addr, Config, Cpc, CrtcKind, RamFill, RamSize, Registers};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

pub const START: u16 = 0x4000;
/// The high byte of a table of Gate Array commands.
const PALETTE_PAGE: u8 = 0x20;

/// A machine's fittings and program.
#[derive(Clone, Debug)]
pub struct Setup {
    crtc: CrtcKind,
    /// Fills RAM, which is what the screen shows and what a stray jump runs.
    seed: u64,
    pairs: [u16; 4],
    code: Vec<u8>,
    media: bool,
}

impl Setup {
    pub fn machine(&self) -> Cpc {
        let (ram, fill) = (RamSize::K128, RamFill::Noise(self.seed));
        let config = Config { crtc: self.crtc, ram, fill, ..Config::default() };
        let mut cpc = Cpc::from_snapshot(&config, &Snapshot { ram: vec![], ..Snapshot::default() });
        let [af, bc, de, hl] = self.pairs;
        cpc.set_registers(Registers { af, bc, de, hl, pc: START, sp: 0x3000, ..cpc.registers() });
        cpc.load(Addr(0x38), &[0xFB, 0xC9]); // ei : ret
        cpc.load(Addr(START), &[&self.code[..], &load(0xC3, START)].concat());
        for byte in &mut cpc.ram_mut()[usize::from(PALETTE_PAGE) << 8..][..256] {
            *byte = if *byte < 0xF0 { *byte & 0x7F } else { *byte & 0x9F | 0x0C };
        }
        cpc.set_sample_rate(Some(44_100));
        if self.media {
            cpc.insert_disc(Drive::A, Disc::formatted(Format::Data));
        }
        let mut tape = Tape::default();
        let (zero, one) = (Ticks::from_micros(170), Ticks::from_micros(700));
        tape.push(Block::Data { bits: Bits::new(zero, one, &cpc.ram()[..32]), pause_ms: 1 });
        cpc.insert_tape(tape);
        cpc
    }
}

/// ld bc,port+value : out (c),c
fn out(port: u8, value: u8) -> Vec<u8> {
    vec![0x01, value, port, 0xED, 0x49]
}

/// An instruction with a 16-bit value.
fn load(code: u8, value: u16) -> Vec<u8> {
    [&[code][..], &value.to_le_bytes()].concat()
}

fn set_crtc(register: u8, value: u8) -> Vec<u8> {
    [out(0xBC, register), out(0xBD, value)].concat()
}

/// It keeps the tape's motor running.
fn set_psg(register: u8, value: u8) -> Vec<u8> {
    let send = |byte, function| [out(0xF4, byte), out(0xF6, function), out(0xF6, 0x10)].concat();
    [send(register, 0xD0), send(value, 0x90)].concat()
}

fn crtc_write() -> impl Strategy<Value = Vec<u8>> {
    let value = prop_oneof![0..4u8, 0..66u8, any::<u8>()];
    // R0 moves every event in a line, so it gets more than its share.
    (prop_oneof![1 => Just(0), 4 => 0..14u8], value)
        .prop_map(|(register, value)| set_crtc(register, value))
}

/// Interlace on or off, perhaps with rows of another height.
fn interlace() -> impl Strategy<Value = Vec<u8>> {
    (0..4u8, 0..9u8)
        .prop_map(|(mode, last_line)| [set_crtc(8, mode), set_crtc(9, last_line)].concat())
}

fn psg_write() -> impl Strategy<Value = Vec<u8>> {
    (0..14u8, prop_oneof![0..20u8, any::<u8>()])
        .prop_map(|(register, value)| set_psg(register, value))
}

fn disc_command() -> impl Strategy<Value = Vec<u8>> {
    let byte = prop_oneof![0..3u8, 0xC1..0xCAu8, any::<u8>()];
    (any::<u8>(), vec(byte, 0..9)).prop_map(|(command, parameters)| {
        // ld bc,&FB7F : ld a,byte : out (c),a
        let send = |byte| [0x01, 0x7F, 0xFB, 0x3E, byte, 0xED, 0x79];
        let bytes = [command].into_iter().chain(parameters).flat_map(send);
        out(0xFA, 0x7F).into_iter().chain(bytes).collect()
    })
}

fn copy() -> impl Strategy<Value = Vec<u8>> {
    let to = prop_oneof![4 => 0xC000..=0xFFFFu16, 1 => START..START + 64, 1 => any::<u16>()];
    let kind = select(&[0xA0, 0xA8, 0xB0, 0xB8][..]);
    (any::<u16>(), to, 1..900u16, kind).prop_map(|(from, to, count, kind)| {
        let times = if kind < 0xB0 { count % 40 } else { 1 };
        [load(0x21, from), load(0x11, to), load(0x01, count), [0xED, kind].repeat(times.into())]
            .concat()
    })
}

/// A run of OUTI or OUTD, mostly of pens and inks.
fn block_output() -> impl Strategy<Value = Vec<u8>> {
    let one = select(vec![vec![0xED, 0xA3], vec![0xED, 0xA3, 0x04], vec![0xED, 0xAB, 0x04]]);
    (one, 1..20usize, 0..=255u8).prop_map(|(one, times, from)| {
        [vec![0x21, from, PALETTE_PAGE, 0x01, 0xFF, 0x80], one.repeat(times)].concat()
    })
}

/// An instruction of the kind that waiting loops are made of.
fn loop_instruction() -> impl Strategy<Value = Vec<u8>> {
    let register = || select(&[0u8, 1, 1, 2, 3, 7, 7][..]);
    let number = prop_oneof![0..4u8, any::<u8>()];
    prop_oneof![
        4 => (register(), 4..6u8).prop_map(|(r, inc_or_dec)| vec![r << 3 | inc_or_dec]),
        2 => (0..6u8).prop_map(|pair| vec![pair << 3 | 3]),
        4 => (register(), register()).prop_map(|(to, from)| vec![0x40 | to << 3 | from]),
        4 => (0..8u8, register()).prop_map(|(operation, r)| vec![0x80 | operation << 3 | r]),
        3 => (0..8u8, number).prop_map(|(operation, n)| vec![0xC6 | operation << 3, n]),
        1 => (register(), any::<u8>()).prop_map(|(r, n)| vec![r << 3 | 6, n]),
        1 => (0..8u8).prop_map(|operation| vec![operation << 3 | 7]),
        1 => any::<u8>().prop_map(|code| vec![0xCB, code]),
        1 => (0x40..0xC0u8).prop_map(|code| vec![0xDD, code, 0]),
        1 => (0..4u8).prop_map(|condition| vec![0x20 | condition << 3, 1, 0x00]),
        1 => select(&[0xF5u8, 0xFB][..]).prop_map(|port| vec![0x06, port, 0xED, 0x78]),
        2 => select(&[0xF5u8, 0xFB][..]).prop_map(|port| vec![0x3E, port, 0xDB, 0x7E]),
        1 => select(vec![
            vec![0x08], vec![0xD9], vec![0xEB], vec![0xF5, 0xD1], vec![0x19], vec![0x1A],
            vec![0xED, 0x5F], vec![0xED, 0x4F], vec![0xED, 0x47], vec![0xED, 0x44], vec![0xED, 0xA1],
        ]),
    ]
}

/// A few instructions and a jump back to the first: DJNZ, or JR on a condition.
fn waiting_loop() -> impl Strategy<Value = Vec<u8>> {
    (vec(loop_instruction(), 0..6), 0..9u8).prop_map(|(body, kind)| {
        let body = body.concat();
        let back = |extra: usize| (body.len() + extra).wrapping_neg() as u8;
        let jump = match kind {
            0 | 1 => vec![0x10, back(2)],
            2..=5 => vec![0x20 | (kind - 2) << 3, back(2)],
            6 => vec![0x20, back(2)],
            _ => vec![0xCB, 0x7F, 0x20 | (kind & 1) << 3, back(4)], // on bit 7 of A
        };
        [body, jump].concat()
    })
}

/// A run of NOPs, or `djnz $`.
fn padding() -> impl Strategy<Value = Vec<u8>> {
    prop_oneof![vec(Just(0x00), 1..70), any::<u8>().prop_map(|turns| vec![0x06, turns, 0x10, 0xFE])]
}

/// A screen cut into frames of a few lines, with VSYNC held off or brought on by R7.
fn split_screen() -> impl Strategy<Value = Vec<u8>> {
    (0..3u8, 0..3u8, prop_oneof![0..4u8, Just(127)]).prop_map(|(rows, lines, vsync_row)| {
        [set_crtc(4, rows), set_crtc(9, lines), set_crtc(7, vsync_row)].concat()
    })
}

/// Two pieces of code, of which the second puts back what the first changed. Some leave a trace on
/// the way, and some only seem to put it back.
fn change_and_undo() -> impl Strategy<Value = [Vec<u8>; 2]> {
    let on_port = |port, changed, normal| [out(port, changed), out(port, normal)];
    let to_psg =
        |register, changed, normal| [set_psg(register, changed), set_psg(register, normal)];
    let traceless = select(vec![
        [vec![0xE5], vec![0xE1]],                   // push hl … pop hl
        [vec![0xF5, 0xD5], vec![0xD1, 0xF1]],       // push af : push de … pop de : pop af
        [vec![0xC5, 0xC1], vec![0xD5, 0xD1]],       // the same stack word, with two values
        [vec![0x34], vec![0x35]],                   // inc (hl) … dec (hl)
        [vec![0xD9], vec![0xD9]],                   // exx
        [vec![0xF3], vec![0xFB]],                   // di … ei
        on_port(0x7F, 0x80, 0x8C),                  // the ROMs
        on_port(0x7F, 0xC5, 0xC0),                  // a bank of RAM
        on_port(0xF6, 0x55, 0x10),                  // a line of the keyboard
        [vec![0x06, 0xF5, 0xED, 0x78], vec![0x77]], // VSYNC and the tape, kept in (hl)
    ]);
    let telling = select(vec![
        on_port(0x7F, 0x4B, 0x54), // an ink
        on_port(0x7F, 0x8E, 0x8C), // the mode
        on_port(0x7F, 0x9C, 0x8C), // the interrupt counter
        on_port(0xF6, 0x00, 0x10), // the tape motor
        on_port(0xFA, 0x7F, 0x7E), // the disc motor
        to_psg(8, 15, 0),
        [set_crtc(1, 20), set_crtc(1, 40)],
        [vec![0xD9, 0x13, 0xD9], vec![]], // a count in DE'
        [vec![0xDD, 0x34, 0x00], vec![]], // a count in memory
        [[0x06, 0xF4, 0xED, 0x78, 0x3C, 0xED, 0x79, 0xAF].into(), vec![]], // a count in the PPI
        [vec![0xED, 0x5F, 0xE6, 0x40], vec![]], // a bit of R
    ]);
    prop_oneof![4 => traceless, 1 => telling]
}

/// An endless loop of changes that are undone in turn, with its stack and data on screen or off.
fn restoring_loop() -> impl Strategy<Value = Vec<u8>> {
    let place = || prop_oneof![Just(0x3000), 0xC000..=0xFFFFu16];
    (place(), place(), vec(change_and_undo(), 1..6)).prop_map(|(stack, data, pairs)| {
        let start = [load(0x31, stack), load(0x21, data), out(0xF7, 0x82), set_psg(7, 0x3F)];
        let start = start.concat();
        let (changes, undoings): (Vec<_>, Vec<_>) = pairs.into_iter().map(|[a, b]| (a, b)).unzip();
        let turn: Vec<_> =
            changes.into_iter().chain(undoings.into_iter().rev()).flatten().collect();
        let again = load(0xC3, START + start.len() as u16);
        [start, turn, again].concat()
    })
}

fn fragment() -> impl Strategy<Value = Vec<u8>> {
    prop_oneof![
        4 => any::<u8>().prop_map(|value| out(0x7F, value & 0x7F)),
        1 => (0..32u8).prop_map(|rmr| out(0x7F, 0x8C | rmr)),
        3 => crtc_write(),
        3 => psg_write(),
        1 => disc_command(),
        1 => (any::<u8>(), any::<u8>()).prop_map(|(port, value)| out(port, value)),
        3 => copy(),
        2 => block_output(),
        2 => waiting_loop(),
        2 => padding(),
        1 => split_screen(),
        1 => interlace(),
        1 => select(vec![
            vec![0xFB, 0x76],                               // ei : halt
            vec![0xF3],                                     // di
            vec![0x06, 0xF5, 0xED, 0x78, 0x1F, 0x30, 0xFB], // wait for VSYNC
            vec![0x31, 0x50, 0xC8, 0xE5, 0xF5],             // push onto the screen
        ]),
    ]
}

fn with_code(code: impl Strategy<Value = Vec<u8>>, media: bool) -> impl Strategy<Value = Setup> {
    (select(&CrtcKind::ALL[..]), any::<u64>(), any::<[u16; 4]>(), code)
        .prop_map(move |(crtc, seed, pairs, code)| Setup { crtc, seed, pairs, code, media })
}

/// A program that drives every chip.
pub fn setup() -> impl Strategy<Value = Setup> {
    with_code(vec(fragment(), 1..16).prop_map(|fragments| fragments.concat()), true)
}

/// One waiting loop, with the tape running.
pub fn one_loop() -> impl Strategy<Value = Setup> {
    let after = [0x24, 0x0D]; // inc h : dec c
    with_code(
        waiting_loop().prop_map(move |it| [&[0x3E, 0xF6, 0xD3, 0xFF][..], &it, &after].concat()),
        false,
    )
}

/// Split screens, each left alone for a while.
pub fn splits() -> impl Strategy<Value = Setup> {
    let split = (prop_oneof![3 => split_screen(), 1 => interlace(), 1 => crtc_write()], padding())
        .prop_map(|(split, padding)| [split, padding].concat());
    with_code(vec(split, 1..6).prop_map(|splits| splits.concat()), false)
}

/// One long loop that may put back all that it changes.
pub fn long_loop() -> impl Strategy<Value = Setup> {
    with_code(restoring_loop(), true)
}

/// Random bytes, which soon stray into the random bytes that fill RAM.
pub fn any_code() -> impl Strategy<Value = Setup> {
    with_code(vec(any::<u8>(), 0..300), true)
}

/// Random port accesses.
pub fn any_ports() -> impl Strategy<Value = Setup> {
    let access = any::<[u8; 4]>()
        .prop_map(|[low, high, a, way]| vec![0x01, low, high, 0x3E, a, 0xED, 0x78 | way & 1]);
    let piece = prop_oneof![2 => access, 1 => crtc_write()];
    with_code(vec(piece, 0..60).prop_map(|pieces| pieces.concat()), true)
}
