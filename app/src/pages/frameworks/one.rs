use super::wording::{absent, say_registered, say_roles};
use crate::components::cluster_tables::{
    OffersTable, OperationsTable, WorkTable, held_as, offers_table, operations_table, reach_table,
};
use crate::components::coverage::{AssumedParts, Needs};
use crate::components::findings::FindingsAbout;
use crate::components::flow::When;
use crate::components::history::HistoryOf;
use crate::components::layout::{Answer, Card, Columns, Fact, Facts, Heading};
use crate::components::links::Link;
use crate::components::missing::{Missing, OrMissing};
use crate::components::offer_flow::{OfferFlow, own_pages};
use crate::components::table::DataTable;
use crate::components::tasks::RecentFailures;
use crate::components::usage::Usage;
use crate::data::{Derived, derive, show};
use leptos::prelude::*;
use logic::page_text;
use logic::page_text::{PageSpan, PageText, badge, prose};
use logic::table::{Cell, Table};
use model::cluster::{Author, Framework, FrameworkId, FrameworkState, Holding, Part, Subscription};
use model::constraints::readable;
use model::search::{find_framework, framework_key};
use model::snapshot::Snapshot;
use model::tasks::UsagePlace;
use model::text;
use model::words::{Span, Text, Thing, count, duration, plural};
use queries::routing::params::{Allocations, Findings, Tasks};
use queries::routing::{Destination, Page};

#[component]
pub fn FrameworkPage(name: String) -> impl IntoView {
    let lookup = derive(move |Snapshot { cluster, .. }| {
        let to = |name| Page::Framework(name).into();
        find_framework(cluster, &name).map_err(|error| Missing::new(cluster, error, Page::Frameworks, to))
    });
    view! {
        <Needs parts=&[Part::Frameworks] otherwise="This source lists no frameworks">
            <OrMissing lookup let:framework><FrameworkDetails framework /></OrMissing>
        </Needs>
    }
}

#[component]
fn FrameworkDetails(framework: Derived<FrameworkId>) -> impl IntoView {
    let key = framework.show(|snapshot, id| framework_key(&snapshot.cluster, **id).to_owned());
    let place = move || Allocations { framework: Some(key.get()), ..Allocations::default() };
    let reach = framework.map(|snapshot, id| reach_table(snapshot, &|reach| reach.framework == **id));
    let offers = framework.map(|snapshot, id| offers_table(snapshot, |holder, _| holder == **id).build());
    let operations =
        framework.map(|snapshot, id| operations_table(snapshot, &|one| one.author == Author::Framework(**id)));
    view! {
        <Heading answer=framework.show(|snapshot, id| answer(snapshot, **id))>
            <Link class="button" to=move || Destination::from(Page::Allocations.with(place()))>"Its allocations"</Link>
        </Heading>
        <FindingsAbout owner=move || Findings { framework: Some(key.get()), ..Findings::default() } />
        <When holds=show(|snapshot| snapshot.cluster.knows(Part::Agents) && snapshot.cluster.knows(Part::Subscriptions))>
            <AssumedParts />
            <DataTable label="What it can be offered" prefix="roles-" table=reach only_with_rows=true />
        </When>
        <When holds=framework.show(|snapshot, id| snapshot.cluster.frameworks[**id].state != FrameworkState::Completed)>
            <OfferFlow framework />
        </When>
        <Columns>
            <Card title="About"><Facts facts=framework.show(|snapshot, id| about(snapshot, &snapshot.cluster.frameworks[**id])) /></Card>
            <DataTable label="Allocated" prefix="held-" table=framework.map(|snapshot, id| holdings(snapshot, **id)) />
        </Columns>
        <RecentFailures owner=move || Tasks { framework: Some(key.get()), ..Tasks::default() } />
        <Usage place=move || UsagePlace { framework: Some(key.get()), ..UsagePlace::default() } />
        <WorkTable place />
        <OffersTable table=offers only_with_rows=true />
        <OperationsTable table=operations />
        <HistoryOf thing=framework.show(|snapshot, id| Thing::framework(&snapshot.cluster, **id)) />
    }
}

fn answer(snapshot: &Snapshot, id: FrameworkId) -> Answer {
    let (cluster, flow) = (&snapshot.cluster, &snapshot.report.flow);
    let one = &cluster.frameworks[id];
    let tasks = one.tasks.map(|tasks| format!(" runs {} and", plural(tasks, "task"))).unwrap_or_default();
    let title = match one.state {
        _ if one.is_forgotten => format!("The master no longer lists {}", one.label),
        FrameworkState::Completed => format!("{} has been removed", one.label),
        _ if one.allocated().is_empty() => format!("{}{tasks} has nothing allocated", one.label),
        _ => format!("{}{tasks} holds {}", one.label, cluster.say_each(one.allocated().iter().take(2))),
    };
    let state = match one.state {
        FrameworkState::Recovered => {
            " The master rebuilt it from what agents run after a failover. Its scheduler has not subscribed since."
        }
        FrameworkState::Disconnected => {
            " Its scheduler is disconnected. It keeps what it holds until its failover timeout ends."
        }
        _ => "",
    };
    let below = match one.may_return {
        true => {
            "The new leader learns of it when it subscribes, or when an agent with one of its tasks is back.".into()
        }
        false => page_text![badge(one.state, one.state.label()), state],
    };
    match flow.hold_of(id) {
        Some(hold) => Answer::new(
            flow.say_hold(cluster, hold, snapshot.read_at).plain(cluster),
            page_text![below, " ", title, "."],
        ),
        None => Answer::new(title, below),
    }
}

fn holdings(snapshot: &Snapshot, id: FrameworkId) -> Table {
    let key = |snapshot: &Snapshot, holding: &Holding| held_as(holding.role).plain(&snapshot.cluster);
    Table::of(snapshot, snapshot.cluster.frameworks[id].holdings.clone(), key)
        .text("role", "Role", 10, |snapshot, holding| Cell::prose(snapshot, held_as(holding.role)))
        .amounts(&snapshot.resource_names(), |_, holding, name| Some(holding.amounts.get(name)))
        .when_empty("Nothing.")
        .build()
}

fn about(snapshot: &Snapshot, one: &Framework) -> Vec<Fact> {
    let cluster = &snapshot.cluster;
    let optional = |text: Option<&str>| PageText::from(text).or_muted(absent(cluster, one));
    let by_role = |part: Part, say: &dyn Fn(&Subscription) -> Option<Text>| {
        let parts =
            one.subscriptions.iter().filter_map(|in_role| Some(text!["in ", in_role.role, ": ", say(in_role)?]));
        let is_known = cluster.knows(part) && one.state != FrameworkState::Recovered;
        prose(snapshot, Text::join(parts, "; ")).or_muted(if is_known { absent(cluster, one) } else { "unknown" })
    };
    let constraints = by_role(Part::Subscriptions, &|subscription| match &subscription.constraints {
        None => Some("some that offerscope cannot evaluate".into()),
        Some(groups) => (!groups.is_empty()).then(|| readable(groups)),
    });
    let minimum =
        by_role(Part::OfferFilters, &|subscription| Some(cluster.say_minimum(subscription.minimum.as_ref()?).into()));
    let mut facts = vec![
        ("Roles", prose(snapshot, say_roles(cluster, one))),
        ("Constraints", constraints),
        ("Own minimum offer", minimum),
        ("Capabilities", optional(Some(&one.capabilities.join(", ")))),
        ("Principal", optional(one.principal.as_deref())),
        ("User", optional(one.user.as_deref())),
        ("Scheduler's host", optional(one.hostname.as_deref())),
        ("Failover timeout", PageText::from(one.failover_timeout_ms.map(duration)).or_muted("unknown")),
        ("Registered", prose(snapshot, say_registered(one))),
    ];
    facts.extend(one.web_ui.as_ref().and_then(|address| own_pages(one, address)).map(|link| ("Its web UI", link)));
    facts.extend(one.removed.map(|time| ("Removed", prose(snapshot, Span::Time(time)))));
    facts
        .extend(one.inverse_offers.filter(|&offers| offers > 0).map(|offers| ("Inverse offers", count(offers).into())));
    facts.push(("Id", PageSpan::Id(one.id.clone()).into()));
    facts
}
