use super::prelude::*;
use crate::explain::Scarcity;
use crate::findings::blocked::useless_offers;
use crate::rollups::Outlook;
use crate::words::percent;

pub const KIND: Kind = Kind {
    name: "useless_offers",
    tally: "framework roles get few offers or none that can start a task",
    needs: &[Part::Agents, Part::Subscriptions, Part::Quota, Part::Reservations],
    needs_full_view: true,
    onset: Onset::Fleeting,
};

pub(super) fn find(facts: &Facts) -> Vec<Finding> {
    let cluster = facts.cluster;
    let overweight = ESSENTIALS.map(|name| std::cell::LazyCell::new(move || furthest_over_its_weight(facts, name)));
    let finding = |outlook: &Outlook| {
        let (framework, role) = (outlook.reach.framework, outlook.reach.role);
        // The finding about the limit names those.
        let useless = useless_offers(outlook, facts.flow).filter(|useless| useless.scarcity != Scarcity::Limit)?;
        let which = if useless.is_total() { "Each offer" } else { "Each of the other offers" };
        let holder = overweight[usize::from(useless.name == MEM)]
            .as_ref()
            .filter(|(holder, _)| useless.scarcity == Scarcity::InUse && !cluster.is_within(role, *holder));
        Some(Finding {
            severity: Severity::Warning,
            message: match useless.is_total() {
                true => text![framework, " gets no offer in role ", role, " that could start a task"],
                false => text![framework, " in role ", role, " gets ", useless.outcome()],
            },
            detail: text![
                which,
                " would hold ",
                useless.contents(cluster),
                ": ",
                useless.reason(&outlook.explain(cluster)),
                ".",
                holder.map(|(_, said)| said.clone()).unwrap_or_default()
            ],
            evidence: vec![text![
                "It is asking for offers, and can be offered ",
                plural(outlook.reach.open(), "agent"),
                "."
            ]],
            remedy: text![
                useless.remedy(),
                holder
                    .map(|&(holder, _)| text![" A limit on ", holder, " would keep room for others."])
                    .unwrap_or_default()
            ],
            roles: [role].into_iter().chain(holder.map(|&(holder, _)| holder)).collect(),
            frameworks: vec![framework],
            explained_by: Some((framework, role)),
            ..Finding::default()
        })
    };
    facts.outlooks.iter().filter_map(finding).collect()
}

/// The top-level role whose part of a resource is the furthest above its part of the weights, with a sentence on that.
fn furthest_over_its_weight(&Facts { cluster, outlooks, .. }: &Facts, name: NameId) -> Option<(RoleId, Text)> {
    let top = |role| cluster.lineage(role).last();
    let roles = outlooks.iter().filter_map(|outlook| top(outlook.reach.role)).unique();
    let weights: Vec<(RoleId, f64)> =
        roles.map(|role| Some((role, cluster.roles[role].weight?))).collect::<Option<_>>()?;
    let all_weights: f64 = weights.iter().map(|&(_, weight)| weight).sum();
    let total =
        cluster.agents.iter().map(|agent| cluster.firm_amount(agent.total, name)).fold(0, Milli::saturating_add);
    let parts = weights.iter().map(|&(role, weight)| {
        (role, cluster.accounts().consumed[role].get(name), (total as f64 * weight / all_weights) as Milli)
    });
    let (role, held, fair) = parts.filter(|&(_, held, fair)| held > fair).max_by_key(|&(_, held, fair)| held - fair)?;
    let said = text![
        " Role ",
        role,
        format!(
            " has {} of the {}, where its weight is {} of all",
            percent(held, total),
            cluster.noun_of(name),
            percent(fair, total)
        ),
        ". Weights order offers, and take nothing back."
    ];
    Some((role, said))
}
