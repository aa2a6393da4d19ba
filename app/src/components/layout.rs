//! Headings, cards and notices.

use super::prose::{link, nothing, prose, row, words};
use crate::routing::Page;
use crate::ui::Ui;
use leptos::prelude::*;
use model::cluster::Part;
use model::words::Text;

/// A page's answer in a sentence, and a line below it.
pub fn heading(title: AnyView, below: AnyView, controls: Vec<AnyView>) -> AnyView {
    view! {
        <div class="flex flex-wrap items-start justify-between gap-x-6 gap-y-3">
            <div class="min-w-0 flex-1 basis-96">
                <h1 class="text-[1.375rem]/7 font-semibold tracking-tight">{title}</h1>
                <p class="mt-1 text-muted">{below}</p>
            </div>
            <div class="flex max-w-full flex-wrap items-end gap-2 empty:hidden print:hidden">{controls}</div>
        </div>
    }
    .into_any()
}

pub fn headed(ui: &Ui, title: impl Into<Text>, below: impl Into<Text>) -> AnyView {
    heading(prose(ui, title), prose(ui, below), Vec::new())
}

pub fn card(title: impl Into<String>, aside: Vec<AnyView>, body: Vec<AnyView>) -> AnyView {
    titled_card(title.into(), aside, body)
}

fn titled_card(title: String, aside: Vec<AnyView>, body: Vec<AnyView>) -> AnyView {
    view! {
        <section class="card grid grid-cols-1 content-start gap-3 p-4.5" aria-label=title.clone()>
            <div class="flex min-h-6 flex-wrap items-center justify-between gap-x-4 gap-y-2">
                <h2 class="font-semibold">{title.clone()}</h2>
                <div class="flex max-w-full flex-wrap items-center gap-x-2 gap-y-1 text-xs text-muted">{aside}</div>
            </div>
            {body}
        </section>
    }
    .into_any()
}

pub fn boxed(class: &'static str, children: Vec<AnyView>) -> AnyView {
    view! { <div class=class>{children}</div> }.into_any()
}

pub fn stack(children: Vec<AnyView>) -> AnyView {
    boxed("grid min-w-0 grid-cols-1 content-start gap-4.5", children)
}

pub fn columns(left: AnyView, right: AnyView) -> AnyView {
    boxed("grid grid-cols-1 gap-4.5 xl:grid-cols-2 print:grid-cols-2", vec![left, right])
}

pub fn wrapped(children: Vec<AnyView>) -> AnyView {
    boxed("flex flex-wrap items-center gap-2", children)
}

pub fn paragraph(class: &'static str, content: AnyView) -> AnyView {
    view! { <p class=class>{content}</p> }.into_any()
}

pub fn footnote(content: AnyView) -> AnyView {
    paragraph("text-xs text-muted", content)
}

/// Stands where there is nothing to list.
pub fn empty(text: impl Into<String>) -> AnyView {
    paragraph("py-2 text-muted", words(text))
}

pub fn bullets(items: Vec<AnyView>) -> AnyView {
    let items = items.into_iter().map(|item| view! { <li>{item}</li> }).collect_view();
    view! { <ul class="grid list-disc grid-cols-1 gap-1 pl-4 marker:text-muted">{items}</ul> }.into_any()
}

pub fn facts(pairs: Vec<(&'static str, AnyView)>) -> AnyView {
    let pair = |(name, value): (&'static str, AnyView)| view! { <dt class="text-muted max-sm:not-first:mt-2">{name}</dt> <dd>{value}</dd> };
    let pairs = pairs.into_iter().map(pair).collect_view();
    view! { <dl class="grid grid-cols-1 items-baseline gap-x-6 sm:grid-cols-[auto_minmax(0,1fr)] sm:gap-y-2">{pairs}</dl> }.into_any()
}

#[derive(Clone, Copy)]
pub enum Tone {
    Plain,
    Accent,
    Good,
    Info,
    Warn,
    Bad,
}

impl Tone {
    pub fn colours(self) -> &'static str {
        match self {
            Self::Plain => "bg-well text-muted",
            Self::Accent => "bg-accent-soft text-link",
            Self::Good => "bg-good-soft text-good",
            Self::Info => "bg-info-soft text-info",
            Self::Warn => "bg-warn-soft text-warn",
            Self::Bad => "bg-bad-soft text-bad",
        }
    }
}

pub fn notice(tone: Tone, lead: impl Into<String>, rest: AnyView, actions: Vec<AnyView>) -> AnyView {
    let class = format!("flex flex-wrap items-center gap-x-4 gap-y-2 rounded-lg px-3.5 py-2.5 {}", tone.colours());
    view! {
        <div class=class role=if matches!(tone, Tone::Bad) { "alert" } else { "status" }>
            <p class="min-w-0 flex-1 basis-64">
                <strong class="font-semibold">{lead.into()}</strong> " " <span class="text-ink">{rest}</span>
            </p>
            {actions}
        </div>
    }
    .into_any()
}

/// Says which of these parts the source lacks, and why.
pub fn unknown_parts(ui: &Ui, parts: &[Part]) -> AnyView {
    let gaps = parts.iter().filter_map(|&part| Some(format!("{}: {}. ", part.label(), ui.coverage.why_missing(part)?)));
    match gaps.collect::<String>() {
        none if none.is_empty() => nothing(),
        gaps => {
            let rest = row(vec![words(gaps), link(ui, Page::Source.route(), "All that this source lacks")]);
            notice(Tone::Plain, "Unknown here.", rest, Vec::new())
        }
    }
}

/// The whole of a page that cannot do without these parts, if one is missing.
pub fn unanswerable(ui: &Ui, title: &str, parts: &[Part]) -> Option<AnyView> {
    let advice = "Point offerscope at the master itself, or open its reply to GET_STATE.";
    let is_lacking = parts.iter().any(|&part| !ui.knows(part));
    is_lacking.then(|| stack(vec![headed(ui, title, advice), unknown_parts(ui, parts)]))
}

pub fn loading(what: &'static str) -> AnyView {
    view! { <p class="py-2 text-muted motion-safe:animate-pulse" role="status">{what}</p> }.into_any()
}
