//! The uPD765, command by command.

use cpc464::disc::Drive;
use cpc464_media::disc::Sector;
use cpc464_media::{Disc, Format};
use cpc464_spec::Micros;

use crate::host::*;

const TURN: Micros = Micros::millis(200);

fn filled(bytes: &[u8]) -> Vec<u8> {
    bytes.iter().flat_map(|&byte| [byte; 512]).collect()
}

#[test]
fn sectors_are_found_by_id_and_a_good_read_ends_abnormally() {
    let mut host = Host::with(numbered_disc());
    let reply = host.transfer(READ, 0xC1, 0xC3, &[]);
    assert_eq!((reply.status(), reply.data), (GOOD, filled(&[0xC1, 0xC2, 0xC3])));
}

#[test]
fn ids_pass_in_their_physical_order_once_a_turn() {
    let mut host = Host::with(numbered_disc());
    let replies: Vec<_> = (0..10).map(|_| host.command(&[READ_ID, 0], &[])).collect();
    let records: Vec<u8> = replies.iter().map(|reply| reply.result[5]).collect();
    assert_eq!(records, [0xC1, 0xC6, 0xC2, 0xC7, 0xC3, 0xC8, 0xC4, 0xC9, 0xC5, 0xC1]);
    assert_eq!(replies[1..].iter().map(|reply| reply.took).sum::<Micros>(), TURN);
    assert_eq!(replies[1].took, Micros(32 * (62 + 512 + 0x52)));

    host.read(0xC4);
    assert_eq!(host.read(0xC4).took, TURN);
}

#[test]
fn a_byte_must_be_taken_before_the_next_is_due() {
    let mut host = Host::with(numbered_disc());
    host.delay = Micros(31);
    assert_eq!(host.read(0xC1).status(), GOOD);
    host.delay = Micros(32);
    let reply = host.read(0xC1);
    assert_eq!((reply.status(), reply.data.len()), ([0x40, 0x10, 0], 0));
}

#[test]
fn with_dma_chosen_every_transfer_overruns() {
    let mut host = Host::with(numbered_disc());
    host.send(&[0x03, 0xA1, 0x02]);
    assert_eq!(host.read(0xC1).status(), [0x40, 0x10, 0]);
}

#[test]
fn a_seek_takes_its_steps_and_is_reported_once() {
    let mut host = Host::with(numbered_disc());
    let reply = host.seek(&[0x0F, 0, 10]);
    assert_eq!((reply.result, reply.took), (vec![0x20, 10], Micros::millis(120)));
    assert_eq!(host.sense_interrupt(), [0x80]);
    let reply = host.command(&[READ, 0, 10, 0, 0xC1, 2, 0xC1, 0x2A, 0xFF], &[]);
    assert_eq!(reply.data, filled(&[0xC1 + 10]));
    assert_eq!(host.read(0xC1).status(), [0x40, 0x04, 0x10], "the wrong cylinder");

    host.send(&[0x03, 0xF1, 0x03]);
    host.send(&[0x07, 0]);
    assert_eq!(host.fdc.status(host.now), 0x91, "the chip is busy for a moment");
    host.now += Micros::millis(20);
    assert_eq!(host.fdc.status(host.now), 0x81, "unit 0 is still to report");
    assert_eq!(host.sense_interrupt(), [0x20, 0]);
    assert_eq!(host.fdc.status(host.now), 0x80);
}

#[test]
fn recalibrate_gives_up_after_77_steps() {
    let mut host = Host::with(numbered_disc());
    host.seek(&[0x0F, 0, 80]);
    assert_eq!(host.seek(&[0x07, 0]).result, [0x70, 0]);
    assert_eq!(host.fdc.cylinder(Drive::A), 3);
    assert_eq!(host.seek(&[0x07, 0]).result, [0x20, 0]);
}

#[test]
fn a_drive_is_ready_only_with_a_disc_that_is_up_to_speed() {
    let mut host = Host::with(numbered_disc());
    assert_eq!(host.command(&[0x04, 0], &[]).result, [0x30]);
    assert_eq!(host.command(&[READ_ID, 1], &[]).result[0], 0x49, "drive B is empty");

    host.fdc.set_motor(host.now, false);
    assert_eq!(host.read(0xC1).status(), [0x48, 0, 0]);
    assert_eq!(host.sense_interrupt(), [0x80], "the chip has yet to notice");
    host.now += Micros::millis(3);
    assert_eq!(host.sense_interrupt(), [0xC8, 0]);
    assert_eq!(host.seek(&[0x0F, 0, 5]).result, [0x68, 0]);

    host.now += Micros::seconds(5);
    host.fdc.set_motor(host.now, true);
    host.now += Micros::millis(399);
    assert_eq!(host.read(0xC1).status(), [0x48, 0, 0]);
    host.now += Micros::millis(1);
    assert_eq!(host.read(0xC1).status(), GOOD);
}

#[test]
fn a_disc_coasts_through_a_short_stop_of_the_motor() {
    let status_after = |stop, wait| {
        let mut host = Host::with(numbered_disc());
        host.fdc.set_motor(host.now, false);
        host.now += Micros::millis(stop);
        host.fdc.set_motor(host.now, true);
        host.now += Micros::millis(wait);
        host.read(0xC1).status()
    };
    assert_eq!([status_after(354, 0), status_after(600, 100)], [GOOD; 2]);
    assert_eq!(status_after(600, 99), [0x48, 0, 0]);
}

#[test]
fn taking_the_disc_out_ends_a_command() {
    let mut host = Host::with(numbered_disc());
    host.send(&[WRITE, 0, 0, 0, 0xC5, 2, 0xC5, 0x2A, 0xFF]);
    assert_eq!(host.fdc.eject(host.now, Drive::A), Some(numbered_disc()));
    assert_eq!(host.command(&[], &[]).status(), [0xC8, 0, 0]);
}

#[test]
fn a_reset_comes_after_whatever_was_due() {
    let [plain, polled] = [false, true].map(|polls| {
        let mut host = Host::with(numbered_disc());
        host.fdc.set_motor(host.now, false);
        host.send(&[READ_TRACK, 0, 1, 0, 0, 0, 0, 0, 0]);
        let later = host.now + Micros(10);
        if polls {
            host.fdc.status(later);
        }
        host.fdc.reset(later);
        host.fdc
    });
    assert_eq!(plain, polled);
}

#[test]
fn a_search_fails_at_the_second_index_hole() {
    let mut host = Host::with(numbered_disc());
    let reply = host.read(0x01);
    assert_eq!((reply.status(), host.now), ([0x40, 0x04, 0], Micros::seconds(1) + TURN * 2));
    assert_eq!(host.transfer(READ & !0x40, 0xC1, 0xC1, &[]).status(), [0x40, 0x01, 0], "FM");
    assert_eq!(Host::with_track(Vec::clear).read(0xC1).status(), [0x40, 0x01, 0]);
    assert_eq!(host.command(&[0x1F], &[]).result, [0x80], "no such command");
}

#[test]
fn faults_in_an_image_are_reported_as_they_were_found() {
    for (st1, st2, length) in [(0x20, 0x20, 512), (0x20, 0x00, 0), (0x01, 0x01, 0)] {
        let mut host = Host::with_track(|sectors| (sectors[0].st1, sectors[0].st2) = (st1, st2));
        let reply = host.transfer(READ, 0xC1, 0xC9, &[]);
        assert_eq!((reply.status(), reply.data.len()), ([0x40, st1, st2], length));
    }
}

#[test]
fn a_weak_sector_reads_differently_each_time() {
    let mut host = Host::with_track(|sectors| sectors[0].data = filled(&[1, 2, 3]));
    let mut readings = [(); 3].map(|()| host.read(0xC1).data);
    readings.sort();
    assert_eq!(readings.concat(), filled(&[1, 2, 3]));
}

#[test]
fn speedlock_s_weak_sector_varies_even_if_one_reading_is_stored() {
    let mut host = Host::with_track(|sectors| (sectors[0].st1, sectors[0].st2) = (0x20, 0x20));
    let [first, second] = [(); 2].map(|()| host.read(0xC1).data);
    assert_eq!(first, filled(&[0xC1]));
    assert!(second[..256] == first[..256] && second[256..] != first[256..]);
}

#[test]
fn sectors_with_one_id_are_told_apart_by_when_they_pass() {
    let mut host = Host::with_track(|sectors| sectors[4].id.record = 0xC1);
    assert_eq!([(); 3].map(|()| host.read(0xC1).data[0]), [0xC1, 0xC3, 0xC1]);
}

#[test]
fn deleted_data_stops_a_read_or_is_skipped() {
    let mut host = Host::with(numbered_disc());
    assert_eq!(host.transfer(WRITE_DELETED, 0xC2, 0xC2, &[9; 512]).status(), GOOD);

    let reply = host.transfer(READ, 0xC1, 0xC3, &[]);
    assert_eq!((reply.status(), reply.data), ([0, 0, 0x40], filled(&[0xC1, 9])));
    assert_eq!(host.transfer(READ | SKIP, 0xC1, 0xC3, &[]).data, filled(&[0xC1, 0xC3]));
    assert_eq!(host.transfer(READ_DELETED | SKIP, 0xC1, 0xC3, &[]).data, filled(&[9]));
}

#[test]
fn read_track_starts_at_the_index_and_can_read_on_through_the_gaps() {
    let mut host = Host::with(numbered_disc());
    let reply = host.transfer(READ_TRACK, 0xC1, 3, &[]);
    assert_eq!(reply.result, [0x40, 0x84, 0, 0, 0, 3, 2], "it counts sectors in R");
    assert_eq!(reply.data, filled(&[0xC1, 0xC6, 0xC2]));

    let data = host.command(&[READ_TRACK, 0, 0, 0, 0xC1, 3, 1, 0x2A, 0xFF], &[]).data;
    let (gap, next) = data[512 + 2..].split_at(0x52);
    assert_eq!(gap, [0x4E; 0x52]);
    assert_eq!(next[11..20], [0, 0xA1, 0xA1, 0xA1, 0xFE, 0, 0, 0xC6, 2]);
    assert_eq!(next[59..61], [0xFB, 0xC6]);
}

#[test]
fn size_code_zero_reads_80_or_40_bytes() {
    let mut host =
        Host::with_track(|sectors| sectors[0] = Sector::new([0, 0, 1, 0].into(), vec![5; 128]));
    let mut read = |length| host.command(&[READ, 0, 0, 0, 1, 0, 1, 0x2A, length], &[]).data;
    assert_eq!([read(0x80), read(0xFF)], [vec![5; 80], vec![5; 40]]);
}

#[test]
fn a_scan_stops_at_the_sector_that_satisfies_it() {
    let mut host = Host::with(numbered_disc());
    let mut scan = |code, byte| {
        let reply = host.command(&[code, 0, 0, 0, 0xC1, 2, 0xC4, 0x2A, 1], &[byte; 4 * 512]);
        (reply.result[2], reply.result[5])
    };
    assert_eq!(scan(0x51, 0xC3), (0x08, 0xC3));
    assert_eq!(scan(0x59, 0xD0), (0x00, 0xC1));
    assert_eq!(scan(0x5D, 0xD0).0, 0x04);
}

#[test]
fn a_multi_track_read_goes_on_to_the_second_side() {
    let mut image = Disc::formatted(Format::Ibm).write();
    image[0x30..0x32].copy_from_slice(&[20, 2]);
    let mut disc = Disc::read(&image).unwrap();
    for sector in &mut disc.track_mut(0, 1).unwrap().sectors {
        *sector = Sector::new([0, 1, sector.id.record, 2].into(), vec![sector.id.record; 512]);
    }
    let reply = Host::with(disc).transfer(READ | MULTI_TRACK, 2, 2, &[]);
    assert_eq!((reply.result[0], reply.data), (0x44, filled(&[0xE5, 1, 2])));
}

#[test]
fn a_write_changes_this_machine_s_disc_and_no_copy_of_it() {
    let mut host = Host::with(numbered_disc());
    let before = host.fdc.clone();
    host.read(0xC1);
    assert_eq!(host.fdc.writes(Drive::A), 0);
    assert_eq!(host.transfer(WRITE, 0xC1, 0xC2, &filled(&[1, 2])).status(), GOOD);
    assert_eq!(host.fdc.writes(Drive::A), 2);
    assert_eq!(host.transfer(READ, 0xC1, 0xC3, &[]).data, filled(&[1, 2, 0xC3]));
    assert_eq!(before.disc(Drive::A), Some(&numbered_disc()));
}

#[test]
fn a_protected_disc_is_neither_written_nor_formatted() {
    let mut host = Host::with(numbered_disc());
    host.fdc.set_write_protected(Drive::A, true);
    assert_eq!(host.command(&[0x04, 0], &[]).result, [0x70]);
    assert_eq!(host.transfer(WRITE, 0xC1, 0xC1, &[1; 512]).status(), [0x40, 0x02, 0]);
    assert_eq!(host.command(&[FORMAT, 0, 2, 1, 0x52, 0], &[0; 4]).status(), [0x40, 0x02, 0]);
    assert_eq!((host.disc(), host.fdc.writes(Drive::A)), (&numbered_disc(), 0));
}

#[test]
fn a_formatted_track_survives_the_image_and_holds_only_what_fits() {
    let mut host = Host::with(numbered_disc());
    host.seek(&[0x0F, 0, 41]);
    let ids: Vec<u8> = (1..=12).flat_map(|record| [41, 0, record, 2]).collect();
    let mut format = |count, gap| {
        assert_eq!(host.command(&[FORMAT, 0, 2, count, gap, 0xAA], &ids).status(), [0; 3]);
        let disc = Disc::read(&host.disc().write()).unwrap();
        let sectors = &disc.track(41, 0).unwrap().sectors;
        assert!(sectors.iter().all(|sector| sector.data == [0xAA; 512]));
        sectors.iter().map(|sector| sector.id.record).collect::<Vec<_>>()
    };
    assert_eq!(format(10, 0x20), [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]);
    assert_eq!(format(12, 0x52), [11, 12], "the second turn writes over the first");
}
