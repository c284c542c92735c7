//! Texts that each end in a 0.

use super::Font;
use crate::prelude::*;

/// `text` and its 0, for [`print`](super::print()). The build fails if the [`Font`] lacks one of
/// its characters. Equal texts are linked once.
#[track_caller]
pub fn string(text: &str) -> Item {
    let text = text.to_owned();
    generated(format!("text {text:?}"), move |a| {
        let font = Font::of(a);
        if let Some(lacking) = text.chars().find(|&one| font.glyph_width(one).is_none()) {
            a.fail(format!("the font has no {lacking:?}, for {text:?}"));
        }
        a.bytes(text.bytes().chain([0]).collect::<Vec<_>>());
    })
}

/// Copies the text at HL to DE. It leaves DE at the copy's 0, where another text can be added.
pub fn copy(a: &mut Asm) {
    a.takes(DE | HL).returns(DE).clobbers(A | HL);
    a.forever(|a| {
        a.ld(A, [HL]);
        a.ld([DE], A);
        a.or(A);
        a.ret_if(Zero);
        a.inc(HL);
        a.inc(DE);
    });
}
