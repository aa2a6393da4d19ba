//! Words as a page shows them. It holds no index, so it is true of no other snapshot by accident.

use crate::ink::Hue;
use crate::look::{Mark, Tone};
use model::cluster::Timestamp;
use model::snapshot::Snapshot;
use model::words::{Span, StoredSpan, StoredText, Text, when};
use queries::links;
use queries::routing::Destination;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct PageText {
    pub spans: Vec<PageSpan>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum PageSpan {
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
    /// Such as "5 min ago". Without a clock to count from, it is drawn as a date in the reader's zone.
    Time {
        text: String,
        time: Timestamp,
        is_relative: bool,
    },
    /// A role's colour, before its name.
    Swatch(Hue),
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

/// Joins strings, pieces, options of them and other sentences into a [`PageText`].
#[macro_export]
macro_rules! page_text {
    ($($part:expr),+ $(,)?) => {{
        let mut text = $crate::page_text::PageText::default();
        $(text.push($part);)+
        text
    }};
}

pub fn link(to: impl Into<Destination>, label: impl Into<String>) -> PageText {
    PageSpan::Link { label: label.into(), to: to.into(), title: None }.into()
}

pub fn muted(text: impl Into<String>) -> PageText {
    PageSpan::Muted(text.into()).into()
}

pub fn code(text: impl ToString) -> PageText {
    PageSpan::Code(text.to_string()).into()
}

pub fn badge(tone: impl Into<Tone>, label: impl Into<String>) -> PageText {
    PageSpan::Badge(tone.into(), label.into()).into()
}

/// Every agent, framework, role and count in the text becomes a link.
pub fn prose(snapshot: &Snapshot, text: impl Into<Text>) -> PageText {
    let Text(spans) = text.into();
    PageText { spans: spans.into_iter().map(|span| piece(snapshot, span)).collect() }
}

/// The same for words from a history.
pub fn recalled(StoredText(words): &StoredText) -> PageText {
    let piece = |word: &StoredSpan| match word {
        StoredSpan::Plain(text) | StoredSpan::TaskMessage(text) => PageSpan::Plain(text.clone()),
        StoredSpan::Code(text) => PageSpan::Code(text.clone()),
        StoredSpan::Thing(thing) => {
            PageSpan::Link { label: thing.name.clone(), to: links::thing(thing).into(), title: None }
        }
    };
    PageText { spans: words.iter().map(piece).collect() }
}

fn piece(snapshot: &Snapshot, span: Span) -> PageSpan {
    let cluster = &snapshot.cluster;
    let (label, to, title) = match span {
        Span::Plain(text) | Span::TaskMessage(text) => return PageSpan::Plain(text),
        Span::Code(text) => return PageSpan::Code(text),
        Span::Time(time) => {
            return PageSpan::Time { text: when(time, snapshot.now()), time, is_relative: snapshot.read_at.is_some() };
        }
        Span::Agent(id) => {
            (cluster.short_hostname(id).to_owned(), links::agent(cluster, id), Some(cluster.hostname(id).to_owned()))
        }
        Span::Framework(id) => (cluster.frameworks[id].label.clone(), links::framework(cluster, id), None),
        Span::Service(name) => (name.clone(), links::service(&name, None), None),
        Span::Role(id) => (cluster.roles[id].name.clone(), links::role(cluster, id), None),
        Span::Count(words, members) => match links::members(snapshot, &members) {
            Some(list) => (words, list, None),
            None => return PageSpan::Plain(words),
        },
    };
    PageSpan::Link { label, to: to.into(), title }
}

impl PageText {
    pub fn push(&mut self, part: impl Into<Self>) {
        self.spans.extend(part.into().spans);
    }

    pub fn join<T: Into<Self>>(parts: impl IntoIterator<Item = T>, separator: &str) -> Self {
        let mut text = Self::default();
        for part in parts {
            if !text.is_empty() {
                text.push(separator);
            }
            text.push(part);
        }
        text
    }

    pub fn is_empty(&self) -> bool {
        self.spans.is_empty()
    }

    /// Stands in for a list with nothing in it.
    pub fn or_muted(self, text: &str) -> Self {
        if self.is_empty() { muted(text) } else { self }
    }

    /// The words on screen.
    pub fn spoken(&self) -> String {
        self.spans.iter().map(PageSpan::spoken).collect()
    }
}

impl PageSpan {
    fn spoken(&self) -> &str {
        match self {
            Self::Plain(text)
            | Self::Toned(_, text)
            | Self::Muted(text)
            | Self::Code(text)
            | Self::Titled { text, .. }
            | Self::Time { text, .. }
            | Self::Link { label: text, .. }
            | Self::Outside { label: text, .. }
            | Self::Badge(_, text)
            | Self::Id(text) => text,
            Self::Mark(mark) => mark.label(),
            Self::Swatch(_) => "",
        }
    }
}

impl From<PageSpan> for PageText {
    fn from(piece: PageSpan) -> Self {
        Self { spans: vec![piece] }
    }
}

impl From<String> for PageText {
    fn from(text: String) -> Self {
        if text.is_empty() { Self::default() } else { PageSpan::Plain(text).into() }
    }
}

impl From<&str> for PageText {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl<T: Into<Self>> From<Option<T>> for PageText {
    fn from(part: Option<T>) -> Self {
        part.map(Into::into).unwrap_or_default()
    }
}
