//! Copies a history while it is being recorded.
//!
//! A reader keeps the recorder out, so the bulk is copied in short turns. Those rows never change, and are only added
//! at the end, so a last turn that adds the rest makes the copy whole.

use crate::error::Error;
use crate::schema;
use crate::store::{FILE_NAME, PATIENCE, private_file};
use rusqlite::Connection;
use std::fs::{self, File};
use std::path::Path;

const ROWS_IN_A_TURN: usize = 256;
const UNFINISHED: &str = "unfinished-backup";
const GROWING: [&str; 3] = ["moments", "samples", "events"];
const CHANGING: [&str; 5] = ["leader", "things", "mentions", "findings", "gaps"];

/// The copy appears in the folder whole or not at all. The caller sees to it that the file is a history, and that the
/// folder has none.
pub fn back_up(file: &Path, folder: &Path) -> Result<(), Error> {
    let _ = fs::remove_file(folder.join(UNFINISHED));
    let unfinished = private_file(folder, UNFINISHED)?;
    let copied = copy(file, &unfinished).and_then(|()| {
        File::open(&unfinished)?.sync_all()?;
        Ok(fs::rename(&unfinished, folder.join(FILE_NAME))?)
    });
    copied.inspect_err(|_| drop(fs::remove_file(&unfinished)))
}

fn copy(from: &Path, to: &Path) -> Result<(), Error> {
    let mut copy = Connection::open(to)?;
    copy.execute_batch("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA trusted_schema = OFF")?;
    schema::create(&mut copy)?;
    copy.busy_timeout(PATIENCE)?;
    // As an absolute path it is never taken for a URI.
    copy.execute("ATTACH CAST(? AS TEXT) AS original", [from.canonicalize()?.as_os_str().as_encoded_bytes()])?;
    let mut copied_up_to = GROWING.map(|table| (table, i64::MIN));
    for (table, last) in &mut copied_up_to {
        let turn = format!(
            "SELECT max(rowid) FROM (SELECT rowid FROM original.{table} WHERE rowid > ? ORDER BY rowid LIMIT 1 OFFSET {ROWS_IN_A_TURN})"
        );
        while let Some(end) = copy.query_row(&turn, [*last], |row| row.get(0))? {
            copy_rows(&copy, table, *last, end)?;
            *last = end;
        }
    }
    let last_turn = copy.transaction()?;
    copied_up_to.into_iter().try_for_each(|(table, last)| copy_rows(&last_turn, table, last, i64::MAX))?;
    // After a wrong clock, a new moment need not be the last by its time.
    let missed = "INSERT INTO main.moments SELECT * FROM original.moments WHERE time IN (
        SELECT time FROM original.moments INDEXED BY moments_by_base WHERE time NOT IN (SELECT time FROM main.moments))";
    last_turn.execute(missed, [])?;
    let has_recording = last_turn.table_exists(Some("original"), "recording")?;
    if has_recording {
        schema::upgrade(&last_turn)?;
    }
    for table in CHANGING.into_iter().chain(has_recording.then_some("recording")) {
        last_turn.execute(&format!("INSERT INTO main.{table} SELECT * FROM original.{table}"), [])?;
    }
    Ok(last_turn.commit()?)
}

fn copy_rows(copy: &Connection, table: &str, after: i64, up_to: i64) -> Result<(), Error> {
    let query = format!("INSERT INTO main.{table} SELECT * FROM original.{table} WHERE rowid > ? AND rowid <= ?");
    Ok(copy.execute(&query, [after, up_to]).map(drop)?)
}
