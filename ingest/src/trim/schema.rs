//! The fields that are kept, by their names in JSON and their numbers in protobuf. v0 and v1 share the lists.
//!
//! A field that the decoder comes to read must be added here. A test compares the two on every recording.

use crate::records::{agent, constraint, framework, resource, work};
use Shape::*;

#[derive(Clone, Copy)]
pub enum Shape {
    Text,
    Flag,
    Integer,
    Double,
    /// A double that is zero when it is not set.
    Timeout,
    /// An enum, by its names in the order of their numbers.
    Name(&'static [&'static str]),
    Record(&'static [Field]),
    List(&'static Shape),
    Map(&'static Shape),
    /// A list of resources, or v0's object of amounts.
    Resources,
    /// It begins a line, because it changes apart from what stands before it.
    Line(&'static Shape),
    /// All of it is kept. It holds no free text, and is only ever read in JSON.
    Whole,
    Flags,
    Cleaned(Cleaning),
    /// A group's constraints, which are kept field by field unless one reads a secret.
    Constraints,
}

/// The values that may hold secrets.
#[derive(Clone, Copy)]
pub enum Cleaning {
    Attributes,
    ReservationLabels,
    DiskLabels,
    TaskLabels,
    Statuses,
    WebAddress,
    Secret,
}

pub type Field = (&'static str, u32, Shape);

/// The number of a field that is only ever read in JSON.
pub const JSON: u32 = 0;

const ID: Shape = Record(&[("value", 1, Text)]);
const NAMED: Shape = Record(&[("name", 1, Text)]);
const SCALAR: Shape = Record(&[("value", 1, Double)]);
const TIME: Shape = Record(&[("nanoseconds", 1, Integer)]);
const RANGES: Shape = Record(&[("range", 1, List(&Record(&[("begin", 1, Integer), ("end", 2, Integer)])))]);
const SET: Shape = Record(&[("item", 1, List(&Text))]);
const PRESENCE: Shape = Record(&[]);
const ALLOCATION: Shape = Record(&[("role", 1, Text)]);
const DOMAIN: Shape = Record(&[("fault_domain", 1, Record(&[("region", 1, NAMED), ("zone", 2, NAMED)]))]);

const RESERVATION: Shape = Record(&[
    ("type", 4, Name(&resource::RESERVATION_TYPES)),
    ("role", 3, Text),
    ("principal", 1, Text),
    ("labels", 2, Cleaned(Cleaning::ReservationLabels)),
]);

const DISK_SOURCE: Shape = Record(&[
    ("type", 1, Name(&resource::DISK_TYPES)),
    ("path", 2, Record(&[("root", 1, Text)])),
    ("mount", 3, Record(&[("root", 1, Text)])),
    ("id", 4, Text),
    ("metadata", 5, Cleaned(Cleaning::DiskLabels)),
    ("profile", 6, Text),
    ("vendor", 7, Text),
]);

const DISK: Shape = Record(&[
    ("persistence", 1, Record(&[("id", 1, Text), ("principal", 2, Text)])),
    ("volume", 2, Record(&[("container_path", 1, Text), ("mode", 3, Name(&resource::VOLUME_MODES))])),
    ("source", 3, DISK_SOURCE),
]);

pub const RESOURCE: Shape = Record(&[
    ("name", 1, Text),
    ("scalar", 3, SCALAR),
    ("ranges", 4, RANGES),
    ("set", 5, SET),
    ("role", 6, Text),
    ("disk", 7, DISK),
    ("reservation", 8, RESERVATION),
    ("revocable", 9, PRESENCE),
    ("shared", 10, PRESENCE),
    ("allocation_info", 11, ALLOCATION),
    ("provider_id", 12, ID),
    ("reservations", 13, List(&RESERVATION)),
]);

const AGENT_INFO: Shape = Record(&[
    ("id", 6, ID),
    ("hostname", 1, Text),
    ("attributes", 5, Cleaned(Cleaning::Attributes)),
    ("domain", 10, DOMAIN),
]);

const DRAIN: Shape = Record(&[
    ("state", 1, Name(&agent::DRAIN_STATES)),
    ("config", 2, Record(&[("max_grace_period", 1, TIME), ("mark_gone", 2, Flag)])),
]);

const AGENT: Shape = Record(&[
    ("agent_info", 1, AGENT_INFO),
    ("active", 2, Flag),
    ("deactivated", 12, Flag),
    ("version", 3, Text),
    ("pid", 4, Text),
    ("registered_time", 5, TIME),
    ("capabilities", 10, List(&Record(&[("type", 1, Name(&agent::CAPABILITIES))]))),
    ("drain_info", 13, DRAIN),
    ("estimated_drain_start_time", 14, TIME),
    ("total_resources", 7, Resources),
    ("allocated_resources", 8, List(&Line(&RESOURCE))),
    ("offered_resources", 9, Resources),
    ("id", JSON, ID),
    ("hostname", JSON, Text),
    ("attributes", JSON, Cleaned(Cleaning::Attributes)),
    ("domain", JSON, DOMAIN),
    ("estimated_drain_start_time_seconds", JSON, Double),
    ("resources", JSON, Resources),
    ("used_resources", JSON, Line(&Resources)),
    ("reserved_resources", JSON, Map(&Resources)),
    ("unreserved_resources", JSON, Resources),
    ("reserved_resources_full", JSON, Map(&Resources)),
    ("unreserved_resources_full", JSON, Resources),
    ("used_resources_full", JSON, Resources),
    ("offered_resources_full", JSON, Resources),
    ("TASK_STAGING", JSON, Integer),
    ("TASK_STARTING", JSON, Integer),
    ("TASK_RUNNING", JSON, Integer),
    ("TASK_KILLING", JSON, Integer),
]);

/// The number of a task's `framework_id`.
pub const TASKS_FRAMEWORK: u32 = 3;

const TASKS: Shape = List(&Line(&Record(&[
    ("name", 1, Text),
    ("task_id", 2, ID),
    ("framework_id", TASKS_FRAMEWORK, ID),
    ("executor_id", 4, ID),
    ("agent_id", 5, ID),
    ("state", 6, Line(&Name(&work::TASK_STATES))),
    ("resources", 7, Resources),
    ("statuses", 8, Cleaned(Cleaning::Statuses)),
    ("labels", 11, Cleaned(Cleaning::TaskLabels)),
    ("limits", 17, Map(&SCALAR)),
    ("id", JSON, ID),
    ("slave_id", JSON, ID),
    ("role", JSON, Text),
])));

const EXECUTOR_INFO: Shape = Record(&[
    ("executor_id", 1, ID),
    ("framework_id", 8, ID),
    ("name", 9, Text),
    ("type", 15, Name(&work::EXECUTOR_TYPES)),
    ("resources", 5, Resources),
    ("slave_id", JSON, ID),
    ("role", JSON, Text),
]);

const OPERAND: Shape = Record(&[("value", 1, Text)]);
const REGEX: Shape = Record(&[("regex", 1, Text)]);

const PREDICATE: Shape = Record(&[
    ("exists", 1, PRESENCE),
    ("not_exists", 2, PRESENCE),
    ("text_equals", 3, OPERAND),
    ("text_not_equals", 4, OPERAND),
    ("text_matches", 5, REGEX),
    ("text_not_matches", 6, REGEX),
]);

const SELECTOR: Shape =
    Record(&[("pseudoattribute_type", 1, Name(&constraint::PSEUDOATTRIBUTES)), ("attribute_name", 2, Text)]);
pub const CONSTRAINT: Shape = Record(&[("selector", 1, SELECTOR), ("predicate", 2, PREDICATE)]);
const GROUPS: Shape = Record(&[("groups", 1, List(&Record(&[("attribute_constraints", 1, Constraints)])))]);

const MINIMUM: Shape = Record(&[("quantities", 1, List(&Record(&[("quantities", 1, Map(&SCALAR))])))]);

const FRAMEWORK_INFO: Shape = Record(&[
    ("id", 3, ID),
    ("name", 2, Text),
    ("user", 1, Text),
    ("failover_timeout", 4, Timeout),
    ("checkpoint", 5, Flag),
    ("role", 6, Text),
    ("hostname", 7, Text),
    ("principal", 8, Text),
    ("webui_url", 9, Cleaned(Cleaning::WebAddress)),
    ("capabilities", 10, List(&Record(&[("type", 1, Name(&framework::CAPABILITIES))]))),
    ("roles", 12, List(&Text)),
    ("offer_filters", 13, Map(&Record(&[("min_allocatable_resources", 1, MINIMUM)]))),
]);

const OFFER: Shape = Record(&[
    ("id", 1, ID),
    ("agent_id", 3, ID),
    ("resources", 5, Resources),
    ("allocation_info", 10, ALLOCATION),
    ("slave_id", JSON, ID),
]);

const FRAMEWORKS: Shape = List(&Line(&Record(&[
    ("framework_info", 1, FRAMEWORK_INFO),
    ("active", 2, Flag),
    ("connected", 3, Flag),
    ("recovered", 11, Flag),
    ("registered_time", 4, TIME),
    ("unregistered_time", 6, TIME),
    ("offer_constraints", 12, Line(&Record(&[("role_constraints", 1, Map(&GROUPS))]))),
    ("allocated_resources", 9, List(&Line(&RESOURCE))),
    ("offered_resources", 10, Resources),
    ("inverse_offers", 8, List(&PRESENCE)),
    ("offers", 7, List(&Line(&OFFER))),
    ("id", JSON, ID),
    ("name", JSON, Text),
    ("user", JSON, Text),
    ("failover_timeout", JSON, Double),
    ("role", JSON, Text),
    ("roles", JSON, List(&Text)),
    ("hostname", JSON, Text),
    ("principal", JSON, Text),
    ("webui_url", JSON, Cleaned(Cleaning::WebAddress)),
    ("capabilities", JSON, Whole),
    ("used_resources", JSON, Line(&Resources)),
    ("tasks", JSON, TASKS),
    ("unreachable_tasks", JSON, TASKS),
    ("completed_tasks", JSON, TASKS),
    ("executors", JSON, List(&Line(&EXECUTOR_INFO))),
    ("TASK_STAGING", JSON, Integer),
    ("TASK_STARTING", JSON, Integer),
    ("TASK_RUNNING", JSON, Integer),
    ("TASK_KILLING", JSON, Integer),
])));

const QUOTA: Shape = Record(&[
    ("role", JSON, Text),
    ("guarantee", JSON, Resources),
    ("guarantees", JSON, Whole),
    ("limit", JSON, Whole),
    ("limits", JSON, Whole),
    ("consumed", JSON, Whole),
]);

const QUOTA_STATUS: Shape = Record(&[("infos", JSON, List(&Line(&QUOTA))), ("configs", JSON, List(&Line(&QUOTA)))]);

pub const ROLES: Shape = List(&Line(&Record(&[
    ("name", JSON, Text),
    ("role", JSON, Text),
    ("weight", JSON, Double),
    ("frameworks", JSON, Whole),
    ("quota", JSON, QUOTA),
    ("resources", JSON, Resources),
    ("allocated", JSON, Whole),
    ("offered", JSON, Whole),
    ("reserved", JSON, Whole),
])));

/// An operation's id, or what it works on.
const OPERATION_PART: Shape = Record(&[
    ("value", JSON, Text),
    ("resources", JSON, Resources),
    ("volumes", JSON, Resources),
    ("volume", JSON, RESOURCE),
    ("source", JSON, RESOURCE),
]);

const OPERATION: Shape = Record(&[
    ("framework_id", JSON, ID),
    ("agent_id", JSON, ID),
    ("info", JSON, Map(&OPERATION_PART)),
    ("latest_status", JSON, Record(&[("state", JSON, Text)])),
]);

const MASTER_INFO: Shape = Record(&[
    ("id", JSON, Text),
    ("version", JSON, Text),
    ("domain", JSON, DOMAIN),
    ("hostname", JSON, Text),
    ("port", JSON, Integer),
    ("address", JSON, Record(&[("ip", JSON, Text)])),
]);

const MASTER: Shape =
    Record(&[("master_info", JSON, MASTER_INFO), ("start_time", JSON, Double), ("elected_time", JSON, Double)]);

const GET_AGENTS: Field = (
    "get_agents",
    10,
    Record(&[("agents", 1, List(&Line(&AGENT))), ("recovered_agents", 2, List(&Line(&AGENT_INFO)))]),
);
const GET_FRAMEWORKS: Field =
    ("get_frameworks", 11, Record(&[("frameworks", 1, FRAMEWORKS), ("completed_frameworks", 2, FRAMEWORKS)]));
const EXECUTOR: Shape = Record(&[("executor_info", 1, EXECUTOR_INFO), ("agent_id", 2, ID)]);
const GET_EXECUTORS: Field = ("get_executors", 12, Record(&[("executors", 1, List(&Line(&EXECUTOR)))]));
const GET_TASKS: Field = (
    "get_tasks",
    13,
    Record(&[
        ("pending_tasks", 1, TASKS),
        ("tasks", 2, TASKS),
        ("completed_tasks", 3, TASKS),
        ("unreachable_tasks", 5, TASKS),
    ]),
);

/// The top of any reply. No two endpoints use one name there for different things.
pub const REPLY: &[Field] = &[
    ("type", JSON, Text),
    GET_AGENTS,
    GET_FRAMEWORKS,
    GET_EXECUTORS,
    GET_TASKS,
    ("get_state", JSON, Record(&[GET_AGENTS, GET_FRAMEWORKS, GET_EXECUTORS, GET_TASKS])),
    ("get_master", JSON, MASTER),
    ("get_operations", JSON, Record(&[("operations", JSON, List(&Line(&OPERATION)))])),
    ("get_roles", JSON, Record(&[("roles", JSON, ROLES)])),
    ("get_quota", JSON, Record(&[("status", JSON, QUOTA_STATUS)])),
    ("get_maintenance_status", JSON, Whole),
    ("get_maintenance_schedule", JSON, Whole),
    ("slaves", JSON, List(&Line(&AGENT))),
    ("recovered_slaves", JSON, List(&Line(&AGENT))),
    ("frameworks", JSON, FRAMEWORKS),
    ("completed_frameworks", JSON, FRAMEWORKS),
    ("orphan_tasks", JSON, TASKS),
    ("unregistered_frameworks", JSON, Whole),
    ("roles", JSON, ROLES),
    ("infos", JSON, List(&Line(&QUOTA))),
    ("configs", JSON, List(&Line(&QUOTA))),
    ("windows", JSON, Whole),
    ("draining_machines", JSON, List(&Record(&[("id", JSON, Whole)]))),
    ("down_machines", JSON, Whole),
    ("flags", JSON, Flags),
    ("version", JSON, Text),
    ("build_date", JSON, Text),
    ("id", JSON, Text),
    ("cluster", JSON, Text),
    ("pid", JSON, Text),
    ("leader", JSON, Text),
    ("domain", JSON, DOMAIN),
    ("start_time", JSON, Double),
    ("elected_time", JSON, Double),
    ("unreachable_slaves", JSON, Double),
];

/// The master's flags that the decoder reads. Of `acls` it reads only that it is there.
pub const FLAGS: [&str; 21] = [
    "offer_constraints_re2_max_program_size",
    "acls",
    "allocation_interval",
    "allocator",
    "allocator_agent_recovery_factor",
    "allocator_recovery_timeout",
    "allocator_slave_recovery_factor",
    "authorizers",
    "cluster",
    "domain",
    "fair_sharing_excluded_resource_names",
    "filter_gpu_resources",
    "framework_sorter",
    "max_executors_per_agent",
    "max_executors_per_slave",
    "min_allocatable_resources",
    "offer_timeout",
    "role_sorter",
    "roles",
    "user_sorter",
    "whitelist",
];
