use super::maintenance::maintenance_table;
use super::table::agents_table;
use crate::components::bars::FillLegend;
use crate::components::coverage::Needs;
use crate::components::flow::Present;
use crate::components::layout::{Answer, Heading};
use crate::components::links::{Chip, Chips, Link};
use crate::components::prose::Footnote;
use crate::components::table::DataTable;
use crate::data::{derive, show};
use crate::router::use_params;
use itertools::Itertools;
use leptos::prelude::*;
use logic::page_text::{PageText, link};
use model::cluster::{AgentId, Cluster, Part};
use model::order::Ordered;
use model::search::{Narrowing, state_term};
use model::snapshot::Snapshot;
use model::words::{count, plural};
use queries::links::filtered;
use queries::routing::params::{Among, Filter, OfFinding, Outage};
use queries::routing::{Destination, Page};
use std::collections::HashSet;

const FILTERS: &str = "Filter by words, or by rack:r1, zone:, region:, state:, role:, volume:, has:gpus, version:, \
                       capability: and no:rack. All terms must match. rack==r1 matches as a constraint does.";

#[component]
pub fn AgentsPage() -> impl IntoView {
    view! { <Needs parts=&[Part::Agents] otherwise="This source lists no agents"><AgentList /></Needs> }
}

#[component]
fn AgentList() -> impl IntoView {
    let (filter, among, of_finding) = (use_params::<Filter>(), use_params::<Among>(), use_params::<OfFinding>());
    let is_narrowed = move || !among.read().among.is_empty() || of_finding.read().finding.is_some();
    let is_filtered = move || !filter.read().q.trim().is_empty();
    let agents = derive(|_| Narrowing::default()).map(move |snapshot, narrowing| {
        let matching = narrowing.matching(snapshot, &filter.read().q).iter().collect();
        narrowed(snapshot, matching, &among.read(), &of_finding.read())
    });
    let states = show(|snapshot| states(&snapshot.cluster));
    let title = agents.show(move |snapshot, agents| {
        let all = plural(snapshot.cluster.agents.len(), "agent");
        if is_filtered() || is_narrowed() { format!("{} of {all} match", count(agents.len())) } else { all }
    });
    let outage = move || {
        let outage = Page::Plan.with(Outage { hosts: String::new(), matching: Some(filter.get().q) });
        (is_filtered() && !is_narrowed()).then(|| Destination::from(outage))
    };
    let chips = Memo::new(move |_| {
        let label = if among.read().among.is_empty() { "Those of one finding" } else { "Those counted" };
        let all = Destination::here(Among::default()).and(OfFinding::default());
        Vec::from_iter(is_narrowed().then(|| Chip::narrowing(label, all)))
    });
    let table = agents.map(move |snapshot, agents| agents_table(snapshot, agents.clone(), &filter.read().q));
    view! {
        <Heading answer=move || Answer::new(title.get(), states.get())>
            <Present value=outage let:to><Link class="button" to>"What if these go"</Link></Present>
        </Heading>
        <DataTable label="Agents" table filtered_by_page="Filter: host, id or rack:r1"
            controls=move || view! { <Chips chips /> }>
            <FillLegend />
            <Footnote text=PageText::from(FILTERS) />
        </DataTable>
        <DataTable label="Maintenance" prefix="windows-" table=derive(maintenance_table) only_with_rows=true />
    }
}

fn narrowed(snapshot: &Snapshot, mut agents: Vec<AgentId>, Among { among }: &Among, of: &OfFinding) -> Vec<AgentId> {
    let cluster = &snapshot.cluster;
    if !among.is_empty() {
        let names: HashSet<&str> = among.iter().map(String::as_str).collect();
        agents.retain(|&id| names.contains(cluster.hostname(id)) || names.contains(cluster.mesos_id(id)));
    }
    if let Some(key) = &of.finding {
        let finding = snapshot.report.findings.iter().find(|finding| finding.key == *key);
        agents.retain(|id| finding.is_some_and(|finding| finding.agents.binary_search(id).is_ok()));
    }
    agents
}

fn states(cluster: &Cluster) -> PageText {
    let by_state = cluster.agents.iter().map(|agent| agent.state).counts().into_iter().ordered();
    let by_state = by_state.map(|(state, agents)| {
        link(filtered(Page::Agents, state_term(state)), format!("{} {}", count(agents), state.label().to_lowercase()))
    });
    let planned = cluster.agents.iter().filter(|agent| agent.window.is_some()).count();
    let planned = (planned > 0).then(|| {
        link(filtered(Page::Agents, "state:maintenance"), format!("{} with maintenance planned", count(planned)))
    });
    let unreachable = cluster.master.unreachable_agents.filter(|&agents| agents > 0);
    let unreachable =
        unreachable.map(|agents| format!("{agents} more unreachable, which the master does not list").into());
    PageText::join(by_state.chain(planned).chain(unreachable), " · ")
}
