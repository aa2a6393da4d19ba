use super::queue::Queue;
use super::tree::RoleTree;
use crate::components::cluster_pictures::{ReservationsPicture, RolesPicture};
use crate::components::coverage::{UnknownParts, visible};
use crate::components::layout::{Answer, Heading};
use crate::components::links::Link;
use crate::data::{derive, show};
use crate::router::use_params;
use itertools::Itertools;
use leptos::prelude::*;
use logic::page_text::prose;
use model::cluster::Part;
use model::headlines::{reservations_in_trouble, roles_in_need};
use model::rollups::ledger;
use model::snapshot::Snapshot;
use model::text;
use model::words::{Text, plural};
use queries::routing::params::Among;
use queries::routing::{Destination, Page};

#[component]
pub fn RolesPage() -> impl IntoView {
    let among = use_params::<Among>();
    let roles = derive(move |Snapshot { cluster, report, .. }| {
        let Among { among } = &*among.read();
        let all = report.roles.outline.iter().copied();
        all.filter(|row| among.is_empty() || among.contains(&cluster.roles[row.role].name)).collect_vec()
    });
    let entries = derive(|snapshot| ledger(&snapshot.cluster));
    let all_reservations =
        || view! { <Link class="action" to=Destination::from(Page::Reservations)>"All reservations"</Link> };
    view! { <Heading answer=show(|snapshot| Answer::new(prose(snapshot, headline(snapshot)), prose(snapshot, below(snapshot)))) />
        <UnknownParts parts=&[Part::Quota] />
        <RolesPicture />
        <ReservationsPicture entries controls=all_reservations />
        <RoleTree label="Roles" roles />
        <Queue />
    }
}

fn headline(snapshot: &Snapshot) -> Text {
    match (roles_in_need(snapshot), &snapshot.cluster) {
        (Some(said), _) => said,
        (None, cluster) if cluster.knows(Part::Quota) => {
            text!["No role", visible(cluster), " is at a limit or under a guarantee"]
        }
        (None, cluster) => text!["This source names ", plural(cluster.roles.len(), "role")],
    }
}

fn below(snapshot: &Snapshot) -> Text {
    let Snapshot { cluster, report, .. } = snapshot;
    let next = report.roles.queue.iter().find_map(|queued| Some((queued.role, queued.taker?)));
    let next = next.filter(|_| !cluster.policy.random_order);
    let next = next.map(|(role, framework)| text!["Next in line is ", framework, " in ", role, "."]);
    Text::sentences([reservations_in_trouble(snapshot), next.unwrap_or_default()])
}
