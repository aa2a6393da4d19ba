use super::args::Explain;
use super::terminal::{BAD, BOLD, Cell, DIM, GOOD, Screen, WARN, note, require, styled};
use crate::mesos::Need;
use itertools::Itertools;
use model::cluster::{AgentId, AgentSet, Cluster, Part};
use model::explain::*;
use model::gates::{Analysis, Explanation, Request, Verdict};
use model::search::{find_agent, find_framework, find_role};
use model::words::{Text, count};
use std::io;
use std::time::Instant;

pub fn run(args: &Explain) -> anyhow::Result<()> {
    // A fix is judged by the size of the framework's tasks.
    let offers_fixes = args.framework.is_some() && args.agent.is_none() && !args.report.json;
    let need = if offers_fixes { Need::VerdictsAndTasks } else { Need::Verdicts };
    let analysis = Analysis::new(args.report.input.load(need)?.cluster);
    require(&analysis, &[Part::Agents, Part::Frameworks, Part::Subscriptions])?;
    let framework = args.framework.as_deref().map(|name| find_framework(&analysis, name)).transpose()?;
    let role = args.role.as_deref().map(|name| find_role(&analysis, name)).transpose()?;
    let agent = args.agent.as_deref().map(|name| find_agent(&analysis, name)).transpose()?;
    let frameworks = framework.map_or_else(|| analysis.live_frameworks().map(|(id, _)| id).collect(), |id| vec![id]);
    let all = frameworks
        .into_iter()
        .flat_map(|id| analysis.frameworks[id].subscriptions.iter().map(move |one| (id, one.role)));
    let pairs = framework
        .zip(role)
        .map_or_else(|| all.filter(|pair| role.is_none_or(|role| role == pair.1)).collect(), |pair| vec![pair]);
    if pairs.is_empty() {
        note("No framework is subscribed to a role that was asked for.");
    }
    let explanations = pairs.into_iter().map(|(framework, role)| {
        let request = Request::of(&analysis, framework, role);
        match agent {
            Some(agent) => Explanation::for_agent(&analysis, request, agent),
            None => Explanation::new(&analysis, request),
        }
    });
    if args.report.json {
        return Ok(super::explain_json::write(&analysis, explanations, agent)?);
    }

    let mut screen = Screen::new();
    match (agent, framework) {
        (Some(agent), _) => on_one_agent(&mut screen, &analysis, explanations, agent)?,
        (None, None) => at_a_glance(&mut screen, &analysis, explanations)?,
        (None, Some(_)) => explanations.into_iter().try_for_each(|one| in_depth(&mut screen, &analysis, &one))?,
    }
    screen.finish()?;
    analysis.coverage.assumptions().iter().map(String::as_str).chain([UNKNOWABLE]).for_each(note);
    Ok(())
}

fn verdict_cell(verdict: Verdict) -> Cell {
    let style = match verdict {
        Verdict::Offerable => GOOD,
        Verdict::OnOffer | Verdict::Uncertain => WARN,
        Verdict::Withheld => BAD,
    };
    styled(style, verdict.label().to_lowercase())
}

fn who(cluster: &Cluster, explanation: &Explanation) -> [Cell; 2] {
    let request = explanation.request();
    [request.who().plain(cluster).into(), (&request.role.name).into()]
}

fn at_a_glance(
    screen: &mut Screen,
    cluster: &Cluster,
    explanations: impl Iterator<Item = Explanation>,
) -> io::Result<()> {
    screen.row(["FRAMEWORK", "ROLE", "AGENTS", "WHY NOT THE REST"].map(|title| styled(DIM, title)))?;
    for explanation in explanations {
        let ([framework, role], open) = (who(cluster, &explanation), explanation.open().count());
        let reach = format!("{} of {}", count(open), count(cluster.agents.len()));
        let reach = if open == 0 && explanation.request().is_asking() { styled(BAD, reach) } else { reach.into() };
        screen.row([framework, role, reach, cause(&explanation).plain(cluster).into()])?;
    }
    screen.line("")?;
    screen.line("Add --framework NAME to see every agent's reasons.")
}

fn on_one_agent(
    screen: &mut Screen,
    cluster: &Cluster,
    explanations: impl Iterator<Item = Explanation>,
    agent: AgentId,
) -> io::Result<()> {
    screen.line(styled(BOLD, cluster.hostname(agent)))?;
    screen.heading(["FRAMEWORK", "ROLE", "VERDICT", "WHY"])?;
    for explanation in explanations {
        let [framework, role] = who(cluster, &explanation);
        screen.row([
            framework,
            role,
            verdict_cell(explanation.verdict(agent)),
            explanation.why(&[agent]).plain(cluster).into(),
        ])?;
    }
    Ok(())
}

fn in_depth(screen: &mut Screen, analysis: &Analysis, explanation: &Explanation) -> io::Result<()> {
    let say = |text: Text| text.plain(analysis);
    screen.line(styled(BOLD, format!("{} in role {}", say(headline(explanation)), explanation.request().role.name)))?;
    screen.line(say(cause(explanation)))?;
    match agreement(explanation) {
        Some(Agreement::Same(text)) => screen.line(say(text))?,
        Some(Agreement::Differs(text)) => screen.line(styled(WARN, say(text)))?,
        None => {}
    }
    let start = Instant::now();
    let table = constraint_table(explanation, || start.elapsed().as_secs_f64() * 1000.0);
    if !table.is_empty() {
        screen.heading(["GROUP", "CONSTRAINT", "PASS", "FAIL", "ALONE", ""])?;
    }
    for (group, row) in
        table.into_iter().enumerate().flat_map(|(index, rows)| rows.into_iter().map(move |row| (index + 1, row)))
    {
        let [pass, fail, alone] =
            [row.passing, row.failing, row.failing_alone].map(|agents| count(agents.count()).into());
        screen.row([
            count(group).into(),
            row.constraint.to_string().into(),
            pass,
            fail,
            alone,
            say(row.hint.unwrap_or_default()).into(),
        ])?;
    }
    screen.heading(["AGENT", "VERDICT", "WHY"])?;
    let everyone = AgentSet::all(analysis.everyone());
    for agent in groups(explanation, &everyone).into_iter().flat_map(|group| group.agents) {
        screen.row([
            analysis.hostname(agent).into(),
            verdict_cell(explanation.verdict(agent)),
            say(explanation.why(&[agent])).into(),
        ])?;
    }
    screen.line("")?;
    let fixes = fixes(explanation);
    for fix in &fixes {
        let changes = fix.changes.iter().map(|change| change.plain(analysis)).join(" and ");
        screen.line(styled(GOOD, format!("{}: {changes}. {}", fix.title(), fix.outcome())))?;
    }
    if fixes.is_empty() { Ok(()) } else { screen.line("") }
}
