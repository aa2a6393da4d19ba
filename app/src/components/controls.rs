//! Fields and buttons. Their values come from the route, and they change only the route.

use super::kept::Kept;
use super::prose::{code, row, words};
use crate::data::{Data, Purpose};
use crate::host;
use crate::ui::Ui;
use leptos::prelude::*;
use leptos::task::spawn_local;
use model::cluster::NameId;
use std::sync::Arc;
use std::time::Duration;
use web_sys::HtmlInputElement;

pub type OnText = Box<dyn Fn(String) + Send>;

pub fn button(class: &'static str, label: impl Into<String>, click: impl Fn() + Send + 'static) -> AnyView {
    boxed_button(class, label.into(), Box::new(click))
}

fn boxed_button(class: &'static str, label: String, click: Box<dyn Fn() + Send>) -> AnyView {
    view! { <button type="button" class=class on:click=move |_| click()>{label}</button> }.into_any()
}

/// `options` are values with their labels.
pub fn select(label: &'static str, options: Vec<(String, String)>, chosen: &str, change: OnText) -> AnyView {
    let option = |(value, text): (String, String)| {
        let is_chosen = value == chosen;
        view! { <option value=value prop:selected=is_chosen>{text}</option> }
    };
    view! {
        <select class="field sm:max-w-60" aria-label=label on:change=move |event| change(event_target_value(&event))>
            {options.into_iter().map(option).collect_view()}
        </select>
    }
    .into_any()
}

/// Sets one key of the route.
pub fn choice(
    ui: &Ui,
    label: &'static str,
    key: &'static str,
    options: Vec<(String, String)>,
    chosen: &str,
) -> AnyView {
    let router = ui.router;
    select(label, options, chosen, Box::new(move |value| router.choose(key, value)))
}

pub fn resource_choice(ui: &Ui) -> AnyView {
    choice(ui, "Resource", "resource", resource_options(ui), ui.resource_name(ui.chosen_resource()))
}

pub fn resource_options(ui: &Ui) -> Vec<(String, String)> {
    let option = |name: NameId| (ui.resource_name(name).to_owned(), ui.title_of(name).to_owned());
    ui.resource_names().into_iter().map(option).collect()
}

#[derive(Default)]
pub struct TextField {
    /// Unique on its page.
    pub id: String,
    pub label: String,
    pub value: String,
    pub placeholder: &'static str,
    pub suggestions: Vec<String>,
    pub error: Option<String>,
}

impl TextField {
    pub fn named(id: &str, label: &str, value: &str) -> Self {
        Self { id: id.to_owned(), label: label.to_owned(), value: value.to_owned(), ..Self::default() }
    }

    /// Types into the route's key of the same name as its id.
    pub fn bound(self, ui: &Ui) -> AnyView {
        let (router, key) = (ui.router, self.id.clone());
        self.view(Box::new(move |text| router.amend(|route| route.with(&key, text))))
    }

    pub fn view(self, input: OnText) -> AnyView {
        let (list, note) = (format!("{}-choices", self.id), format!("{}-error", self.id));
        let options = self.suggestions.into_iter().map(|text| view! { <option value=text></option> }).collect_view();
        view! {
            <span class="grid min-w-0 grid-cols-1 content-start gap-1">
                <input class="field w-full" aria-label=self.label placeholder=self.placeholder list=list.clone()
                    autocomplete="off" autocapitalize="none" spellcheck="false" prop:value=self.value
                    aria-invalid=self.error.is_some().then_some("true")
                    aria-describedby=self.error.is_some().then(|| note.clone())
                    on:input=move |event| input(event_target_value(&event)) />
                <datalist id=list.clone()>{options}</datalist>
                {self.error.clone().map(|error| view! {
                    <span id=note.clone() role="alert" class="text-xs font-normal text-bad">{error}</span>
                })}
            </span>
        }
        .into_any()
    }
}

pub fn labelled(label: &'static str, field: AnyView) -> AnyView {
    view! { <label class="labelled">{label} {field}</label> }.into_any()
}

pub fn checkbox(label: String, is_on: bool, change: Box<dyn Fn(bool) + Send>) -> AnyView {
    view! {
        <label class="flex min-h-6 items-center gap-2 text-sm text-ink">
            <input type="checkbox" prop:checked=is_on on:change=move |event| change(event_target_checked(&event)) />
            {label}
        </label>
    }
    .into_any()
}

type Copying = (&'static str, Arc<dyn Fn() -> String + Send + Sync>);

/// The text is made on the click, as it can be long.
pub fn copy_button(label: &'static str, text: impl Fn() -> String + Send + Sync + 'static) -> AnyView {
    Kept::<Copying> { props: (label, Arc::new(text)), component: copier }.into_any()
}

fn copier(props: ReadSignal<Copying>) -> AnyView {
    let outcome = RwSignal::new(None);
    let copy = move |_| {
        let text = props.get_untracked().1();
        spawn_local(async move {
            outcome.try_set(Some(if host::copy(&text).await.is_ok() { "Copied" } else { "The browser refused" }));
            set_timeout(move || _ = outcome.try_set(None), Duration::from_secs(2));
        });
    };
    view! {
        <button type="button" class="action print:hidden" aria-live="polite" on:click=copy>
            {move || outcome.get().unwrap_or(props.read().0)}
        </button>
    }
    .into_any()
}

pub fn copyable_id(id: &str) -> AnyView {
    let text = id.to_owned();
    row(vec![code(id), words(" "), copy_button("Copy id", move || text.clone())])
}

/// Commands or JSON to take away.
pub fn listing(label: &'static str, title: AnyView, text: String) -> AnyView {
    let copied = text.clone();
    view! {
        <div class="grid grid-cols-1 gap-1">
            <div class="flex items-center justify-between gap-3 text-xs text-muted">
                <span>{title}</span> {copy_button(label, move || copied.clone())}
            </div>
            <pre tabindex="0"
                class="max-h-64 overflow-y-auto rounded-lg bg-well p-3 font-mono text-xs break-all whitespace-pre-wrap">
                {text}
            </pre>
        </div>
    }
    .into_any()
}

pub fn disclosure(summary: String, body: Vec<AnyView>) -> AnyView {
    view! {
        <details>
            <summary class="link w-fit">{summary}</summary>
            <div class="mt-2 grid grid-cols-1 gap-3">{body}</div>
        </details>
    }
    .into_any()
}

pub fn file_button(data: Data, label: &'static str, purpose: Purpose) -> AnyView {
    let open = move |event| {
        let input = event_target::<HtmlInputElement>(&event);
        if let Some(files) = input.files().filter(|files| files.length() > 0) {
            data.open(host::decode_chosen(&files), purpose);
        }
        // So that the same file can be chosen again.
        input.set_value("");
    };
    view! { <label class="button relative">{label} <input type="file" multiple class="sr-only" on:change=open /></label> }
        .into_any()
}
