use super::{absent, say_registered, say_roles};
use crate::components::badges::{badge, framework_tone};
use crate::components::cluster_tables::{held_as, offers_table, operations_table, reach_table, work_card};
use crate::components::controls::copyable_id;
use crate::components::findings::findings_about;
use crate::components::layout::{card, columns, facts, heading, stack};
use crate::components::prose::{link_as, maybe, muted, prose, row, words};
use crate::components::table::{Cell, Table};
use crate::pages::missing::not_found;
use crate::routing::Page;
use crate::ui::Ui;
use leptos::prelude::*;
use model::cluster::{Author, Framework, FrameworkState, Part, Subscription};
use model::constraints::readable;
use model::search::{find_framework, framework_key};
use model::text;
use model::words::{Span, Text, count, duration, plural};

pub fn page(ui: &Ui, name: &str) -> AnyView {
    let id = match find_framework(ui, name) {
        Ok(id) => id,
        Err(error) => return not_found(ui, &error, Page::Frameworks, |name| Page::Framework(name.to_owned()).route()),
    };
    let one = &ui.frameworks[id];
    let tasks = one.tasks.map(|tasks| format!(" runs {} and", plural(tasks, "task"))).unwrap_or_default();
    let title = match one.state {
        FrameworkState::Completed => format!("{} has been removed", one.label),
        _ => format!("{}{tasks} holds {}", one.label, ui.say_each(one.allocated().iter().take(2))),
    };
    let state = match one.state {
        FrameworkState::Recovered => {
            " The master rebuilt it from what agents run after a failover. Its scheduler has not subscribed since."
        }
        FrameworkState::Disconnected => {
            " Its scheduler is away. It keeps what it holds until its failover timeout ends."
        }
        _ => "",
    };
    let below = row(vec![badge(framework_tone(one.state), one.state.label()), words(state)]);
    let allocations =
        link_as(ui, "button", Page::Allocations.route().with("framework", framework_key(ui, id)), "Its allocations");
    let holdings = Table::new(ui, "Allocated", "held-", one.holdings.clone())
        .text("Role", 10, |ui, holding| Cell::prose(ui, held_as(holding.role)))
        .amounts(&ui.resource_names(), |_, holding, name| Some(holding.amounts.get(name)))
        .when_empty("Nothing.");
    let reach = ui
        .knows(Part::Agents)
        .then(|| reach_table(ui, "What it can be offered", "roles-", |reach| reach.framework == id).card_if_any());
    stack(vec![
        heading(words(title), below, vec![allocations]),
        findings_about(ui, |finding| finding.frameworks.contains(&id)),
        maybe(reach),
        columns(card("About", Vec::new(), vec![about(ui, one)]), holdings.card()),
        work_card(ui, &one.id, Box::new(move |_, placement, _| placement.framework == id)),
        offers_table(ui, |framework, _| framework == id).card_if_any(),
        operations_table(ui, |operation| operation.author == Author::Framework(id)).card_if_any(),
    ])
}

fn about(ui: &Ui, one: &Framework) -> AnyView {
    let optional = |text: Option<&str>| text.filter(|text| !text.is_empty()).map_or_else(|| muted(absent(ui)), words);
    let by_role = |part: Part, say: &dyn Fn(&Subscription) -> Option<Text>| {
        let parts = one
            .subscriptions
            .iter()
            .filter_map(|subscription| Some(text!["in ", subscription.role, ": ", say(subscription)?]));
        match Text::join(parts, "; ") {
            none if none.is_empty() => {
                muted(if ui.knows(part) && one.state != FrameworkState::Recovered { absent(ui) } else { "unknown" })
            }
            said => prose(ui, said),
        }
    };
    let constraints = by_role(Part::Subscriptions, &|subscription| match &subscription.constraints {
        None => Some("some that we cannot evaluate".into()),
        Some(groups) => (!groups.is_empty()).then(|| readable(groups)),
    });
    let minimum =
        by_role(Part::OfferFilters, &|subscription| Some(ui.say_minimum(subscription.minimum.as_ref()?).into()));
    let always = [
        ("Roles", prose(ui, say_roles(ui, one))),
        ("Constraints", constraints),
        ("Own minimum offer", minimum),
        ("Capabilities", optional(Some(&one.capabilities.join(", ")))),
        ("Principal", optional(one.principal.as_deref())),
        ("User", optional(one.user.as_deref())),
        ("Scheduler's host", optional(one.hostname.as_deref())),
        ("Failover timeout", one.failover_timeout_ms.map_or_else(|| muted("unknown"), |time| words(duration(time)))),
        ("Registered", prose(ui, say_registered(one))),
    ];
    let sometimes = [
        one.removed.map(|time| ("Removed", prose(ui, Span::Time(time)))),
        one.inverse_offers.filter(|&offers| offers > 0).map(|offers| ("Inverse offers", words(count(offers)))),
        Some(("Id", copyable_id(&one.id))),
    ];
    facts(always.into_iter().chain(sometimes.into_iter().flatten()).collect())
}
