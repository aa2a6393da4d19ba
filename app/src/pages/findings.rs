use crate::components::badges::severity_mark;
use crate::components::controls::{disclosure, listing};
use crate::components::findings::{brief, nothing_found, of_kind};
use crate::components::layout::{Tone, boxed, bullets, facts, footnote, headed, notice, paragraph, stack, wrapped};
use crate::components::prose::{chip, link, link_as, maybe, prose, row, words};
use crate::components::table::{Cell, Table};
use crate::routing::Page;
use crate::ui::Ui;
use itertools::Itertools;
use leptos::prelude::*;
use model::findings::{DATA_LOSS, Finding, KINDS, Severity, grouped, releases};
use model::text;
use model::words::{Text, agree, count, plural};

/// Of one kind, in full.
const PAGE: usize = 10;

pub fn page(ui: &Ui) -> AnyView {
    let (all, kind) = (&ui.report.findings, ui.route.get("kind"));
    let kinds = all.iter().map(|finding| &*finding.kind).counts();
    let of_kinds = KINDS.iter().filter_map(|one| {
        let label = format!("{} {}", one.name.replace('_', " "), count(*kinds.get(one.name)?));
        Some(chip(ui, of_kind(one.name), label, kind == Some(one.name)))
    });
    let everything = chip(ui, Page::Findings.route(), format!("all {}", count(all.len())), kind.is_none());
    let chips = (!all.is_empty()).then(|| wrapped([everything].into_iter().chain(of_kinds).collect()));

    let unjudged = ui.unjudged().join(", ").replace('_', " ");
    let unjudged = (!unjudged.is_empty()).then(|| {
        notice(Tone::Plain, "Not checked,", words(format!("as this source shows too little: {unjudged}.")), Vec::new())
    });
    let list = match kind {
        Some(kind) => one_kind(ui, kind),
        None => {
            let causes = all.iter().enumerate().filter(|(_, finding)| !finding.is_symptom);
            let rows = grouped(causes).into_iter().map(|alike| match alike[..] {
                [only] => in_full(ui, &all[only]),
                _ => boxed("card p-4.5", vec![brief(ui, &alike)]),
            });
            let symptoms = all.iter().filter(|finding| finding.is_symptom).collect_vec();
            let folded = symptoms.first().map(|first| {
                let lead = format!("Folded into the finding of {} cause: ", agree(symptoms.len(), "its", "their"));
                footnote(row(vec![
                    words(lead),
                    link(ui, of_kind(&first.kind), plural(symptoms.len(), "finding")),
                    words("."),
                ]))
            });
            rows.chain(folded).collect()
        }
    };
    stack(vec![
        headed(
            ui,
            headline(ui, all),
            "Worst first. Suppression, static reservations and constraints that exclude some agents are normal, and are not listed.",
        ),
        maybe(unjudged),
        maybe(chips),
        stack(list),
        table(ui, kind),
    ])
}

fn headline(ui: &Ui, findings: &[Finding]) -> Text {
    let [errors, warnings, notes] =
        Severity::ALL.map(|severity| findings.iter().filter(|one| one.severity == severity).count());
    let serious = [(errors, "error"), (warnings, "warning")].into_iter().filter(|part| part.0 > 0);
    match (errors + warnings, notes) {
        (0, 0) => nothing_found(ui).into(),
        (0, _) => text![
            "Nothing needs attention, and ",
            plural(notes, "finding"),
            agree(notes, " is", " are"),
            " for information"
        ],
        (all, _) => text![
            Text::list(serious.map(|(number, noun)| plural(number, noun))),
            agree(all, " needs", " need"),
            " attention"
        ],
    }
}

fn one_kind(ui: &Ui, kind: &str) -> Vec<AnyView> {
    let alike = ui.report.findings.iter().filter(|finding| finding.kind == kind).collect_vec();
    let from = ui.route.text("from").parse::<usize>().ok().filter(|&from| from < alike.len()).unwrap_or(0);
    let to = alike.len().min(from + PAGE);
    let turn = |label, from: usize| link_as(ui, "button", of_kind(kind).with("from", from.to_string()), label);
    let pager = (alike.len() > PAGE).then(|| {
        wrapped(vec![
            maybe((to < alike.len()).then(|| turn("Next", to))),
            maybe((from > 0).then(|| turn("Previous", from.saturating_sub(PAGE)))),
            footnote(words(format!("{} to {} of {}", count(from + 1), count(to), count(alike.len())))),
        ])
    });
    let none =
        alike.is_empty().then(|| paragraph("card p-4.5 text-muted", words("There is no finding of this kind now.")));
    [maybe(pager), maybe(none)].into_iter().chain(alike[from..to].iter().map(|finding| in_full(ui, finding))).collect()
}

fn in_full(ui: &Ui, finding: &Finding) -> AnyView {
    let evidence = bullets(finding.evidence.iter().map(|line| prose(ui, line.clone())).collect());
    let why = finding
        .explained_by
        .map(|(framework, role)| link(ui, ui.to_exclusions(framework, role), "See why, and try a fix"));
    let remedy = vec![row(vec![prose(ui, finding.remedy.clone()), words(" "), maybe(why)])];
    let remedy = boxed(
        "grid grid-cols-1 gap-2",
        vec![paragraph("", row(remedy)), maybe(finding.has_releases().then(|| requests(ui, finding)))],
    );
    let parts = [
        (!finding.amounts.is_empty()).then(|| ("Amount", words(ui.say_all(&finding.amounts)))),
        (!finding.evidence.is_empty()).then_some(("Evidence", evidence)),
        Some(("What to do", remedy)),
    ];
    view! {
        <article class="card grid grid-cols-[auto_minmax(0,1fr)] gap-x-2.5 p-4.5" data-kind=finding.kind.clone()>
            <span class="row-span-3 flex h-5 items-center">{severity_mark(finding.severity)}</span>
            <h2 class="font-semibold">{prose(ui, finding.message.clone())}</h2>
            <p class="mt-0.5 text-muted">{prose(ui, finding.detail.clone())}</p>
            <div class="mt-3 border-t border-line pt-3">{facts(parts.into_iter().flatten().collect())}</div>
        </article>
    }
    .into_any()
}

fn requests(ui: &Ui, finding: &Finding) -> AnyView {
    let mut all = releases(ui, finding);
    let shown = all.by_ref().take(PAGE).collect_vec();
    let warning =
        shown.iter().any(|one| one.destroys_data).then(|| notice(Tone::Warn, DATA_LOSS, words(""), Vec::new()));
    let listings = shown.iter().map(|one| {
        let blanks = if one.has_blanks { ". Fill in each [redacted] label from the master's own reply" } else { "" };
        listing("Copy", prose(ui, text!["For ", one.agent, ", in this order", blanks]), one.commands.join("\n"))
    });
    let rest = all.next().map(|_| footnote(words("offerscope check --json prints the requests for the other agents.")));
    let never = footnote(words("offerscope never sends these. Add your own credentials with curl's -u."));
    disclosure(
        "Show the requests that release it".to_owned(),
        warning.into_iter().chain(listings).chain(rest).chain([never]).collect(),
    )
}

/// For a kind with too many to read in full.
fn table(ui: &Ui, kind: Option<&str>) -> AnyView {
    let alike = ui.report.findings.iter().positions(|finding| Some(&*finding.kind) == kind);
    let rows = Some(alike.enumerate().collect_vec()).filter(|rows| rows.len() > PAGE).unwrap_or_default();
    Table::new(ui, "All of this kind", "", rows)
        .text("Finding", 40, |ui, row| Cell::prose(ui, ui.report.findings[row.1].message.clone()))
        .amounts(&ui.resource_names(), |ui, row, name| Some(ui.report.findings[row.1].amounts.get(name)))
        .picture("Remedy", 6, |ui, row| Cell::plain("Show").linked(ui.here().with("from", row.0.to_string())))
        .hosts({
            let snapshot = ui.loaded.snapshot.clone();
            move |row| snapshot.report.findings[row.1].agents.clone()
        })
        .card_if_any()
}
