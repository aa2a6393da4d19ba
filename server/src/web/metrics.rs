//! `/metrics`, in Prometheus's text format. A figure that is unknown is left out, never given as zero.

use super::Shared;
use super::guard::challenge;
use crate::auth::Identity;
use crate::feed::{Patience, View};
use axum::Extension;
use axum::extract::State;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use itertools::Itertools;
use model::cluster::{Part, to_units};
use model::findings::{KINDS, Severity};
use model::snapshot::Snapshot;
use std::fmt::Write;
use std::time::Duration;

/// Under Prometheus's default timeout. A slower read serves the next scrape.
const LONGEST_WAIT: Duration = Duration::from_secs(8);

type Sample<'a> = (Vec<(&'a str, &'a str)>, f64);

#[derive(Default)]
struct Exposition(String);

pub async fn metrics(State(site): Shared, Extension(identity): Extension<Identity>) -> Response {
    let Some(view) = site.view(&identity, Patience::ForFresh(LONGEST_WAIT)).await else { return challenge() };
    let mut out = Exposition::default();
    of_reads(&mut out, &view);
    if let Some(prepared) = &view.prepared {
        of_cluster(&mut out, &prepared.snapshot);
    }
    ([(header::CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], out.0).into_response()
}

fn of_reads(out: &mut Exposition, view: &View) {
    let seconds = |milliseconds: Option<i64>| milliseconds.map(|time| time as f64 / 1000.0);
    let is_up = view.fault.is_none() && view.prepared.is_some();
    out.single("up", "Whether the latest read of the master worked.", Some(is_up.into()));
    out.single("snapshot_age_seconds", "The age of the data behind the other figures.", seconds(view.status.age_ms));
    out.single("snapshot_timestamp_seconds", "When that data was read.", seconds(view.status.read_at));
    out.single("reads_total", "Reads of the master for this identity.", Some(view.reads as f64));
    out.single("read_failures_total", "Those of them that failed.", Some(view.failures as f64));
}

fn of_cluster(out: &mut Exposition, snapshot: &Snapshot) {
    let report = &snapshot.report;
    out.single(
        "partial_view",
        "Whether ACLs hide part of the cluster from this identity.",
        Some(snapshot.coverage.partial_view.into()),
    );
    out.single(
        "agents",
        "Registered agents.",
        snapshot.knows(Part::Agents).then(|| snapshot.registered_agents() as f64),
    );

    let counts = report.findings.iter().counts_by(|finding| (&*finding.kind, finding.severity.name()));
    let kinds =
        KINDS.iter().filter(|kind| kind.can_be_judged(snapshot)).cartesian_product(Severity::ALL.map(Severity::name));
    let count = |kind, severity| counts.get(&(kind, severity)).map_or(0.0, |&count| count as f64);
    out.family(
        "findings",
        "Findings.",
        kinds.map(|(kind, severity)| (vec![("kind", kind.name), ("severity", severity)], count(kind.name, severity))),
    );

    let resource = |name| ("resource", snapshot.resource_name(name));
    let splits = report.capacity.iter().flat_map(|(&name, split)| {
        let states = [
            ("allocated", split.allocated),
            ("offered", split.offered),
            ("reserved_idle", split.reserved_idle),
            ("free", split.free),
        ];
        let known = states.into_iter().take(if snapshot.knows_reservation_use() { 4 } else { 2 });
        known.map(move |(state, amount)| (vec![resource(name), ("state", state)], to_units(amount)))
    });
    out.family("resources", "Resources in Mesos's units. The states add up to the total.", splits);
    if let Some(stranded) = &report.stranded {
        let (total, causes) = (stranded.total(), stranded.by_cause());
        let totals = report.capacity.keys().map(|&name| (vec![resource(name)], to_units(total.get(name))));
        out.family(
            "stranded",
            "Idle resources that no connected framework could be offered, in Mesos's units.",
            totals,
        );
        let by_cause = causes.iter().flat_map(|(cause, _, amounts)| {
            amounts.iter().map(|(name, amount)| (vec![resource(name), ("cause", cause.name())], to_units(amount)))
        });
        out.family("stranded_by_cause", "The same, by cause.", by_cause);
    }

    let of_roles = |value: fn(&model::rollups::Reach) -> f64| {
        report.reach.iter().map(move |reach| {
            let framework = &snapshot.frameworks[reach.framework];
            (
                vec![
                    ("framework", &*framework.name),
                    ("framework_id", &*framework.id),
                    ("role", &*snapshot.roles[reach.role].name),
                ],
                value(reach),
            )
        })
    };
    out.family(
        "offerable_agents",
        "Agents that a framework can be offered in a role, now or once others decline.",
        of_roles(|reach| (reach.offerable + reach.on_offer) as f64),
    );
    out.family("uncertain_agents", "Agents of which no snapshot can tell.", of_roles(|reach| reach.uncertain as f64));
    out.family(
        "framework_asking",
        "Whether it is connected and has not suppressed the role.",
        of_roles(|reach| reach.asking.into()),
    );
}

impl Exposition {
    fn single(&mut self, name: &str, help: &str, value: Option<f64>) {
        self.family(name, help, value.into_iter().map(|value| (Vec::new(), value)));
    }

    fn family<'a>(&mut self, name: &str, help: &str, samples: impl Iterator<Item = Sample<'a>>) {
        let kind = if name.ends_with("_total") { "counter" } else { "gauge" };
        let escape = |value: &str| {
            value.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n").replace(char::is_control, "\u{fffd}")
        };
        for (index, (labels, value)) in samples.enumerate() {
            if index == 0 {
                let _ = writeln!(self.0, "# HELP offerscope_{name} {help}\n# TYPE offerscope_{name} {kind}");
            }
            let labels = labels.iter().map(|(key, value)| format!("{key}=\"{}\"", escape(value))).join(",");
            let _ = writeln!(
                self.0,
                "offerscope_{name}{} {value}",
                if labels.is_empty() { labels } else { format!("{{{labels}}}") }
            );
        }
    }
}
