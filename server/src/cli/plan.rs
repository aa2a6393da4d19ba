use super::args::Plan;
use super::terminal::{BAD, BOLD, Cell, DIM, GOOD, Screen, WARN, note, print_json, styled, with_progress};
use anyhow::Context;
use model::cluster::{CPUS, MEM};
use model::words::{count, figure, plural};
use queries::commands::Command;
use queries::commands::plan::{Batch, Change, Effect, Losses, PlanAnswer, Roll, Service, Shrink, Side};
use std::io;
use std::path::Path;

pub fn run(Plan { runbook, report }: &Plan) -> anyhow::Result<()> {
    let read = report.load()?;
    let answer = with_progress("Planning", || report.query.answer(&read))?;
    if let Some(path) = runbook {
        save_runbook(&answer, path)?;
    }
    if report.json {
        return print_json(&answer);
    }
    let mut screen = Screen::new();
    match &answer {
        PlanAnswer::Change(plan) => change(&mut screen, plan),
        PlanAnswer::Roll(plan) => roll(&mut screen, plan),
        PlanAnswer::LoseAny(plan) => lose_any(&mut screen, plan),
        PlanAnswer::Shrink(plan) => shrink(&mut screen, plan),
    }?;
    screen.finish()
}

fn save_runbook(answer: &PlanAnswer, path: &Path) -> anyhow::Result<()> {
    let (PlanAnswer::Roll(Roll { runbook: Some(script), .. })
    | PlanAnswer::Shrink(Shrink { runbook: Some(script), .. })) = answer
    else {
        anyhow::bail!(
            "no runbook was written, because no host can be drained or the master is older than Mesos 1.9. Plan without --runbook to see why"
        );
    };
    std::fs::write(path, script).with_context(|| format!("cannot write {}", path.display()))?;
    note(&format!("Wrote {}. Its first lines say how to run it with sh.", path.display()));
    Ok(())
}

fn services(screen: &mut Screen, services: &[Service]) -> io::Result<()> {
    if !services.is_empty() {
        screen.heading(["SERVICE", "RUNNING", "STOP", "STAY DOWN", "THEN"])?;
    }
    services.iter().try_for_each(|one| {
        let stuck = match one.stuck {
            Some(stuck @ 1..) => styled(BAD, count(stuck)),
            other => other.map_or("unknown".to_owned(), count).into(),
        };
        screen.row([
            (&one.name).into(),
            count(one.running).into(),
            count(one.down).into(),
            stuck,
            (&one.message).into(),
        ])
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
    services(screen, plan.services.as_deref().unwrap_or_default())?;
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
    screen.line(&plan.next)?;
    plan.warnings.iter().try_for_each(|warning| screen.line(styled(WARN, warning)))?;
    section(screen, "BLOCKED", plan.blocked.iter().map(|one| format!("{}: {}", one.agent, one.message).into()))?;
    batches(screen, &plan.batches)
}

fn shrink(screen: &mut Screen, plan: &Shrink) -> io::Result<()> {
    screen.line(styled(BOLD, &plan.answer))?;
    screen.line(&plan.detail)?;
    plan.next.iter().try_for_each(|next| screen.line(next))?;
    plan.warnings.iter().try_for_each(|warning| screen.line(styled(WARN, warning)))?;
    section(screen, "SWITCH OFF", plan.remove.iter().map(Cell::from))?;
    section(screen, "WHY HOSTS STAY", plan.blocked.iter().map(|one| format!("{}: {}", one.agent, one.message).into()))?;
    section(screen, "FIRST DEACTIVATE THEM ALL", plan.deactivate.iter().map(Cell::from))?;
    batches(screen, &plan.batches)
}

fn batches(screen: &mut Screen, batches: &[Batch]) -> io::Result<()> {
    for (batch, number) in batches.iter().zip(1..) {
        let (state, tasks) = (batch.state.to_uppercase(), plural(batch.tasks, "task").to_uppercase());
        screen.heading([&format!("BATCH {number}, {state}, WITH {tasks}: {}", batch.agents.join(", "))])?;
        batch.drain.iter().try_for_each(|request| screen.line(request))?;
        services(screen, &batch.services)?;
        section(screen, "ONCE THEY ARE DRAINED AND READY AGAIN", batch.reactivate.iter().map(Cell::from))?;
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
