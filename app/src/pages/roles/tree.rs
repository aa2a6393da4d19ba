use super::{say_share, say_weight};
use crate::components::bars::{GAUGE_PAINTS, gauge_bar, gauge_caption, legend};
use crate::components::controls::{choice, resource_options};
use crate::components::layout::{headed, stack, unknown_parts};
use crate::components::prose::{maybe, prose};
use crate::components::table::{Cell, Table};
use crate::ui::Ui;
use itertools::Itertools;
use leptos::prelude::*;
use model::cluster::{Part, RoleId};
use model::rollups::Gauge;
use model::text;
use model::words::{Text, agree, plural};

pub fn page(ui: &Ui) -> AnyView {
    let next = ui.report.roles.queue.iter().find_map(|turn| Some((turn.role, turn.taker?)));
    let next = next
        .filter(|_| !ui.policy.random_order)
        .map(|(role, framework)| text!["Next in line is ", framework, " in ", role, ". "]);
    stack(vec![
        headed(
            ui,
            headline(ui),
            text![next.unwrap_or_default(), "Consumption counts a role's children and its idle reservations."],
        ),
        unknown_parts(ui, &[Part::Quota]),
        tree(ui, "Roles", ui.report.roles.outline.clone()),
        super::queue::queue(ui),
    ])
}

fn headline(ui: &Ui) -> Text {
    let those = |test: fn(&Gauge) -> bool, one, many| {
        let roles = ui.report.roles.outline.iter().map(|row| row.0);
        let roles = roles.filter(|&role| ui.report.roles.gauges(ui, role).iter().any(test)).collect_vec();
        let verb = agree(roles.len(), one, many);
        (!roles.is_empty()).then(|| text![Text::list(roles), verb])
    };
    let parts = [
        those(Gauge::is_at_limit, " is at its limit", " are at their limits"),
        those(Gauge::is_under_guarantee, " is under its guarantee", " are under their guarantees"),
    ];
    match Text::join(parts.into_iter().flatten(), "; ") {
        none if none.is_empty() && ui.knows(Part::Quota) => {
            text!["No role", ui.visible(), " is at a limit or under a guarantee"]
        }
        none if none.is_empty() => text!["This source names ", plural(ui.roles.len(), "role")],
        said => said,
    }
}

/// `rows` are roles with their depths.
pub fn tree(ui: &Ui, label: &str, rows: Vec<(RoleId, usize)>) -> AnyView {
    let bound = |ui: &Ui, said: String, none: &str| match ui.knows(Part::Quota) {
        false => Cell::unknown(),
        true if said == "nothing" => Cell::muted(none),
        true => Cell::plain(said),
    };
    let options =
        [(String::new(), "Most pressing resource".to_owned())].into_iter().chain(resource_options(ui)).collect();
    let resource = choice(ui, "Resource", "resource", options, ui.route.text("resource"));
    Table::new(ui, label, "", rows)
        .name("Role", 12, |ui, &(role, depth)| {
            let indent = format!("{}rem", depth.min(6) as f64 * 0.9);
            Cell::plain(&ui.roles[role].name)
                .drawn(move |ui| view! { <span style:padding-left=indent>{prose(ui, role)}</span> }.into_any())
        })
        .picture("Quota", 11, |ui, row| {
            let gauge = gauge(ui, row.0);
            let total = ui.report.capacity.get(&gauge.name).map_or(0, |split| split.total());
            let is_known = ui.report.roles.usage[row.0].is_known;
            Cell::plain("").drawn(move |_| maybe(is_known.then(|| gauge_bar(&gauge, total))))
        })
        .name("Consumed", 13, |ui, row| {
            let gauge = gauge(ui, row.0);
            if !ui.report.roles.usage[row.0].is_known {
                return Cell::unknown();
            }
            Cell::plain(gauge.caption(ui)).valued(gauge.consumed as f64).drawn(move |ui| gauge_caption(ui, &gauge))
        })
        .text("Guarantee", 11, move |ui, row| bound(ui, ui.say_all(&ui.roles[row.0].quota.guarantee), "none"))
        .text("Limit", 11, move |ui, row| bound(ui, ui.say_each(ui.roles[row.0].quota.limit.iter()), "no limit"))
        .number("Weight", 4, |ui, row| {
            let weight = ui.roles[row.0].weight;
            weight.map_or_else(Cell::unknown, |value| Cell::plain(say_weight(weight)).valued(value))
        })
        .name("Weighted share", 10, |ui, row| {
            let share = ui.report.roles.usage[row.0].share;
            share.map_or_else(Cell::unknown, |value| Cell::plain(say_share(ui, share)).valued(value.weighted))
        })
        .text("Frameworks", 14, |ui, row| match &ui.report.roles.usage[row.0].frameworks[..] {
            [] if ui.knows(Part::Subscriptions) => Cell::muted("none"),
            [] => Cell::unknown(),
            frameworks => Cell::prose(ui, Text::list(frameworks.iter().copied())),
        })
        .when_empty("This source names no role.")
        .card_with(vec![resource], vec![legend(&GAUGE_PAINTS)])
}

fn gauge(ui: &Ui, role: RoleId) -> Gauge {
    let pressing = ui.report.roles.gauges(ui, role).into_iter().next().filter(|_| ui.route.get("resource").is_none());
    pressing.unwrap_or_else(|| ui.report.roles.gauge(ui, role, ui.chosen_resource()))
}
