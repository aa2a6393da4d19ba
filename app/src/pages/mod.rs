//! One module for each page. A page reads the model and draws it, and holds no rule of Mesos's.

mod agents;
mod allocations;
mod changes;
mod exclusions;
mod findings;
mod fit;
mod frameworks;
mod master;
mod overview;
mod plan;
mod report;
mod reservations;
mod roles;
mod services;
mod source;
mod tasks;
mod timeline;
mod unknown;

use crate::components::lazy::{Lazy, code};
use leptos::prelude::*;
use queries::routing::Page;

#[component]
pub fn PageView(page: Page) -> impl IntoView {
    match page {
        Page::Overview => view! { <overview::OverviewPage /> }.into_any(),
        Page::Agents => view! { <agents::AgentsPage /> }.into_any(),
        Page::Unknown(path) => view! { <unknown::UnknownPage path /> }.into_any(),
        page => view! { <Lazy code=code!(load_pages: Page => later_page) argument=page /> }.into_any(),
    }
}

/// All but those of [`Page::comes_first`].
fn later_page(page: Page) -> AnyView {
    let draw: fn(String) -> AnyView = match page {
        Page::Findings => |_| view! { <findings::FindingsPage /> }.into_any(),
        Page::Exclusions => |_| view! { <exclusions::ExclusionsPage /> }.into_any(),
        Page::Roles => |_| view! { <roles::RolesPage /> }.into_any(),
        Page::Role(_) => |name| view! { <roles::RolePage name /> }.into_any(),
        Page::Reservations => |_| view! { <reservations::ReservationsPage /> }.into_any(),
        Page::Allocations => |_| view! { <allocations::AllocationsPage /> }.into_any(),

        Page::Agent(_) => |name| view! { <agents::AgentPage name /> }.into_any(),
        Page::Frameworks => |_| view! { <frameworks::FrameworksPage /> }.into_any(),
        Page::Framework(_) => |name| view! { <frameworks::FrameworkPage name /> }.into_any(),
        Page::Services => |_| view! { <services::ServicesPage /> }.into_any(),
        Page::Service(_) => |name| view! { <services::ServicePage name /> }.into_any(),
        Page::Tasks => |_| view! { <tasks::TasksPage /> }.into_any(),
        Page::Task(_) => |id| view! { <tasks::TaskPage id /> }.into_any(),
        Page::Fit => |_| view! { <fit::FitPage /> }.into_any(),
        Page::Plan => |_| view! { <plan::PlanPage /> }.into_any(),
        Page::Report => |_| view! { <report::ReportPage /> }.into_any(),
        Page::Timeline => |_| view! { <timeline::TimelinePage /> }.into_any(),
        Page::Changes => |_| view! { <changes::ChangesPage /> }.into_any(),
        Page::Master => |_| view! { <master::MasterPage /> }.into_any(),
        Page::Source => |_| view! { <source::SourcePage /> }.into_any(),
        Page::Overview | Page::Agents | Page::Unknown(_) => |_| ().into_any(),
    };
    // A browser compiles each function on its first call. Inlined here, all pages would be compiled to show one.
    std::hint::black_box(draw)(page.item().unwrap_or_default().to_owned())
}
