//! What a Marathon says of its apps, pods and deployments.

use super::{AgentId, AppConstraint, DISK, FrameworkId, Milli, ONE, PORTS, Quantities, Timestamp, version_number};
use serde::{Deserialize, Serialize};

/// The label by which Marathon knows the reservation of a resident instance.
pub const RESERVATION_LABEL: &str = "marathon_task_id";
/// The label by which an app says whether it leaves agents with GPUs to others.
pub const GPU_LABEL: &str = "GPU_SCHEDULING_BEHAVIOR";

#[derive(Clone, Serialize, Deserialize)]
pub struct Marathon {
    pub framework: FrameworkId,
    pub version: Option<String>,
    /// How long it declines an offer for, and so how long an instance can wait with nothing wrong.
    pub decline_ms: i64,
    pub heeds_maintenance: bool,
    /// For an app that names no roles. DC/OS sets this, and any other Marathon also takes the app's own role.
    pub accepts_only_unreserved: bool,
    /// When it was read, by the master's clock, or else the latest time that the source tells.
    pub time: Option<Timestamp>,
    /// Its latest read failed, and this is from an earlier one.
    pub is_stale: bool,
    /// Every app and pod is here.
    pub lists_all: bool,
    pub knows_queue: bool,
    /// With the pods, in the order of their ids.
    pub apps: Vec<App>,
}

/// Or a pod.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct App {
    pub id: String,
    /// Its id as the ids of its tasks begin.
    pub key: String,
    pub is_pod: bool,
    /// `None` if only a deployment names it.
    pub spec: Option<Spec>,
    /// As Marathon writes it, which is a time.
    pub version: Option<String>,
    pub changed: Option<Timestamp>,
    /// Of its last change other than scaling. Only instances since then count for its constraints.
    pub configured: Option<Timestamp>,
    pub image: Option<String>,
    pub labels: Vec<(String, Option<String>)>,
    /// How long a new instance may take to pass its first health check. `None` without one.
    pub health_grace_ms: Option<i64>,
    pub counts: Option<AppCounts>,
    pub tasks: Option<Vec<AppTask>>,
    pub waiting: Option<Waiting>,
    pub deployment: Option<Deployment>,
    pub last_failure: Option<AppFailure>,
}

/// What decides where an instance can run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Spec {
    pub instances: usize,
    /// Scalars, with the executor of a pod and without persistent volumes.
    pub size: Quantities,
    pub role: Option<String>,
    /// It is empty if the app names none.
    pub accepted_roles: Vec<String>,
    pub constraints: Vec<AppConstraint>,
    /// One for each host port that it takes. Zero stands for any.
    pub ports: Vec<u16>,
    /// They are a container's mappings or a pod's endpoints, to which `requirePorts` does not apply.
    pub has_mapped_ports: bool,
    pub volumes: Vec<AppVolume>,
    /// By its [`GPU_LABEL`].
    pub leaves_gpu_agents: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AppVolume {
    pub size: Milli,
    /// `PATH` or `MOUNT`. `None` is the agent's root disk.
    pub form: Option<String>,
}

/// Of instances, over all versions.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct AppCounts {
    pub running: usize,
    pub staged: usize,
    pub healthy: usize,
    pub unhealthy: usize,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct AppTask {
    pub id: String,
    pub agent: Option<AgentId>,
    pub is_running: bool,
    /// A resident instance keeps its reservation, and its task stays listed, after that has ended.
    pub is_suspended: bool,
    pub healthy: Option<bool>,
    pub version: Option<Timestamp>,
    pub launched: Option<Timestamp>,
}

/// An app's place in the launch queue.
#[derive(Clone, Serialize, Deserialize)]
pub struct Waiting {
    pub count: usize,
    pub since: Option<Timestamp>,
    /// What is left of it, if the app is in backoff.
    pub backoff_ms: Option<i64>,
    pub last_launch: Option<Timestamp>,
    /// The last for each agent, in the order of the agents.
    pub declined: Vec<Declined>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Declined {
    pub agent: AgentId,
    pub time: Timestamp,
    pub reasons: Vec<Unmatched>,
}

/// Marathon's own reasons for declining an offer, under its names for them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Unmatched {
    UnfulfilledRole,
    UnfulfilledConstraint,
    NoCorrespondingReservationFound,
    AgentMaintenance,
    InsufficientCpus,
    InsufficientMemory,
    InsufficientDisk,
    InsufficientGpus,
    InsufficientPorts,
    DeclinedScarceResources,
    #[serde(other)]
    Other,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Deployment {
    pub since: Option<Timestamp>,
    /// `None` while the deployment is busy with other apps.
    pub action: Option<DeployAction>,
    pub step: usize,
    pub steps: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum DeployAction {
    Start,
    Scale,
    Restart,
    Stop,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AppFailure {
    pub task: String,
    pub state: super::TaskState,
    pub time: Option<Timestamp>,
    /// A task's message, under the same rules as those that Mesos gives.
    pub message: Option<String>,
}

impl Marathon {
    /// Only what plans need, for a tab to download.
    pub fn for_plans(&self) -> Self {
        let app = |app: &App| App {
            key: app.key.clone(),
            spec: app.spec.clone(),
            configured: app.configured,
            tasks: Some(app.tasks.iter().flatten().filter(|task| !app.is_current(task.version)).cloned().collect()),
            ..App::default()
        };
        // A time that changed with every read would have tabs download it again.
        let apps = self.apps.iter().map(app).collect();
        Self { apps, version: self.version.clone(), time: None, ..*self }
    }

    /// A version that is unknown is taken to be 1.10, the last that was released.
    pub fn is_older_than(&self, version: (u32, u32)) -> bool {
        self.version.as_deref().and_then(version_number).unwrap_or((1, 10)) < version
    }
}

impl App {
    /// Whether an instance of this version, or else one started at this time, has the present configuration.
    pub fn is_current(&self, version_or_start: Option<Timestamp>) -> bool {
        version_or_start.is_none() || version_or_start >= self.configured
    }
}

impl Spec {
    pub fn is_resident(&self) -> bool {
        !self.volumes.is_empty()
    }

    /// Its size, with its ports and the volumes on the root disk.
    pub fn needs(&self) -> Quantities {
        let on_root_disk = self.volumes.iter().filter(|volume| volume.form.is_none()).map(|volume| (DISK, volume.size));
        self.size.iter().chain(on_root_disk).chain([(PORTS, self.ports.len() as Milli * ONE)]).collect()
    }

    pub fn fixed_ports(&self) -> impl Iterator<Item = u16> {
        self.ports.iter().copied().filter(|&port| port != 0)
    }
}

/// `prod_db` from the label `prod_db.instance-UUID`, or from the older `prod_db.UUID` and `prod_db_UUID`.
pub fn app_of_reservation(label: &str) -> Option<&str> {
    Some(label.rsplit_once(['.', '_'])?.0)
}
