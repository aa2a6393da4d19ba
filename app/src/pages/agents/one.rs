use super::maintenance::say_window;
use super::state_badges;
use crate::components::badges::badge;
use crate::components::cluster_tables::capacity_card;
use crate::components::cluster_tables::{candidates_table, ledger_table, offers_table, operations_table, work_card};
use crate::components::controls::copyable_id;
use crate::components::findings::findings_about;
use crate::components::layout::{Tone, card, columns, facts, heading, stack};
use crate::components::prose::{link, link_as, maybe, muted, prose, row, separated, words};
use crate::pages::missing::not_found;
use crate::routing::Page;
use crate::ui::{Ui, filtered};
use itertools::Itertools;
use leptos::prelude::*;
use model::cluster::{AgentId, Drain, Part, Sym};
use model::rollups::{capacity, ledger_of};
use model::search::{agent_key, find_agent};
use model::text;
use model::words::{Span, Text, duration, plural};
use std::sync::Arc;

pub fn page(ui: &Ui, name: &str) -> AnyView {
    let id = match find_agent(ui, name) {
        Ok(id) => id,
        Err(error) => return not_found(ui, &error, Page::Agents, |name| Page::Agent(name.to_owned()).route()),
    };
    let tasks = ui.agents[id].tasks.map(|tasks| format!("It runs {}. ", plural(tasks, "task")));
    let stranded = ui.report.stranded.iter().flat_map(|stranded| stranded.on(id));
    let stranded = stranded
        .map(|(cause, amounts)| format!("Stranded: {} ({}). ", ui.say_all(amounts), cause.label().to_lowercase()));
    let below =
        row(vec![state_badges(ui, id), words(" "), words(tasks.into_iter().chain(stranded).collect::<String>())]);
    let outage = link_as(ui, "button", Page::Outage.route().with("hosts", agent_key(ui, id)), "What if it goes");
    stack(vec![
        heading(words(ui.hostname(id)), below, vec![outage]),
        findings_about(ui, |finding| finding.agents.binary_search(&id).is_ok()),
        columns(capacity_card(ui, &capacity(ui, [id].into_iter())), card("About", Vec::new(), vec![about(ui, id)])),
        maybe(ui.knows(Part::Subscriptions).then(|| candidates_table(ui, id, None).card())),
        work_card(ui, ui.mesos_id(id), Box::new(move |_, placement, _| placement.agent == Some(id))),
        ledger_table(ui, "reservations-", Arc::new(ledger_of(ui, id).collect())).card_if_any(),
        offers_table(ui, |_, offer| offer.agent == id).card_if_any(),
        operations_table(ui, |operation| operation.agent == Some(id)).card_if_any(),
    ])
}

fn about(ui: &Ui, id: AgentId) -> AnyView {
    let agent = &ui.agents[id];
    let known = |text: Option<Sym>| text.map_or_else(|| muted("unknown"), |text| words(&ui.texts[text]));
    let term =
        |key: &str, value: &str, label: String| link(ui, filtered(Page::Agents, format!("{key}:{value}")), label);
    let place = [("zone", agent.zone), ("region", agent.region)]
        .into_iter()
        .filter_map(|(key, value)| Some(term(key, &ui.texts[value?], format!("{key} {}", &ui.texts[value?]))));
    let place = place.chain(ui.is_remote(id).then(|| words("remote from the master"))).collect_vec();
    let attributes = ui.noted_attributes(id).map(|(one, oddity)| {
        let (name, value) = (&ui.texts[one.name], &ui.texts[one.value.text]);
        let oddity = oddity.map(|oddity| row(vec![words(" "), badge(Tone::Warn, oddity)]));
        row(vec![term(name, value, format!("{name}:{value}")), maybe(oddity)])
    });
    let list = |items: Vec<AnyView>| if items.is_empty() { muted("none") } else { separated(items, ", ") };
    let members = ui.resource_names().into_iter().filter_map(|name| {
        Some(words(format!(
            "{} {}",
            ui.noun_of(name),
            ui.members_text(agent.total, name).filter(|text| !text.is_empty())?
        )))
    });
    let maintenance = match agent.window.and_then(|window| ui.windows.get(window as usize)) {
        Some(window) => prose(ui, say_window(window)),
        None => muted(if ui.knows(Part::Maintenance) { "none planned" } else { "unknown" }),
    };
    let capabilities = ui.capabilities_of(id).map(|all| list(all.map(words).collect()));
    let drain = agent.drain.as_ref().map(|drain| ("Drain", prose(ui, say_drain(drain))));
    let first =
        [("Attributes", list(attributes.collect())), ("Fault domain", list(place)), ("Maintenance", maintenance)];
    let rest = [
        ("Ranges and sets", list(members.collect())),
        (
            "Capabilities",
            view! { <span class="text-xs">{capabilities.unwrap_or_else(|| muted("unknown"))}</span> }.into_any(),
        ),
        ("Address", known(agent.address)),
        ("Version", known(agent.version)),
        ("Registered", agent.registered.map_or_else(|| muted("unknown"), |time| prose(ui, Span::Time(time)))),
        ("Id", copyable_id(ui.mesos_id(id))),
    ];
    facts(first.into_iter().chain(drain).chain(rest).collect())
}

fn say_drain(drain: &Drain) -> Text {
    text![
        drain.started.map(|start| text!["Started ", Span::Time(start), ". "]).unwrap_or_default(),
        drain
            .grace_ms
            .map_or("It has no deadline.".to_owned(), |grace| format!("Tasks get at most {}.", duration(grace))),
        if drain.mark_gone { " The agent is then marked gone." } else { "" },
    ]
}
