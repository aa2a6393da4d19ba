//! One read of the master for a feed, which also opens its stream of events where that is safe.

use super::follower::Follower;
use super::master::Master;
use super::prepared::{Heard, Prepared};
use crate::mesos::{NotFollowed, Opened, Pace, Read, ReadError, Reading, Visit, Wants};
use ingest::decode::MasterTraits;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Others may have subscribed since an older count.
const COUNT_HOLDS_FOR: Duration = Duration::from_secs(2);
/// Before this version, each event also costs the master a question to its authorizer.
const CHEAP_EVENTS: (u32, u32) = (1, 10);

pub struct Refresh<'r, 'v> {
    read: Read<'r, 'v>,
    master: &'r Arc<Master>,
    follower: &'r Arc<Follower>,
    earlier: Option<&'r Prepared>,
    heard: Heard,
}

impl<'r, 'v> Refresh<'r, 'v> {
    /// `wants` is what the feed asks for beyond what events call for.
    pub fn new(
        visit: &'r mut Visit<'v>,
        master: &'r Arc<Master>,
        follower: &'r Arc<Follower>,
        earlier: Option<&'r Prepared>,
        wants: Wants,
    ) -> Self {
        follower.note_leader(visit.leader_id());
        let mut read = Read::new(visit, earlier.map(|prepared| &prepared.reading));
        read.wants.metrics = if follower.take_lost_agent() { Pace::AtOnce } else { wants.metrics };
        read.wants.tasks = match wants.tasks {
            _ if follower.is_log_long() => Pace::AtOnce,
            _ if !follower.is_live() => Pace::Polled,
            Pace::Polled => Pace::Followed,
            sooner => sooner,
        };
        let position = follower.with_log(|log| log.end());
        Self {
            read,
            master,
            follower,
            earlier,
            heard: Heard { tasks_at: position, read_at: position, up_to: position },
        }
    }

    /// Gives what a first page can be drawn from.
    pub async fn verdicts(&mut self) -> Result<(&Reading, Heard), ReadError> {
        self.read.verdicts().await?;
        Ok((&self.read.reading, self.heard))
    }

    pub async fn the_rest(mut self) -> Result<(Reading, Heard), ReadError> {
        if self.follower.wants_stream()
            && let Err(why) = self.subscribe().await?
        {
            self.follower.give_up(why);
        }
        self.read.the_rest().await?;
        let Self { read: Read { mut reading, .. }, earlier, mut heard, .. } = self;
        if let Some(earlier) = earlier.filter(|_| reading.has_earlier_tasks()) {
            heard.tasks_at = earlier.heard.tasks_at;
        }
        reading.replies.is_followed = self.follower.is_live() && reading.can_take_events();
        Ok((reading, heard))
    }

    async fn subscribe(&mut self) -> Result<Result<(), NotFollowed>, ReadError> {
        let Ok(place) = self.master.streams.clone().try_acquire_owned() else { return Ok(Err(NotFollowed::NoPlace)) };
        // Another identity's stream is being opened, so this one waits for the next read.
        let Ok(mut last_stream) = self.master.last_stream.clone().try_lock_owned() else { return Ok(Ok(())) };
        let is_count_current = |at: Instant| at.elapsed() < COUNT_HOLDS_FOR && Some(at) > *last_stream;
        let subscription = match self.read.subscription(is_count_current).await? {
            Ok(subscription) => subscription,
            Err(why) => return Ok(Err(why)),
        };
        let weight = if MasterTraits::of(&self.read.reading.replies).is_older_than(CHEAP_EVENTS) { 2 } else { 1 };
        if !self.read.reading.is_of_one_instant() {
            let events = self.read.subscribe(subscription).await;
            *last_stream = Some(Instant::now());
            return Ok(events.map(|events| self.follower.follow(events, weight, place)));
        }
        // The read has the tasks already, and need not wait for a stream that a proxy may hold back.
        let (master, follower) = (self.master.clone(), self.follower.clone());
        tokio::spawn(async move {
            let (opened, cost) = subscription.open().await;
            master.queue.charge(cost);
            match opened {
                Ok(Opened { events, .. }) => follower.follow(events, weight, place),
                Err(why) => follower.give_up(why),
            }
            *last_stream = Some(Instant::now());
        });
        Ok(Ok(()))
    }
}
