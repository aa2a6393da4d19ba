use super::work::TASK_STATES;
use crate::fault::Fault;
use crate::wire::json::{Number, Str};
use crate::wire::protobuf::{FromProtobuf, Message};
use serde::Deserialize;
use serde::de::IgnoredAny;

const REASONS: [&str; 35] = [
    "REASON_COMMAND_EXECUTOR_FAILED",
    "REASON_EXECUTOR_TERMINATED",
    "REASON_EXECUTOR_UNREGISTERED",
    "REASON_FRAMEWORK_REMOVED",
    "REASON_GC_ERROR",
    "REASON_INVALID_FRAMEWORKID",
    "REASON_INVALID_OFFERS",
    "REASON_MASTER_DISCONNECTED",
    "REASON_CONTAINER_LIMITATION_MEMORY",
    "REASON_RECONCILIATION",
    "REASON_AGENT_DISCONNECTED",
    "REASON_AGENT_REMOVED",
    "REASON_AGENT_RESTARTED",
    "REASON_AGENT_UNKNOWN",
    "REASON_TASK_INVALID",
    "REASON_TASK_UNAUTHORIZED",
    "REASON_TASK_UNKNOWN",
    "REASON_CONTAINER_PREEMPTED",
    "REASON_RESOURCES_UNKNOWN",
    "REASON_CONTAINER_LIMITATION",
    "REASON_CONTAINER_LIMITATION_DISK",
    "REASON_CONTAINER_LAUNCH_FAILED",
    "REASON_CONTAINER_UPDATE_FAILED",
    "REASON_EXECUTOR_REGISTRATION_TIMEOUT",
    "REASON_EXECUTOR_REREGISTRATION_TIMEOUT",
    "REASON_TASK_GROUP_INVALID",
    "REASON_TASK_GROUP_UNAUTHORIZED",
    "REASON_IO_SWITCHBOARD_EXITED",
    "REASON_TASK_CHECK_STATUS_UPDATED",
    "REASON_TASK_HEALTH_CHECK_STATUS_UPDATED",
    "REASON_TASK_KILLED_DURING_LAUNCH",
    "REASON_AGENT_REMOVED_BY_OPERATOR",
    "REASON_AGENT_REREGISTERED",
    "REASON_MAX_COMPLETION_TIME_REACHED",
    "REASON_AGENT_DRAINING",
];

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct StatusRecord<'a> {
    #[serde(borrow)]
    pub state: Option<Str<'a>>,
    pub timestamp: Option<Number>,
    pub healthy: Option<bool>,
    pub reason: Option<Str<'a>>,
    pub message: Option<Str<'a>>,
    container_status: ContainerStatus,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ContainerStatus {
    container_id: ContainerId,
}

#[derive(Default, Deserialize)]
struct ContainerId {
    parent: Option<IgnoredAny>,
}

impl StatusRecord<'_> {
    /// Its container is within its executor's, as those of a group of tasks are.
    pub fn is_nested(&self) -> bool {
        self.container_status.container_id.parent.is_some()
    }
}

impl<'a> FromProtobuf<'a> for StatusRecord<'a> {
    fn from_protobuf(status: Message<'a>) -> Result<Self, Fault> {
        let container: Message = status.optional(13)?.unwrap_or_default();
        let id: Message = container.optional(4)?.unwrap_or_default();
        Ok(Self {
            state: status.name(2, &TASK_STATES),
            message: status.text(4),
            timestamp: status.double(6),
            healthy: status.flag(8),
            reason: status.name(10, &REASONS),
            container_status: ContainerStatus { container_id: ContainerId { parent: id.has(2).then_some(IgnoredAny) } },
        })
    }
}
