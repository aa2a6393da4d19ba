use ingest::decode::decode;
use ingest::files::Opener;
use model::cluster::Workload;
use model::snapshot::Snapshot;
use std::fs;
use std::path::{Path, PathBuf};

pub fn folder(name: &str) -> PathBuf {
    let mut places = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().map(|folder| folder.join("tests/recordings"));
    places.find(|place| place.is_dir()).unwrap().join(name)
}

/// `secured` holds one recording for each login.
pub fn names() -> Vec<String> {
    let folders = ["", "secured/"].into_iter().flat_map(|parent| {
        let entries = fs::read_dir(folder(parent)).unwrap();
        entries.map(move |entry| format!("{parent}{}", entry.unwrap().file_name().display()))
    });
    let names: Vec<String> = folders.filter(|name| folder(name).join("master").is_dir()).collect();
    assert!(names.len() > 20);
    names
}

pub fn files(folder: &Path) -> Vec<(String, Vec<u8>)> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let read = |path: PathBuf| {
        if path.is_dir() { files(&path) } else { vec![(path.display().to_string(), fs::read(path).unwrap())] }
    };
    paths.flat_map(read).filter(|file| !Opener::ignores(&file.0)).collect()
}

pub fn open(files: Vec<(String, Vec<u8>)>) -> Result<(Snapshot, Workload), String> {
    let mut opener = Opener::default();
    for (name, bytes) in files {
        opener.add(&name, bytes).map_err(|error| error.to_string())?;
    }
    let replies = opener.finish().map_err(|error| error.to_string())?;
    Ok(decode(&replies).map_err(|error| error.to_string())?.into_snapshot(None))
}

pub fn load(name: &str) -> (Snapshot, Workload) {
    open(files(&folder(name))).unwrap()
}

/// With each text replaced in every reply.
pub fn edited(name: &str, edits: &[(&str, &str)]) -> Snapshot {
    let edit = |bytes| edits.iter().fold(String::from_utf8(bytes).unwrap(), |text, (from, to)| text.replace(from, to));
    open(files(&folder(name)).into_iter().map(|(path, bytes)| (path, edit(bytes).into_bytes())).collect()).unwrap().0
}
