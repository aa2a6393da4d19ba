//! Headings, cards and notices.

use super::colours;
use super::flow::Value;
use super::flow::{Each, When, part};
use super::prose::Prose;
use crate::data::Answered;
use leptos::prelude::*;
use logic::look::Tone;
use logic::page_text::PageText;

/// A page's answer in a sentence, and a line below it.
#[derive(Clone, PartialEq)]
pub struct Answer {
    pub title: PageText,
    pub below: PageText,
}

impl Answer {
    pub fn new(title: impl Into<PageText>, below: impl Into<PageText>) -> Self {
        Self { title: title.into(), below: below.into() }
    }
}

/// Its children are the page's controls.
#[component]
pub fn Heading(#[prop(into)] answer: Signal<Answer>, #[prop(optional)] children: Option<Children>) -> impl IntoView {
    view! {
        <div class="flex flex-wrap items-start justify-between gap-x-6 gap-y-3">
            <div class="min-w-0 flex-1 basis-96">
                <h1 class="text-[1.375rem]/7 font-semibold tracking-tight">
                    <Prose text=move || answer.read().title.clone() />
                </h1>
                <p class="mt-1 text-muted"><Prose text=move || answer.read().below.clone() /></p>
            </div>
            <div class="flex max-w-full flex-wrap items-end gap-2 empty:hidden print:hidden">
                {children.map(|children| children())}
            </div>
        </div>
    }
    .into_any()
}

#[component]
pub fn Card(
    #[prop(into)] title: Signal<String>,
    /// Beside the title.
    #[prop(optional, into)]
    aside: ViewFnOnce,
    children: Children,
) -> impl IntoView {
    view! {
        <section class="card grid grid-cols-1 content-start gap-3 p-4.5" aria-label=title>
            <div class="relative flex min-h-6 flex-wrap items-center justify-between gap-x-4 gap-y-2">
                <h2 class="font-semibold">{title}</h2>
                <div class="flex max-w-full flex-wrap items-center gap-x-2 gap-y-1 text-xs text-muted">{aside.run()}</div>
            </div>
            {children()}
        </section>
    }
    .into_any()
}

fn boxed(class: &'static str, children: Children) -> AnyView {
    view! { <div class=class>{children()}</div> }.into_any()
}

#[component]
pub fn Stack(children: Children) -> impl IntoView {
    boxed("grid min-w-0 grid-cols-1 content-start gap-4.5 empty:hidden", children)
}

/// Side by side on a wide screen.
#[component]
pub fn Columns(children: Children) -> impl IntoView {
    boxed("grid grid-cols-1 gap-4.5 empty:hidden xl:grid-cols-2 *:only:col-span-full print:grid-cols-2", children)
}

#[component]
pub fn Wrapped(children: Children) -> impl IntoView {
    boxed("flex flex-wrap items-center gap-2 empty:hidden", children)
}

pub type Fact = (&'static str, PageText);

#[component]
pub fn Facts(#[prop(into)] facts: Signal<Vec<Fact>>) -> impl IntoView {
    view! {
        <dl class="facts">
            <Each items=facts key=|(name, _)| name.to_string() let:fact>
                <dt>{part(fact, |(name, _)| *name)}</dt>
                <dd><Prose text=part(fact, |(_, value)| value.clone()) /></dd>
            </Each>
        </dl>
    }
    .into_any()
}

/// Not drawn while its text is empty. Its children are actions.
#[component]
pub fn Notice(
    tone: Tone,
    #[prop(optional, into)] lead: Signal<String>,
    #[prop(into)] text: Signal<PageText>,
    #[prop(optional)] children: Option<ChildrenFn>,
) -> impl IntoView {
    let class = move || {
        format!("flex flex-wrap items-center gap-x-4 gap-y-2 rounded-lg px-3.5 py-2.5 {}", colours::of_box(tone))
    };
    view! {
        <When holds=move || !text.read().is_empty()>
            <div class=class() role=if tone == Tone::Bad { "alert" } else { "status" }>
                <p class="min-w-0 flex-1 basis-64">
                    <strong class="font-semibold">{lead}</strong> " " <span class="text-ink"><Prose text /></span>
                </p>
                {children.as_ref().map(|children| children())}
            </div>
        </When>
    }
}

#[component]
pub fn Disclosure(#[prop(into)] summary: Signal<String>, children: Children) -> impl IntoView {
    view! {
        <details>
            <summary class="link w-fit">{summary}</summary>
            <div class="mt-2 grid grid-cols-1 gap-3">{children()}</div>
        </details>
    }
    .into_any()
}

#[component]
pub fn Loading(what: &'static str) -> impl IntoView {
    view! { <p class="py-2 text-muted" role="status">{what}</p> }
}

/// Stands in for an answer that has not come, or says why none will.
#[component]
pub fn Awaited<A: Value>(answer: Answered<A>, what: &'static str) -> impl IntoView {
    view! {
        <When holds=move || answer.is_awaited()><Loading what /></When>
        <Notice tone=Tone::Warn text=move || answer.refusal() />
    }
}
