//! The text VDU, the screen pack and the graphics VDU.

use super::*;

const GLYPHS: u16 = 0x9000;

/// Gives every character a glyph that is the same under any firmware.
pub fn own_glyphs(s: &mut Script) {
    s.call(TXT_SET_M_TABLE).de(0).hl(GLYPHS);
    s.code(|a| {
        let glyphs: Vec<_> = noise(2048)
            .into_iter()
            .enumerate()
            .map(|(at, byte)| if at / 8 == 32 { 0 } else { byte ^ (at / 8) as u8 })
            .collect();
        a.ld(HL, generated("glyphs", move |a| a.bytes(&glyphs)));
        a.ld(DE, GLYPHS);
        a.ld(BC, 2048);
        a.ldir();
    });
}

/// Prints `text`, and records the cursor and the screen.
fn print(s: &mut Script, text: impl AsRef<[u8]>) {
    let (text, length) = (data(&text), text.as_ref().len());
    s.code(move |a| {
        a.ld(HL, text.clone());
        a.times(B, length, |a| {
            a.ld(A, [HL]);
            a.inc(HL);
            a.call(TXT_OUTPUT);
        });
    });
    s.call(TXT_GET_CURSOR).hides(A);
    s.screen();
}

fn stream_state(s: &mut Script) {
    for entry in [TXT_GET_WINDOW, TXT_GET_PEN, TXT_GET_PAPER] {
        s.call(entry);
    }
    s.call(TXT_GET_CURSOR).hides(A);
}

pub fn text(s: &mut Script) {
    s.title("glyphs");
    s.call(TXT_INITIALISE);
    stream_state(s);
    s.call(TXT_GET_M_TABLE);
    s.call(TXT_GET_MATRIX).a(b'A');
    s.call(TXT_SET_MATRIX).a(250).pointing(HL, data("8 bytes!"));
    s.call(TXT_SET_M_TABLE).de(250).hl(SCRATCH);
    s.call(TXT_SET_MATRIX).a(251).pointing(HL, data("8 bytes!"));
    s.call(TXT_GET_MATRIX).a(249);
    s.call(TXT_GET_MATRIX).a(251);
    s.call(TXT_GET_M_TABLE);
    s.call(TXT_SET_M_TABLE).de(251).hl(SCRATCH + 0x100);
    s.memory("moved glyph", SCRATCH + 0x100, 8);
    s.call(TXT_SET_M_TABLE).de(256).hl(0);
    own_glyphs(s);

    for (mode, title) in
        ["text in mode 0", "text in mode 1", "text in mode 2"].into_iter().enumerate()
    {
        s.title(title);
        s.call(SCR_SET_MODE).a(mode as u8);
        s.call(TXT_SET_PEN).a(0x17);
        s.call(TXT_SET_PAPER).a(2);
        stream_state(s);
        s.call(TXT_OUTPUT).a(b'A');
        s.call(TXT_WR_CHAR).a(7);
        print(s, "Some text that is longer than forty columns are\r\nand more");
        s.call(TXT_SET_CURSOR).hl(0x0201);
        s.call(TXT_RD_CHAR);
        s.call(TXT_INVERSE);
        s.call(TXT_RD_CHAR);
        s.call(TXT_SET_BACK).a(1);
        print(s, "over");
        s.call(TXT_SET_BACK).a(0);
        s.call(TXT_GET_BACK);
        s.call(TXT_SET_COLUMN).a(3);
        s.call(TXT_RD_CHAR);
        s.call(TXT_SET_ROW).a(25);
        print(s, "rolls\n\nup\x1E\x0B\x0B\x0Bdown");
        s.call(SCR_GET_LOCATION);
    }

    s.title("windows");
    s.call(SCR_SET_MODE).a(1);
    for (first, second) in [(0x0000, 0x2718), (0xFE03, 0x6401), (0x0A28, 0x0516), (0x0C08, 0x0504)]
    {
        s.call(TXT_WIN_ENABLE).hl(first).de(second);
        s.call(TXT_GET_WINDOW);
    }
    for position in [0x0101, 0x0805, 0x0901, 0x0002, 0xFF03] {
        s.call(TXT_VALIDATE).hl(position).hides(B);
    }
    for position in [0x0905, 0x0001, 0x0100, 0x0306] {
        s.call(TXT_VALIDATE).hl(position).shows(B);
    }
    s.call(TXT_SET_PAPER).a(3);
    s.call(TXT_CLEAR_WINDOW);
    print(s, "This is more text than the window has room for, by far");
    print(s, "\x1E\x08\x08back");
    s.call(TXT_STR_SELECT).a(11);
    stream_state(s);
    s.call(TXT_SET_PEN).a(2);
    s.call(TXT_SWAP_STREAMS).b(0).c(3);
    stream_state(s);
    s.call(TXT_STR_SELECT).a(5);
    s.call(TXT_SET_PAPER).a(2);
    s.call(TXT_VDU_DISABLE);
    s.call(SCR_SET_MODE).a(2);
    s.call(TXT_STR_SELECT).a(5);
    stream_state(s);
    print(s, "shown?");
    s.call(TXT_VDU_ENABLE);
    s.call(TXT_STR_SELECT).a(0);

    s.title("the cursor");
    s.call(SCR_SET_MODE).a(1);
    s.call(TXT_SET_PEN).a(1);
    s.call(TXT_SET_PAPER).a(0);
    for entry in
        [TXT_CUR_ON, TXT_CUR_DISABLE, TXT_CUR_ENABLE, TXT_VDU_DISABLE, TXT_VDU_ENABLE, TXT_CUR_OFF]
    {
        s.call(entry);
        print(s, "c\x09");
    }
    s.call(TXT_PLACE_CURSOR);
    s.screen();
    s.call(TXT_REMOVE_CURSOR);

    s.title("control codes");
    s.call(TXT_GET_CONTROLS).hides(HL);
    s.code(|a| {
        a.ld(HL, [AFTER.element(3)]);
        a.ld(DE, SCRATCH);
        a.ld(BC, 32);
        a.repeat_while(ParityEven, |a| {
            a.ldi();
            a.inc(HL);
            a.inc(HL);
        });
    });
    s.memory("parameters", SCRATCH, 32);
    let filled = "\x0E\x02\x0C\x0E\x01\x1F\x05\x04";
    for code in '\x10'..='\x14' {
        print(s, format!("{filled}{code}"));
    }
    for text in [
        "\x04\x00\x00\x1B\x01\x0D\x0F\x05pen\x18swapped\x08\x08\x16\x01xy\x16\x00",
        "\x15hidden\x1F\x02\x02\x06shown\x0A\x0B\x09\x0Dz",
        "\x19A12345678A\x1A\x03\x09\x02\x05window\x07",
        "\x17\x01\x05G\x17\x00\x1C\x01\x06\x07\x1D\x02\x03",
    ] {
        print(s, text);
    }
    s.call(SCR_GET_INK).a(1);
    s.call(SCR_GET_BORDER);
    s.call(TXT_OUTPUT).a(0x1F);
    s.call(TXT_RESET);
    s.call(GRA_MOVE_ABSOLUTE).de(100).hl(100);
    s.call(TXT_SET_GRAPHIC).a(1);
    print(s, "tag\r");
    s.call(TXT_SET_GRAPHIC).a(0);
}

fn hardware(s: &mut Script) {
    s.outside(|rig| {
        let (gate_array, crtc) = (rig.cpc().gate_array(), rig.cpc().snapshot().crtc.registers);
        // The last two inks flash at first.
        let inks = gate_array.inks().map(Colour::firmware);
        Ok(format!(
            "{:?} {:?} border {} CRTC {:?}",
            gate_array.mode(),
            &inks[..14],
            inks[16],
            &crtc[..14]
        ))
    });
}

pub fn screen(s: &mut Script) {
    s.title("inks");
    s.call(SCR_INITIALISE);
    s.wait(12);
    hardware(s);
    for ink in [0, 1, 13, 14, 15, 18] {
        s.call(SCR_GET_INK).a(ink);
    }
    s.call(SCR_GET_FLASHING);
    for colour in [27, 29, 31, 0x26] {
        s.call(SCR_SET_INK).a(2).b(colour).c(colour);
        s.call(SCR_GET_INK).a(2);
        s.wait(12);
        hardware(s);
    }
    s.call(SCR_SET_BORDER).b(3).c(9);
    s.call(SCR_GET_BORDER);
    s.call(SCR_SET_FLASHING).hl(0x0307);
    s.call(SCR_GET_FLASHING);
    s.outside(|rig| {
        rig.run_frames(30)?;
        let mut first = 0;
        for _ in 0..100 {
            rig.run_frames(1)?;
            first += u8::from(rig.cpc().gate_array().inks()[16] == Colour::Red);
        }
        Ok(format!("the first colour shows in {first} of 100 frames"))
    });
    s.call(SCR_RESET);
    s.wait(120);
    hardware(s);
    s.call(MC_WAIT_FLYBACK);
    s.call(KL_CHOKE_OFF).hides(BC | DE);
    s.call(MC_SET_MODE).a(2);
    s.call(MC_SET_MODE).a(3);
    s.call(MC_SCREEN_OFFSET).a(0x7F).hl(0x1235);
    s.call(MC_CLEAR_INKS).pointing(DE, data([0x14, 0x0B]));
    hardware(s);
    s.call(MC_SET_INKS).pointing(DE, data(noise(17)));
    s.call(SCR_RESET);
    s.call(SCR_SET_INK).a(0).b(5).c(5);
    s.wait(120);
    hardware(s);
    s.call(SCR_SET_MODE).a(0);
    s.wait(12);
    hardware(s);

    for (mode, title) in ["screen mode 0", "screen mode 1", "screen mode 2"].into_iter().enumerate()
    {
        s.title(title);
        s.call(SCR_SET_MODE).a(mode as u8 + 4);
        s.call(SCR_SET_MODE).a(3);
        s.call(SCR_GET_MODE);
        s.call(SCR_CHAR_LIMITS);
        s.call(SCR_SET_OFFSET).hl(0x1F52);
        s.call(SCR_GET_LOCATION);
        for position in [0x0000, 0x0302, 0x1318] {
            s.call(SCR_CHAR_POSITION).hl(position);
        }
        for (x, y) in [(0, 0), (5, 199), (159, 100)] {
            s.call(SCR_DOT_POSITION).de(x).hl(y);
        }
        for ink in [1, 6, 0x1B] {
            s.call(SCR_INK_ENCODE).a(ink);
            s.call(SCR_INK_DECODE).a(ink << 3 | ink);
        }
        s.call(SCR_FILL_BOX).a(0x5A).hl(0x0101).de(0x1204);
        s.call(SCR_FLOOD_BOX).c(0xC3).hl(0xD7F8).de(0x1415);
        s.call(SCR_CHAR_INVERT).b(0xF0).c(0x33).hl(0x0302);
        s.screen();
        s.call(SCR_UNPACK).de(SCRATCH).pointing(HL, data(noise(8)));
        s.memory("unpacked", SCRATCH, 32 >> mode);
        s.call(SCR_REPACK).a(0xFF).hl(0x0302).de(SCRATCH);
        s.memory("repacked", SCRATCH, 8);
        for (access, ink) in [(1, 0xFC), (2, 0x3C), (3, 0xC3), (4, 0x0F)] {
            s.call(SCR_ACCESS).a(access);
            s.call(SCR_HORIZONTAL).a(ink).de(3 + access).bc(70).hl(180 + access);
            s.call(SCR_VERTICAL).a(ink).de(20 + access).hl(150).bc(197);
        }
        s.call(SCR_HORIZONTAL).a(0xFF).de(9).bc(9).hl(3);
        s.call(SCR_PIXELS).b(0xAA).c(0x0F).hl(0xC123);
        s.screen();
        for up in [1, 0] {
            s.call(SCR_SW_ROLL).b(up).a(0x11).hl(0x0200).de(0x0F03);
            s.call(SCR_SW_ROLL).b(up).a(0x22).hl(0x0505).de(0x0605);
            s.screen();
        }
        for up in [0xFF, 0] {
            s.call(SCR_HW_ROLL).b(up).a(0x44);
            s.call(SCR_GET_LOCATION);
            s.screen();
        }
    }

    s.title("screen addresses");
    for address in [0xC000, 0xC0FF, 0xC7FF, 0xC800, 0xF800, 0xFFB0, 0xFFFF, 0x47D0] {
        for entry in [SCR_NEXT_BYTE, SCR_PREV_BYTE, SCR_NEXT_LINE, SCR_PREV_LINE] {
            s.call(entry).hl(address);
        }
    }
    s.call(SCR_SET_BASE).a(0x9F);
    s.call(SCR_GET_LOCATION);
    s.call(SCR_CHAR_POSITION).hl(0x0101);
    hardware(s);
    s.call(SCR_SET_BASE).a(0xC0);
    s.call(SCR_CLEAR);
    s.call(SCR_GET_LOCATION);
    s.screen();
}

fn graphics_state(s: &mut Script) {
    for entry in [
        GRA_ASK_CURSOR,
        GRA_GET_ORIGIN,
        GRA_GET_W_WIDTH,
        GRA_GET_W_HEIGHT,
        GRA_GET_PEN,
        GRA_GET_PAPER,
    ] {
        s.call(entry);
    }
}

pub fn graphics(s: &mut Script) {
    s.title("graphics");
    own_glyphs(s);
    s.call(GRA_INITIALISE);
    s.call(GRA_RESET);
    graphics_state(s);
    let spread: Vec<_> = noise(60).into_iter().map(|byte| i32::from(byte) * 3 - 384).collect();
    for (mode, title) in
        ["graphics in mode 0", "graphics in mode 1", "graphics in mode 2"].into_iter().enumerate()
    {
        s.title(title);
        s.call(SCR_SET_MODE).a(mode as u8);
        graphics_state(s);
        s.call(GRA_SET_PEN).a(0x17);
        s.call(GRA_SET_PAPER).a(6);
        s.call(GRA_SET_ORIGIN).de(323).hl(201);
        for (x, y) in [(0, 0), (-1, -1), (-5, -3), (7, 9), (400, 0)] {
            s.call(GRA_PLOT_ABSOLUTE).de(x).hl(y);
            s.call(GRA_TEST_RELATIVE).de(0).hl(0);
        }
        s.call(GRA_MOVE_RELATIVE).de(-300).hl(20);
        s.call(GRA_PLOT_RELATIVE).de(3).hl(-2);
        s.call(GRA_TEST_ABSOLUTE).de(50).hl(50);
        s.screen();
        for (x, y) in [(100, 0), (0, -70), (-40, -40), (0, 0), (-203, 77), (31, 99)] {
            s.call(GRA_LINE_RELATIVE).de(x).hl(y);
        }
        s.screen();
        s.call(GRA_WIN_WIDTH).de(501).hl(99);
        s.call(GRA_WIN_HEIGHT).de(51).hl(300);
        s.call(GRA_CLEAR_WINDOW);
        graphics_state(s);
        s.call(SCR_ACCESS).a(1);
        for point in spread[mode * 20..][..20].chunks(2) {
            s.call(GRA_LINE_ABSOLUTE).de(point[0]).hl(point[1]);
        }
        s.screen();
        s.call(SCR_ACCESS).a(0);
        for (x, y) in [(0, 0), (-233, 105), (171, -145)] {
            s.call(GRA_MOVE_ABSOLUTE).de(x).hl(y);
            s.call(GRA_WR_CHAR).a(b'R');
            s.call(GRA_ASK_CURSOR);
        }
        s.screen();
        s.call(GRA_WIN_WIDTH).de(-20).hl(900);
        s.call(GRA_WIN_HEIGHT).de(900).hl(-20);
        graphics_state(s);
    }
}
