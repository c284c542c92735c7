//! What is linked, and where it goes.

use cpc464_asm::prelude::*;
use insta::assert_snapshot;

use crate::{messages, mistakes};

const ONE: Region = Region::new("one");
const OTHER: Region = Region::new("other");

fn table(name: &str, size: usize, place: impl Fn(&mut Asm) -> &mut Asm + 'static) -> Item {
    generated(name, move |a| place(a).bytes(vec![0xAA; size]))
}

/// An entry of one byte that needs these items.
fn needing<const N: usize>(items: [Item; N]) -> impl Fn(&mut Asm) {
    move |a| {
        items.iter().for_each(|item| a.needs(item.clone()));
        a.ret();
    }
}

fn addresses<const N: usize>(program: &Program, names: [&str; N]) -> [u16; N] {
    names.map(|name| program.address(name).expect(name).0)
}

#[test]
fn an_item_is_linked_once_however_often_it_is_used() {
    fn helper(a: &mut Asm) {
        a.ret();
    }
    let program = assemble(|a| {
        a.call(helper);
        a.jp(helper);
    });
    assert_eq!(program.unwrap().image().bytes, [0xCD, 6, 0x40, 0xC3, 6, 0x40, 0xC9]);
}

#[test]
fn a_pinned_item_keeps_its_address_or_fails_the_build() {
    let link = |name, address, size| {
        let items = [table("old", 4, |a| a), table("new", 9, |a| a.at(0x4100))];
        Linker::new().pin(name, Addr(address), size).link(needing(items))
    };
    assert_eq!(addresses(&link("old", 0x4080, 4).unwrap(), ["old", "new"]), [0x4080, 0x4100]);
    for (name, size, message) in [
        ("old", 5, "`old` is pinned with 5 bytes, but has 4"),
        ("gone", 4, "`gone` is pinned, but is not linked"),
        ("new", 9, "`new` is pinned at &4080, but has to be at &4100"),
    ] {
        let error = link(name, 0x4080, size).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn small_items_fill_the_gaps_that_alignment_and_holes_leave() {
    let items = [
        table("aligned", 256, |a| a.aligned(256)),
        table("large", 300, |a| a),
        table("paged", 200, |a| a.same_page()),
        table("small", 20, |a| a),
    ];
    let program = Linker::new().hole(0x4080..=0x408F).link(needing(items)).unwrap();
    let found = addresses(&program, ["small", "aligned", "paged", "large"]);
    assert_eq!(found, [0x4001, 0x4100, 0x4200, 0x42C8]);
}

#[test]
fn the_largest_go_first_when_name_order_leaves_one_out() {
    let linker = Linker::new().region(Region::CODE, 0..=10).region(Region::CODE, 20..=23);
    let program = linker.link(needing([table("a", 4, |a| a), table("b", 10, |a| a)])).unwrap();
    assert_eq!(addresses(&program, ["a", "b"]), [20, 1]);
}

#[test]
fn variables_follow_the_code_and_overlays_share_addresses() {
    ram! {
        static KEPT: u16;
        static FIRST: [u8; 10] where region(ONE);
        static SECOND: [u8; 30] where region(OTHER);
        static LAST: u8 where region(Region::new("last"));
    }
    let linker = Linker::new().overlays(&[ONE, OTHER], Region::RAM).after(Region::new("last"), ONE);
    let items = [KEPT.item(), FIRST.item(), SECOND.item(), LAST.item()];
    let program = linker.link(needing(items)).unwrap();
    let found = addresses(&program, ["KEPT", "FIRST", "SECOND", "LAST"]);
    assert_eq!(found, [0x4001, 0x4003, 0x4003, 0x4021]);
    assert_eq!(program.image().bytes, [0xC9]);
}

#[test]
fn an_overlay_holds_no_bytes() {
    let linker = Linker::new().overlays(&[ONE, OTHER], Region::RAM);
    let built = linker.link(needing([table("font", 8, |a| a.region(ONE))]));
    assert!(messages(built).ends_with("`font` has bytes, but overlay `one` holds only variables"));
}

#[test]
fn banks_may_coincide_and_may_store_code_for_ram() {
    fn in_ram(a: &mut Asm) {
        a.region(Region::CODE).never_returns().jp(in_ram);
    }
    let linker = Linker::new()
        .bank(ONE, 0xC000..=0xC007)
        .bank(OTHER, 0xC000..=0xC003)
        .stored(Region::CODE, ONE)
        .also(table("elsewhere", 2, |a| a.region(OTHER)))
        .also(in_ram);
    let program = linker.link(|a| a.region(ONE).dw(Region::CODE.stored_at())).unwrap();
    assert_eq!(program.bank(ONE), [0x02, 0xC0, 0xC3, 0x00, 0x40, 0xFF, 0xFF, 0xFF]);
    assert_eq!(program.bank(OTHER), [0xAA, 0xAA, 0xFF, 0xFF]);
    assert_eq!(program.segments(), []);
}

#[test]
fn a_routine_that_is_fallen_into_comes_next() {
    fn a_second(a: &mut Asm) {
        a.ret();
    }
    fn z_first(a: &mut Asm) {
        a.nop();
        a.fall_into(a_second);
    }
    fn rival(a: &mut Asm) {
        a.call(z_first);
        a.fall_into(a_second);
    }
    assert_eq!(assemble(|a| a.jp(z_first)).unwrap().image().bytes, [0xC3, 3, 0x40, 0, 0xC9]);
    assert_snapshot!(mistakes(rival), @"«a.fall_into(a_second);» cannot fall into `a_second`: another routine does");
}

#[test]
fn an_overflow_says_by_how_much_and_lists_the_largest() {
    let items = [table("font", 768, |a| a), table("tiles", 2048, |a| a), table("tune", 90, |a| a)];
    let linker = Linker::new().region(Region::CODE, 0x4000..=0x47FF);
    assert_snapshot!(messages(linker.link_item(generated("start", needing(items)))), @r"
    region `code` overflows by 859 bytes: it needs 2907 and has 2048. Its largest items:
        2048  tiles
         768  font
          90  tune
           1  start
    ");
}

#[test]
fn other_failures_to_place_name_the_item() {
    let fixed = needing([table("vector", 3, |a| a.at(0x38))]);
    assert_snapshot!(mistakes(fixed), @"`vector` (3 bytes) cannot be at &0038: that is outside region `code`, in a hole, or taken");
    let homeless = needing([table("stray", 3, |a| a.region(ONE))]);
    assert_snapshot!(mistakes(homeless), @"`stray` is in region `one`, which the linker was not given");
    let wide = needing([table("wide", 257, |a| a.same_page())]);
    assert!(mistakes(wide).contains("but no gap suits `wide` (257 bytes)"));
}

#[test]
fn variables_of_one_name_in_two_functions_are_two_variables() {
    fn first(a: &mut Asm) {
        ram! { static COUNT: u8; }
        patch! { static STEP: u8; }
        a.words([addr(COUNT), addr(STEP)]);
        a.db(STEP.operand(1));
    }
    fn second(a: &mut Asm) {
        ram! { static COUNT: u8; }
        patch! { static STEP: u8; }
        a.words([addr(COUNT), addr(STEP)]);
        a.db(STEP.operand(2));
    }
    let program = Linker::new().also(second).link(first).unwrap();
    assert_eq!(program.image().bytes, [10, 0x40, 4, 0x40, 1, 11, 0x40, 9, 0x40, 2]);
}

#[test]
fn generated_items_of_one_name_must_be_alike_all_the_way_down() {
    fn pointer_to(size: usize) -> Item {
        generated("pointer", move |a| a.dw(table("bytes", size, |a| a)))
    }
    fn direct(a: &mut Asm) {
        a.dw(table("bytes", 1, |a| a));
        a.dw(table("bytes", 2, |a| a));
    }
    fn indirect(a: &mut Asm) {
        a.dw(pointer_to(1));
        a.dw(pointer_to(2));
    }
    fn endless() -> Item {
        generated("endless", |a| a.dw(endless()))
    }
    assert_snapshot!([mistakes(direct), mistakes(indirect)].join("\n"), @r#"
    «a.dw(table("bytes", 2, |a| a));» two different items are generated as `bytes`: give each a name of its own
    «a.dw(pointer_to(2));» two different items are generated as `bytes`: give each a name of its own
    "#);
    let alike = assemble(|a| a.words([pointer_to(1), pointer_to(1), endless()]));
    assert_eq!(alike.unwrap().image().bytes.len(), 11);
}

#[test]
fn an_item_gets_every_demand_on_its_address_or_none() {
    let odd = needing([table("odd", 1, |a| a.at(0x4101).aligned(256))]);
    assert_snapshot!(mistakes(odd), @"`odd` (1 bytes) cannot be at &4101: that does not suit its `aligned` or `same_page`");
    let program = assemble(needing([table("thirds", 255, |a| a.aligned(3).same_page())]));
    assert_eq!(addresses(&program.unwrap(), ["thirds"]), [0x4101]);
}

#[test]
fn spans_of_a_region_that_overlap_count_once() {
    let linker = Linker::new().bank(Region::CODE, 0..=7).bank(Region::CODE, 2..=3);
    let program = linker.link(|a| a.bytes([1; 6])).unwrap();
    assert_eq!(program.bank(Region::CODE), [1, 1, 1, 1, 1, 1, 0xFF, 0xFF]);
    assert_eq!(program.region(Region::CODE).unwrap().free, 2);
}

#[test]
fn variables_go_into_a_bank_only_when_told_to() {
    ram! { static COUNT: u8; }
    let rom = Linker::new().bank(Region::CODE, 0xC000..=0xFFFF).also(COUNT);
    assert_snapshot!(messages(rom.link(|a| a.ret())), @"`COUNT` is in region `ram`, which the linker was not given");
    let paged = rom.after(Region::RAM, Region::CODE).link(|a| a.ret()).unwrap();
    assert_eq!(addresses(&paged, ["COUNT"]), [0xC001]);
}

#[test]
fn reserved_room_is_a_variable_and_holds_no_bytes() -> Result<(), BuildError> {
    let program = assemble(|a| a.dw(generated("room", |a| _ = a.reserve(300))))?;
    let room = program.symbol("room").unwrap();
    assert_eq!((room.address, room.size, program.image().bytes.len()), (Addr(0x4002), 300, 2));
    assert!(
        mistakes(|a| a.reserve(4).db(1)).ends_with("an item that reserves room can hold no bytes")
    );
    Ok(())
}
