//! Why an agent has no room for a task. Each agent is counted once, under the first cause that holds.

use crate::cluster::*;
use crate::constraints::Judge;
use crate::explain::Size;
use crate::explain::placement::{Free, has_members, is_room, is_usable};
use crate::gates::{Effect, Explanation, Step};
use crate::order::Ordered;
use crate::words::{Text, agree, plural, text};
use itertools::Itertools;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Obstacle {
    TooLarge(NameId),
    /// By its place among the explanation's hits.
    Gate(usize),
    /// One of Marathon's, by its place.
    Constraint(usize),
    Reserved,
    MembersAbsent(NameId),
    MembersTaken(NameId),
    WholeDisk,
    Short(NameId),
    Quota,
}

#[derive(Clone)]
pub struct Blocker {
    /// Its name in JSON: `short`, `too_large`, `reserved`, `ports`, `whole_disk`, `quota`, `constraint` or that of a gate.
    pub cause: &'static str,
    pub resource: Option<String>,
    pub agents: Vec<AgentId>,
    pub message: Text,
    /// Its agents are still among those where the task fits, if the scheduler does as the message says.
    pub can_be_met: bool,
}

/// The first gate that withholds the agent. Those about amounts count only if `any`.
pub(super) fn gate_at(explanation: &Explanation, agent: AgentId, any: bool) -> Option<Obstacle> {
    let stops = |hit: &crate::gates::Hit| {
        hit.gate.effect != Effect::Doubts
            && (any || !matches!(hit.gate.step, Step::Free | Step::Quota))
            && hit.agents.contains(agent)
    };
    explanation.hits.iter().position(stops).map(Obstacle::Gate)
}

/// For an agent on which the role has no room for one copy.
pub(super) fn obstacle(explanation: &Explanation, agent: AgentId, size: &Size, free: &Free) -> Obstacle {
    let (cluster, request) = (&explanation.case.cluster, explanation.request());
    let (record, named) = (&cluster.agents[agent], |name| size.members.iter().any(|(one, _)| *one == name));
    let total = cluster.sum(record.total);
    let too_large = size.amounts.iter().find(|&(name, asked)| !named(name) && total.get(name) < asked);
    let too_large =
        too_large.filter(|_| record.state != AgentState::Recovered).map(|(name, _)| Obstacle::TooLarge(name));
    let reserved = || {
        let fits_for_owner = Free::on(cluster, agent, size, is_room).copies(&size.amounts) > 0
            && has_members(cluster, agent, size, is_room);
        fits_for_owner.then_some(Obstacle::Reserved)
    };
    let members = || {
        let absent = size.members.iter().find(|(name, asked)| {
            intersection(asked, &cluster.members_of(record.total, |kind| kind.name == *name)) != *asked
        });
        match (absent, size.members.first()) {
            (Some((name, _)), _) => Some(Obstacle::MembersAbsent(*name)),
            (_, Some((name, _))) if !has_members(cluster, agent, size, is_room) => Some(Obstacle::MembersTaken(*name)),
            _ => None,
        }
    };
    let short = || {
        let is_short = |&(name, asked): &(NameId, Milli)| {
            free.all.get(name) < asked && (name != DISK || free.whole_disks.is_empty())
        };
        let has_named = has_members(cluster, agent, size, |kind| is_usable(cluster, request, kind));
        size.amounts
            .iter()
            .find(is_short)
            .filter(|_| has_named)
            .map_or(Obstacle::Reserved, |(name, _)| Obstacle::Short(name))
    };
    too_large.or_else(|| gate_at(explanation, agent, false)).or_else(reserved).or_else(members).unwrap_or_else(short)
}

pub(super) fn blocker(
    explanation: &Explanation,
    size: &Size,
    judges: &[Judge],
    obstacle: Obstacle,
    agents: Vec<AgentId>,
) -> Blocker {
    let (cluster, request) = (&explanation.case.cluster, explanation.request());
    let (number, asked) = (agents.len(), |name| cluster.say(name, size.amounts.get(name)));
    let has = agree(number, " has ", " have ");
    let (cause, name, said) = match obstacle {
        Obstacle::TooLarge(name) => {
            let totals = agents
                .iter()
                .map(|&agent| cluster.sum(cluster.agents[agent].total).only(|name| size.amounts.get(name) > 0));
            let largest = cluster.say_all(&totals.max_by_key(|total| total.get(name)).unwrap_or_default());
            (
                "too_large",
                Some(name),
                text![
                    has,
                    "less than ",
                    asked(name),
                    " even when empty. ",
                    agree(number, "It has ", "The largest of them has "),
                    largest
                ],
            )
        }
        Obstacle::Gate(place) => {
            let hit = &explanation.hits[place];
            (hit.gate.name, None, text![agree(number, " is", " are"), " withheld: ", explanation.message(hit, &agents)])
        }
        Obstacle::Constraint(place) => {
            let values = Text::list(
                agents
                    .iter()
                    .map(|&agent| judges[place].value(agent))
                    .unique()
                    .map(|value| value.map_or("no value".into(), Text::code)),
            );
            (
                "constraint",
                None,
                text![agree(number, " fails ", " fail "), Text::code(&judges[place].constraint), ", with ", values],
            )
        }
        Obstacle::Reserved => {
            let lots = agents.iter().flat_map(|&agent| cluster.inventory().on(agent));
            let is_in_the_way =
                |kind: &Kind| size.amounts.get(kind.name) > 0 && !is_usable(cluster, request, kind) && is_room(kind);
            let kinds = lots
                .filter(|lot| lot.available(lot.offered) > 0)
                .map(|lot| &cluster.kinds[lot.kind])
                .filter(|kind| is_in_the_way(kind))
                .collect_vec();
            let owners = Text::list(kinds.iter().filter_map(|kind| kind.owner).ordered().dedup());
            let named = size.members.iter().find(|(name, _)| kinds.iter().any(|kind| kind.name == *name));
            let with =
                named.map(|(name, _)| format!(", with {}", say_members(cluster, size, *name))).unwrap_or_default();
            ("reserved", None, text![has, "room, but it is reserved for ", owners, with])
        }
        Obstacle::MembersAbsent(name) => {
            let own = agents
                .first()
                .and_then(|&agent| cluster.members_text(cluster.agents[agent].total, name))
                .filter(|own| !own.is_empty());
            let own = own.map(|own| text![". ", agents[0], " has ", own]).unwrap_or_default();
            (
                "ports",
                Some(name),
                text![agree(number, " does", " do"), " not have ", say_members(cluster, size, name), " to offer", own],
            )
        }
        Obstacle::MembersTaken(name) => ("ports", Some(name), text![has, say_members(cluster, size, name), " in use"]),
        Obstacle::WholeDisk => {
            let how = " only on a disk that goes whole, such as a MOUNT disk. The task must take all of it, as Mesos refuses a part";
            ("whole_disk", Some(DISK), text![has, asked(DISK), how])
        }
        Obstacle::Short(name) => {
            let free = |&agent: &AgentId| {
                Free::on(cluster, agent, size, |kind| is_usable(cluster, request, kind)).all.get(name)
            };
            let most = cluster.say(name, agents.iter().map(free).max().unwrap_or(0));
            (
                "short",
                Some(name),
                text![
                    agree(number, " is", " are"),
                    " short of ",
                    cluster.noun_of(name),
                    agree(number, ". What it has free is ", ". The most that is free on one of them is "),
                    most
                ],
            )
        }
        Obstacle::Quota => {
            let room = explanation.case.room();
            let tight = size
                .amounts
                .iter()
                .filter(|&(name, asked)| room.cap(name) < asked || (name == DISK && room.cap(name) < Milli::MAX))
                .collect_vec();
            let left = cluster.say_each(tight.iter().map(|&(name, _)| (name, room.cap(name))));
            (
                "quota",
                tight.first().map(|&(name, _)| name),
                text![has, "room, but quota leaves this role only ", left, " unreserved"],
            )
        }
    };
    let who: Text = if let [only] = agents[..] { only.into() } else { plural(number, "agent").into() };
    Blocker {
        cause,
        resource: name.map(|name| cluster.resource_name(name).to_owned()),
        message: text![who, said, "."],
        can_be_met: obstacle == Obstacle::WholeDisk,
        agents,
    }
}

/// "port 80", or "the devices that it names".
fn say_members(cluster: &Cluster, size: &Size, name: NameId) -> String {
    let intervals = size.members.iter().filter(|(one, _)| *one == name).flat_map(|(_, intervals)| intervals);
    let listed = intervals
        .map(|(first, last)| if first == last { first.to_string() } else { format!("{first}-{last}") })
        .join(", ");
    match name {
        PORTS => format!("{} {listed}", if size.amounts.get(name) == ONE { "port" } else { "ports" }),
        _ => format!("the {} that it names", cluster.noun_of(name)),
    }
}
