//! A wrong clock deletes nothing, and recording resumes once it is right.

use crate::*;
use offerscope_store::Lowering;
use std::path::Path;

const MONTH: i64 = 31 * 1440;

fn open(folder: &Path, minute: i64) -> Recorder {
    Recorder::in_folder(folder, Limits::DEFAULT, Lowering::Waits, START + minute * MINUTE).unwrap().recorder
}

fn assert_resumes(recorder: &mut Recorder) {
    let outcomes = record_at(recorder, minutes(21..30));
    assert!(outcomes[3..].iter().all(Result::is_ok), "{outcomes:?}");
    let store = recorder.store();
    assert!(has_all(&store, minutes(0..20).chain(minutes(24..30))));
    assert_eq!(store.recorded().unwrap(), Span { from: START, to: START + 29 * MINUTE });
    assert_eq!(store.moment(Timestamp::MAX).unwrap().time, START + 29 * MINUTE);
    let gaps = store.timeline(None, None, None, 0).unwrap().gaps;
    assert_eq!(gaps, [Span { from: START + 19 * MINUTE, to: START + 24 * MINUTE }]);
}

#[test]
fn a_month_ahead_for_a_moment_deletes_nothing() {
    let mut recorder = Recorder::in_memory(Limits::DEFAULT).unwrap();
    record_at(&mut recorder, minutes(0..20).chain(minutes(MONTH..MONTH + 3)));
    assert_resumes(&mut recorder);
}

#[test]
fn nor_does_a_start_or_two_with_that_clock() {
    let folder = tempfile::tempdir().unwrap();
    record_at(&mut open(folder.path(), 0), minutes(0..20));
    record_at(&mut open(folder.path(), MONTH), minutes(MONTH..MONTH + 1));
    record_at(&mut open(folder.path(), MONTH), minutes(MONTH + 1..MONTH + 3));
    assert_resumes(&mut open(folder.path(), 21));
}

#[test]
fn a_month_behind_for_a_moment_is_not_recorded() {
    let mut recorder = Recorder::in_memory(Limits::DEFAULT).unwrap();
    record_at(&mut recorder, minutes(0..20));
    let behind = record_at(&mut recorder, minutes(-MONTH..3 - MONTH));
    assert!(behind.iter().all(|outcome| matches!(outcome, Err(Error::ClockBehind { .. }))));
    record_at(&mut recorder, minutes(20..22));
    assert!(has_all(&recorder.store(), minutes(0..22)));
    assert_eq!(recorder.store().recorded().unwrap().from, START);
}

#[test]
fn a_clock_that_is_set_back_for_good_records_between_the_earlier_reads() {
    let mut recorder = Recorder::in_memory(Limits::DEFAULT).unwrap();
    let again = minutes(10..25).map(|time| time + 1000);
    record_at(&mut recorder, minutes(0..20).chain(again.clone()));
    assert!(has_all(&recorder.store(), minutes(0..20).chain(again.skip(5))));
}

#[test]
fn after_a_long_stop_what_is_too_old_still_goes() {
    let mut recorder = Recorder::in_memory(Limits { keep_ms: 40 * MINUTE, ..AMPLE }).unwrap();
    record_at(&mut recorder, minutes(0..10).chain(minutes(100..140)));
    assert_eq!(recorder.store().recorded().unwrap().from, START + 100 * MINUTE);
}

#[test]
fn what_is_too_old_still_goes_after_a_year_behind() {
    let mut recorder = Recorder::in_memory(Limits { keep_ms: 40 * MINUTE, ..AMPLE }).unwrap();
    let behind = -12 * MONTH;
    record_at(&mut recorder, minutes(0..20).chain(minutes(behind..behind + 25)));
    assert!(has_all(&recorder.store(), minutes(0..20).chain(minutes(behind + 22..behind + 25))));
    record_at(&mut recorder, minutes(45..100));
    assert!(recorder.store().recorded().unwrap().from >= START + 55 * MINUTE);
}

#[test]
fn a_history_begun_in_the_future_survives_a_second_jump() {
    let mut recorder = Recorder::in_memory(Limits::DEFAULT).unwrap();
    let ahead = 12 * MONTH;
    record_at(&mut recorder, minutes(ahead..ahead + 3).chain(minutes(0..20)).chain(minutes(ahead + 30..ahead + 34)));
    assert!(has_all(&recorder.store(), minutes(4..20)));
}
