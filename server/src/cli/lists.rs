//! `agents`, `frameworks`, `roles` and `reservations`.

use super::args::Report;
use super::loaded::Loaded;
use super::terminal::{Cell, DIM, Screen, note, print_json, styled};
use crate::needs::Needs;
use itertools::Itertools;
use model::cluster::*;
use model::rollups::{Balance, Capacity, Entry, OutlinedRole, ledger};
use model::words::{count, decimal, figure};
use queries::commands::lists::{Agents, Frameworks, Reservations, Roles};
use queries::commands::{Read, require};

/// Prints the query's answer as JSON, or the rows as a table.
fn show<const N: usize>(
    args: &Report<impl Needs>,
    read: &Loaded,
    titles: [&str; N],
    mut rows: impl Iterator<Item = [String; N]>,
) -> anyhow::Result<()> {
    if read.cluster().coverage.partial_view {
        note("ACLs may hide part of this cluster. This list covers only what you may see.");
    }
    if args.json {
        return print_json(&args.query.answer(read)?);
    }
    let mut screen = Screen::new();
    screen.row(titles.map(|title| styled(DIM, title)))?;
    rows.try_for_each(|cells| screen.row(cells.map(Cell::from)))?;
    screen.finish()
}

fn known(number: Option<u32>) -> String {
    number.map_or("unknown".to_owned(), count)
}

fn or_dash(text: String) -> String {
    if text.is_empty() { "-".to_owned() } else { text }
}

pub fn agents(args: &Report<Agents>) -> anyhow::Result<()> {
    let read = args.load()?;
    let cluster = read.cluster();
    require(cluster, &[Part::Agents])?;
    let text = |text: Option<Sym>| text.map(|text| &cluster.texts[text]);
    let attributes =
        |id| cluster.noted_attributes(id).map(|(one, _)| (&cluster.texts[one.name], &cluster.texts[one.value.text]));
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
    show(args, &read, titles, cluster.agents.indices().map(row))
}

pub fn frameworks(args: &Report<Frameworks>) -> anyhow::Result<()> {
    let read = args.load()?;
    let cluster = read.cluster();
    require(cluster, &[Part::Frameworks])?;
    let roles = |one: &Framework| one.subscriptions.iter().map(|one| &*cluster.roles[one.role].name).collect_vec();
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
    let titles = ["FRAMEWORK", "STATE", "ROLES", "TASKS", "CPU", "MEMORY", "ON OFFER"];
    show(args, &read, titles, cluster.live_frameworks().map(|(_, one)| row(one)))
}

pub fn roles(args: &Report<Roles>) -> anyhow::Result<()> {
    let read = args.load()?;
    let (cluster, tree) = (read.cluster(), &read.snapshot().report.roles);
    let knows_quota = cluster.knows(Part::Quota);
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
    show(args, &read, titles, tree.outline.iter().map(row))
}

pub fn reservations(args: &Report<Reservations>) -> anyhow::Result<()> {
    let read = args.load()?;
    let cluster = read.cluster();
    require(cluster, &[Part::Reservations])?;
    let knows_use = cluster.knows_reservation_use();
    let volumes = |entry: &Entry| entry.volumes(cluster).iter().map(|volume| &cluster.texts[volume.name]).collect_vec();
    let row = |entry: &Entry| {
        let Balance { total, idle, .. } = Balance::of(cluster, [entry]);
        [
            cluster.roles[entry.role].name.clone(),
            cluster.hostname(entry.agent).to_owned(),
            if cluster.knows(Part::ReservationDetail) { entry.reservation(cluster).origin } else { Origin::Unknown }
                .label()
                .to_owned(),
            entry.principal(cluster).unwrap_or("-").to_owned(),
            cluster.say_all(&total),
            if knows_use { cluster.say_all(&idle) } else { "unknown".to_owned() },
            volumes(entry).join(", "),
        ]
    };
    let titles = ["ROLE", "AGENT", "TYPE", "PRINCIPAL", "RESERVED", "IDLE", "VOLUMES"];
    show(args, &read, titles, ledger(cluster).iter().map(row))
}
