//! Chooses the cheapest requests that tell what a master holds, and makes them.
//!
//! A small cluster is read whole, so that it is of one instant. A large one is read in parts and in protobuf: agents,
//! frameworks and quota each time, and metrics at their own slower pace. So are tasks, and far more seldom while
//! events keep them current.

mod fetching;

use super::error::ReadError;
use super::need::Need;
use super::reading::{Pace, Reading, Timing, View, wall_clock};
use super::request::{Form, Request};
use super::stream::{EventStream, NotFollowed, Opened, Subscription, has_room, needs_count};
use super::visit::Visit;
use axum::http::StatusCode;
use ingest::Endpoint::{self, *};
use ingest::decode::{MasterTraits, subscribers, uses_reservations};
use ingest::{Format, Refusal, Replies};
use std::time::{Duration, Instant};

/// Before this version, v1 builds each reply twice over, and v0 is the cheaper.
const FAST_V1: (u32, u32) = (1, 10);
/// A whole state that took longer is not asked for again without a look at the cluster's size.
const SLOW_STATE: Duration = Duration::from_secs(1);

/// What earlier reads and events call for.
#[derive(Clone, Copy, Default)]
pub struct Wants {
    pub metrics: Pace,
    pub tasks: Pace,
}

pub struct Read<'r, 'v> {
    pub wants: Wants,
    visit: &'r mut Visit<'v>,
    earlier: Option<&'r Reading>,
    /// What has come so far.
    pub reading: Reading,
}

impl<'r, 'v> Read<'r, 'v> {
    pub fn new(visit: &'r mut Visit<'v>, earlier: Option<&'r Reading>) -> Self {
        let replies = Replies {
            source: Some(visit.address().to_string()),
            max_bytes: visit.max_bytes(),
            hides_messages: visit.hides_messages(),
            hidden_earlier: earlier.map(|earlier| earlier.replies.hidden_earlier).unwrap_or_default(),
            ..Replies::default()
        };
        let (notice, leader) = (visit.leader.notice.clone(), Some(visit.leader_id()));
        Self { wants: Wants::default(), visit, earlier, reading: Reading { notice, leader, ..replies.into() } }
    }

    pub async fn all_for(mut self, need: Need) -> Result<Reading, ReadError> {
        match need {
            Need::ForSaving => self.for_saving().await?,
            Need::Verdicts | Need::Forecast => self.verdicts().await?,
            Need::Flow { with_tasks } => {
                self.verdicts().await?;
                self.metrics_if_due().await?;
                if with_tasks {
                    self.tasks().await?;
                }
            }
            Need::Tasks | Need::Services => {
                self.verdicts().await?;
                self.tasks().await?;
            }
            Need::Counts | Need::Everything => {
                self.verdicts().await?;
                self.the_rest().await?;
            }
        }
        Ok(self.reading)
    }

    /// Everything in JSON, as a saved snapshot holds it, whatever that costs.
    async fn for_saving(&mut self) -> Result<(), ReadError> {
        let traits = self.settings().await?;
        self.fetch(Version).await?;
        self.metrics_if(traits.has_acls).await?;
        self.whole_state().await?;
        self.roles(traits).await?;
        self.fetch(ConstraintsDebug).await?;
        self.metrics_if(!traits.has_acls).await?;
        if traits.has_acls && self.has(GetState) {
            self.fetch(StateSummary).await?;
        }
        self.operations_and_maintenance().await
    }

    /// All that verdicts rest on. Tasks and metrics are left as they were, or pending, if they are dear.
    pub async fn verdicts(&mut self) -> Result<(), ReadError> {
        let traits = self.settings().await?;
        // Under ACLs the metrics come first: a framework that they name and the state lacks is then hidden, not new.
        self.metrics_if(traits.has_acls && !self.is_resting(Metrics)).await?;
        self.agents_and_frameworks(traits).await?;
        self.quota_and_weights(traits).await?;
        self.fetch(ConstraintsDebug).await?;
        let tells_suppression = self.reading.replies.verdicts_rest_on(Metrics) && !traits.is_older_than((1, 7));
        self.metrics_if(tells_suppression || is_small(&self.reading.replies)).await?;
        if traits.has_acls && !self.has(State) {
            self.signs_of_acls().await?;
        }
        self.operations_and_maintenance().await?;

        if !self.reading.replies.has_asked(Metrics) {
            self.postpone(&[Metrics]);
        }
        if !self.reading.is_of_one_instant() {
            let has_v0_tasks = self.earlier.is_some_and(|earlier| earlier.replies.has(Frameworks));
            self.postpone(if has_v0_tasks { &[Frameworks] } else { &[GetExecutors, GetTasks] });
        }
        if traits.limits_executors { self.tasks().await } else { Ok(()) }
    }

    /// Reads those of the dear parts that are due.
    pub async fn the_rest(&mut self) -> Result<(), ReadError> {
        self.tasks().await?;
        self.metrics_if_due().await
    }

    /// After the verdicts. `is_count_current` tells whether a count of subscribers from such a time still holds.
    pub async fn subscription(
        &mut self,
        is_count_current: impl Fn(Instant) -> bool,
    ) -> Result<Result<Subscription, NotFollowed>, ReadError> {
        let traits = MasterTraits::of(&self.reading.replies);
        match needs_count(traits) {
            Err(why) => return Ok(Err(why)),
            Ok(_) if self.has(State) => return Ok(Err(NotFollowed::NoV1)),
            Ok(false) => return Ok(Ok(self.visit.subscription())),
            Ok(true) => {}
        }
        let is_outdated = |timing: &Timing| !is_count_current(timing.at);
        if self.is_postponed(Metrics) || (self.reading.timings.get(&Metrics).is_some_and(is_outdated)) {
            self.fetch(Metrics).await?;
        }
        let count = subscribers(&self.reading.replies).filter(|_| !self.reading.replies.has_failed(Metrics));
        Ok(has_room(count, traits.most_subscribers).map(|()| self.visit.subscription()))
    }

    /// Its first record takes the place of a read of the tasks.
    pub async fn subscribe(&mut self, subscription: Subscription) -> Result<EventStream, NotFollowed> {
        let (opened, cost) = subscription.open().await;
        self.visit.charge(cost);
        let Opened { first, events } = opened?;
        self.reading.remove(Frameworks);
        self.reading.store(GetTasks, first.tasks, cost);
        self.reading.store(GetExecutors, first.executors, self.visit.cost_of(GetExecutors).unwrap_or_default());
        Ok(events)
    }

    async fn metrics_if_due(&mut self) -> Result<(), ReadError> {
        if self.is_postponed(Metrics) && !self.is_resting(Metrics) {
            self.fetch(Metrics).await?;
        }
        Ok(())
    }

    async fn settings(&mut self) -> Result<MasterTraits, ReadError> {
        if !self.fetch(GetMaster).await? {
            self.fetch(Version).await?;
        }
        self.fetch(Flags).await?;
        Ok(MasterTraits::of(&self.reading.replies))
    }

    async fn agents_and_frameworks(&mut self, traits: MasterTraits) -> Result<(), ReadError> {
        if let Some(earlier) = self.earlier_of_this_master().filter(|earlier| earlier.replies.has(GetState)) {
            self.reading.lacks_parts = earlier.lacks_parts;
            let was_quick = self.visit.cost_of(GetState).is_none_or(|cost| cost < SLOW_STATE);
            if earlier.lacks_parts || (was_quick && is_small(&earlier.replies)) {
                return self.whole_state().await;
            }
        }
        // The frameworks come first because they are quick, so that the two lists are nearly of one instant.
        if !self.fetch_essential(Request::new(GetFrameworks, Form::Protobuf)).await? {
            return self.whole_state_for_lack_of_parts().await;
        }
        let agents =
            if traits.is_older_than(FAST_V1) { Request::new(Slaves, Form::PlainJson) } else { self.v1_part(GetAgents) };
        if !self.fetch_essential(agents).await? {
            return self.whole_state_for_lack_of_parts().await;
        }
        self.note_the_time();
        if is_small(&self.reading.replies) && self.earlier.is_none_or(|earlier| is_small(&earlier.replies)) {
            self.whole_state().await?;
        }
        Ok(())
    }

    /// By v1, or else by v0.
    async fn whole_state(&mut self) -> Result<(), ReadError> {
        for part in [GetFrameworks, GetAgents, Slaves, GetExecutors, GetTasks, Frameworks] {
            self.reading.remove(part);
        }
        if self.fetch_essential(Request::json(GetState)).await? {
            self.note_the_time();
            return Ok(());
        }
        if self.fetch_essential(Request::json(State)).await? {
            self.note_the_time();
            // An old list of agents would overrule the new state, so none stands in for one that fails.
            return self.fetch_with(Request::json(Slaves), None).await.map(drop);
        }
        let master = self.visit.address();
        Err(match self.reading.replies.refusals.get(&State) {
            Some(&Refusal::NotServed { status }) => ReadError::NotMesos { master, endpoint: State, status },
            Some(&Refusal::Forbidden { status }) if status == StatusCode::UNAUTHORIZED => self.visit.unauthorized(),
            _ => ReadError::Forbidden(master),
        })
    }

    async fn whole_state_for_lack_of_parts(&mut self) -> Result<(), ReadError> {
        self.reading.lacks_parts = true;
        self.whole_state().await
    }

    /// `/master/roles` walks every agent for each role, and is the dearest read of all.
    async fn quota_and_weights(&mut self, traits: MasterTraits) -> Result<(), ReadError> {
        if !traits.acls_may_hide_quota && !self.has(State) {
            self.fetch(GetQuota).await?;
            self.fetch(GetRoles).await?;
            let replies = &self.reading.replies;
            if [GetQuota, GetRoles].into_iter().all(|endpoint| replies.has(endpoint) || replies.has_failed(endpoint)) {
                return Ok(());
            }
            self.reading.remove(GetQuota);
            self.reading.remove(GetRoles);
        }
        self.roles(traits).await
    }

    async fn roles(&mut self, traits: MasterTraits) -> Result<(), ReadError> {
        if !self.fetch(Roles).await? || traits.is_older_than((1, 9)) {
            self.fetch(Quota).await?;
        }
        Ok(())
    }

    /// Its sums mark the agents whose use is hidden, which in a partial view must be as new as the agents.
    async fn signs_of_acls(&mut self) -> Result<(), ReadError> {
        let saw_everything = self.earlier.is_some_and(|earlier| earlier.view == View::Full);
        if saw_everything && !self.has(Metrics) && self.is_resting(StateSummary) {
            self.reading.keep(StateSummary, self.earlier);
            return Ok(());
        }
        self.fetch(StateSummary).await.map(drop)
    }

    async fn operations_and_maintenance(&mut self) -> Result<(), ReadError> {
        if !self.has(State) {
            self.fetch(GetOperations).await?;
        }
        self.fetch(MaintenanceStatus).await?;
        // Only a leader gives the schedule, so it also proves that the replies before it were a leader's.
        if self.fetch(MaintenanceSchedule).await? { Ok(()) } else { self.visit.confirm_leader().await }
    }

    async fn tasks(&mut self) -> Result<(), ReadError> {
        let is_due = |endpoint| self.is_postponed(endpoint) && !self.is_resting(endpoint);
        let is_polled = self.wants.tasks == Pace::Polled;
        if !is_due(GetTasks) && !is_due(Frameworks) {
            // No event tells of executors.
            if !is_polled && is_due(GetExecutors) {
                self.fetch_with(self.v1_part(GetExecutors), self.earlier).await?;
            }
            return Ok(());
        }
        let requests = if is_polled && self.has(Slaves) && !uses_reservations(&self.reading.replies) {
            vec![Request::new(Frameworks, Form::PlainJson)]
        } else {
            vec![self.v1_part(GetExecutors), self.v1_part(GetTasks)]
        };
        let all = [GetExecutors, GetTasks, Frameworks];
        all.into_iter().for_each(|endpoint| self.reading.remove(endpoint));
        for request in requests {
            let endpoint = request.endpoint;
            if self.fetch_with(request, None).await? {
                continue;
            }
            let Some(refusal @ (Refusal::Failed(_) | Refusal::TooLarge { .. })) =
                self.reading.replies.refusals.remove(&endpoint)
            else {
                return self.whole_state_for_lack_of_parts().await;
            };
            // Tasks and executors make sense only together, so both are the last good ones.
            let earlier = self.earlier.filter(|_| matches!(refusal, Refusal::Failed(_)));
            all.into_iter().for_each(|endpoint| self.reading.keep(endpoint, earlier));
            self.reading.replies.refusals.insert(endpoint, refusal);
            break;
        }
        Ok(())
    }

    async fn metrics_if(&mut self, are_wanted: bool) -> Result<(), ReadError> {
        if are_wanted && !self.reading.replies.has_asked(Metrics) {
            self.fetch(Metrics).await?;
        }
        Ok(())
    }

    /// In protobuf, unless the master has answered that with JSON, which is then worth compressing.
    fn v1_part(&self, endpoint: Endpoint) -> Request {
        match self.reading.replies.bodies.get(&GetFrameworks).map(ingest::Body::format) {
            Some(Format::Json) => Request::json(endpoint),
            _ => Request::new(endpoint, Form::Protobuf),
        }
    }

    /// Keeps the last of these replies for now, or notes that they are to come.
    fn postpone(&mut self, endpoints: &[Endpoint]) {
        for &endpoint in endpoints {
            self.reading.keep(endpoint, self.earlier);
            if !self.has(endpoint) {
                self.reading.replies.refusals.insert(endpoint, Refusal::Pending);
            }
        }
    }

    fn is_postponed(&self, endpoint: Endpoint) -> bool {
        let replies = &self.reading.replies;
        match replies.refusals.get(&endpoint) {
            Some(refusal) => *refusal == Refusal::Pending,
            None => replies.kept.contains(&endpoint),
        }
    }

    fn is_resting(&self, endpoint: Endpoint) -> bool {
        let pace = match endpoint {
            Metrics => self.wants.metrics,
            GetTasks | Frameworks => self.wants.tasks,
            _ => Pace::Polled,
        };
        self.earlier_of_this_master().is_some_and(|earlier| earlier.is_resting(endpoint, pace))
    }

    fn earlier_of_this_master(&self) -> Option<&'r Reading> {
        self.earlier.filter(|earlier| earlier.leader == self.reading.leader)
    }

    fn has(&self, endpoint: Endpoint) -> bool {
        self.reading.replies.has(endpoint)
    }

    fn note_the_time(&mut self) {
        self.reading.replies.read_at = wall_clock();
        self.reading.at = Some(Instant::now());
    }
}

/// Whether the whole state takes the master no more than about 200 ms, judging by the replies at hand.
fn is_small(replies: &Replies) -> bool {
    replies.bodies.iter().all(|(endpoint, body)| match endpoint {
        GetState | State => body.unpacked_bytes() <= 4 << 20,
        GetTasks | Frameworks => body.unpacked_bytes() <= 512 << 10,
        GetAgents | Slaves => body.unpacked_bytes() <= 256 << 10,
        _ => true,
    })
}
