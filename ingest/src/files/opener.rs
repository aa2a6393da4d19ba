//! Goes through files and archives. What its first bytes show to be no reply is never read further.

use super::archive::{self, Packing, Sink};
use super::bundle::{Found, folder_of, is_agent_folder};
use super::clean::{self, Content};
use super::error::OpenError;
use super::gathered::Gathered;
use super::marathon::FoundInMarathon;
use super::recognize::{self, Kind};
use crate::body::MAX_REPLY_BYTES;
use crate::endpoint::Endpoint;
use crate::fault::Fault;
use crate::manifest::Manifest;
use crate::replies::Replies;
use crate::unpack::{as_limit, read_up_to};
use flate2::read::MultiGzDecoder;
use model::words::{count, plural};
use std::io::{self, BufReader, Cursor, Read, Seek};

const HEAD_BYTES: u64 = 4096;
const MAX_FILES: usize = 500_000;
const MAX_REPLIES: usize = 10_000;
/// For all the replies of one source together, after decompression.
const MAX_KEPT_BYTES: u64 = 2 * MAX_REPLY_BYTES;
/// For all that must be unpacked to find them, such as the logs in a tar file.
const MAX_UNPACKED_BYTES: u64 = 32 * MAX_REPLY_BYTES;
const MAX_NESTING: usize = 4;
const TOO_LARGE: Fault = Fault::TooLarge { max_bytes: MAX_REPLY_BYTES };

/// Gathers the replies in any number of files and archives. A file that is not a master's reply is set aside, and only
/// a limit or a damaged archive fails at once.
#[derive(Default)]
pub struct Opener {
    gathered: Gathered,
    files: usize,
    replies: usize,
    kept_bytes: u64,
    unpacked_bytes: u64,
}

#[derive(Clone, Copy)]
struct Entry<'a> {
    name: &'a str,
    size: Option<u64>,
    depth: usize,
}

impl Opener {
    pub fn add(&mut self, name: &str, bytes: Vec<u8>) -> Result<(), OpenError> {
        self.add_file(name, bytes.len() as u64, &mut Cursor::new(bytes))
    }

    /// Of a zip file, only the index and the start of each entry are read.
    pub fn add_file(&mut self, name: &str, size: u64, file: &mut (impl Read + Seek)) -> Result<(), OpenError> {
        let entry = Entry { name, size: Some(size), depth: 0 };
        match head_of(file).and_then(|head| file.rewind().map(|()| Packing::of(&head))) {
            Ok(Some(Packing::Zip)) => self.add_archive(entry, |sink| archive::unzip(file, sink)),
            Ok(_) => self.add_entry(entry, file),
            Err(error) => Err(OpenError::new(name, format!("cannot be read ({error})"))),
        }
    }

    pub fn add_stream(&mut self, name: &str, stream: &mut dyn Read) -> Result<(), OpenError> {
        self.add_entry(Entry { name, size: None, depth: 0 }, stream)
    }

    /// For a file in a folder that cannot be opened, which need not be a reply.
    pub fn add_unreadable(&mut self, name: &str, why: &io::Error) {
        self.gathered.reject(OpenError::new(name, format!("cannot be read ({why})")));
    }

    /// The lab's answers, and what desktops leave in folders.
    pub fn ignores(name: &str) -> bool {
        let base = name.rsplit(['/', '\\']).next().unwrap_or(name);
        ["offered.json", ".DS_Store", "Thumbs.db", "desktop.ini"].contains(&base) || base.starts_with("._")
    }

    pub fn finish(self) -> Result<Replies, OpenError> {
        self.gathered.finish()
    }

    fn add_entry(&mut self, entry: Entry, input: &mut dyn Read) -> Result<(), OpenError> {
        let Entry { name, depth, .. } = entry;
        self.files += 1;
        if self.files > MAX_FILES {
            return Err(too_many(name, MAX_FILES));
        } else if depth > MAX_NESTING {
            return Err(OpenError::new(
                name,
                format!("is packed more than {MAX_NESTING} levels deep. Unpack it first"),
            ));
        } else if is_agent_folder(folder_of(name)) {
            self.gathered.agent_folders.insert(folder_of(name).to_owned());
            return Ok(());
        }
        let head = match head_of(input) {
            Ok(head) => head,
            Err(error) => return self.set_aside(name, damaged(&error)),
        };
        let mut whole = head.as_slice().chain(input);
        match Packing::of(&head) {
            Some(Packing::Gzip) => {
                let mut inner = MultiGzDecoder::new(BufReader::new(whole));
                self.add_entry(Entry { name, size: None, depth: depth + 1 }, &mut inner)
            }
            Some(Packing::Tar) => self.add_archive(entry, |sink| archive::untar(&mut whole, sink)),
            Some(Packing::Zip) => match self.read(entry, &mut whole)? {
                Some(bytes) => self.add_archive(entry, |sink| archive::unzip(Cursor::new(bytes), sink)),
                None => Ok(()),
            },
            Some(Packing::Unsupported(format)) => self.set_aside(
                name,
                format!("is packed with {format}. Unpack it first: only gzip, tar and zip are read").into(),
            ),
            None => self.add_plain(entry, &head, &mut whole),
        }
    }

    /// What came before any damage may be a part of the cluster that looks like all of it, so damage is fatal.
    fn add_archive(&mut self, outer: Entry, unpack: impl FnOnce(&mut Sink) -> io::Result<()>) -> Result<(), OpenError> {
        let (mut outcome, replies_before) = (Ok(()), self.replies);
        let unpacked = unpack(&mut |inner, size, content| {
            let name = format!("{}: {inner}", outer.name);
            outcome = self.count_unpacked(&name, size);
            if outcome.is_ok() && !Self::ignores(inner) {
                outcome = self.add_entry(Entry { name: &name, size: Some(size), depth: outer.depth + 1 }, content);
            }
            outcome.is_ok()
        });
        match unpacked {
            Err(error) if error.kind() == io::ErrorKind::QuotaExceeded => {
                Err(OpenError::new(outer.name, error.to_string()))
            }
            Err(error) if self.replies == replies_before => {
                outcome.and_then(|()| self.set_aside(outer.name, damaged(&error)))
            }
            Err(error) => Err(OpenError::new(outer.name, damaged(&error))),
            Ok(()) => outcome,
        }
    }

    fn add_plain(&mut self, entry: Entry, head: &[u8], whole: &mut dyn Read) -> Result<(), OpenError> {
        let Entry { name, size, depth } = entry;
        let is_too_large = size.is_some_and(|size| size > MAX_REPLY_BYTES);
        match clean::start_of_json(head) {
            Ok(start) if recognize::is_other_json(&start) => return self.set_aside_unknown(name, Fault::UnknownReply),
            Err(_) if is_too_large && name.ends_with(".json") => return Err(OpenError::new(name, TOO_LARGE)),
            Err(_) if is_too_large && self.files == 1 => return self.set_aside(name, TOO_LARGE),
            Err(fault) => return self.set_aside_unknown(name, fault),
            Ok(_) => {}
        }
        match self.read(entry, whole)?.map(clean::unwrap) {
            None => Ok(()),
            Some(Err(fault)) => self.set_aside(name, fault),
            Some(Ok(Content::Packed(bytes))) => {
                self.add_entry(Entry { name, size: None, depth: depth + 1 }, &mut &bytes[..])
            }
            Some(Ok(Content::Text(text))) => match recognize::documents(name, text) {
                Ok(kinds) => kinds.into_iter().try_for_each(|(kind, text)| self.keep(name, kind, text)),
                Err(fault) => self.set_aside_unknown(name, fault),
            },
        }
    }

    /// `None` if it is damaged, and has been set aside.
    fn read(&mut self, Entry { name, size, .. }: Entry, input: &mut dyn Read) -> Result<Option<Vec<u8>>, OpenError> {
        if size.is_some_and(|size| size > MAX_REPLY_BYTES) {
            return Err(OpenError::new(name, TOO_LARGE));
        }
        match read_up_to(MAX_REPLY_BYTES, size.unwrap_or(0), input) {
            Ok(bytes) => {
                self.count_unpacked(name, if size.is_none() { bytes.len() as u64 } else { 0 }).map(|()| Some(bytes))
            }
            Err(error) => match as_limit(&error, MAX_REPLY_BYTES) {
                Some(limit) => Err(OpenError::new(name, limit)),
                None => self.set_aside(name, damaged(&error)).map(|()| None),
            },
        }
    }

    fn count_unpacked(&mut self, name: &str, bytes: u64) -> Result<(), OpenError> {
        self.unpacked_bytes = self.unpacked_bytes.saturating_add(bytes);
        within(name, self.unpacked_bytes, MAX_UNPACKED_BYTES)
    }

    fn set_aside(&mut self, name: &str, fault: Fault) -> Result<(), OpenError> {
        self.gathered.reject(OpenError::new(name, fault));
        Ok(())
    }

    fn set_aside_unknown(&mut self, name: &str, fault: Fault) -> Result<(), OpenError> {
        self.gathered.reject(OpenError { is_unrecognized: true, ..OpenError::new(name, fault) });
        Ok(())
    }

    fn keep(&mut self, name: &str, kind: Kind, text: String) -> Result<(), OpenError> {
        (self.replies, self.kept_bytes) = (self.replies + 1, self.kept_bytes + text.len() as u64);
        within(name, self.kept_bytes, MAX_KEPT_BYTES)?;
        let Gathered { replies, found, in_marathon, .. } = &mut self.gathered;
        let endpoint = match kind {
            _ if self.replies > MAX_REPLIES => return Err(too_many(name, MAX_REPLIES)),
            Kind::Manifest => {
                return Manifest::parse(&text)
                    .map(|one| one.apply(replies))
                    .map_err(|fault| OpenError::new(name, fault));
            }
            Kind::Empty => return Ok(()),
            Kind::Marathon(route) => {
                in_marathon.push(FoundInMarathon { file: name.to_owned(), route, text });
                return Ok(());
            }
            Kind::Reply(endpoint) => endpoint,
            Kind::Subscribed { changes } => {
                let note = format!(
                    "This is the state that {name} starts with, without the {} after it.",
                    plural(changes, "event")
                );
                replies.warnings.extend((changes > 0).then_some(note));
                Endpoint::GetState
            }
        };
        found.push(Found { file: name.to_owned(), endpoint, text });
        Ok(())
    }
}

fn head_of(input: &mut dyn Read) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    input.take(HEAD_BYTES).read_to_end(&mut head).map(|_| head)
}

fn damaged(error: &io::Error) -> Fault {
    format!("is cut off or damaged: it does not unpack ({error})").into()
}

fn too_many(name: &str, most: usize) -> OpenError {
    OpenError::new(
        name,
        format!("is past the limit of {} files. Open a folder with only the master's replies", count(most)),
    )
}

fn within(name: &str, bytes: u64, max_bytes: u64) -> Result<(), OpenError> {
    let fault = format!("with the files before it {}", Fault::TooLarge { max_bytes });
    if bytes > max_bytes { Err(OpenError::new(name, fault)) } else { Ok(()) }
}
