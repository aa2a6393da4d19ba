//! Where a snapshot comes from, and how fresh it is.

use crate::cluster::Timestamp;
use crate::moment::Moment;
use crate::wire::{from_hex, to_hex};
use serde::{Deserialize, Serialize};

/// How fresh a snapshot is. It travels beside the bytes, so that they do not change with the clock.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Status {
    pub origin: Origin,
    /// The master's address or the file's name.
    pub source: String,
    pub read_at: Option<Timestamp>,
    /// The server may read logs and usage from the agents.
    pub reaches_agents: bool,
    /// By the server's clock, which may differ from the browser's.
    pub age_ms: Option<i64>,
    /// Why the latest read failed.
    pub fault: Option<String>,
    pub next_read_ms: Option<i64>,
    /// Something that the reader had to work around.
    pub notice: Option<String>,
    /// The parts that were not read with the agents.
    pub other_parts: Vec<PartStatus>,
    /// `None` for a saved source, and until the server has tried.
    pub following: Option<Following>,
    /// What a read that is under way is doing.
    pub progress: Option<String>,
    /// What the server can show besides its latest read.
    pub other_moments: Vec<Moment>,
    /// The server can answer questions about the past.
    pub has_history: bool,
    /// The server records a history that this person may not see. Theirs is of their own reads.
    pub is_outside_history_readers: bool,
    /// Why reads are not being recorded as they should be.
    pub history_fault: Option<String>,
    /// That the history is not under the limits that were asked for, and why.
    pub history_notice: Option<String>,
    /// Only a past moment has them.
    pub neighbours: Option<Neighbours>,
    pub user: Option<String>,
    pub can_sign_out: bool,
}

/// How the server learns of changes to tasks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Following {
    /// From the master's stream of events.
    Live,
    /// By reads alone. The reason is a clause.
    Polled { why: String },
}

/// What a server's reads have cost its master, for all users together.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReadCosts {
    /// Since the server started.
    pub running_ms: i64,
    pub master_ms: i64,
    /// What each request last cost, the dearest first.
    pub requests: Vec<(String, f64)>,
}

/// The recorded reads on either side of one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Neighbours {
    pub previous: Option<Timestamp>,
    pub next: Option<Timestamp>,
}

/// A part of the data that has an age of its own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PartStatus {
    /// In lower case, such as "tasks".
    pub name: String,
    pub state: PartState,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum PartState {
    /// Its first read is under way.
    Coming,
    /// It is dear, and so is read less often.
    Older { age_ms: i64 },
    /// Its latest read failed. The age is that of the last good one, if there was any.
    Failed { why: String, age_ms: Option<i64> },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Origin {
    #[default]
    Live,
    File,
    Demo,
}

impl Status {
    /// As the value of an HTTP header.
    pub fn to_hex(&self) -> String {
        to_hex(self)
    }

    pub fn from_hex(text: &str) -> Option<Self> {
        from_hex(text)
    }
}
