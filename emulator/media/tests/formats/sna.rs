//! Snapshots of each version.

use cpc464_media::Snapshot;
use cpc464_media::snapshot::{Model, RomSlot};

use crate::refusal;
use crate::samples::{compressed_snapshot, program, sna_chunk, sna_header};

#[test]
fn every_field_comes_from_its_documented_offset() {
    let snapshot = Snapshot::read(&[sna_header(3, 64), vec![5; 0x10000]].concat()).unwrap();
    let Snapshot { cpu, gate_array, crtc, ppi, psg, .. } = snapshot;
    assert_eq!([cpu.af, cpu.bc, cpu.de, cpu.hl], [0x1211, 0x1413, 0x1615, 0x1817]);
    assert_eq!([cpu.ix, cpu.iy, cpu.sp, cpu.pc], [0x1E1D, 0x201F, 0x2221, 0x2423]);
    assert_eq!([cpu.af_alt, cpu.hl_alt], [0x2726, 0x2D2C]);
    assert_eq!((cpu.r, cpu.i, cpu.iff1, cpu.iff2, cpu.im), (0x19, 0x1A, true, false, 1));
    assert_eq!([gate_array.pen, gate_array.inks[0], gate_array.inks[16]], [0x0E, 0x0F, 0x1F]);
    assert_eq!([crtc.selected, crtc.registers[17], snapshot.upper_rom], [0x42, 0x54, 0x55]);
    assert_eq!([ppi.a, ppi.control, psg.selected, psg.registers[15]], [0x56, 0x59, 0x5A, 0x6A]);
    let counters = crtc.counters.unwrap();
    assert_eq!([counters.column, counters.row, counters.vsync_width], [0xA9, 0xAB, 0xAF]);
    assert_eq!((snapshot.model, snapshot.cylinders[0]), (Model::Cpc6128, 0x9D));
    assert_eq!(Snapshot::read(&snapshot.write()), Ok(snapshot));
}

#[test]
fn fields_of_later_versions_are_ignored_in_earlier_ones() {
    for (version, model) in [(1, Model::Unknown), (2, Model::Cpc6128)] {
        let snapshot =
            Snapshot::read(&[sna_header(version, 128), vec![0; 0x20000]].concat()).unwrap();
        assert_eq!((snapshot.model, snapshot.ram.len()), (model, 0x20000));
        assert_eq!((snapshot.crtc.kind, snapshot.crtc.counters), (None, None));
        assert!(!snapshot.gate_array.interrupt_pending && !snapshot.disc_motor);
    }
}

#[test]
fn compressed_ram_is_unpacked_and_other_chunks_are_skipped() {
    let ram = Snapshot::read(&compressed_snapshot()).unwrap().ram;
    assert_eq!((ram.len(), &ram[..4]), (0x20000, &[1, 0xE5, 2, 7][..]));
    assert_eq!(ram[0xFFFF..][..3], [8, 9, 0]);
}

#[test]
fn missing_or_overlong_ram_is_refused() {
    assert!(refusal(&[sna_header(2, 64), vec![0; 1000]].concat()).contains("ends inside its RAM"));
    assert!(refusal(&sna_header(3, 0)).contains("holds no RAM"));
    let overlong = sna_chunk("MEM0", &[0xE5, 0xFF, 7].repeat(300));
    assert!(refusal(&[sna_header(3, 0), overlong].concat()).contains("does not unpack to 64K"));
}

#[test]
fn a_program_must_fit_below_the_top_of_memory() {
    let snapshot = Snapshot::running(&program("X", 0xF000)).unwrap();
    assert_eq!((snapshot.cpu.pc, &snapshot.ram[0x1000..][..3]), (0x1003, &[0, 7, 14][..]));
    assert!(Snapshot::running(&program("X", 0xF001)).is_err());
}

fn with_chunks(chunks: &[(&str, &[u8])]) -> Vec<u8> {
    let chunks = chunks.iter().flat_map(|(name, body)| sna_chunk(name, body));
    [sna_header(3, 64), vec![0; 0x10000], chunks.collect()].concat()
}

#[test]
fn roms_are_read_compressed_or_not_and_written_back() {
    let file = with_chunks(&[("LOWR", &[7; 0x4000]), ("RM1F", &[0xE5, 32, 42]), ("RMXY", b"?")]);
    let snapshot = Snapshot::read(&file).unwrap();
    assert!(snapshot.roms.keys().eq(&[RomSlot::Lower, RomSlot::Upper(31)]));
    assert_eq!(snapshot.roms[&RomSlot::Lower], [7; 0x4000]);
    assert_eq!(snapshot.roms[&RomSlot::Upper(31)][30..34], [42, 42, 0, 0]);
    assert_eq!(Snapshot::read(&snapshot.write()), Ok(snapshot));

    assert!(refusal(&file[..0x10200]).contains("ends inside its ROM"));
    assert!(refusal(&with_chunks(&[("RM00", &[1; 0x4001])])).contains("does not unpack to 16K"));
}

#[test]
fn symbols_are_read_in_both_of_rasm_s_forms() {
    let winape = b"\x04MAIN\0\0\0\0\0\0\x40\x04\x03CUT\0";
    let ace =
        b"brk 1 0;label MAIN 16388 1;romlabel IN_ROM 49152 5;comz 3 0 x;alias N 7;alias BIG 70000;";
    let snapshot = Snapshot::read(&with_chunks(&[("SYMB", winape), ("REMU", ace)])).unwrap();
    let symbols: Vec<_> = snapshot.symbols.iter().map(|it| (&*it.name, it.address.0)).collect();
    assert_eq!(symbols, [("MAIN", 0x4004), ("IN_ROM", 0xC000), ("N", 7)]);
    assert_eq!(Snapshot::read(&snapshot.write()).unwrap().symbols[..2], snapshot.symbols[..2]);
}
