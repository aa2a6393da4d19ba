//! Asks every agent in turn what its executors use, for the history.

use super::client::{Agents, Caller};
use super::sampler::statistics;
use crate::mesos::Login;
use futures_util::StreamExt;
use futures_util::stream::iter;
use itertools::Itertools;
use model::cluster::Cluster;
use model::tasks::Sample;
use model::usage::{Account, Meters, Tally};
use std::collections::HashMap;
use std::time::Duration;
use tokio::time::{Instant, sleep};

/// It takes half of the requests that agents may be sent, and leaves the rest to people.
const BETWEEN_REQUESTS: Duration = Duration::from_millis(50);
/// Enough that agents which do not answer never slow the round.
const MOST_AT_ONCE: usize = 100;

/// Each agent's samples from the last round, by its id.
#[derive(Default)]
pub struct Survey(HashMap<String, (Instant, Vec<Sample>)>);

impl Survey {
    /// An agent that does not answer is left out, until it has answered twice again.
    pub async fn round(
        &mut self,
        agents: &Agents,
        (cluster, login): (&Cluster, Option<&Login>),
        meters: &Meters,
        mut record: impl FnMut(Vec<(Account, Tally)>),
    ) {
        let mut earlier = std::mem::take(&mut self.0);
        let in_turn = iter(meters.agents().sorted()).then(|agent| async move {
            sleep(BETWEEN_REQUESTS).await;
            agent
        });
        let asked =
            in_turn.map(|agent| async move { (agent, statistics(agents, Caller { cluster, login }, agent).await) });
        let mut replies = std::pin::pin!(asked.buffer_unordered(MOST_AT_ONCE));
        while let Some((agent, reply)) = replies.next().await {
            let (Ok(samples), id) = (reply, cluster.mesos_id(agent)) else { continue };
            if let Some((then, before)) = earlier.remove(id) {
                record(meters.read(agent, &before, &samples, then.elapsed().as_secs_f64() * 1000.0));
            }
            self.0.insert(id.to_owned(), (Instant::now(), samples));
        }
    }
}
