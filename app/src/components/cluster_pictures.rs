//! The pictures that stand on more than one page.

use super::controls::{ResourceTabs, pictured_resource};
use super::flow::When;
use super::links::{Chip, Chips};
use super::picture::{Drawing, PictureCard};
use crate::data::{Derived, derive, show};
use crate::router::use_params;
use leptos::prelude::*;
use logic::page_text::PageText;
use logic::picture::{reservations, roles};
use model::briefing::{allocated_share, reserved_share};
use model::rollups::Entry;
use queries::routing::Destination;
use queries::routing::params::{Pictured, Zoom};

#[component]
pub fn RolesPicture(
    /// The role to show with its children, unless the route zooms into another.
    #[prop(optional, into)]
    within: Signal<Option<String>>,
    #[prop(default = 14)] most_rows: usize,
) -> impl IntoView {
    let (pictured, asked) = (use_params::<Pictured>(), use_params::<Zoom>());
    let subject = derive(move |snapshot| {
        let root = asked.get().zoom.or(within.get()).and_then(|name| snapshot.cluster.role_named(&name));
        (root, pictured_resource(snapshot, &pictured.read()))
    });
    let is_known = show(|snapshot| snapshot.report.roles.usage.iter().any(|usage| usage.is_known));
    let zoomed = move || {
        let name = asked.get().zoom?;
        let parent = name.rsplit_once('/').map(|(parent, _)| parent.to_owned());
        let out = Destination::here(Zoom { zoom: parent.filter(|parent| Some(parent) != within.read().as_ref()) });
        Some((format!("Within {name}"), out))
    };
    let controls = move || {
        view! { <Chips chips=move || Vec::from_iter(zoomed().map(|(label, out)| Chip::narrowing(label, out))) /> <ResourceTabs /> }
    };
    view! {
        <When holds=is_known>
            <PictureCard title="Every role on one scale" controls way_out=move || zoomed().map(|(_, out)| out)
                caption=subject.show(|snapshot, subject| PageText::from(allocated_share(snapshot, subject.1)))
                drawing=Drawing::of(subject, move |snapshot, subject, frame| roles(snapshot, subject.0, subject.1, most_rows, frame)) />
        </When>
    }
}

#[component]
pub fn ReservationsPicture(entries: Derived<Vec<Entry>>, #[prop(optional, into)] controls: ViewFn) -> impl IntoView {
    let controls = StoredValue::new(controls);
    view! {
        <When holds=entries.show(|_, entries| !entries.is_empty())>
            <PictureCard title="Reservations on their hosts" controls=move || controls.get_value().run()
                caption=entries.show(|snapshot, entries| PageText::from(reserved_share(&snapshot.cluster, entries)))
                drawing=Drawing::of(entries, |snapshot, entries, frame| reservations(snapshot, entries, frame)) />
        </When>
    }
}
