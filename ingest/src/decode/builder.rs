//! The cluster in the making: its pools, and the lookups from Mesos's ids.

use super::gaps::{Reader, Tally};
use crate::endpoint::Endpoint;
use crate::fault::Fault;
use crate::replies::Replies;
use crate::secrets::{ReservationLabels, hide_constraints};
use foldhash::HashMap;
use foldhash::fast::RandomState;
use index_vec::Idx;
use indexmap::IndexSet;
use model::cluster::*;
use std::hash::Hash;

/// Deeper roles hang directly from their ancestor at this depth, which bounds the cost of a hostile name.
const MAX_ROLE_DEPTH: usize = 32;

/// Numbers distinct values in the order that they come.
pub struct Pool<T>(IndexSet<T, RandomState>);

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self(IndexSet::default())
    }
}

impl<T: Hash + Eq> Pool<T> {
    pub fn intern<I: Idx>(&mut self, value: T) -> I {
        I::from_usize(self.0.insert_full(value).0)
    }

    pub fn get(&self, id: impl Idx) -> &T {
        &self.0[id.index()]
    }

    fn finish<C: FromIterator<T>>(self) -> C {
        self.0.into_iter().collect()
    }
}

#[derive(Default)]
pub struct Symbols(HashMap<Box<str>, Sym>);

impl Symbols {
    pub fn intern(&mut self, texts: &mut Texts, text: &str) -> Sym {
        self.0.get(text).copied().unwrap_or_else(|| *self.0.entry(text.into()).or_insert(texts.push(text)))
    }
}

pub struct Builder<'r> {
    pub reader: Reader<'r>,
    pub cluster: Cluster,
    pub workload: Workload,
    symbols: Symbols,
    names: HashMap<String, NameId>,
    pub roles: HashMap<String, RoleId>,
    pub agents: HashMap<Box<str>, AgentId>,
    pub frameworks: HashMap<Box<str>, FrameworkId>,
    pub stacks: Pool<Vec<Reservation>>,
    pub reservation_labels: ReservationLabels,
    pub stand_ins: StandIns,
    pub kinds: Pool<Kind>,
    pub bags: Pool<Vec<Resource>>,
    pub loads: Pool<Vec<Resource>>,
    pub members: Pool<Vec<Interval>>,
    pub attributes: Pool<Vec<Attribute>>,
    pub capabilities: Pool<Vec<Sym>>,
    /// The agents whose use is known only as sums, if at all, and must be spread over their reservations.
    pub summed_agents: Vec<AgentId>,
    /// What each framework says that it holds.
    pub framework_bags: HashMap<FrameworkId, BagId>,
    /// The master has listed the roles that the reader may see.
    pub has_role_list: bool,
}

impl<'r> Builder<'r> {
    pub fn new(replies: &'r Replies) -> Self {
        let mut builder = Self {
            reader: Reader::new(replies),
            cluster: Cluster::default(),
            workload: Workload::default(),
            symbols: Symbols::default(),
            names: HashMap::default(),
            roles: HashMap::default(),
            agents: HashMap::default(),
            frameworks: HashMap::default(),
            stacks: Pool::default(),
            reservation_labels: ReservationLabels::default(),
            stand_ins: StandIns::default(),
            kinds: Pool::default(),
            bags: Pool::default(),
            loads: Pool::default(),
            members: Pool::default(),
            attributes: Pool::default(),
            capabilities: Pool::default(),
            summed_agents: Vec::new(),
            framework_bags: HashMap::default(),
            has_role_list: false,
        };
        for name in STANDARD_NAMES {
            builder.name(name);
        }
        builder.cluster.names[PORTS].shape = Shape::Ranges;
        builder.stacks.intern::<StackId>(Vec::new());
        builder.bags.intern::<BagId>(Vec::new());
        builder
    }

    /// Goes on with a finished cluster, for placing its tasks again. Of its frameworks, only so many take any.
    pub fn resume(replies: &'r Replies, cluster: &Cluster, earlier: &Workload, frameworks: usize) -> Self {
        let mut builder = Self::new(replies);
        builder.reader.coverage = cluster.coverage.clone();
        builder.names = cluster.names.iter_enumerated().map(|(id, one)| (one.name.clone(), id)).collect();
        builder.roles = cluster.roles.iter_enumerated().map(|(id, one)| (one.name.clone(), id)).collect();
        builder.agents = cluster.agents.indices().map(|id| (cluster.mesos_id(id).into(), id)).collect();
        builder.frameworks = cluster
            .frameworks
            .iter_enumerated()
            .take(frameworks)
            .map(|(id, one)| (one.id.as_str().into(), id))
            .collect();
        builder.symbols = Symbols(cluster.symbols_of_kinds().map(|sym| (cluster.texts[sym].into(), sym)).collect());
        builder.stacks = Pool(cluster.stacks.iter().cloned().collect());
        builder.kinds = Pool(cluster.kinds.iter().cloned().collect());
        builder.loads = Pool(earlier.loads.iter().map(<[_]>::to_vec).collect());
        builder.cluster = cluster.clone();
        builder
    }

    /// After [`Self::resume`]. `None` if a task has a role or a kind of resource that the cluster lacked.
    pub fn finish_tasks(mut self, earlier: &Cluster) -> Option<(Cluster, Workload)> {
        let sizes = |cluster: &Cluster| [cluster.names.len(), cluster.roles.len()];
        let has_grown = sizes(&self.cluster) != sizes(earlier) || self.kinds.0.len() != earlier.kinds.len();
        self.workload.loads = self.loads.finish();
        (!has_grown).then_some((self.cluster, self.workload))
    }

    /// A cluster that is resumed has its bags already.
    pub fn bag_at(&self, bag: BagId) -> &[Resource] {
        if self.cluster.bags.count() > 0 { &self.cluster.bags[bag] } else { self.bags.get(bag) }
    }

    pub fn sym(&mut self, text: &str) -> Sym {
        self.symbols.intern(&mut self.cluster.texts, text)
    }

    pub fn name(&mut self, name: &str) -> NameId {
        self.names.get(name).copied().unwrap_or_else(|| {
            let id = self.cluster.names.push(ResourceName { name: name.to_owned(), shape: Shape::Scalar });
            self.names.insert(name.to_owned(), id);
            id
        })
    }

    /// Adds the role's ancestors too.
    pub fn role(&mut self, name: &str) -> RoleId {
        if let Some(&id) = self.roles.get(name) {
            return id;
        }
        let cut = name.match_indices('/').take(MAX_ROLE_DEPTH).last().filter(|&(at, _)| at > 0);
        let parent = cut.map(|(at, _)| self.role(&name[..at]));
        let id = self.cluster.roles.push(Role { name: name.to_owned(), parent, ..Role::default() });
        self.roles.insert(name.to_owned(), id);
        id
    }

    pub fn sum(&self, resources: &[Resource]) -> Quantities {
        resources.iter().map(|one| (self.kinds.get(one.kind).name, one.amount)).collect()
    }

    /// Hands each record to `keep`. One that does not parse, or that `keep` refuses, becomes a warning.
    pub fn each<T>(
        &mut self,
        what: &str,
        records: impl IntoIterator<Item = Result<T, Fault>>,
        mut keep: impl FnMut(&mut Self, T) -> Result<(), Fault>,
    ) {
        let mut tally = Tally::default();
        for record in records {
            tally.count(record.and_then(|record| keep(self, record)));
        }
        self.reader.warn_of(what, tally);
    }

    /// Reads the first of these replies that is there and that `read` accepts. Fails with why none was.
    pub fn first_of<T>(
        &mut self,
        endpoints: &[Endpoint],
        mut read: impl FnMut(&mut Self, Endpoint, &str) -> Result<T, Fault>,
    ) -> Result<T, String> {
        let mut reasons = Vec::new();
        for &endpoint in endpoints {
            let result = self.reader.text(endpoint);
            match result.and_then(|text| read(self, endpoint, &text).map_err(|fault| self.reader.bad(endpoint, fault)))
            {
                Ok(value) => return Ok(value),
                Err(why) => reasons.push((endpoint, why)),
            }
        }
        let asked = reasons.iter().find(|(endpoint, _)| self.reader.replies.has_asked(*endpoint));
        Err(asked.or(reasons.first()).map(|(_, why)| why.clone()).unwrap_or_default())
    }

    pub fn finish(mut self) -> (Cluster, Workload, Reader<'r>) {
        self.cluster.stacks = self.stacks.finish();
        self.cluster.kinds = self.kinds.finish();
        self.cluster.bags = self.bags.finish();
        self.cluster.members = self.members.finish();
        self.cluster.attributes = self.attributes.finish();
        self.cluster.capabilities = self.capabilities.finish();
        self.workload.loads = self.loads.finish();
        hide_constraints(&mut self.cluster, &mut self.stand_ins);
        self.cluster.stand_ins = self.stand_ins.into();
        (self.cluster, self.workload, self.reader)
    }
}
