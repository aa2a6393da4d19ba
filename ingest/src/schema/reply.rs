//! The top of each reply, and the rule for fields that are declared nowhere.

use super::agent::{ATTRIBUTES, AgentRecord, DomainInfo};
use super::flags::FLAGS;
use super::framework::FRAMEWORKS;
use super::master::{DRAINING_MACHINES, GetMaster, MACHINES, MaintenanceStatus, OperationRecord, WINDOWS};
use super::resource::RESOURCES;
use super::roles::{QUOTAS, QuotaStatus, ROLES};
use super::values::*;
use super::work::{EXECUTORS, TASK_LABELS, TASKS, TaskEvent};
use crate::endpoint::Endpoint;
use crate::shape::Field;

const V0_AGENTS: Shape = List(&Line(&AgentRecord::SHAPE));

pub const AGENTS: Field = field!("agents" = V0_AGENTS => Own(1));
pub const RECOVERED_AGENTS: Field = field!("recovered_agents" = List(&Line(&Info(AgentRecord::fields))) => Own(2));
pub const GET_AGENTS: Field = field!("get_agents" = Shape::Record(&[AGENTS, RECOVERED_AGENTS]) => Own(10));

pub const LIVE_FRAMEWORKS: Field = field!("frameworks" = FRAMEWORKS => Own(1));
pub const COMPLETED_FRAMEWORKS: Field = field!("completed_frameworks" = FRAMEWORKS => Own(2));
pub const GET_FRAMEWORKS: Field =
    field!("get_frameworks" = Shape::Record(&[LIVE_FRAMEWORKS, COMPLETED_FRAMEWORKS]) => Own(11));

pub const ALL_EXECUTORS: Field = field!("executors" = EXECUTORS => Own(1));
pub const GET_EXECUTORS: Field = field!("get_executors" = Shape::Record(&[ALL_EXECUTORS]) => Own(12));

pub const PENDING_TASKS: Field = field!("pending_tasks" = TASKS => Own(1));
pub const ACTIVE_TASKS: Field = field!("tasks" = TASKS => Own(2));
pub const COMPLETED_TASKS: Field = field!("completed_tasks" = TASKS => Own(3));
pub const UNREACHABLE_TASKS: Field = field!("unreachable_tasks" = TASKS => Own(5));
pub const GET_TASKS: Field =
    field!("get_tasks" = Shape::Record(&[PENDING_TASKS, ACTIVE_TASKS, COMPLETED_TASKS, UNREACHABLE_TASKS]) => Own(13));

pub const V1_PARTS: &[Field] = &[GET_AGENTS, GET_FRAMEWORKS, GET_EXECUTORS, GET_TASKS];

pub const TASK_EVENTS: Field = field!("events" = List(&Line(&TaskEvent::SHAPE)) => Own(3));
/// Beside the events of tasks stand the frameworks that only events have told of.
pub const EVENT_LISTS: &[Field] = &[LIVE_FRAMEWORKS, COMPLETED_FRAMEWORKS, TASK_EVENTS];

records! {
    /// A JSON reply that is read whole, or a level of one, with its lists of records left as text. No two endpoints use
    /// one name at the top for different things.
    #[derive(Default)]
    #[serde(default)]
    pub struct Document<'a> {
        #[serde(borrow)]
        agents | "slaves": Option<Vec<Raw<'a>>> = V0_AGENTS,
        recovered_agents | "recovered_slaves": Vec<Raw<'a>> = V0_AGENTS,
        frameworks: Option<Vec<Raw<'a>>> = FRAMEWORKS,
        completed_frameworks: Vec<Raw<'a>> = FRAMEWORKS,
        events: Vec<Raw<'a>> = TASK_EVENTS.shape,
        /// Before Mesos 1.2, what is left of the frameworks that are not back since a failover.
        orphan_tasks: Vec<Raw<'a>> = TASKS,
        unregistered_frameworks: Vec<Raw<'a>> = List(&ID),
        /// v1's levels are read so that a wrong shape within them is found and named.
        get_state: Option<Box<Document<'a>>> = Shape::Record(V1_PARTS),
        _get_agents as "get_agents": Option<Box<Document<'a>>> = GET_AGENTS.shape,
        id: Option<Str<'a>> = ID,
        version: Option<Str<'a>> = WORD,
        cluster: Option<Str<'a>> = Text(Name(Family::Cluster)),
        pid: Option<Str<'a>> = ADDRESS,
        leader: Option<Str<'a>> = ADDRESS,
        domain: Option<DomainInfo<'a>> = DomainInfo::SHAPE,
        flags: Option<Raw<'a>> = FLAGS,
        start_time: Option<Number> = Double,
        elected_time: Option<Number> = Double,
        unreachable_slaves: Option<Number> = Double,
    }
    also [
        GET_FRAMEWORKS,
        GET_EXECUTORS,
        GET_TASKS,
        ACTIVE_TASKS,
        field!("type" | "build_date" = WORD),
        field!("get_master" = GetMaster::SHAPE),
        field!("get_operations" = object!("operations" = List(&Line(&OperationRecord::SHAPE)))),
        field!("get_roles" = object!("roles" = ROLES)),
        field!("get_quota" = object!("status" = QuotaStatus::SHAPE)),
        field!("get_maintenance_status" = object!("status" = MaintenanceStatus::SHAPE)),
        field!("get_maintenance_schedule" = object!("schedule" = object!("windows" = WINDOWS))),
        field!("roles" = ROLES),
        field!("infos" | "configs" = QUOTAS),
        field!("windows" = WINDOWS),
        field!("draining_machines" = DRAINING_MACHINES),
        field!("down_machines" = MACHINES),
    ]
}

const ALLOCATORS_LISTS: Shape = object! {
    "suppressed_roles" = List(&ROLE),
    "excluded_by_*" = Map(Name(Family::Role), &List(&ID)),
};

pub fn shape_of(endpoint: Endpoint) -> Shape {
    match endpoint {
        Endpoint::Weights => ROLES,
        Endpoint::Metrics => Map(Metric, &Double),
        Endpoint::ConstraintsDebug => const { object!("frameworks" = Map(Name(Family::Id), &ALLOCATORS_LISTS)) },
        _ => Document::SHAPE,
    }
}

/// A saved snapshot and the proxy keep fields that we do not declare. Those of these names are cleaned at any depth.
pub const ANYWHERE: Shape = object! {
    "credential" | "credentials" | "secret" | "node_publish_secrets" | "node_stage_secrets" | "config" = Text(Dropped),
    "command" | "container" | "data" | "environment" | "uris" | "driver_options" = Text(Dropped),
    "health_check" | "check" | "check_status" | "message" = Text(Dropped),
    "labels" | "metadata" | "volume_context" = TASK_LABELS,
    "attributes" = ATTRIBUTES,
    "resources" | "volumes" | "consumed_resources" | "converted_resources" = RESOURCES,
    "webui_url" | "source" = Text(FreeText),
};
