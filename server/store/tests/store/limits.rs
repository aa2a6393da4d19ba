//! A store remembers its limits, and a lower one deletes only when that is asked for.

use crate::*;
use offerscope_store::{Lowering, Opened};
use std::path::Path;

const SHORT: Limits = Limits { keep_ms: 10 * MINUTE, ..Limits::DEFAULT };

fn open(folder: &Path, limits: Limits, lowering: Lowering) -> Opened {
    Recorder::in_folder(folder, limits, lowering, START + 200 * MINUTE).unwrap()
}

fn recorded(limits: Limits) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    record_at(&mut open(folder.path(), limits, Lowering::Waits).recorder, minutes(0..200));
    folder
}

#[test]
fn a_lower_limit_waits_at_every_start_and_says_what_would_go() {
    let folder = recorded(Limits::DEFAULT);
    for (limits, minute) in [(SHORT, 200), (Limits { max_bytes: 100_000, ..Limits::DEFAULT }, 210), (SHORT, 220)] {
        let Opened { mut recorder, spared, .. } = open(folder.path(), limits, Lowering::Waits);
        let spared = spared.unwrap();
        assert_eq!((spared.in_force, spared.too_old.moments > 0), (Limits::DEFAULT, limits == SHORT));
        record_at(&mut recorder, minutes(minute..minute + 10));
        assert!(has_all(&recorder.store(), minutes(0..minute + 10).step_by(9)));
    }
}

#[test]
fn trimming_applies_it_and_it_is_then_remembered() {
    let folder = recorded(Limits::DEFAULT);
    let Opened { mut recorder, spared, trimmed, .. } = open(folder.path(), SHORT, Lowering::Trims);
    assert!(spared.is_none() && (trimmed.moments, trimmed.samples) == (190, 190), "{trimmed:?}");
    assert!(has_all(&recorder.store(), minutes(190..200)));
    record_at(&mut recorder, minutes(200..201));
    drop(recorder);
    assert!(open(folder.path(), SHORT, Lowering::Waits).spared.is_none());
}

#[test]
fn a_lower_limit_that_deletes_nothing_applies_and_routine_thinning_goes_on() {
    let folder = recorded(Limits::DEFAULT);
    let Opened { mut recorder, spared, .. } =
        open(folder.path(), Limits { keep_ms: 210 * MINUTE, ..SHORT }, Lowering::Waits);
    let thinned: u64 = record_at(&mut recorder, minutes(200..230)).into_iter().map(|one| one.unwrap().samples).sum();
    assert!(spared.is_none() && (10..20).contains(&thinned), "{thinned}");
}

#[test]
fn format_1_starts_with_limits_that_keep_all_it_holds() {
    let (folder, released) = (tempfile::tempdir().unwrap(), Store::embedded(RELEASED).unwrap());
    std::fs::write(folder.path().join("history.sqlite"), RELEASED).unwrap();
    let (span, events) = (released.recorded().unwrap(), released.events(EVER).unwrap());
    let Opened { mut recorder, spared, .. } =
        open(folder.path(), Limits { keep_ms: 1000, max_bytes: 1000 }, Lowering::Waits);
    assert_eq!(spared.unwrap().in_force, Limits::DEFAULT);
    let last = released.moment(span.to).unwrap().replies;
    (0..3).for_each(|minute| drop(record(&mut recorder, &last, minute, &mut Watch::default())));

    let upgraded = Store::open(&folder.path().join("history.sqlite")).unwrap();
    assert_eq!(upgraded.recorded().unwrap(), Span { to: START + 2 * MINUTE, ..span });
    assert_eq!(upgraded.events(span).unwrap(), events);
    for time in (span.from..=span.to).step_by(10_000) {
        assert!(upgraded.moment(time).unwrap().replies.bodies == released.moment(time).unwrap().replies.bodies);
    }
}
