//! `explain --service`, for people.

use super::terminal::{BAD, BOLD, DIM, GOOD, Screen, WARN, note, styled};
use itertools::Itertools;
use model::explain::Placing;
use model::services::ServiceExplanation;
use model::words::count;

/// The most promising come first.
pub const MOST_AGENTS: usize = 100;

pub fn print(explanation: &ServiceExplanation) -> anyhow::Result<()> {
    let (mut screen, (agents, all_agents)) = (Screen::new(), &explanation.agents);
    screen.line(styled(BOLD, explanation.title.to_string()))?;
    screen.line(explanation.detail.to_string())?;
    for fix in &explanation.fixes {
        screen.line("")?;
        screen.line(styled(GOOD, fix.message.to_string()))?;
        fix.edit.iter().try_for_each(|edit| screen.line(format!("  {edit}")))?;
    }
    screen.heading(["BY", "STAGE", "DROPS", "LEAVES"])?;
    for stage in &explanation.stages {
        screen.row([
            stage.half.title().into(),
            format!("{} {}", stage.title, stage.detail).into(),
            count(stage.dropped).into(),
            count(stage.left).into(),
        ])?;
    }
    screen.heading(["AGENT", "VERDICT", "WHY"])?;
    for agent in agents {
        let style = match agent.verdict {
            Placing::Placeable => GOOD,
            Placing::Uncertain => WARN,
            Placing::Refused | Placing::Withheld => BAD,
        };
        let why = agent.reasons.iter().map(|(.., message)| message).chain(&agent.disagreement).dedup().join("; ");
        screen.row([(&agent.agent.name).into(), styled(style, agent.verdict.name()), why.into()])?;
    }
    if agents.len() < *all_agents {
        screen.line(styled(DIM, format!("--json has the other {}.", count(all_agents - agents.len()))))?;
    }
    screen.finish()?;
    explanation.notes.iter().for_each(|one| note(one));
    Ok(())
}
