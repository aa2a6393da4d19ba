//! Opens what people saved, knowing each file by its content, and writes offerscope's own snapshots.

mod archive;
mod clean;
mod recognize;
mod save;

pub use save::{Privacy, SaveError, save};

use crate::body::{Body, MAX_REPLY_BYTES};
use crate::endpoint::Endpoint;
use crate::fault::Fault;
use crate::replies::Replies;
use recognize::Kind;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

pub const MAX_FILES: usize = 10_000;
/// For all the files of one source together, after decompression.
const MAX_TOTAL_BYTES: u64 = 2 * MAX_REPLY_BYTES;
const MAX_NESTING: usize = 4;

#[derive(Debug, thiserror::Error)]
pub struct OpenError {
    file: String,
    fault: Fault,
    /// It is text, but no reply, so the message says how to save one.
    is_unrecognized: bool,
}

impl OpenError {
    /// A file that is no JSON of Mesos at all. Any other fault is worth reporting first.
    fn is_stray(&self) -> bool {
        matches!(self.fault, Fault::NotJson | Fault::UnknownReply | Fault::Empty)
    }
}

impl fmt::Display for OpenError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} {}", self.file, self.fault)?;
        if self.fault == Fault::Empty {
            out.write_str(", as the reply of a master that is not leading is")?;
        }
        if self.is_unrecognized {
            out.write_str(". Save the leading master's state: curl -L -o state.json http://MASTER:5050/master/state")?;
        }
        Ok(())
    }
}

/// Gathers the replies in any number of files and archives.
#[derive(Default)]
pub struct Opener {
    replies: Replies,
    origins: BTreeMap<Endpoint, String>,
    rejected: Vec<OpenError>,
    files: usize,
    bytes: u64,
}

impl Opener {
    /// A file that is not a master's reply is set aside. Only a limit or a contradiction fails at once.
    pub fn add(&mut self, name: &str, bytes: Vec<u8>) -> Result<(), OpenError> {
        self.add_nested(name, bytes, 0)
    }

    /// The lab's answers, and what desktops leave in folders.
    pub fn ignores(name: &str) -> bool {
        let base = name.rsplit(['/', '\\']).next().unwrap_or(name);
        ["offered.json", ".DS_Store", "Thumbs.db", "desktop.ini"].contains(&base) || base.starts_with("._")
    }

    pub fn finish(mut self) -> Result<Replies, OpenError> {
        use Endpoint::*;
        let states = [GetState, GetAgents, GetFrameworks, State, StateSummary, Slaves, Frameworks];
        if !states.into_iter().any(|endpoint| self.replies.has(endpoint)) {
            // Roles alone would hide that the state beside them is damaged.
            let has_roles = self.replies.has(Roles) || self.replies.has(GetRoles);
            let telling = self.rejected.iter().position(|error| !error.is_stray());
            if let Some(index) = telling.or((!has_roles && !self.rejected.is_empty()).then_some(0)) {
                return Err(self.rejected.swap_remove(index));
            }
        }
        self.replies.warnings.extend(self.rejected.iter().map(|error| format!("Left out a file: {error}.")));
        Ok(self.replies)
    }

    fn add_nested(&mut self, name: &str, bytes: Vec<u8>, depth: usize) -> Result<(), OpenError> {
        let error = |fault: Fault| OpenError { file: name.to_owned(), fault, is_unrecognized: false };
        self.files += 1;
        self.bytes += bytes.len() as u64;
        if self.files > MAX_FILES {
            return Err(error(
                "is past the limit of 10,000 files. Open a folder with only the master's replies".into(),
            ));
        } else if bytes.len() as u64 > MAX_REPLY_BYTES {
            return Err(error(Fault::TooLarge { max_bytes: MAX_REPLY_BYTES }));
        } else if self.bytes > MAX_TOTAL_BYTES {
            return Err(error(
                format!("with the files before it {}", Fault::TooLarge { max_bytes: MAX_TOTAL_BYTES }).into(),
            ));
        } else if depth > MAX_NESTING {
            return Err(error(format!("is packed more than {MAX_NESTING} levels deep. Unpack it first").into()));
        }
        let mut fatal = None;
        let unpacked = archive::unpack(&bytes, &mut |inner, bytes| {
            let name = inner.map_or_else(|| name.to_owned(), |inner| format!("{name}: {inner}"));
            let skipped = inner.is_some_and(Self::ignores);
            fatal = if skipped { None } else { self.add_nested(&name, bytes, depth + 1).err() };
            fatal.is_none()
        });
        let kinds = match unpacked {
            Some(Ok(())) => return fatal.map_or(Ok(()), Err),
            // What came before the damage may be a part of the cluster that looks like all of it.
            Some(Err(fault)) if depth == 0 && self.files > 1 => return Err(error(fault)),
            Some(Err(fault)) => Err(error(fault)),
            None => match clean::unwrap(bytes) {
                Ok(clean::Content::Packed(bytes)) => return self.add_nested(name, bytes, depth + 1),
                Ok(clean::Content::Text(text)) => recognize::documents(name, text)
                    .map_err(|fault| OpenError { is_unrecognized: true, ..error(fault) }),
                Err(fault) => Err(error(fault)),
            },
        };
        match kinds {
            Ok(kinds) => kinds.into_iter().try_for_each(|(kind, text)| self.keep(name, kind, text).map_err(error)),
            Err(rejection) => {
                self.rejected.push(rejection);
                Ok(())
            }
        }
    }

    fn keep(&mut self, name: &str, kind: Kind, text: String) -> Result<(), Fault> {
        let endpoint = match kind {
            Kind::Manifest => return save::read_manifest(&text, &mut self.replies),
            Kind::Empty => return Ok(()),
            Kind::Reply(endpoint) => endpoint,
        };
        match (self.replies.bodies.get(&endpoint), self.origins.get(&endpoint)) {
            (Some(Body::Json(first)), Some(origin)) if **first != text => Err(format!(
                "and {origin} are different replies to {endpoint}. Open those of one moment and one reader"
            )
            .into()),
            _ => {
                self.replies.bodies.insert(endpoint, Body::Json(Arc::new(text)));
                self.origins.insert(endpoint, name.to_owned());
                Ok(())
            }
        }
    }
}
