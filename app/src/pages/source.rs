//! Where the data comes from and what it lacks, and saving and opening files.

use crate::components::controls::{Button, FileButton};
use crate::components::flow::{Present, When};
use crate::components::layout::{Answer, Card, Columns, Heading, Wrapped};
use crate::components::prose::Bullets;
use crate::data::{show, use_data};
use leptos::prelude::*;
use logic::page_text::PageText;
use logic::source::Source;
use model::cluster::Coverage;
use model::status::{Origin, Status};
use model::words::{plural, sentence};

#[component]
pub fn SourcePage() -> impl IntoView {
    let status = use_data().status;
    view! {
    <Heading answer=show(move |snapshot| answer(&status.read(), &snapshot.cluster.coverage)) />
    <Columns><Save /> <Open /></Columns>
    <Remarks title="Unknown in this source"
        lines=|coverage| coverage.gaps.iter().map(|gap| format!("{}: {}.", gap.part.label(), gap.why)).collect() />
    <Remarks title="What verdicts assume" lines=Coverage::assumptions />
    <Remarks title="Left out while reading" lines=|coverage| coverage.warnings.iter().map(|one| sentence(one)).collect() />
    }
}

#[component]
fn Remarks(title: &'static str, lines: fn(&Coverage) -> Vec<String>) -> impl IntoView {
    let lines =
        show(move |snapshot| lines(&snapshot.cluster.coverage).into_iter().map(PageText::from).collect::<Vec<_>>());
    view! { <When holds=move || !lines.read().is_empty()><Card title><Bullets lines /></Card></When> }
}

#[component]
fn Save() -> impl IntoView {
    let data = use_data();
    let moment = move || if let Source::Server(moment) = data.source.get() { Some(moment) } else { None };
    let is_a_file = || view! { <p class="py-2 text-muted">"This page is already showing a file. Snapshots are saved from a running offerscope."</p> };
    view! {
        <Card title="Save">
            <Present value=moment fallback=is_a_file let:moment>
                <p>"A snapshot is one file without secrets, which you can attach to a ticket. An anonymized one keeps every amount and verdict, and replaces every name."</p>
                <Wrapped>
                    <Button class="button-primary" on_click=move || data.save(moment.get_untracked(), false)>"Save a snapshot"</Button>
                    <Button on_click=move || data.save(moment.get_untracked(), true)>"Save it anonymized"</Button>
                </Wrapped>
                <p class="text-xs text-muted">
                    "For someone without offerscope, offerscope export writes this whole dashboard as one HTML file."
                </p>
            </Present>
        </Card>
    }
}

#[component]
fn Open() -> impl IntoView {
    view! {
        <Card title="Open">
            <p>
                "You can open a snapshot, a DC/OS support bundle, or what the master answered to /state, /state-summary, "
                "/slaves, /roles, GET_STATE or GET_AGENTS: one file, several, or an archive."
            </p>
            <Wrapped><FileButton label="Open a saved file" opens_as=Source::Dropped /></Wrapped>
            <p class="text-xs text-muted">"You can also drop files or a folder on any page. They are decoded in this browser and never uploaded."</p>
        </Card>
    }
}

fn answer(status: &Status, coverage: &Coverage) -> Answer {
    let title = match status.origin {
        Origin::Live => format!("This is read live from {}", status.source),
        Origin::File => format!("This is saved data, from {}", status.source),
        Origin::Demo => "This is a recording of a real Mesos cluster".to_owned(),
    };
    match coverage.gaps.len() {
        0 => Answer::new(title, "It has all the data that offerscope uses."),
        gaps => Answer::new(title, format!("It lacks {}, listed below.", plural(gaps, "part"))),
    }
}
