use crate::*;
use offerscope_store::{Lowering, back_up};
use std::os::unix::fs::PermissionsExt;

#[test]
fn a_backup_is_whole_and_private_while_recording_goes_on() {
    let (folder, elsewhere) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let mut recorder = Recorder::in_folder(folder.path(), AMPLE, Lowering::Waits, START).unwrap().recorder;
    record_at(&mut recorder, minutes(0..300));
    let copy = elsewhere.path().join("new");
    std::thread::scope(|threads| {
        threads.spawn(|| assert!(record_at(&mut recorder, minutes(300..340)).iter().all(Result::is_ok)));
        back_up(&Store::file_at(folder.path()).unwrap(), &copy).unwrap();
    });
    let file = Store::file_at(&copy).unwrap();
    assert_eq!([&copy, &file].map(|path| path.metadata().unwrap().permissions().mode() & 0o777), [0o700, 0o600]);
    let store = Store::open(&file).unwrap();
    let recorded = store.recorded().unwrap();
    assert!(recorded.to >= START + 299 * MINUTE);
    assert!(has_all(&store, minutes(0..299).step_by(23).chain([recorded.to])));
    assert_eq!(store.events(EVER).unwrap(), recorder.store().events(recorded).unwrap());
}

#[test]
fn a_copy_of_format_1_opens_under_any_name() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("monday.bak");
    std::fs::write(&file, RELEASED).unwrap();
    assert_eq!([Store::file_at(&file), Store::file_at(folder.path())], [Some(file.clone()), Some(file.clone())]);
    back_up(&file, &folder.path().join("new")).unwrap();
    let timeline = |store: Store| store.timeline(None, None, None, 0).unwrap();
    let copy = Store::open(&folder.path().join("new/history.sqlite")).unwrap();
    assert!(timeline(copy) == timeline(Store::embedded(RELEASED).unwrap()));
}
