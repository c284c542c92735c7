//! Random use of the disc controller. `PROPTEST_CASES` makes the search longer.

use cpc464::disc::{Controller, Drive};
use cpc464_media::Disc;
use cpc464_media::disc::Sector;
use cpc464_spec::Micros;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::host::Host;

#[derive(Clone, Debug)]
enum Action {
    /// Sends as many of these bytes as the controller will take for a command.
    Command(Vec<u8>),
    /// Serves so many changes of status, giving this byte when one is wanted.
    Serve(u16, u8),
    Wait(u32),
    Write(u8),
    Read,
    Motor(bool),
    Reinsert,
    Reset,
}

/// Small numbers, so that commands often name sectors that exist.
fn byte() -> impl Strategy<Value = u8> + Clone {
    prop_oneof![6 => Just(0), 4 => 0..3_u8, 1 => 0..12_u8, 1 => any::<u8>()]
}

fn action() -> impl Strategy<Value = Action> {
    let codes = vec![2, 3, 4, 5, 6, 7, 8, 9, 0x0A, 0x0C, 0x0D, 0x0F, 0x11, 0x19, 0x1D];
    let flags = prop::sample::select(vec![0x40, 0x40, 0x60, 0xC0, 0xE0, 0x00]);
    let command = (prop::sample::select(codes), flags, prop::collection::vec(byte(), 8));
    prop_oneof![
        10 => command.prop_map(|(code, flags, rest)| [vec![code | flags], rest].concat())
            .prop_map(Action::Command),
        15 => (0..1500_u16, byte()).prop_map(|(changes, byte)| Action::Serve(changes, byte)),
        4 => (0..900_000_u32).prop_map(Action::Wait),
        1 => any::<u8>().prop_map(Action::Write),
        1 => Just(Action::Read),
        1 => prop::bool::weighted(0.8).prop_map(Action::Motor),
        1 => prop_oneof![Just(Action::Reinsert), Just(Action::Reset)],
    ]
}

fn sectors() -> impl Strategy<Value = Vec<Sector>> {
    let flags = || prop::sample::select(vec![0, 0, 0, 0, 0x01, 0x20, 0x40]);
    let length = prop::sample::select(vec![0, 100, 128, 256, 512, 1536, 6144]);
    let sector = ([byte(), byte(), byte(), byte()], flags(), flags(), length);
    let sector = sector.prop_map(|(id, st1, st2, n)| Sector {
        id: id.into(),
        st1,
        st2,
        data: vec![7; n],
        offset: 0,
    });
    prop::collection::vec(sector, 0..10)
}

/// Carries out `actions`, and gives all that was read. A `nosy` program also polls in between.
fn perform(host: Host, actions: &[Action], nosy: bool) -> (Vec<u8>, Controller) {
    let Host { mut fdc, mut now, .. } = host;
    let mut seen = Vec::new();
    for action in actions {
        match *action {
            Action::Command(ref bytes) => {
                for (index, &byte) in bytes.iter().enumerate() {
                    now += Micros(10);
                    if index == 0 || fdc.status(now) & 0xF0 == 0x90 {
                        fdc.write(now, byte);
                    }
                }
            }
            Action::Serve(changes, byte) => {
                for _ in 0..changes {
                    let (status, next) = (fdc.status(now), fdc.next_change(now));
                    match status & 0xE0 {
                        0xC0 | 0xE0 => seen.push(fdc.read(now)),
                        0xA0 => fdc.write(now, byte),
                        0x80 if next == Micros::NEVER => break,
                        _ => {
                            assert!(now < next && next < now + Micros::seconds(3), "a hang");
                            assert!(!nosy || fdc.status(next - Micros(1)) == status);
                            now = next;
                        }
                    }
                }
            }
            Action::Wait(micros) => {
                for part in (0..10).filter(|_| nosy) {
                    fdc.status(now + Micros(u64::from(micros) * part / 10));
                }
                now += Micros(micros.into());
            }
            Action::Write(byte) => fdc.write(now, byte),
            Action::Read => seen.push(fdc.read(now)),
            Action::Motor(on) => fdc.set_motor(now, on),
            Action::Reinsert => {
                let disc = fdc.eject(now, Drive::A).unwrap();
                fdc.insert(now, Drive::A, disc);
            }
            Action::Reset => {
                fdc.reset(now);
                fdc.set_motor(now, true);
            }
        }
    }
    seen.push(fdc.status(now));
    (seen, fdc)
}

fn config() -> ProptestConfig {
    let config = ProptestConfig { failure_persistence: None, ..ProptestConfig::default() };
    match config.rng_seed {
        RngSeed::Random => ProptestConfig { rng_seed: RngSeed::Fixed(765), ..config },
        _ => config,
    }
}

#[test]
fn a_reset_comes_after_whatever_was_due() {
    let command = Action::Command(vec![0x42, 0, 1, 0, 0, 0, 0, 0, 0]);
    let actions = [Action::Motor(false), command, Action::Wait(10), Action::Reset];
    let [plain, nosy] = [false, true].map(|nosy| perform(Host::with_track(|_| ()), &actions, nosy));
    assert_eq!(plain, nosy);
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn nothing_panics_or_hangs_and_polling_changes_nothing(
        track in sectors(),
        actions in prop::collection::vec(action(), 1..60),
    ) {
        let host = || Host::with_track(|sectors| sectors.clone_from(&track));
        let (seen, fdc) = perform(host(), &actions, false);
        prop_assert!(perform(host(), &actions, true) == (seen, fdc.clone()));

        let disc = fdc.disc(Drive::A).unwrap();
        let copy = Disc::read(&disc.write()).unwrap();
        let sectors = |disc: &Disc| -> Vec<_> {
            let all = disc.tracks().flat_map(|(.., track)| &track.sectors);
            all.map(|sector| (sector.id, sector.reading(0).to_vec())).collect()
        };
        prop_assert!(sectors(&copy) == sectors(disc));
    }
}
