mod card;

use crate::components::findings::{Brief, BriefView, nothing_found};
use crate::components::flow::{Each, Present, When, part};
use crate::components::history::{Onsets, use_onsets};
use crate::components::layout::{Answer, Heading, Notice, Wrapped};
use crate::components::links::{Chip, Chips, Link};
use crate::components::prose::{Footnote, Paragraph};
use crate::components::table::DataTable;
use crate::data::{derive, show, use_unjudged};
use crate::router::use_params;
use card::{FindingCard, FullFinding};
use itertools::Itertools;
use leptos::prelude::*;
use logic::look::Tone;
use logic::page_text;
use logic::page_text::{PageText, link};
use logic::table::{Cell, Table};
use model::findings::{Finding, KINDS, Severity, grouped};
use model::snapshot::Snapshot;
use model::words::{agree, count, plural};
use queries::links;
use queries::routing::params::Findings;
use queries::routing::{Destination, FindingSet, Page};

/// How many are shown in full at a time.
const PAGE: usize = 10;
const BELOW: &str = "The worst findings come first. Suppression, static reservations and constraints that exclude some agents are normal, and are not listed.";

#[derive(Clone, PartialEq)]
enum Entry {
    One(FullFinding),
    Group(Brief),
}

#[derive(Clone, PartialEq)]
struct Pager {
    shown: String,
    next: Option<Destination>,
    previous: Option<Destination>,
}

#[component]
pub fn FindingsPage() -> impl IntoView {
    let (asked, unjudged) = (use_params::<Findings>(), use_unjudged());
    let answer = show(move |snapshot| Answer::new(headline(snapshot), BELOW));
    let is_early = show(|snapshot| snapshot.report.flow.watched_since.is_some() && !snapshot.report.flow.has_lasted);
    let not_checked = move || {
        let so_far = if is_early.get() { " so far" } else { "" };
        let kinds = unjudged.read().join(", ").replace('_', " ");
        PageText::from((!kinds.is_empty()).then(|| format!("as this source shows too little{so_far}: {kinds}.")))
    };
    let entries = show(move |snapshot| entries(snapshot, &asked.read()));
    let none = move || {
        let is_empty = is_narrowed(&asked.read()) && entries.read().is_empty();
        PageText::from(is_empty.then_some("There is no finding of this kind now."))
    };
    let onsets = use_onsets();
    let pager = show(move |snapshot| pager(snapshot, &asked.read()));
    view! {
        <Heading answer />
        <Notice tone=Tone::Plain lead="Not checked," text=not_checked />
        <Wrapped><Chips chips=show(move |snapshot| chips(snapshot, &asked.read())) /></Wrapped>
        <Present value=pager let:pager><PagerView pager /></Present>
        <Paragraph class="card p-4.5 text-muted" text=none />
        <Each items=entries key=Entry::key let:entry><EntryView entry onsets /></Each>
        <Footnote text=show(move |snapshot| folded(snapshot, &asked.read())) />
        <When holds=move || pager.read().is_some()>
            <DataTable label="All of this kind" table=derive(move |snapshot| table(snapshot, &asked.read())) />
        </When>
    }
}

#[component]
fn PagerView(pager: Memo<Pager>) -> impl IntoView {
    view! {
        <Wrapped>
            <Present value=part(pager, |pager| pager.next.clone()) let:to><Link class="button" to>"Next"</Link></Present>
            <Present value=part(pager, |pager| pager.previous.clone()) let:to><Link class="button" to>"Previous"</Link></Present>
            <p class="text-xs text-muted">{part(pager, |pager| pager.shown.clone())}</p>
        </Wrapped>
    }
}

impl Entry {
    fn key(&self) -> String {
        match self {
            Self::One(finding) => finding.key.clone(),
            Self::Group(brief) => brief.key.clone(),
        }
    }
}

#[component]
fn EntryView(entry: Memo<Entry>, onsets: Onsets) -> impl IntoView {
    let one = part(entry, |entry| if let Entry::One(finding) = entry { Some(finding.clone()) } else { None });
    let group = part(entry, |entry| if let Entry::Group(brief) = entry { Some(brief.clone()) } else { None });
    view! {
        <Present value=one let:finding><FindingCard finding onsets /></Present>
        <Present value=group let:brief><div class="card p-4.5"><BriefView brief /></div></Present>
    }
}

fn is_narrowed(asked: &Findings) -> bool {
    Findings { from: None, ..asked.clone() } != Findings::default()
}

fn first_shown(asked: &Findings, all: usize) -> usize {
    asked.from.filter(|&from| from < all).unwrap_or(0)
}

fn entries(snapshot: &Snapshot, asked: &Findings) -> Vec<Entry> {
    let in_full = |finding| Entry::One(FullFinding::of(snapshot, finding));
    if is_narrowed(asked) {
        let all = asked.matching(snapshot);
        let from = first_shown(asked, all.len());
        return all.into_iter().skip(from).take(PAGE).map(in_full).collect();
    }
    let causes = Findings { set: Some(FindingSet::Causes), ..Findings::default() };
    let groups = grouped(causes.matching(snapshot).into_iter()).into_iter();
    groups
        .map(
            |alike| {
                if let [only] = alike[..] { in_full(only) } else { Entry::Group(Brief::of(snapshot, &alike, &causes)) }
            },
        )
        .collect()
}

fn pager(snapshot: &Snapshot, asked: &Findings) -> Option<Pager> {
    let all = Some(asked.matching(snapshot).len()).filter(|&all| is_narrowed(asked) && all > PAGE)?;
    let from = first_shown(asked, all);
    let (to, starting) =
        (all.min(from + PAGE), |from| Destination::here(Findings { from: Some(from), ..asked.clone() }));
    Some(Pager {
        shown: format!("{} to {} of {}", count(from + 1), count(to), count(all)),
        next: (to < all).then(|| starting(to)),
        previous: (from > 0).then(|| starting(from.saturating_sub(PAGE))),
    })
}

fn chips(snapshot: &Snapshot, asked: &Findings) -> Vec<Chip> {
    let all = &snapshot.report.findings;
    if all.is_empty() {
        return Vec::new();
    }
    let is_by_kind_alone = !is_narrowed(&Findings { kind: None, ..asked.clone() });
    let counts = all.iter().map(|finding| &*finding.kind).counts();
    let of_kinds = KINDS.iter().filter_map(|kind| {
        let label = format!("{} {}", kind.name.replace('_', " "), count(*counts.get(kind.name)?));
        let is_chosen = is_by_kind_alone && asked.kind.as_deref() == Some(kind.name);
        Some(Chip::new(kind.name, label, links::findings_of_kind(kind.name), is_chosen))
    });
    let everything = Chip::new("all", format!("all {}", count(all.len())), Page::Findings, !is_narrowed(asked));
    let noun = match asked.set {
        Some(FindingSet::Symptoms) => "folded finding",
        Some(FindingSet::Lesser) => "lesser finding",
        _ => "chosen finding",
    };
    let narrowing =
        (!is_by_kind_alone).then(|| Chip::narrowing(plural(asked.matching(snapshot).len(), noun), Page::Findings));
    [everything].into_iter().chain(of_kinds).chain(narrowing).collect()
}

fn folded(snapshot: &Snapshot, asked: &Findings) -> PageText {
    let symptoms = Findings { set: Some(FindingSet::Symptoms), ..Findings::default() };
    let number = symptoms.matching(snapshot).len();
    if number == 0 || is_narrowed(asked) {
        return PageText::default();
    }
    let lead = format!("Folded into the finding of {} cause: ", agree(number, "its", "their"));
    page_text![lead, link(Page::Findings.with(symptoms), plural(number, "finding")), "."]
}

fn headline(snapshot: &Snapshot) -> String {
    let findings = &snapshot.report.findings;
    let [errors, warnings, notes] =
        Severity::ALL.map(|severity| findings.iter().filter(|one| one.severity == severity).count());
    match (errors + warnings, notes) {
        (0, 0) => nothing_found(snapshot).to_owned(),
        (0, _) => format!(
            "Nothing needs attention, and {} {} for information",
            plural(notes, "finding"),
            agree(notes, "is", "are")
        ),
        (all, _) => {
            let serious = [(errors, "error"), (warnings, "warning")].into_iter().filter(|&(number, _)| number > 0);
            format!(
                "{} {} attention",
                serious.map(|(number, noun)| plural(number, noun)).join(" and "),
                agree(all, "needs", "need")
            )
        }
    }
}

/// For when there are too many to read in full.
fn table(snapshot: &Snapshot, asked: &Findings) -> Table {
    let rows = asked.matching(snapshot).into_iter().cloned().collect_vec();
    Table::of(snapshot, rows, |_, finding: &Finding| finding.key.clone())
        .text("finding", "Finding", 40, |snapshot, finding| Cell::prose(snapshot, finding.message.clone()))
        .amounts(&snapshot.resource_names(), |_, finding, name| Some(finding.amounts.get(name)))
        .picture("remedy", "Remedy", 6, |_, finding| {
            Cell::plain("Show")
                .linked(Page::Findings.with(Findings { finding: Some(finding.key.clone()), ..Findings::default() }))
        })
        .hosts(|_, finding| finding.agents.clone())
        .build()
}
