//! The names of the data that a tab can hold, and of what it can fetch.

use crate::routing::Word;
use model::history::Inquiry;
use model::moment::Moment;
use model::tasks::Question;
use model::wire::to_hex;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    Server(Moment),
    /// What an exported file holds.
    Embedded,
    /// A file that was opened in this tab.
    Dropped,
    /// A file to compare with.
    Baseline,
    /// The first snapshot that this tab showed.
    FirstSeen,
}

impl Source {
    pub fn is_past(self) -> bool {
        matches!(self, Self::Server(Moment::Past(_)))
    }
}

/// What the server gives of one moment.
#[derive(Clone, Debug, PartialEq)]
pub enum Fetch {
    Cluster,
    Tasks,
    Archive {
        is_anonymous: bool,
    },
    Answer(Question),
    /// The whole of the file that the question is about.
    File(Question),
    History(Inquiry),
}

impl Fetch {
    /// Without the base path.
    pub fn address(self, moment: Moment) -> String {
        let (name, flag) = match self {
            Self::Cluster => ("cluster", None),
            Self::Tasks => ("tasks", None),
            Self::Archive { is_anonymous } => ("snapshot", is_anonymous.then(|| "anonymize=1".to_owned())),
            Self::Answer(question) => ("answer", Some(format!("question={}", to_hex(&question)))),
            Self::File(question) => ("file", Some(format!("question={}", to_hex(&question)))),
            Self::History(inquiry) => ("history", Some(format!("question={}", to_hex(&inquiry)))),
        };
        let at = (moment != Moment::Latest).then(|| format!("at={}", moment.write()));
        match flag.into_iter().chain(at).collect::<Vec<_>>().join("&") {
            none if none.is_empty() => format!("/api/{name}"),
            query => format!("/api/{name}?{query}"),
        }
    }
}
