use crate::components::bars::{BarRow, BarRows, gauge_caption};
use crate::components::coverage::visible;
use crate::components::flow::When;
use crate::components::layout::Card;
use crate::components::links::Link;
use crate::data::derive;
use itertools::Itertools;
use leptos::prelude::*;
use logic::look::Bar;
use logic::page_text::prose;
use model::cluster::{Part, RoleId};
use model::order::Ordered;
use model::rollups::Gauge;
use model::snapshot::Snapshot;
use queries::routing::{Destination, Page};

const MOST_QUOTAS: usize = 6;

#[component]
pub fn Quota() -> impl IntoView {
    let gauges = derive(most_pressing);
    let rows = gauges.show(|snapshot, gauges| {
        let rows = gauges.iter().take(MOST_QUOTAS).map(|(role, gauge)| BarRow {
            key: snapshot.cluster.roles[*role].name.clone(),
            name: prose(snapshot, *role),
            bar: Bar::of_gauge(gauge, 0),
            figures: gauge_caption(&snapshot.cluster, gauge),
        });
        rows.collect_vec()
    });
    let all = || view! { <Link class="action print:hidden" to=Destination::from(Page::Roles)>"All roles"</Link> };
    view! {
            <When holds=move || !rows.read().is_empty()><Card title="Quota" aside=all><BarRows rows /></Card></When>
    }
}

/// Stands in for the card where it would be empty.
pub fn without_quota(snapshot: &Snapshot) -> Option<String> {
    most_pressing(snapshot).is_empty().then(|| match snapshot.cluster.coverage.why_missing(Part::Quota) {
        Some(why) => format!("Quota is unknown: {why}."),
        None => format!("No role{} has a guarantee or a limit.", visible(&snapshot.cluster)),
    })
}

/// One for each role that has quota.
fn most_pressing(Snapshot { cluster, report, .. }: &Snapshot) -> Vec<(RoleId, Gauge)> {
    let gauges = cluster.roles.indices().filter_map(|role| Some((role, *report.roles.gauges(cluster, role).first()?)));
    gauges.ordered_by_key(|(_, gauge)| (!gauge.is_at_limit(), !gauge.is_under_guarantee())).collect()
}
