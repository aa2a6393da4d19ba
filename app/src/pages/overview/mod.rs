mod fleet;
mod resources;
mod stranded;

use crate::components::bars::{bar_rows, gauge_bar, gauge_caption};
use crate::components::cluster_tables::capacity_card;
use crate::components::findings::{all_findings, brief_list, nothing_found};
use crate::components::layout::{card, columns, empty, footnote, heading, stack, unknown_parts};
use crate::components::prose::{link, link_as, maybe, prose, row, separated, words};
use crate::routing::Page;
use crate::ui::Ui;
use itertools::Itertools;
use leptos::prelude::*;
use model::cluster::Part;
use model::findings::{KINDS, grouped};
use model::order::Ordered;
use model::words::{agree, percent, plural};

const MOST_FINDINGS: usize = 6;
const MOST_QUOTAS: usize = 6;

pub fn page(ui: &Ui) -> AnyView {
    let top = heading(words(headline(ui)), subline(ui), Vec::new());
    let unknown = unknown_parts(ui, &[Part::Agents, Part::Frameworks]);
    if ui.report.capacity.is_empty() {
        return stack(vec![top, unknown, columns(attention(ui), quota(ui))]);
    }
    stack(vec![
        top,
        unknown,
        resources::cards(ui),
        columns(attention(ui), fleet::map(ui)),
        columns(stranded::causes(ui), stack(vec![quota(ui), capacity_card(ui, &ui.report.capacity)])),
    ])
}

fn headline(ui: &Ui) -> String {
    let Some((&name, split)) = ui.report.capacity.first_key_value() else {
        return if ui.knows(Part::Agents) { "The cluster has no resources" } else { "This source lists no agents" }
            .to_owned();
    };
    let allocated = format!("{} of the {} is allocated", percent(split.allocated, split.total()), ui.noun_of(name));
    match ui.report.stranded.as_ref().map(|stranded| stranded.total().get(name)) {
        None => allocated,
        Some(0) => format!("{allocated}, and none is stranded"),
        Some(lost) => format!("{allocated}, and {} can be offered to no one", percent(lost, split.total())),
    }
}

fn subline(ui: &Ui) -> AnyView {
    let starved = ui.report.reach.iter().filter(|one| one.is_starved()).map(|one| one.framework).dedup().count();
    let starved = (starved > 0 && ui.knows(Part::Agents)).then(|| {
        let rest = format!(" {} asking for offers and can get none. ", agree(starved, "is", "are"));
        row(vec![link(ui, Page::Exclusions.route(), plural(starved, "framework")), words(rest)])
    });
    let counts = [
        (Page::Agents, ui.knows(Part::Agents).then(|| plural(ui.registered_agents(), "agent"))),
        (Page::Frameworks, ui.knows(Part::Frameworks).then(|| plural(ui.live_frameworks().count(), "framework"))),
        (Page::Allocations, ui.task_count().map(|tasks| plural(tasks, "task"))),
    ];
    let counts = counts.into_iter().filter_map(|(page, count)| {
        let list = if page == Page::Allocations { "tasks" } else { "" };
        Some(link(ui, page.route().with("list", list), count?))
    });
    row(vec![maybe(starved), separated(counts, ", ")])
}

fn attention(ui: &Ui) -> AnyView {
    let mut rows = grouped(ui.report.findings.iter().enumerate().filter(|(_, finding)| !finding.is_symptom));
    let rest: usize = rows.drain(rows.len().min(MOST_FINDINGS)..).map(|alike| alike.len()).sum();
    let unjudged = ui.unjudged().len();
    let body = vec![
        if rows.is_empty() { empty(format!("{}.", nothing_found(ui))) } else { brief_list(ui, &rows) },
        maybe(
            (rest > 0)
                .then(|| footnote(link(ui, Page::Findings.route(), format!("And {}", plural(rest, "lesser finding"))))),
        ),
        maybe((unjudged > 0).then(|| {
            footnote(words(format!("This source shows too little for {unjudged} of the {} checks.", KINDS.len())))
        })),
    ];
    card("Needs attention", vec![all_findings(ui)], body)
}

fn quota(ui: &Ui) -> AnyView {
    let gauges =
        ui.roles.indices().filter_map(|role| Some((role, ui.report.roles.gauges(ui, role).into_iter().next()?)));
    let gauges = gauges.ordered_by_key(|(_, gauge)| (!gauge.is_at_limit(), !gauge.is_under_guarantee())).collect_vec();
    let rows = gauges.iter().take(MOST_QUOTAS);
    let rows = rows.map(|(role, gauge)| [prose(ui, *role), gauge_bar(gauge, 0), gauge_caption(ui, gauge)]);
    let body = match gauges.len() {
        _ if !ui.knows(Part::Quota) => unknown_parts(ui, &[Part::Quota]),
        0 => empty(format!("No role{} has a guarantee or a limit.", ui.visible())),
        _ => bar_rows(rows.collect()),
    };
    let all = if gauges.len() > MOST_QUOTAS {
        format!("All {}", plural(gauges.len(), "quota"))
    } else {
        "All roles".to_owned()
    };
    card("Quota", vec![link_as(ui, "action print:hidden", Page::Roles.route(), all)], vec![body])
}
