//! Frames as snapshots, and text on screen.

use cpc464_asm::cpc::firmware::{SCR_SET_MODE, TXT_OUTPUT};
use cpc464_asm::prelude::*;
use cpc464_harness::{Font, Picture, Result, Rig, assert_frame};

use crate::bat;

#[test]
fn a_frame_is_held_as_a_png() -> Result {
    let mut rig = bat::running(0);
    rig.hold(Key::Right).run_frames(40)?;
    assert_frame!("bat", rig);
    Ok(())
}

#[test]
fn a_changed_frame_fails_and_leaves_three_pictures() -> Result {
    let folder = tempfile::tempdir().unwrap();
    let (stored, changed) =
        (Rig::bare().picture().crop(0, 0, 8, 8), Picture::from_fn(8, 8, |x, _| [x as u8; 3]));
    std::fs::write(
        folder.path().join("moved.snap"),
        "---\nextension: png\nsnapshot_kind: binary\n---\n",
    )
    .unwrap();
    stored.save(folder.path().join("moved.snap.png"))?;

    let settings = |check: &dyn Fn()| {
        insta::with_settings!({ snapshot_path => folder.path(), prepend_module_to_snapshot => false }, { check() });
    };
    let failed = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        settings(&|| assert_frame!("moved", changed))
    }));
    assert!(failed.is_err() || std::env::var_os("INSTA_UPDATE").is_some());

    let frames = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("frames");
    let take = |kind| {
        let path = frames.join(format!("moved.{kind}.png"));
        Picture::open(&path).inspect(|_| std::fs::remove_file(&path).unwrap())
    };
    assert_eq!([take("expected")?, take("actual")?], [stored.clone(), changed.clone()]);
    assert_eq!(take("difference")?, stored.difference(&changed).unwrap().picture);
    Ok(())
}

/// A machine that shows each of `rows` in a small font, whose `O` and `0` are alike.
fn showing(rows: &[&str]) -> Result<Rig> {
    const GLYPHS: [(char, [&str; 5]); 5] = [
        ('H', ["# #", "# #", "###", "# #", "# #"]),
        ('I', ["###", " # ", " # ", " # ", "###"]),
        ('7', ["###", "  #", " # ", " # ", " # "]),
        ('0', ["###", "# #", "# #", "# #", "###"]),
        ('O', ["###", "# #", "# #", "# #", "###"]),
    ];
    let lit = |character, x: usize, y: usize| {
        let rows = GLYPHS.iter().find(|(it, _)| *it == character).map(|(_, rows)| rows);
        rows.and_then(|rows| rows.get(y)?.as_bytes().get(x)) == Some(&b'#')
    };
    let mut rig = Rig::bare();
    rig.write(0, &[0x18, 0xFE])?; // jr to itself
    for (top, row) in (13..).step_by(40).zip(rows) {
        for (column, character) in (5..).zip(row.chars()) {
            for (line, y) in (top..).zip(0..6) {
                // Each line has its own pen, and the cells straddle two character rows.
                let pen = |x| if lit(character, x, y) { 1 + y as u8 % 3 } else { 0 };
                let address = 0xC000 + line / 8 * 80 + line % 8 * 0x800 + column;
                rig.write_byte(address, Mode::One.pack(&[0, 1, 2, 3].map(pen)))?;
            }
        }
    }
    rig.add_font(Font::new(4, 6, GLYPHS.map(|(character, _)| character), lit));
    rig.run_frames(2).map(|()| rig)
}

#[test]
fn text_in_a_programs_own_font_is_read_wherever_it_stands() -> Result {
    let mut rig = showing(&["HI 7"])?;
    rig.run_until_text("hi  7")?;
    assert_eq!(rig.screen_text(), "HI 7");
    let error = rig.within(Micros::frames(3)).run_until_text("HI 77").unwrap_err().to_string();
    assert!(error.ends_with("the screen reads:\n    HI 7"), "{error}");
    Ok(())
}

#[test]
fn words_are_found_in_their_order_on_any_row_and_across_rows() -> Result {
    let rig = showing(&["HI 7", "HI   I", "77"])?;
    let texts = ["HI I", "7 HI I 7", "I 7", "HI HI", "HII", "77 HI"];
    assert_eq!(texts.map(|text| rig.shows(text)), [true, true, true, false, false, false]);
    Ok(())
}

#[test]
fn text_is_not_absent_just_because_its_letters_look_like_digits() -> Result {
    let rig = showing(&["OH 70"])?;
    assert_eq!(rig.screen_text(), "0H 70");
    assert!(rig.expect_no_text("oh 70").unwrap_err().is_unmet());
    Ok(())
}

#[test]
fn text_that_every_screen_or_none_would_show_is_refused() {
    let rig = Rig::bare();
    assert!(!rig.expect_text(" ").unwrap_err().is_unmet());
    assert!(!rig.expect_no_text("Perdu, désolé").unwrap_err().is_unmet());
}

#[test]
fn firmware_text_is_read_in_every_mode_after_a_real_boot() -> Result {
    const TEXT: &str = "Il1 O0 g_,-.?";
    let printer = |mode: u8| {
        assemble(move |a: &mut Asm| {
            a.never_returns();
            a.ld(A, mode);
            a.call(SCR_SET_MODE);
            // Inverse video, and a scroll.
            for byte in format!("{}{TEXT}\r\n\x18{TEXT}", "\n".repeat(30)).bytes() {
                a.ld(A, byte);
                a.call(TXT_OUTPUT);
            }
            a.forever(|_| {});
        })
    };
    for mode in 0..3 {
        let mut rig = Rig::boot(printer(mode)?)?;
        rig.run_until_text("il1 o0")?;
        rig.run_until_loaded()?;
        assert_eq!(rig.screen_text(), format!("{TEXT}\n{TEXT}"), "mode {mode}");
    }
    Ok(())
}

#[test]
fn text_is_absent_only_once_some_has_been_read() -> Result {
    assert!(!Rig::bare().expect_no_text("HI").unwrap_err().is_unmet());
    let mut rig = showing(&["OH 7"])?;
    rig.expect_no_text("HI")?;
    rig.write(0xC000, &[0; 0x4000])?;
    rig.run_frames(2)?;
    assert_eq!(rig.screen_text(), "");
    rig.expect_no_text("OH")
}
