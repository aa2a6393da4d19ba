//! Our verdicts against the offers that Marathon itself has lately left unused.

use super::case::Case;
use super::rules::Rule;
use crate::cluster::{AgentId, AgentSet, Declined, Unmatched};
use crate::words::{Span, Text, text};
use itertools::Itertools;

/// An agent is offered again this soon after its decline has lapsed.
const SLACK_MS: i64 = 30_000;

pub(super) struct Disagreement {
    pub message: Text,
    /// Marathon declined for a reason that a smaller offer would not explain, and we see none.
    pub casts_doubt: bool,
}

/// `hits` has each rule with the agents that fail it. Only a refusal since the last change to the app counts.
pub(super) fn disagreements(
    case: &Case,
    hits: &[(Rule, AgentSet, AgentSet)],
    is_placeable: impl Fn(AgentId) -> bool,
) -> Vec<(AgentId, Disagreement)> {
    let Some((marathon, app)) = case.setting.source else { return Vec::new() };
    let Some((waiting, now)) = app.waiting.as_ref().zip(marathon.time.filter(|_| !marathon.is_stale)) else {
        return Vec::new();
    };
    let oldest =
        [Some(now - marathon.decline_ms - SLACK_MS), app.changed, waiting.last_launch, case.setting.last_change]
            .into_iter()
            .max()
            .flatten();
    let fails =
        |agent, wanted: fn(Rule) -> bool| hits.iter().any(|(rule, fails, _)| wanted(*rule) && fails.contains(agent));
    let disagreement = |Declined { agent, time, reasons }: &Declined| {
        let why = if reasons.is_empty() {
            "no reason".into()
        } else {
            Text::list(
                reasons.iter().unique_by(|reason| **reason as u8).map(|reason| Text::code(format!("{reason:?}"))),
            )
        };
        let said = text!["Marathon declined it ", Span::Time(*time), " with ", why];
        // What is left of an agent while it is on offer to another framework may lack any role or amount.
        let is_of_the_offer = |reason: &Unmatched| {
            !matches!(
                reason,
                Unmatched::UnfulfilledConstraint
                    | Unmatched::AgentMaintenance
                    | Unmatched::DeclinedScarceResources
                    | Unmatched::Other
            )
        };
        let blames_offer = reasons.iter().all(is_of_the_offer) && !reasons.is_empty();
        let (message, casts_doubt) = match is_placeable(*agent) {
            true if blames_offer && !reasons.contains(&Unmatched::UnfulfilledRole) => {
                (text![said, ". That offer may have held less than is free now"], false)
            }
            true => (text![said, ", though it passes every rule that offerscope knows"], true),
            false
                if fails(*agent, |rule| matches!(rule, Rule::Constraint(_)))
                    && !case.spec.is_resident()
                    && !reasons.contains(&Unmatched::UnfulfilledConstraint) =>
            {
                (text![said, ", and found no fault with its constraints"], false)
            }
            false => return None,
        };
        Some((*agent, Disagreement { message, casts_doubt }))
    };
    waiting.declined.iter().filter(|one| Some(one.time) > oldest).filter_map(disagreement).collect()
}
