//! When a feed next reads, subscribes and takes in events. It is told the time, and so never waits.

use crate::mesos::{NotFollowed, rest_after};
use std::ops::RangeInclusive;
use std::time::Duration;
use tokio::time::Instant;

const LONGEST_BACKOFF: Duration = Duration::from_secs(20);
/// Each new stream costs the master a whole state.
const STREAM_BACKOFF: RangeInclusive<Duration> = Duration::from_secs(10)..=Duration::from_secs(600);
/// A stream that has lasted so long was not at fault.
const SOUND_STREAM: Duration = Duration::from_secs(300);
/// Taking in events takes no more than one part in this many of a processor.
const OWN_SHARE: u32 = 100;
/// But a change is not to wait longer than this.
const CATCH_UP_PAUSE: RangeInclusive<Duration> = Duration::from_millis(250)..=Duration::from_millis(2200);
/// The same for judging them, which a read also does.
const JUDGING_SHARE: u32 = 250;

pub struct Reads {
    /// The shortest time between two.
    interval: Duration,
    last: Option<Instant>,
    next: Instant,
    failures_in_a_row: u32,
}

impl Reads {
    pub fn new(interval: Duration, now: Instant) -> Self {
        Self { interval, last: None, next: now, failures_in_a_row: 0 }
    }

    /// An urgent one waits only for the interval, unless the master is failing.
    pub fn next(&self, is_urgent: bool) -> Instant {
        let soonest = self.last.filter(|_| is_urgent && self.failures_in_a_row == 0).map(|last| last + self.interval);
        soonest.map_or(self.next, |soonest| soonest.min(self.next))
    }

    pub fn note(&mut self, now: Instant, master_time: Duration, has_failed: bool) {
        let backoff = (self.interval * (1 << self.failures_in_a_row.min(2))).min(LONGEST_BACKOFF);
        let pause = self.interval.max(rest_after(master_time)).max(if has_failed { backoff } else { Duration::ZERO });
        self.failures_in_a_row = if has_failed { self.failures_in_a_row + 1 } else { 0 };
        (self.last, self.next) = (Some(now), now + pause);
    }

    pub fn make_due(&mut self, now: Instant) {
        self.next = now;
    }
}

#[derive(Default)]
pub struct Subscribing {
    next: Option<Instant>,
    failures_in_a_row: u32,
}

impl Subscribing {
    pub fn is_due(&self, now: Instant) -> bool {
        self.next.is_none_or(|next| next <= now)
    }

    /// `lasted` is how long the stream was open, if it was.
    pub fn note_end(&mut self, now: Instant, why: &NotFollowed, lasted: Option<Duration>) {
        let (least, most) = STREAM_BACKOFF.into_inner();
        if lasted >= Some(SOUND_STREAM) || matches!(why, NotFollowed::Unwatched | NotFollowed::Deposed) {
            self.failures_in_a_row = 0;
        }
        let pause = match self.failures_in_a_row {
            _ if why.is_lasting() => most,
            0 if lasted.is_some() => Duration::ZERO,
            failures => most.min(least * (1 << failures.saturating_sub(1).min(6))),
        };
        (self.next, self.failures_in_a_row) = (Some(now + pause), self.failures_in_a_row.saturating_add(1));
    }
}

/// What can be done with the events that have come.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    TakeIn,
    TakeInAndJudge,
}

#[derive(Default)]
pub struct CatchingUp {
    next: Option<Instant>,
    next_judgement: Option<Instant>,
    /// Events have been taken in since the last one.
    owes_judgement: bool,
}

impl CatchingUp {
    pub fn step(&self, now: Instant, has_news: bool) -> Option<Step> {
        let (is_rested, may_judge) = (self.next <= Some(now), self.next_judgement <= Some(now));
        match may_judge {
            true if is_rested && (has_news || self.owes_judgement) => Some(Step::TakeInAndJudge),
            false if is_rested && has_news => Some(Step::TakeIn),
            _ => None,
        }
    }

    /// With how long each part took.
    pub fn note(&mut self, now: Instant, taking_in: Duration, judging: Option<Duration>) {
        let (least, most) = CATCH_UP_PAUSE.into_inner();
        // On the largest clusters even the longest pause would keep a processor busy.
        self.next = Some(now + (taking_in * OWN_SHARE).clamp(least, most).max(taking_in * 4));
        self.next_judgement = judging.map(|cost| now + cost * JUDGING_SHARE).or(self.next_judgement);
        self.owes_judgement = judging.is_none();
    }

    /// A read judges everything.
    pub fn note_read(&mut self) {
        self.owes_judgement = false;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    #[test]
    fn a_dear_read_rests_unless_the_next_is_urgent_and_the_master_is_well() {
        let now = Instant::now();
        let mut reads = Reads::new(5 * SECOND, now);
        reads.note(now, 2 * SECOND, false);
        assert_eq!([reads.next(false) - now, reads.next(true) - now], [38 * SECOND, 5 * SECOND]);
        let pauses = [0; 4].map(|_| {
            reads.note(now, Duration::ZERO, true);
            (reads.next(true) - now).as_secs()
        });
        assert_eq!(pauses, [5, 10, 20, 20]);
    }

    #[test]
    fn a_stream_that_keeps_breaking_is_opened_ever_more_seldom() {
        let (now, mut subscribing) = (Instant::now(), Subscribing::default());
        let mut pause = |why, lasted: u64| {
            subscribing.note_end(now, &why, Some(Duration::from_secs(lasted)));
            (subscribing.next.unwrap() - now).as_secs()
        };
        assert_eq!([0; 9].map(|_| pause(NotFollowed::Cut, 1)), [0, 10, 20, 40, 80, 160, 320, 600, 600]);
        assert_eq!(
            [pause(NotFollowed::Cut, 300), pause(NotFollowed::TooBusy, 300), pause(NotFollowed::Deposed, 1)],
            [0, 600, 0]
        );
    }

    #[test]
    fn dear_judgements_are_put_off_but_not_forgotten() {
        let (now, mut pace) = (Instant::now(), CatchingUp::default());
        assert_eq!([pace.step(now, false), pace.step(now, true)], [None, Some(Step::TakeInAndJudge)]);
        pace.note(now, SECOND / 10, Some(SECOND / 25));
        assert_eq!([pace.step(now + 2 * SECOND, true), pace.step(now + 3 * SECOND, true)], [None, Some(Step::TakeIn)]);
        pace.note(now + 3 * SECOND, SECOND / 10, None);
        assert_eq!(
            [pace.step(now + 9 * SECOND, false), pace.step(now + 10 * SECOND, false)],
            [None, Some(Step::TakeInAndJudge)]
        );
    }
}
