//! What the order of one service's runs shows.

use super::roster::{Ending, Run, Runs};
use crate::cluster::{TaskState, Timestamp};
use crate::order::Ordered;
use itertools::Itertools;
use std::cmp::Reverse;

/// Older failures are no finding, unless they are part of a slow loop.
pub(super) const RECENT_MS: i64 = 900_000;
/// A task that ran for longer did not fail soon after its launch.
pub(super) const SOON_MS: i64 = 300_000;
/// Marathon's default health check takes eight or nine minutes to kill a task that never passes.
const SOON_IF_KILLED_MS: i64 = 900_000;
/// Marathon's longest default backoff is an hour.
pub(super) const LONGEST_PAUSE_MS: i64 = 3_900_000;
const FEWEST_KILLS: usize = 5;
/// Closer kills are more likely a deploy's.
const LEAST_KILL_GAP_MS: i64 = 30_000;

impl Run<'_> {
    pub(super) fn ended_soon(&self) -> bool {
        let most = if self.task.state == TaskState::Killed { SOON_IF_KILLED_MS } else { SOON_MS };
        self.life_ms().is_none_or(|life| life <= most)
    }
}

/// The time from which a service's failures count. A backoff or a slow health check leaves too few of them in the last
/// minutes, so this reaches back through early failures in a row, as far as the last run that went well.
pub(super) fn counted_from(service: &Runs, now: Timestamp) -> Timestamp {
    const ENOUGH: usize = 5;
    let recent = now.saturating_sub(RECENT_MS);
    let failures = service.runs.iter().filter(|run| run.has_failed()).filter_map(|run| Some((run, run.ended()?)));
    let failures = failures.ordered_by_key(|&(_, end)| Reverse(end)).collect_vec();
    let [(last, end), (_, before), _, ..] = failures[..] else { return recent };
    // A loop that has missed its next turn has ended.
    let is_overdue = end < recent && now - end > (end - before) * 5 / 4 + 60_000;
    // A source may give no start time for them, and one may be the next attempt.
    let undated = service.running().filter(|run| run.started().is_none()).count();
    if is_overdue || undated > 1 || failures.iter().take_while(|(_, end)| *end >= recent).count() >= ENOUGH {
        return recent;
    }
    let has_lasted = |start: &Timestamp| now - start > last.life_ms().unwrap_or(0).saturating_mul(2).max(60_000);
    let finished = service.runs.iter().filter(|run| run.ending == Some(Ending::Finished)).filter_map(Run::ended);
    let last_good = service.running().filter_map(Run::started).filter(has_lasted).chain(finished).max();
    let mut next = now;
    let in_a_row = failures.iter().take_while(|&&(run, end)| {
        let pause = std::mem::replace(&mut next, run.started().unwrap_or(end)) - end;
        run.ended_soon() && pause <= LONGEST_PAUSE_MS && Some(end) > last_good
    });
    let in_a_row = in_a_row.map(|&(_, end)| end).collect_vec();
    in_a_row.last().filter(|_| in_a_row.len() >= 3).map_or(recent, |&first| first.min(recent))
}

/// The runs that were killed one at a time, each itself the replacement of a killed one. Marathon's ids tell a deploy
/// from that by themselves.
pub(crate) fn kill_loop<'a>(service: &Runs<'a>, now: Timestamp) -> Option<Vec<Run<'a>>> {
    let is_recent = |run: &&Run| {
        run.ended().is_some_and(|end| now - end <= RECENT_MS) && run.life_ms().is_some_and(|life| life <= SOON_MS)
    };
    let killed =
        service.runs.iter().filter(|run| run.ending == Some(Ending::Killed) && run.launch.is_none()).filter(is_recent);
    let killed = killed.copied().ordered_by_key(Run::ended).collect_vec();
    let follows = |(earlier, later): (&Run, &Run)| {
        later.started() >= earlier.ended()
            && later.ended().zip(earlier.ended()).is_some_and(|(a, b)| a - b >= LEAST_KILL_GAP_MS)
    };
    (killed.len() >= FEWEST_KILLS && !service.is_job() && killed.iter().tuple_windows().all(follows)).then_some(killed)
}
