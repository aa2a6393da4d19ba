use super::args::Report;
use super::terminal::{DIM, Screen, json_amount, note, print_json, styled};
use crate::mesos::Need;
use model::cluster::{AgentState, Part};
use model::words::{count, exact, figure};
use serde_json::{Value, json};

pub fn run(args: &Report) -> anyhow::Result<()> {
    let cluster = args.input.load(Need::Counts)?.cluster;
    let agents = cluster.knows(Part::Agents).then(|| cluster.registered_agents());
    let disconnected =
        agents.map(|_| cluster.agents.iter().filter(|one| one.state == AgentState::Disconnected).count());
    let unreachable = cluster.master.unreachable_agents.map(|number| number as usize);
    let frameworks = cluster.knows(Part::Frameworks).then(|| cluster.live_frameworks().count());
    let totals = cluster.scalar_totals();
    if cluster.coverage.partial_view_is_assumed {
        note("ACLs may hide part of this cluster. These figures cover only what you may see.");
    } else if cluster.coverage.partial_view {
        note("ACLs hide part of this cluster. These figures cover only what you may see.");
    }
    if args.json {
        return print_json(&json!({
            "cluster": cluster.master.cluster_name,
            "version": cluster.master.version,
            "agents": agents,
            "disconnected_agents": disconnected,
            "unreachable_agents": unreachable,
            "frameworks": frameworks,
            "tasks": cluster.task_count(),
            "total": agents.map(|_| totals.iter().map(|(name, amount)| (name, json_amount(*amount))).collect::<Value>()),
            "partial_view": cluster.coverage.partial_view,
        }));
    }
    let mut screen = Screen::new();
    let rows = [
        (
            "Cluster",
            cluster.master.cluster_name.clone().or_else(|| cluster.knows(Part::Flags).then(|| "unnamed".to_owned())),
        ),
        ("Mesos", cluster.master.version.clone()),
        ("Agents", agents.map(|agents| say_agents(agents, disconnected, unreachable))),
        ("Frameworks", frameworks.map(count)),
        ("Tasks", cluster.task_count().map(count)),
    ];
    for (title, value) in rows {
        screen.row([styled(DIM, title), value.map_or_else(|| styled(DIM, "unknown"), Into::into)])?;
    }
    for (name, amount) in &totals {
        let id = cluster.resource_named(name);
        let title = id.map_or(&**name, |id| cluster.title_of(id));
        screen.row([
            styled(DIM, title),
            id.map_or_else(|| exact(model::cluster::CPUS, *amount), |id| figure(id, *amount)).into(),
        ])?;
    }
    screen.finish()
}

fn say_agents(registered: usize, disconnected: Option<usize>, unreachable: Option<usize>) -> String {
    let some = |number: Option<usize>| number.filter(|&number| number > 0).map(count);
    let disconnected = some(disconnected).map(|number| format!(", {number} of them disconnected"));
    let unreachable = some(unreachable).map(|number| format!(", and {number} more unreachable"));
    count(registered) + &disconnected.unwrap_or_default() + &unreachable.unwrap_or_default()
}
