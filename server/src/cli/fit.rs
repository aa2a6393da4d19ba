use super::Exit;
use super::args::Report;
use super::terminal::{BOLD, Screen, note, print_json, styled, unless_closed};
use itertools::Itertools;
use model::cluster::{Capability, Cluster};
use model::explain::Fit;
use model::words::count;
use queries::commands::Read;
use queries::commands::fit::FitAnswer;

/// Of near misses and withheld agents, in the terminal.
const MOST_SHOWN: usize = 20;

pub fn run(args: &Report<queries::commands::fit::Fit>) -> anyhow::Result<Exit> {
    let read = args.load()?;
    let (cluster, fit) = (read.cluster(), args.query.try_on(read.cluster())?);
    unless_closed(if args.json { print_json(&FitAnswer::of(cluster, &fit)) } else { print(cluster, &fit) }, ())?;
    Ok(if fit.instances > 0 { Exit::Done } else { Exit::Negative })
}

fn print(cluster: &Cluster, fit: &Fit) -> anyhow::Result<()> {
    let mut screen = Screen::new();
    screen.line(styled(BOLD, fit.headline()))?;
    fit.sources().into_iter().try_for_each(|sources| screen.line(sources))?;
    fit.notes.iter().try_for_each(|note| screen.line(note.plain(cluster)))?;
    if let Some(size) = &fit.largest {
        screen.line(format!(
            "The largest size that Mesos has room for is {} ({}).",
            cluster.say_all(size),
            cluster.syntax(size.iter())
        ))?;
    }
    if !fit.blockers.is_empty() {
        screen.heading(["WHY NOT"])?;
    }
    fit.blockers.iter().try_for_each(|blocker| screen.line(blocker.message.plain(cluster)))?;
    if !fit.places.is_empty() {
        screen.heading(["AGENT", "COPIES", "NEEDS"])?;
    }
    for place in &fit.places {
        let needs = place.needs.iter().map(Capability::name).join(", ");
        screen.row([cluster.hostname(place.agent).into(), count(place.instances).into(), needs.into()])?;
    }
    if !fit.near_misses.is_empty() {
        screen.heading(["NEAR MISSES"])?;
    }
    for (agent, short) in fit.near_misses.iter().take(MOST_SHOWN) {
        screen.line(format!("{} is {} short", cluster.hostname(*agent), cluster.say_all(short)))?;
    }
    if !fit.closed.is_empty() {
        screen.heading(["HAS ROOM, BUT IS WITHHELD", "COPIES", "WHY"])?;
    }
    for &(agent, instances) in fit.closed.iter().take(MOST_SHOWN) {
        screen.row([
            cluster.hostname(agent).into(),
            count(instances).into(),
            fit.why_closed(agent).plain(cluster).into(),
        ])?;
    }
    screen.finish()?;
    if fit.near_misses.len().max(fit.closed.len()) > MOST_SHOWN {
        note(&format!("Only the first {MOST_SHOWN} near misses and withheld agents are shown. --json has them all."));
    }
    cluster.coverage.assumptions().iter().for_each(|assumption| note(assumption));
    Ok(())
}
