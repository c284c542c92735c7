//! The key manager.

use super::*;

/// Holds these keys together for some frames, the last going down after the others.
fn hold(s: &mut Script, keys: &'static [Key], frames: u64) {
    s.outside(move |rig| {
        for &key in keys {
            rig.hold(key).run_frames(3)?;
        }
        rig.run_frames(frames)?;
        Ok(format!("hold {keys:?}"))
    });
}

fn release(s: &mut Script) {
    s.outside(|rig| {
        rig.cpc_mut().release_keys();
        rig.run_frames(4).map(|()| String::new())
    });
}

fn tap(s: &mut Script, keys: &'static [Key]) {
    hold(s, keys, 0);
    release(s);
}

fn read_chars(s: &mut Script, count: usize) {
    for _ in 0..count {
        s.call(KM_READ_CHAR);
    }
}

fn count_break(a: &mut Asm) {
    a.clobbers(HL).ld(HL, SCRATCH);
    a.inc([HL]);
    a.ret();
}

pub fn script(s: &mut Script) {
    s.title("key tables");
    // Amstrad's firmware reads no keys in a program's first 256 interrupts.
    s.wait(256);
    release(s);
    s.call(KM_INITIALISE);
    for (name, entry) in [
        ("alone", KM_GET_TRANSLATE),
        ("Shift", KM_GET_SHIFT),
        ("Control", KM_GET_CONTROL),
        ("repeats", KM_GET_REPEAT),
    ] {
        s.code(move |a| {
            a.ld(DE, SCRATCH);
            a.times(B, Key::ALL.len(), |a| {
                a.ld(A, E);
                a.call(entry);
                if entry == KM_GET_REPEAT {
                    a.ld(A, 0);
                    a.when(NotZero, |a| a.inc(A));
                }
                a.ld([DE], A);
                a.inc(E);
            });
        });
        s.memory(name, SCRATCH, 80);
    }
    for (set, get) in [
        (KM_SET_TRANSLATE, KM_GET_TRANSLATE),
        (KM_SET_SHIFT, KM_GET_SHIFT),
        (KM_SET_CONTROL, KM_GET_CONTROL),
        (KM_SET_REPEAT, KM_GET_REPEAT),
    ] {
        s.call(set).a(6).b(0xFF);
        s.call(set).a(80).b(0);
        s.call(get).a(6);
        s.call(get).a(0);
    }
    s.call(KM_GET_DELAY);
    s.call(KM_SET_DELAY).hl(0x0A05);
    s.call(KM_GET_DELAY);

    s.title("expansions");
    for (token, position) in [
        (0x80, 0),
        (0x80, 1),
        (0x8A, 0),
        (0x8B, 0),
        (0x8C, 3),
        (0x8C, 4),
        (0x8D, 0),
        (0x7F, 0),
        (0xA0, 0),
    ] {
        s.call(KM_GET_EXPAND).a(token).hl(position);
    }
    for (token, length) in [(0x81, 3), (0x9F, 2), (0x82, 0), (0xA0, 1), (0x83, 200)] {
        s.call(KM_SET_EXPAND).b(token).c(length).pointing(HL, data("x\x01z"));
    }
    for (token, position) in [(0x81, 2), (0x82, 0), (0x83, 0), (0x8C, 0), (0x9F, 1)] {
        s.call(KM_GET_EXPAND).a(token).hl(position);
    }
    tap(s, &[Key::F1]);
    tap(s, &[Key::F1]);
    s.call(KM_WAIT_KEY);
    s.call(KM_CHAR_RETURN).a(b'!');
    s.call(KM_WAIT_CHAR);
    read_chars(s, 4);
    s.call(KM_EXP_BUFFER).de(SCRATCH).hl(48);
    s.call(KM_EXP_BUFFER).de(SCRATCH).hl(52);
    s.call(KM_SET_EXPAND).b(0x90).c(4).pointing(HL, data("four"));
    s.call(KM_SET_EXPAND).b(0x90).c(2).pointing(HL, data("four"));
    s.call(KM_GET_EXPAND).a(0x81).hl(0);
    s.call(KM_RESET);

    s.title("typing");
    for keys in [
        &[Key::A][..],
        &[Key::Shift, Key::A],
        &[Key::Control, Key::A],
        &[Key::CapsLock],
        &[Key::A],
        &[Key::Digit1],
    ] {
        tap(s, keys);
    }
    read_chars(s, 6);
    s.call(KM_GET_STATE);
    tap(s, &[Key::Control, Key::CapsLock]);
    tap(s, &[Key::Digit1]);
    s.call(KM_READ_KEY);
    s.call(KM_READ_KEY);
    s.call(KM_GET_STATE);
    s.call(KM_INITIALISE);
    hold(s, &[Key::Shift, Key::JoyLeft, Key::Fire1, Key::Digit5], 0);
    s.call(KM_GET_JOYSTICK);
    s.call(KM_TEST_KEY).a(Key::JoyLeft.number());
    s.call(KM_TEST_KEY).a(Key::Space.number());
    release(s);
    s.call(KM_RESET);
    hold(s, &[Key::Z], 20);
    read_chars(s, 2);
    hold(s, &[Key::Z], 20);
    release(s);
    read_chars(s, 2);

    s.title("breaking");
    s.code(|a| {
        a.xor(A);
        a.ld([SCRATCH], A);
    });
    s.call(KM_ARM_BREAK).c(0xFF).pointing(DE, count_break);
    tap(s, &[Key::Esc]);
    read_chars(s, 3);
    kernel::serve_one(s);
    s.call(KM_BREAK_EVENT);
    s.call(KL_POLL_SYNCHRONOUS);
    s.call(KM_ARM_BREAK).c(0xFF).pointing(DE, count_break);
    s.call(KM_BREAK_EVENT);
    s.call(KL_POLL_SYNCHRONOUS);
    s.call(KM_DISARM_BREAK);
    s.call(KL_POLL_SYNCHRONOUS);
    read_chars(s, 2);
    s.memory("breaks", SCRATCH, 1);
}
