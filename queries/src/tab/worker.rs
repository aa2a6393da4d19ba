//! The heavy questions about a snapshot that a tab holds. Its worker has the same bytes, so indexes hold on both sides.

use super::queries;
use crate::Query;
use model::cluster::{AgentSet, FrameworkId, Part, RoleId, Selector, Task, Timestamp, Workload};
use model::diff::{ChangeKind, Topic, diff};
use model::pace::{Job, Pace};
use model::plan::{FindingChange, Forecast, Plan, Resilience, Rolling, finding_changes, forecast, resilience, rolling};
use model::plan::{Outage, Roll, Shrink, Shrinking, Work, outage, shrinking};
use model::snapshot::Snapshot;
use model::wire::{from_bytes, to_bytes};
use model::words::Text;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

pub trait WorkerQuery: Query<Answer: Serialize + DeserializeOwned + Sync> + Serialize + DeserializeOwned {
    /// Beside its progress.
    const DOING: &str;

    fn needs_tasks(&self, _: &Snapshot) -> bool {
        true
    }

    fn work(self, given: Given, pace: &Pace) -> impl Future<Output = Self::Answer>;
}

pub struct Given {
    pub snapshot: Snapshot,
    /// Empty, unless the query needs them.
    pub tasks: Arc<Workload>,
    /// The same snapshot, unless the query compares two.
    pub earlier: Snapshot,
}

macro_rules! worker_queries {
    ($($query:ty: $name:literal => $answer:ty,)*) => {
        queries!($($query: $name => $answer,)*);

        /// From a query's name and bytes to its answer's bytes.
        pub fn begin(name: &str, query: &[u8], given: Given) -> Option<Job<Vec<u8>>> {
            match name {
                $($name => {
                    let query: $query = from_bytes(query)?;
                    Some(Job::new(async move |pace| to_bytes(&query.work(given, pace).await)))
                })*
                _ => None,
            }
        }
    };
}

worker_queries! {
    Prepare: "prepare" => (),
    TryPlan: "plan" => Trial,
    ListLostTasks: "lost tasks" => Workload,
    ForeseeFindings: "findings" => Vec<FindingChange>,
    PlanRolling: "rolling" => Rolling,
    PlanShrinking: "shrinking" => Shrinking,
    LoseEach: "lose each" => Resilience,
    Compare: "compare" => Comparison,
}

/// Has the worker start and decode the snapshot, while a question waits for the tasks.
#[derive(Serialize, Deserialize)]
pub struct Prepare;

impl WorkerQuery for Prepare {
    const DOING: &str = "Preparing";

    fn needs_tasks(&self, _: &Snapshot) -> bool {
        false
    }

    async fn work(self, given: Given, _: &Pace) {
        given.snapshot.cluster.prepare();
    }
}

#[derive(Serialize, Deserialize)]
pub struct TryPlan(pub Plan);

#[derive(Serialize, Deserialize)]
pub struct Trial {
    pub plan: Plan,
    pub forecast: Forecast,
    /// Only if the source has tasks, and hosts are lost or Marathon is read.
    pub outage: Option<Outage>,
}

impl WorkerQuery for TryPlan {
    const DOING: &str = "Trying the plan";

    fn needs_tasks(&self, snapshot: &Snapshot) -> bool {
        self.0.bears_on_services(&snapshot.cluster)
    }

    async fn work(self, Given { snapshot, tasks, .. }: Given, pace: &Pace) -> Trial {
        Trial::of(self.0, &snapshot.cluster, || &tasks, snapshot.read_at, pace).await
    }
}

impl Trial {
    pub async fn of<'a>(
        plan: Plan,
        cluster: &'a model::gates::Analysis,
        tasks: impl FnOnce() -> &'a Workload,
        now: Option<Timestamp>,
        pace: &Pace,
    ) -> Self {
        let changed = plan.before_losses(cluster);
        let after = plan.after_losses(&changed);
        let forecast = forecast(cluster, &plan, &after, &pace.stage(0.0..0.5)).await;
        let outage = match plan.bears_on_services(cluster) {
            true => Some(
                outage(cluster, &Work::new(&changed, tasks(), now), &after, &plan.lose, &pace.stage(0.5..1.0)).await,
            ),
            false => None,
        };
        Self { plan, forecast, outage }
    }
}

/// The tasks on these agents. `Some(None)` is a framework that is not there, or a role that is unknown.
#[derive(Serialize, Deserialize)]
pub struct ListLostTasks {
    pub gone: AgentSet,
    pub framework: Option<Option<FrameworkId>>,
    pub role: Option<Option<RoleId>>,
}

impl WorkerQuery for ListLostTasks {
    const DOING: &str = "Listing the tasks";

    async fn work(self, given: Given, _: &Pace) -> Workload {
        given.tasks.only(|Task { placement, .. }| {
            placement.agent.is_some_and(|agent| self.gone.contains(agent))
                && self.framework.is_none_or(|wanted| wanted == Some(placement.framework))
                && self.role.is_none_or(|wanted| wanted == placement.role.role())
        })
    }
}

#[derive(Serialize, Deserialize)]
pub struct ForeseeFindings(pub Plan);

impl WorkerQuery for ForeseeFindings {
    const DOING: &str = "Working out the findings";

    fn needs_tasks(&self, _: &Snapshot) -> bool {
        false
    }

    async fn work(self, Given { snapshot, .. }: Given, pace: &Pace) -> Vec<FindingChange> {
        finding_changes(&snapshot.cluster, &self.0.carried_out(&snapshot.cluster), pace).await
    }
}

#[derive(Serialize, Deserialize)]
pub struct PlanRolling(pub Roll);

impl WorkerQuery for PlanRolling {
    const DOING: &str = "Finding the batches";

    async fn work(self, given: Given, pace: &Pace) -> Rolling {
        rolling(&given.snapshot.cluster, &given.tasks, given.snapshot.read_at, &self.0, pace).await
    }
}

#[derive(Serialize, Deserialize)]
pub struct PlanShrinking(pub Shrink);

impl WorkerQuery for PlanShrinking {
    const DOING: &str = "Finding the hosts that can go";

    async fn work(self, given: Given, pace: &Pace) -> Shrinking {
        shrinking(&given.snapshot.cluster, &given.tasks, given.snapshot.read_at, self.0, pace).await
    }
}

/// Each zone, or each value of an attribute, in turn.
#[derive(Serialize, Deserialize)]
pub struct LoseEach(pub Selector);

impl WorkerQuery for LoseEach {
    const DOING: &str = "Losing each in turn";

    async fn work(self, given: Given, pace: &Pace) -> Resilience {
        resilience(&given.snapshot.cluster, &given.tasks, given.snapshot.read_at, self.0, pace).await
    }
}

#[derive(Serialize, Deserialize)]
pub struct Compare;

#[derive(Serialize, Deserialize)]
pub struct Comparison {
    pub changes: Vec<Difference>,
    pub not_compared: Vec<Part>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Difference {
    pub topic: Topic,
    pub kind: ChangeKind,
    /// Its links are into the later snapshot.
    pub message: Text,
}

impl WorkerQuery for Compare {
    const DOING: &str = "Comparing";

    fn needs_tasks(&self, _: &Snapshot) -> bool {
        false
    }

    async fn work(self, given: Given, pace: &Pace) -> Comparison {
        let diff = diff(&given.earlier, &given.snapshot, pace).await;
        let changes = diff.changes.into_iter();
        Comparison {
            changes: changes.map(|one| Difference { topic: one.topic, kind: one.kind, message: one.message }).collect(),
            not_compared: diff.not_compared,
            warnings: diff.warnings,
        }
    }
}
