//! The routes to things in a cluster. A route holds Mesos's names and ids, and so outlives the snapshot.

use crate::routing::params::OfRun;
use crate::routing::params::OfService;
use crate::routing::params::Pictured;
use crate::routing::params::{
    Allocations, Among, AtMoment, Exclusions, Filter, Findings, OfFinding, Owner, Tasks, Work, WorkList,
};
use crate::routing::{Page, Route, WorkKind};
use itertools::Itertools;
use model::cluster::{AgentId, Cluster, FrameworkId, RoleId};
use model::cluster::{CPUS, NameId};
use model::findings::{CRASH_LOOP, FAILING_AGENT, Finding};
use model::history::Gone;
use model::moment::Moment;
use model::moment::TypedTime;
use model::search::{agent_key, framework_key};
use model::snapshot::Snapshot;
use model::tasks::StateFilter;
use model::tasks::TaskRow;
use model::words::stem;
use model::words::{MOST_LINKED, Members, Sort, Thing};

pub fn agent(cluster: &Cluster, agent: AgentId) -> Route {
    Page::Agent(agent_key(cluster, agent).to_owned()).into()
}

pub fn framework(cluster: &Cluster, framework: FrameworkId) -> Route {
    Page::Framework(framework_key(cluster, framework).to_owned()).into()
}

pub fn role(cluster: &Cluster, role: RoleId) -> Route {
    Page::Role(cluster.roles[role].name.clone()).into()
}

/// It may no longer exist, and its page then says when it last did.
pub fn thing(thing: &Thing) -> Route {
    match thing.sort {
        Sort::Role => Page::Role(thing.name.clone()),
        Sort::Framework => Page::Framework(thing.id.clone()),
        Sort::Agent => Page::Agent(thing.name.clone()),
    }
    .into()
}

/// As it was at the last read that had it.
pub fn gone(gone: &Gone) -> Route {
    thing(&gone.thing).with(AtMoment { at: Moment::at(gone.last_seen) })
}

pub fn task(id: &str, framework: &str) -> Route {
    Page::Task(id.to_owned()).with(Owner { framework: Some(framework.to_owned()) })
}

/// Its id may be used again, so the link to an ended task also says when it ended.
pub fn run(row: &TaskRow) -> Route {
    task(&row.id, &row.framework.key).with(OfRun { ended: row.ended.map(TypedTime::At) })
}

pub fn service(name: &str, framework: Option<&str>) -> Route {
    Page::Service(name.trim_matches('/').to_owned()).with(Owner { framework: framework.map(str::to_owned) })
}

/// The tasks that a finding of failures counts.
pub fn failures_of(cluster: &Cluster, finding: &Finding) -> Option<Route> {
    let name = finding.tasks.first().filter(|_| [CRASH_LOOP.name, FAILING_AGENT.name].contains(&&*finding.kind))?;
    let agent = finding.agents.first().map(|&id| agent_key(cluster, id).to_owned());
    let framework =
        finding.frameworks.first().filter(|_| agent.is_none()).map(|&id| framework_key(cluster, id).to_owned());
    let service = finding.services.iter().exactly_one().ok().cloned();
    let words = if service.is_some() || agent.is_some() { "" } else { stem(name) };
    // A kill is a bad end only if Mesos knows that the task was unhealthy.
    let state = if finding.counts_kills { StateFilter::Ended } else { StateFilter::EndedBadly };
    let tasks = Tasks { state: Some(state), name: None, framework, role: None, agent };
    Some(
        filtered(Page::Tasks, words)
            .with(tasks)
            .with(OfService { service, ended_from: finding.counted_from.map(TypedTime::At) }),
    )
}

pub fn exclusions(cluster: &Cluster, framework: FrameworkId, role: RoleId) -> Route {
    Page::Exclusions.with(Exclusions {
        framework: Some(framework_key(cluster, framework).to_owned()),
        role: Some(cluster.roles[role].name.clone()),
    })
}

/// A list with its filter set.
pub fn filtered(page: Page, filter: impl Into<String>) -> Route {
    page.with(Filter { q: filter.into() })
}

/// One finding, by its key.
pub fn finding(key: String) -> Route {
    Page::Findings.with(Findings { finding: Some(key), ..Findings::default() })
}

pub fn findings_of_kind(kind: &str) -> Route {
    Page::Findings.with(Findings { kind: Some(kind.to_owned()), ..Findings::default() })
}

/// The tasks at a place in the tree of allocations, without their executors.
pub fn tasks(place: Allocations) -> Route {
    only_tasks(work(place))
}

/// The same, with their executors.
pub fn work(place: Allocations) -> Route {
    Page::Allocations.with(place).with(WorkList { list: Some(WorkKind::Tasks) })
}

/// Keeps a picture's resource on the page that it leads to.
pub fn pictured(cluster: &Cluster, name: NameId) -> Pictured {
    Pictured { resource: (name != CPUS).then(|| cluster.resource_name(name).to_owned()) }
}

/// For a page that lists tasks and executors.
pub fn only_tasks(page: Route) -> Route {
    page.with(Work { work: Some(WorkKind::Tasks) })
}

/// A list of exactly these things. `None` if they are too many to name, and are not the agents of a finding.
pub fn members(snapshot: &Snapshot, members: &Members) -> Option<Route> {
    let cluster = &snapshot.cluster;
    let (page, among): (Page, Vec<&str>) = match members {
        Members::Agents(ids) if ids.len() > MOST_LINKED => {
            let finding = snapshot.report.findings.iter().find(|finding| finding.agents == *ids)?;
            return Some(Page::Agents.with(OfFinding { finding: Some(finding.key.clone()) }));
        }
        Members::Agents(ids) => (Page::Agents, ids.iter().map(|&id| agent_key(cluster, id)).collect()),
        Members::Frameworks(ids) => (Page::Frameworks, ids.iter().map(|&id| framework_key(cluster, id)).collect()),
        Members::Roles(ids) => (Page::Roles, ids.iter().map(|&id| &*cluster.roles[id].name).collect()),
    };
    (among.len() <= MOST_LINKED).then(|| page.with(Among { among: among.into_iter().map(str::to_owned).collect() }))
}
