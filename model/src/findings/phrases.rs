//! Wording that the kinds share.

use crate::cluster::AgentId;
use crate::order::Ordered;
use crate::words::{Members, Span, Text, count, plural, text};
use itertools::Itertools;

const MOST_EVIDENCE: usize = 8;

/// The first few lines, and a count of the rest.
pub fn evidence<T>(items: impl IntoIterator<Item = T>, line: impl Fn(T) -> Text) -> Vec<Text> {
    let mut items = items.into_iter();
    let mut lines = items.by_ref().take(MOST_EVIDENCE).map(line).collect_vec();
    lines.extend(Some(items.count()).filter(|&rest| rest > 0).map(|rest| text!["And ", count(rest), " more."]));
    lines
}

/// "db-4", or "12 agents".
pub fn places(agents: &[AgentId]) -> Text {
    let agents = agents.iter().copied().ordered().dedup().collect_vec();
    if agents.len() > 3 {
        Span::Count(plural(agents.len(), "agent"), Members::Agents(agents)).into()
    } else {
        Text::list(agents)
    }
}
