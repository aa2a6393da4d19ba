//! The cluster in sentences, for a reader who has never used Mesos. What the source cannot show is left out.

use crate::cluster::{CPUS, GPUS, MEM, NameId, Part};
use crate::findings::{DECLINED_ALL, Finding, Severity, leading_and_lesser};
use crate::gates::Analysis;
use crate::rollups::{Balance, Entry};
use crate::snapshot::Snapshot;
use crate::words::{Scale, count};
use crate::words::{Text, agree, decimal, fraction, percent, plural, text};
use itertools::Itertools;

const MOST_ACTIONS: usize = 3;

/// What the cluster has, and what runs on it.
pub fn inventory(Snapshot { cluster, report, .. }: &Snapshot) -> Text {
    let totals =
        [CPUS, MEM, GPUS].into_iter().filter_map(|name| Some((name, report.capacity.firm.get(&name)?.total())));
    let totals = cluster.say_each(totals.filter(|&(_, total)| total > 0));
    let machines = (!report.capacity.firm.is_empty())
        .then(|| format!(" This cluster has {} with {totals}.", plural(cluster.registered_agents(), "agent")));
    let number = cluster.live_frameworks().count();
    let programs = cluster.knows(Part::Frameworks).then(|| match cluster.task_count() {
        Some(tasks) => {
            format!(
                " On it, {} {} {}.",
                plural(number, "framework"),
                agree(number, "runs", "run"),
                plural(tasks, "task")
            )
        }
        None => format!(" It serves {}.", plural(number, "framework")),
    });
    text![
        "Mesos shares machines, called agents, among programs, called frameworks.",
        machines.unwrap_or_default(),
        programs.unwrap_or_default()
    ]
}

/// How the CPU divides into allocated, usable and stranded.
pub fn division(Snapshot { cluster, report, .. }: &Snapshot) -> Option<String> {
    let cpus = report.steady_capacity.firm.get(&CPUS)?;
    let say = |amount| cluster.say(CPUS, amount);
    let allocated = format!("{} ({}) are allocated", say(cpus.allocated), percent(cpus.allocated, cpus.total()));
    Some(match report.stranded.as_ref().map(|stranded| stranded.total().get(CPUS)) {
        None | Some(0) => format!("{allocated} and {} are idle.", say(cpus.idle())),
        Some(stranded) => format!(
            "{allocated} and {} are idle and usable. Another {} look idle, but are stranded: nobody can be offered them.",
            say((cpus.unoffered() - stranded).max(0)),
            say(stranded)
        ),
    })
}

pub fn allocated_share(Snapshot { cluster, report, .. }: &Snapshot, name: NameId) -> Option<String> {
    let split = report.capacity.firm.get(&name)?;
    let allocated = Scale::of(name, split.total()).number(split.allocated);
    let seen = if cluster.coverage.partial_view { " to roles that you may see" } else { "" };
    Some(format!("Of the cluster's {}, {allocated} is allocated{seen}.", cluster.say(name, split.total())))
}

/// "48 CPU is reserved on 6 of the 19 agents, and 11 of it is used."
pub fn reserved_share(cluster: &Analysis, entries: &[Entry]) -> Option<String> {
    let balance = Balance::of(cluster, entries);
    let (name, total) = balance.total.iter().next()?;
    let hosts = count(entries.iter().map(|entry| entry.agent).unique().count());
    let used = Scale::of(name, total).number(balance.used.get(name));
    let used = if cluster.knows_reservation_use() { format!(", and {used} of it is used") } else { String::new() };
    Some(format!(
        "{} is reserved on {hosts} of {}{used}.",
        cluster.say(name, total),
        plural(cluster.agents.len(), "agent")
    ))
}

/// The number of average hosts that have as much of a resource as is stranded. `None` where that is unknown.
pub fn stranded_hosts(Snapshot { cluster, report, .. }: &Snapshot, name: NameId) -> Option<f64> {
    let (stranded, total) = (report.stranded.as_ref()?.total().get(name), report.capacity.firm.get(&name)?.total());
    Some(fraction(stranded, total) * cluster.registered_agents() as f64)
}

pub fn waste(snapshot: &Snapshot) -> Option<String> {
    let total = snapshot.report.stranded.as_ref()?.total().only(|name| [CPUS, MEM, GPUS].contains(&name));
    let (by_cpu, by_memory) = (stranded_hosts(snapshot, CPUS)?, stranded_hosts(snapshot, MEM)?);
    Some(if total.is_empty() {
        "No CPU or memory is stranded. Whatever is idle could be given to some framework.".to_owned()
    } else {
        format!(
            "{} are idle, but no framework can be given them. That is the CPU of {} average {}, and the memory of {}.",
            snapshot.cluster.say_all(&total),
            decimal(by_cpu, 1),
            if decimal(by_cpu, 1) == "1" { "host" } else { "hosts" },
            decimal(by_memory, 1)
        )
    })
}

/// The findings most worth acting on, each with those that are like it.
pub fn actions(snapshot: &Snapshot) -> Vec<Vec<&Finding>> {
    let (mut leading, _) = leading_and_lesser(&snapshot.report.findings);
    // A scheduler with nothing to launch declines everything, and that is no fault.
    leading.retain(|alike| alike.first().is_some_and(|first| first.kind != DECLINED_ALL.name));
    leading.truncate(MOST_ACTIONS);
    leading
}

/// Each service that a warning or an error names, with the worst of those. The worst come first.
pub fn services_at_risk(snapshot: &Snapshot) -> Vec<(&str, &Finding)> {
    let serious = snapshot.report.findings.iter().filter(|finding| finding.severity > Severity::Info);
    serious
        .flat_map(|finding| finding.services.iter().map(move |name| (&**name, finding)))
        .unique_by(|&(name, _)| name)
        .collect()
}
