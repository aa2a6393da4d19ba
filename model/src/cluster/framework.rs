use super::{AgentId, Appetite, BagId, FrameworkId, Groups, Minimum, Quantities, RoleId, Timestamp};
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Framework {
    pub id: String,
    /// Its id where it has no name.
    pub name: String,
    /// The name, with the end of the id where another framework has the same name.
    pub label: String,
    /// The listed tasks that ended as it was removed.
    pub killed_by_removal: u32,
    pub user: Option<String>,
    pub principal: Option<String>,
    pub hostname: Option<String>,
    /// The address of its scheduler's own pages, if that is HTTP or HTTPS.
    pub web_ui: Option<String>,
    pub state: FrameworkState,
    pub capabilities: Vec<String>,
    pub subscriptions: Vec<Subscription>,
    /// What it has been allocated, by role.
    pub holdings: Vec<Holding>,
    /// It holds more than the tasks and executors that the source lists.
    pub holds_unlisted: bool,
    /// Sorted by agent.
    pub offers: Vec<Offer>,
    pub offered: Quantities,
    /// Since it registered with this leader, in all of its roles.
    pub offer_counts: Option<OfferCounts>,
    /// Over the same time.
    pub call_counts: CallCounts,
    pub appetite: Appetite,
    pub inverse_offers: Option<u32>,
    pub tasks: Option<u32>,
    pub registered: Option<Timestamp>,
    pub removed: Option<Timestamp>,
    pub failover_timeout_ms: Option<i64>,
    pub checkpoint: bool,
    /// It is a Marathon whose apps are in the workload.
    pub is_read_marathon: bool,
    /// Only an event has told of it, and events leave out offers and constraints.
    pub has_just_joined: bool,
    /// The master no longer lists it, and only its name, its id and some ended tasks are remembered.
    pub is_forgotten: bool,
    /// It was not seen to be removed, and the agents that would tell a new leader of it may not be back yet.
    pub may_return: bool,
}

impl Framework {
    /// Its label, where another framework has its name.
    pub fn name_with_id(&self) -> String {
        format!("{} ({})", self.name, self.id.rsplit('-').next().unwrap_or_default())
    }

    pub fn is_like_marathon(&self) -> bool {
        self.is_read_marathon || self.name.to_ascii_lowercase().contains("marathon")
    }

    pub fn allocated(&self) -> Quantities {
        self.holdings.iter().map(|holding| &holding.amounts).sum()
    }

    pub fn allocated_in(&self, role: RoleId) -> Quantities {
        self.holdings.iter().filter(|one| one.role.role() == Some(role)).map(|one| &one.amounts).sum()
    }

    pub(crate) fn offers_on(&self, agent: AgentId) -> &[Offer] {
        let from = self.offers.partition_point(|offer| offer.agent < agent);
        &self.offers[from..self.offers.partition_point(|offer| offer.agent <= agent)]
    }

    pub fn subscription(&self, role: RoleId) -> Option<&Subscription> {
        self.subscriptions.iter().find(|subscription| subscription.role == role)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum FrameworkState {
    Active,
    /// Connected, but deactivated.
    Inactive,
    Disconnected,
    /// Rebuilt from what agents run after a failover, and not yet subscribed.
    Recovered,
    Completed,
    #[default]
    Unknown,
}

impl FrameworkState {
    pub const ALL: [Self; 6] =
        [Self::Active, Self::Inactive, Self::Disconnected, Self::Recovered, Self::Completed, Self::Unknown];

    pub fn label(self) -> &'static str {
        match self {
            Self::Active => "Active",
            Self::Inactive => "Inactive",
            Self::Disconnected => "Disconnected",
            Self::Recovered => "Not back",
            Self::Completed => "Removed",
            Self::Unknown => "Unknown",
        }
    }

    /// Its name in JSON, which never changes.
    pub fn id(self) -> &'static str {
        match self {
            Self::Active => "active",
            Self::Inactive => "inactive",
            Self::Disconnected => "disconnected",
            Self::Recovered => "not_back",
            Self::Completed => "removed",
            Self::Unknown => "unknown",
        }
    }

    /// Its tasks run with no scheduler that the master has ever heard from.
    pub fn orphans_its_work(self) -> bool {
        self == Self::Recovered
    }

    pub fn is_connected(self) -> bool {
        matches!(self, Self::Active | Self::Inactive | Self::Unknown)
    }
}

/// A framework in one of its roles.
#[derive(Clone, Serialize, Deserialize)]
pub struct Subscription {
    pub role: RoleId,
    /// `None` if they use a predicate or regex that we cannot evaluate.
    pub constraints: Option<Groups>,
    /// Replaces the master's minimum.
    pub minimum: Option<Minimum>,
    pub suppressed: Option<bool>,
    pub reported: Option<Reported>,
}

/// What the allocator's debug endpoint says of a subscription.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Reported {
    /// The agents that it judges otherwise than we do. Kept instead of its list, as this is nearly always empty.
    pub overruled: Vec<AgentId>,
    /// Each `excluded_by_*` list but that of attribute constraints, by its full key.
    pub other_lists: Vec<(String, Vec<AgentId>)>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Holding {
    pub role: HeldAs,
    pub amounts: Quantities,
}

/// The role that something is allocated to, and how we know.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum HeldAs {
    Stated(RoleId),
    /// Mesos names none, and the framework has only this one.
    Inferred(RoleId),
    Unknown,
}

impl HeldAs {
    pub fn role(self) -> Option<RoleId> {
        match self {
            Self::Stated(role) | Self::Inferred(role) => Some(role),
            Self::Unknown => None,
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Offer {
    pub id: String,
    pub agent: AgentId,
    pub role: Option<RoleId>,
    pub resources: BagId,
}

/// What became of a framework's offers. An `ACCEPT` that launches nothing counts as accepted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct OfferCounts<N = u64> {
    pub sent: N,
    pub accepted: N,
    pub declined: N,
    pub rescinded: N,
}

impl<N: Copy> OfferCounts<N> {
    /// Each under the name that Mesos's metrics give it.
    pub fn named(self) -> [(&'static str, N); 4] {
        [("sent", self.sent), ("accepted", self.accepted), ("declined", self.declined), ("rescinded", self.rescinded)]
    }

    pub fn map<M>(self, change: impl Fn(N) -> M) -> OfferCounts<M> {
        self.zip(self, |count, _| change(count))
    }

    pub fn zip<M>(self, other: Self, combine: impl Fn(N, N) -> M) -> OfferCounts<M> {
        OfferCounts {
            sent: combine(self.sent, other.sent),
            accepted: combine(self.accepted, other.accepted),
            declined: combine(self.declined, other.declined),
            rescinded: combine(self.rescinded, other.rescinded),
        }
    }
}

impl OfferCounts {
    pub fn answered(self) -> u64 {
        self.accepted.saturating_add(self.declined)
    }
}

/// What a scheduler has asked of the master. Both are zero where the master does not count them.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct CallCounts {
    /// Also those that came too late, or that the master rejected.
    pub accepts: u64,
    /// The launches and other operations in them that the master carried out.
    pub operations: u64,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Operation {
    pub id: Option<String>,
    /// Such as `RESERVE`.
    pub action: String,
    /// Such as `FINISHED`.
    pub state: String,
    pub agent: Option<AgentId>,
    pub author: Author,
    pub amounts: Quantities,
}

impl Operation {
    pub(crate) fn is_terminal(&self) -> bool {
        ["FINISHED", "FAILED", "ERROR", "DROPPED", "GONE_BY_OPERATOR"].contains(&self.state.as_str())
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Author {
    Operator,
    Framework(FrameworkId),
    /// A framework that the master does not list, by its id.
    Unlisted(String),
}

/// The capabilities of a framework that bear on offers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Capability {
    Gpu,
    RegionAware,
    Shared,
    Revocable,
    Refinement,
    MultiRole,
}

impl Capability {
    pub const ALL: [Self; 6] =
        [Self::Gpu, Self::RegionAware, Self::Shared, Self::Revocable, Self::Refinement, Self::MultiRole];

    pub fn name(self) -> &'static str {
        match self {
            Self::Gpu => "GPU_RESOURCES",
            Self::RegionAware => "REGION_AWARE",
            Self::Shared => "SHARED_RESOURCES",
            Self::Revocable => "REVOCABLE_RESOURCES",
            Self::Refinement => "RESERVATION_REFINEMENT",
            Self::MultiRole => "MULTI_ROLE",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Capabilities(u8);

impl Capabilities {
    pub fn named<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        let known = names.filter_map(|name| Capability::ALL.into_iter().find(|one| one.name() == name));
        known.fold(Self::default(), |set, one| set.with(one, true))
    }

    pub fn has(self, capability: Capability) -> bool {
        self.0 & (1 << capability as u8) != 0
    }

    pub fn with(self, capability: Capability, present: bool) -> Self {
        let bit = 1 << capability as u8;
        Self(if present { self.0 | bit } else { self.0 & !bit })
    }

    pub fn iter(self) -> impl Iterator<Item = Capability> {
        Capability::ALL.into_iter().filter(move |&one| self.has(one))
    }

    /// A capability that a resource with these traits needs and that is not here.
    pub(crate) fn lacking_for(self, traits: super::Traits) -> Option<Capability> {
        let needs = [
            (traits.shared, Capability::Shared),
            (traits.revocable, Capability::Revocable),
            (traits.refined, Capability::Refinement),
        ];
        needs
            .into_iter()
            .find(|&(needed, capability)| needed && !self.has(capability))
            .map(|(_, capability)| capability)
    }
}
