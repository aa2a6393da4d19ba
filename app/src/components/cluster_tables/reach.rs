use itertools::Itertools;
use logic::look::{Bar, Paint, Tone};
use logic::page_text;
use logic::page_text::link;
use logic::table::{Cell, Table};
use model::cluster::FrameworkState;
use model::gates::{Step, Verdict};
use model::order::Ordered;
use model::rollups::Reach;
use model::snapshot::Snapshot;
use queries::links;
use queries::routing::params::Selected;
use queries::routing::{AgentSelection, Route};

pub const REACH_PAINTS: [Paint; 4] = [Paint::Offerable, Paint::Offered, Paint::Uncertain, Paint::Withheld];

/// How many agents each framework role can be offered, the starved ones first.
pub fn reach_table(snapshot: &Snapshot, wanted: &dyn Fn(&Reach) -> bool) -> Table {
    let rows = snapshot.report.reach.iter().filter(|one| wanted(one)).ordered_by_key(|one| !one.is_starved());
    let rows = rows.cloned().collect_vec();
    // Offers come and go in a cluster that is watched, and the column stays.
    let has_offers = snapshot.report.flow.watched_since.is_some() || rows.iter().any(|one| one.on_offer > 0);
    let has_doubts = rows.iter().any(|one| one.uncertain > 0);
    let all = snapshot.cluster.agents.len();
    let counted = |show: AgentSelection, number: fn(&Reach, usize) -> usize| {
        move |snapshot: &Snapshot, one: &Reach| {
            Cell::count_of(
                Some(number(one, all)),
                exclusions(snapshot, one).with(Selected { show: Some(show.clone()) }),
            )
        }
    };
    let key = |Snapshot { cluster, .. }: &Snapshot, one: &Reach| {
        format!("{} {}", cluster.frameworks[one.framework].id, cluster.roles[one.role].name)
    };
    Table::of(snapshot, rows, key)
        .name("framework", "Framework", 11, |snapshot, one| {
            Cell::plain(&snapshot.cluster.frameworks[one.framework].label).linked(exclusions(snapshot, one))
        })
        .name("role", "Role", 9, |snapshot, one| Cell::prose(snapshot, one.role))
        .name("state", "State", 8, |snapshot, one| match snapshot.cluster.frameworks[one.framework].state {
            _ if one.is_starved() => Cell::badge(Tone::Bad, "No offers"),
            _ if one.asking => {
                let standing = snapshot.report.flow.standing(one.framework, one.role);
                Cell::badge(standing, standing.label().unwrap_or("Asking"))
            }
            FrameworkState::Active | FrameworkState::Unknown => Cell::badge(Tone::Plain, "Suppressed"),
            state => Cell::badge(state, state.label()),
        })
        .picture("agents", "Agents", 6, move |_, one| {
            let parts = [
                (Paint::Offerable, one.offerable),
                (Paint::Offered, one.on_offer),
                (Paint::Uncertain, one.uncertain),
                (if one.asking { Paint::Withheld } else { Paint::NotAsking }, all - one.open()),
            ];
            Cell::default().with_bar(Bar::of_counts(parts, all))
        })
        .number(
            "offerable",
            "Offerable",
            5,
            counted(AgentSelection::Verdict(Verdict::Offerable), |one, _| one.offerable),
        )
        .number("on_offer", "On offer", 5, counted(AgentSelection::Verdict(Verdict::OnOffer), |one, _| one.on_offer))
        .only_if(has_offers)
        .number(
            "uncertain",
            "Uncertain",
            5,
            counted(AgentSelection::Verdict(Verdict::Uncertain), |one, _| one.uncertain),
        )
        .only_if(has_doubts)
        .number(
            "withheld",
            "Withheld",
            5,
            counted(AgentSelection::Verdict(Verdict::Withheld), |one, all| all - one.open()),
        )
        .number(
            "fail_constraints",
            "Fail constraints",
            8,
            counted(AgentSelection::Failing(Step::Constraints), |one, _| one.excluded_by_constraints),
        )
        .only_if(snapshot.cluster.policy.has_constraints != Some(false))
        .remark("why", "Why", 28, |snapshot, one| {
            Cell::prose(snapshot, one.cause.clone())
                .followed_by(page_text![" ", link(exclusions(snapshot, one), "Explain")])
        })
        .when_empty("No framework is subscribed here.")
        .build()
}

fn exclusions(snapshot: &Snapshot, reach: &Reach) -> Route {
    links::exclusions(&snapshot.cluster, reach.framework, reach.role)
}
