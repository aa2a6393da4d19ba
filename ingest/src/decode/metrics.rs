//! The master's metrics: suppression, offers, decline filters, its clock, and signs of what ACLs hide.

use super::builder::Builder;
use crate::endpoint::Endpoint;
use crate::fault::Fault;
use crate::metric_keys::*;
use crate::replies::Hidden;
use crate::wire::json::{Number, Pairs, parse};
use model::cluster::{CPUS, Counted, DISK, Framework, GPUS, MEM, Part, Quantities, Rejections, to_milli};

#[derive(Default)]
pub struct Metrics {
    pub known: bool,
    pub uptime_ms: Option<i64>,
    pub allocation_runs: Option<u64>,
    pub hidden: Hidden,
}

pub fn read(builder: &mut Builder) -> Metrics {
    let read = builder.first_of(&[Endpoint::Metrics], |builder, _, text| {
        let values: Pairs<Option<Number>> = parse(text)?;
        if values.get("master/elected").copied().flatten().is_some_and(|elected| elected.0 == 0.0) {
            return Err(Fault::NotLeading);
        }
        let mut metrics = Metrics { known: true, ..Metrics::default() };
        for (key, value) in &values.0 {
            note(builder, &mut metrics, key, value.unwrap_or_default());
        }
        builder.cluster.master.rejections = Some(rejections(&values));
        count_unlisted(builder, |key| Some(values.get(key).copied()??.0));
        Ok(metrics)
    });
    let frameworks = &builder.cluster.frameworks;
    match &read {
        Err(why) => builder.reader.lacks(Part::OfferFlow, why),
        Ok(_) if !frameworks.is_empty() && frameworks.iter().all(|one| one.offer_counts.is_none()) => {
            let why =
                "the master's metrics have none, as before Mesos 1.7 or with --publish_per_framework_metrics=false";
            builder.reader.lacks(Part::OfferFlow, why);
        }
        Ok(_) => {}
    }
    let (mut metrics, replies) = (read.unwrap_or_default(), builder.reader.replies);
    if metrics.known && replies.kept.contains(&Endpoint::Metrics) {
        metrics.hidden = replies.hidden_earlier;
    }
    metrics
}

/// The metrics count what a source without the lists would not tell at all.
fn count_unlisted(builder: &mut Builder, metric: impl Fn(&str) -> Option<f64>) {
    let lacks = |part| builder.reader.coverage.why_missing(part).is_some();
    if !lacks(Part::Agents) || !lacks(Part::Frameworks) {
        return;
    }
    let sum = |things: &str, states: &[&str]| {
        states.iter().filter_map(|state| metric(&format!("master/{things}_{state}"))).reduce(|sum, more| sum + more)
    };
    let total = |(name, id)| Some((id, to_milli(metric(&format!("master/{name}_total"))?)));
    let totals: Quantities =
        [("cpus", CPUS), ("mem", MEM), ("disk", DISK), ("gpus", GPUS)].into_iter().filter_map(total).collect();
    builder.cluster.master.counted = Counted {
        agents: sum("slaves", &["active", "inactive"]).map(|number| number as usize),
        frameworks: sum("frameworks", &["active", "inactive"]).map(|number| number as usize),
        tasks: sum("tasks", &["staging", "starting", "running", "killing"]).map(|number| number as u64),
        totals: Some(totals).filter(|totals| !totals.is_empty()),
    };
}

fn rejections(values: &Pairs<Option<Number>>) -> Rejections {
    let counted = |name: fn(&str) -> Option<&str>| {
        let counts = values.0.iter().filter_map(|(key, value)| Some((name(key)?.to_owned(), (*value)?.0 as u64)));
        counts.filter(|&(_, count)| count > 0).collect()
    };
    Rejections {
        tasks: counted(rejected_tasks),
        operations: counted(rejected_operations),
        dropped: counted(dropped),
        counts_dropped: values.0.iter().any(|(key, _)| dropped(key).is_some()),
    }
}

fn counter<'a>(framework: &'a mut Framework, name: &str) -> &'a mut u64 {
    match name {
        "calls/accept" => &mut framework.call_counts.accepts,
        "operations" => &mut framework.call_counts.operations,
        "offers/sent" => &mut framework.offer_counts.get_or_insert_default().sent,
        "offers/accepted" => &mut framework.offer_counts.get_or_insert_default().accepted,
        "offers/declined" => &mut framework.offer_counts.get_or_insert_default().declined,
        _ => &mut framework.offer_counts.get_or_insert_default().rescinded,
    }
}

fn note(builder: &mut Builder, metrics: &mut Metrics, key: &str, value: Number) {
    match Subject::of(key) {
        Subject::Role { role: "", .. } => {}
        Subject::Role { role, suffix, .. } => match builder.roles.get(role) {
            Some(&role) if suffix == "/active" => builder.cluster.roles[role].filters = Some(value.0 as u32),
            None if builder.has_role_list && (value.0 > 0.0 || !suffix.starts_with("/resources/")) => {
                metrics.hidden.names = true;
                metrics.hidden.guarantees |= suffix.ends_with("/guarantee");
            }
            _ => {}
        },
        Subject::Framework { id, rest } => {
            let Some(&framework) = builder.frameworks.get(id) else {
                let lists_frameworks =
                    [Endpoint::GetState, Endpoint::GetFrameworks].map(|one| builder.reader.replies.has(one));
                let has_list =
                    !builder.frameworks.is_empty() && builder.reader.coverage.why_missing(Part::Frameworks).is_none();
                metrics.hidden.names |= has_list || lists_frameworks.contains(&true);
                return;
            };
            if is_counter(rest) {
                return *counter(&mut builder.cluster.frameworks[framework], rest) = value.0 as u64;
            }
            let Some(&role) = suppressed_role(rest).and_then(|role| builder.roles.get(role)) else { return };
            let subscriptions = builder.cluster.frameworks[framework].subscriptions.iter_mut();
            subscriptions.filter(|one| one.role == role).for_each(|one| one.suppressed = Some(value.0 > 0.0));
        }
        _ => match key {
            "master/uptime_secs" => metrics.uptime_ms = Some(value.milliseconds()),
            "master/slaves_unreachable" => builder.cluster.master.unreachable_agents = Some(value.0 as u32),
            ALLOCATION_RUNS => metrics.allocation_runs = Some(value.0 as u64),
            HIDDEN_NAMES => metrics.hidden.names = true,
            HIDDEN_GUARANTEES => metrics.hidden.guarantees = true,
            _ => {}
        },
    }
}
