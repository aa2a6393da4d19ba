//! Each app's version in brief, so that two reports can be compared without their workloads.

use crate::cluster::{FrameworkId, Spec, Timestamp, Workload};
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub struct Releases {
    pub framework: FrameworkId,
    /// In the order of their ids.
    pub apps: Vec<Release>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Release {
    pub id: String,
    pub spec: Spec,
    pub image: Option<String>,
    pub configured: Option<Timestamp>,
    /// When its deployment began, if one is under way.
    pub deploying_since: Option<Timestamp>,
    /// All that are wanted run, and pass any health check.
    pub is_whole: bool,
}

impl Releases {
    /// Of each Marathon that lists its apps.
    pub(crate) fn of(workload: &Workload) -> Vec<Self> {
        let listing = workload
            .marathons
            .iter()
            .filter(|marathon| marathon.lists_all || marathon.apps.iter().any(|app| app.counts.is_some()));
        let releases = listing.map(|marathon| {
            let apps = marathon.apps.iter().filter_map(|app| {
                let (spec, counts) = (app.spec.clone()?, app.counts?);
                Some(Release {
                    id: app.id.clone(),
                    is_whole: if app.health_grace_ms.is_some() { counts.healthy } else { counts.running }
                        >= spec.instances,
                    spec,
                    image: app.image.clone(),
                    configured: app.configured,
                    deploying_since: app.deployment.as_ref().and_then(|deployment| deployment.since),
                })
            });
            Self { framework: marathon.framework, apps: apps.collect() }
        });
        releases.collect()
    }
}
