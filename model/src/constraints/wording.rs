use super::{Pattern, Slack, value_of};
use crate::cluster::{AgentId, Cluster, Constraint, Predicate, Selector, ValueForm};
use crate::words::{Text, text};
use itertools::Itertools;

/// "a and b, or c".
pub fn readable(groups: &[Vec<Constraint>]) -> Text {
    Text::join(groups.iter().map(|group| Text::join(group.iter().map(Text::code), " and ")), ", or ")
}

/// The value that a selector reads on an agent, with whatever makes it surprising.
pub fn actual(cluster: &Cluster, agent: AgentId, selector: &Selector) -> Text {
    let Some(value) = value_of(cluster, agent, selector) else {
        return "absent".into();
    };
    let mut said = Text::code(&cluster.texts[value.text]);
    if value.form != ValueForm::Text {
        said.push(format!(" (a {}, which passes every text test)", value.form.label()));
    }
    if let Selector::Attribute(name) = selector {
        let same_name = cluster.attributes_of(agent).iter().filter(|one| &cluster.texts[one.name] == name);
        let later = Text::list(same_name.skip(1).map(|one| Text::code(&cluster.texts[one.value.text])));
        if !later.is_empty() {
            said.push(text![" (only the first counts, not ", later, ")"]);
        }
    }
    said
}

/// Why these agents, which all fail the constraint, fail it. `partly` is the regex made lax at both ends.
pub(crate) fn failure(
    cluster: &Cluster,
    constraint: &Constraint,
    agents: &[AgentId],
    partly: Option<&Pattern>,
) -> Text {
    let noun = || Text::code(constraint.selector.noun());
    let values = agents.iter().filter_map(|&agent| value_of(cluster, agent, &constraint.selector));
    let values = values.map(|value| value.text).unique().map(|text| &cluster.texts[text]).collect_vec();
    if values.is_empty() {
        let kind = if matches!(constraint.selector, Selector::Attribute(_)) { " attribute" } else { "" };
        return text!["has no ", noun(), kind];
    }
    let absent = agents.iter().any(|&agent| value_of(cluster, agent, &constraint.selector).is_none());
    let is = text![
        noun(),
        " is ",
        Text::either(absent.then(|| "absent".into()).into_iter().chain(values.iter().map(Text::code)))
    ];
    let operand = Text::code(if constraint.operand.is_empty() { "\"\"" } else { &constraint.operand });
    match constraint.predicate {
        Predicate::Equals => text![is, ", not ", operand],
        Predicate::Matches if partly.is_some_and(|partly| values.iter().all(|value| partly.matches(value))) => {
            text![is, ", which ", operand, " matches only in part"]
        }
        Predicate::Matches => text![is, ", which does not match ", operand],
        Predicate::NotMatches => text![is, ", which matches the forbidden ", operand],
        Predicate::NotEquals => text![is, ", which is forbidden"],
        Predicate::Exists | Predicate::NotExists => text![is, ", but must be absent"],
    }
}

impl Pattern {
    /// Matches any text that the constraint's regex matches a part of.
    pub(crate) fn partly(constraint: &Constraint) -> Option<Self> {
        let applies = constraint.predicate == Predicate::Matches && !constraint.operand.is_empty();
        applies.then(|| Self::new(&Slack::Both.around(&constraint.operand)).ok()).flatten()
    }
}
