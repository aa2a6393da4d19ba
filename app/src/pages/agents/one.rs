use super::maintenance::state_badges;
use crate::components::cluster_tables::{
    CandidatesTable, CapacityTable, OffersTable, OperationsTable, WorkTable, candidates_table, ledger_table,
    offers_table, operations_table,
};
use crate::components::coverage::{AssumedParts, Needs};
use crate::components::findings::FindingsAbout;
use crate::components::flow::When;
use crate::components::history::HistoryOf;
use crate::components::layout::{Answer, Card, Columns, Fact, Facts, Heading};
use crate::components::links::Link;
use crate::components::missing::{Missing, OrMissing};
use crate::components::table::DataTable;
use crate::components::tasks::RecentFailures;
use crate::components::usage::Usage;
use crate::data::{Derived, derive, show};
use leptos::prelude::*;
use logic::look::Tone;
use logic::page_text;
use logic::page_text::{PageSpan, PageText, badge, link, muted, prose};
use model::cluster::{AgentId, Cluster, Drain, Part, Selector, Sym};
use model::rollups::{Capacity, ledger_of};
use model::search::{GroupTerms, agent_key, find_agent};
use model::snapshot::Snapshot;
use model::tasks::UsagePlace;
use model::text;
use model::words::{Span, Text, Thing, duration, plural};
use queries::links::filtered;
use queries::routing::params::{Additions, Allocations, Findings, Outage, Tasks};
use queries::routing::{Destination, Page};

#[component]
pub fn AgentPage(name: String) -> impl IntoView {
    let lookup = derive(move |Snapshot { cluster, .. }| {
        find_agent(cluster, &name)
            .map_err(|error| Missing::new(cluster, error, Page::Agents, |name| Page::Agent(name).into()))
    });
    view! {
        <Needs parts=&[Part::Agents] otherwise="This source lists no agents">
            <OrMissing lookup let:agent><AgentDetails agent /></OrMissing>
        </Needs>
    }
}

#[component]
fn AgentDetails(agent: Derived<AgentId>) -> impl IntoView {
    let key = agent.show(|snapshot, id| agent_key(&snapshot.cluster, **id).to_owned());
    let outage = move || Destination::from(Page::Plan.with(Outage { hosts: key.get(), matching: None }));
    let reservations =
        agent.map(|snapshot, id| ledger_table(snapshot, ledger_of(&snapshot.cluster, **id).collect(), None));
    view! {
        <Heading answer=agent.show(|snapshot, id| answer(snapshot, **id))>
            <Link class="button" to=outage>"What if it goes"</Link>
            <Link class="button" to=move || Destination::from(Page::Plan.with(Additions { add: "1".to_owned(), like: key.get() }))>
                "Add more like it"
            </Link>
        </Heading>
        <FindingsAbout owner=move || Findings { agent: Some(key.get()), ..Findings::default() } />
        <Columns>
            <CapacityTable capacity=agent.map(|snapshot, id| Capacity::of(&snapshot.cluster, [**id].into_iter())) />
            <Card title="About"><Facts facts=agent.show(|snapshot, id| about(snapshot, **id)) /></Card>
        </Columns>
        <RecentFailures owner=move || Tasks { agent: Some(key.get()), ..Tasks::default() } />
        <Usage place=move || UsagePlace { agent: Some(key.get()), ..UsagePlace::default() } />
        <When holds=show(|snapshot| snapshot.cluster.knows(Part::Subscriptions))>
            <AssumedParts />
            <CandidatesTable table=agent.map(|snapshot, id| candidates_table(snapshot, **id, None)) />
        </When>
        <WorkTable place=move || Allocations { agent: Some(key.get()), ..Allocations::default() } />
        <DataTable label="Reservations" prefix="reservations-" table=reservations only_with_rows=true />
        <OffersTable table=agent.map(|snapshot, id| offers_table(snapshot, |_, offer| offer.agent == **id).build())
            only_with_rows=true />
        <OperationsTable table=agent.map(|snapshot, id| operations_table(snapshot, &|one| one.agent == Some(**id))) />
        <HistoryOf thing=agent.show(|snapshot, id| Thing::agent(&snapshot.cluster, **id)) />
    }
}

fn answer(snapshot: &Snapshot, id: AgentId) -> Answer {
    let cluster = &snapshot.cluster;
    let tasks = cluster.agents[id].tasks.map(|tasks| format!("It runs {}. ", plural(tasks, "task")));
    let stranded = snapshot.report.stranded.iter().flat_map(|stranded| stranded.on(id));
    let stranded: String = stranded
        .map(|(cause, amounts)| format!("Stranded: {} ({}). ", cluster.say_all(amounts), cause.label().to_lowercase()))
        .collect();
    Answer::new(cluster.hostname(id), page_text![state_badges(snapshot, id), " ", tasks, stranded])
}

fn about(snapshot: &Snapshot, id: AgentId) -> Vec<Fact> {
    let (cluster, agent) = (&snapshot.cluster, &snapshot.cluster.agents[id]);
    let known = |text: Option<Sym>| text.map_or_else(|| muted("unknown"), |text| cluster.texts[text].into());
    let members = snapshot.resource_names().into_iter().filter_map(|name| {
        let members = cluster.members_text(agent.total, name).filter(|text| !text.is_empty())?;
        Some(format!("{} {members}", cluster.noun_of(name)))
    });
    let maintenance = match agent.window.and_then(|window| cluster.windows.get(window as usize)) {
        Some(window) => prose(snapshot, window.say()),
        None => muted(if cluster.knows(Part::Maintenance) { "none planned" } else { "unknown" }),
    };
    let capabilities = cluster.capabilities_of(id).map(|all| PageText::join(all, ", ").or_muted("none"));
    let mut facts = vec![
        ("Attributes", attributes(cluster, id)),
        ("Fault domain", fault_domain(cluster, id)),
        ("Maintenance", maintenance),
    ];
    facts.extend(agent.drain.as_ref().map(|drain| ("Drain", prose(snapshot, say_drain(drain)))));
    facts.extend([
        ("Ranges and sets", PageText::join(members, ", ").or_muted("none")),
        ("Capabilities", capabilities.unwrap_or_else(|| muted("unknown"))),
        ("Address", known(agent.address)),
        ("Version", known(agent.version)),
        ("Registered", agent.registered.map_or_else(|| muted("unknown"), |time| prose(snapshot, Span::Time(time)))),
        ("Id", PageSpan::Id(cluster.mesos_id(id).to_owned()).into()),
    ]);
    facts
}

/// Leads to the agents on which the selector reads the same value.
fn link_to_alike(cluster: &Cluster, selector: Selector, value: &str, label: String) -> PageText {
    link(filtered(Page::Agents, GroupTerms::new(cluster, selector).term(Some(value))), label)
}

fn attributes(cluster: &Cluster, id: AgentId) -> PageText {
    let mut named = Vec::new();
    let attributes = cluster.noted_attributes(id).map(|(one, oddity)| {
        let (name, value) = (&cluster.texts[one.name], &cluster.texts[one.value.text]);
        let (said, is_first) = (format!("{name}:{value}"), !named.contains(&name));
        named.push(name);
        // Only the first of a name is ever read, so a later one puts the agent in no group.
        let said = if is_first {
            link_to_alike(cluster, Selector::Attribute(name.to_owned()), value, said)
        } else {
            said.into()
        };
        page_text![said, oddity.map(|oddity| page_text![" ", badge(Tone::Warn, oddity)])]
    });
    PageText::join(attributes, ", ").or_muted("none")
}

fn fault_domain(cluster: &Cluster, id: AgentId) -> PageText {
    let agent = &cluster.agents[id];
    let parts =
        [(Selector::Zone, agent.zone), (Selector::Region, agent.region)].into_iter().filter_map(|(selector, value)| {
            let value = &cluster.texts[value?];
            let label = format!("{} {value}", selector.noun());
            Some(link_to_alike(cluster, selector, value, label))
        });
    PageText::join(parts.chain(cluster.is_remote(id).then(|| "remote from the master".into())), ", ").or_muted("none")
}

fn say_drain(drain: &Drain) -> Text {
    text![
        drain.started.map(|start| text!["Started ", Span::Time(start), ". "]).unwrap_or_default(),
        drain
            .grace_ms
            .map_or("It has no deadline.".to_owned(), |grace| format!("Tasks get at most {}.", duration(grace))),
        if drain.mark_gone { " The agent is then marked gone." } else { "" },
    ]
}
