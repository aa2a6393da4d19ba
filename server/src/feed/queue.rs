//! A state read blocks the master, so all identities take turns and share one budget of its time.

use crate::lock::lock;
use crate::mesos::SHARE;
use std::time::Duration;
use tokio::sync::{Mutex, MutexGuard, Notify};
use tokio::time::{Instant, sleep_until};

/// Credit that quiet spells build up, so that a few people on a small cluster need not wait for each other.
const SLACK: Duration = Duration::from_secs(2);

#[derive(Clone, Copy)]
pub enum Line {
    /// Waits until all earlier reads are paid off.
    Refresh,
    /// Someone is waiting for it, so it may go ahead of what refreshes have run up since the last of its kind.
    OnDemand,
    /// A refresh that cannot wait, as after the loss of an agent. It goes ahead in the same way.
    Urgent,
}

pub struct Queue {
    /// The moment at which all the master's time that we have used is paid off.
    paid_off: std::sync::Mutex<Instant>,
    /// Each line, first come first served, with that moment as its last read left it.
    refreshes: Mutex<Instant>,
    on_demand: Mutex<Instant>,
    urgent: Mutex<Instant>,
    master: Mutex<()>,
    forgiven: Notify,
    began: Instant,
    /// All of the master's time that we have used.
    spent: std::sync::Mutex<Duration>,
}

pub struct Permit<'a> {
    queue: &'a Queue,
    line: MutexGuard<'a, Instant>,
    _master: MutexGuard<'a, ()>,
    started: Instant,
}

impl Queue {
    pub fn new() -> Self {
        let now = Instant::now();
        Self {
            paid_off: now.into(),
            refreshes: now.into(),
            on_demand: now.into(),
            urgent: now.into(),
            master: Mutex::default(),
            forgiven: Notify::new(),
            began: now,
            spent: Duration::ZERO.into(),
        }
    }

    pub async fn permit(&self, line: Line) -> Permit<'_> {
        let place = match line {
            Line::Refresh => self.refreshes.lock().await,
            Line::OnDemand => self.on_demand.lock().await,
            Line::Urgent => self.urgent.lock().await,
        };
        let forgiven = self.forgiven.notified();
        let paid_off = *lock(&self.paid_off);
        let due = match line {
            Line::Refresh => paid_off,
            Line::OnDemand | Line::Urgent => paid_off.min(*place),
        };
        tokio::select! {
            () = sleep_until(due.checked_sub(SLACK).unwrap_or_else(Instant::now)) => {}
            () = forgiven => {}
        }
        Permit { queue: self, line: place, _master: self.master.lock().await, started: Instant::now() }
    }

    /// For work that the master does without a turn, such as sending an event.
    pub fn charge(&self, master_time: Duration) {
        *lock(&self.spent) += master_time;
        let mut paid_off = lock(&self.paid_off);
        *paid_off = paid_off.max(Instant::now()) + master_time * SHARE;
    }

    /// How long a refresh would now have to wait.
    pub fn debt(&self) -> Duration {
        lock(&self.paid_off).saturating_duration_since(Instant::now() + SLACK)
    }

    /// With the time in which that was.
    pub fn spent(&self) -> (Duration, Duration) {
        (*lock(&self.spent), self.began.elapsed())
    }

    pub fn is_reading(&self) -> bool {
        self.master.try_lock().is_err()
    }

    /// For a new leader, which has done no work for us.
    pub fn forgive(&self) {
        *lock(&self.paid_off) = Instant::now();
        self.forgiven.notify_waiters();
    }
}

impl Permit<'_> {
    pub fn end(mut self, master_time: Duration) {
        *lock(&self.queue.spent) += master_time;
        let mut paid_off = lock(&self.queue.paid_off);
        *paid_off = paid_off.max(self.started) + master_time * SHARE;
        *self.line = *paid_off;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    #[tokio::test(start_paused = true)]
    async fn both_lines_together_keep_to_the_budget_and_neither_starves() {
        let (queue, start) = (Queue::new(), Instant::now());
        let reads = async |line| {
            let mut reads = 0;
            while start.elapsed() < 4000 * SECOND {
                let permit = queue.permit(line).await;
                tokio::time::sleep(SECOND).await;
                permit.end(SECOND);
                reads += 1;
            }
            reads
        };
        let (refreshes, on_demand) = tokio::join!(reads(Line::Refresh), reads(Line::OnDemand));
        // The last read of each line is not yet paid off.
        let allowed = (start.elapsed() + SLACK).as_secs() / 20 + 2;
        assert!(refreshes + on_demand <= allowed, "{refreshes} and {on_demand} in {:?}", start.elapsed());
        assert!(refreshes.min(on_demand) >= 80, "{refreshes} and {on_demand}");
    }

    #[tokio::test(start_paused = true)]
    async fn one_read_on_demand_goes_ahead_of_the_debt_and_the_next_does_not() {
        let (queue, start) = (Queue::new(), Instant::now());
        queue.permit(Line::Refresh).await.end(5 * SECOND);
        queue.permit(Line::OnDemand).await.end(SECOND);
        assert_eq!(start.elapsed(), Duration::ZERO);
        drop(queue.permit(Line::OnDemand).await);
        assert_eq!(start.elapsed(), 120 * SECOND - SLACK);
    }
}
