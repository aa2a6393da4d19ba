use super::prelude::*;
use crate::gates::{Returned, Step};

pub const KIND: Kind = Kind {
    name: "quota_unmet",
    tally: "guarantees cannot be met or serve nobody",
    needs: &[Part::Agents, Part::Subscriptions, Part::Quota],
    needs_full_view: true,
    onset: Onset::Fleeting,
};

pub(super) fn find(facts: &Facts) -> Vec<Finding> {
    let (cluster, accounts) = (facts.cluster, facts.cluster.accounts());
    let findings = accounts.unmet(cluster, None, Returned::All).into_iter().filter_map(|(role, unmet)| {
        let own = facts.outlooks.iter().filter(|outlook| outlook.reach.role == role).collect_vec();
        let guarantee = cluster.say_all(&cluster.roles[role].quota.guarantee);
        let finding = Finding {
            key: cluster.roles[role].name.clone(),
            severity: Severity::Warning,
            evidence: vec![text![
                "It is guaranteed ",
                guarantee,
                ", and consumes ",
                cluster.say_all(&accounts.consumed[role]),
                "."
            ]],
            roles: vec![role],
            frameworks: own.iter().map(|outlook| outlook.reach.framework).collect(),
            ..Finding::default()
        };
        let Some(first) = own.first() else {
            let children = facts.outlooks.iter().any(|outlook| cluster.is_within(outlook.reach.role, role));
            return Some(Finding {
                message: text!["The guarantee of ", role, " keeps back ", cluster.say_all(&unmet), " for nobody"],
                detail: text![
                    "No framework is in the role",
                    if children { " itself, and its children cannot draw on it." } else { "." }
                ],
                remedy: "Lower or remove the guarantee, or start the framework that it is meant for.".into(),
                amounts: unmet,
                ..finding
            });
        };
        let eligible = own.iter().fold(first.eligible.clone(), |all, outlook| all.or(&outlook.eligible));
        let usable = eligible.without(&first.explain(cluster).failing(Step::Active));
        let mut within_reach = Quantities::default();
        for agent in usable.iter() {
            let rationed = cluster.inventory().on(agent).iter().filter(|lot| lot.is_rationed());
            rationed.for_each(|lot| within_reach.add(lot.name, lot.available(lot.offered)));
            if within_reach.covers(&unmet) {
                return None;
            }
        }
        let short = &unmet - &within_reach;
        let has = cluster.say_each(short.iter().map(|(name, _)| (name, within_reach.get(name))));
        Some(Finding {
            message: text!["The guarantee of ", role, " cannot be met: it is ", cluster.say_all(&short), " short"],
            detail: text![
                "It is owed ",
                cluster.say_all(&unmet),
                ", and the active agents that its frameworks can use have ",
                has,
                " free."
            ],
            remedy: "Add agents that its frameworks can use, free resources on those it has, or lower the guarantee."
                .into(),
            amounts: short,
            ..finding
        })
    });
    findings.collect()
}
