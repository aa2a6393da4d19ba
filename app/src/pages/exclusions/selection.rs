//! The agents that the route's `show` picks. Every count on the page links to its own.

use super::Subject;
use crate::components::prose::{link, muted};
use crate::ui::Ui;
use leptos::prelude::*;
use model::cluster::AgentSet;
use model::explain::{allocator_lists, funnel, groups};
use model::gates::Verdict;
use model::search::find_agent;
use model::words::count;

pub const VERDICTS: [Verdict; 4] = [Verdict::Offerable, Verdict::OnOffer, Verdict::Uncertain, Verdict::Withheld];

/// With a phrase for them. `None` is all agents.
pub fn selection(ui: &Ui, subject: &Subject) -> Option<(String, AgentSet)> {
    let (shown, show) = (&subject.shown, ui.route.get("show")?);
    let (what, which) = show.split_once(':').unwrap_or((show, ""));
    let stage = || funnel(shown).into_iter().find(|stage| stage.step.word() == which);
    Some(match what {
        "gained" => ("Gained by the edits".to_owned(), subject.gained()),
        "lost" => ("Lost by the edits".to_owned(), subject.lost()),
        "verdict" => (which.to_owned(), shown.with_verdict(VERDICTS.into_iter().find(|one| one.label() == which)?)),
        "dropped" => stage().map(|stage| (format!("Dropped at: {}", stage.step.title()), stage.dropped))?,
        "fails" => stage().map(|stage| (format!("Failing: {}", stage.step.title()), shown.failing(stage.step)))?,
        "list" => allocator_lists(shown).into_iter().find(|list| list.0 == which)?,
        "like" => {
            let (agent, mut alike) = (find_agent(ui, which).ok()?, AgentSet::none(ui.everyone()));
            let all = ui.loaded.remember("all groups", &subject.key, || groups(shown, &AgentSet::all(ui.everyone())));
            all.iter().find(|group| group.agents.contains(&agent))?.agents.iter().for_each(|&one| alike.insert(one));
            (format!("Like {}", ui.short_hostname(agent)), alike)
        }
        _ => {
            let table = super::constraints::rows(ui, subject);
            let row = table.iter().flatten().nth(which.parse().ok()?)?;
            let (lead, agents) = match what {
                "pass" => ("Passing", &row.passing),
                "fail" => ("Failing", &row.failing),
                "alone" => ("Failing only", &row.failing_alone),
                _ => return None,
            };
            (format!("{lead} {}", row.constraint), agents.clone())
        }
    })
}

pub fn counted(ui: &Ui, agents: &AgentSet, show: String) -> AnyView {
    if agents.is_empty() { muted("0") } else { link(ui, ui.here().with("show", show), count(agents.count())) }
}
