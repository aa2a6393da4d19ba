pub mod list;
pub mod one;

use crate::components::badges::{agent_tone, badge};
use crate::components::layout::Tone;
use crate::components::prose::{maybe, row, words};
use crate::ui::Ui;
use leptos::prelude::*;
use model::cluster::AgentId;
use model::words::when;

/// A drain is a state. Maintenance is only a plan, and stands beside it.
fn state_badges(ui: &Ui, agent: AgentId) -> AnyView {
    let state = ui.agents[agent].state;
    row(vec![
        badge(agent_tone(state), state.label()),
        words(" "),
        maybe(maintenance(ui, agent).map(|said| badge(Tone::Info, said))),
    ])
}

fn maintenance(ui: &Ui, agent: AgentId) -> Option<String> {
    let window = ui.windows.get(ui.agents[agent].window? as usize)?;
    Some(match window.start {
        Some(start) if ui.now.is_some_and(|now| start <= now) => format!("Maintenance due {}", when(start, ui.now)),
        Some(start) => format!("Maintenance {}", when(start, ui.now)),
        None => "Maintenance planned".to_owned(),
    })
}
