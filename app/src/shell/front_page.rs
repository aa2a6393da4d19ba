//! Every cluster of a server that has several, at a glance.

use super::search::Search;
use crate::components::bars::{BarRow, BarRows};
use crate::components::controls::Button;
use crate::components::flow::{Each, When, part};
use crate::components::layout::{Answer, Awaited, Heading, Notice};
use crate::components::prose::{Footnote, Prose};
use crate::data::AllClusters;
use crate::data::use_answer;
use crate::host;
use itertools::Itertools;
use leptos::prelude::*;
use logic::look::{Bar, Paint, Tone};
use logic::page_text::{PageText, badge};
use model::cluster::CPUS;
use model::words::{Scale, agree, duration, percent, plural, sentence};
use queries::tab::clusters::{ClusterState, Contact, Glance};
use std::sync::Arc;

#[component]
pub fn FrontPage() -> impl IntoView {
    let answer = use_answer(|| Some(AllClusters::default()));
    let clusters = Memo::new(move |_| answer.latest().map(Arc::unwrap_or_clone).unwrap_or_default());
    let silence = move || {
        PageText::from(answer.is_silent().then_some("The offerscope server does not answer. Trying again every 2 s."))
    };
    document().set_title("All clusters · offerscope");
    view! {
        <header class="top-bar">
            <p class="flex items-center gap-2.5 text-base font-bold max-lg:mr-auto"><span class="logo"></span> "offerscope"</p>
            <Search />
            <Button class="action" on_click=host::toggle_theme>"Light or dark"</Button>
        </header>
        <main tabindex="-1" class="mx-auto grid max-w-7xl grid-cols-1 gap-4.5 px-4 py-6 outline-none lg:px-7">
            <Notice tone=Tone::Warn lead="This is the last good data." text=silence />
            <Heading answer=move || headline(&clusters.read()) />
            <Awaited answer what="Asking the clusters…" />
            <div class="grid grid-cols-1 gap-4.5 md:grid-cols-2 xl:grid-cols-3">
                <Each items=clusters key=|cluster| cluster.name.clone() let:cluster><ClusterCard cluster /></Each>
            </div>
        </main>
    }
}

#[component]
fn ClusterCard(cluster: Memo<ClusterState>) -> impl IntoView {
    let worst = part(cluster, |one| {
        one.glance.as_ref()?.worst.clone().map(|(message, address)| (message, format!("{}{address}", one.base)))
    });
    view! {
        <section class="card grid grid-cols-1 content-start gap-3 p-4.5" aria-label=part(cluster, |one| one.name.clone())>
            <div class="flex items-center justify-between gap-3">
                <h2 class="truncate text-base font-semibold">
                    <a rel="external" href=part(cluster, |one| format!("{}/", one.base))>{part(cluster, |one| one.name.clone())}</a>
                </h2>
                <span class="shrink-0"><Prose text=part(cluster, state) /></span>
            </div>
            <p class="text-muted">{part(cluster, about)}</p>
            <When holds=part(cluster, |one| one.contact == Contact::NeedsLogin)>
                <a class="button-primary w-fit" rel="external" href=part(cluster, |one| format!("{}/login", one.base))>"Sign in"</a>
            </When>
            <BarRows rows=part(cluster, |one| one.glance.as_ref().map(bars).unwrap_or_default()) />
            <When holds=move || worst.read().is_some()>
                <p><a rel="external" href=move || worst.get().map(|(_, href)| href)>{move || worst.get().map(|(message, _)| message + ".")}</a></p>
            </When>
            <Footnote text=part(cluster, |one| PageText::from(one.glance.as_ref().map(findings))) />
        </section>
    }
}

fn headline(clusters: &[ClusterState]) -> Answer {
    let names =
        |test: fn(&ClusterState) -> bool| clusters.iter().filter(|one| test(one)).map(|one| &*one.name).collect_vec();
    let failing = names(|one| matches!(one.contact, Contact::Failing { .. }));
    let troubled = names(|one| {
        !matches!(one.contact, Contact::Failing { .. }) && one.glance.as_ref().is_some_and(|glance| glance.errors > 0)
    });
    let unread = names(|one| one.glance.is_none() && !matches!(one.contact, Contact::Failing { .. }));
    let say = |names: &[&str], one, many| {
        let (last, others) = names.split_last()?;
        let others = if others.is_empty() { String::new() } else { others.join(", ") + " and " };
        Some(format!("{others}{last} {}", agree(names.len(), one, many)))
    };
    let parts = [say(&failing, "cannot be read", "cannot be read"), say(&troubled, "has errors", "have errors")];
    let title = match parts.into_iter().flatten().join("; ") {
        _ if unread.len() == clusters.len() => "All clusters".to_owned(),
        none if none.is_empty() => {
            format!("No error was found in {}", plural(clusters.len() - unread.len(), "cluster"))
        }
        troubles => troubles,
    };
    let unknown = say(&unread, "is not shown yet.", "are not shown yet.");
    Answer::new(
        title,
        ["Choose a cluster, or search them all for a service or a host.".to_owned()]
            .into_iter()
            .chain(unknown)
            .join(" "),
    )
}

fn state(cluster: &ClusterState) -> PageText {
    match (&cluster.contact, &cluster.glance) {
        (Contact::NeedsLogin, _) => badge(Tone::Plain, "not signed in"),
        (Contact::Failing { .. }, _) => badge(Tone::Bad, "cannot be read"),
        (_, None) => badge(Tone::Plain, "being read"),
        (_, Some(Glance { errors: errors @ 1.., .. })) => badge(Tone::Bad, plural(*errors, "error")),
        (_, Some(Glance { warnings: warnings @ 1.., .. })) => badge(Tone::Warn, plural(*warnings, "warning")),
        _ => badge(Tone::Good, "nothing found"),
    }
}

fn about(ClusterState { contact, glance, .. }: &ClusterState) -> String {
    let facts = glance.iter().flat_map(|one| {
        [
            one.version.as_ref().map(|version| format!("Mesos {version}")),
            one.agents.map(|agents| plural(agents, "agent")),
            one.tasks.map(|tasks| plural(tasks, "task")),
        ]
    });
    let age = match contact {
        Contact::NeedsLogin => return "This cluster has its own logins.".to_owned(),
        Contact::Reading => return "Its master has not answered yet.".to_owned(),
        Contact::Failing { why, age_ms } => {
            return sentence(why)
                + &age_ms
                    .map(|age| format!(" The figures below were read {} ago.", duration(age)))
                    .unwrap_or_default();
        }
        Contact::Saved => Some("saved data".to_owned()),
        Contact::Live { age_ms } => age_ms.map(|age| format!("read {} ago", duration(age))),
    };
    facts.chain([age]).flatten().join(" · ")
}

fn bars(glance: &Glance) -> Vec<BarRow> {
    let bar = |&(name, allocated, total)| {
        let title = if name == CPUS { "CPU held" } else { "Memory held" };
        let figures = format!("{} of {}", percent(allocated, total), Scale::of(name, total).figure(total));
        BarRow {
            key: title.to_owned(),
            name: title.into(),
            bar: Bar::new([(Paint::Allocated, allocated)], total),
            figures: figures.into(),
        }
    };
    glance.capacity.iter().map(bar).collect()
}

fn findings(glance: &Glance) -> String {
    let unjudged = (glance.unjudged > 0)
        .then(|| format!("{} of finding could not be looked for.", plural(glance.unjudged, "kind")));
    let found = format!("It has {} and {}.", plural(glance.errors, "error"), plural(glance.warnings, "warning"));
    [found]
        .into_iter()
        .chain(unjudged)
        .chain(glance.is_partial.then(|| "ACLs hide part of it from you.".to_owned()))
        .join(" ")
}
