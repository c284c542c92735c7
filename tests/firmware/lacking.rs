//! Programs that need more than the free firmware has.

use cpc464_roms_free::unsupported;

use super::*;

#[test]
fn what_is_lacking_is_named_on_the_screen_and_to_tools() -> Result {
    for (statement, name) in [
        ("CALL &BD52", "firmware entry &BD52"),
        (
            "POKE &8000,&DF:POKE &8001,3:POKE &8002,&80:POKE &8003,&34:POKE &8004,&D2:POKE &8005,7:CALL &8000",
            "AMSDOS routine &D234",
        ),
        ("CALL &B92A", "firmware entry &B92A"),
    ] {
        let mut rig = running(&free_config(), &format!("10 INK 1,1:{statement}"))?;
        rig.allow_faults()
            .run_until("a notice", |rig| Ok(unsupported(rig.cpc().ram()).is_some()))?;
        assert_eq!(unsupported(rig.cpc().ram()).unwrap(), name);
        rig.expect_text(name)?;
    }
    Ok(())
}
