use crate::components::prose::{link, prose, row, words};
use crate::components::table::{Cell, Table};
use crate::ui::Ui;
use model::cluster::{AgentId, RoleId};
use model::explain::{Candidate, candidates};
use model::search::agent_key;

/// Who can be offered one agent, and why not the rest.
pub fn candidates_table(ui: &Ui, agent: AgentId, role: Option<RoleId>) -> Table<Candidate> {
    let rows = ui.loaded.remember("candidates", &format!("{agent:?} {role:?}"), || {
        let mut all = candidates(ui, agent);
        all.retain(|one| role.is_none_or(|role| ui.is_within(one.role, role)));
        all
    });
    Table::new(ui, "Who can be offered this agent", "who-", rows)
        .name("Framework", 10, |ui, one| Cell::prose(ui, one.framework))
        .name("Role", 9, |ui, one| Cell::prose(ui, one.role))
        .name("Verdict", 7, |_, one| Cell::verdict(one.verdict))
        .text("Why", 40, move |ui, one| {
            let why = one.why(ui, agent);
            let to = ui.to_exclusions(one.framework, one.role).with("agent", agent_key(ui, agent));
            Cell::plain(why.plain(ui)).drawn(|ui| row(vec![prose(ui, why), words(". "), link(ui, to, "Compare")]))
        })
        .when_empty("No framework is subscribed here.")
}
