//! Words as a page shows them. A sentence holds no index, so it is true of no other snapshot by accident.

use crate::links;
use crate::look::{Mark, Tone};
use crate::routing::Destination;
use model::snapshot::Snapshot;
use model::words::{Phrase, Span, Text, Word, utc, when};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sentence {
    pub pieces: Vec<Piece>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Piece {
    Plain(String),
    /// Coloured words that are never broken over two lines.
    Toned(Tone, String),
    Muted(String),
    Code(String),
    /// With more to say on hover.
    Titled {
        text: String,
        title: String,
    },
    Link {
        label: String,
        to: Destination,
        title: Option<String>,
    },
    /// To an HTTP or HTTPS address that is not ours.
    Outside {
        label: String,
        address: String,
    },
    Badge(Tone, String),
    Mark(Mark),
    /// With a button that copies it.
    Id(String),
}

/// Joins strings, pieces, options of them and other sentences into a [`Sentence`].
#[macro_export]
macro_rules! sentence {
    ($($part:expr),+ $(,)?) => {{
        let mut sentence = $crate::sentence::Sentence::default();
        $(sentence.push($part);)+
        sentence
    }};
}

pub fn link(to: impl Into<Destination>, label: impl Into<String>) -> Sentence {
    Piece::Link { label: label.into(), to: to.into(), title: None }.into()
}

pub fn muted(text: impl Into<String>) -> Sentence {
    Piece::Muted(text.into()).into()
}

pub fn code(text: impl ToString) -> Sentence {
    Piece::Code(text.to_string()).into()
}

pub fn badge(tone: impl Into<Tone>, label: impl Into<String>) -> Sentence {
    Piece::Badge(tone.into(), label.into()).into()
}

/// Every agent, framework, role and count in the text becomes a link.
pub fn prose(snapshot: &Snapshot, text: impl Into<Text>) -> Sentence {
    let Text(spans) = text.into();
    Sentence { pieces: spans.into_iter().map(|span| piece(snapshot, span)).collect() }
}

/// The same for words from a history.
pub fn recalled(Phrase(words): &Phrase) -> Sentence {
    let piece = |word: &Word| match word {
        Word::Plain(text) | Word::TaskMessage(text) => Piece::Plain(text.clone()),
        Word::Code(text) => Piece::Code(text.clone()),
        Word::Thing(thing) => Piece::Link { label: thing.name.clone(), to: links::thing(thing).into(), title: None },
    };
    Sentence { pieces: words.iter().map(piece).collect() }
}

fn piece(snapshot: &Snapshot, span: Span) -> Piece {
    let cluster = &snapshot.cluster;
    let (label, to, title) = match span {
        Span::Plain(text) | Span::TaskMessage(text) => return Piece::Plain(text),
        Span::Code(text) => return Piece::Code(text),
        Span::Time(time) => return Piece::Titled { text: when(time, snapshot.read_at), title: utc(time) },
        Span::Agent(id) => {
            (cluster.short_hostname(id).to_owned(), links::agent(cluster, id), Some(cluster.hostname(id).to_owned()))
        }
        Span::Framework(id) => (cluster.frameworks[id].label.clone(), links::framework(cluster, id), None),
        Span::Role(id) => (cluster.roles[id].name.clone(), links::role(cluster, id), None),
        Span::Count(words, members) => match links::members(snapshot, &members) {
            Some(list) => (words, list, None),
            None => return Piece::Plain(words),
        },
    };
    Piece::Link { label, to: to.into(), title }
}

impl Sentence {
    pub fn push(&mut self, part: impl Into<Self>) {
        self.pieces.extend(part.into().pieces);
    }

    pub fn join<T: Into<Self>>(parts: impl IntoIterator<Item = T>, separator: &str) -> Self {
        let mut sentence = Self::default();
        for part in parts {
            if !sentence.is_empty() {
                sentence.push(separator);
            }
            sentence.push(part);
        }
        sentence
    }

    pub fn is_empty(&self) -> bool {
        self.pieces.is_empty()
    }

    /// Stands in for a list with nothing in it.
    pub fn or_muted(self, text: &str) -> Self {
        if self.is_empty() { muted(text) } else { self }
    }

    /// The words on screen.
    pub fn spoken(&self) -> String {
        self.pieces.iter().map(Piece::spoken).collect()
    }
}

impl Piece {
    fn spoken(&self) -> &str {
        match self {
            Self::Plain(text)
            | Self::Toned(_, text)
            | Self::Muted(text)
            | Self::Code(text)
            | Self::Titled { text, .. }
            | Self::Link { label: text, .. }
            | Self::Outside { label: text, .. }
            | Self::Badge(_, text)
            | Self::Id(text) => text,
            Self::Mark(mark) => mark.label(),
        }
    }
}

impl From<Piece> for Sentence {
    fn from(piece: Piece) -> Self {
        Self { pieces: vec![piece] }
    }
}

impl From<String> for Sentence {
    fn from(text: String) -> Self {
        if text.is_empty() { Self::default() } else { Piece::Plain(text).into() }
    }
}

impl From<&str> for Sentence {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl<T: Into<Self>> From<Option<T>> for Sentence {
    fn from(part: Option<T>) -> Self {
        part.map(Into::into).unwrap_or_default()
    }
}
