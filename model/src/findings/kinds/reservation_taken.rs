use super::prelude::*;
use crate::order::Ordered;
use crate::rollups::Entry;
use std::collections::BTreeMap;

pub const KIND: Kind = Kind {
    name: "reservation_taken",
    tally: "frameworks run on reservations that others made",
    needs: &[Part::Agents, Part::Subscriptions, Part::Tasks, Part::Reservations, Part::ReservationDetail],
    needs_full_view: true,
    onset: Onset::Fleeting,
};

/// An operator reserves for a whole role. A scheduler marks what it reserves for itself with labels or a volume.
pub(super) fn find(facts: &Facts) -> Vec<Finding> {
    let cluster = facts.cluster;
    let members = cluster
        .subscriptions()
        .filter_map(|(id, one)| Some(((one.role, cluster.frameworks[id].principal.as_deref()?), id)));
    let by_principal = members.into_group_map();
    let mut taken: BTreeMap<(FrameworkId, &[FrameworkId], RoleId), Vec<Entry>> = BTreeMap::new();
    for &ReservationUse { agent, stack, framework } in &cluster.reservation_uses {
        let Some(reservation) = cluster.stack(stack).last().filter(|one| one.origin == Origin::Dynamic) else {
            continue;
        };
        let entry = Entry { agent, stack, role: reservation.role };
        let Some(makers) = entry.principal(cluster).and_then(|principal| by_principal.get(&(entry.role, principal)))
        else {
            continue;
        };
        let is_marked = || !reservation.labels.is_empty() || !entry.volumes(cluster).is_empty();
        if entry.principal(cluster) != cluster.frameworks[framework].principal.as_deref() && is_marked() {
            taken.entry((framework, makers, entry.role)).or_default().push(entry);
        }
    }
    taken.into_iter().map(|((user, makers, role), entries)| finding(facts, user, makers, role, &entries)).collect()
}

fn finding(
    &Facts { cluster, workload, .. }: &Facts,
    user: FrameworkId,
    makers: &[FrameworkId],
    role: RoleId,
    entries: &[Entry],
) -> Finding {
    let places_taken = entries.iter().map(|entry| (entry.agent, entry.stack)).ordered().collect_vec();
    let taken_by = |placement: &Placement| -> Quantities {
        let is_taken = |stack| placement.agent.is_some_and(|agent| places_taken.binary_search(&(agent, stack)).is_ok());
        let load = workload.loads[placement.load].iter().filter(|one| is_taken(cluster.kinds[one.kind].stack));
        load.map(|one| (cluster.kinds[one.kind].name, one.amount)).collect()
    };
    let tasks = workload
        .tasks
        .iter()
        .filter(|task| task.placement.framework == user && !taken_by(&task.placement).is_empty())
        .collect_vec();
    let amounts: Quantities = workload
        .placements()
        .filter(|one| one.framework == user)
        .flat_map(|one| taken_by(one).iter().collect_vec())
        .collect();
    let names = tasks.iter().map(|task| &workload.texts[task.name]).unique().collect_vec();
    let idle = entries.iter().flat_map(|entry| entry.volumes(cluster)).filter(|volume| !volume.in_use);
    let volumes = idle.map(|volume| Text::code(&cluster.texts[volume.name])).collect_vec();
    let (maker, agents) = (Text::either(makers.iter().copied()), entries.iter().map(|entry| entry.agent).collect_vec());
    let work = if names.is_empty() { "an executor".into() } else { Text::list(names.iter().map(Text::code)) };
    let victim = match volumes.len() {
        0 => text!["The task that they were reserved for cannot start on them"],
        number => text![
            "The task that ",
            agree(number, "volume ", "volumes "),
            Text::list(volumes),
            agree(number, " belongs", " belong"),
            " to cannot start again beside its data"
        ],
    };
    Finding {
        key: [user]
            .iter()
            .chain(makers)
            .map(|&id| &cluster.frameworks[id].id)
            .chain([&cluster.roles[role].name])
            .join(" "),
        severity: Severity::Warning,
        message: text![
            user,
            " already runs ",
            work,
            " on the ",
            cluster.say_all(&amounts),
            " that ",
            maker.clone(),
            " appears to have reserved on ",
            places(&agents)
        ],
        detail: text![victim, " until they are free. A reservation belongs to the role, and they share ", role, "."],
        evidence: evidence(entries, |entry| {
            let labels = entry.labels(cluster).into_iter().map(|label| text![", label ", Text::code(label)]);
            text![
                entry.agent,
                ": principal ",
                Text::code(entry.principal(cluster).unwrap_or_default()),
                Text::join(labels, ""),
                "."
            ]
        }),
        remedy: text!["Move that work elsewhere. Then give ", maker, " a role of its own, and reserve for that."],
        roles: vec![role],
        frameworks: [user].into_iter().chain(makers.iter().copied()).collect(),
        tasks: names.into_iter().map(str::to_owned).collect(),
        amounts,
        agents,
        ..Finding::default()
    }
}
