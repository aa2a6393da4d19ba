use model::cluster::Cluster;
use model::plan::Impact;
use schemars::JsonSchema;
use serde::Serialize;

/// What a plan does to one service or job.
#[derive(Serialize, JsonSchema)]
pub struct Service {
    pub name: String,
    framework: String,
    /// Its instances before the plan.
    pub running: usize,
    /// Those of them that stop.
    pub down: usize,
    /// Those that do not start again. It is null if Mesos has room for them, but their scheduler's rules are unknown.
    pub stuck: Option<usize>,
    /// The instances that wait now, and would start.
    starts: usize,
    /// Whether it ends up short is the same in every order of offers.
    certain: bool,
    pub message: String,
}

impl Service {
    pub(super) fn all(cluster: &Cluster, impacts: &[Impact]) -> Vec<Self> {
        let service = |one: &Impact| Self {
            name: one.name.clone(),
            framework: cluster.frameworks[one.framework].name.clone(),
            running: one.running,
            down: one.down,
            stuck: one.stuck,
            starts: one.starts,
            certain: one.is_certain,
            message: one.outlook().plain(cluster),
        };
        impacts.iter().map(service).collect()
    }
}
