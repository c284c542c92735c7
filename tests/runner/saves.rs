//! Whatever the user does, each save that a program completes is on its own disc.

use cpc464_asm::cpc::firmware::*;
use cpc464_media::Disc;
use cpc464_tests::seeded;
use proptest::prelude::*;

use super::*;

/// Where [`saver`] puts the letter of each save when it has completed.
const DONE: u16 = 0x9000;
const NAME: u16 = 0x9001;
/// Where it puts 1 while it waits for a key.
const WAITING: u16 = 0x9002;

/// For each key, saves 3K in a file of that name, and then prints the key and a `+`.
pub fn saver() -> File {
    binary(|a| {
        // Starting a program switches the disc ROM off.
        a.ld(DE, 0x0040);
        a.ld(HL, 0xB0FF);
        a.call(KL_ROM_WALK);
        a.forever(|a| {
            a.ld(HL, WAITING);
            a.ld([HL], 1);
            a.call(KM_WAIT_CHAR);
            a.dec([HL]);
            a.ld([NAME], A);
            a.call(TXT_OUTPUT);
            a.ld(B, 1);
            a.ld(HL, NAME);
            a.ld(DE, 0x7000);
            a.call(CAS_OUT_OPEN);
            a.ld(HL, 0x4000);
            a.ld(DE, 3000);
            a.ld(BC, 0);
            a.ld(A, 2);
            a.call(CAS_OUT_DIRECT);
            a.call(CAS_OUT_CLOSE);
            a.when(Carry, |a| {
                a.ld(A, [NAME]);
                a.ld([DONE], A);
                a.ld(A, '+');
                a.call(TXT_OUTPUT);
            });
        });
    })
}

/// The names of the saves that are whole on the disc in `slot`.
pub fn saves_on(runner: &Runner, slot: usize) -> String {
    let disc = runner.shelf().slots()[slot].disc().unwrap();
    let is_whole = |name: &char| {
        disc.file(&name.to_string())
            .is_ok_and(|file| file.data.len() == 3000 && file.data.starts_with(&saver().data))
    };
    ('A'..='Z').filter(is_whole).collect()
}

#[derive(Clone, Copy, Debug)]
enum Deed {
    /// Presses the next letter, and lets so many frames pass: perhaps too few for the save.
    Save(u64),
    Wait(u64),
    Swap,
    QuickSave,
    QuickLoad,
    Rewind(u64),
    Reset,
    /// Starts again from the discs as they have been kept, as F10 or another day does.
    Restart,
}

fn deed() -> impl Strategy<Value = Deed> {
    prop_oneof![
        5 => (5..220_u64).prop_map(Deed::Save),
        2 => (1..200_u64).prop_map(Deed::Wait),
        3 => Just(Deed::Swap),
        3 => Just(Deed::QuickSave),
        3 => Just(Deed::QuickLoad),
        2 => (1..80_u64).prop_map(Deed::Rewind),
        1 => Just(Deed::Reset),
        1 => Just(Deed::Restart),
    ]
}

fn started(discs: impl IntoIterator<Item = Disc>) -> Runner {
    let images =
        ["a", "b", "c"].into_iter().zip(discs).map(|(name, disc)| image(name, disc.into()));
    start(Software { images: images.collect(), ..Software::default() })
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn each_completed_save_is_on_its_own_disc(deeds in prop::collection::vec(deed(), 10..26)) {
        // Each disc is marked with a file of its own.
        let marked = |number: u8| disc_of(Format::Data, &[saver(), File::basic("MARK", [number])]);
        let mut seat = Seat::new(started([0, 1, 2].map(marked)));
        let (mut letters, mut quick_save) = ('a'..='z', None);
        let mut begun: [Vec<char>; 3] = Default::default();
        let mut completed: [Vec<char>; 3] = Default::default();
        // The disc that the user believes to be in the drive.
        let mut in_drive = 0;
        let byte = |seat: &Seat, address: u16| seat.player.runner().cpc().ram()[usize::from(address)];
        seat.frames(250);

        for deed in deeds {
            match deed {
                Deed::Save(frames) => {
                    // A key that is typed ahead could be for whichever disc is there later.
                    seat.player.finish_saving();
                    if byte(&seat, WAITING) == 1 {
                        let letter = letters.next().unwrap();
                        begun[in_drive].push(letter.to_ascii_uppercase());
                        seat.player.stroke(Stroke::Typed(letter));
                        seat.frames(frames);
                        if byte(&seat, DONE) == letter as u8 {
                            completed[in_drive].push(letter.to_ascii_uppercase());
                        }
                    }
                }
                Deed::Wait(frames) => seat.frames(frames),
                Deed::Swap => {
                    in_drive = seat.player.runner().shelf().next().unwrap();
                    seat.player.swap(in_drive).unwrap();
                }
                Deed::QuickSave => quick_save = Some((seat.player.quick_save(), in_drive)),
                Deed::QuickLoad => if let Some((bytes, slot)) = &quick_save {
                    seat.player.quick_load(bytes).unwrap();
                    in_drive = *slot;
                },
                Deed::Rewind(turns) => {
                    (0..turns).for_each(|_| _ = seat.player.rewind());
                    in_drive = seat.player.runner().shelf().in_drive().unwrap();
                }
                Deed::Reset => seat.player.reset(),
                Deed::Restart => {
                    seat.player.finish_saving();
                    let kept = seat.player.runner().shelf().slots().iter().flat_map(|it| it.disc().cloned());
                    seat.player.restart(started(kept.collect::<Vec<_>>())).unwrap();
                    seat.frames(250);
                    in_drive = 0;
                }
            }
            let runner = seat.player.runner();
            prop_assert_eq!(&runner.cpc().disc(cpc464::Drive::A).unwrap().file("MARK")?.data, &[in_drive as u8]);
            for slot in 0..3 {
                let (disc, saves) = (runner.shelf().slots()[slot].disc().unwrap(), saves_on(runner, slot));
                prop_assert_eq!(&disc.file("MARK")?.data, &[slot as u8]);
                prop_assert_eq!(disc.file("DISC")?.data, saver().data);
                prop_assert!(completed[slot].iter().all(|it| saves.contains(*it)), "{slot} has {saves}, of {completed:?}");
                prop_assert!(saves.chars().all(|it| begun[slot].contains(&it)), "{slot} has {saves}, of {begun:?}");
                // Whatever has been whole once stays so.
                completed[slot] = saves.chars().collect();
            }
        }
    }
}

#[test]
fn a_quick_save_from_the_middle_of_a_save_damages_no_later_one() {
    for frames in (10..130).step_by(12) {
        let mut seat = Seat::new(started([disc_of(Format::Data, &[saver()])]));
        seat.frames(250);
        seat.player.stroke(Stroke::Typed('a'));
        seat.frames(frames);
        let quick_save = seat.player.quick_save();
        seat.frames(250);
        seat.player.stroke(Stroke::Typed('b'));
        seat.frames(250);
        seat.player.quick_load(&quick_save).unwrap();
        seat.frames(250);
        seat.player.stroke(Stroke::Typed('c'));
        seat.frames(250);
        assert_eq!(saves_on(seat.player.runner(), 0), "ABC", "after {frames} frames");
    }
}
