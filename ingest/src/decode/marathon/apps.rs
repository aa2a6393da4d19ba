//! One Marathon's apps and pods, each put together from all the replies that name it.

use super::definitions::{self, Agents, named, time};
use crate::decode::builder::Builder;
use crate::fault::Fault;
use crate::marathon::{MarathonReplies, Route};
use crate::schema::marathon::{Apps, DeploymentRecord, Queue, Queued};
use crate::wire::json::{Raw, parse, parse_each};
use itertools::Itertools;
use model::cluster::*;
use model::order::Ordered;
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Catalogue {
    pub apps: BTreeMap<String, App>,
    /// It has the reply that lists every app, and not just that about one.
    pub has_list: bool,
    /// A record could not be read.
    pub is_spoilt: bool,
    /// The latest time that any reply tells.
    pub latest: Option<Timestamp>,
}

impl Catalogue {
    pub fn read(builder: &mut Builder, replies: &MarathonReplies) -> Self {
        let mut all = Self::default();
        for (route, text) in replies.bodies() {
            all.is_spoilt |= all.add(builder, route, text).is_err();
        }
        let told = all.apps.values().flat_map(|app| {
            let launches = app.tasks.iter().flatten().map(|task| task.launched);
            launches.chain([
                app.changed,
                app.last_failure.as_ref().and_then(|one| one.time),
                app.deployment.as_ref().and_then(|one| one.since),
            ])
        });
        all.latest = told.max().flatten().max(all.latest);
        all
    }

    fn add(&mut self, builder: &mut Builder, route: Route, text: &str) -> Result<(), Fault> {
        match route {
            Route::Info => {}
            Route::Apps => {
                let Apps { apps, app } = parse(text)?;
                self.has_list = apps.is_some();
                let records = apps.into_iter().flatten().chain(app).collect_vec();
                self.each(builder, "Marathon's app", &records, |all, agents, record| {
                    definitions::app(record, agents).map(|app| _ = all.entry(app))
                });
            }
            Route::Pods => self.each(builder, "Marathon's pod", &parse::<Vec<Raw>>(text)?, |all, agents, record| {
                definitions::pod_with_status(record, agents).map(|pod| _ = all.entry(pod))
            }),
            Route::Queue => self.each(
                builder,
                "Marathon's queued app",
                &parse::<Queue>(text)?.queue.unwrap_or_default(),
                Self::queued,
            ),
            Route::Deployments => {
                self.each(builder, "Marathon's deployment", &parse::<Vec<Raw>>(text)?, |all, _, record| {
                    all.deployed(record)
                })
            }
        }
        Ok(())
    }

    fn each<'a, T: serde::Deserialize<'a>>(
        &mut self,
        builder: &mut Builder,
        what: &str,
        records: &[Raw<'a>],
        mut keep: impl FnMut(&mut Self, &Agents, T) -> Result<(), Fault>,
    ) {
        let mut kept = 0;
        builder
            .each(what, parse_each(records), |builder, record| keep(self, &builder.agents, record).map(|()| kept += 1));
        self.is_spoilt |= kept < records.len();
    }

    /// What an earlier reply has said of it stands.
    fn entry(&mut self, app: App) -> &mut App {
        self.apps.entry(app.id.clone()).or_insert(app)
    }

    fn queued(&mut self, agents: &Agents, record: Queued) -> Result<(), Fault> {
        let app = match (record.app, record.pod) {
            (Some(app), _) => definitions::app(app, agents)?,
            (None, pod) => definitions::pod(pod.ok_or("has no definition")?)?,
        };
        let declined = record.unused.into_iter().flatten().filter_map(|one| {
            Some(Declined {
                agent: *agents.get(&*one.offer?.agent_id?)?,
                time: time(&one.timestamp)?,
                reasons: one.reason.unwrap_or_default(),
            })
        });
        let [last_launch, last_decline] =
            record.offers.map(|offers| [time(&offers.last_used), time(&offers.last_unused)]).unwrap_or_default();
        let delay = record.delay.filter(|delay| delay.overdue == Some(false));
        let since = time(&record.since);
        self.latest = self.latest.max(since).max(last_launch).max(last_decline);
        self.entry(app).waiting = Some(Waiting {
            count: record.count.unwrap_or(0),
            backoff_ms: delay.map(|delay| delay.seconds_left.unwrap_or_default().milliseconds()),
            declined: declined.ordered_by_key(|one| one.agent).collect(),
            since,
            last_launch,
        });
        Ok(())
    }

    fn deployed(&mut self, record: DeploymentRecord) -> Result<(), Fault> {
        let actions = record
            .actions
            .into_iter()
            .flatten()
            .filter_map(|one| Some((one.app?, action(&one.action?))))
            .collect::<BTreeMap<_, _>>();
        let affected = [(record.apps, false), (record.pods, true)]
            .into_iter()
            .flat_map(|(ids, is_pod)| ids.into_iter().flatten().map(move |id| (id, is_pod)));
        for (id, is_pod) in affected {
            let action = actions.get(&id).copied();
            let app = self.entry(named(Some(id), is_pod)?);
            // A pod does not say when its configuration changed, and its version also moves when it is scaled.
            if is_pod && action == Some(DeployAction::Restart) {
                app.configured = app.changed;
            }
            app.deployment = Some(Deployment {
                since: time(&record.version),
                action,
                step: record.step.unwrap_or(1),
                steps: record.steps.unwrap_or(1),
            });
        }
        Ok(())
    }
}

/// From a name such as `ScaleApplication` or `RestartPod`.
fn action(name: &str) -> DeployAction {
    let known = [("Scale", DeployAction::Scale), ("Restart", DeployAction::Restart), ("Stop", DeployAction::Stop)];
    known.into_iter().find(|(start, _)| name.starts_with(start)).map_or(DeployAction::Start, |(_, action)| action)
}
