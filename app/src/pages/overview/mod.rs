mod attention;
mod fleet;
mod quota;
mod recent;
mod stranded;

use crate::components::cluster_tables::CapacityTable;
use crate::components::coverage::UnknownParts;
use crate::components::flow::When;
use crate::components::layout::{Answer, Columns, Heading, Stack};
use crate::components::prose::Footnote;
use crate::components::resources::ResourceCards;
use crate::components::users::LargestUsers;
use crate::data::{derive, show};
use attention::Attention;
use fleet::Fleet;
use itertools::Itertools;
use leptos::prelude::*;
use logic::page_text;
use logic::page_text::{PageText, link, prose};
use model::cluster::{Counted, Master, Part, Pause};
use model::findings::leading_and_lesser;
use model::flow::LASTING_MS;
use model::search::REGISTERED_TERM;
use model::snapshot::Snapshot;
use model::words::{agree, duration, percent, plural, when};
use queries::links;
use queries::routing::params::{Allocations, Frameworks, Starved};
use queries::routing::{FrameworkSet, Page};
use quota::{Quota, without_quota};
use recent::Recent;
use stranded::{Stranded, without_stranded};

#[component]
pub fn OverviewPage() -> impl IntoView {
    // The largest users fill whichever column is likely to be the shorter.
    let is_calm = show(|snapshot| leading_and_lesser(&snapshot.report.findings).0.len() < 4);
    let without_resources = || view! { <Columns><Attention /> <Quota /></Columns> <Footnote text=show(|snapshot| PageText::from(without_quota(snapshot))) /> };
    view! {
        <Heading answer=show(answer) />
        <UnknownParts parts=&[Part::Agents, Part::Frameworks] />
        <When holds=show(|snapshot| !snapshot.report.capacity.firm.is_empty()) fallback=without_resources>
            <ResourceCards />
            <Columns>
                <Stack><Attention /> <When holds=is_calm><LargestUsers /></When></Stack>
                <Stack><Fleet /> <When holds=move || !is_calm.get()><LargestUsers /></When></Stack>
            </Columns>
            <Recent />
            <Columns><Stranded /> <Quota /></Columns>
            <Footnote text=show(|snapshot| PageText::join([without_stranded(snapshot), without_quota(snapshot)].into_iter().flatten(), " ")) />
            <CapacityTable capacity=derive(|snapshot| snapshot.report.steady_capacity.clone()) />
            <Footnote text=show(passing_offers) />
        </When>
    }
}

fn answer(snapshot: &Snapshot) -> Answer {
    let rest = page_text![starved(snapshot), "The cluster has ", counts(snapshot), ".", leader(snapshot)];
    match snapshot.stall().or_else(|| snapshot.service_in_trouble()) {
        Some(stall) => Answer::new(
            prose(snapshot, stall.message.clone()),
            page_text![
                prose(snapshot, stall.detail.clone()),
                " The cluster has ",
                counts(snapshot),
                ".",
                leader(snapshot)
            ],
        ),
        None if snapshot.cluster.policy.pause == Pause::Certain => {
            Answer::new("The allocator is paused, and makes no offers", rest)
        }
        None => Answer::new(headline(snapshot), rest),
    }
}

fn leader(snapshot: &Snapshot) -> Option<String> {
    let Master { url, elected, .. } = &snapshot.cluster.master;
    let address = url.as_deref().map(|url| url.split_once("://").map_or(url, |(_, address)| address));
    match (address, elected.map(|time| when(time, snapshot.read_at))) {
        (Some(address), Some(time)) => Some(format!(" The leading master is {address}, elected {time}.")),
        (Some(address), None) => Some(format!(" The leading master is {address}.")),
        (None, time) => Some(format!(" The leading master was elected {}.", time?)),
    }
}

fn passing_offers(snapshot: &Snapshot) -> PageText {
    match snapshot.report.flow.watched_since {
        Some(_) => format!(
            "On this page an offer counts as free until its framework has held it for {}.",
            duration(LASTING_MS)
        )
        .into(),
        None if snapshot.report.capacity == snapshot.report.steady_capacity => PageText::default(),
        None => "On this page an offer counts as free unless its framework is seen to sit on it.".into(),
    }
}

fn headline(Snapshot { cluster, report, .. }: &Snapshot) -> String {
    let Some((&name, split)) = report.capacity.firm.first_key_value() else {
        return if cluster.knows(Part::Agents) {
            "The cluster has no resources"
        } else {
            "This source lists no agents"
        }
        .to_owned();
    };
    let allocated =
        format!("{} of the {} is allocated", percent(split.allocated, split.total()), cluster.noun_of(name));
    match report.stranded.as_ref().map(|stranded| stranded.total().get(name)) {
        None => allocated,
        Some(0) => format!("{allocated}, and none is stranded"),
        Some(lost) => format!("{allocated}, and {} can be offered to no one", percent(lost, split.total())),
    }
}

fn starved(snapshot: &Snapshot) -> Option<PageText> {
    let roles = snapshot.report.reach.iter().filter(|one| one.is_starved()).collect_vec();
    let frameworks = roles.iter().map(|one| one.framework).dedup().count();
    // The list has a row for each role.
    let in_roles =
        if roles.len() > frameworks { format!(" in {}", plural(roles.len(), "role")) } else { String::new() };
    (frameworks > 0 && snapshot.cluster.knows(Part::Agents)).then(|| {
        let those = link(Page::Exclusions.with(Starved { starved: true }), plural(frameworks, "framework") + &in_roles);
        page_text![those, format!(" {} asking for offers and can get none. ", agree(frameworks, "is", "are"))]
    })
}

fn counts(Snapshot { cluster, .. }: &Snapshot) -> PageText {
    let (agents, frameworks) = (cluster.registered_agents(), cluster.live_frameworks().count());
    let agent_list = links::filtered(Page::Agents, if agents < cluster.agents.len() { REGISTERED_TERM } else { "" });
    let state = (frameworks < cluster.frameworks.len()).then_some(FrameworkSet::NotRemoved);
    let counts = [
        cluster.knows(Part::Agents).then(|| link(agent_list, plural(agents, "agent"))),
        cluster
            .knows(Part::Frameworks)
            .then(|| link(Page::Frameworks.with(Frameworks { state }), plural(frameworks, "framework"))),
        cluster.task_count().map(|tasks| link(links::tasks(Allocations::default()), plural(tasks, "task"))),
    ];
    let Counted { agents, frameworks, totals, .. } = &cluster.master.counted;
    let unlisted = [
        agents.map(|number| plural(number, "agent")),
        totals.as_ref().map(|totals| cluster.say_all(totals)),
        frameworks.map(|number| plural(number, "framework")),
    ];
    PageText::join(unlisted.into_iter().flatten().map(PageText::from).chain(counts.into_iter().flatten()), ", ")
}
