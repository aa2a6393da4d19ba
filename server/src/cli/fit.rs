use super::terminal::{BOLD, Screen, json_amounts, note, print_json, require, styled, unless_closed};
use super::{Outcome, args};
use crate::mesos::Need;
use anyhow::{anyhow, bail};
use itertools::Itertools;
use model::cluster::{AgentId, Capability, Cluster, Part};
use model::explain::{Fit, Size, fit};
use model::gates::Analysis;
use model::search::{find_framework, find_or_imagine_role};
use model::words::{count, plural};
use serde_json::{Value, json};

/// Of near misses and withheld agents, in the terminal.
const MOST_SHOWN: usize = 20;

pub fn run(args: &args::Fit) -> anyhow::Result<Outcome> {
    let analysis = Analysis::new(args.report.input.load(Need::Verdicts)?.cluster);
    require(&analysis, if args.framework.is_some() { &[Part::Agents, Part::Subscriptions] } else { &[Part::Agents] })?;
    let size = Size::parse(&analysis, &args.resources).map_err(anyhow::Error::msg)?;
    let framework = args.framework.as_deref().map(|name| find_framework(&analysis, name)).transpose()?;
    let roles = framework
        .iter()
        .flat_map(|&id| &analysis.frameworks[id].subscriptions)
        .map(|one| &*analysis.roles[one.role].name)
        .collect_vec();
    let role = match (&args.role, &roles[..]) {
        (Some(role), _) => role,
        (None, [only]) => *only,
        (None, _) => {
            bail!("the framework has {}, so give one with --role. {}", plural(roles.len(), "role"), roles.join(", "))
        }
    };
    let role =
        find_or_imagine_role(&analysis, role, args.new_role).map_err(|error| match error.choices.is_empty() {
            true => anyhow!(error),
            false => anyhow!("{error}. If you mean a new role, add --new-role."),
        })?;
    let fit = fit(&analysis, role, framework, &size);
    unless_closed(if args.report.json { print_json(&json(&analysis, &fit)) } else { print(&analysis, &fit) }, ())?;
    Ok(if fit.instances > 0 { Outcome::Done } else { Outcome::Negative })
}

fn json(cluster: &Cluster, fit: &Fit) -> Value {
    let agent = |id: AgentId, mut fields: Value| {
        (fields["id"], fields["hostname"]) = (cluster.mesos_id(id).into(), cluster.hostname(id).into());
        fields
    };
    let needs = |place: &model::explain::Place| place.needs.iter().map(Capability::name).collect_vec();
    json!({
        "instances": fit.instances,
    "from_reservations": json_amounts(cluster, &fit.from_reservations),
    "from_unreserved": json_amounts(cluster, &fit.from_unreserved),
        "agents": fit.places.iter().map(|one| agent(one.agent, json!({"instances": one.instances, "needs": needs(one), "whole_disk": one.takes_whole_disk}))).collect_vec(),
        "near_misses": fit.near_misses.iter().map(|(id, short)| agent(*id, json!({"short": json_amounts(cluster, short)}))).collect_vec(),
        "closed": fit.closed.iter().map(|&(id, instances)| agent(id, json!({"instances": instances, "message": fit.why_closed(id).plain(cluster)}))).collect_vec(),
        "blockers": fit.blockers.iter().map(|one| json!({"cause": one.cause, "resource": one.resource, "agents": one.agents.len(), "message": one.message.plain(cluster)})).collect_vec(),
        "largest": fit.largest.as_ref().map(|size| json_amounts(cluster, size)),
        "notes": fit.notes.iter().map(|note| note.plain(cluster)).collect_vec(),
        "assumptions": cluster.coverage.assumptions(),
    })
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
