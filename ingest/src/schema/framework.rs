use super::constraint::RoleConstraints;
use super::resource::{AllocationInfo, CHANGING_RESOURCES, RESOURCES};
use super::values::*;
use super::work::{EXECUTORS, TASKS};

const CAPABILITIES: [&str; 9] = [
    "UNKNOWN",
    "REVOCABLE_RESOURCES",
    "TASK_KILLING_STATE",
    "GPU_RESOURCES",
    "SHARED_RESOURCES",
    "PARTITION_AWARE",
    "MULTI_ROLE",
    "RESERVATION_REFINEMENT",
    "REGION_AWARE",
];

pub const FRAMEWORKS: Shape = List(&Line(&FrameworkRecord::SHAPE));

records! {
    /// A v1 framework, its `framework_info`, or a v0 framework, which has the fields of both at one level.
    #[derive(Default)]
    #[serde(default)]
    pub struct FrameworkRecord<'a> {
        #[serde(borrow)]
        framework_info: Option<Box<FrameworkRecord<'a>>> = Info(FrameworkRecord::fields) => Own(1),
        id: Option<Str<'a>> = ID => Info(3),
        name: Option<Str<'a>> = Text(Name(Family::Framework)) => Info(2),
        user: Option<Str<'a>> = PRINCIPAL => Info(1),
        failover_timeout: Option<Number> = Timeout => Info(4),
        checkpoint: Option<bool> = Flag => Info(5),
        role: Option<Str<'a>> = ROLE => Info(6),
        hostname: Option<Str<'a>> = HOST => Info(7),
        principal: Option<Str<'a>> = PRINCIPAL => Info(8),
        webui_url: Option<Str<'a>> = Text(WebAddress) => Info(9),
        capabilities: Vec<Str<'a>> = List(&object!("type" = Enum(&CAPABILITIES) => Own(1))) => Info(10),
        roles: Option<Vec<Str<'a>>> = List(&ROLE) => Info(12),
        offer_filters: Pairs<'a, OfferFilter<'a>> = Map(Name(Family::Role), &OfferFilter::SHAPE) => Info(13),
        active: Option<bool> = Flag => Own(2),
        connected: Option<bool> = Flag => Own(3),
        recovered: Option<bool> = Flag => Own(11),
        registered_time: Option<Number> = TIME => Own(4),
        unregistered_time: Option<Number> = TIME => Own(6),
        offer_constraints: Option<OfferConstraints<'a>> = Line(&OfferConstraints::SHAPE) => Own(12),
        allocated_resources: Option<Deferred<'a>> = CHANGING_RESOURCES => Own(9),
        offered_resources: Option<Deferred<'a>> = RESOURCES => Own(10),
        inverse_offers: Vec<IgnoredAny> = List(&PRESENCE) => Own(8),
        offers: Option<Deferred<'a>> = List(&Line(&OfferRecord::SHAPE)) => Own(7),
        used_resources: Option<Deferred<'a>> = Line(&RESOURCES),
        tasks: Option<Vec<Raw<'a>>> = TASKS,
        unreachable_tasks: Option<Vec<Raw<'a>>> = TASKS,
        completed_tasks: Option<Vec<Raw<'a>>> = TASKS,
        executors: Option<Vec<Raw<'a>>> = EXECUTORS,
        staging as "TASK_STAGING": Option<Number> = Integer,
        starting as "TASK_STARTING": Option<Number> = Integer,
        running as "TASK_RUNNING": Option<Number> = Integer,
        killing as "TASK_KILLING": Option<Number> = Integer,
    }

    #[derive(Default)]
    pub struct OfferFilter<'a> {
        #[serde(borrow)]
        min_allocatable_resources: Option<Alternatives<'a>> = Alternatives::SHAPE => Own(1),
    }

    pub struct Alternatives<'a> {
        #[serde(borrow, default)]
        quantities: Vec<Alternative<'a>> = List(&Alternative::SHAPE) => Own(1),
    }

    pub struct Alternative<'a> {
        #[serde(borrow)]
        quantities: Option<Pairs<'a, Number>> = SCALARS => Own(1),
    }

    pub struct OfferConstraints<'a> {
        /// Each is read apart, so that a bad one spoils only its role.
        #[serde(borrow, default)]
        role_constraints: Pairs<'a, Deferred<'a>> = Map(Name(Family::Role), &RoleConstraints::SHAPE) => Own(1),
    }

    pub struct OfferRecord<'a> {
        #[serde(borrow)]
        id: Str<'a> = ID => Own(1),
        agent_id | "slave_id": Str<'a> = ID => Own(3),
        resources: Option<Deferred<'a>> = RESOURCES => Own(5),
        allocation_info: Option<AllocationInfo<'a>> = AllocationInfo::SHAPE => Own(10),
    }
}
