//! `/metrics`, in Prometheus's text format. A figure that is unknown is left out, never given as zero.

use super::families::{Families, Sample};
use super::rejection::Rejection;
use super::site::Shared;
use super::site::Site;
use crate::auth::Identity;
use crate::feed::{Patience, View};
use axum::Extension;
use axum::extract::State;
use itertools::Itertools;
use model::cluster::{AgentState, Framework, Milli, NameId, OfferCounts, Part, TaskState, to_units};
use model::findings::{self, OFFERS_HELD, Severity};
use model::flow::{Age, Figures};
use model::rollups::CauseTotal;
use model::rollups::Reach;
use model::services::{Kind, Service, ServiceList};
use model::snapshot::Snapshot;
use model::status::{Following, PartState};
use queries::links;
use std::time::Duration;

/// Under Prometheus's default timeout. A slower read serves the next scrape.
const LONGEST_WAIT: Duration = Duration::from_secs(8);

/// Of one severity. It bounds the number of series, and of alerts.
const MOST_CAUSES_OF_A_KIND: usize = 25;

pub async fn metrics(State(site): Shared, Extension(identity): Extension<Identity>) -> Result<Families, Rejection> {
    let view = site.view(&identity, Patience::ForFresh(LONGEST_WAIT)).await.ok_or(Rejection::BasicChallenge)?;
    of_site(&site, &view).await
}

pub async fn of_site(site: &Site, view: &View) -> Result<Families, Rejection> {
    let mut families = Families::of(site.place.own_name().map(str::to_owned));
    of_reads(&mut families, view);
    if let Some(prepared) = &view.prepared {
        of_cluster(&mut families, &prepared.snapshot);
        of_causes(&mut families, &prepared.snapshot, &site.place.base);
        let read = prepared.clone();
        site.workers.run(move || _ = read.measured_services()).await?;
        of_services(&mut families, &prepared.snapshot, prepared.measured_services());
        of_offers(&mut families, &prepared.snapshot);
        of_holders(&mut families, &prepared.snapshot);
        // Verdicts that lack a failed reply would pass a default off as the cluster's own setting.
        if !prepared.snapshot.cluster.coverage.has_failed_input {
            of_verdicts(&mut families, &prepared.snapshot);
        }
    }
    Ok(families)
}

fn of_reads(families: &mut Families, view: &View) {
    let seconds = |milliseconds: i64| milliseconds as f64 / 1000.0;
    let status = &view.status;
    families.gauge("up", "Whether the latest read of the master worked", Some(view.is_up().into()));
    families.gauge(
        "snapshot_age_seconds",
        "The age of the data from which the other metrics were computed",
        status.age_ms.map(seconds),
    );
    families.gauge(
        "snapshot_timestamp_seconds",
        "The Unix time at which the master was last read",
        status.read_at.map(seconds),
    );
    let ages = status.other_parts.iter().filter_map(|part| match part.state {
        PartState::Older { age_ms } | PartState::Failed { age_ms: Some(age_ms), .. } => {
            Some((vec![("part", part.name.as_str())], seconds(age_ms)))
        }
        _ => None,
    });
    families.gauges("part_age_seconds", "The age of each part of the data that is older than the rest", ages);
    let is_following = status.following.as_ref().map(|how| (*how == Following::Live).into());
    families.gauge("following", "Whether tasks are followed by the master's events, and not only polled", is_following);
    let is_known = status.has_history && (status.read_at.is_some() || status.history_fault.is_some());
    let is_recording = is_known.then(|| status.history_fault.is_none().into());
    families.gauge("history_up", "Whether the latest read was written to the history", is_recording);
    families.counters(
        "reads",
        "The number of times that the master was read for this user",
        [(Vec::new(), view.reads as f64)],
    );
    families.counters(
        "read_failures",
        "The number of times that reading the master failed",
        [(Vec::new(), view.failures as f64)],
    );
}

fn of_cluster(families: &mut Families, snapshot: &Snapshot) {
    let report = &snapshot.report;
    let is_partial = Some(snapshot.cluster.coverage.partial_view.into());
    families.gauge("partial_view", "Whether ACLs hide part of the cluster from this user", is_partial);
    let is_up = snapshot.cluster.coverage.has_marathon.then(|| snapshot.cluster.knows(Part::Marathon).into());
    families.gauge("marathon_up", "Whether the latest read of every Marathon worked", is_up);
    let agents = snapshot.cluster.knows(Part::Agents).then(|| snapshot.cluster.registered_agents() as f64);
    families.gauge("agents", "Registered agents", agents);
    let not_back = agents.map(|_| snapshot.cluster.agents_in(AgentState::Recovered).count() as f64);
    families.gauge("agents_not_back", "Agents that have not registered again since a failover", not_back);
    let unreachable = snapshot.cluster.master.unreachable_agents.map(f64::from);
    families.gauge("unreachable_agents", "Agents that the master has marked as unreachable", unreachable);

    let counts = report.findings.iter().counts_by(|finding| (&*finding.kind, finding.severity.name()));
    // Scrapers rely on the series of held offers being there from the first read.
    let unjudged = snapshot.unjudged();
    let judged = findings::Kind::all_for(&snapshot.cluster).filter(|kind| {
        !unjudged.contains(&kind.name) || (kind.name == OFFERS_HELD.name && kind.can_be_judged(&snapshot.cluster))
    });
    let judged = judged.map(|kind| kind.name);
    let findings = judged.cartesian_product(Severity::ALL.map(Severity::name)).map(|(kind, severity)| {
        let count = counts.get(&(kind, severity)).copied().unwrap_or(0);
        (vec![("kind", kind), ("severity", severity)], count as f64)
    });
    families.gauges("findings", "Findings, by kind and severity", findings);

    let resource = |name| ("resource", snapshot.cluster.resource_name(name));
    let rows = report.capacity.rows().map(|row| (row.key(&snapshot.cluster), row.split)).collect_vec();
    let splits = rows.iter().flat_map(|(key, split)| {
        let states = [
            ("allocated", split.allocated),
            ("offered", split.offered),
            ("reserved_idle", split.reserved_idle),
            ("free", split.free),
        ];
        let known = states.into_iter().take(if snapshot.cluster.knows_reservation_use() { 4 } else { 2 });
        known.map(move |(state, amount)| (vec![("resource", &**key), ("state", state)], to_units(amount)))
    });
    families.gauges("resources", "Resources in Mesos's units. The states add up to the total", splits);
    if let Some(stranded) = &report.stranded {
        let (total, causes) = (stranded.total(), stranded.by_cause());
        let totals = report.capacity.firm.keys().map(|&name| (vec![resource(name)], to_units(total.get(name))));
        let help = "Idle resources that no connected framework could be offered, in Mesos's units";
        families.gauges("stranded", help, totals);
        let by_cause = causes.iter().flat_map(|CauseTotal { cause, amounts, .. }| {
            amounts.iter().map(|(name, amount)| (vec![resource(name), ("cause", cause.name())], to_units(amount)))
        });
        families.gauges("stranded_by_cause", "Stranded resources by cause, in Mesos's units", by_cause);
    }
}

/// For alerts, which name the culprit and link to the finding.
fn of_causes(families: &mut Families, Snapshot { cluster, report, .. }: &Snapshot, base_path: &str) {
    let causes = report.findings.iter().filter(|finding| !finding.is_symptom).chunk_by(|one| (&one.kind, one.severity));
    let listed = causes.into_iter().flat_map(|(_, alike)| alike.take(MOST_CAUSES_OF_A_KIND));
    let with_pages =
        listed.map(|one| (one, format!("{base_path}{}", links::finding(one.key.clone()).address()))).collect_vec();
    let samples = with_pages.iter().map(|(finding, page)| {
        let culprit = finding.culprit(cluster).unwrap_or_default();
        (
            vec![("kind", &*finding.kind), ("severity", finding.severity.name()), ("culprit", culprit), ("page", page)],
            1.0,
        )
    });
    let help = "One for each finding that is not the symptom of another, with its culprit and the path of its page";
    families.gauges("finding", help, samples);
}

/// Jobs have none, as their names may never repeat.
fn of_services(families: &mut Families, snapshot: &Snapshot, list: &ServiceList) {
    let services = list.services.iter().filter(|service| service.kind == Kind::Service);
    let services = || services.clone().unique_by(|service| (&service.name, &service.framework.key));
    fn labels(service: &Service) -> Vec<(&'static str, &str)> {
        vec![("service", &service.name), ("framework", &service.framework.key)]
    }
    let instances = services().filter(|service| service.knows_running).flat_map(|service| {
        let states = [("running", service.running), ("pending", service.pending), ("unhealthy", service.unhealthy)];
        states.map(|(state, number)| ([labels(service), vec![("state", state)]].concat(), number as f64))
    });
    families.gauges("service_instances", "A service's instances. The unhealthy ones are among the running", instances);
    let current = services().filter(|service| service.scheduled.as_ref().is_some_and(|one| !one.is_stale));
    let wanted = current.filter_map(|service| Some((labels(service), service.wanted()? as f64)));
    families.gauges("service_wanted", "The instances that Marathon wants of a service", wanted);
    let restarts = services()
        .filter(|_| snapshot.cluster.knows(Part::Tasks))
        .map(|service| (labels(service), service.restarts as f64));
    families.gauges(
        "service_restarts",
        "A service's restarts in the last hour, as far as the master still lists them",
        restarts,
    );
    let all = snapshot.cluster.knows(Part::Tasks).then_some(list.counts[0] as f64);
    families.gauge("services", "Services, also those that have no series of their own", all);
}

/// There is no series for a single task, as those come and go by the thousand.
fn of_holders(families: &mut Families, Snapshot { cluster, report, .. }: &Snapshot) {
    let states = TaskState::all().into_iter().filter(|_| cluster.knows(Part::Tasks));
    let tasks =
        states.map(|state| (vec![("state", state.id())], report.tasks.get(&state).copied().unwrap_or(0) as f64));
    families.gauges("tasks", "Tasks by state. The ended ones are those that the master still keeps", tasks);

    let each = |labels: Vec<_>, amounts: Vec<(NameId, Milli)>| {
        let sample = move |(name, amount)| {
            ([&labels[..], &[("resource", cluster.resource_name(name))]].concat(), to_units(amount))
        };
        amounts.into_iter().map(sample)
    };
    let usage =
        cluster.roles.iter().zip(&report.roles.usage).filter(|(_, usage)| usage.is_known).flat_map(|(role, usage)| {
            let states = [
                ("allocated", &usage.allocated),
                ("offered", &usage.offered),
                ("reserved", &usage.reserved),
                ("consumed", &usage.consumed),
            ];
            states.into_iter().flat_map(|(state, amounts)| {
                each(vec![("role", &*role.name), ("state", state)], amounts.iter().collect())
            })
        });
    families.gauges("role_resources", "What a role and those below it hold, in Mesos's units", usage);
    let quota = cluster.roles.iter().flat_map(|role| {
        let bounds =
            [("guarantee", role.quota.guarantee.iter().collect()), ("limit", role.quota.limit.iter().collect())];
        bounds.into_iter().flat_map(|(bound, amounts)| each(vec![("role", &*role.name), ("bound", bound)], amounts))
    });
    families.gauges("role_quota", "A role's guarantees and limits, in Mesos's units", quota);
    let held = cluster.live_frameworks().flat_map(|(_, one)| {
        let states = [("allocated", one.allocated().iter().collect()), ("offered", one.offered.iter().collect())];
        states.into_iter().flat_map(|(state, amounts)| each([labels_of(one), vec![("state", state)]].concat(), amounts))
    });
    families.gauges("framework_resources", "What a framework holds, in Mesos's units", held);
}

fn of_verdicts(families: &mut Families, snapshot: &Snapshot) {
    let by_role = |value: fn(&Reach) -> f64| {
        snapshot.report.reach.iter().map(move |reach| {
            let (framework, role) =
                (&snapshot.cluster.frameworks[reach.framework], &snapshot.cluster.roles[reach.role]);
            ([labels_of(framework), vec![("role", &*role.name)]].concat(), value(reach))
        })
    };
    let help = "Agents that a framework can be offered in a role, now or once others decline";
    families.gauges("offerable_agents", help, by_role(|reach| (reach.offerable + reach.on_offer) as f64));
    let help = "Agents for which the master's state does not show whether a framework can be offered them";
    families.gauges("uncertain_agents", help, by_role(|reach| reach.uncertain as f64));
    let help = "Whether a framework is connected and has not suppressed the role";
    families.gauges("framework_asking", help, by_role(|reach| reach.asking.into()));
}

fn of_offers(families: &mut Families, Snapshot { cluster, report, read_at }: &Snapshot) {
    let frameworks = cluster.live_frameworks().map(|(id, one)| (one, report.flow.figures(id, *read_at))).collect_vec();
    let totals = frameworks.iter().filter_map(|(one, _)| Some((*one, one.offer_counts?.map(|count| count as f64))));
    let help = "Offers since the framework registered with this leader, by what became of them";
    families.counters("framework_offers", help, totals.flat_map(by_event));
    let rates = frameworks.iter().filter_map(|(one, figures)| Some((*one, figures.per_minute?)));
    families.gauges(
        "framework_offers_per_minute",
        "Offers to a framework in the last minute, by what became of them",
        rates.flat_map(by_event),
    );

    let ages = |age: fn(&Figures) -> Option<Age>| {
        frameworks.iter().filter_map(move |(one, figures)| Some((labels_of(one), age(figures)?.ms as f64 / 1000.0)))
    };
    let help = "How long a framework has gone without an offer, as far as offerscope has watched";
    families.gauges("framework_last_offer_age_seconds", help, ages(|figures| figures.since_last_offer));
    let help = "How long a framework has held its oldest outstanding offer, as far as offerscope has watched";
    families.gauges("framework_oldest_offer_age_seconds", help, ages(|figures| figures.oldest_offer));
    let filters = cluster.roles.iter().filter_map(|role| Some((vec![("role", &*role.name)], role.filters?.into())));
    families.gauges("role_decline_filters", "Active decline filters, summed over the role's frameworks", filters);
}

fn labels_of(framework: &Framework) -> Vec<(&'static str, &str)> {
    vec![("framework", &framework.name), ("framework_id", &framework.id)]
}

fn by_event((framework, counts): (&Framework, OfferCounts<f64>)) -> [Sample<'_>; 4] {
    counts.named().map(|(event, count)| ([labels_of(framework), vec![("event", event)]].concat(), count))
}
