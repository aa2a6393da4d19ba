use crate::components::controls::{TextField, choice, labelled};
use crate::components::layout::{boxed, bullets, columns, headed, stack, unanswerable};
use crate::components::prose::{maybe, nothing, prose, words};
use crate::components::table::{Cell, Table};
use crate::ui::Ui;
use itertools::Itertools;
use leptos::prelude::*;
use model::cluster::Part;
use model::explain::{Fit, Size, fit};
use model::search::{find_framework, find_or_imagine_role, framework_key};
use model::text;
use model::words::Text;
use std::sync::Arc;

pub fn page(ui: &Ui) -> AnyView {
    if let Some(page) = unanswerable(ui, "This source cannot tell what would fit", &[Part::Agents]) {
        return page;
    }
    let route = &ui.route;
    let framework = route.get("framework").map(|name| find_framework(ui, name)).transpose();
    let chosen = framework.clone().ok().flatten();
    let usual =
        chosen.and_then(|id| ui.frameworks[id].subscriptions.first()).map_or("*", |one| &ui.roles[one.role].name);
    let role = find_or_imagine_role(ui, route.get("role").unwrap_or(usual));
    let size = route.get("resources").map(|text| Size::parse(ui, text)).transpose();

    let frameworks = ui.live_frameworks().map(|(id, one)| (framework_key(ui, id).to_owned(), one.label.clone()));
    let frameworks = [(String::new(), "Any framework".to_owned())].into_iter().chain(frameworks).collect();
    let size_field = TextField {
        placeholder: "cpus:8;mem:32768",
        error: size.as_ref().err().cloned(),
        ..TextField::named("resources", "Size of one task", route.text("resources"))
    };
    let role_field = TextField {
        placeholder: if chosen.is_some() { "its first role" } else { "*" },
        suggestions: ui.roles.iter().map(|role| role.name.clone()).collect(),
        error: role.as_ref().err().map(ToString::to_string),
        ..TextField::named("role", "Role", route.text("role"))
    };
    let form = vec![
        labelled("Size of one task", size_field.bound(ui)),
        labelled("Role", role_field.bound(ui)),
        labelled(
            "Framework",
            choice(ui, "Framework", "framework", frameworks, chosen.map_or("", |id| framework_key(ui, id))),
        ),
    ];
    let form = boxed("card grid gap-4 p-4.5 sm:grid-cols-[2fr_1fr_auto]", form);

    let (top, answer) = match (role, size, framework) {
        (Ok(role), Ok(Some(size)), Ok(framework)) => {
            let scope = text![
                ui.say_all(&size.amounts),
                " in role ",
                role.text(),
                framework.map(|id| text![", for ", id]).unwrap_or_default(),
                "."
            ];
            let inputs = ["role", "resources", "framework"].map(|key| route.text(key)).join("\n");
            let fit = ui.loaded.remember("fit", &inputs, || fit(ui, role, framework, &size));
            (
                headed(ui, fit.headline(), text!["One task is ", scope, " Outstanding offers count as free."]),
                answer(ui, fit),
            )
        }
        (_, _, Err(error)) => (headed(ui, "Will it fit?", error.to_string()), nothing()),
        _ => (
            headed(ui, "Will it fit?", "Give a size in Mesos's syntax, with mem and disk in MB, and a role."),
            nothing(),
        ),
    };
    stack(vec![top, form, answer])
}

fn answer(ui: &Ui, fit: Arc<Fit>) -> AnyView {
    let notes = fit
        .notes
        .iter()
        .map(|note| prose(ui, note.clone()))
        .chain(ui.coverage.assumptions().into_iter().map(words))
        .collect_vec();
    let places = fit.places.iter().map(|place| (place.agent, place.instances, place.needs)).collect_vec();
    let has_needs = places.iter().any(|place| place.2.iter().next().is_some());
    let places = Table::new(ui, "Where it fits", "", places)
        .name("Agent", 12, |ui, place| Cell::agent(ui, Some(place.0)))
        .number("Copies", 5, |_, place| Cell::count(usize::try_from(place.1).ok()))
        .text("Needs the capability", 14, |ui, place| {
            Cell::prose(ui, Text::join(place.2.iter().map(|one| Text::code(one.name())), " "))
        })
        .only_if(has_needs)
        .hosts(|place| vec![place.0])
        .when_empty("Nowhere.");
    let near = Table::new(ui, "Near misses", "near-", fit.near_misses.clone())
        .name("Agent", 12, |ui, miss| Cell::agent(ui, Some(miss.0)))
        .text("By how much", 18, |ui, miss| Cell::plain(format!("{} short", ui.say_all(&miss.1))))
        .hosts(|miss| vec![miss.0])
        .when_empty("No agent comes close.");
    let closed = Table::new(ui, "Room, but closed", "closed-", fit.closed.clone())
        .name("Agent", 9, |ui, closed| Cell::agent(ui, Some(closed.0)))
        .number("Copies", 4, |_, closed| Cell::count(usize::try_from(closed.1).ok()))
        .text("Why", 20, move |ui, closed| Cell::prose(ui, fit.why_closed(closed.0)))
        .slow()
        .hosts(|closed| vec![closed.0]);
    stack(vec![
        maybe((!notes.is_empty()).then(|| bullets(notes))),
        columns(places.card(), stack(vec![near.card(), closed.card_if_any()])),
    ])
}
