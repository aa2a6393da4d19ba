//! One visit to the leading master, as one identity.

use super::address::Address;
use super::client::Request;
use super::leader::{Leader, PROBE};
use super::tap::{Tap, tap};
use super::{Client, Credentials, Progress, ReadError, Reply};
use crate::lock::lock;
use model::decode::{Decoded, Decoding, Endpoint, Identity, Replies, decode, identify};
use std::collections::BTreeMap;
use std::sync::Mutex;
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

pub struct Reader<'a> {
    pub(super) client: &'a Client,
    pub(super) credentials: Option<&'a Credentials>,
    progress: Progress<'a>,
    busy: Mutex<Duration>,
    /// For the next reply to `GET_STATE`.
    tap: Mutex<Option<Tap>>,
}

pub struct Reading {
    pub answers: Answers,
    pub decoded: Decoded,
    /// When the state came.
    pub at: Instant,
    pub notice: Option<String>,
}

#[derive(Default)]
pub struct Answers {
    pub replies: Replies,
    /// Of the endpoints that refused.
    pub statuses: BTreeMap<Endpoint, u16>,
}

impl<'a> Reader<'a> {
    pub fn new(client: &'a Client, credentials: Option<&'a Credentials>, progress: Progress<'a>) -> Self {
        Self { client, credentials, progress, busy: Mutex::default(), tap: Mutex::default() }
    }

    /// How long the master has worked for this reader: the waits for the start of each answer.
    pub fn master_time(&self) -> Duration {
        *lock(&self.busy)
    }

    pub(super) fn send(
        &self,
        master: &Address,
        is_known: bool,
        endpoint: Endpoint,
        with_suffix: bool,
    ) -> Result<Reply, String> {
        let tap = lock(&self.tap).take_if(|_| endpoint == Endpoint::GetState);
        let request =
            Request { master, endpoint, credentials: self.credentials.filter(|_| is_known), with_suffix, tap };
        self.client.send(request, self.progress, &mut lock(&self.busy))
    }

    fn ask(&self, leader: &Leader, endpoint: Endpoint) -> Result<Reply, String> {
        (self.progress)(format!("Asking {} for {endpoint}", leader.address));
        match self.send(&leader.address, leader.is_known, endpoint, false)? {
            Reply::Status(404) if matches!(endpoint, Endpoint::State | Endpoint::Roles) => {
                self.send(&leader.address, leader.is_known, endpoint, true)
            }
            reply => Ok(reply),
        }
    }

    fn unauthorized(&self, leader: &Leader) -> ReadError {
        ReadError::unauthorized(&leader.address, self.credentials.map(|credentials| &*credentials.principal))
    }

    /// One endpoint of the leader.
    pub fn one(&self, endpoint: Endpoint) -> Result<Reply, ReadError> {
        let leader = self.find_leader()?;
        let reply = if endpoint == PROBE { Ok(leader.probe.clone()) } else { self.ask(&leader, endpoint) };
        match reply.map_err(|fault| ReadError::new(format!("{} {fault}", leader.address)))? {
            Reply::Status(401) if matches!(leader.probe, Reply::Status(401)) => Err(self.unauthorized(&leader)),
            Reply::Redirect(_) => Err(deposed(&leader)),
            reply if endpoint == Endpoint::ConstraintsDebug => self.confirm(&leader).map(|()| reply),
            reply => Ok(reply),
        }
    }

    /// A standby answers the allocator's and the metrics' endpoints too, with nothing in them.
    fn confirm(&self, leader: &Leader) -> Result<(), ReadError> {
        match self.send(&leader.address, leader.is_known, PROBE, false) {
            Ok(Reply::Redirect(_) | Reply::Status(503)) => Err(deposed(leader)),
            _ => Ok(()),
        }
    }

    /// Everything that one snapshot needs. Only the state is essential. It is decoded as it arrives.
    pub fn snapshot(&self) -> Result<Reading, ReadError> {
        use Endpoint::*;
        let (leader, mut answers) = (self.find_leader()?, Answers::default());
        (answers.replies.source, answers.replies.max_bytes) = (Some(leader.address.to_string()), self.client.max_bytes);
        answers.keep(PROBE, Ok(leader.probe.clone()));
        if self.proved_by().is_some_and(|endpoint| answers.statuses.get(&endpoint) == Some(&401)) {
            return Err(self.unauthorized(&leader));
        }

        answers.keep(Flags, self.ask(&leader, Flags));
        let has_acls = answers.identity(Flags).is_none_or(|flags| flags.has_acls);
        // Under ACLs the metrics come first: a framework that they name and the state lacks is then hidden, not new.
        if has_acls {
            answers.keep(Metrics, self.ask(&leader, Metrics));
        }
        let ((tap, arriving), so_far) = (tap(), answers.replies.clone());
        *lock(&self.tap) = Some(tap);
        let (at, begun) = std::thread::scope(|scope| {
            let asking = scope.spawn(|| {
                self.read_state(&leader, &mut answers)?;
                let (at, since_1970) = (Instant::now(), SystemTime::now().duration_since(UNIX_EPOCH));
                answers.replies.read_at = since_1970.ok().map(|time| time.as_millis() as i64);
                self.read_the_rest(&leader, has_acls, &mut answers)?;
                (self.progress)("Decoding the master's replies".to_owned());
                Ok(at)
            });
            let begun = Decoding::begin(&so_far, arriving);
            asking.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).map(|at| (at, begun))
        })?;
        let decoded = begun.map_or_else(|| decode(&answers.replies), |begun| begun.finish(&answers.replies));
        let decoded = decoded.map_err(|error| ReadError::undecodable(&leader.address, &error))?;
        Ok(Reading { answers, decoded, at, notice: leader.notice })
    }

    fn proved_by(&self) -> Option<Endpoint> {
        self.credentials?.proved_by
    }

    fn read_the_rest(&self, leader: &Leader, has_acls: bool, answers: &mut Answers) -> Result<(), ReadError> {
        use Endpoint::*;
        let has_v1 = answers.replies.has(GetState);
        let wanted = [
            (Roles, true),
            (ConstraintsDebug, true),
            (Metrics, !has_acls),
            (Version, true),
            (Slaves, !has_v1),
            (GetMaster, has_v1),
            (GetOperations, has_v1),
            (MaintenanceSchedule, true),
            (StateSummary, has_v1 && has_acls),
        ];
        for (endpoint, _) in wanted.into_iter().filter(|wanted| wanted.1) {
            answers.keep(endpoint, self.ask(leader, endpoint));
        }
        let is_old =
            answers.identity(Version).and_then(|identity| identity.version).is_some_and(|version| version < (1, 9));
        if is_old || !answers.replies.has(Roles) {
            answers.keep(Quota, self.ask(leader, Quota));
        }
        if self.proved_by().is_some_and(|endpoint| {
            answers.statuses.get(if endpoint == GetMaster { &GetState } else { &endpoint }) == Some(&401)
        }) {
            return Err(self.unauthorized(leader));
        }
        // The schedule is read after those endpoints, and only a leader gives it.
        if answers.replies.has(MaintenanceSchedule) { Ok(()) } else { self.confirm(leader) }
    }

    /// By v1, or else by v0.
    fn read_state(&self, leader: &Leader, answers: &mut Answers) -> Result<(), ReadError> {
        let address = &leader.address;
        for endpoint in [Endpoint::GetState, Endpoint::State] {
            let reply = self.ask(leader, endpoint).map_err(|fault| ReadError::new(format!("{address} {fault}")))?;
            let fault = match reply {
                Reply::Body(_) => {
                    answers.keep(endpoint, Ok(reply));
                    return Ok(());
                }
                Reply::Status(400..500 | 501) if endpoint == Endpoint::GetState => {
                    answers.keep(endpoint, Ok(reply));
                    continue;
                }
                Reply::Status(401) => return Err(self.unauthorized(leader)),
                Reply::Status(403) => {
                    "forbids this reader its state (403). Check the master's ACLs and firewall rules".to_owned()
                }
                Reply::Status(503) => "answers 503: no master is leading, or the leader is still recovering".to_owned(),
                Reply::Status(status @ 500..) => format!("answers {endpoint} with HTTP error {status}"),
                Reply::Status(status) => format!(
                    "is not a Mesos master: it answers {endpoint} with HTTP {status}. Check the host and the port"
                ),
                Reply::Redirect(to) => format!("is not leading, and redirects to {to}. List every master in SOURCE"),
            };
            return Err(ReadError::new(format!("{address} {fault}")));
        }
        Err(ReadError::new(format!("{address} gave no state")))
    }
}

fn deposed(leader: &Leader) -> ReadError {
    ReadError::new(format!("{} has just stopped leading", leader.address))
}

impl Answers {
    fn keep(&mut self, endpoint: Endpoint, reply: Result<Reply, String>) {
        let refusal = match reply {
            Ok(Reply::Body(body)) => return drop(self.replies.bodies.insert(endpoint, body)),
            Ok(Reply::Redirect(_)) => "was redirected, as the leader had changed".to_owned(),
            Ok(Reply::Status(status)) => {
                self.statuses.insert(endpoint, status);
                match status {
                    401 | 403 => format!("is forbidden to this reader ({status})"),
                    400 | 404 | 405 | 501 => format!("is not served by this master ({status})"),
                    _ => format!("failed with HTTP {status}"),
                }
            }
            Err(fault) => format!("failed: the master {fault}"),
        };
        self.replies.refusals.insert(endpoint, refusal);
    }

    fn identity(&self, endpoint: Endpoint) -> Option<Identity> {
        identify(&self.replies.bodies.get(&endpoint)?.text(self.replies.max_bytes).ok()?).ok()
    }
}
