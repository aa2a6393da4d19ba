use super::{say_share, say_weight};
use crate::components::bars::gauge_bar;
use crate::components::cluster_tables::{ledger_table, reach_table};
use crate::components::findings::findings_about;
use crate::components::layout::{heading, stack, unknown_parts};
use crate::components::prose::{link_as, maybe, prose};
use crate::components::table::{Cell, Table};
use crate::pages::missing::not_found;
use crate::routing::Page;
use crate::ui::Ui;
use itertools::Itertools;
use leptos::prelude::*;
use model::cluster::{Milli, NameId, Part, Quantities, RoleId};
use model::rollups::{Usage, ledger};
use model::search::find_role;
use model::text;
use model::words::plural;

pub fn page(ui: &Ui, name: &str) -> AnyView {
    let role = match find_role(ui, name) {
        Ok(role) => role,
        Err(error) => return not_found(ui, &error, Page::Roles, |name| Page::Role(name.to_owned()).route()),
    };
    let (one, roles) = (&ui.roles[role], &ui.report.roles);
    let usage = &roles.usage[role];
    let title = match roles.gauges(ui, role).first() {
        _ if !usage.is_known => format!("What role {name} holds is unknown in this source"),
        Some(gauge) => format!("Role {name} is at {}", gauge.caption(ui)),
        None => format!("Role {name} holds {}", ui.say_each(usage.allocated.iter().take(2))),
    };
    let place = roles.queue.iter().position(|turn| turn.role == role);
    let below = text![
        format!("Weight {}; weighted share {}. ", say_weight(one.weight), say_share(ui, usage.share)),
        place
            .map(|place| format!("Number {} in a line of {}. ", place + 1, plural(roles.queue.len(), "role")))
            .unwrap_or_default(),
        one.parent.map(|parent| text!["It is part of ", parent, "."]).unwrap_or_default(),
    ];
    let ways_on = vec![
        link_as(ui, "button", Page::Allocations.route().with("role", name), "Its allocations"),
        link_as(ui, "button", Page::Fit.route().with("role", name), "Will it fit"),
    ];
    let below_it = roles.outline.iter().copied().filter(|row| ui.is_within(row.0, role)).collect_vec();
    let entries = ui.loaded.remember("ledger of role", name, || {
        ledger(ui)
            .into_iter()
            .filter(|entry| ui.is_within(entry.role, role) || ui.is_within(role, entry.role))
            .collect_vec()
    });
    stack(vec![
        heading(prose(ui, title), prose(ui, below), ways_on),
        unknown_parts(ui, &[Part::Quota, Part::Subscriptions, Part::Reservations]),
        findings_about(ui, |finding| finding.roles.contains(&role)),
        amounts(ui, role),
        maybe((below_it.len() > 1).then(|| super::tree::tree(ui, "With its children", below_it))),
        reach_table(ui, "Frameworks", "frameworks-", |reach| ui.is_within(reach.role, role)).card_if_any(),
        ledger_table(ui, "reservations-", entries).card_if_any(),
    ])
}

fn amounts(ui: &Ui, role: RoleId) -> AnyView {
    let used = |part: fn(&Usage) -> &Quantities| {
        move |ui: &Ui, &name: &NameId| {
            let usage = &ui.report.roles.usage[role];
            Cell::amount(name, usage.is_known.then(|| part(usage).get(name)))
        }
    };
    let bound = |ui: &Ui, name, amount: Option<Milli>, none| match amount {
        None if ui.knows(Part::Quota) => Cell::muted(none),
        _ => Cell::amount(name, amount),
    };
    let quota = &ui.roles[role].quota;
    let names =
        ui.resource_names().into_iter().chain(quota.guarantee.iter().chain(quota.limit.iter()).map(|one| one.0));
    Table::new(ui, "Resources", "resources-", names.unique().collect_vec())
        .name("Resource", 7, |ui, &name| Cell::plain(ui.title_of(name)))
        .picture("Quota", 16, move |ui, &name| {
            let total = ui.report.capacity.get(&name).map_or(0, |split| split.total());
            Cell::plain("").drawn(move |ui| gauge_bar(&ui.report.roles.gauge(ui, role, name), total))
        })
        .only_if(ui.report.roles.usage[role].is_known)
        .number("Allocated", 6, used(|usage| &usage.allocated))
        .number("On offer", 6, used(|usage| &usage.offered))
        .number("Reserved", 6, move |ui, &name| {
            Cell::amount(name, Some(ui.report.roles.usage[role].reserved.get(name)))
        })
        .only_if(ui.knows(Part::Reservations))
        .number("Consumed", 6, used(|usage| &usage.consumed))
        .number("Guarantee", 6, move |ui, &name| {
            bound(ui, name, ui.report.roles.gauge(ui, role, name).guarantee, "none")
        })
        .number("Limit", 6, move |ui, &name| bound(ui, name, ui.roles[role].quota.limit.get(name), "no limit"))
        .card()
}
