use super::Endpoint;
use super::unpack::{Pieces, gunzip, gunzip_in_pieces, lossy_text};
use crate::cluster::Timestamp;
use flate2::Compression;
use flate2::write::GzEncoder;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::sync::Arc;

/// The default cap on one reply or file, after decompression. 50,000 agents take about a third of it.
pub const MAX_REPLY_BYTES: u64 = 2 << 30;
pub(super) const TOO_LARGE: &str = "is larger than the limit";

/// What one master said at about one moment.
#[derive(Clone)]
pub struct Replies {
    pub bodies: BTreeMap<Endpoint, Body>,
    /// Why an endpoint that was asked has no body, as the end of "GET_STATE …".
    pub refusals: BTreeMap<Endpoint, String>,
    pub read_at: Option<Timestamp>,
    /// The master's URL.
    pub source: Option<String>,
    pub warnings: Vec<String>,
    pub max_bytes: u64,
}

impl Default for Replies {
    fn default() -> Self {
        Self {
            bodies: BTreeMap::new(),
            refusals: BTreeMap::new(),
            read_at: None,
            source: None,
            warnings: Vec::new(),
            max_bytes: MAX_REPLY_BYTES,
        }
    }
}

impl Replies {
    pub fn has(&self, endpoint: Endpoint) -> bool {
        self.bodies.contains_key(&endpoint)
    }

    pub fn kept_bytes(&self) -> usize {
        self.bodies.values().map(Body::kept_bytes).sum()
    }

    /// For replies that will be kept.
    pub fn compress(&mut self) {
        for body in self.bodies.values_mut() {
            if let Body::Plain(text) = body {
                *body = Body::gzip_of(text.as_bytes());
            }
        }
    }
}

#[derive(Clone)]
pub enum Body {
    Plain(Arc<String>),
    Gzip(Arc<[u8]>),
}

impl Body {
    pub fn gzip_of(bytes: &[u8]) -> Self {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
        // Writing to memory cannot fail.
        Self::Gzip(encoder.write_all(bytes).and_then(|()| encoder.finish()).unwrap_or_default().into())
    }

    pub fn kept_bytes(&self) -> usize {
        match self {
            Self::Plain(text) => text.len(),
            Self::Gzip(bytes) => bytes.len(),
        }
    }

    /// Fails with the end of a sentence about the reply.
    pub fn text(&self, max_bytes: u64) -> Result<Cow<'_, str>, String> {
        match self {
            Self::Plain(text) => Ok(Cow::Borrowed(text)),
            Self::Gzip(bytes) => Ok(Cow::Owned(lossy_text(gunzip(bytes, max_bytes)?))),
        }
    }

    /// The same text, without all of it in memory.
    pub(super) fn pieces(&self, max_bytes: u64) -> Pieces<'_> {
        match self {
            Self::Plain(text) => Box::new(std::iter::once(Ok(Cow::Borrowed(text.as_str())))),
            Self::Gzip(bytes) => gunzip_in_pieces(Cursor::new(bytes.clone()), max_bytes),
        }
    }

    /// The end of a sentence about a reply or file that is over the cap.
    pub fn too_large(max_bytes: u64) -> String {
        format!("{TOO_LARGE} of {} MiB", crate::words::count(max_bytes >> 20))
    }
}
