//! Tasks and executors.

use super::member::Seldom;
use super::resource::{Labels, RESOURCES};
use super::values::*;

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

pub const TASKS: Shape = List(&Line(&TaskRecord::SHAPE));
pub const EXECUTORS: Shape = List(&Line(&ExecutorRecord::SHAPE));
pub const TASK_LABELS: Shape = Whole(Compound::TaskLabels, &Labels::SHAPE);

records! {
    #[derive(Default)]
    #[serde(default)]
    pub struct TaskRecord<'a> {
        #[serde(borrow)]
        name: Option<Str<'a>> = Text(Name(Family::Task)) => Own(1),
        id as "task_id" | "id": Option<Str<'a>> = WORK_ID => Own(2),
        framework_id: Option<Str<'a>> = ID => Own(3),
        executor_id: Option<Str<'a>> = WORK_ID => Own(4),
        agent_id | "slave_id": Option<Str<'a>> = ID => Own(5),
        state: Option<Str<'a>> = Line(&Enum(&TASK_STATES)) => Own(6),
        resources: Option<Deferred<'a>> = RESOURCES => Own(7),
        statuses: Option<Seldom<'a>> = Whole(Compound::Statuses, &List(&StatusRecord::SHAPE)) => Own(8),
        labels: Option<Seldom<'a>> = TASK_LABELS => Own(11),
        limits: Option<Seldom<'a>> = SCALARS => Own(17),
        role: Option<Str<'a>> = ROLE,
    }

    /// An update is in the shape of a task that has only its ids, its state and the new status.
    #[derive(Default)]
    #[serde(default)]
    pub struct TaskEvent<'a> {
        #[serde(borrow)]
        added: Option<TaskRecord<'a>> = TaskRecord::SHAPE => Own(1),
        updated: Option<TaskRecord<'a>> = TaskRecord::SHAPE => Own(2),
    }

    /// A v1 executor, its `executor_info`, or a v0 executor, which has the fields of both at one level.
    #[derive(Default)]
    #[serde(default)]
    pub struct ExecutorRecord<'a> {
        #[serde(borrow)]
        executor_info: Option<Box<ExecutorRecord<'a>>> = Info(ExecutorRecord::fields) => Own(1),
        executor_id: Option<Str<'a>> = WORK_ID => Info(1),
        framework_id: Option<Str<'a>> = ID => Info(8),
        name: Option<Str<'a>> = Text(Name(Family::Id)) => Info(9),
        r#type as "type": Option<Str<'a>> = Enum(&["UNKNOWN", "DEFAULT", "CUSTOM"]) => Info(15),
        resources: Option<Deferred<'a>> = RESOURCES => Info(5),
        agent_id | "slave_id": Option<Str<'a>> = ID => Own(2),
        role: Option<Str<'a>> = ROLE,
    }

    #[derive(Default)]
    #[serde(default)]
    pub struct StatusRecord<'a> {
        #[serde(borrow)]
        state: Option<Str<'a>> = Enum(&TASK_STATES) => Own(2),
        timestamp: Option<Number> = Double => Own(6),
        healthy: Option<bool> = Flag => Own(8),
        reason: Option<Str<'a>> = Enum(&REASONS) => Own(10),
        message: Option<Str<'a>> = Text(Message) => Own(4),
        container_status: ContainerStatus<'a> = ContainerStatus::SHAPE => Own(13),
    }

    #[derive(Default)]
    #[serde(default)]
    pub struct ContainerStatus<'a> {
        #[serde(borrow)]
        container_id: ContainerId<'a> = ContainerId::SHAPE => Own(4),
        network_infos: Vec<NetworkInfo<'a>> = List(&NetworkInfo::SHAPE) => Own(1),
    }

    #[derive(Default)]
    #[serde(default)]
    pub struct ContainerId<'a> {
        #[serde(borrow)]
        value: Option<Str<'a>> = Text(Name(Family::Id)) => Own(1),
        parent: Option<IgnoredAny> = PRESENCE => Own(2),
    }

    #[derive(Default)]
    #[serde(default)]
    pub struct NetworkInfo<'a> {
        #[serde(borrow)]
        ip_addresses: Vec<IpAddress<'a>> = List(&IpAddress::SHAPE) => Own(5),
    }

    #[derive(Default)]
    #[serde(default)]
    pub struct IpAddress<'a> {
        #[serde(borrow)]
        ip_address: Option<Str<'a>> = ADDRESS => Own(2),
    }
}

impl StatusRecord<'_> {
    /// Its container is within its executor's, as those of a group of tasks are.
    pub fn is_nested(&self) -> bool {
        self.container_status.container_id.parent.is_some()
    }
}
