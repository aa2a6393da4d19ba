//! Every framework role at once, or all of them against one agent.

use crate::components::bars::legend;
use crate::components::cluster_tables::{REACH_PAINTS, candidates_table, reach_table};
use crate::components::layout::{Tone, headed, notice, stack};
use crate::components::prose::{maybe, words};
use crate::ui::Ui;
use itertools::Itertools;
use leptos::prelude::*;
use model::cluster::{AgentId, RoleId};
use model::rollups::Reach;
use model::text;
use model::words::{Text, count, plural};

pub const NO_CONSTRAINTS: &str = "This master has no offer constraints: they came with Mesos 1.11.";

pub fn page(ui: &Ui, role: Option<RoleId>, agent: Option<AgentId>) -> AnyView {
    if let Some(agent) = agent {
        let title = text!["Who can be offered ", agent, ", and why not the rest"];
        return stack(vec![
            headed(ui, title, "Each framework is judged in each of its roles."),
            candidates_table(ui, agent, role).card(),
        ]);
    }
    let wanted = |one: &Reach| role.is_none_or(|role| ui.is_within(one.role, role));
    let all = ui.report.reach.iter().filter(|one| wanted(one)).collect_vec();
    let starved = all.iter().filter(|one| one.is_starved()).map(|one| one.framework).dedup().collect_vec();
    let asking = all.iter().filter(|one| one.asking).count();
    let title = match () {
        () if asking == 0 => "No framework is asking for offers".into(),
        () if starved.is_empty() && all.iter().any(|one| one.asking && one.surely_open() == 0) => {
            "No framework is known to go without offers, but for some it is uncertain".into()
        }
        () if starved.is_empty() => "Every framework that asks can be offered an agent".into(),
        () => text![Text::list(starved), " can be offered no agent"],
    };
    let scope = role.map(|role| text![" within ", role]).unwrap_or_default();
    let below = text![
        count(asking),
        " of ",
        plural(all.len(), "framework role"),
        scope,
        " ask for offers. Choose one to see every reason for every agent."
    ];
    stack(vec![
        headed(ui, title, below),
        maybe(
            (ui.policy.has_constraints == Some(false))
                .then(|| notice(Tone::Plain, "", words(NO_CONSTRAINTS), Vec::new())),
        ),
        reach_table(ui, "Frameworks and roles", "", wanted)
            .when_empty("No framework is subscribed here.")
            .card_with(Vec::new(), vec![legend(&REACH_PAINTS)]),
    ])
}
