use super::args::Report;
use super::loaded::Loaded;
use super::terminal::{DIM, Screen, note, styled};
use itertools::Itertools;
use model::cluster::{Capability, Cluster, Part, Shape};
use model::rollups::{Capacity, CapacityRow};
use model::tasks::{TaskTally, tally};
use model::words::{count, figure};
use queries::commands::Read;
use queries::commands::summary::{Summary, SummaryAnswer, out_of_use};

pub fn run(args: &Report<Summary>) -> anyhow::Result<()> {
    let read = args.load()?;
    let cluster = read.cluster();
    if cluster.coverage.partial_view_is_assumed {
        note("ACLs may hide part of this cluster. These figures cover only what you may see.");
    } else if cluster.coverage.partial_view {
        note("ACLs hide part of this cluster. These figures cover only what you may see.");
    }
    args.show(&read, |summary| print(&read, &summary))
}

fn print(read: &Loaded, summary: &SummaryAnswer) -> anyhow::Result<()> {
    let (mut screen, cluster) = (Screen::new(), read.cluster());
    let by_state = |tasks: &TaskTally| {
        tasks.iter().map(|(state, &number)| format!("{} {}", count(number), state.label())).join(", ")
    };
    let rows = [
        (
            "Cluster",
            cluster.master.cluster_name.clone().or_else(|| cluster.knows(Part::Flags).then(|| "unnamed".to_owned())),
        ),
        ("Mesos", cluster.master.version.clone()),
        ("Agents", say_agents(summary)),
        ("Frameworks", summary.frameworks.map(count)),
        ("Tasks", summary.tasks.map(count)),
    ];
    let states = Some(tally(cluster, read.workload())).filter(|tasks| !tasks.is_empty());
    let states = states.map(|tasks| ("By state", Some(by_state(&tasks))));
    for (title, value) in rows.into_iter().chain(states) {
        screen.row([styled(DIM, title), value.map_or_else(|| styled(DIM, "unknown"), Into::into)])?;
    }
    for (name, amount) in cluster.master.counted.totals.iter().flat_map(|totals| totals.iter()) {
        screen.row([styled(DIM, cluster.title_of(name)), figure(name, amount).into()])?;
    }
    let (capacity, out_of_use) = (Capacity::of(cluster, cluster.agents.indices()), out_of_use(cluster));
    for row in capacity.rows().filter(|row| cluster.names[row.name].shape == Shape::Scalar) {
        let said = format!("{} ({})", figure(row.name, row.split.total()), say_split(cluster, row, &out_of_use));
        screen.row([styled(DIM, row.title(cluster)), said.into()])?;
    }
    screen.finish()
}

fn say_agents(summary: &SummaryAnswer) -> Option<String> {
    let others = [
        (", ", summary.disconnected_agents, " of them disconnected"),
        (", and ", summary.unreachable_agents, " more unreachable"),
        (", and ", summary.agents_not_back, " more not back since the failover"),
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
