//! The fields of a plan. Each rewrites its part of the route.

use super::draft::Draft;
use crate::components::controls::TextField;
use crate::components::flow::{When, part};
use crate::components::layout::Wrapped;
use crate::components::links::{Chip, Chips};
use crate::components::prose::Footnote;
use crate::data::{Derived, show};
use crate::router::{use_params, use_router};
use itertools::Itertools;
use leptos::prelude::*;
use logic::page_text::{PageText, prose};
use model::cluster::{AgentState, Selector};
use model::order::{Ordered, natural_key};
use model::search::{GroupTerms, state_term, toggle_term, window_term};
use model::snapshot::Snapshot;
use queries::routing::Destination;
use queries::routing::params::{Additions, Outage, PlannedQuota};

const MOST_PICKS: usize = 12;
const MOST_SUGGESTIONS: usize = 200;

/// A term that a chip adds to the field, or takes out.
#[derive(PartialEq)]
struct Pick {
    term: String,
    label: String,
}

#[component]
pub fn HostsField(draft: Derived<Draft>, title: &'static str) -> impl IntoView {
    let (router, asked, picks) = (use_router(), use_params::<Outage>(), show(picks));
    let chips = move || {
        let asked = asked.get();
        let without_list = Destination::here(Outage { matching: None, ..asked.clone() });
        let from_list =
            asked.matching.as_ref().map(|filter| Chip::narrowing(format!("Matching {filter}"), without_list));
        let chip = |Pick { term, label }: &Pick| {
            let (hosts, was_there) = toggle_term(&asked.hosts, term);
            Chip::new(term, label, Destination::here(Outage { hosts, ..asked.clone() }), was_there)
        };
        from_list.into_iter().chain(picks.read().iter().map(chip)).collect_vec()
    };
    view! {
        <label class="labelled">
            {title}
            <TextField label="Hosts" placeholder="web-2, web-5, zone:east-c, rack:r1" value=part(asked, |asked| asked.hosts.clone())
                error=draft.show(|_, draft| draft.faults.hosts.clone())
                on_input=move |hosts| router.amend(Destination::here(Outage { hosts, ..asked.get_untracked() })) />
        </label>
        <Wrapped><Chips chips /></Wrapped>
    }
}

#[component]
pub fn QuotaFields(draft: Derived<Draft>) -> impl IntoView {
    const HINT: &str = "none; or cpus:8;mem:32GiB";
    let (router, asked) = (use_router(), use_params::<PlannedQuota>());
    let roles = show(|Snapshot { cluster, .. }| {
        cluster.quota_roles().into_iter().map(|role| cluster.roles[role].name.clone()).collect_vec()
    });
    let edit = draft.show(|_, draft| draft.quota.clone());
    let set = move |quota: PlannedQuota| router.amend(Destination::here(quota));
    let switch = move |role: String| {
        set(draft.peek(|snapshot, draft| PlannedQuota::moved(&snapshot.cluster, &draft.quota, role)))
    };

    view! {
        <div class="grid gap-3 sm:grid-cols-[1fr_2fr_2fr]">
            <label class="labelled">
                "Quota of role"
                <TextField label="Quota of role" suggestions=roles value=part(asked, |asked| asked.quota.clone())
                    error=draft.show(|_, draft| draft.faults.role.clone())
                    on_input=switch />
            </label>
            <label class="labelled">
                "Guarantee"
                <TextField label="Guarantee" placeholder=HINT value=part(edit, |edit| edit.guarantee.clone())
                    error=draft.show(|_, draft| draft.faults.guarantee.clone())
                    on_input=move |text| set(PlannedQuota { guarantee: PlannedQuota::typed(text), ..asked.get_untracked() }) />
            </label>
            <When holds=show(|snapshot| !snapshot.cluster.policy.guarantee_is_limit())>
                <label class="labelled">
                    "Limit"
                    <TextField label="Limit" placeholder=HINT value=part(edit, |edit| edit.limit.clone())
                        error=draft.show(|_, draft| draft.faults.limit.clone())
                        on_input=move |text| set(PlannedQuota { limit: PlannedQuota::typed(text), ..asked.get_untracked() }) />
                </label>
            </When>
        </div>
        <Footnote text=draft.show(|_, draft| PageText::from(draft.about_role.clone())) />
    }
}

#[component]
pub fn AdditionFields(draft: Derived<Draft>) -> impl IntoView {
    let (router, asked) = (use_router(), use_params::<Additions>());
    let hosts = show(move |Snapshot { cluster, .. }| {
        let (typed, all) = (asked.get().like, cluster.agents.indices().map(|agent| cluster.short_hostname(agent)));
        all.filter(|host| host.contains(&typed)).take(MOST_SUGGESTIONS).map(str::to_owned).collect_vec()
    });
    view! {
        <div class="grid gap-3 sm:grid-cols-[1fr_2fr_2fr]">
            <label class="labelled">
                "Hosts to add"
                <TextField label="Number to add" placeholder="0" value=part(asked, |asked| asked.add.clone())
                    error=draft.show(|_, draft| draft.faults.add.clone())
                    on_input=move |add| router.amend(Destination::here(Additions { add, ..asked.get_untracked() })) />
            </label>
            <label class="labelled">
                "Like this one"
                <TextField label="Like this one" suggestions=hosts value=part(asked, |asked| asked.like.clone())
                    error=draft.show(|_, draft| draft.faults.like.clone())
                    on_input=move |like| router.amend(Destination::here(Additions { like, ..asked.get_untracked() })) />
            </label>
        </div>
    }
}

fn picks(snapshot: &Snapshot) -> Vec<Pick> {
    let cluster = &snapshot.cluster;
    let windows = cluster.agents.iter().filter_map(|agent| agent.window).unique().ordered().take(MOST_PICKS);
    let windows = windows.filter_map(|place| {
        let when = prose(snapshot, cluster.windows.get(place as usize)?.say()).spoken();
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
