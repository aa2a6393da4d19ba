//! A framework's offers, figure by figure.

use super::report::Flow;
use crate::cluster::{Cluster, FrameworkId, OfferCounts, Timestamp};
use crate::words::{Span, Text, count, decimal, text};
use itertools::Itertools;

/// "12", or "0.2" for a rate that is small.
pub fn say_rate(per_minute: f64) -> String {
    decimal(per_minute, u32::from(per_minute < 10.0))
}

/// Each figure with its name.
pub fn facts(cluster: &Cluster, flow: &Flow, id: FrameworkId, now: Option<Timestamp>) -> Vec<(&'static str, Text)> {
    let (framework, figures) = (&cluster.frameworks[id], flow.figures(id, now));
    let totals = framework.offer_counts;
    let unknown = if flow.watched_since.is_some() && totals.is_some() { "not known yet" } else { "unknown" };
    let last_offer = match figures.since_last_offer {
        _ if totals.is_some_and(|totals| totals.sent == 0) => "none since it registered".to_owned(),
        Some(age) => format!("{age} ago"),
        None => unknown.to_owned(),
    };
    let outstanding = match (framework.offers.len(), figures.oldest_offer) {
        (0, _) if framework.offered.is_empty() => "none".to_owned(),
        (0, _) => "unknown".to_owned(),
        (number, None) => count(number),
        (number, Some(age)) => format!("{}, the oldest for {age}", count(number)),
    };
    let filters = framework
        .subscriptions
        .iter()
        .filter_map(|one| Some(text![count(cluster.roles[one.role].filters?), " in role ", one.role]));
    let filters = Some(Text::join(filters, ", ")).filter(|filters| !filters.is_empty());
    let mut facts = vec![
        ("Each minute", figures.per_minute.map_or(unknown.into(), |rates| say_each(rates, say_rate))),
        ("Since it registered", totals.map_or("unknown".into(), |totals| say_each(totals, count))),
        ("Last offer", last_offer.into()),
        ("Outstanding", outstanding.into()),
        ("Decline filters", filters.unwrap_or("unknown".into())),
    ];
    facts.extend(flow.old_counts_at.map(|time| ("Counted", Span::Time(time).into())));
    facts
}

fn say_each<N: Copy>(counts: OfferCounts<N>, say: impl Fn(N) -> String) -> Text {
    counts.named().into_iter().map(|(name, number)| format!("{} {name}", say(number))).join(", ").into()
}
