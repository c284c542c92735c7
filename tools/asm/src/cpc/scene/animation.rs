//! Images that follow one another.

use super::placing::hide_if_beside_view;
use super::{SPRITES, Sprite, Sprites, image, place, seek};
use crate::cpc::Picture;
use crate::cpc::table::word_at;
use crate::prelude::*;

/// A table called `name`, for [`animate`]: `pictures` in a loop, each for so many `frames`. They
/// must be of one height.
pub fn animation(name: &str, pictures: &[Picture], frames: u8) -> Item {
    let named = |(index, picture)| image(format!("{name}_{index}"), picture);
    let images: Vec<_> = pictures.iter().enumerate().map(named).collect();
    let heights: Vec<_> = pictures.iter().map(Picture::height).collect();
    let name = name.to_owned();
    generated(name.clone(), move |a| {
        if !(1..128).contains(&heights.len()) || !(1..u8::MAX).contains(&frames) {
            a.fail(format!("`{name}` needs 1 to 127 pictures, each for 1 to 254 frames"));
        } else if heights.iter().any(|&height| height != heights[0]) {
            a.fail(format!("the pictures of `{name}` differ in height: {heights:?}"));
        }
        a.bytes([frames, heights.len() as u8, heights.first().map_or(0, |&it| it as u8)]);
        a.words(images.iter().cloned());
    })
}

/// Puts sprite L at byte E of line D as [`place`] does, showing the next frame of the
/// [`animation`] at BC. A has only the bits [`FLASH`](super::FLASH) and
/// [`MIRRORED`](super::MIRRORED).
///
/// Call it once a frame. An animation starts again whenever the sprite had another, and stands
/// still while it is to the left or right of the view.
pub fn animate(a: &mut Asm) {
    a.takes(A | BC | DE | L).clobbers(A | BC | DE | HL);
    a.ld(H, A);
    if Sprites::of(a).clipped {
        hide_if_beside_view(a);
    }
    a.push(HL);
    a.ld(H, high(SPRITES));
    seek(a, Sprite::FEET, Sprite::ANIMATION);
    choose_step(a);
    a.ld(A, [HL]);
    a.copy_pair(HL, BC);
    a.inc(HL);
    a.ld(B, [HL]);
    a.inc(HL);
    a.call(word_at);
    a.ld(A, B);
    a.copy_pair(BC, HL);
    a.pop(HL);
    a.or(H);
    a.jp(place);
}

/// In place: with HL at a sprite's animation, counts a frame of the one at BC. It leaves HL at the
/// sprite's step, and BC at the number of steps.
fn choose_step(a: &mut Asm) {
    a.ld(A, [HL]);
    a.ld([HL], C);
    a.inc(L);
    a.cp(C);
    a.when(Zero, |a| {
        a.ld(A, [HL]);
        a.cp(B);
    });
    a.ld([HL], B);
    a.inc(HL);
    a.when(NotZero, |a| {
        a.ld([HL], 0);
        a.inc(L);
        a.ld([HL], 0);
        a.dec(L);
    });
    a.inc(L);
    a.inc([HL]);
    a.ld(A, [BC]);
    a.inc(BC);
    a.cp([HL]);
    a.when(Carry, |a| a.ld([HL], 1));
    a.dec(HL);
    a.when(Carry, |a| {
        a.inc([HL]);
        a.ld(A, [BC]);
        a.cp([HL]);
        a.when(Zero, |a| a.ld([HL], 0));
    });
}
