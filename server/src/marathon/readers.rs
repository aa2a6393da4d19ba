//! When each address is read. All identities share these reads, and each address keeps to a budget of its own.

use super::address::parse_all;
use super::client::{Client, MarathonError};
use crate::lock::lock;
use crate::mesos::{Masters, rest_after, wall_clock};
use crate::options::MasterOptions;
use crate::printable::printable;
use futures_util::future::join_all;
use ingest::marathon::{MarathonReplies, Route, framework_id_in};
use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use tokio::sync::watch;

/// The master's part of a page waits no longer than this for a Marathon.
const LONGEST_WAIT: Duration = Duration::from_secs(2);
/// When the next read is so late, the last one no longer stands for the present.
const LONGEST_DELAY: Duration = Duration::from_secs(20);
/// A read that failed is charged no more, so that a Marathon that is back is soon read.
const MOST_FOR_FAILURE: Duration = Duration::from_secs(2);

pub struct Marathons {
    readers: Vec<Arc<Reader>>,
    patience: Duration,
}

struct Reader {
    client: Client,
    interval: Duration,
    state: watch::Sender<State>,
    /// For each framework id, the address that is read for it.
    claims: Arc<Mutex<HashMap<String, String>>>,
}

struct State {
    /// `None` if another address of the same Marathon is read in its place.
    replies: Option<MarathonReplies>,
    is_reading: bool,
    next_read: Instant,
}

impl Marathons {
    /// `interval` is the shortest time between two reads of one address.
    pub fn new(options: &MasterOptions, masters: Option<&Masters>, interval: Duration) -> anyhow::Result<Self> {
        let claims = Arc::default();
        let reader = |address| {
            let client = Client::new(address, options, masters)?;
            let state = State { replies: Some(unread(&client)), is_reading: false, next_read: Instant::now() };
            anyhow::Ok(Arc::new(Reader {
                client,
                interval,
                state: watch::Sender::new(state),
                claims: Arc::clone(&claims),
            }))
        };
        Ok(Self {
            readers: parse_all(&options.marathon)?.into_iter().map(reader).collect::<Result<_, _>>()?,
            patience: LONGEST_WAIT,
        })
    }

    /// For a command that watches, whose answer cannot do without them.
    pub fn waited_for(self) -> Self {
        Self { patience: Duration::MAX, ..self }
    }

    /// For a command. A standby takes over from an address that fails halfway.
    pub async fn read_once(&self) -> Vec<MarathonReplies> {
        let read = async |reader: &Arc<Reader>| _ = reader.read().await;
        join_all(self.readers.iter().map(read)).await;
        join_all(self.readers.iter().filter(|reader| reader.state.borrow().replies.is_none()).map(read)).await;
        self.readers.iter().filter_map(|reader| reader.state.borrow().replies.clone()).collect()
    }

    pub fn start_due_reads(&self) {
        for reader in &self.readers {
            let starts = |state: &mut State| {
                state.next_read <= Instant::now() && !std::mem::replace(&mut state.is_reading, true)
            };
            if reader.state.send_if_modified(starts) {
                tokio::spawn(reader.clone().refresh());
            }
        }
    }

    /// Waits a moment for the reads that are under way.
    pub async fn latest(&self) -> Vec<MarathonReplies> {
        let settled = self
            .readers
            .iter()
            .map(async |reader| drop(reader.state.subscribe().wait_for(|state| !state.is_reading).await));
        let _ = tokio::time::timeout(self.patience, join_all(settled.collect::<Vec<_>>())).await;
        let current = |reader: &Arc<Reader>| {
            let state = reader.state.borrow();
            let mut replies = state.replies.clone()?;
            if state.is_reading && state.next_read.elapsed() > LONGEST_DELAY && !replies.is_pending() {
                replies.fault.get_or_insert_with(|| "is slow to answer".to_owned());
            }
            Some(replies)
        };
        self.readers.iter().filter_map(current).collect()
    }
}

fn unread(client: &Client) -> MarathonReplies {
    MarathonReplies::at(client.address.to_string())
}

impl Reader {
    async fn refresh(self: Arc<Self>) {
        let fault = || self.state.borrow().replies.as_ref().and_then(|replies| replies.fault.clone());
        let (earlier, began) = (fault(), Instant::now());
        let cost = if self.read().await { began.elapsed() } else { began.elapsed().min(MOST_FOR_FAILURE) };
        match (earlier, fault()) {
            (earlier, Some(fault)) if earlier.as_ref() != Some(&fault) => {
                tracing::warn!("Marathon at {} {}", self.client.address, printable(&fault))
            }
            (Some(_), None) => tracing::info!("Marathon at {} answers again", self.client.address),
            _ => {}
        }
        // A little early, so that each read of the master finds one due.
        let next_read = (began + self.interval * 9 / 10).max(Instant::now() + rest_after(cost));
        self.state.send_modify(|state| (state.is_reading, state.next_read) = (false, next_read));
    }

    /// Tells whether it worked.
    async fn read(&self) -> bool {
        let outcome = self.all_routes().await;
        let has_worked = outcome.is_ok();
        if !has_worked {
            lock(&self.claims).retain(|_, address| *address != self.client.address.to_string());
        }
        self.state.send_modify(|state| match outcome {
            Ok(replies) => state.replies = replies,
            Err(error) => state.replies.get_or_insert_with(|| unread(&self.client)).fault = Some(error.to_string()),
        });
        has_worked
    }

    async fn all_routes(&self) -> Result<Option<MarathonReplies>, MarathonError> {
        let (mut replies, own) = (unread(&self.client), self.client.address.to_string());
        replies.read_at = wall_clock();
        for route in Route::ALL {
            replies = self.client.read_into(replies, route).await?;
            let id = (route == Route::Info).then(|| framework_id_in(&replies)).flatten();
            if id.is_some_and(|id| *lock(&self.claims).entry(id).or_insert_with(|| own.clone()) != own) {
                return Ok(None);
            }
        }
        Ok(Some(replies))
    }
}
