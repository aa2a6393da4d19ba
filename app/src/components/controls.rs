//! Fields and buttons. Their values come from the route, and they change only the route.

use super::flow::When;
use super::links::{Chip, Tabs};
use crate::data::{show, use_data};
use crate::host;
use crate::router::{use_params, use_router};
use leptos::html;
use leptos::prelude::*;
use logic::source::Source;
use model::cluster::Cluster;
use model::cluster::{NameId, Selector};
use model::snapshot::Snapshot;
use queries::routing::Destination;
use queries::routing::params::Pictured;
use std::sync::atomic::{AtomicUsize, Ordering};
use web_sys::HtmlInputElement;

#[component]
pub fn Button(
    #[prop(default = "button")] class: &'static str,
    #[prop(into)] on_click: Callback<()>,
    children: Children,
) -> impl IntoView {
    view! { <button type="button" class=class on:click=move |_| on_click.run(())>{children()}</button> }.into_any()
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct SelectOption {
    value: String,
    label: String,
}

pub fn option(value: impl Into<String>, label: impl Into<String>) -> SelectOption {
    SelectOption { value: value.into(), label: label.into() }
}

#[component]
pub fn Select(
    label: &'static str,
    #[prop(into)] options: Signal<Vec<SelectOption>>,
    #[prop(into)] chosen: Signal<String>,
    #[prop(into)] on_change: Callback<(String,)>,
) -> impl IntoView {
    let field = NodeRef::<html::Select>::new();
    // One effect for all the options, of which there can be thousands.
    Effect::new(move || {
        options.track();
        if let Some(field) = field.get() {
            field.set_value(&chosen.read());
        }
    });
    view! {
        <select node_ref=field class="field sm:max-w-60" aria-label=label
            on:change=move |event| on_change.run((event_target_value(&event),))>
            <For each=move || options.get() key=Clone::clone let:option>
                <option prop:selected=option.value == *chosen.read_untracked() value=option.value.clone()>
                    {option.label}
                </option>
            </For>
        </select>
    }
    .into_any()
}

/// The resource that the route chooses for pictures.
pub fn pictured_resource(snapshot: &Snapshot, Pictured { resource }: &Pictured) -> NameId {
    resource.as_ref().and_then(|name| snapshot.cluster.resource_named(name)).unwrap_or(snapshot.resource_names()[0])
}

#[component]
pub fn ResourceTabs() -> impl IntoView {
    let pictured = use_params::<Pictured>();
    let tabs = show(move |snapshot| {
        let (cluster, chosen) = (&snapshot.cluster, pictured_resource(snapshot, &pictured.read()));
        let tab = |name| {
            let id = cluster.resource_name(name);
            Chip::new(
                id,
                cluster.title_of(name),
                Destination::here(Pictured { resource: Some(id.to_owned()) }),
                name == chosen,
            )
        };
        snapshot.resource_names().into_iter().map(tab).collect::<Vec<_>>()
    });
    view! { <Tabs label="Resource" tabs /> }
}

/// For a card with too little room for tabs.
#[component]
pub fn ResourceSelect() -> impl IntoView {
    let (router, pictured) = (use_router(), use_params::<Pictured>());
    let options = show(|snapshot| {
        let option = |name| option(snapshot.cluster.resource_name(name), snapshot.cluster.title_of(name));
        snapshot.resource_names().into_iter().map(option).collect::<Vec<_>>()
    });
    let chosen =
        show(move |snapshot| snapshot.cluster.resource_name(pictured_resource(snapshot, &pictured.read())).to_owned());
    let choose = move |name| router.go(Destination::here(Pictured { resource: Some(name) }));
    view! { <Select label="Resource" options chosen on_change=choose /> }
}

/// The zone, the region and the agents' attributes.
pub fn group_options(cluster: &Cluster) -> Vec<SelectOption> {
    let own = [Selector::Zone, Selector::Region];
    let attributes = cluster.attribute_names().into_iter().map(|name| {
        let is_ambiguous = own.iter().any(|selector| selector.noun() == name);
        option(name, format!("by {}{name}", if is_ambiguous { "attribute " } else { "" }))
    });
    own.iter()
        .map(|selector| option(selector.to_string(), format!("by {}", selector.noun())))
        .chain(attributes)
        .collect()
}

#[component]
pub fn GroupSelect(by: Memo<Selector>, #[prop(into)] on_change: Callback<(String,)>) -> impl IntoView {
    let options = show(|snapshot| group_options(&snapshot.cluster));
    view! { <Select label="Group by" options chosen=move || by.read().to_string() on_change /> }
}

#[component]
pub fn TextField(
    label: &'static str,
    #[prop(into)] value: Signal<String>,
    #[prop(into)] on_input: Callback<(String,)>,
    #[prop(optional, into)] placeholder: Signal<&'static str>,
    #[prop(optional, into)] suggestions: Signal<Vec<String>>,
    #[prop(optional, into)] error: Signal<Option<String>>,
) -> impl IntoView {
    static FIELDS: AtomicUsize = AtomicUsize::new(0);
    let number = FIELDS.fetch_add(1, Ordering::Relaxed);
    let (list_id, error_id) = (move || format!("choices-{number}"), move || format!("error-{number}"));
    let value = Memo::new(move |_| value.get());
    view! {
        <span class="grid min-w-0 grid-cols-1 content-start gap-1">
            <input class="field w-full" aria-label=label placeholder=placeholder list=list_id()
                autocomplete="off" autocapitalize="none" spellcheck="false" prop:value=value
                aria-invalid=move || error.read().is_some().then_some("true")
                aria-describedby=move || error.read().is_some().then(error_id)
                on:input=move |event| on_input.run((event_target_value(&event),)) />
            <datalist id=list_id()>
                {move || suggestions.get().into_iter().map(|text| view! { <option value=text /> }).collect_view()}
            </datalist>
            <When holds=move || error.read().is_some()>
                <span id=error_id() role="alert" class="text-xs font-normal text-bad">{error}</span>
            </When>
        </span>
    }
    .into_any()
}

#[component]
pub fn Checkbox(
    #[prop(into)] label: Signal<String>,
    #[prop(into)] is_on: Signal<bool>,
    #[prop(into)] on_change: Callback<(bool,)>,
) -> impl IntoView {
    view! {
        <label class="flex min-h-6 items-center gap-2 text-sm text-ink">
            <input type="checkbox" prop:checked=is_on on:change=move |event| on_change.run((event_target_checked(&event),)) />
            {label}
        </label>
    }
    .into_any()
}

#[component]
pub fn FileButton(label: &'static str, opens_as: Source) -> impl IntoView {
    let data = use_data();
    let open = move |event| {
        let input = event_target::<HtmlInputElement>(&event);
        if let Some(files) = input.files().filter(|files| files.length() > 0) {
            data.open(host::decode_chosen(&files), opens_as);
        }
        // So that the same file can be chosen again.
        input.set_value("");
    };
    view! { <label class="button relative">{label} <input type="file" multiple class="sr-only" on:change=open /></label> }
}
