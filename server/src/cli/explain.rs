use super::args::Explain;
use super::explain_service;
use super::terminal::{BAD, BOLD, Cell, DIM, GOOD, Screen, WARN, note, print_compact_json, styled};
use super::watching::watch;
use crate::needs::Needs;
use itertools::Itertools;
use model::cluster::{AgentId, AgentSet, Cluster};
use model::explain::*;
use model::flow::{Standing, answer, facts};
use model::gates::{Explanation, Verdict};
use model::requests::in_ascii;
use model::services::marathon_hint;
use model::words::{Text, count};
use queries::commands::explain::limits_of_flow;
use queries::commands::what_if::WhatIf;
use queries::commands::{Command, Read};
use std::io;
use std::time::Instant;

pub fn run(args: &Explain) -> anyhow::Result<()> {
    let query = &args.report.query;
    match args.watch {
        Some(length) => explain(args, &*watch(&args.report.input, query.need(), length)?),
        None => explain(args, &args.report.load()?),
    }
}

fn explain(args: &Explain, read: &dyn Read) -> anyhow::Result<()> {
    let query = &args.report.query;
    if query.service.is_some() {
        marathon_hint(read.cluster()).iter().for_each(|hint| note(hint));
        return match args.report.json {
            true => print_compact_json(&query.answer(read)?),
            false => {
                query.of_service(read, Some(explain_service::MOST_AGENTS))?.iter().try_for_each(explain_service::print)
            }
        };
    }
    let (cluster, subjects) = (read.cluster(), query.subjects(read.cluster())?);
    if subjects.framework_roles.is_empty() {
        note("No framework is subscribed to a role that was asked for.");
    }
    if args.report.json {
        return print_compact_json(&query.answer(read)?);
    }
    let mut screen = Screen::new();
    if let Some(edited) = query.try_edit(cluster, &subjects)? {
        what_if(&mut screen, &edited)?;
        return screen.finish();
    }
    let mut explanations = subjects.framework_roles.iter().map(|&pair| subjects.explain(cluster, pair));
    match (subjects.agent, &query.framework) {
        (Some(agent), _) => on_one_agent(&mut screen, read, explanations, agent)?,
        (None, None) => at_a_glance(&mut screen, read, explanations)?,
        (None, Some(_)) => explanations.try_for_each(|one| in_depth(&mut screen, read, &one))?,
    }
    screen.finish()?;
    let limit_of_flow = limits_of_flow(cluster, read.flow().has_lasted);
    cluster.coverage.assumptions().iter().chain(&limit_of_flow).map(String::as_str).chain([UNKNOWABLE]).for_each(note);
    Ok(())
}

fn what_if(screen: &mut Screen, edited: &WhatIf) -> io::Result<()> {
    screen.line(styled(BOLD, &edited.answer))?;
    edited.warnings.iter().try_for_each(|warning| screen.line(styled(WARN, warning)))?;
    edited.calls.iter().try_for_each(|call| {
        screen.heading([call.title])?;
        screen.line(in_ascii(&call.json))
    })
}

fn standing<'a>(read: &'a dyn Read, explanation: &Explanation) -> &'a Standing {
    let request = explanation.request();
    request.framework.zip(request.role.id).map_or(&Standing::Untold, |(id, role)| read.flow().standing(id, role))
}

fn why(read: &dyn Read, explanation: &Explanation, agent: AgentId, filters: Option<u32>) -> String {
    standing(read, explanation)
        .qualify(explanation.verdict(agent), explanation.why(&[agent]), filters)
        .plain(read.cluster())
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
    read: &dyn Read,
    explanations: impl Iterator<Item = Explanation>,
) -> io::Result<()> {
    let cluster = read.cluster();
    let mut troubles = Vec::new();
    screen.row(["FRAMEWORK", "ROLE", "AGENTS", "WHY NOT THE REST"].map(|title| styled(DIM, title)))?;
    for explanation in explanations {
        let ([framework, role], open) = (who(cluster, &explanation), explanation.open().count());
        let reach = format!("{} of {}", count(open), count(cluster.agents.len()));
        let reach = if open == 0 && explanation.request().is_asking() { styled(BAD, reach) } else { reach.into() };
        screen.row([framework, role, reach, cause(&explanation).plain(cluster).into()])?;
        if standing(read, &explanation).goes_without() {
            let answer = answer(read.flow(), &explanation, read.time());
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
    read: &dyn Read,
    explanations: impl Iterator<Item = Explanation>,
    agent: AgentId,
) -> io::Result<()> {
    let cluster = read.cluster();
    screen.line(styled(BOLD, cluster.hostname(agent)))?;
    cluster.say_maintenance(agent).into_iter().try_for_each(|window| screen.line(window.plain(cluster)))?;
    screen.heading(["FRAMEWORK", "ROLE", "VERDICT", "WHY"])?;
    for explanation in explanations {
        let [framework, role] = who(cluster, &explanation);
        screen.row([
            framework,
            role,
            verdict_cell(explanation.verdict(agent)),
            why(read, &explanation, agent, explanation.request().role.id.and_then(|role| cluster.roles[role].filters))
                .into(),
        ])?;
    }
    Ok(())
}

fn in_depth(screen: &mut Screen, read: &dyn Read, explanation: &Explanation) -> io::Result<()> {
    let (analysis, request) = (read.cluster(), explanation.request());
    let say = |text: Text| text.plain(analysis);
    let answer = answer(read.flow(), explanation, read.time());
    let role = &request.role.name;
    let title = match standing(read, explanation) {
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
        for (name, value) in facts(analysis, read.flow(), framework, read.time()).into_iter().chain(its_pages) {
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
            why(read, explanation, agent, None).into(),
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
