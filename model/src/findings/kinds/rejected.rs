use super::prelude::*;
use crate::words::count;
use std::collections::BTreeMap;

pub const KIND: Kind = Kind {
    name: "rejected_by_master",
    tally: "sorts of request have been rejected by the master",
    needs: &[Part::Frameworks],
    needs_full_view: false,
    onset: Onset::Sudden,
};

/// The counters never go down, so they are news only for a while.
const RECENT_MS: i64 = 900_000;

pub(super) fn find(facts: &Facts) -> Vec<Finding> {
    let Some(Rejections { tasks, operations, .. }) = &facts.cluster.master.rejections else { return Vec::new() };
    let all =
        [("task", tasks, facts.rises.tasks.last_rise), ("operation", operations, facts.rises.operations.last_rise)];
    all.into_iter()
        .filter(|(_, counts, _)| !counts.is_empty())
        .map(|(noun, counts, last_rise)| finding(facts, noun, counts, last_rise))
        .collect()
}

fn finding(
    &Facts { cluster, clocks, .. }: &Facts,
    noun: &str,
    counts: &BTreeMap<String, u64>,
    last_rise: Option<Timestamp>,
) -> Finding {
    let since_rise = clocks.read_at.zip(last_rise).map(|(now, then)| now - then);
    let since_election = clocks.master_now.zip(cluster.master.elected).map(|(now, then)| now - then);
    let is_recent = since_rise.or(since_election).is_none_or(|ms| ms < RECENT_MS);
    let is_likely = |(_, one): &(FrameworkId, &Framework)| one.call_counts.accepts > one.call_counts.operations;
    let likely = cluster.live_frameworks().filter(is_likely).collect_vec();
    let whose = match &likely[..] {
        [] => text![],
        _ => text![" The likely sender is ", Text::either(likely.iter().map(|&(id, _)| id)), "."],
    };
    let when = match last_rise {
        Some(time) => text![" The last was seen ", Span::Time(time), "."],
        None if is_recent => text![],
        None => text![" That may have been long ago."],
    };
    let by_cause = counts.iter().map(|(cause, &number)| text![count(number), " counted as ", Text::code(cause), "."]);
    let hints = evidence(&likely, |&(id, one)| {
        let CallCounts { accepts, operations } = one.call_counts;
        text![
            id,
            " has sent ",
            plural(accepts, "accept"),
            ", of which the master carried out ",
            plural(operations, "operation"),
            "."
        ]
    });
    Finding {
        key: noun.to_owned(),
        severity: if is_recent { Severity::Warning } else { Severity::Info },
        message: text![
            "The master has rejected ",
            plural(counts.values().fold(0, |sum: u64, &more| sum.saturating_add(more)), noun),
            " since it was elected"
        ],
        detail: text!["It keeps no record of them, only counters that name no framework.", whose, when],
        evidence: by_cause.chain(hints).collect(),
        remedy: "The scheduler's log and the master's say what was wrong with each.".into(),
        frameworks: likely.into_iter().map(|(id, _)| id).collect(),
        ..Finding::default()
    }
}
