use crate::components::table::DataTable;
use crate::data::Derived;
use leptos::prelude::*;
use logic::page_text;
use logic::page_text::link;
use logic::table::{Cell, Table};
use model::cluster::{AgentId, RoleId};
use model::explain::{Candidate, candidates};
use model::search::agent_key;
use model::snapshot::Snapshot;
use queries::links;
use queries::routing::params::Compared;

#[component]
pub fn CandidatesTable(table: Derived<Table>) -> impl IntoView {
    view! { <DataTable label="Who can be offered this agent" prefix="who-" table /> }
}

/// Who can be offered one agent, and why not the rest.
pub fn candidates_table(snapshot: &Snapshot, agent: AgentId, role: Option<RoleId>) -> Table {
    let mut rows = candidates(&snapshot.cluster, agent);
    rows.retain(|one| role.is_none_or(|role| snapshot.cluster.is_within(one.role, role)));
    let key = |Snapshot { cluster, .. }: &Snapshot, one: &Candidate| {
        format!("{} {}", cluster.frameworks[one.framework].id, cluster.roles[one.role].name)
    };
    Table::of(snapshot, rows, key)
        .name("framework", "Framework", 10, |snapshot, one| Cell::prose(snapshot, one.framework))
        .name("role", "Role", 9, |snapshot, one| Cell::prose(snapshot, one.role))
        .name("verdict", "Verdict", 7, |_, one| Cell::verdict(one.verdict))
        .text("why", "Why", 40, move |snapshot, one| {
            let cluster = &snapshot.cluster;
            let compared = Compared { agent: Some(agent_key(cluster, agent).to_owned()) };
            let comparison = links::exclusions(cluster, one.framework, one.role).with(compared);
            let why = snapshot.report.flow.standing(one.framework, one.role).qualify(
                one.verdict,
                one.why(cluster, agent),
                cluster.roles[one.role].filters,
            );
            Cell::prose(snapshot, why).followed_by(page_text![". ", link(comparison, "Compare")])
        })
        .when_empty("No framework is subscribed here.")
        .build()
}
