use super::args::Report;
use super::terminal::{DIM, Screen, json_splits, json_totals, note, print_json, styled};
use crate::mesos::Need;
use itertools::Itertools;
use model::cluster::{AgentState, Capability, Cluster, Milli, Part, Shape};
use model::gates::Analysis;
use model::rollups::{Capacity, CapacityRow};
use model::tasks::{TaskTally, tally};
use model::words::{count, figure};
use serde_json::{Value, json};

/// Each is `None` where the source cannot tell.
struct Summary {
    agents: Option<usize>,
    disconnected: Option<usize>,
    not_back: Option<usize>,
    frameworks: Option<usize>,
    tasks: Option<TaskTally>,
    totals: Option<Vec<(String, Milli)>>,
    capacity: Capacity,
    /// The part of that on agents which are not active, and so are not offered.
    out_of_use: Capacity,
}

pub fn run(args: &Report) -> anyhow::Result<()> {
    let decoded = args.input.load(Need::Counts)?;
    let cluster = Analysis::new(decoded.cluster);
    let agents = cluster.knows(Part::Agents).then(|| cluster.registered_agents());
    let counted = &cluster.master.counted;
    let summary = Summary {
        agents: agents.or(counted.agents),
        totals: agents.map(|_| cluster.scalar_totals()).or_else(|| {
            let named = |(name, amount)| (cluster.resource_name(name).to_owned(), amount);
            Some(counted.totals.as_ref()?.iter().map(named).collect())
        }),
        disconnected: agents.map(|_| cluster.agents_in(AgentState::Disconnected).count()),
        not_back: agents.map(|_| cluster.agents_in(AgentState::Recovered).count()),
        frameworks: cluster.knows(Part::Frameworks).then(|| cluster.live_frameworks().count()).or(counted.frameworks),
        tasks: cluster.knows(Part::Tasks).then(|| tally(&cluster, &decoded.workload)),
        capacity: Capacity::of(&cluster, cluster.agents.indices()),
        out_of_use: Capacity::of(
            &cluster,
            cluster.agents.indices().filter(|&id| cluster.agents[id].state != AgentState::Active),
        ),
    };
    if cluster.coverage.partial_view_is_assumed {
        note("ACLs may hide part of this cluster. These figures cover only what you may see.");
    } else if cluster.coverage.partial_view {
        note("ACLs hide part of this cluster. These figures cover only what you may see.");
    }
    if args.json { print_json(&json(&cluster, &summary)) } else { print(&cluster, &summary) }
}

fn json(cluster: &Cluster, summary: &Summary) -> Value {
    let by_state =
        |tasks: &TaskTally| -> Value { tasks.iter().map(|(state, &number)| (state.mesos_name(), number)).collect() };
    let out_of_use = summary.out_of_use.rows().map(|row| (row.key(cluster), row.split.unoffered())).collect_vec();
    let mut object = json!({
        "cluster": cluster.master.cluster_name,
        "version": cluster.master.version,
        "agents": summary.agents,
        "disconnected_agents": summary.disconnected,
        "unreachable_agents": cluster.master.unreachable_agents,
        "agents_not_back": summary.not_back,
        "frameworks": summary.frameworks,
        "tasks": cluster.task_count(),
        "tasks_by_state": summary.tasks.as_ref().map(by_state),
        "total": summary.totals.as_deref().map(json_totals),
        "idle_on_inactive_agents": cluster.knows(Part::Agents).then(|| json_totals(&out_of_use)),
        "partial_view": cluster.coverage.partial_view,
    });
    for (name, part) in json_splits(cluster, &summary.capacity) {
        object[name] = cluster.knows(Part::Agents).then_some(part).into();
    }
    object
}

fn print(cluster: &Cluster, summary: &Summary) -> anyhow::Result<()> {
    let mut screen = Screen::new();
    let by_state = |tasks: &TaskTally| {
        tasks.iter().map(|(state, &number)| format!("{} {}", count(number), state.label())).join(", ")
    };
    let rows = [
        (
            "Cluster",
            cluster.master.cluster_name.clone().or_else(|| cluster.knows(Part::Flags).then(|| "unnamed".to_owned())),
        ),
        ("Mesos", cluster.master.version.clone()),
        ("Agents", say_agents(cluster, summary)),
        ("Frameworks", summary.frameworks.map(count)),
        ("Tasks", cluster.task_count().map(count)),
    ];
    let states =
        summary.tasks.as_ref().filter(|tasks| !tasks.is_empty()).map(|tasks| ("By state", Some(by_state(tasks))));
    for (title, value) in rows.into_iter().chain(states) {
        screen.row([styled(DIM, title), value.map_or_else(|| styled(DIM, "unknown"), Into::into)])?;
    }
    for (name, amount) in cluster.master.counted.totals.iter().flat_map(|totals| totals.iter()) {
        screen.row([styled(DIM, cluster.title_of(name)), figure(name, amount).into()])?;
    }
    for row in summary.capacity.rows().filter(|row| cluster.names[row.name].shape == Shape::Scalar) {
        let said =
            format!("{} ({})", figure(row.name, row.split.total()), say_split(cluster, row, &summary.out_of_use));
        screen.row([styled(DIM, row.title(cluster)), said.into()])?;
    }
    screen.finish()
}

fn say_agents(cluster: &Cluster, summary: &Summary) -> Option<String> {
    let unreachable = cluster.master.unreachable_agents.map(|number| number as usize);
    let others = [
        (", ", summary.disconnected, " of them disconnected"),
        (", and ", unreachable, " more unreachable"),
        (", and ", summary.not_back, " more not back since the failover"),
    ];
    let said = others.into_iter().filter_map(|(lead, number, what)| {
        Some(format!("{lead}{}{what}", count(number.filter(|&number| number > 0)?)))
    });
    Some(count(summary.agents?) + &said.collect::<String>())
}

fn say_split(
    cluster: &Cluster,
    CapacityRow { name, is_revocable, split }: CapacityRow,
    out_of_use: &Capacity,
) -> String {
    let lost =
        if is_revocable { &out_of_use.revocable } else { &out_of_use.firm }.get(&name).copied().unwrap_or_default();
    let (reserved, free) = (split.reserved_idle - lost.reserved_idle, split.free - lost.free);
    let rest = match reserved {
        0 => vec![(free, "free")],
        _ if cluster.knows_reservation_use() => vec![(reserved, "reserved and idle"), (free, "free")],
        _ => vec![(reserved + free, "free or reserved")],
    };
    let lost = (lost.unoffered() > 0).then_some((lost.unoffered(), "on agents that are not active"));
    let parts = [(split.allocated, "allocated"), (split.offered, "on offer")].into_iter().chain(rest).chain(lost);
    let has_taker = cluster
        .live_frameworks()
        .any(|(_, one)| one.capabilities.iter().any(|its| its == Capability::Revocable.name()));
    let untaken = if is_revocable && !has_taker && cluster.knows(Part::Subscriptions) {
        "; no framework can take them"
    } else {
        ""
    };
    parts.map(|(amount, state)| format!("{} {state}", figure(name, amount))).join(", ") + untaken
}
