//! Soundtracks of other shapes than Antidote's, whose own tests check the driver note by note.

use cpc464_asm::cpc::music::{self, Pitch, Soundtrack};
use cpc464_asm::cpc::ports;
use cpc464_asm::prelude::*;
use cpc464_harness::{Result, Rig};

/// Each channel's tone period and volume in each frame.
fn played(
    soundtrack: Soundtrack,
    start: fn(&mut Asm),
    frames: usize,
) -> Result<Vec<[(u16, u8); 3]>> {
    let program = Linker::new().with(soundtrack).also(music::tick).link(move |a| {
        a.clobbers(A | BC);
        ports::send(a, ports::PPI_CONTROL, ports::PORT_A_OUT);
        start(a);
        a.ret();
    })?;
    let mut rig = Rig::load(&program);
    rig.call(program.entry()).run()?;
    let mut frame = || {
        rig.call(music::tick).run()?;
        let psg = rig.cpc().psg().registers();
        Ok([0, 1, 2].map(|it| (u16::from_le_bytes([psg[2 * it], psg[2 * it + 1]]), psg[8 + it])))
    };
    (0..frames).map(|_| frame()).collect()
}

fn period(note: &str) -> u16 {
    note.parse::<Pitch>().unwrap().period()
}

#[test]
fn one_part_plays_alone_with_any_number_of_drums_in_any_order() -> Result {
    for drums in [0, 1, 12] {
        let drum = |number| format!("drum d{number} = 9@C{}\n", 1 + number % 7);
        let sounds = ["instrument flat = 12\n".into(), (0..drums).map(drum).collect::<String>()];
        let hit = if drums > 0 { format!("d{}", drums - 1) } else { "-".into() };
        let tune =
            format!("speed 4\nopen = flat C4:1\nrest = flat E4:1 {hit}\nmelody: open loop rest");
        let soundtrack = Soundtrack::new(&sounds.concat())?.with_tune("solo", &tune)?;
        let frames = played(soundtrack, |a| music::tune(a, "solo"), 24)?;
        assert!(frames.iter().all(|[bass, _, harmony]| bass.1 == 0 && harmony.1 == 0));
        let melody: Vec<_> = frames[4..].iter().step_by(4).map(|frame| frame[1]).collect();
        assert_eq!(
            [melody[0], melody[1], melody[3]],
            ["C4", "E4", "E4"].map(|it| (period(it), 12))
        );
        assert_eq!([melody[2].1, melody[4].1], [if drums > 0 { 9 } else { 0 }; 2]);
    }
    Ok(())
}

#[test]
fn an_effect_needs_no_tune() -> Result {
    let frames =
        played(Soundtrack::new("effect hop = 12@C5 9@G5 0")?, |a| music::effect(a, "hop"), 3)?;
    assert_eq!([frames[0][2], frames[1][2]], [(period("C5"), 12), (period("G5"), 9)]);
    assert_eq!(frames[2][2].1, 0);
    Ok(())
}

#[test]
fn mistakes_in_a_soundtrack_are_named() -> Result {
    let fault = |result: Result<Soundtrack, _>| format!("{:?}", result.unwrap_err());
    let crowd: String = (0..32).map(|number| format!("instrument i{number} = 9\n")).collect();
    assert!(fault(Soundtrack::new(&crowd)).ends_with("at most 31 drums and instruments, not 32"));
    assert!(fault(Soundtrack::new("drum - = 9")).ends_with("is the name of the rest"));
    let empty = Soundtrack::default;
    assert!(fault(empty().with_effects("drum tap = 9")).ends_with("\"tap\" is not a new effect"));
    assert!(fault(empty().with_tune("t", "speed 6")).starts_with("line 1: give at least one part"));
    let unknown = played(empty(), |a| music::tune(a, "title"), 0).unwrap_err().to_string();
    assert!(unknown.contains("music.rs") && unknown.ends_with("has no tune called \"title\""));
    Ok(())
}
