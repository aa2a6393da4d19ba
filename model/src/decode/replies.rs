use super::Endpoint;
use crate::cluster::Timestamp;
use flate2::Compression;
use flate2::bufread::MultiGzDecoder;
use flate2::write::GzEncoder;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{Read, Write};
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

    /// The end of a sentence about a reply or file that is over the cap.
    pub fn too_large(max_bytes: u64) -> String {
        format!("{TOO_LARGE} of {} MiB", crate::words::count(max_bytes >> 20))
    }
}

/// Mesos passes on whatever bytes a framework put in a label.
pub(crate) fn lossy_text(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}

pub(crate) fn gunzip(bytes: &[u8], max_bytes: u64) -> Result<Vec<u8>, String> {
    /// Deflate cannot do better, so a larger claim comes from a file that was cut short.
    const BEST_RATIO: u64 = 1032;
    let claimed = bytes.last_chunk().map_or(0, |size| u64::from(u32::from_le_bytes(*size)));
    let expected = if claimed <= bytes.len() as u64 * BEST_RATIO { claimed.min(max_bytes) } else { 0 };
    let mut out = Vec::new();
    // Only a hint: without it the buffer doubles on the way, and so does the peak of memory.
    let _ = out.try_reserve_exact((expected as usize).saturating_add(64));
    match MultiGzDecoder::new(bytes).take(max_bytes.saturating_add(1)).read_to_end(&mut out) {
        Ok(size) if size as u64 > max_bytes => Err(Body::too_large(max_bytes)),
        Ok(_) => Ok(out),
        Err(error) => Err(format!("is cut off or damaged: its gzip stream does not unpack ({error})")),
    }
}
