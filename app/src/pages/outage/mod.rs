//! What if these hosts go.

mod losses;

use super::agents::maintenance::say_window;
use crate::components::controls::TextField;
use crate::components::coverage::{Needs, visible};
use crate::components::flow::{Found, Present, part};
use crate::components::layout::{Answer, Heading, Loading, Wrapped};
use crate::components::links::{Chip, Chips};
use crate::data::{Derived, show, use_tasks};
use crate::router::{use_params, use_router};
use itertools::Itertools;
use leptos::prelude::*;
use logic::routing::{Destination, params};
use logic::sentence::prose;
use losses::{Cost, Losses};
use model::cluster::{AgentSet, AgentState, PORTS, Part, Selector, Workload};
use model::explain::outage;
use model::order::{Ordered, natural_key};
use model::pace::Job;
use model::search::{AgentFilter, GroupTerms, choose_agents, state_term, toggle_term, window_term};
use model::snapshot::Snapshot;
use model::text;
use model::words::Text;
use std::sync::Arc;

const MOST_PICKS: usize = 12;
const QUESTION: &str = "What if these hosts go?";
const INVITATION: &str = "Name agents, or choose a zone or a maintenance window. Nothing is sent to the cluster.";

struct Chosen {
    gone: AgentSet,
    fault: Option<String>,
    tasks: Option<Arc<Workload>>,
}

/// A term that a chip adds to the field, or takes out.
#[derive(PartialEq)]
struct Pick {
    term: String,
    label: String,
}

#[component]
pub fn OutagePage() -> impl IntoView {
    view! {
        <Needs parts=&[Part::Agents, Part::Tasks] otherwise="This source cannot tell what an outage would cost"><WhatIf /></Needs>
    }
}

#[component]
fn WhatIf() -> impl IntoView {
    let asked = use_params::<params::Outage>();
    let chosen = use_tasks(move || *asked.read() != params::Outage::default())
        .map(move |snapshot, tasks| choose(snapshot, &asked.read(), Option::clone(tasks)));
    let cost = chosen.gradually("Placing the lost work", |snapshot, chosen| {
        let (cluster, chosen) = (snapshot.cluster.clone(), chosen.clone());
        Job::new(async move |pace| {
            let (tasks, gone) = (chosen.tasks.clone()?, Some(chosen.gone.clone()).filter(|gone| !gone.is_empty())?);
            Some(Cost { outage: Arc::new(outage(&cluster, &tasks, &gone, pace).await), gone, tasks })
        })
    });
    let step = chosen.show(|_, chosen| match chosen.tasks {
        _ if chosen.gone.is_empty() => None,
        None => Some("Loading the tasks…"),
        Some(_) => Some("Placing the lost work…"),
    });
    let cost = Memo::new(move |_| cost.get()?.flatten());
    let question =
        move || view! { <Heading answer=move || Answer::new(QUESTION, step.get().is_none().then_some(INVITATION)) /> };
    let waiting =
        move || view! { <Present value=step let:step>{move || view! { <Loading what=step.get() /> }}</Present> };
    view! {
        <Found value=cost fallback=question let:cost><Heading answer=cost.show(|snapshot, cost| answer(snapshot, cost)) /></Found>
        <HostsForm asked chosen />
        <Found value=cost fallback=waiting let:cost><Losses cost /></Found>
    }
}

#[component]
fn HostsForm(asked: Memo<params::Outage>, chosen: Derived<Chosen>) -> impl IntoView {
    let (router, picks) = (use_router(), show(picks));
    let chips = move || {
        let asked = asked.get();
        let without_list = Destination::here(params::Outage { matching: None, ..asked.clone() });
        let from_list =
            asked.matching.as_ref().map(|filter| Chip::narrowing(format!("Matching {filter}"), without_list));
        let chip = |Pick { term, label }: &Pick| {
            let (hosts, was_there) = toggle_term(&asked.hosts, term);
            Chip::new(term, label, Destination::here(params::Outage { hosts, ..asked.clone() }), was_there)
        };
        from_list.into_iter().chain(picks.read().iter().map(chip)).collect_vec()
    };
    view! {
        <div class="card grid grid-cols-1 gap-3 p-4.5">
            <label class="labelled">
                "Hosts"
                <TextField label="Hosts" placeholder="web-2, web-5, zone:east-c, rack:r1" value=part(asked, |asked| asked.hosts.clone())
                    error=chosen.show(|_, chosen| chosen.fault.clone())
                    on_input=move |hosts| router.amend(Destination::here(params::Outage { hosts, ..asked.get_untracked() })) />
            </label>
            <Wrapped><Chips chips /></Wrapped>
        </div>
    }
}

fn choose(snapshot: &Snapshot, asked: &params::Outage, tasks: Option<Arc<Workload>>) -> Chosen {
    let (mut gone, faults) = choose_agents(snapshot, &asked.hosts);
    if let Some(filter) = &asked.matching {
        gone.add(&AgentFilter::new(snapshot, filter).all(snapshot));
    }
    Chosen { gone, fault: faults.into_iter().next(), tasks }
}

fn picks(snapshot: &Snapshot) -> Vec<Pick> {
    let cluster = &snapshot.cluster;
    let windows = cluster.agents.iter().filter_map(|agent| agent.window).unique().ordered().take(MOST_PICKS);
    let windows = windows.filter_map(|place| {
        let when = prose(snapshot, say_window(cluster.windows.get(place as usize)?)).spoken();
        Some(Pick { term: window_term(cluster, place as usize), label: format!("Maintenance {when}") })
    });
    let draining = (cluster.agents.iter().any(|agent| agent.state == AgentState::Draining))
        .then(|| Pick { term: state_term(AgentState::Draining), label: "Draining now".to_owned() });
    let terms = GroupTerms::new(cluster, Selector::Zone);
    let zones = cluster.agents.iter().filter_map(|agent| agent.zone).unique().map(|zone| &cluster.texts[zone]);
    let zones = zones.ordered_by_key(|zone| natural_key(zone)).take(MOST_PICKS);
    let zones = zones.map(|zone| Pick { term: terms.term(Some(zone)), label: format!("Zone {zone}") });
    windows.chain(draining).chain(zones).collect()
}

fn answer(snapshot: &Snapshot, Cost { outage, gone, .. }: &Cost) -> Answer {
    let cluster = &snapshot.cluster;
    let reserved = if !cluster.knows(Part::Reservations) {
        "Their reservations are unknown.".to_owned()
    } else if outage.reserved.is_empty() {
        format!("No reservation{} is on them.", visible(cluster))
    } else {
        format!("Of that, {} is reserved.", cluster.say_all(&outage.reserved))
    };
    let capacity = cluster.say_all(&outage.capacity.only(|name| name != PORTS));
    let below = text!["Gone with ", Text::list(gone.iter()), ": ", capacity, ". ", reserved];
    Answer::new(prose(snapshot, outage.headline(gone.count())), prose(snapshot, below))
}
