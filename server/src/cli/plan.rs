use super::args;
use super::terminal::{BAD, BOLD, Cell, DIM, GOOD, Screen, WARN, json_amount, print_json, require, styled};
use crate::mesos::Need;
use anyhow::{bail, ensure};
use itertools::Itertools;
use model::cluster::{AgentId, AgentSet, CPUS, Cluster, MEM, Part, Quota, Selector, Workload};
use model::explain::{Outage, QuotaEdit, Running, limits_of_moving_work, outage};
use model::gates::Yield;
use model::pace::at_once;
use model::plan::{Effect, FindingChange, Forecast, Plan, finding_changes, forecast, resilience, rolling};
use model::search::{choose_agents, find_agent, find_or_imagine_role};
use model::snapshot::Snapshot;
use model::words::{Text, count, figure, plural};
use serde_json::{Value, json};
use std::io;

pub fn run(args: &args::Plan) -> anyhow::Result<()> {
    let moves_work = args.roll.is_some() || args.lose_any.is_some();
    let need = if moves_work || args.lose.is_some() { Need::Everything } else { Need::Verdicts };
    let (snapshot, workload) = args.report.input.load(need)?.into_snapshot(None);
    require(&snapshot.cluster, &[Part::Agents, Part::Subscriptions])?;
    require(&snapshot.cluster, if moves_work { &[Part::Tasks] } else { &[] })?;
    match (&args.roll, &args.lose_any) {
        (Some(hosts), _) => roll(&snapshot, &workload, &agents(&snapshot, hosts)?, args.report.json),
        (_, Some(group)) => lose_any(&snapshot, &workload, group, args.report.json),
        _ => change(&snapshot, &workload, &plan_of(&snapshot, args)?, args.report.json),
    }
}

fn agents(snapshot: &Snapshot, hosts: &str) -> anyhow::Result<AgentSet> {
    let (agents, faults) = choose_agents(snapshot, hosts);
    ensure!(faults.is_empty(), "{}", faults.join(" "));
    ensure!(!agents.is_empty(), "the list of hosts is empty. Name some, as in 'web-2, rack:r1'");
    Ok(agents)
}

fn quota_of(cluster: &Cluster, role: &str, args: &args::Plan) -> anyhow::Result<(String, Quota)> {
    require(cluster, &[Part::Quota])?;
    ensure!(
        args.limit.is_none() || !cluster.policy.guarantee_is_limit,
        "before Mesos 1.9 a role's guarantee is its limit too, so leave out --limit"
    );
    let now = QuotaEdit::current(cluster, &find_or_imagine_role(cluster, role, args.new_role)?.name);
    let edit = QuotaEdit {
        role: now.role,
        guarantee: args.guarantee.clone().unwrap_or(now.guarantee),
        limit: args.limit.clone().unwrap_or(now.limit),
    };
    let parsed = edit.parse(cluster);
    match [edit.role_fault(cluster), parsed.guarantee_error].into_iter().flatten().next().or(parsed.limit_error) {
        // Someone who gives only a guarantee may not know of the limit that the role has.
        Some(error) if args.limit.is_none() && error.starts_with("The limit") => {
            bail!("{error} It is {}. Give a new one with --limit, or --limit '' for none.", edit.limit)
        }
        Some(error) => bail!("{error}"),
        None => Ok((edit.role, parsed.quota)),
    }
}

fn plan_of(snapshot: &Snapshot, args: &args::Plan) -> anyhow::Result<Plan> {
    let like = args.like.as_deref().map(|host| find_agent(&snapshot.cluster, host)).transpose()?;
    Ok(Plan {
        quota: args.role.as_deref().map(|role| quota_of(&snapshot.cluster, role, args)).transpose()?,
        lose: args.lose.as_deref().map(|hosts| agents(snapshot, hosts)).transpose()?.unwrap_or_default(),
        add: args.add.map(|number| number as usize).zip(like),
    })
}

fn plain(cluster: &Cluster, texts: &[Text]) -> Vec<String> {
    texts.iter().map(|text| text.plain(cluster)).collect()
}

fn change(snapshot: &Snapshot, workload: &Workload, plan: &Plan, as_json: bool) -> anyhow::Result<()> {
    let cluster = &snapshot.cluster;
    let mut forecast = at_once(async |pace| forecast(cluster, plan, pace).await);
    let findings = at_once(async |pace| finding_changes(cluster, &forecast.after, pace).await);
    let loses_work = !plan.lose.is_empty() && cluster.knows(Part::Tasks);
    let outage = loses_work.then(|| {
        at_once(async |pace| outage(&Running::new(cluster, workload), &forecast.after, &plan.lose, pace).await)
    });
    forecast.warnings.splice(..0, outage.iter().flat_map(Outage::cautions));
    if as_json {
        return print_json(&change_json(cluster, &forecast, &findings, outage.as_ref()));
    }
    let mut screen = Screen::new();
    let (title, second) = forecast.headlines(plan, outage.as_ref());
    screen.line(styled(BOLD, title.plain(cluster)))?;
    second.into_iter().try_for_each(|second| screen.line(second.plain(cluster) + "."))?;
    forecast.quota_change.iter().try_for_each(|change| screen.line(change))?;
    screen.heading(["FRAMEWORK", "ROLE", "USEFUL AGENTS", "CPU IN REACH", "MEMORY IN REACH"])?;
    forecast.effects.iter().try_for_each(|effect| screen.row(effect_row(cluster, effect)))?;
    section(&mut screen, "FINDINGS", findings.iter().map(|one| one.message.to_string().into()))?;
    section(&mut screen, "WARNINGS", plain(cluster, &forecast.warnings).iter().map(|warning| styled(WARN, warning)))?;
    section(&mut screen, "REQUESTS, WHICH OFFERSCOPE NEVER SENDS", forecast.requests.iter().map(Cell::from))?;
    screen.finish()
}

fn section(screen: &mut Screen, title: &str, lines: impl Iterator<Item = Cell>) -> io::Result<()> {
    let mut lines = lines.peekable();
    if lines.peek().is_some() {
        screen.heading([title])?;
    }
    lines.try_for_each(|line| screen.line(line))
}

fn effect_row(cluster: &Cluster, effect: &Effect) -> [Cell; 5] {
    let style = if effect.loses() { BAD } else { GOOD };
    let both = |say: &dyn Fn(Yield) -> String| match (say(effect.before), say(effect.after)) {
        (before, after) if before == after => styled(DIM, before),
        (before, after) => styled(style, format!("{before} -> {after}")),
    };
    [
        (&cluster.frameworks[effect.framework].label).into(),
        (&cluster.roles[effect.role].name).into(),
        both(&|side| count(side.agents)),
        both(&|side| figure(CPUS, side.cpus)),
        both(&|side| figure(MEM, side.mem)),
    ]
}

fn change_json(cluster: &Cluster, forecast: &Forecast, findings: &[FindingChange], outage: Option<&Outage>) -> Value {
    let framework =
        |id: model::cluster::FrameworkId| json!({"id": cluster.frameworks[id].id, "name": cluster.frameworks[id].name});
    let side =
        |side: Yield| json!({"agents": side.agents, "cpus": json_amount(side.cpus), "mem": json_amount(side.mem)});
    let effect = |one: &Effect| {
        json!({
            "framework": framework(one.framework),
            "role": cluster.roles[one.role].name,
            "asking": one.is_asking,
            "certain": one.is_sure,
            "before": side(one.before),
            "after": side(one.after),
        })
    };
    let losses = |outage: &Outage| {
        let lost = outage.losses.iter().filter(|loss| loss.tasks > 0).map(|loss| {
            let role = loss.role.map(|role| &cluster.roles[role].name);
            json!({"framework": framework(loss.framework), "role": role, "tasks": loss.tasks, "tied_to_a_volume": loss.pinned, "without_room": loss.homeless})
        });
        lost.collect_vec()
    };
    let finding = |one: &FindingChange| json!({"change": if one.appears { "added" } else { "removed" }, "message": one.message.to_string()});
    json!({
        "effects": forecast.effects.iter().map(effect).collect_vec(),
        "findings": findings.iter().map(finding).collect_vec(),
        "quota_change": forecast.quota_change,
    "lost_work": outage.map(losses),
        "warnings": plain(cluster, &forecast.warnings),
        "requests": forecast.requests,
    })
}

fn roll(
    Snapshot { cluster, .. }: &Snapshot,
    workload: &Workload,
    hosts: &AgentSet,
    as_json: bool,
) -> anyhow::Result<()> {
    let plan = at_once(async |pace| rolling(cluster, workload, hosts, pace).await);
    let names = |agents: &[AgentId]| agents.iter().map(|&agent| cluster.hostname(agent)).collect_vec();
    if as_json {
        let batches = plan.batches.iter().map(|one| json!({"agents": names(&one.agents), "tasks": one.tasks, "drain": one.drain, "reactivate": one.reactivate}));
        let blocked = plan
            .blocked
            .iter()
            .map(|one| json!({"agent": cluster.hostname(one.agent), "message": one.why.plain(cluster)}));
        return print_json(
            &json!({"batches": batches.collect_vec(), "blocked": blocked.collect_vec(), "warnings": plain(cluster, &plan.warnings)}),
        );
    }
    let mut screen = Screen::new();
    screen.line(styled(BOLD, plan.headline()))?;
    plain(cluster, &plan.warnings).iter().try_for_each(|warning| screen.line(styled(WARN, warning)))?;
    section(
        &mut screen,
        "BLOCKED",
        plan.blocked.iter().map(|one| format!("{}: {}", cluster.hostname(one.agent), one.why.plain(cluster)).into()),
    )?;
    for (batch, number) in plan.batches.iter().zip(1..) {
        screen.heading([&format!(
            "BATCH {number}, WITH {}: {}",
            plural(batch.tasks, "task").to_uppercase(),
            names(&batch.agents).join(", ")
        )])?;
        batch.drain.iter().try_for_each(|request| screen.line(request))?;
        section(&mut screen, "ONCE THEY ARE READY AGAIN", batch.reactivate.iter().map(Cell::from))?;
    }
    screen.finish()
}

fn lose_any(
    Snapshot { cluster, .. }: &Snapshot,
    workload: &Workload,
    group: &str,
    as_json: bool,
) -> anyhow::Result<()> {
    let names = cluster.attribute_names();
    let is_own =
        |own: &Selector| own.noun().eq_ignore_ascii_case(group.trim_start_matches('@')) && !names.contains(&group);
    let by = [Selector::Zone, Selector::Region].into_iter().find(is_own).unwrap_or_else(|| Selector::parse(group));
    let result = at_once(async |pace| resilience(cluster, workload, by, pace).await);
    ensure!(!result.groups.is_empty(), "{}. The agents' attributes are: {}", result.headline(), names.join(", "));
    let warnings = [limits_of_moving_work(cluster), cluster.coverage.assumptions()].concat();
    if as_json {
        let groups = result.groups.iter().map(|one| {
            json!({"name": one.value, "agents": one.agents, "tasks": one.tasks, "survived": one.is_survived(), "certain": one.is_certain(), "message": one.outlook().plain(cluster)})
        });
        return print_json(&json!({"groups": groups.collect_vec(), "untried": result.untried, "warnings": warnings}));
    }
    let mut screen = Screen::new();
    screen.line(styled(BOLD, result.headline()))?;
    screen.heading([&result.by.noun().to_uppercase(), "AGENTS", "TASKS", "IF IT GOES"])?;
    for one in &result.groups {
        screen.row([
            (&one.value).into(),
            count(one.agents).into(),
            count(one.tasks).into(),
            one.outlook().plain(cluster).into(),
        ])?;
    }
    section(&mut screen, "WARNINGS", warnings.iter().map(|warning| styled(WARN, warning)))?;
    screen.finish()
}
