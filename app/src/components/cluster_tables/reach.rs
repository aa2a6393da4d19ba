use crate::components::badges::framework_tone;
use crate::components::bars::{OFFERED, Paint, THIN, bar};
use crate::components::layout::Tone;
use crate::components::prose::{link, prose, remark, row, words};
use crate::components::table::{Cell, Table};
use crate::ui::Ui;
use itertools::Itertools;
use model::cluster::{FrameworkState, Milli};
use model::order::Ordered;
use model::rollups::Reach;

pub const REACH_PAINTS: [Paint; 4] =
    [("bg-good-fill", "Offerable"), OFFERED, ("hatched", "Uncertain"), ("bg-bad-faint", "Withheld")];

/// How many agents each framework role can be offered, the starved ones first.
pub fn reach_table(ui: &Ui, label: &str, prefix: &'static str, wanted: impl Fn(&Reach) -> bool) -> Table<Reach> {
    let rows = ui.report.reach.iter().filter(|one| wanted(one)).ordered_by_key(|one| !one.is_starved());
    let rows = rows.cloned().collect_vec();
    let (has_offers, has_doubts) = (rows.iter().any(|one| one.on_offer > 0), rows.iter().any(|one| one.uncertain > 0));
    let counted = |show: &'static str, number: fn(&Ui, &Reach) -> usize| {
        move |ui: &Ui, one: &Reach| {
            Cell::count_of(Some(number(ui, one)), ui.to_exclusions(one.framework, one.role).with("show", show))
        }
    };
    Table::new(ui, label, prefix, rows)
        .name("Framework", 11, |ui, one| {
            Cell::plain(&ui.frameworks[one.framework].label).linked(ui.to_exclusions(one.framework, one.role))
        })
        .name("Role", 9, |ui, one| Cell::prose(ui, one.role))
        .name("State", 8, |ui, one| match ui.frameworks[one.framework].state {
            _ if one.is_starved() => Cell::badge(Tone::Bad, "No offers"),
            _ if one.asking => Cell::badge(Tone::Good, "Asking"),
            FrameworkState::Active | FrameworkState::Unknown => Cell::badge(Tone::Plain, "Suppressed"),
            state => Cell::badge(framework_tone(state), state.label()),
        })
        .picture("Agents", 6, |ui, one| {
            let [offerable, on_offer, uncertain, withheld] = REACH_PAINTS.map(|paint| paint.0);
            let withheld = (if one.asking { withheld } else { "bg-line" }, ui.agents.len() - one.open());
            let parts = [(offerable, one.offerable), (on_offer, one.on_offer), (uncertain, one.uncertain), withheld];
            let parts = parts.map(|(colour, agents)| (colour, agents as Milli));
            Cell::plain("").drawn(move |ui| bar(THIN, &parts, ui.agents.len() as Milli))
        })
        .number("Offerable", 5, counted("verdict:Offerable", |_, one| one.offerable))
        .number("On offer", 5, counted("verdict:On offer", |_, one| one.on_offer))
        .only_if(has_offers)
        .number("Uncertain", 5, counted("verdict:Uncertain", |_, one| one.uncertain))
        .only_if(has_doubts)
        .number("Withheld", 5, counted("verdict:Withheld", |ui, one| ui.agents.len() - one.open()))
        .number("Fail constraints", 8, counted("fails:Constraints", |_, one| one.excluded_by_constraints))
        .only_if(ui.policy.has_constraints != Some(false))
        .text("Why", 28, |ui, one| {
            let (cause, to) = (one.cause.clone(), ui.to_exclusions(one.framework, one.role));
            Cell::plain(cause.plain(ui))
                .drawn(|ui| remark(row(vec![prose(ui, cause), words(" "), link(ui, to, "Explain")])))
        })
}
