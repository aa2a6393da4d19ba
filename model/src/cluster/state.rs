use super::framework::Holding;
use super::{
    agent::*, coverage::*, framework::*, ids::*, master::*, members::*, pools::*, quantities::*, resource::*, role::*,
    stand_ins::*,
};
use crate::order::{Ordered, natural_key};
use index_vec::IndexVec;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Everything but tasks and executors, which are in the `Workload`. Repeated parts are stored once, in pools.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Cluster {
    pub master: Master,
    pub policy: Policy,
    pub coverage: Coverage,
    /// In natural order of hostname.
    pub agents: IndexVec<AgentId, Agent>,
    /// In natural order of name, the completed ones last.
    pub frameworks: IndexVec<FrameworkId, Framework>,
    pub roles: IndexVec<RoleId, Role>,
    pub operations: Vec<Operation>,
    pub windows: Vec<Window>,
    pub reservation_uses: Vec<ReservationUse>,
    pub texts: Texts,
    pub names: IndexVec<NameId, ResourceName>,
    pub stacks: IndexVec<StackId, Vec<Reservation>>,
    pub kinds: IndexVec<KindId, Kind>,
    pub bags: Lists<BagId, Resource>,
    pub members: Lists<MembersId, Interval>,
    pub attributes: Lists<AttributesId, Attribute>,
    pub capabilities: Lists<CapabilitiesId, Sym>,
    /// It holds the secrets themselves, so it never travels. It lets the replies be redacted to match this cluster.
    #[serde(skip)]
    pub stand_ins: Arc<StandIns>,
}

impl Cluster {
    pub fn knows(&self, part: Part) -> bool {
        self.coverage.why_missing(part).is_none()
    }

    pub fn knows_services(&self) -> bool {
        self.knows(Part::Tasks) || self.frameworks.iter().any(|framework| framework.is_read_marathon)
    }

    /// The connected frameworks that are named like a Marathon, and have not been read.
    pub fn unread_marathons(&self) -> impl Iterator<Item = FrameworkId> {
        let is_unread = |one: &Framework| !one.is_read_marathon && one.state.is_connected() && one.is_like_marathon();
        self.live_frameworks().filter(move |(_, one)| is_unread(one)).map(|(id, _)| id)
    }

    /// A summary has what is reserved and what is used, but not how much of one is the other.
    pub fn knows_reservation_use(&self) -> bool {
        self.knows(Part::Reservations) && (self.knows(Part::ReservationDetail) || self.knows(Part::Tasks))
    }

    /// The top-level roles, which are the only ones that can have quota.
    pub fn quota_roles(&self) -> Vec<RoleId> {
        let top = self.roles.indices().filter(|&role| self.takes_quota_on(&self.roles[role].name));
        top.ordered_by_key(|&role| &self.roles[role].name).collect()
    }

    pub(crate) fn takes_quota_on(&self, role: &str) -> bool {
        !role.contains('/')
            && (role != "*" || !(self.policy.guarantee_is_limit() || self.master.is_older_than((1, 10))))
    }

    pub fn hostname(&self, agent: AgentId) -> &str {
        &self.texts[self.agents[agent].hostname]
    }

    /// The hostname without the domain that all hosts share.
    pub fn short_hostname(&self, agent: AgentId) -> &str {
        let hostname = self.hostname(agent);
        hostname.strip_suffix(self.master.shared_domain.as_str()).unwrap_or(hostname)
    }

    /// `1-23` for `ip-10-0-1-23.ec2.internal`, among hosts of that network.
    pub fn host_label(&self, agent: AgentId) -> &str {
        self.master.shared_affixes.strip(self.short_hostname(agent))
    }

    /// A host's name as what comes before its label, the label, and what comes after. `None` if labels are whole names.
    pub fn example_of_labels(&self) -> Option<[&str; 3]> {
        let agent = self.agents.indices().find(|&agent| self.host_label(agent) != self.short_hostname(agent))?;
        let (name, label) = (self.hostname(agent), self.host_label(agent));
        let start =
            Some(&*self.master.shared_affixes.start).filter(|start| name.starts_with(start)).unwrap_or_default();
        Some([start, label, name.get(start.len() + label.len()..)?])
    }

    pub fn mesos_id(&self, agent: AgentId) -> &str {
        &self.texts[self.agents[agent].id]
    }

    pub(crate) fn attributes_of(&self, agent: AgentId) -> &[Attribute] {
        &self.attributes[self.agents[agent].attributes]
    }

    /// Each with what keeps a constraint from reading it as plain text.
    pub fn noted_attributes(&self, agent: AgentId) -> impl Iterator<Item = (&Attribute, Option<&'static str>)> {
        let all = self.attributes_of(agent);
        all.iter().enumerate().map(|(place, one)| {
            let oddity = if all[..place].iter().any(|earlier| earlier.name == one.name) {
                Some("repeated")
            } else {
                (one.value.form != ValueForm::Text).then(|| one.value.form.label())
            };
            (one, oddity)
        })
    }

    /// Every name that any agent has, in natural order.
    pub fn attribute_names(&self) -> Vec<&str> {
        let names: foldhash::HashSet<Sym> = self.attributes.all_items().iter().map(|one| one.name).collect();
        names.into_iter().map(|name| &self.texts[name]).ordered_by_key(|&name| (natural_key(name), name)).collect()
    }

    /// `None` where the source does not list them.
    pub fn capabilities_of(&self, agent: AgentId) -> Option<impl Iterator<Item = &str>> {
        Some(self.capabilities[self.agents[agent].capabilities?].iter().map(|&name| &self.texts[name]))
    }

    /// In another region than the master.
    pub fn is_remote(&self, agent: AgentId) -> bool {
        self.agents[agent].region.zip(self.master.region.as_ref()).is_some_and(|(its, home)| &self.texts[its] != home)
    }

    pub fn registered_agents(&self) -> usize {
        self.agents.iter().filter(|agent| agent.state != AgentState::Recovered).count()
    }

    pub fn agents_in(&self, state: AgentState) -> impl Iterator<Item = AgentId> {
        self.agents.indices().filter(move |&agent| self.agents[agent].state == state)
    }

    pub fn live_frameworks(&self) -> impl Iterator<Item = (FrameworkId, &Framework)> {
        self.frameworks.iter_enumerated().filter(|(_, framework)| framework.state != FrameworkState::Completed)
    }

    pub(crate) fn holdings(&self) -> impl Iterator<Item = (FrameworkId, &Holding)> {
        self.live_frameworks().flat_map(|(id, framework)| framework.holdings.iter().map(move |one| (id, one)))
    }

    pub fn subscriptions(&self) -> impl Iterator<Item = (FrameworkId, &Subscription)> {
        self.live_frameworks().flat_map(|(id, framework)| framework.subscriptions.iter().map(move |one| (id, one)))
    }

    /// Tasks that are not terminal.
    pub fn task_count(&self) -> Option<u64> {
        let counts = self.live_frameworks().map(|(_, framework)| framework.tasks.map(u64::from));
        if self.knows(Part::Frameworks) || self.knows(Part::Tasks) { counts.sum() } else { self.master.counted.tasks }
    }

    /// The scalar resources of all agents, by name. Revocable ones stand apart.
    pub fn scalar_totals(&self) -> Vec<(String, Milli)> {
        self.named_totals(self.agents.indices(), |kind| kind.traits.scalar)
    }

    pub fn named_totals(
        &self,
        agents: impl Iterator<Item = AgentId>,
        counts: fn(&Kind) -> bool,
    ) -> Vec<(String, Milli)> {
        let (mut firm, mut revocable) = (Quantities::default(), Quantities::default());
        for one in
            agents.flat_map(|agent| &self.bags[self.agents[agent].total]).filter(|one| counts(&self.kinds[one.kind]))
        {
            let kind = &self.kinds[one.kind];
            if kind.traits.revocable { &mut revocable } else { &mut firm }.add(kind.name, one.amount);
        }
        let firm = firm.iter().map(|(name, amount)| (self.resource_name(name).to_owned(), amount));
        firm.chain(revocable.iter().map(|(name, amount)| (self.revocable_name(name), amount))).collect()
    }

    /// As v0 has it.
    pub fn revocable_name(&self, name: NameId) -> String {
        format!("{}_revocable", self.resource_name(name))
    }

    pub fn role_named(&self, name: &str) -> Option<RoleId> {
        self.roles.position(|role| role.name == name)
    }

    /// The role, then its parent, and so on to the top.
    pub fn lineage(&self, role: RoleId) -> impl Iterator<Item = RoleId> {
        std::iter::successors(Some(role), |&role| self.roles[role].parent)
    }

    pub fn is_within(&self, role: RoleId, ancestor: RoleId) -> bool {
        self.lineage(role).any(|role| role == ancestor)
    }

    pub fn resource_name(&self, name: NameId) -> &str {
        &self.names[name].name
    }

    pub fn resource_named(&self, name: &str) -> Option<NameId> {
        self.names.position(|known| known.name == name)
    }

    /// The reservations on a resource, outermost first. The last one owns it.
    pub fn stack(&self, stack: StackId) -> &[Reservation] {
        &self.stacks[stack]
    }

    /// The texts that tell one kind of resource from another.
    pub fn symbols_of_kinds(&self) -> impl Iterator<Item = Sym> {
        let of_reservations = self.stacks.iter().flatten().flat_map(|one| {
            let labels = one.labels.iter().flat_map(|&(key, value)| [Some(key), value]);
            labels.chain([one.principal])
        });
        let of_kinds = self.kinds.iter().flat_map(|kind| {
            let source = kind.source.as_deref();
            [kind.volume, kind.provider, source.map(|one| one.form), source.map(|one| one.json)]
        });
        of_reservations.chain(of_kinds).flatten()
    }

    pub fn sum(&self, bag: BagId) -> Quantities {
        sum_of(&self.kinds, &self.bags[bag])
    }

    /// One name's part of [`Self::sum`], without what is revocable.
    pub fn firm_amount(&self, bag: BagId, name: NameId) -> Milli {
        self.amount_of(bag, |kind| kind.name == name && !kind.traits.revocable)
    }

    /// One name's part of [`Self::sum`].
    pub fn amount(&self, bag: BagId, name: NameId) -> Milli {
        self.amount_of(bag, |kind| kind.name == name)
    }

    fn amount_of(&self, bag: BagId, counts: impl Fn(&Kind) -> bool) -> Milli {
        let counted = counted_once(&self.kinds, &self.bags[bag]).filter(|one| counts(&self.kinds[one.kind]));
        counted.fold(0, |sum, one| sum.saturating_add(one.amount))
    }

    /// The ranges or set items of a resource, as Mesos writes them. `None` for a scalar.
    pub fn members_text(&self, bag: BagId, name: NameId) -> Option<String> {
        let members = self.members_of(bag, |kind| kind.name == name);
        let items: Vec<String> = match self.names[name].shape {
            Shape::Scalar => return None,
            Shape::Ranges => members.iter().map(|(first, last)| format!("{first}-{last}")).collect(),
            Shape::Set => {
                let items = members.iter().flat_map(|&(first, last)| first..=last);
                items.map(|item| self.texts[Sym::new(item as usize)].to_owned()).collect()
            }
        };
        Some(items.join(", "))
    }

    pub(crate) fn members_of(&self, bag: BagId, wanted: impl Fn(&Kind) -> bool) -> Vec<Interval> {
        let resources = self.bags[bag].iter().filter(|one| wanted(&self.kinds[one.kind]));
        let lists = resources.filter_map(|one| one.detail.members());
        coalesce(lists.flat_map(|list| &self.members[list]).copied().collect())
    }
}
