//! What events have told since the tasks were listed, as a live server holds it or as a history does.

use super::frameworks::Record;
use crate::body::Body;
use crate::endpoint::Endpoint;
use crate::fault::Fault;
use crate::replies::Replies;
use crate::schema::reply::{COMPLETED_FRAMEWORKS, Document, LIVE_FRAMEWORKS, TASK_EVENTS};
use crate::schema::work::TaskEvent;
use crate::wire::json::{parse, parse_each};
use crate::wire::protobuf::{FromProtobuf, Message};
use std::borrow::Cow;

pub enum Events<'r> {
    Json(Cow<'r, str>),
    Protobuf(Message<'r>),
}

impl<'r> Events<'r> {
    pub fn of(replies: &'r Replies) -> Result<Self, Fault> {
        Self::in_body(replies.bodies.get(&Endpoint::Events), replies)
    }

    /// Under the limits of these replies.
    pub fn in_body(body: Option<&'r Body>, replies: &Replies) -> Result<Self, Fault> {
        match body {
            None => Ok(Self::Protobuf(Message::default())),
            Some(Body::Protobuf(bytes)) => Message::new(bytes).map(Self::Protobuf),
            Some(body) => body.text(replies.max_bytes).map(Self::Json),
        }
    }

    /// Those that have joined since the frameworks were listed, and those that have gone.
    pub fn frameworks(&self) -> Result<[Vec<Record<'_>>; 2], Fault> {
        Ok(match self {
            Self::Protobuf(lists) => {
                [LIVE_FRAMEWORKS, COMPLETED_FRAMEWORKS].map(|list| lists.each(list.number()).collect())
            }
            Self::Json(text) => {
                let lists: Document = parse(text)?;
                [lists.frameworks.unwrap_or_default(), lists.completed_frameworks]
                    .map(|list| parse_each(&list).collect())
            }
        })
    }

    /// Hands on those of tasks from number `first` on, and tells how many there are in all. An odd one is passed over.
    pub fn each_from(&self, first: usize, mut take: impl FnMut(&TaskEvent, usize)) -> Result<usize, Fault> {
        let mut take = |event: Result<TaskEvent, Fault>, number| event.iter().for_each(|event| take(event, number));
        match self {
            Self::Protobuf(lists) => {
                let events = lists.contents(TASK_EVENTS.number()).zip(0..).skip(first);
                events.for_each(|(bytes, number)| take(Message::new(bytes).and_then(TaskEvent::from_protobuf), number));
                Ok(lists.count(TASK_EVENTS.number()))
            }
            Self::Json(text) => {
                let events = parse::<Document>(text)?.events;
                events.iter().zip(0..).skip(first).for_each(|(json, number)| take(parse(json.get()), number));
                Ok(events.len())
            }
        }
    }
}
