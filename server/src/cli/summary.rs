use super::args::Report;
use super::terminal::{DIM, Screen, json_amount, note, print_json, styled};
use crate::mesos::Need;
use model::cluster::Part;
use model::words::{count, exact, figure};
use serde_json::{Value, json};

pub fn run(args: &Report) -> anyhow::Result<()> {
    let cluster = args.input.load(Need::Counts)?.cluster;
    let agents = cluster.knows(Part::Agents).then(|| cluster.registered_agents());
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
        ("Agents", agents.map(count)),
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
