//! What goes on for `--history` while nobody is looking.

use super::site::Site;
use crate::agents::{Agents, Survey};
use crate::feed::Live;
use crate::printable::printable;
use model::usage::Meters;
use std::future::pending;
use std::sync::Arc;
use std::time::Duration;

const SHORTEST_ROUND: Duration = Duration::from_secs(10);

/// It ends only with why the history is refused. With several clusters that is no reason to stop the others.
pub async fn record(site: Arc<Site>) -> String {
    let Some(live) = site.data.live() else { return pending().await };
    let refusal = tokio::select! {
        refusal = live.keep_recording() => refusal,
        () = async { match &site.agents { Some(agents) if live.is_recording() => survey(&site, live, agents).await, _ => pending().await } } => pending().await,
    };
    let Some(name) = &site.place.name else { return refusal };
    tracing::error!("cluster {name} is not recorded: {}", printable(&refusal));
    pending().await
}

async fn survey(site: &Site, live: &Live, agents: &Agents) {
    let (mut survey, feed, login) = (Survey::default(), live.feed(None), live.login_for(None));
    loop {
        let Some(read) = feed.latest().filter(|read| read.reading.is_complete() && feed.fault().is_none()) else {
            survey = Survey::default();
            tokio::time::sleep(SHORTEST_ROUND / 10).await;
            continue;
        };
        let (pause, snapshot) = (tokio::time::sleep(SHORTEST_ROUND), read.snapshot.clone());
        if let Ok(meters) = site.workers.run(move || Meters::of(&read.snapshot.cluster, &read.workload)).await {
            survey
                .round(agents, (&snapshot.cluster, login.as_ref()), &meters, |measured| feed.history.note_use(measured))
                .await;
        }
        pause.await;
    }
}
