//! Requests to the leading master as one identity, with an account of the master's time.

use super::address::Address;
use super::client::{Answer, Exchange, Progress};
use super::error::{Miss, ReadError, RefusedLogin};
use super::failure::Failure;
use super::leader::{Connection, Leader, LeaderId};
use super::login::Login;
use super::request::{Form, Request};
use super::stream::Subscription;
use crate::lock::lock;
use axum::http::{HeaderValue, StatusCode};
use ingest::{Body, Endpoint};
use std::ops::RangeInclusive;
use std::time::Duration;

/// A master that does not answer in time may still be working, or may be dead. Charging the whole wait would keep one
/// that has come back unread for most of an hour.
const CHARGE_FOR_TIMEOUT: RangeInclusive<Duration> = Duration::from_secs(1)..=Duration::from_secs(10);
const PAUSES_BEFORE_RETRIES: [Duration; 2] = [Duration::from_millis(250), Duration::from_secs(1)];

#[derive(Clone, Copy, PartialEq)]
pub enum Retries {
    /// For the server, which reads again soon anyway.
    None,
    /// For a command, which has only this visit.
    Some,
}

/// What a leader answers.
pub enum MasterReply {
    Body(Body),
    Status(StatusCode),
}

pub struct Visit<'a> {
    connection: &'a Connection,
    login: Option<&'a Login>,
    authorization: Option<HeaderValue>,
    retries: Retries,
    progress: Progress<'a>,
    pub(super) leader: Leader,
    master_time: Duration,
}

impl<'a> Visit<'a> {
    pub async fn begin(
        connection: &'a Connection,
        login: Option<&'a Login>,
        retries: Retries,
        progress: Progress<'a>,
    ) -> Result<Self, ReadError> {
        let authorization = login.map(Login::authorization).transpose();
        let authorization = authorization.map_err(|error| ReadError::TokenFile(format!("{error:#}")))?;
        progress(format!("Looking for the leader of {}", connection.masters));
        let mut found = connection.find_leader(authorization.as_ref()).await;
        for pause in PAUSES_BEFORE_RETRIES {
            let may_pass = matches!(&found, Err(ReadError::NoLeader(misses)) if misses.iter().any(Miss::may_pass));
            if !may_pass || retries == Retries::None {
                break;
            }
            tokio::time::sleep(pause).await;
            found = connection.find_leader(authorization.as_ref()).await;
        }
        let leader = found?;
        let authorization = authorization.filter(|_| leader.named_by.is_none());
        let visit = Self { connection, login, authorization, retries, progress, leader, master_time: Duration::ZERO };
        // A person sees what their own login shows, or nothing.
        if visit.leader.named_by.is_some() && visit.proved_by().is_some() {
            return Err(visit.unauthorized());
        }
        Ok(visit)
    }

    /// How long the master has worked for this visit: the waits for the start of each answer.
    pub fn master_time(&self) -> Duration {
        self.master_time
    }

    pub fn leader_id(&self) -> LeaderId {
        self.leader.id()
    }

    pub(super) fn address(&self) -> Address {
        self.leader.address.clone()
    }

    pub(super) fn max_bytes(&self) -> u64 {
        self.connection.client.max_bytes
    }

    pub(super) fn hides_messages(&self) -> bool {
        self.connection.client.hides_messages
    }

    /// What the endpoint last cost the master, for any identity.
    pub(super) fn cost_of(&self, endpoint: Endpoint) -> Option<Duration> {
        lock(&self.connection.costs).get(&endpoint).copied()
    }

    pub(super) fn subscription(&self) -> Subscription {
        self.connection.client.subscription(&self.leader.address, self.authorization.as_ref())
    }

    /// For what the master has done beside this visit's requests.
    pub(super) fn charge(&mut self, cost: Duration) {
        self.master_time += cost;
    }

    /// One endpoint on its own.
    pub async fn one(&mut self, request: &Request) -> Result<MasterReply, ReadError> {
        let reply = self.ask(request).await?.map_err(|failure| self.no_answer(failure))?;
        // Mesos guards two realms apart. Only a 401 from the one for reading says that we cannot get in at all.
        let is_refused = |reply: &MasterReply| matches!(reply, MasterReply::Status(StatusCode::UNAUTHORIZED));
        if is_refused(&reply) && self.ask(&Request::json(Endpoint::Flags)).await?.as_ref().is_ok_and(is_refused) {
            return Err(self.unauthorized());
        }
        if request.endpoint == Endpoint::ConstraintsDebug {
            self.confirm_leader().await?;
        }
        Ok(reply)
    }

    /// The outer error ends the visit. The inner one is this endpoint's alone.
    pub(super) async fn ask(&mut self, request: &Request) -> Result<Result<MasterReply, Failure>, ReadError> {
        let mut outcome = self.send_with_retries(request).await;
        if let Ok(Answer::Status(status)) = outcome
            && let Some(plainer) = plainer_request(request, status)
        {
            outcome = self.send_with_retries(&plainer).await;
        }
        match outcome {
            Ok(Answer::Redirect(_)) => Err(ReadError::Deposed(self.address())),
            Ok(Answer::Status(StatusCode::UNAUTHORIZED)) if self.proved_by() == Some(request.endpoint) => {
                Err(self.unauthorized())
            }
            Ok(Answer::Body(body)) => Ok(Ok(MasterReply::Body(body))),
            Ok(Answer::Status(status)) => Ok(Ok(MasterReply::Status(status))),
            Err(failure) => Ok(Err(failure)),
        }
    }

    /// A standby answers the allocator's and the metrics' endpoints too, with nothing in them.
    pub(super) async fn confirm_leader(&self) -> Result<(), ReadError> {
        match self.connection.still_leads(&self.leader.address, self.authorization.as_ref()).await {
            Ok(true) => Ok(()),
            Ok(false) => Err(ReadError::Deposed(self.address())),
            Err(failure) => Err(self.no_answer(failure)),
        }
    }

    pub(super) fn no_answer(&self, failure: Failure) -> ReadError {
        ReadError::NoAnswer { master: self.address(), failure }
    }

    pub(super) fn unauthorized(&self) -> ReadError {
        let refused = match (self.login, &self.leader.named_by) {
            (None, _) => RefusedLogin::None,
            (Some(_), Some(standby)) => {
                return ReadError::NoLeader(vec![Miss::Unlisted { standby: standby.clone(), leader: self.address() }]);
            }
            (Some(Login::Password(credentials)), None) => {
                RefusedLogin::Password { principal: credentials.principal.clone() }
            }
            (Some(Login::TokenFile(_)), None) => RefusedLogin::Token,
        };
        ReadError::Unauthorized { master: self.address(), refused }
    }

    fn proved_by(&self) -> Option<Endpoint> {
        self.login?.proved_by()
    }

    async fn send_with_retries(&mut self, request: &Request) -> Result<Answer, Failure> {
        let mut outcome = self.send(request).await;
        for pause in PAUSES_BEFORE_RETRIES {
            let may_pass = match &outcome {
                Ok(Answer::Status(status)) => is_passing_trouble(*status),
                Ok(_) => false,
                Err(failure) => failure.is_worth_retrying(),
            };
            if !may_pass || self.retries == Retries::None {
                break;
            }
            tokio::time::sleep(pause).await;
            outcome = self.send(request).await;
        }
        outcome
    }

    async fn send(&mut self, request: &Request) -> Result<Answer, Failure> {
        let endpoint = request.endpoint;
        if endpoint == Endpoint::GetMaster {
            return Ok(self.leader.identity.clone());
        }
        (self.progress)(format!("Asking {} for {endpoint}", self.leader.address));
        let Exchange { outcome, wait } = self
            .connection
            .client
            .send(&self.leader.address, request, self.authorization.as_ref(), self.progress)
            .await;
        let cost = match outcome {
            Err(Failure::Timeout(_)) => wait.min(charge_for_timeout(endpoint, self.cost_of(endpoint))),
            Err(Failure::ConnectTimeout | Failure::NoSuchHost) => Duration::ZERO,
            _ => wait,
        };
        lock(&self.connection.costs).insert(endpoint, cost);
        self.master_time += cost;
        outcome
    }
}

/// Whether a status tells of the moment, and not of the endpoint or the reader.
pub(super) fn is_passing_trouble(status: StatusCode) -> bool {
    (status.is_server_error() && status != StatusCode::NOT_IMPLEMENTED)
        || [StatusCode::REQUEST_TIMEOUT, StatusCode::TOO_MANY_REQUESTS].contains(&status)
}

/// The same read in a form that more masters know, if the status suggests that the form was at fault.
fn plainer_request(request: &Request, status: StatusCode) -> Option<Request> {
    match (request.endpoint, request.form, status) {
        (Endpoint::State | Endpoint::Roles, _, StatusCode::NOT_FOUND) => {
            Some(Request { with_suffix: true, ..request.clone() })
        }
        (endpoint, Form::Protobuf, StatusCode::NOT_ACCEPTABLE | StatusCode::UNSUPPORTED_MEDIA_TYPE) => {
            Some(Request::json(endpoint))
        }
        _ => None,
    }
}

/// Twice the last cost, so that a master that keeps timing out is left alone for longer each time.
fn charge_for_timeout(endpoint: Endpoint, last_cost: Option<Duration>) -> Duration {
    use Endpoint::*;
    let (least, most) = CHARGE_FOR_TIMEOUT.into_inner();
    match (last_cost, endpoint) {
        (Some(cost), _) => (cost * 2).clamp(least, most),
        (None, GetState | GetAgents | GetTasks | State | StateSummary | Slaves | Frameworks | Tasks) => most,
        (None, _) => least,
    }
}
