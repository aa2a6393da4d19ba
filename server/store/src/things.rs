//! Every role, framework and agent that the history has seen, each under a number.

use crate::error::Error;
use model::cluster::{Cluster, Timestamp};
use model::history::Gone;
use model::words::{Sort, Thing};
use rusqlite::{Connection, OptionalExtension, Row};
use std::collections::{HashMap, HashSet};

const MOST_FOUND: i64 = 8;

/// Those that existed at the last read.
#[derive(Default)]
pub struct Present(HashMap<Thing, u32>);

impl Present {
    pub fn load(connection: &Connection) -> Result<Self, Error> {
        let mut query = connection.prepare("SELECT sort, id, name, number FROM things WHERE last_seen IS NULL")?;
        Ok(Self(query.query_map([], |row| Ok((thing(row)?, row.get(3)?)))?.collect::<Result<_, _>>()?))
    }

    /// Returns the number of each.
    pub fn update<'t>(
        &mut self,
        connection: &Connection,
        things: impl Iterator<Item = &'t Thing>,
        last_read: Option<Timestamp>,
    ) -> Result<Vec<u32>, Error> {
        let mut add = connection.prepare_cached(
            "INSERT INTO things (sort, id, name) VALUES (?, ?, ?)
             ON CONFLICT DO UPDATE SET name = excluded.name, last_seen = NULL RETURNING number",
        )?;
        let (mut earlier, mut numbers) = (std::mem::take(&mut self.0), Vec::new());
        for one in things {
            let (one, number) = match earlier.remove_entry(one) {
                Some(known) => known,
                None => (one.clone(), add.query_row((one.sort.name(), &one.id, &one.name), |row| row.get(0))?),
            };
            self.0.insert(one, number);
            numbers.push(number);
        }
        // One that has been renamed is still there.
        let still_there: HashSet<u32> =
            if earlier.is_empty() { HashSet::new() } else { numbers.iter().copied().collect() };
        let mut mark = connection.prepare_cached("UPDATE things SET last_seen = ? WHERE number = ?")?;
        for number in earlier.into_values().filter(|number| !still_there.contains(number)) {
            mark.execute((last_read, number))?;
        }
        Ok(numbers)
    }
}

fn thing(row: &Row) -> rusqlite::Result<Thing> {
    let sort: String = row.get(0)?;
    let sort = Sort::ALL.into_iter().find(|one| one.name() == sort).ok_or(rusqlite::Error::InvalidQuery)?;
    Ok(Thing { sort, id: row.get(1)?, name: row.get(2)? })
}

pub fn numbered(connection: &Connection, number: u32) -> Result<Option<Thing>, Error> {
    Ok(connection.query_row("SELECT sort, id, name FROM things WHERE number = ?", [number], thing).optional()?)
}

/// The thing itself, and those that had its name.
pub fn numbers_like(connection: &Connection, thing: &Thing) -> Result<Vec<u32>, Error> {
    let mut query = connection
        .prepare("SELECT number FROM things WHERE sort = ?1 AND (id = ?2 OR (name = ?3 AND last_seen IS NOT NULL)) ORDER BY id = ?2 DESC, number DESC")?;
    Ok(query.query_map((thing.sort.name(), &thing.id, &thing.name), |row| row.get(0))?.collect::<Result<_, _>>()?)
}

/// An exact name first, and then the latest.
pub fn gone(connection: &Connection, words: &str) -> Result<Vec<Gone>, Error> {
    let mut query = connection.prepare(
        "SELECT sort, id, name, last_seen FROM things
         WHERE last_seen >= (SELECT min(time) FROM moments) AND (instr(lower(name), lower(?1)) OR id = ?1)
         ORDER BY name = ?1 DESC, last_seen DESC LIMIT ?2",
    )?;
    let found =
        query.query_map((words.trim(), MOST_FOUND), |row| Ok(Gone { thing: thing(row)?, last_seen: row.get(3)? }))?;
    Ok(found.collect::<Result<_, _>>()?)
}

/// Mesos gives a cluster no id, but its agents and frameworks keep theirs through a failover. `None` while a new
/// leader has neither.
pub fn is_of(connection: &Connection, cluster: &Cluster) -> Result<Option<bool>, Error> {
    let leader =
        connection.query_row("SELECT cluster_name, elected FROM leader", [], |row| row.try_into()).optional()?;
    let Some((name, elected)): Option<(Option<String>, Option<Timestamp>)> = leader else { return Ok(Some(true)) };
    if elected.is_some() && elected == cluster.master.elected {
        return Ok(Some(true));
    }
    let agents = cluster.agents.indices().map(|agent| (Sort::Agent, cluster.mesos_id(agent)));
    let mut query = connection.prepare_cached("SELECT 1 FROM things WHERE sort = ? AND id = ?")?;
    for (sort, id) in cluster.frameworks.iter().map(|one| (Sort::Framework, &*one.id)).chain(agents) {
        if query.exists((sort.name(), id))? {
            return Ok(Some(true));
        }
    }
    let has_other_name = name.zip(cluster.master.cluster_name.as_ref()).is_some_and(|(known, name)| known != *name);
    let knows_any = connection.prepare("SELECT 1 FROM things WHERE sort != 'role'")?.exists([])?;
    Ok(match (has_other_name, knows_any) {
        (true, _) => Some(false),
        (_, false) => Some(true),
        _ => (!cluster.agents.is_empty() || !cluster.frameworks.is_empty()).then_some(false),
    })
}

pub fn note_leader(connection: &Connection, cluster: &Cluster) -> Result<(), Error> {
    let leader = (&cluster.master.cluster_name, cluster.master.elected);
    connection.execute("REPLACE INTO leader (rowid, cluster_name, elected) VALUES (1, ?, ?)", leader)?;
    Ok(())
}
