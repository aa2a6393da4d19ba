use crate::fault::Fault;
use crate::wire::Deferred;
use crate::wire::json::Str;
use crate::wire::protobuf::Message;
use serde::Deserialize;

pub const EXECUTOR_TYPES: [&str; 3] = ["UNKNOWN", "DEFAULT", "CUSTOM"];

pub const TASK_STATES: [&str; 14] = [
    "TASK_STARTING",
    "TASK_RUNNING",
    "TASK_FINISHED",
    "TASK_FAILED",
    "TASK_KILLED",
    "TASK_LOST",
    "TASK_STAGING",
    "TASK_ERROR",
    "TASK_KILLING",
    "TASK_DROPPED",
    "TASK_UNREACHABLE",
    "TASK_GONE",
    "TASK_GONE_BY_OPERATOR",
    "TASK_UNKNOWN",
];

/// A task, an executor, or a v1 executor's `executor_info`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct WorkRecord<'a> {
    #[serde(borrow)]
    pub executor_info: Option<Box<WorkRecord<'a>>>,
    #[serde(alias = "task_id")]
    pub id: Option<Str<'a>>,
    pub name: Option<Str<'a>>,
    pub state: Option<Str<'a>>,
    pub r#type: Option<Str<'a>>,
    pub framework_id: Option<Str<'a>>,
    pub executor_id: Option<Str<'a>>,
    #[serde(alias = "slave_id")]
    pub agent_id: Option<Str<'a>>,
    pub role: Option<Str<'a>>,
    pub resources: Option<Deferred<'a>>,
    /// Each is a [`super::status::StatusRecord`].
    pub statuses: Option<Deferred<'a>>,
    pub labels: Option<Deferred<'a>>,
    pub limits: Option<Deferred<'a>>,
}

impl<'a> WorkRecord<'a> {
    pub fn from_task(task: Message<'a>) -> Result<Self, Fault> {
        Ok(Self {
            name: task.text(1),
            id: task.optional(2)?,
            framework_id: task.optional(3)?,
            executor_id: task.optional(4)?,
            agent_id: task.optional(5)?,
            state: task.name(6, &TASK_STATES),
            resources: Deferred::field(task, 7),
            statuses: Some(Deferred::within(task, 8)),
            labels: Some(Deferred::within(task, 11)),
            limits: Some(Deferred::within(task, 17)),
            ..Self::default()
        })
    }

    pub fn from_executor(executor: Message<'a>) -> Result<Self, Fault> {
        let info: Message = executor.optional(1)?.unwrap_or_default();
        Ok(Self {
            executor_id: info.optional(1)?,
            resources: Deferred::field(info, 5),
            framework_id: info.optional(8)?,
            name: info.text(9),
            r#type: info.name(15, &EXECUTOR_TYPES),
            agent_id: executor.optional(2)?,
            ..Self::default()
        })
    }
}
