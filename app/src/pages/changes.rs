use crate::components::controls::{button, file_button};
use crate::components::layout::{Tone, headed, heading, loading, notice, stack, wrapped};
use crate::components::prose::{chip, link_as, maybe, words};
use crate::components::table::{Cell, Table};
use crate::data::Purpose;
use crate::routing::Route;
use crate::ui::Ui;
use itertools::Itertools;
use leptos::prelude::*;
use model::diff::{Turn, diff};
use model::pace::Pace;
use model::status::Origin;
use model::words::{count, plural, utc};
use std::sync::Arc;

pub fn page(ui: &Ui) -> AnyView {
    let data = ui.data;
    let (file, first) = (data.baseline.get(), data.first.get_value());
    let (earlier, status, since) = match (file.clone(), first) {
        (Some(saved), _) => (saved.loaded.snapshot.clone(), saved.status.clone(), saved.status.source),
        (None, Some((snapshot, status))) if data.shows_sequel.get() => {
            (snapshot, status, "the first recording".to_owned())
        }
        (None, Some((snapshot, status))) if data.dropped.read().is_none() => {
            (snapshot, status, "this tab was opened".to_owned())
        }
        (None, _) => (ui.loaded.snapshot.clone(), data.status.get_untracked(), "this file was opened".to_owned()),
    };
    // The earlier snapshot is kept with the result, so that its address cannot come to stand for another.
    let which = format!("{:p}", Arc::as_ptr(&earlier));
    let compare = async move |ui: &Ui, pace: &Pace| (diff(&earlier, ui, pace).await, earlier.clone());
    let Some(result) = ui.gradually("diff", &which, "Comparing", compare) else {
        return stack(vec![headed(ui, format!("Changes since {since}"), ""), loading("Comparing…")]);
    };
    let changes = &result.0.changes;
    let title = if changes.is_empty() {
        format!("Nothing has changed since {since}")
    } else {
        format!("{} since {since}", plural(changes.len(), "change"))
    };
    let is_reversed = file.is_some() && status.read_at.zip(ui.now).is_some_and(|(file, shown)| file > shown);
    let reversed = is_reversed.then(|| {
        notice(Tone::Warn, "The file is the later of the two,", words("so these changes run back in time."), Vec::new())
    });
    let moment = status
        .read_at
        .filter(|_| status.origin != Origin::Demo)
        .map(|time| format!("That was {}. ", utc(time)))
        .unwrap_or_default();
    let can_fail_over = data.sequel.read().is_some() && !data.shows_sequel.get();
    let controls = vec![
        maybe(
            can_fail_over
                .then(|| link_as(ui, "button-primary", ui.here().with(Route::SEQUEL, "1"), "See it after a failover")),
        ),
        file_button(data, "Compare with a saved file", Purpose::Compare),
        maybe(file.map(|_| button("button", "Forget the file", move || data.baseline.set(None)))),
    ];
    let skipped = result.0.not_compared.iter().map(|part| part.label()).join("; ");
    let skipped = (!skipped.is_empty())
        .then(|| notice(Tone::Plain, "Not compared, as one side lacks it:", words(skipped + "."), Vec::new()));

    let topic = ui.route.get("topic");
    let topics = changes.iter().map(|change| change.topic.name()).dedup_with_count().map(|(number, name)| {
        chip(
            ui,
            ui.here().with("topic", if topic == Some(name) { "" } else { name }),
            format!("{name} {}", count(number)),
            topic == Some(name),
        )
    });
    let rows = changes.iter().positions(|change| topic.is_none_or(|topic| change.topic.name() == topic)).collect_vec();
    let (for_topic, for_turn, for_message) = (result.clone(), result.clone(), result.clone());
    let table = Table::new(ui, "Changes", "", rows)
        .depending_on(which)
        .name("Topic", 7, move |_, &row| Cell::plain(for_topic.0.changes[row].topic.name()))
        .name("Change", 6, move |_, &row| {
            let turn = for_turn.0.changes[row].turn;
            Cell::badge(if turn == Turn::Changed { Tone::Accent } else { Tone::Plain }, turn.name())
        })
        .text("What", 55, move |ui, &row| Cell::prose(ui, for_message.0.changes[row].message.clone()));
    let below =
        format!("{moment}Agents, frameworks, reservations, quota, constraints, verdicts and findings are compared.");
    stack(vec![
        heading(words(title), words(below), controls),
        maybe(reversed),
        maybe(skipped),
        wrapped(topics.collect()),
        table.card_if_any(),
    ])
}
