//! `/metrics`, in Prometheus's text format. A figure that is unknown is left out, never given as zero.

use super::rejection::Rejection;
use super::site::Shared;
use crate::auth::Identity;
use crate::feed::{Patience, View};
use axum::Extension;
use axum::extract::State;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use itertools::Itertools;
use model::cluster::{Part, to_units};
use model::findings::{KINDS, Severity};
use model::rollups::CauseTotal;
use model::rollups::Reach;
use model::snapshot::Snapshot;
use model::status::PartState;
use prometheus_client::encoding::{EncodeMetric, MetricEncoder, prometheus_text};
use prometheus_client::metrics::MetricType;
use prometheus_client::metrics::counter::ConstCounter;
use prometheus_client::registry::Registry;
use std::fmt;
use std::time::Duration;

/// Under Prometheus's default timeout. A slower read serves the next scrape.
const LONGEST_WAIT: Duration = Duration::from_secs(8);

type Sample<'a> = (Vec<(&'static str, &'a str)>, f64);

pub async fn metrics(State(site): Shared, Extension(identity): Extension<Identity>) -> Result<Response, Rejection> {
    let view = site.view(&identity, Patience::ForFresh(LONGEST_WAIT)).await.ok_or(Rejection::BasicChallenge)?;
    let mut registry = Registry::with_prefix("offerscope");
    of_reads(&mut registry, &view);
    if let Some(prepared) = &view.prepared {
        of_cluster(&mut registry, &prepared.snapshot);
        // Verdicts that lack a failed reply would pass a default off as the cluster's own setting.
        if !prepared.snapshot.cluster.coverage.has_failed_input {
            of_verdicts(&mut registry, &prepared.snapshot);
        }
    }
    let mut text = String::new();
    prometheus_text::encode(&mut text, &registry).map_err(|_| Rejection::Internal)?;
    Ok(([(header::CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], text).into_response())
}

fn of_reads(registry: &mut Registry, view: &View) {
    let seconds = |milliseconds: i64| milliseconds as f64 / 1000.0;
    let status = &view.status;
    gauge(registry, "up", "Whether the latest read of the master worked", Some(view.is_up().into()));
    gauge(registry, "snapshot_age_seconds", "The age of the data behind the other figures", status.age_ms.map(seconds));
    gauge(registry, "snapshot_timestamp_seconds", "When that data was read", status.read_at.map(seconds));
    let ages = status.other_parts.iter().filter_map(|part| match part.state {
        PartState::Older { age_ms } | PartState::Failed { age_ms: Some(age_ms), .. } => {
            Some((vec![("part", part.name.as_str())], seconds(age_ms)))
        }
        _ => None,
    });
    gauges(registry, "part_age_seconds", "The age of each part of the data that is older than the rest", ages);
    registry.register("reads", "Reads of the master for this identity", ConstCounter::new(view.reads));
    registry.register("read_failures", "Reads of the master that failed", ConstCounter::new(view.failures));
}

fn of_cluster(registry: &mut Registry, snapshot: &Snapshot) {
    let report = &snapshot.report;
    let is_partial = Some(snapshot.cluster.coverage.partial_view.into());
    gauge(registry, "partial_view", "Whether ACLs hide part of the cluster from this identity", is_partial);
    let agents = snapshot.cluster.knows(Part::Agents).then(|| snapshot.cluster.registered_agents() as f64);
    gauge(registry, "agents", "Registered agents", agents);

    let counts = report.findings.iter().counts_by(|finding| (&*finding.kind, finding.severity.name()));
    let judged = KINDS.iter().filter(|kind| kind.can_be_judged(&snapshot.cluster)).map(|kind| kind.name);
    let findings = judged.cartesian_product(Severity::ALL.map(Severity::name)).map(|(kind, severity)| {
        let count = counts.get(&(kind, severity)).copied().unwrap_or(0);
        (vec![("kind", kind), ("severity", severity)], count as f64)
    });
    gauges(registry, "findings", "Findings, by kind and severity", findings);

    let resource = |name| ("resource", snapshot.cluster.resource_name(name));
    let splits = report.capacity.iter().flat_map(|(&name, split)| {
        let states = [
            ("allocated", split.allocated),
            ("offered", split.offered),
            ("reserved_idle", split.reserved_idle),
            ("free", split.free),
        ];
        let known = states.into_iter().take(if snapshot.cluster.knows_reservation_use() { 4 } else { 2 });
        known.map(move |(state, amount)| (vec![resource(name), ("state", state)], to_units(amount)))
    });
    gauges(registry, "resources", "Resources in Mesos's units. The states add up to the total", splits);
    if let Some(stranded) = &report.stranded {
        let (total, causes) = (stranded.total(), stranded.by_cause());
        let totals = report.capacity.keys().map(|&name| (vec![resource(name)], to_units(total.get(name))));
        let help = "Idle resources that no connected framework could be offered, in Mesos's units";
        gauges(registry, "stranded", help, totals);
        let by_cause = causes.iter().flat_map(|CauseTotal { cause, amounts, .. }| {
            amounts.iter().map(|(name, amount)| (vec![resource(name), ("cause", cause.name())], to_units(amount)))
        });
        gauges(registry, "stranded_by_cause", "Stranded resources by cause, in Mesos's units", by_cause);
    }
}

fn of_verdicts(registry: &mut Registry, snapshot: &Snapshot) {
    let by_role = |value: fn(&Reach) -> f64| {
        snapshot.report.reach.iter().map(move |reach| {
            let (framework, role) =
                (&snapshot.cluster.frameworks[reach.framework], &snapshot.cluster.roles[reach.role]);
            (
                vec![("framework", &*framework.name), ("framework_id", &*framework.id), ("role", &*role.name)],
                value(reach),
            )
        })
    };
    let help = "Agents that a framework can be offered in a role, now or once others decline";
    gauges(registry, "offerable_agents", help, by_role(|reach| (reach.offerable + reach.on_offer) as f64));
    let help = "Agents of which no snapshot can tell whether a framework can be offered them";
    gauges(registry, "uncertain_agents", help, by_role(|reach| reach.uncertain as f64));
    let help = "Whether a framework is connected and has not suppressed the role";
    gauges(registry, "framework_asking", help, by_role(|reach| reach.asking.into()));
}

fn gauge(registry: &mut Registry, name: &str, help: &str, value: Option<f64>) {
    gauges(registry, name, help, value.map(|value| (Vec::new(), value)));
}

fn gauges<'a>(registry: &mut Registry, name: &str, help: &str, samples: impl IntoIterator<Item = Sample<'a>>) {
    // A line feed is escaped, but no other control character can be.
    let printable = |text: &str| text.replace(|c: char| c.is_control() && c != '\n', "\u{fffd}");
    let owned =
        |(labels, value): Sample| (labels.into_iter().map(|(key, text)| (key, printable(text))).collect(), value);
    let family = Gauges(samples.into_iter().map(owned).collect());
    if !family.0.is_empty() {
        registry.register(name, help, family);
    }
}

/// The values of one scrape. Unlike a `Family`, it keeps their order, and writes whole numbers without a fraction.
#[derive(Debug)]
struct Gauges(Vec<(Vec<(&'static str, String)>, f64)>);

impl EncodeMetric for Gauges {
    fn encode(&self, mut encoder: MetricEncoder) -> fmt::Result {
        self.0.iter().try_for_each(|(labels, value)| {
            let mut sample = encoder.encode_family(labels)?;
            if value.fract() == 0.0 { sample.encode_gauge(&(*value as i64)) } else { sample.encode_gauge(value) }
        })
    }

    fn metric_type(&self) -> MetricType {
        MetricType::Gauge
    }
}
