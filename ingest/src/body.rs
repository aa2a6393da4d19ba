use crate::fault::Fault;
use crate::unpack::{Pieces, gunzip, gunzip_in_pieces, lossy_text};
use bytes::Bytes;
use flate2::Compression;
use flate2::write::GzEncoder;
use std::borrow::Cow;
use std::io::{Cursor, Write};
use std::sync::Arc;

/// The default cap on one reply or file, after decompression. 50,000 agents take about a third of it.
pub const MAX_REPLY_BYTES: u64 = 2 << 30;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Json,
    Protobuf,
}

/// The content of one reply. A clone shares it.
#[derive(Clone, PartialEq)]
pub enum Body {
    Json(Arc<String>),
    GzippedJson(Bytes),
    /// It is only ever decoded: nothing can take the secrets out of it.
    Protobuf(Bytes),
}

impl Body {
    /// What a master sent, as the reply's headers describe it.
    pub fn received(bytes: Vec<u8>, format: Format, is_gzipped: bool, max_bytes: u64) -> Result<Self, Fault> {
        Ok(match (format, is_gzipped) {
            (Format::Json, false) => Self::Json(Arc::new(lossy_text(bytes))),
            (Format::Json, true) => Self::GzippedJson(bytes.into()),
            (Format::Protobuf, false) => Self::Protobuf(bytes.into()),
            (Format::Protobuf, true) => Self::Protobuf(gunzip(&bytes, max_bytes)?.into()),
        })
    }

    pub fn gzip_of(json: &[u8]) -> Self {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
        // Writing to memory cannot fail.
        Self::GzippedJson(encoder.write_all(json).and_then(|()| encoder.finish()).unwrap_or_default().into())
    }

    pub fn format(&self) -> Format {
        match self {
            Self::Json(_) | Self::GzippedJson(_) => Format::Json,
            Self::Protobuf(_) => Format::Protobuf,
        }
    }

    /// Whether one is a clone of the other, which is quicker to tell than whether they are equal.
    pub(crate) fn is_shared_with(&self, other: &Self) -> bool {
        std::ptr::eq(self.bytes(), other.bytes())
    }

    /// As it is kept.
    pub(crate) fn bytes(&self) -> &[u8] {
        match self {
            Self::Json(text) => text.as_bytes(),
            Self::GzippedJson(bytes) | Self::Protobuf(bytes) => bytes,
        }
    }

    pub fn kept_bytes(&self) -> usize {
        self.bytes().len()
    }

    /// For gzip this is what the stream claims, which wraps around at 4 GiB.
    pub fn unpacked_bytes(&self) -> usize {
        match self {
            Self::GzippedJson(bytes) => bytes.last_chunk().map_or(0, |size| u32::from_le_bytes(*size) as usize),
            _ => self.kept_bytes(),
        }
    }

    pub fn text(&self, max_bytes: u64) -> Result<Cow<'_, str>, Fault> {
        match self {
            Self::Json(text) => Ok(Cow::Borrowed(text)),
            Self::GzippedJson(bytes) => Ok(Cow::Owned(lossy_text(gunzip(bytes, max_bytes)?))),
            Self::Protobuf(_) => Err(Fault::NotJson),
        }
    }

    /// The same text, without all of it in memory.
    pub(crate) fn pieces(&self, max_bytes: u64) -> Pieces<'_> {
        match self {
            Self::GzippedJson(bytes) => gunzip_in_pieces(Cursor::new(bytes.clone()), max_bytes),
            _ => Box::new(std::iter::once(self.text(max_bytes))),
        }
    }
}
