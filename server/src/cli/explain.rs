use super::args::Explain;
use super::terminal::{BAD, BOLD, Cell, DIM, GOOD, Screen, WARN, note, require, styled};
use super::watching::{Reads, limits_of_flow};
use crate::mesos::Need;
use ingest::decode::Decoded;
use itertools::Itertools;
use model::cluster::{AgentId, AgentSet, Cluster, Part, Timestamp};
use model::explain::*;
use model::flow::{Flow, OfferLog, Standing, answer, facts};
use model::gates::{Analysis, Explanation, Request, Verdict};
use model::search::{find_agent, find_framework, find_role};
use model::words::{Text, count};
use std::io;
use std::time::Instant;

/// A cluster with the flow of its offers.
struct Seen {
    analysis: Analysis,
    flow: Flow,
    now: Option<Timestamp>,
}

impl Seen {
    fn new(Decoded { cluster, clocks, mut watch, .. }: Decoded, log: Option<&mut OfferLog>) -> Self {
        let log = log.or(watch.as_mut().map(|recorded| &mut recorded.offers));
        let analysis = Analysis::new(cluster);
        Self { flow: Flow::of(&analysis, clocks, log), analysis, now: clocks.read_at }
    }

    fn why(&self, explanation: &Explanation, agent: AgentId, filters: Option<u32>) -> String {
        self.standing(explanation)
            .qualify(explanation.verdict(agent), explanation.why(&[agent]), filters)
            .plain(&self.analysis)
    }

    fn standing(&self, explanation: &Explanation) -> &Standing {
        let request = explanation.request();
        request.framework.zip(request.role.id).map_or(&Standing::Untold, |(id, role)| self.flow.standing(id, role))
    }
}

pub fn run(args: &Explain) -> anyhow::Result<()> {
    // A fix is judged by the size of the framework's tasks.
    let offers_fixes = args.framework.is_some() && args.agent.is_none() && !args.report.json;
    let mut reads = Reads::new(&args.report.input, Need::Flow { with_tasks: offers_fixes })?;
    let seen = match args.watch {
        Some(length) => {
            let mut log = OfferLog::for_watch_of(length.as_millis() as i64);
            reads.watch(length, |decoded| Seen::new(decoded, Some(&mut log)))?
        }
        None => Seen::new(reads.next()?, None),
    };
    let analysis = seen.analysis.clone();
    let limit_of_flow = limits_of_flow(&analysis, seen.flow.has_lasted);
    require(&analysis, &[Part::Agents, Part::Frameworks, Part::Subscriptions])?;
    let framework = args.framework.as_deref().map(|name| find_framework(&analysis, name)).transpose()?;
    let role = args.role.as_deref().map(|name| find_role(&analysis, name)).transpose()?;
    let agent = args.agent.as_deref().map(|name| find_agent(&analysis, name)).transpose()?;
    if let Some((query, (framework, role))) = args.what_if.as_ref().zip(framework.zip(role)) {
        return super::what_if::run(&analysis, Request::of(&analysis, framework, role), query, args.report.json);
    }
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
        return Ok(super::explain_json::write(&analysis, &seen.flow, seen.now, limit_of_flow, explanations, agent)?);
    }

    let mut screen = Screen::new();
    match (agent, framework) {
        (Some(agent), _) => on_one_agent(&mut screen, &seen, explanations, agent)?,
        (None, None) => at_a_glance(&mut screen, &seen, explanations)?,
        (None, Some(_)) => explanations.into_iter().try_for_each(|one| in_depth(&mut screen, &seen, &one))?,
    }
    screen.finish()?;
    analysis.coverage.assumptions().iter().chain(&limit_of_flow).map(String::as_str).chain([UNKNOWABLE]).for_each(note);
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

fn at_a_glance(screen: &mut Screen, seen: &Seen, explanations: impl Iterator<Item = Explanation>) -> io::Result<()> {
    let cluster = &seen.analysis;
    let mut troubles = Vec::new();
    screen.row(["FRAMEWORK", "ROLE", "AGENTS", "WHY NOT THE REST"].map(|title| styled(DIM, title)))?;
    for explanation in explanations {
        let ([framework, role], open) = (who(cluster, &explanation), explanation.open().count());
        let reach = format!("{} of {}", count(open), count(cluster.agents.len()));
        let reach = if open == 0 && explanation.request().is_asking() { styled(BAD, reach) } else { reach.into() };
        screen.row([framework, role, reach, cause(&explanation).plain(cluster).into()])?;
        if seen.standing(&explanation).goes_without() {
            let answer = answer(&seen.flow, &explanation, seen.now);
            troubles.push(format!("{}. {}", answer.title.plain(cluster), answer.detail.plain(cluster)));
        }
    }
    screen.line("")?;
    for trouble in troubles {
        screen.line(styled(WARN, trouble))?;
    }
    screen.line("Add --framework NAME to see every agent's reasons.")
}

fn on_one_agent(
    screen: &mut Screen,
    seen: &Seen,
    explanations: impl Iterator<Item = Explanation>,
    agent: AgentId,
) -> io::Result<()> {
    let cluster = &seen.analysis;
    screen.line(styled(BOLD, cluster.hostname(agent)))?;
    cluster.say_maintenance(agent).into_iter().try_for_each(|window| screen.line(window.plain(cluster)))?;
    screen.heading(["FRAMEWORK", "ROLE", "VERDICT", "WHY"])?;
    for explanation in explanations {
        let [framework, role] = who(cluster, &explanation);
        screen.row([
            framework,
            role,
            verdict_cell(explanation.verdict(agent)),
            seen.why(&explanation, agent, explanation.request().role.id.and_then(|role| cluster.roles[role].filters))
                .into(),
        ])?;
    }
    Ok(())
}

fn in_depth(screen: &mut Screen, seen: &Seen, explanation: &Explanation) -> io::Result<()> {
    let (analysis, request) = (&seen.analysis, explanation.request());
    let say = |text: Text| text.plain(analysis);
    let answer = answer(&seen.flow, explanation, seen.now);
    let role = &request.role.name;
    let title = match seen.standing(explanation) {
        Standing::Untold | Standing::Served => format!("{} in role {role}", answer.title.plain(analysis)),
        _ => format!("{} (role {role})", answer.title.plain(analysis)),
    };
    screen.line(styled(BOLD, title))?;
    screen.line(say(answer.below()))?;
    match agreement(explanation) {
        Some(Agreement::Same(text)) => screen.line(say(text))?,
        Some(Agreement::Differs(text)) => screen.line(styled(WARN, say(text)))?,
        None => {}
    }
    if let Some(framework) = request.framework {
        screen.line("")?;
        let its_pages = analysis.frameworks[framework].web_ui.clone().map(|address| ("Its web UI", address.into()));
        for (name, value) in facts(analysis, &seen.flow, framework, seen.now).into_iter().chain(its_pages) {
            screen.row([styled(DIM, name), say(value).into()])?;
        }
    }
    let start = Instant::now();
    let table = constraint_table(explanation, || start.elapsed().as_secs_f64() * 1000.0);
    if !table.is_empty() {
        screen.heading(["GROUP", "CONSTRAINT", "PASS", "FAIL", "FAIL ONLY THIS", ""])?;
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
            seen.why(explanation, agent, None).into(),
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
