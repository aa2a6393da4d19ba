//! `agents`, `frameworks`, `roles` and `reservations`.

use super::args::Report;
use super::terminal::{
    Cell, DIM, Screen, json_amount, json_amounts, json_splits, json_totals, note, print_json, require, styled,
};
use crate::mesos::Need;
use itertools::Itertools;
use logic::routing::slug;
use model::cluster::*;
use model::gates::Analysis;
use model::rollups::{Balance, Capacity, Entry, OutlinedRole, ledger};
use model::words::{count, decimal, figure};
use serde_json::{Value, json};

fn load(args: &Report, part: Part) -> anyhow::Result<Analysis> {
    let cluster = args.input.load(Need::Counts)?.cluster;
    require(&cluster, &[part])?;
    Ok(Analysis::new(cluster))
}

/// Prints the items as JSON under `name`, or as a table.
fn show<T, const N: usize>(
    args: &Report,
    cluster: &Cluster,
    name: &str,
    items: impl Iterator<Item = T>,
    json: impl Fn(T) -> Value,
    titles: [&str; N],
    row: impl Fn(T) -> [String; N],
) -> anyhow::Result<()> {
    if cluster.coverage.partial_view {
        note("ACLs may hide part of this cluster. This list covers only what you may see.");
    }
    if args.json {
        return print_json(&json!({name: items.map(json).collect_vec()}));
    }
    let mut screen = Screen::new();
    screen.row(titles.map(|title| styled(DIM, title)))?;
    items.map(row).try_for_each(|cells| screen.row(cells.map(Cell::from)))?;
    screen.finish()
}

fn known(number: Option<u32>) -> String {
    number.map_or("unknown".to_owned(), count)
}

fn or_dash(text: String) -> String {
    if text.is_empty() { "-".to_owned() } else { text }
}

pub fn agents(args: &Report) -> anyhow::Result<()> {
    let cluster = &load(args, Part::Agents)?;
    let text = |text: Option<Sym>| text.map(|text| &cluster.texts[text]);
    let attributes =
        |id| cluster.noted_attributes(id).map(|(one, _)| (&cluster.texts[one.name], &cluster.texts[one.value.text]));
    let json = |id: AgentId| {
        let agent = &cluster.agents[id];
        let mut object = json_splits(cluster, &Capacity::of(cluster, [id].into_iter()));
        object.extend([
            ("id", json!(cluster.mesos_id(id))),
            ("hostname", json!(cluster.hostname(id))),
            ("state", json!(slug(agent.state.label()))),
            ("region", json!(text(agent.region))),
            ("zone", json!(text(agent.zone))),
            ("version", json!(text(agent.version))),
            ("attributes", attributes(id).unique_by(|&(name, _)| name).collect()),
            ("tasks", json!(agent.tasks)),
            ("total", json_totals(&cluster.named_totals([id].into_iter(), |_| true))),
        ]);
        object.into_iter().collect()
    };
    let row = |id: AgentId| {
        let (agent, splits) = (&cluster.agents[id], Capacity::of(cluster, [id].into_iter()).firm);
        let idle = |name| {
            splits.get(&name).map_or("-".to_owned(), |split| {
                format!("{} of {}", figure(name, split.idle()), figure(name, split.total()))
            })
        };
        [
            cluster.hostname(id).to_owned(),
            agent.state.label().to_lowercase(),
            text(agent.zone).unwrap_or("-").to_owned(),
            idle(CPUS),
            idle(MEM),
            known(agent.tasks),
            attributes(id).map(|(name, value)| format!("{name}:{value}")).join(" "),
        ]
    };
    let titles = ["HOST", "STATE", "ZONE", "CPU IDLE", "MEMORY IDLE", "TASKS", "ATTRIBUTES"];
    show(args, cluster, "agents", cluster.agents.indices(), json, titles, row)
}

pub fn frameworks(args: &Report) -> anyhow::Result<()> {
    let cluster = &load(args, Part::Frameworks)?;
    let roles = |one: &Framework| one.subscriptions.iter().map(|one| &*cluster.roles[one.role].name).collect_vec();
    let json = |one: &Framework| {
        json!({
            "id": one.id,
            "name": one.name,
            "state": slug(one.state.label()),
            "roles": cluster.knows(Part::Subscriptions).then(|| roles(one)),
            "principal": one.principal,
            "tasks": one.tasks,
            "allocated": json_amounts(cluster, &one.allocated()),
            "offered": json_amounts(cluster, &one.offered),
        })
    };
    let row = |one: &Framework| {
        let allocated = one.allocated();
        let [cpus, mem] = [CPUS, MEM].map(|name| figure(name, allocated.get(name)));
        [
            one.label.clone(),
            one.state.label().to_lowercase(),
            or_dash(roles(one).join(", ")),
            known(one.tasks),
            cpus,
            mem,
            if one.offered.is_empty() {
                "-".to_owned()
            } else {
                cluster.say_all(&one.offered.only(|name| name != PORTS))
            },
        ]
    };
    let all = cluster.live_frameworks().map(|(_, one)| one);
    show(
        args,
        cluster,
        "frameworks",
        all,
        json,
        ["FRAMEWORK", "STATE", "ROLES", "TASKS", "CPU", "MEMORY", "ON OFFER"],
        row,
    )
}

pub fn roles(args: &Report) -> anyhow::Result<()> {
    let (snapshot, _) = args.input.load(Need::Verdicts)?.into_snapshot(None);
    let (cluster, tree) = (&snapshot.cluster, &snapshot.report.roles);
    let knows_quota = cluster.knows(Part::Quota);
    let json = |&OutlinedRole { role: id, .. }: &OutlinedRole| {
        let (role, usage) = (&cluster.roles[id], &tree.usage[id]);
        let used = |amounts| usage.is_known.then(|| json_amounts(cluster, amounts));
        let limit: Value =
            role.quota.limit.iter().map(|(name, limit)| (cluster.resource_name(name), json_amount(limit))).collect();
        json!({
            "name": role.name,
            "weight": role.weight,
            "share": usage.share.map(|share| share.weighted),
            "frameworks": usage.frameworks.iter().map(|&id| &cluster.frameworks[id].name).collect_vec(),
            "allocated": used(&usage.allocated),
            "offered": used(&usage.offered),
            "consumed": used(&usage.consumed),
            "reserved": cluster.knows(Part::Reservations).then(|| json_amounts(cluster, &usage.reserved)),
            "guarantee": knows_quota.then(|| json_amounts(cluster, &role.quota.guarantee)),
            "limit": knows_quota.then_some(limit),
        })
    };
    let row = |&OutlinedRole { role: id, .. }: &OutlinedRole| {
        let (role, usage) = (&cluster.roles[id], &tree.usage[id]);
        let unknown = || "unknown".to_owned();
        let [cpus, mem] =
            [CPUS, MEM].map(|name| if usage.is_known { figure(name, usage.allocated.get(name)) } else { unknown() });
        let share = |times: f64| {
            usage.share.map_or_else(unknown, |share| format!("{}%", decimal(share.weighted * times * 100.0, 1)))
        };
        let quota = tree.gauges(cluster, id).iter().map(|gauge| gauge.caption(cluster)).join("; ");
        [
            role.name.clone(),
            role.weight.map_or_else(unknown, |weight| decimal(weight, 2)),
            share(role.weight.unwrap_or(1.0)),
            share(1.0),
            cpus,
            mem,
            if knows_quota { or_dash(quota) } else { unknown() },
        ]
    };
    if !args.json && cluster.roles.iter().any(|role| role.weight.is_some_and(|weight| weight != 1.0)) {
        note(
            "A share is a role's part of the resource that it has most of. Divided by the weight, it orders offers, the lowest first. Weights take nothing back.",
        );
    }
    let titles = ["ROLE", "WEIGHT", "SHARE", "SHARE/WEIGHT", "CPU", "MEMORY", "QUOTA"];
    show(args, cluster, "roles", tree.outline.iter(), json, titles, row)
}

pub fn reservations(args: &Report) -> anyhow::Result<()> {
    let cluster = &load(args, Part::Reservations)?;
    let (knows_use, knows_detail) = (cluster.knows_reservation_use(), cluster.knows(Part::ReservationDetail));
    let kind = |entry: &Entry| match entry.reservation(cluster).origin {
        _ if !knows_detail => None,
        Origin::Dynamic => Some("dynamic"),
        _ => Some("static"),
    };
    let volumes = |entry: &Entry| entry.volumes(cluster).iter().map(|volume| &cluster.texts[volume.name]).collect_vec();
    let json = |entry: &Entry| {
        let Balance { total, used, idle } = Balance::of(cluster, [entry]);
        json!({
            "agent": cluster.hostname(entry.agent),
            "role": cluster.roles[entry.role].name,
            "type": kind(entry),
            "principal": entry.principal(cluster),
            "labels": knows_detail.then(|| entry.labels(cluster)),
            "volumes": knows_detail.then(|| volumes(entry)),
            "reserved": json_amounts(cluster, &total),
            "used": knows_use.then(|| json_amounts(cluster, &used)),
            "idle": knows_use.then(|| json_amounts(cluster, &idle)),
        })
    };
    let row = |entry: &Entry| {
        let Balance { total, idle, .. } = Balance::of(cluster, [entry]);
        [
            cluster.roles[entry.role].name.clone(),
            cluster.hostname(entry.agent).to_owned(),
            kind(entry).unwrap_or("unknown").to_owned(),
            entry.principal(cluster).unwrap_or("-").to_owned(),
            cluster.say_all(&total),
            if knows_use { cluster.say_all(&idle) } else { "unknown".to_owned() },
            volumes(entry).join(", "),
        ]
    };
    let titles = ["ROLE", "AGENT", "TYPE", "PRINCIPAL", "RESERVED", "IDLE", "VOLUMES"];
    show(args, cluster, "reservations", ledger(cluster).iter(), json, titles, row)
}
