//! The agents that the route picks. Every count on the page links to its own.

use super::subject::Subject;
use logic::page_text::{PageText, link, muted};
use model::cluster::AgentSet;
use model::explain::too_little;
use model::explain::{allocator_lists, constraint_table, funnel, groups};
use model::gates::Analysis;
use model::search::find_agent;
use model::words::count;
use queries::routing::params::Selected;
use queries::routing::{AgentSelection, ConstraintRef, Destination, Faring};

pub struct Selection {
    pub title: String,
    pub agents: AgentSet,
}

/// `None` is all agents.
pub fn select(show: Option<AgentSelection>) -> Destination {
    Destination::here(Selected { show })
}

pub fn counted(agents: &AgentSet, selection: AgentSelection) -> PageText {
    if agents.is_empty() { muted("0") } else { link(select(Some(selection)), count(agents.count())) }
}

/// `None` if what it names has gone.
pub fn resolve(cluster: &Analysis, subject: &Subject, selection: &AgentSelection) -> Option<Selection> {
    let shown = &subject.shown;
    let (title, agents) = match selection {
        AgentSelection::Gained => ("Gained by the edits".to_owned(), subject.gained()),
        AgentSelection::Lost => ("Lost by the edits".to_owned(), subject.lost()),
        AgentSelection::Verdict(verdict) => (verdict.label().to_owned(), shown.with_verdict(*verdict)),
        AgentSelection::TooLittle => ("Too little for a task".to_owned(), too_little(shown)),
        AgentSelection::DroppedAt(step) => {
            let stage = funnel(shown).into_iter().find(|stage| stage.step == *step)?;
            (format!("Dropped at: {}", step.title()), stage.dropped)
        }
        AgentSelection::Failing(step) => (format!("Failing: {}", step.title()), shown.failing(*step)),
        AgentSelection::Listed(wanted) => allocator_lists(shown).into_iter().find(|(name, _)| name == wanted)?,
        AgentSelection::Like(name) => {
            let agent = find_agent(cluster, name).ok()?;
            let all = groups(shown, &AgentSet::all(cluster.everyone()));
            let group = all.iter().find(|group| group.agents.contains(&agent))?;
            let alike = AgentSet::matching(cluster.everyone(), |one| group.agents.binary_search(&one).is_ok());
            (format!("Like {}", cluster.short_hostname(agent)), alike)
        }
        AgentSelection::Constraint(outcome, ConstraintRef { group, text }) => {
            let rows = constraint_table(shown, || 0.0).into_iter().nth(*group)?;
            let row = rows.into_iter().find(|row| row.constraint.to_string() == *text)?;
            let (lead, agents) = match outcome {
                Faring::Pass => ("Passing", row.passing),
                Faring::Fail => ("Failing", row.failing),
                Faring::FailAlone => ("Failing only", row.failing_alone),
            };
            (format!("{lead} {}", row.constraint), agents)
        }
    };
    Some(Selection { title, agents })
}
