//! Makes one identity's snapshots, from a read or from the events since. It blocks.

use super::follower::Follower;
use super::prepared::{Heard, Prepared};
use super::timetable::Step;
use crate::mesos::{ReadError, Reading, wall_clock};
use foldhash::HashSet;
use ingest::Endpoint;
use ingest::decode::{Decoded, Tracker, catch_up};
use model::cluster::{Clocks, Cluster, Workload};
use model::snapshot::Watch;
use std::time::{Duration, Instant};

pub struct Workshop {
    /// What the last minutes have shown this identity.
    watch: Watch,
    tracker: Tracker,
    /// Marathon's apps are narrowed to what a person sees.
    is_for_person: bool,
}

pub struct CaughtUp {
    pub prepared: Prepared,
    pub taking_in: Duration,
    pub judging: Option<Duration>,
}

impl Workshop {
    pub fn new(watch: Watch, is_for_person: bool) -> Self {
        Self { watch, tracker: Tracker::default(), is_for_person }
    }

    /// Also tells whether the master's counts speak against tasks that were not read again.
    pub fn prepare(
        &mut self,
        mut reading: Reading,
        heard: Heard,
        earlier: Option<&Prepared>,
        follower: &Follower,
    ) -> Result<(Prepared, bool), ReadError> {
        // A task may have come and gone, and its framework too, with only the events to show for it.
        if let Some(earlier) = earlier.filter(|earlier| earlier.heard.tasks_at < heard.tasks_at) {
            self.remember_ends(earlier, follower);
        }
        let heard = add_events(&mut reading, heard, follower);
        let decoded = self.decode(&mut reading, earlier)?;
        let is_in_doubt = reading.has_earlier_tasks()
            && self.tracker.disagrees_with(&decoded.cluster, heard.read_at.saturating_sub(heard.tasks_at));
        follower.with_log(|log| log.forget_before(heard.tasks_at));
        Ok((Prepared::new(reading, decoded, Some(&mut self.watch)).having(heard), is_in_doubt))
    }

    pub fn catch_up(&mut self, latest: &Prepared, follower: &Follower, step: Step) -> Result<CaughtUp, ReadError> {
        let began = Instant::now();
        let ahead = wall_clock().zip(latest.clocks.read_at).map_or(0, |(now, then)| now - then);
        let clocks = Clocks { tasks_ahead_ms: ahead.max(1), ..latest.clocks };
        let judges = step == Step::TakeInAndJudge;
        let tasks =
            (!judges || knows_all_frameworks(latest, follower)).then(|| self.tasks_of(latest, follower)).flatten();
        let Some((cluster, workload, heard)) = tasks else {
            let mut reading = latest.reading.clone();
            let heard = add_events(&mut reading, latest.heard, follower);
            let decoded = Decoded { clocks, ..self.decode(&mut reading, Some(latest))? };
            let prepared = Prepared::new(reading, decoded, Some(&mut self.watch)).having(heard);
            return Ok(CaughtUp { prepared, taking_in: Duration::ZERO, judging: Some(began.elapsed()) });
        };
        let mut snapshot = latest.snapshot.caught_up(cluster, &workload, clocks);
        let taking_in = began.elapsed();
        if judges {
            snapshot.revise_findings(&workload, clocks);
        }
        let judging = judges.then(|| began.elapsed() - taking_in);
        Ok(CaughtUp { prepared: latest.caught_up(snapshot, workload, heard), taking_in, judging })
    }

    fn remember_ends(&mut self, earlier: &Prepared, follower: &Follower) {
        let has_events =
            earlier.reading.can_take_events() && follower.with_log(|log| log.end()) > earlier.heard.tasks_at;
        let Some(now) = earlier.clocks.master_now.filter(|_| has_events) else { return };
        let tasks = knows_all_frameworks(earlier, follower).then(|| self.tasks_of(earlier, follower)).flatten();
        let whole = || {
            let mut reading = earlier.reading.clone();
            let heard = add_events(&mut reading, earlier.heard, follower);
            self.decode(&mut reading, Some(earlier)).ok().map(|decoded| (decoded.cluster, decoded.workload, heard))
        };
        if let Some((cluster, workload, _)) = tasks.or_else(whole) {
            self.watch.ended_tasks.watch(&cluster, &workload, now);
        }
    }

    fn tasks_of(&mut self, latest: &Prepared, follower: &Follower) -> Option<(Cluster, Workload, Heard)> {
        let Prepared { reading, snapshot, workload, clocks, heard, .. } = latest;
        let from = heard.tasks_at + self.tracker.applied();
        let (news, up_to) = follower.with_log(|log| (log.reply(from, heard.read_at), log.end()));
        let (cluster, workload) =
            catch_up(&reading.replies, news.as_ref(), &mut self.tracker, &snapshot.cluster, workload, *clocks)?;
        Some((cluster, workload, Heard { up_to, ..*heard }))
    }

    fn decode(&mut self, reading: &mut Reading, earlier: Option<&Prepared>) -> Result<Decoded, ReadError> {
        let earlier = earlier.map(|prepared| &prepared.reading);
        let decode = if self.is_for_person { Reading::decode_for_person } else { Reading::decode };
        // After a failure the tracker no longer matches the latest snapshot.
        decode(reading, earlier, &mut self.tracker).inspect_err(|_| self.tracker = Tracker::default())
    }
}

fn add_events(reading: &mut Reading, heard: Heard, follower: &Follower) -> Heard {
    let (events, up_to) = follower.with_log(|log| (log.reply(heard.tasks_at, heard.read_at), log.end()));
    if let Some(events) = events.filter(|_| reading.can_take_events()) {
        reading.replies.bodies.insert(Endpoint::Events, events);
    }
    Heard { up_to, ..heard }
}

fn knows_all_frameworks(latest: &Prepared, follower: &Follower) -> bool {
    let known: HashSet<&str> = latest.snapshot.cluster.frameworks.iter().map(|one| &*one.id).collect();
    follower.with_log(|log| log.frameworks_from(latest.heard.tasks_at).all(|id| known.contains(id)))
}
