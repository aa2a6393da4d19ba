//! One module for each page. A page reads the model and draws it, and holds no rule of Mesos's.

mod agents;
mod allocations;
mod changes;
mod exclusions;
mod findings;
mod fit;
mod frameworks;
mod missing;
mod outage;
mod overview;
mod reservations;
mod roles;
mod source;

pub use exclusions::with_edit;

use crate::routing::Page;
use crate::ui::Ui;
use leptos::prelude::*;

pub fn draw(ui: &Ui) -> AnyView {
    match &ui.route.page {
        Page::Overview => overview::page(ui),
        Page::Findings => findings::page(ui),
        Page::Exclusions => exclusions::page(ui),
        Page::Roles => roles::tree::page(ui),
        Page::Role(name) => roles::one::page(ui, name),
        Page::Reservations => reservations::page(ui),
        Page::Allocations => allocations::page(ui),
        Page::Agents => agents::list::page(ui),
        Page::Agent(name) => agents::one::page(ui, name),
        Page::Frameworks => frameworks::list::page(ui),
        Page::Framework(name) => frameworks::one::page(ui, name),
        Page::Fit => fit::page(ui),
        Page::Outage => outage::page(ui),
        Page::Changes => changes::page(ui),
        Page::Source => source::page(ui),
        Page::Unknown(path) => missing::page(ui, path),
    }
}
