//! One record of the stream, cut down to what is kept of it. The numbers are those of `master.proto` and `mesos.proto`.

use crate::body::Body;
use crate::fault::Fault;
use crate::schema::framework::FrameworkRecord;
use crate::schema::reply::{GET_EXECUTORS, GET_TASKS};
use crate::shape::Field;
use crate::wire::protobuf::{FromProtobuf, Message, put};
use prost::encoding::uint64;

const SUBSCRIBED: u32 = 2;
const TASK_ADDED: u32 = 3;
const TASK_UPDATED: u32 = 4;
const AGENT_REMOVED: u32 = 6;
const FRAMEWORK_ADDED: u32 = 7;
const FRAMEWORK_REMOVED: u32 = 9;
const HEARTBEAT_TYPE: u64 = 9;
const STATUS_DATA: u32 = 3;
const STATUS_UNREACHABLE_TIME: u32 = 14;
const TASK_LOST: u64 = 5;
const TASK_UNREACHABLE: u64 = 10;

/// The first record. Its agents and frameworks are left out, since a read has just given them.
pub struct Subscribed {
    /// As replies to `GET_TASKS` and `GET_EXECUTORS`.
    pub tasks: Body,
    pub executors: Body,
    pub heartbeat_seconds: Option<f64>,
}

pub enum Event {
    Heartbeat,
    /// With a `TaskEvent` of the schema.
    Task {
        record: Box<[u8]>,
        is_agent_lost: bool,
    },
    Framework {
        id: String,
        record: Box<[u8]>,
        is_removed: bool,
    },
    AgentRemoved,
    /// A changed framework lacks its constraints, and a new agent shows what ACLs hide. The next read tells of both.
    Unused,
}

impl Subscribed {
    pub fn read(bytes: &[u8]) -> Result<Self, Fault> {
        let subscribed = inner(Message::new(bytes)?, SUBSCRIBED)?;
        let state = inner(subscribed, 1)?;
        let reply = |part: Field, number| {
            let mut reply = Vec::new();
            put(&mut reply, part.number(), state.optional::<Message>(number)?.unwrap_or_default().bytes());
            Ok::<_, Fault>(Body::Protobuf(reply.into()))
        };
        let heartbeat_seconds = subscribed.double(2).map(|seconds| seconds.0);
        Ok(Self { tasks: reply(GET_TASKS, 1)?, executors: reply(GET_EXECUTORS, 2)?, heartbeat_seconds })
    }
}

impl Event {
    pub fn read(bytes: &[u8]) -> Result<Self, Fault> {
        let event = Message::new(bytes)?;
        if let Some(added) = event.optional(TASK_ADDED)? {
            return Ok(task(1, inner(added, 1)?.bytes(), false));
        }
        if let Some(updated) = event.optional(TASK_UPDATED)? {
            return update(updated);
        }
        if let Some(added) = event.optional(FRAMEWORK_ADDED)? {
            return framework(inner(added, 1)?, false);
        }
        if let Some(removed) = event.optional(FRAMEWORK_REMOVED)? {
            return framework(removed, true);
        }
        Ok(match event.integer(1) {
            Some(HEARTBEAT_TYPE) => Self::Heartbeat,
            _ if event.has(AGENT_REMOVED) => Self::AgentRemoved,
            _ => Self::Unused,
        })
    }

    /// No event tells of an unreachable agent but those of its tasks.
    pub fn tells_of_lost_agent(&self) -> bool {
        matches!(self, Self::AgentRemoved | Self::Task { is_agent_lost: true, .. })
    }
}

fn inner(message: Message<'_>, number: u32) -> Result<Message<'_>, Fault> {
    message.optional(number)?.ok_or(Fault::NotProtobuf)
}

fn task(number: u32, task: &[u8], is_agent_lost: bool) -> Event {
    let mut record = Vec::new();
    put(&mut record, number, task);
    Event::Task { record: record.into(), is_agent_lost }
}

/// The event's own state counts, since its status can be older. A status's data can be large, or secret.
fn update(updated: Message) -> Result<Event, Fault> {
    let status = inner(updated, 2)?;
    let is_unreachable = status.has(STATUS_UNREACHABLE_TIME);
    let state = match updated.integer(3).ok_or(Fault::NotProtobuf)? {
        TASK_LOST if is_unreachable => TASK_UNREACHABLE,
        state => state,
    };
    let mut as_task = Vec::new();
    put(&mut as_task, 2, inner(status, 1)?.bytes());
    put(&mut as_task, 3, inner(updated, 1)?.bytes());
    uint64::encode(6, &state, &mut as_task);
    put(&mut as_task, 8, &status.without(STATUS_DATA));
    Ok(task(2, &as_task, is_unreachable))
}

fn framework(record: Message, is_removed: bool) -> Result<Event, Fault> {
    let id =
        FrameworkRecord::from_protobuf(record)?.framework_info.and_then(|info| info.id).ok_or(Fault::NotProtobuf)?;
    Ok(Event::Framework { id: id.to_string(), record: record.bytes().into(), is_removed })
}
