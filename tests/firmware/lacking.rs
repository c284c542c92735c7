//! Programs that need more than the free firmware has.

use cpc464_asm::cpc::firmware::*;
use cpc464_harness::start::undocumented_call;
use cpc464_roms_free::unsupported;

use super::*;

#[test]
fn what_is_lacking_is_named_on_the_screen_and_to_tools() -> Result {
    for (statement, name) in [
        ("RENUM", "BASIC keyword RENUM"),
        ("x=LOG(SQR(2))", "BASIC keyword LOG"),
        ("PRINT USING \"#\";1", "BASIC keyword USING"),
        ("x=2^0.5", "BASIC fractional power"),
        ("CALL &BD61", "firmware entry &BD61"),
        (
            "POKE &8000,&DF:POKE &8001,3:POKE &8002,&80:POKE &8003,&34:POKE &8004,&D2:POKE &8005,7:CALL &8000",
            "AMSDOS routine &D234",
        ),
        ("CALL &B92A", "firmware entry &B92A"),
    ] {
        let mut rig = running(&free_config(), &format!("10 INK 1,1:{statement}"), "\n")?;
        rig.run_until("a notice", |rig| Ok(unsupported(rig.cpc().ram()).is_some()))?;
        assert_eq!(unsupported(rig.cpc().ram()).unwrap(), name);
        rig.expect_text(name)?;
    }
    Ok(())
}

/// What a trial finds in a binary with this code.
fn trial_of(code: fn(&mut Asm)) -> Result<Option<Addr>> {
    let main = generated("main", move |a| {
        code(a.never_returns().unchecked("it breaks the firmware's contracts"));
        a.forever(|a| a.halt());
    });
    let file = Linker::new().link_item(main)?.binary("DISC");
    let (rig, _) = Rig::start(&free_config(), &Medium::Binary(file), None)?;
    Ok(undocumented_call(rig, Micros::seconds(4)))
}

#[test]
fn a_jump_into_the_middle_of_the_firmware_is_found() -> Result {
    fn direct(a: &mut Asm) {
        a.call(KL_L_ROM_ENABLE);
        a.call(0x0044);
    }
    fn by_restart(a: &mut Asm) {
        a.rst(0x08);
        a.dw(0x8000 | 0x2392);
    }
    fn by_return(a: &mut Asm) {
        a.call(KL_U_ROM_ENABLE);
        a.ld(HL, 0xC0B4);
        a.push(HL);
        a.ret();
    }
    for (code, address) in
        [(direct as fn(&mut Asm), 0x0044), (by_restart, 0x2392), (by_return, 0xC0B4)]
    {
        assert_eq!(trial_of(code)?, Some(Addr(address)));
    }
    Ok(())
}

#[test]
fn a_routine_that_a_program_looks_up_is_an_entry() -> Result {
    let found = trial_of(|a| {
        a.call(KL_L_ROM_ENABLE);
        a.ld(HL, [MC_WAIT_FLYBACK.address + 1]);
        a.res(7, H);
        a.call(0x001E);
    })?;
    assert_eq!(found, None);
    let source = "10 EVERY 2 GOSUB 30:SOUND 1,99:CALL &BD19:CAT\n20 GOTO 20\n30 PRINT 1;:RETURN";
    assert_eq!(undocumented_call(running(&free_config(), source, "\n")?, Micros::seconds(6)), None);
    Ok(())
}
