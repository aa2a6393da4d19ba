use model::words::count;
use std::borrow::Cow;

/// Why a reply, a file or a record cannot be used. It reads as the end of a sentence about that thing, and never
/// quotes it, since it may hold a secret.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Fault {
    #[error("is empty")]
    Empty,
    #[error("is a web page, such as a login or error page, not Mesos's JSON")]
    WebPage,
    #[error("is not Mesos's JSON")]
    NotJson,
    #[error("is cut off after {} bytes", count(*bytes))]
    CutOff { bytes: usize },
    #[error("is not as Mesos writes it ({0})")]
    Misshapen(String),
    #[error("is cut off or damaged: it is not Mesos's protobuf")]
    NotProtobuf,
    #[error("is cut off or damaged: its gzip stream does not unpack ({0})")]
    BadGzip(String),
    #[error("is larger than the limit of {} MiB", count(max_bytes >> 20))]
    TooLarge { max_bytes: u64 },
    #[error(
        "does not fit in the memory that offerscope may use, once it is unpacked. Allow it more, or open a smaller one"
    )]
    OutOfMemory,
    #[error("is JSON, but not that of a Mesos master")]
    NotFromMaster,
    #[error("is JSON, but not a reply of a Mesos master that offerscope knows")]
    UnknownReply,
    #[error("is that of a master that is not leading")]
    NotLeading,
    #[error("describes the state of an agent, not of the master")]
    FromAgent,
    /// A fault that nothing but a reader needs to tell from another.
    #[error("{0}")]
    Other(Cow<'static, str>),
}

impl Fault {
    pub(crate) fn of_json(text: &str, error: &serde_json::Error) -> Self {
        Self::of_long_json(text.trim_start().chars().next(), text.len(), error)
    }

    /// For a text that is no longer at hand.
    pub(crate) fn of_long_json(first_character: Option<char>, bytes: usize, error: &serde_json::Error) -> Self {
        match first_character {
            None => Self::Empty,
            Some('<') => Self::WebPage,
            Some('{' | '[') if error.is_eof() => Self::CutOff { bytes },
            Some('{' | '[') => {
                // Serde quotes the value that it did not expect.
                let message = error.to_string();
                let from = message.find("expected").filter(|_| error.is_data()).unwrap_or(0);
                Self::Misshapen(message[from..].to_owned())
            }
            Some(_) => Self::NotJson,
        }
    }
}

impl From<&'static str> for Fault {
    fn from(what: &'static str) -> Self {
        Self::Other(what.into())
    }
}

impl From<String> for Fault {
    fn from(what: String) -> Self {
        Self::Other(what.into())
    }
}
