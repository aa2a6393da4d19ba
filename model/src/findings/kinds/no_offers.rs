use super::prelude::*;
use crate::explain::fixes;
use foldhash::HashSet;
use rayon::prelude::*;

pub const KIND: Kind = Kind {
    name: "no_offers",
    tally: "framework roles can be offered no agent",
    needs: &[Part::Agents, Part::Subscriptions],
    needs_full_view: false,
    onset: Onset::Fleeting,
};

/// Looking for fixes takes many explanations. The rest have theirs on the Exclusions page.
const MOST_WITH_FIXES: usize = 24;

pub(super) fn find(facts: &Facts) -> Vec<Finding> {
    let starved = facts.outlooks.iter().filter(|outlook| outlook.reach.is_starved()).collect_vec();
    let at_a_limit: HashSet<(FrameworkId, RoleId)> =
        facts.blocked.iter().flat_map(|blocked| blocked.starved.iter().map(|&id| (id, blocked.role))).collect();
    let findings = starved.into_par_iter().enumerate().map(|(index, outlook)| {
        let (framework, role) = (outlook.reach.framework, outlook.reach.role);
        let fix =
            (index < MOST_WITH_FIXES).then(|| fixes(&outlook.explain(facts.cluster)).into_iter().next()).flatten();
        let has_one_role = facts.cluster.frameworks[framework].subscriptions.len() == 1;
        let constraints = outlook.request.constraints.as_deref().filter(|groups| !groups.is_empty());
        Finding {
            severity: Severity::Error,
            message: text![
                framework,
                " can be offered no agent",
                if has_one_role { text![] } else { text![" in role ", role] }
            ],
            detail: text![
                outlook.reach.cause.clone(),
                fix.as_ref().map(|fix| format!(" {}.", fix.title())).unwrap_or_default()
            ],
            evidence: [text!["It is connected, and has not suppressed role ", role, "."]]
                .into_iter()
                .chain(constraints.map(|groups| text!["Its constraints: ", crate::constraints::readable(groups), "."]))
                .collect(),
            remedy: fix.map_or_else(
                || "See which rule withholds each agent, on the Exclusions page or with offerscope explain.".into(),
                |fix| {
                    text![
                        agree(fix.changes.len(), "Make this edit: ", "Make these edits: "),
                        Text::list(fix.changes.clone()),
                        ". The result was checked against every rule of the allocator: ",
                        fix.outcome()
                    ]
                },
            ),
            roles: vec![role],
            frameworks: vec![framework],
            explained_by: Some((framework, role)),
            is_symptom: at_a_limit.contains(&(framework, role)),
            ..Finding::default()
        }
    });
    findings.collect()
}
