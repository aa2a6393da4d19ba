pub mod list;
pub mod maintenance;
pub mod one;

use crate::components::badges::{agent_tone, badge};
use crate::components::layout::Tone;
use crate::components::prose::{maybe, row, words};
use crate::ui::Ui;
use leptos::prelude::*;
use maintenance::maintenance;
use model::cluster::AgentId;

/// A drain is a state. Maintenance is only a plan, and stands beside it.
fn state_badges(ui: &Ui, agent: AgentId) -> AnyView {
    let state = ui.agents[agent].state;
    row(vec![
        badge(agent_tone(state), state.label()),
        words(" "),
        maybe(maintenance(ui, agent).map(|said| badge(Tone::Info, said))),
    ])
}
