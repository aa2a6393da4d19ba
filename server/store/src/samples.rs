//! The figures behind the charts: one row for the cluster at each read, and one for all things of each sort.

use crate::error::Error;
use crate::limits::Remembered;
use crate::packing::{pack, unpack};
use itertools::Itertools;
use model::cluster::Timestamp;
use model::history::Span;
use model::words::Sort;
use rusqlite::{Connection, OptionalExtension};
use serde::{Deserialize, Serialize};

/// The things of a sort are sampled less often the more there are: 10,000 agents every 5 minutes.
pub const PAUSE_FOR_EACH_MS: i64 = 30;

/// The values of some things. The cluster is the one thing of its own, with the number 0.
#[derive(Default, Serialize, Deserialize)]
pub struct Figures {
    /// In order, each as its distance from the last.
    numbers: Vec<u32>,
    /// For each measure, the value of each thing. Like values stand together, and so compress well.
    columns: Vec<Vec<i64>>,
}

impl Figures {
    pub fn new(mut things: Vec<(u32, &[i64])>) -> Self {
        things.sort_unstable();
        let measures = things.first().map_or(0, |(_, values)| values.len());
        let numbers = [0].into_iter().chain(things.iter().map(|(number, _)| *number));
        Self {
            numbers: numbers.tuple_windows().map(|(last, next)| next - last).collect(),
            columns: (0..measures).map(|measure| things.iter().map(|(_, values)| values[measure]).collect()).collect(),
        }
    }

    pub fn numbers(&self) -> impl Iterator<Item = u32> {
        self.numbers.iter().scan(0, |number: &mut u32, &distance| {
            *number = number.wrapping_add(distance);
            Some(*number)
        })
    }

    pub fn at(&self, place: usize) -> Vec<i64> {
        self.columns.iter().map_while(|column| column.get(place).copied()).collect()
    }

    /// Those of the first of these things that is there.
    pub fn of(&self, numbers: &[u32]) -> Vec<i64> {
        let place = numbers.iter().find_map(|&wanted| self.numbers().position(|number| number == wanted));
        place.map(|place| self.at(place)).unwrap_or_default()
    }
}

fn name(sort: Option<Sort>) -> &'static str {
    sort.map_or("cluster", Sort::name)
}

pub fn insert(connection: &Connection, sort: Option<Sort>, time: Timestamp, figures: &Figures) -> Result<(), Error> {
    let packed = pack(&postcard::to_allocvec(figures).map_err(Error::damaged)?)?;
    connection.execute("INSERT INTO samples VALUES (?, ?, ?)", (name(sort), time, packed))?;
    Ok(())
}

/// The last that were taken at or before a time.
pub fn at(connection: &Connection, sort: Option<Sort>, time: Timestamp) -> Result<Figures, Error> {
    let mut query = connection
        .prepare_cached("SELECT figures FROM samples WHERE sort = ? AND time <= ? ORDER BY time DESC LIMIT 1")?;
    match query.query_row((name(sort), time), |row| row.get::<_, Vec<u8>>(0)).optional()? {
        Some(packed) => postcard::from_bytes(&unpack(&packed)?).map_err(Error::damaged),
        None => Ok(Figures::default()),
    }
}

fn one_time(connection: &Connection, query: &str, time: Timestamp) -> Result<Option<Timestamp>, Error> {
    Ok(connection.prepare_cached(query)?.query_row([time], |row| row.get(0))?)
}

pub fn first_from(connection: &Connection, time: Timestamp) -> Result<Option<Timestamp>, Error> {
    one_time(connection, "SELECT min(time) FROM samples WHERE sort = 'cluster' AND time >= ?", time)
}

pub fn last_up_to(connection: &Connection, time: Timestamp) -> Result<Option<Timestamp>, Error> {
    one_time(connection, "SELECT max(time) FROM samples WHERE sort = 'cluster' AND time <= ?", time)
}

/// The reads at or after a time, counted up to `most`.
pub fn count_from(connection: &Connection, time: Timestamp, most: u32) -> Result<u32, Error> {
    let query = "SELECT count(*) FROM (SELECT 1 FROM samples WHERE sort = 'cluster' AND time >= ? LIMIT ?)";
    Ok(connection.query_row(query, (time, most), |row| row.get(0))?)
}

pub fn count_between(connection: &Connection, Span { from, to }: Span) -> Result<usize, Error> {
    let query = "SELECT count(*) FROM samples WHERE sort = 'cluster' AND time BETWEEN ? AND ?";
    Ok(connection.query_row(query, (from, to), |row| row.get::<_, u32>(0))? as usize)
}

pub fn are_most_before(connection: &Connection, time: Timestamp) -> Result<bool, Error> {
    let query = "SELECT total(time <= ?1) > total(time > ?1) FROM samples WHERE sort = 'cluster'";
    Ok(connection.query_row(query, [time], |row| row.get(0))?)
}

/// From the first read to the one that was written last. Any that a wrong clock dated later than that lie outside.
pub fn recorded(connection: &Connection) -> Result<Option<Span>, Error> {
    let end = Remembered::load(connection)?.map_or(Timestamp::MAX, |remembered| remembered.last_read);
    let ends = first_from(connection, Timestamp::MIN)?.zip(last_up_to(connection, end)?);
    Ok(ends.map(|(from, to)| Span { from, to }))
}
