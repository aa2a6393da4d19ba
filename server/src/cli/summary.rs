use super::args::Report;
use super::terminal::{DIM, Screen, json_amount, json_splits, note, print_json, styled};
use crate::mesos::Need;
use itertools::Itertools;
use model::cluster::{AgentState, CPUS, Cluster, Milli, NameId, Part};
use model::gates::Analysis;
use model::rollups::{Split, capacity};
use model::tasks::{TaskTally, tally};
use model::words::{count, exact, figure};
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// Each is `None` where the source cannot tell.
struct Summary {
    agents: Option<usize>,
    disconnected: Option<usize>,
    frameworks: Option<usize>,
    tasks: Option<TaskTally>,
    totals: Option<Vec<(String, Milli)>>,
    splits: BTreeMap<NameId, Split>,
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
        disconnected: agents.map(|_| cluster.agents.iter().filter(|one| one.state == AgentState::Disconnected).count()),
        frameworks: cluster.knows(Part::Frameworks).then(|| cluster.live_frameworks().count()).or(counted.frameworks),
        tasks: cluster.knows(Part::Tasks).then(|| tally(&cluster, &decoded.workload)),
        splits: capacity(&cluster, cluster.agents.indices()),
    };
    if cluster.coverage.partial_view_is_assumed {
        note("ACLs may hide part of this cluster. These figures cover only what you may see.");
    } else if cluster.coverage.partial_view {
        note("ACLs hide part of this cluster. These figures cover only what you may see.");
    }
    if args.json { print_json(&json(&cluster, &summary)) } else { print(&cluster, &summary) }
}

fn json(cluster: &Cluster, summary: &Summary) -> Value {
    let totals =
        |all: &[(String, Milli)]| -> Value { all.iter().map(|(name, amount)| (name, json_amount(*amount))).collect() };
    let by_state =
        |tasks: &TaskTally| -> Value { tasks.iter().map(|(state, &number)| (state.mesos_name(), number)).collect() };
    let mut object = json!({
        "cluster": cluster.master.cluster_name,
        "version": cluster.master.version,
        "agents": summary.agents,
        "disconnected_agents": summary.disconnected,
        "unreachable_agents": cluster.master.unreachable_agents,
        "frameworks": summary.frameworks,
        "tasks": cluster.task_count(),
        "tasks_by_state": summary.tasks.as_ref().map(by_state),
        "total": summary.totals.as_deref().map(totals),
        "partial_view": cluster.coverage.partial_view,
    });
    for (name, part) in json_splits(cluster, &summary.splits) {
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
        (
            "Agents",
            summary.agents.map(|agents| say_agents(agents, summary.disconnected, cluster.master.unreachable_agents)),
        ),
        ("Frameworks", summary.frameworks.map(count)),
        ("Tasks", cluster.task_count().map(count)),
    ];
    let states =
        summary.tasks.as_ref().filter(|tasks| !tasks.is_empty()).map(|tasks| ("By state", Some(by_state(tasks))));
    for (title, value) in rows.into_iter().chain(states) {
        screen.row([styled(DIM, title), value.map_or_else(|| styled(DIM, "unknown"), Into::into)])?;
    }
    for &(ref name, amount) in summary.totals.iter().flatten() {
        let (title, said) = match cluster.resource_named(name) {
            Some(id) => {
                let split = summary.splits.get(&id).map(|split| format!(" ({})", say_split(cluster, id, split)));
                (cluster.title_of(id), figure(id, amount) + &split.unwrap_or_default())
            }
            None => (&**name, exact(CPUS, amount)),
        };
        screen.row([styled(DIM, title), said.into()])?;
    }
    screen.finish()
}

fn say_agents(registered: usize, disconnected: Option<usize>, unreachable: Option<u32>) -> String {
    let disconnected =
        disconnected.filter(|&number| number > 0).map(|number| format!(", {} of them disconnected", count(number)));
    let unreachable =
        unreachable.filter(|&number| number > 0).map(|number| format!(", and {} more unreachable", count(number)));
    count(registered) + &disconnected.unwrap_or_default() + &unreachable.unwrap_or_default()
}

fn say_split(cluster: &Cluster, name: NameId, split: &Split) -> String {
    let idle = match split.reserved_idle {
        0 => vec![(split.free, "free")],
        _ if cluster.knows_reservation_use() => vec![(split.reserved_idle, "reserved and idle"), (split.free, "free")],
        _ => vec![(split.idle(), "idle")],
    };
    let parts = [(split.allocated, "allocated"), (split.offered, "on offer")].into_iter().chain(idle);
    parts.map(|(amount, state)| format!("{} {state}", figure(name, amount))).join(", ")
}
