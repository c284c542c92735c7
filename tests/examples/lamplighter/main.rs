//! Lamplighter, a platform game on the library alone. This writes its disc and its tape.

mod game;

fn main() -> Result<(), cpc464_asm::Error> {
    let (_, release) = game::build()?;
    std::fs::write("lamplighter.dsk", release.disc()?.write())?;
    Ok(std::fs::write("lamplighter.cdt", release.tape()?.write())?)
}

#[test]
fn a_recorded_run_lights_every_lamp_at_50_hz() -> cpc464_harness::Result {
    use cpc464_harness::{Rig, Script, Tearing, assert_frame};
    let mut rig = Rig::load(&game::build()?.0);
    let route = Script::parse(include_str!("assets/route.txt"))?;
    rig.run_until_byte("FRAME", 60)?;
    assert_frame!("night", rig);
    let tearing = rig.watch(Tearing::new(&rig), |rig| route.run(rig).map(drop))?;
    assert_eq!([rig.byte("LAMPS")?, rig.byte("TUMBLES")?, rig.byte("MISSED_FRAMES")?], [7, 1, 0]);
    assert_frame!("dawn", rig);
    tearing.expect_none()
}
