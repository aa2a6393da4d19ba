//! `GET_STATE`, which is nearly all that a master sends. It is read in one pass, as it is unpacked.

use super::builder::Builder;
use super::gaps::Tally;
use super::json::parse;
use super::state::{Document, NOT_A_MASTER, document};
use super::stream::{Halt, Stream, leading_items};
use super::unpack::Pieces;
use super::{Body, Endpoint, agents, frameworks, tasks};
use std::sync::mpsc;

#[derive(Default)]
struct Lists {
    agents: Option<agents::Reader>,
    frameworks: Option<String>,
    tasks: tasks::List,
    executors: tasks::List,
}

/// Fails with the end of a sentence about the reply.
pub fn read(builder: &mut Builder, body: &Body) -> Result<(), String> {
    let max_bytes = builder.reader.replies.max_bytes;
    match read_pieces(builder, body.pieces(max_bytes)) {
        Ok(()) => Ok(()),
        Err(Halt::Unpacking(fault)) => Err(fault),
        // Only the whole text tells what it is instead, and where it goes wrong.
        Err(Halt::Misshapen) => document(Endpoint::GetState, &body.text(max_bytes)?).and(Err(NOT_A_MASTER.to_owned())),
    }
}

pub fn read_pieces(builder: &mut Builder, pieces: Pieces) -> Result<(), Halt> {
    let mut lists = Lists::default();
    Stream::walk(pieces, |stream| under(stream, "get_state", |stream| lists.read(builder, stream)))?;
    let frameworks: Option<Document> =
        parse(lists.frameworks.as_deref().unwrap_or("{}")).map_err(|_| Halt::Misshapen)?;
    lists.agents.ok_or(Halt::Misshapen)?.finish(builder);
    frameworks::read(builder, &frameworks.unwrap_or_default());
    tasks::read_v1(builder, lists.tasks, lists.executors);
    Ok(())
}

impl Lists {
    fn read(&mut self, builder: &mut Builder, stream: &mut Stream) -> Result<(), Halt> {
        stream.members(|stream, key| match key {
            "get_tasks" => under(stream, "tasks", |stream| work(stream, &mut self.tasks)),
            "get_executors" => under(stream, "executors", |stream| work(stream, &mut self.executors)),
            "get_frameworks" => stream.text(|text| self.frameworks = Some(text.to_owned())),
            "get_agents" if !stream.is_null()? => agents(builder, stream, self.agents.get_or_insert_default()),
            _ => stream.skip(),
        })
    }
}

/// Reads one member of an object, and skips the others.
fn under(stream: &mut Stream, key: &str, mut read: impl FnMut(&mut Stream) -> Result<(), Halt>) -> Result<(), Halt> {
    stream.members(|stream, found| if found == key { read(stream) } else { stream.skip() })
}

fn work(stream: &mut Stream, list: &mut tasks::List) -> Result<(), Halt> {
    stream.items(|stream| stream.value(|text| Some(((), leading_items(text, |record| list.add(record))?))))
}

fn agents(builder: &mut Builder, stream: &mut Stream, reader: &mut agents::Reader) -> Result<(), Halt> {
    stream.members(|stream, key| {
        let (what, is_recovered) = match key {
            "agents" => ("agent", false),
            "recovered_agents" => ("recovered agent", true),
            _ => return stream.skip(),
        };
        let mut tally = Tally::default();
        stream.items(|stream| {
            stream.value(|text| {
                // One thread parses the records while another stores them.
                let (sender, parsed) = mpsc::channel();
                let parse = move || leading_items(text, |record| drop(sender.send(record)));
                let store = || {
                    for record in parsed {
                        tally.count(record.and_then(|json| reader.add(builder, &json, is_recovered)));
                    }
                };
                Some(((), rayon::join(parse, store).0?))
            })
        })?;
        builder.reader.warn_of(what, tally);
        Ok(())
    })
}
