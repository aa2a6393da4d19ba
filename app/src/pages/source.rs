//! Where the data comes from and what it lacks, and saving and opening files.

use crate::components::controls::{button, file_button};
use crate::components::layout::{bullets, card, columns, empty, facts, footnote, headed, paragraph, stack, wrapped};
use crate::components::prose::{maybe, muted, prose, words};
use crate::data::Purpose;
use crate::host;
use crate::ui::Ui;
use leptos::prelude::*;
use model::status::Origin;
use model::words::{Span, plural, sentence, utc};

pub fn page(ui: &Ui) -> AnyView {
    let (status, coverage) = (ui.data.status.get_untracked(), &ui.coverage);
    let title = match status.origin {
        Origin::Live => format!("This is read live from {}", status.source),
        Origin::File => format!("This is saved data, from {}", status.source),
        Origin::Demo => "This is a recording of a real Mesos cluster".to_owned(),
    };
    let below = match coverage.gaps.len() {
        0 => "It tells all that offerscope asks.".to_owned(),
        gaps => format!("It lacks {}, listed below.", plural(gaps, "part")),
    };
    let list = |title: &str, lines: Vec<String>| {
        maybe(
            (!lines.is_empty()).then(|| card(title, Vec::new(), vec![bullets(lines.into_iter().map(words).collect())])),
        )
    };
    let gaps = coverage.gaps.iter().map(|gap| format!("{}: {}.", gap.part.label(), gap.why));
    stack(vec![
        headed(ui, title, below),
        columns(save(ui), open(ui)),
        list("Unknown in this source", gaps.collect()),
        list("What verdicts assume", coverage.assumptions()),
        list("Left out while reading", coverage.warnings.iter().map(|warning| sentence(warning)).collect()),
        card("The master", Vec::new(), vec![master(ui)]),
    ])
}

fn save(ui: &Ui) -> AnyView {
    let data = ui.data;
    let body = if host::base().is_none() || data.dropped.read().is_some() {
        vec![empty("This is a file already. Snapshots are saved from a running offerscope.")]
    } else {
        vec![
            paragraph(
                "",
                words(
                    "One file to attach to a ticket, without secrets. Anonymized, it keeps every amount and verdict and replaces every name.",
                ),
            ),
            wrapped(vec![
                button("button-primary", "Save a snapshot", move || data.save_snapshot(false)),
                button("button", "Save it anonymized", move || data.save_snapshot(true)),
            ]),
            footnote(words(
                "For someone without offerscope, offerscope export writes this whole dashboard as one HTML file.",
            )),
        ]
    };
    card("Save", Vec::new(), body)
}

fn open(ui: &Ui) -> AnyView {
    let what = "A snapshot, or what the master answered to /state, /state-summary, /slaves, /roles, GET_STATE or GET_AGENTS: \
                one file, several, or an archive.";
    let body = vec![
        paragraph("", words(what)),
        wrapped(vec![file_button(ui.data, "Open a saved file", Purpose::View)]),
        footnote(words("Or drop files or a folder on any page. They are decoded in this browser and never uploaded.")),
    ];
    card("Open", Vec::new(), body)
}

fn master(ui: &Ui) -> AnyView {
    let known = |text: Option<String>| text.map_or_else(|| muted("unknown"), words);
    let (master, has_flags) = (&ui.master, ui.knows(model::cluster::Part::Flags));
    let no_region = ui.knows(model::cluster::Part::MasterRegion).then(|| "none".to_owned());
    facts(vec![
        ("Version", known(master.version.clone())),
        ("Address", known(master.url.clone())),
        ("Region", known(master.region.clone().or(no_region))),
        ("Elected", master.elected.map_or_else(|| muted("unknown"), |time| prose(ui, Span::Time(time)))),
        ("Minimum offer", known(has_flags.then(|| ui.say_minimum(&ui.policy.minimum)))),
        ("Read at", known(ui.now.map(utc))),
    ])
}
