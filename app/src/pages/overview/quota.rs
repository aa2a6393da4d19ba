use crate::components::bars::{BarRow, BarRows, gauge_caption};
use crate::components::coverage::{UnknownParts, visible};
use crate::components::layout::Card;
use crate::components::links::Link;
use crate::components::prose::Empty;
use crate::data::derive;
use itertools::Itertools;
use leptos::prelude::*;
use logic::look::Bar;
use logic::page_text::{PageText, prose};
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
    let none = gauges.show(|Snapshot { cluster, .. }, gauges| {
        let has_none = gauges.is_empty() && cluster.knows(Part::Quota);
        PageText::from(has_none.then(|| format!("No role{} has a guarantee or a limit.", visible(cluster))))
    });
    let all = || view! { <Link class="action print:hidden" to=Destination::from(Page::Roles)>"All roles"</Link> };
    view! {
        <Card title="Quota" aside=all>
            <UnknownParts parts=&[Part::Quota] />
            <Empty text=none />
            <BarRows rows />
        </Card>
    }
}

/// One for each role that has quota.
fn most_pressing(Snapshot { cluster, report, .. }: &Snapshot) -> Vec<(RoleId, Gauge)> {
    let gauges = cluster.roles.indices().filter_map(|role| Some((role, *report.roles.gauges(cluster, role).first()?)));
    gauges.ordered_by_key(|(_, gauge)| (!gauge.is_at_limit(), !gauge.is_under_guarantee())).collect()
}
