//! A task's message can be left out of all that a store gives, whichever format it was written in.

use crate::*;

const FORMAT_1: &[u8] = include_bytes!("../../../../tests/fixtures/history-1-messages/history.sqlite");

fn everything(store: &Store) -> [String; 3] {
    let (snapshot, workload) = decode(&store.moment(Timestamp::MAX).unwrap().replies).unwrap().into_snapshot(None);
    let bytes = String::from_utf8_lossy(&[snapshot.to_bytes(), workload.to_bytes()].concat()).into_owned();
    let of_moment = snapshot.report.findings.iter().fold(bytes, |all, one| all + &one.message.plain(&snapshot.cluster));
    [
        of_moment,
        format!("{:?}", store.events(EVER).unwrap()),
        format!("{:?}", store.timeline(None, None, None, 0).unwrap()),
    ]
    .map(|text| text.replace(r#""), Plain(""#, ""))
}

fn assert_hides(store: Store) {
    let shown = everything(&store);
    assert!(shown.iter().all(|text| text.contains("ledger is locked") && !text.contains("hunter2")));
    let hidden = everything(&store.hiding_task_messages(true));
    assert!(hidden.iter().all(|text| text.contains("billing failed") && !text.contains("ledger is locked")));
}

#[test]
fn format_1_loses_them() {
    assert_hides(Store::embedded(FORMAT_1).unwrap());
}

#[test]
fn the_current_format_loses_them() {
    let mut recorder = Recorder::in_memory(AMPLE).unwrap();
    let replies = Store::embedded(FORMAT_1).unwrap().moment(Timestamp::MAX).unwrap().replies;
    let (snapshot, workload) = decode(&replies).unwrap().into_snapshot(None);
    recorder.record(&replies, (&snapshot, &workload), Continuity::Unbroken).unwrap();
    assert_hides(recorder.store());
}
