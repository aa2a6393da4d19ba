use super::queue::Queue;
use super::tree::RoleTree;
use super::wording::what_is_consumed;
use crate::components::coverage::{UnknownParts, visible};
use crate::components::layout::{Answer, Heading};
use crate::data::{derive, show};
use crate::router::use_params;
use itertools::Itertools;
use leptos::prelude::*;
use logic::page_text::prose;
use model::cluster::Part;
use model::rollups::Gauge;
use model::snapshot::Snapshot;
use model::text;
use model::words::{Text, agree, plural};
use queries::routing::params::Among;

#[component]
pub fn RolesPage() -> impl IntoView {
    let among = use_params::<Among>();
    let roles = derive(move |Snapshot { cluster, report, .. }| {
        let Among { among } = &*among.read();
        let all = report.roles.outline.iter().copied();
        all.filter(|row| among.is_empty() || among.contains(&cluster.roles[row.role].name)).collect_vec()
    });
    view! {
        <Heading answer=show(|snapshot| Answer::new(prose(snapshot, headline(snapshot)), prose(snapshot, below(snapshot)))) />
        <UnknownParts parts=&[Part::Quota] />
        <RoleTree label="Roles" roles />
        <Queue />
    }
}

fn headline(Snapshot { cluster, report, .. }: &Snapshot) -> Text {
    let those = |test: fn(&Gauge) -> bool, one, many| {
        let roles = report.roles.outline.iter().map(|row| row.role);
        let roles = roles.filter(|&role| report.roles.gauges(cluster, role).iter().any(test)).collect_vec();
        let verb = agree(roles.len(), one, many);
        (!roles.is_empty()).then(|| text![Text::list(roles), verb])
    };
    let parts = [
        those(Gauge::is_at_limit, " is at its limit", " are at their limits"),
        those(Gauge::is_under_guarantee, " is under its guarantee", " are under their guarantees"),
    ];
    match Text::join(parts.into_iter().flatten(), "; ") {
        none if none.is_empty() && cluster.knows(Part::Quota) => {
            text!["No role", visible(cluster), " is at a limit or under a guarantee"]
        }
        none if none.is_empty() => text!["This source names ", plural(cluster.roles.len(), "role")],
        said => said,
    }
}

fn below(Snapshot { cluster, report, .. }: &Snapshot) -> Text {
    let next = report.roles.queue.iter().find_map(|queued| Some((queued.role, queued.taker?)));
    let next = next.filter(|_| !cluster.policy.random_order);
    let next = next.map(|(role, framework)| text!["Next in line is ", framework, " in ", role, ". "]);
    text![next.unwrap_or_default(), what_is_consumed(cluster)]
}
