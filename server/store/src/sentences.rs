//! Events and findings as they are stored, in JSON, and as they are given back.

use crate::error::Error;
use crate::schema::FORMAT;
use ingest::without_secrets;
use model::diff::Topic;
use model::history::{Event, Lifetime};
use model::words::{StoredSpan, StoredText};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// Whether what tasks said as they ended is given back.
#[derive(Clone, Copy, PartialEq)]
pub enum TaskMessages {
    Shown,
    Hidden,
}

#[derive(Serialize, Deserialize)]
struct Row<T> {
    /// Format 1 did not state it.
    format: Option<i64>,
    #[serde(flatten)]
    content: T,
}

pub trait Worded: Serialize + DeserializeOwned {
    fn phrases(&mut self) -> impl Iterator<Item = &mut StoredText>;

    fn upgrade_from_format_1(&mut self) {
        self.phrases().for_each(upgrade);
    }

    fn to_json(&self) -> Result<String, Error> {
        serde_json::to_string(&Row { format: Some(FORMAT), content: self }).map_err(Error::damaged)
    }

    fn from_json(json: &[u8], messages: TaskMessages) -> Result<Self, Error> {
        let Row::<Self> { format, mut content } = serde_json::from_slice(json).map_err(Error::damaged)?;
        if format.is_none() {
            content.upgrade_from_format_1();
        }
        if messages == TaskMessages::Hidden {
            content.phrases().for_each(StoredText::forget_task_messages);
        }
        Ok(content)
    }
}

impl Worded for Event {
    fn phrases(&mut self) -> impl Iterator<Item = &mut StoredText> {
        [&mut self.message].into_iter()
    }

    fn upgrade_from_format_1(&mut self) {
        upgrade(&mut self.message);
        if let (Topic::Gap, Some((_, why))) = (self.topic, self.message.to_string().split_once(", because ")) {
            why.clone_into(&mut self.tally);
        }
    }
}

impl Worded for Lifetime {
    fn phrases(&mut self) -> impl Iterator<Item = &mut StoredText> {
        [&mut self.message].into_iter().chain(self.just_before.iter_mut().map(|lead| &mut lead.message))
    }
}

/// Format 1 has a task's message as plain words, and was redacted by a narrower rule.
fn upgrade(StoredText(words): &mut StoredText) {
    if let Some(StoredSpan::Plain(last)) = words.last_mut()
        && let Some(start) = start_of_task_message(last)
    {
        let message = last.split_off(start);
        words.push(StoredSpan::TaskMessage(message));
    }
    for word in words {
        if let StoredSpan::Plain(text) | StoredSpan::Code(text) | StoredSpan::TaskMessage(text) = word {
            *text = without_secrets(text);
        }
    }
}

/// Only a crash loop's sentence quoted one: "billing failed 5 times in 3 min: Command exited with status 1".
fn start_of_task_message(sentence: &str) -> Option<usize> {
    let is_counted = |&at: &usize| {
        sentence[..at].trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == ',').ends_with(" failed ")
    };
    let times = sentence.match_indices(" times").map(|(at, _)| at).find(is_counted)?;
    Some(times + sentence[times..].find(": ")?)
}
