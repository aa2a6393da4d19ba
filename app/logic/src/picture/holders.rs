//! Who holds what, grouped in two levels.

use super::Frame;
use super::hues::Hues;
use super::marks::Picture;
use super::treemap::{Node, treemap};
use foldhash::HashMap;
use itertools::Itertools;
use model::cluster::{Cluster, Milli, NameId, Part, RoleId, Workload};
use model::order::Ordered;
use model::rollups::{Owner, Path, Slice, slices_by_framework, slices_by_host, slices_of_work};
use model::search::{find_framework, framework_key};
use model::services::Shares;
use model::snapshot::Snapshot;
use model::tasks::StateFilter;
use model::words::plural;
use queries::links;
use queries::place::role_name;
use queries::routing::params::OfService;
use queries::routing::params::{Allocations, Lit, Tasks};
use queries::routing::{Destination, Grouping, Page, Params, Route};
use std::sync::{Arc, OnceLock};

/// With so few holders, their names say little, and those of their services say more.
const FEW_HOLDERS: usize = 3;

pub struct Holders {
    pub(super) snapshot: Snapshot,
    workload: Option<Arc<Workload>>,
    path: Path,
    pub(super) name: NameId,
    grouping: Grouping,
    slices: Vec<Slice>,
    /// Of services, jobs and executors.
    names: Vec<String>,
    /// By the key of a framework and the name of a service.
    teams: HashMap<(String, String), String>,
    lit: Lit,
    is_elsewhere: bool,
    /// How many of the names end with each run of parts.
    endings: OnceLock<HashMap<String, usize>>,
}

/// One block of the treemap, as a row of its table.
pub struct Held {
    pub owner: Owner,
    pub label: String,
    /// Only where holders are grouped by it.
    pub team: Option<String>,
    pub amount: Milli,
    pub tasks: usize,
}

pub fn usual_holders(cluster: &Cluster, has_framework: bool) -> Grouping {
    let holders = cluster.live_frameworks().filter(|(_, one)| !one.holdings.is_empty()).count();
    let by_name = has_framework || (holders <= FEW_HOLDERS && Holders::are_tasks_few(cluster));
    if by_name && cluster.knows(Part::Tasks) { Grouping::FrameworkThenName } else { Grouping::RoleThenFramework }
}

impl Holders {
    /// They are then fetched unasked, for the map of hosts to name who runs there.
    pub fn are_tasks_few(cluster: &Cluster) -> bool {
        cluster.knows(Part::Tasks) && cluster.task_count().is_some_and(|tasks| tasks <= 20_000)
    }

    /// Without the tasks, it knows frameworks but not their hosts, and the roles on each host.
    pub fn new(
        snapshot: &Snapshot,
        workload: Option<Arc<Workload>>,
        path: Path,
        name: NameId,
        grouping: Grouping,
        lit: Lit,
    ) -> Self {
        let (slices, names) = match &workload {
            Some(workload) => slices_of_work(&snapshot.cluster, workload, path, name),
            None => (slices_by_framework(&snapshot.cluster, path, name), Vec::new()),
        };
        Self {
            snapshot: snapshot.clone(),
            workload,
            path,
            name,
            grouping,
            slices,
            names,
            teams: HashMap::default(),
            lit,
            is_elsewhere: false,
            endings: OnceLock::new(),
        }
    }

    pub fn with_teams(self, shares: &Shares) -> Self {
        let services =
            shares.services.0.iter().filter_map(|share| Some((share.service.as_ref()?, shares.keys.say(&share.team))));
        Self {
            teams: services.map(|((name, framework), team)| ((framework.key.clone(), name.clone()), team)).collect(),
            ..self
        }
    }

    /// For a picture on another page than Allocations, to which its marks then lead.
    pub fn elsewhere(self) -> Self {
        Self { is_elsewhere: true, ..self }
    }

    fn on_its_page(&self, params: impl Params) -> Destination {
        if self.is_elsewhere { Page::Allocations.with(params).into() } else { Destination::here(params) }
    }

    pub(super) fn is_whole(&self) -> bool {
        self.path == Path::default() && !self.snapshot.cluster.coverage.partial_view
    }

    pub fn noun(&self) -> &str {
        self.snapshot.cluster.noun_of(self.name)
    }

    /// A summary does not say what runs where.
    pub fn knows_hosts(&self) -> bool {
        let Snapshot { cluster, report, .. } = &self.snapshot;
        let knows_roles = self.path.framework.is_none()
            && cluster.knows(Part::Tasks)
            && report.roles.usage.iter().any(|one| one.is_known);
        !cluster.agents.is_empty() && (self.workload.is_some() || knows_roles)
    }

    pub fn total(&self) -> Milli {
        self.slices.iter().map(|slice| slice.amount).fold(0, Milli::saturating_add)
    }

    pub(super) fn on_hosts(&self) -> std::borrow::Cow<'_, [Slice]> {
        match self.workload {
            Some(_) => self.slices[..].into(),
            None => slices_by_host(&self.snapshot.cluster, self.path, self.name).into(),
        }
    }

    /// Only as much of an owner as the second level tells apart.
    pub(super) fn leaf_of(&self, owner: Owner) -> Owner {
        Owner { name: owner.name.filter(|_| self.grouping.names_services()), ..owner }
    }

    pub(super) fn label(&self, leaf: Owner) -> &str {
        let cluster = &self.snapshot.cluster;
        match (leaf.name, leaf.framework) {
            (Some(name), _) => &self.names[name],
            (None, Some(_)) if self.grouping.names_services() && self.workload.is_some() => "not listed",
            (None, Some(framework)) => &cluster.frameworks[framework].label,
            (None, None) => role_name(cluster, leaf.role),
        }
    }

    /// Keeps as many parts from the end of a path, such as `/prod/shop/web`, as tell it from the others.
    pub(super) fn short_label<'a>(&self, label: &'a str) -> &'a str {
        fn endings(name: &str) -> impl Iterator<Item = &str> {
            name.rmatch_indices('/').map(|(start, _)| &name[start + 1..]).filter(|end| !end.is_empty())
        }
        let count = || {
            self.names
                .iter()
                .flat_map(|name| endings(name))
                .counts()
                .into_iter()
                .map(|(end, names)| (end.to_owned(), names))
                .collect()
        };
        endings(label).find(|&end| self.endings.get_or_init(count).get(end) == Some(&1)).unwrap_or(label)
    }

    pub fn resource(&self) -> NameId {
        self.name
    }

    pub fn held(&self) -> Vec<Held> {
        let mut leaves = HashMap::<Owner, (Milli, usize)>::default();
        for slice in &self.slices {
            let (amount, tasks) = leaves.entry(self.leaf_of(slice.owner)).or_default();
            (*amount, *tasks) = (amount.saturating_add(slice.amount), *tasks + slice.tasks);
        }
        let held = |(owner, (amount, tasks))| Held {
            owner,
            label: self.label(owner).to_owned(),
            team: self.is_by_team().then(|| self.team_of(owner).to_owned()),
            amount,
            tasks,
        };
        leaves.into_iter().ordered_by_key(|&(owner, _)| owner).map(held).collect()
    }

    pub(super) fn lighting(&self, leaf: Owner) -> Lit {
        let cluster = &self.snapshot.cluster;
        Lit {
            lit_role: Some(role_name(cluster, leaf.role).to_owned()),
            lit_framework: leaf.framework.map(|id| framework_key(cluster, id).to_owned()),
            lit_name: leaf.name.map(|_| self.label(leaf).to_owned()),
        }
    }

    /// Tells whether the highlight covers an owner.
    pub(super) fn is_lit(&self) -> impl Fn(Owner) -> bool {
        let (cluster, Lit { lit_role, lit_framework, lit_name }) = (&self.snapshot.cluster, &self.lit);
        let role = lit_role.as_ref().map(|name| cluster.role_named(name));
        let framework = lit_framework.as_ref().map(|name| find_framework(cluster, name).ok());
        let is_below = |pair: Option<(RoleId, RoleId)>| pair.is_some_and(|(role, top)| cluster.is_within(role, top));
        let is_on = self.lit != Lit::default();
        move |owner| {
            is_on
                && role.is_none_or(|role| role == owner.role || (framework.is_none() && is_below(owner.role.zip(role))))
                && framework.is_none_or(|framework| framework.is_some() && framework == owner.framework)
                && lit_name.as_ref().is_none_or(|name| owner.name.is_some() && self.label(owner) == name)
        }
    }

    pub fn lit_label(&self) -> Option<String> {
        let Lit { lit_role, lit_framework, lit_name } = &self.lit;
        let cluster = &self.snapshot.cluster;
        let framework = lit_framework
            .as_ref()
            .map(|key| find_framework(cluster, key).map_or(key, |id| &cluster.frameworks[id].label));
        lit_name.as_ref().or(framework).or(lit_role.as_ref()).cloned()
    }

    /// The tasks of what is highlighted.
    pub fn lit_tasks(&self) -> Route {
        let Lit { lit_role: role, lit_framework: framework, lit_name: name } = self.lit.clone();
        let agent = Allocations::of(&self.snapshot.cluster, None, self.path).agent;
        let is_task = |name: &String| {
            self.slices
                .iter()
                .any(|slice| slice.tasks > 0 && slice.owner.name.is_some() && self.label(slice.owner) == name)
        };
        match name {
            Some(name) if is_task(&name) => {
                let role = role.filter(|role| self.snapshot.cluster.role_named(role).is_some());
                Page::Tasks
                    .with(Tasks { state: Some(StateFilter::Live), name: None, framework, role, agent })
                    .with(OfService { service: Some(name), ended_from: None })
            }
            Some(_) => links::work(Allocations { role, framework, agent, executor: None }),
            None => links::tasks(Allocations { role, framework, agent, executor: None }),
        }
    }

    /// A first click highlights it, and a second lists its tasks.
    pub(super) fn way_from(&self, leaf: Owner, is_lit: bool) -> (Destination, &'static str) {
        if is_lit {
            (self.lit_tasks().into(), "lists its tasks")
        } else {
            (self.on_its_page(self.lighting(leaf)), "lights it up on every host")
        }
    }

    pub fn treemap(&self, height: f32, frame: Frame) -> Picture {
        let cluster = &self.snapshot.cluster;
        let (mut groups, is_lit) = (HashMap::<(Owner, Option<&str>), Node>::default(), self.is_lit());
        for Held { owner: leaf, label, amount, tasks, .. } in self.held() {
            let is_chosen = is_lit(leaf);
            let outer = self.group_of(leaf);
            let team = self.is_by_team().then(|| self.team_of(leaf));
            let group = groups.entry((outer, team)).or_insert_with(|| match team {
                Some(team) => Node {
                    key: team.to_owned(),
                    label: team.to_owned(),
                    hue: frame.hues.of(cluster, leaf.role),
                    ..Node::default()
                },
                None => self.group(outer, leaf, frame.hues),
            });
            let (role, framework) =
                (role_name(cluster, leaf.role), leaf.framework.map_or("", |id| &cluster.frameworks[id].id));
            let tasks = (tasks > 0).then(|| plural(tasks, "task"));
            let has_one_role = outer
                .framework
                .or(team.and(leaf.framework))
                .is_some_and(|id| cluster.frameworks[id].subscriptions.len() == 1);
            let in_role = (outer.role != leaf.role && !has_one_role).then(|| format!("in {role}"));
            group.amount = group.amount.saturating_add(amount);
            group.children.push(Node {
                key: format!("{role} {framework} {label}"),
                short_label: Some(self.short_label(&label))
                    .filter(|short| short.len() < label.len())
                    .map(str::to_owned),
                label,
                detail: tasks.into_iter().chain(in_role).collect::<Vec<_>>().join(" "),
                hue: frame.hues.of(cluster, leaf.role),
                amount,
                to: Some(self.way_from(leaf, is_chosen)),
                is_chosen,
                children: Vec::new(),
            });
        }
        let groups = groups.into_values().ordered_by_key(|group| group.key.clone()).collect();
        treemap(groups, &|amount| cluster.say(self.name, amount), height, frame)
    }

    pub fn is_by_team(&self) -> bool {
        self.grouping == Grouping::TeamThenName
    }

    fn team_of(&self, leaf: Owner) -> &str {
        let key = leaf
            .framework
            .map(|id| (framework_key(&self.snapshot.cluster, id).to_owned(), self.label(leaf).to_owned()));
        key.and_then(|key| self.teams.get(&key)).map_or("not a service", String::as_str)
    }

    /// A role stands under its ancestor just below the place in the tree, as in the table.
    fn group_of(&self, leaf: Owner) -> Owner {
        let (cluster, parent) = (&self.snapshot.cluster, self.path.role.flatten());
        let below =
            |role: RoleId| cluster.lineage(role).find(|&one| cluster.roles[one].parent == parent).unwrap_or(role);
        match self.grouping {
            Grouping::RoleThenFramework | Grouping::RoleThenName => {
                Owner { role: leaf.role.map(below), ..Owner::default() }
            }
            Grouping::TeamThenName => Owner::default(),
            Grouping::FrameworkThenName => Owner { framework: leaf.framework, ..Owner::default() },
        }
    }

    fn group(&self, outer: Owner, first: Owner, hues: &Hues) -> Node {
        let cluster = &self.snapshot.cluster;
        let (key, label, inside) = match outer.framework {
            Some(id) => {
                (&*cluster.frameworks[id].id, &*cluster.frameworks[id].label, Path { framework: Some(id), ..self.path })
            }
            None => (
                role_name(cluster, outer.role),
                role_name(cluster, outer.role),
                Path { role: Some(outer.role), ..self.path },
            ),
        };
        let place = Allocations::of(cluster, self.workload.as_deref(), inside);
        let to = (inside != self.path).then(|| (self.on_its_page(place).and(Lit::default()), "goes into it"));
        Node { key: key.to_owned(), label: label.to_owned(), hue: hues.of(cluster, first.role), to, ..Node::default() }
    }
}
