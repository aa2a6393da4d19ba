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
    fn item(ui: &Ui) -> &str {
        ui.route.page.item().unwrap_or_default()
    }
    let page: fn(&Ui) -> AnyView = match &ui.route.page {
        Page::Overview => overview::page,
        Page::Findings => findings::page,
        Page::Exclusions => exclusions::page,
        Page::Roles => roles::tree::page,
        Page::Role(_) => |ui| roles::one::page(ui, item(ui)),
        Page::Reservations => reservations::page,
        Page::Allocations => allocations::page,
        Page::Agents => agents::list::page,
        Page::Agent(_) => |ui| agents::one::page(ui, item(ui)),
        Page::Frameworks => frameworks::list::page,
        Page::Framework(_) => |ui| frameworks::one::page(ui, item(ui)),
        Page::Fit => fit::page,
        Page::Outage => outage::page,
        Page::Changes => changes::page,
        Page::Source => source::page,
        Page::Unknown(path) => return missing::page(ui, path),
    };
    // A browser compiles each function on its first call. Inlined here, all pages would be compiled to show one.
    std::hint::black_box(page)(ui)
}
