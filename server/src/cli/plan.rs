use super::args::Report;
use super::terminal::{BAD, BOLD, Cell, DIM, GOOD, Screen, WARN, styled};
use model::cluster::{CPUS, MEM};
use model::words::{count, figure, plural};
use queries::commands::plan::{Change, Effect, Losses, Plan, PlanAnswer, Roll, Side};
use std::io;

pub fn run(args: &Report<Plan>) -> anyhow::Result<()> {
    args.show(&args.load()?, |answer| {
        let mut screen = Screen::new();
        match &answer {
            PlanAnswer::Change(plan) => change(&mut screen, plan),
            PlanAnswer::Roll(plan) => roll(&mut screen, plan),
            PlanAnswer::LoseAny(plan) => lose_any(&mut screen, plan),
        }?;
        screen.finish()
    })
}

fn section(screen: &mut Screen, title: &str, lines: impl Iterator<Item = Cell>) -> io::Result<()> {
    let mut lines = lines.peekable();
    if lines.peek().is_some() {
        screen.heading([title])?;
    }
    lines.try_for_each(|line| screen.line(line))
}

fn change(screen: &mut Screen, plan: &Change) -> io::Result<()> {
    screen.line(styled(BOLD, &plan.answer))?;
    plan.detail.iter().try_for_each(|detail| screen.line(format!("{detail}.")))?;
    plan.quota_change.iter().try_for_each(|change| screen.line(change))?;
    screen.heading(["FRAMEWORK", "ROLE", "USEFUL AGENTS", "CPU IN REACH", "MEMORY IN REACH"])?;
    plan.effects.iter().try_for_each(|effect| screen.row(effect_row(effect)))?;
    section(screen, "FINDINGS", plan.findings.iter().map(|one| Cell::from(&one.message)))?;
    section(screen, "WARNINGS", plan.warnings.iter().map(|warning| styled(WARN, warning)))?;
    section(screen, "REQUESTS, WHICH OFFERSCOPE NEVER SENDS", plan.requests.iter().map(Cell::from))
}

fn effect_row(effect: &Effect) -> [Cell; 5] {
    let style = if effect.loses { BAD } else { GOOD };
    let both = |say: fn(Side) -> String| match (say(effect.before), say(effect.after)) {
        (before, after) if before == after => styled(DIM, before),
        (before, after) => styled(style, format!("{before} -> {after}")),
    };
    [
        (&effect.label).into(),
        (&effect.role).into(),
        both(|side| count(side.agents)),
        both(|side| figure(CPUS, side.cpus.0)),
        both(|side| figure(MEM, side.mem.0)),
    ]
}

fn roll(screen: &mut Screen, plan: &Roll) -> io::Result<()> {
    screen.line(styled(BOLD, &plan.answer))?;
    plan.warnings.iter().try_for_each(|warning| screen.line(styled(WARN, warning)))?;
    section(screen, "BLOCKED", plan.blocked.iter().map(|one| format!("{}: {}", one.agent, one.message).into()))?;
    for (batch, number) in plan.batches.iter().zip(1..) {
        let tasks = plural(batch.tasks, "task").to_uppercase();
        screen.heading([&format!("BATCH {number}, WITH {tasks}: {}", batch.agents.join(", "))])?;
        batch.drain.iter().try_for_each(|request| screen.line(request))?;
        section(screen, "ONCE THEY ARE READY AGAIN", batch.reactivate.iter().map(Cell::from))?;
    }
    Ok(())
}

fn lose_any(screen: &mut Screen, plan: &Losses) -> io::Result<()> {
    screen.line(styled(BOLD, &plan.answer))?;
    screen.heading([&plan.by.to_uppercase(), "AGENTS", "TASKS", "IF IT GOES"])?;
    for one in &plan.groups {
        screen.row([&one.name, &count(one.agents), &count(one.tasks), &one.message].map(Cell::from))?;
    }
    section(screen, "WARNINGS", plan.warnings.iter().map(|warning| styled(WARN, warning)))
}
