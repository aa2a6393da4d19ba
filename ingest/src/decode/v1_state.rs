//! `GET_STATE` and its four parts, which are nearly all that a master sends. JSON is read as it is unpacked.

use super::builder::Builder;

use super::gaps::Tally;
use super::task_list::{List, Shelf};
use super::{agents, frameworks};
use crate::body::Body;
use crate::endpoint::Endpoint;
use crate::fault::Fault;
use crate::schema::Record;
use crate::schema::agent::AgentRecord;
use crate::schema::reply::*;
use crate::shape::Field;

use crate::wire::json::parse;
use crate::wire::json_stream::{Halt, Stream, leading_items};
use crate::wire::protobuf::Message;
use std::sync::mpsc;

const SHELVES: [(Field, Shelf); 4] = [
    (PENDING_TASKS, Shelf::Other),
    (ACTIVE_TASKS, Shelf::Active),
    (COMPLETED_TASKS, Shelf::Other),
    (UNREACHABLE_TASKS, Shelf::Unreachable),
];

/// What the replies hold. It waits here, since tasks come before the frameworks and agents that they name.
#[derive(Default)]
pub struct Lists<'r> {
    pub agents: agents::Reader,
    pub frameworks: Frameworks<'r>,
    pub tasks: List,
    pub executors: List,
}

#[derive(Default)]
pub enum Frameworks<'r> {
    #[default]
    None,
    Json(String),
    Protobuf(Message<'r>),
}

impl Frameworks<'_> {
    pub fn store(self, builder: &mut Builder, heard: frameworks::Heard) -> Result<(), Fault> {
        match self {
            Self::None => {}
            Self::Json(text) => frameworks::read_json(builder, &parse(&text)?, heard),
            Self::Protobuf(lists) => frameworks::read(
                builder,
                lists.each(LIVE_FRAMEWORKS.number()),
                lists.each(COMPLETED_FRAMEWORKS.number()),
                heard,
            ),
        }
        Ok(())
    }
}

impl<'r> Lists<'r> {
    pub fn read(&mut self, builder: &mut Builder, endpoint: Endpoint, body: &'r Body) -> Result<(), Fault> {
        if let Body::Protobuf(bytes) = body {
            return self.read_protobuf(builder, endpoint, Message::new(bytes)?);
        }
        let max_bytes = builder.reader.replies.max_bytes;
        let mut is_right = false;
        let mut read_parts = |stream: &mut Stream| {
            is_right = self.read_json(builder, stream)?.contains(&essential_part(endpoint));
            Ok(())
        };
        let walked = Stream::walk(body.pieces(max_bytes), |stream| match endpoint {
            Endpoint::GetState => under(stream, "get_state", read_parts),
            _ => read_parts(stream),
        });
        match walked {
            Ok(()) if is_right => Ok(()),
            Ok(()) => Err(Fault::NotFromMaster),
            Err(Halt::Unpacking(fault)) => Err(fault),
            // Only the whole text tells what it is instead, and where it goes wrong.
            Err(Halt::Misshapen) => parse::<Document>(&body.text(max_bytes)?).and(Err(Fault::NotFromMaster)),
        }
    }

    /// Returns the parts that the object has.
    fn read_json(&mut self, builder: &mut Builder, stream: &mut Stream) -> Result<Vec<Endpoint>, Halt> {
        let mut found = Vec::new();
        stream.members(|stream, key| {
            let part = match key {
                _ if stream.is_null()? => return stream.skip(),
                "get_tasks" => {
                    stream.members(|stream, key| match SHELVES.iter().find(|(list, _)| list.name() == key) {
                        Some(&(_, shelf)) => {
                            json_list(stream, |text| side_by_side(text, |task| self.tasks.add_task(task, shelf)))
                        }
                        None => stream.skip(),
                    })?;
                    Endpoint::GetTasks
                }
                "get_executors" => {
                    under(stream, "executors", |stream| {
                        json_list(stream, |text| leading_items(text, |record| self.executors.add_executor(record)))
                    })?;
                    Endpoint::GetExecutors
                }
                "get_frameworks" => {
                    self.frameworks = Frameworks::Json(stream.text(str::to_owned)?);
                    Endpoint::GetFrameworks
                }
                "get_agents" => {
                    json_agents(builder, stream, &mut self.agents)?;
                    Endpoint::GetAgents
                }
                _ => return stream.skip(),
            };
            found.push(part);
            Ok(())
        })?;
        Ok(found)
    }

    /// `GET_STATE` is asked for only in JSON, which can be saved and handed on.
    fn read_protobuf(&mut self, builder: &mut Builder, endpoint: Endpoint, reply: Message<'r>) -> Result<(), Fault> {
        let lists = |part: Field| reply.optional::<Message>(part.number())?.ok_or(Fault::NotProtobuf);
        match endpoint {
            Endpoint::GetAgents => {
                let lists = lists(GET_AGENTS)?;
                builder.each("agent", lists.each(AGENTS.number()), |builder, agent| {
                    self.agents.add(builder, &agent, false)
                });
                let recovered = lists.each(RECOVERED_AGENTS.number()).map(|info| AgentRecord::read(info?, true));
                builder.each("recovered agent", recovered, |builder, agent| self.agents.add(builder, &agent, true));
            }
            Endpoint::GetFrameworks => self.frameworks = Frameworks::Protobuf(lists(GET_FRAMEWORKS)?),
            Endpoint::GetExecutors => {
                lists(GET_EXECUTORS)?
                    .each(ALL_EXECUTORS.number())
                    .for_each(|executor| self.executors.add_executor(executor));
            }
            Endpoint::GetTasks => {
                let lists = lists(GET_TASKS)?;
                for (list, shelf) in SHELVES {
                    lists.each(list.number()).for_each(|task| self.tasks.add_task(task, shelf));
                }
            }
            _ => return Err(Fault::NotJson),
        }
        Ok(())
    }
}

/// The part without which a reply is not what was asked for.
fn essential_part(endpoint: Endpoint) -> Endpoint {
    if endpoint == Endpoint::GetState { Endpoint::GetAgents } else { endpoint }
}

/// Reads one member of an object, and skips the others.
fn under(stream: &mut Stream, key: &str, mut read: impl FnMut(&mut Stream) -> Result<(), Halt>) -> Result<(), Halt> {
    stream.members(|stream, found| if found == key { read(stream) } else { stream.skip() })
}

/// `read` takes the items at the start of a text, and says how far it came.
fn json_list(stream: &mut Stream, mut read: impl FnMut(&str) -> Option<usize>) -> Result<(), Halt> {
    stream.items(|stream| stream.value(|text| Some(((), read(text)?))))
}

/// As [`leading_items`], but one thread parses the records while another stores them.
fn side_by_side<'a, T: serde::Deserialize<'a> + Send>(
    text: &'a str,
    store: impl FnMut(Result<T, Fault>) + Send,
) -> Option<usize> {
    let (sender, parsed) = mpsc::channel();
    let parse = move || leading_items(text, |record| drop(sender.send(record)));
    rayon::join(parse, || parsed.into_iter().for_each(store)).0
}

fn json_agents(builder: &mut Builder, stream: &mut Stream, reader: &mut agents::Reader) -> Result<(), Halt> {
    stream.members(|stream, key| {
        let (what, is_recovered) = match key {
            "agents" => ("agent", false),
            "recovered_agents" => ("recovered agent", true),
            _ => return stream.skip(),
        };
        let mut tally = Tally::default();
        json_list(stream, |text| {
            side_by_side(text, |record| {
                _ = tally.count(record.and_then(|agent| reader.add(builder, &agent, is_recovered)))
            })
        })?;
        builder.reader.warn_of(what, tally);
        Ok(())
    })
}
