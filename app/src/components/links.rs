//! Links. The router takes their clicks.

use super::colours;
use super::flow::When;
use super::flow::{Each, part};
use crate::router::use_router;
use leptos::prelude::*;
use logic::look::Tone;
use queries::routing::Destination;

#[component]
pub fn Link(
    #[prop(into)] to: Signal<Destination>,
    #[prop(optional)] class: Option<&'static str>,
    children: Children,
) -> impl IntoView {
    let router = use_router();
    view! { <a class=class href=move || router.href(&to.read())>{children()}</a> }.into_any()
}

#[component]
pub fn BadgeLink(tone: Tone, to: Destination, children: Children) -> impl IntoView {
    let (router, class) = (use_router(), format!("badge py-1 hover:underline {}", colours::of_box(tone)));
    view! { <a class=class href=move || router.href(&to)>{children()}</a> }
}

/// One of several choices, or a switch.
#[derive(Clone, PartialEq)]
pub struct Chip {
    /// Stays when it is switched, or its count changes.
    id: String,
    label: String,
    to: Destination,
    is_chosen: bool,
}

impl Chip {
    pub fn new(id: impl Into<String>, label: impl Into<String>, to: impl Into<Destination>, is_chosen: bool) -> Self {
        Self { id: id.into(), label: label.into(), to: to.into(), is_chosen }
    }

    /// Names what a list is narrowed to, and leads to the list without that.
    pub fn narrowing(label: impl AsRef<str>, to: impl Into<Destination>) -> Self {
        Self::new("narrowing", format!("{} ×", label.as_ref()), to, true)
    }
}

#[component]
pub fn Chips(#[prop(into)] chips: Signal<Vec<Chip>>, #[prop(default = "chip")] class: &'static str) -> impl IntoView {
    let router = use_router();
    view! {
        <Each items=chips key=|chip| chip.id.clone() let:chip>
            <a class=class href=move || router.href(&chip.read().to)
                aria-current=move || chip.read().is_chosen.then_some("true")>
                {part(chip, |chip| chip.label.clone())}
            </a>
        </Each>
    }
    .into_any()
}

/// A few choices, of which one is made. With none, it is not drawn.
#[component]
pub fn Tabs(label: &'static str, #[prop(into)] tabs: Signal<Vec<Chip>>) -> impl IntoView {
    view! {
        <When holds=move || !tabs.read().is_empty()>
            <div class="tabs" role="group" aria-label=label><Chips chips=tabs class="" /></div>
        </When>
    }
}
