//! From gzip to text, whole or piece by piece. Each fails with the end of a sentence about the reply.

use super::Body;
use flate2::bufread::MultiGzDecoder;
use std::borrow::Cow;
use std::io::{BufReader, Read};
use std::sync::mpsc;

/// Small enough to be read while it is still in the processor's cache.
const PIECE_BYTES: u64 = 256 << 10;
const PIECES_AHEAD: usize = 8;

pub type Pieces<'t> = Box<dyn Iterator<Item = Result<Cow<'t, str>, String>> + 't>;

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
        Err(error) => Err(damaged(&error)),
    }
}

fn damaged(error: &std::io::Error) -> String {
    format!("is cut off or damaged: its gzip stream does not unpack ({error})")
}

/// Unpacks ahead of the reader on a thread of its own, where there are threads.
pub fn gunzip_in_pieces<'t>(packed: impl Read + Send + 'static, max_bytes: u64) -> Pieces<'t> {
    let mut pieces = pieces(packed, max_bytes);
    if cfg!(target_family = "wasm") {
        return Box::new(pieces.map(|piece| piece.map(Cow::Owned)));
    }
    let (sender, unpacked) = mpsc::sync_channel(PIECES_AHEAD);
    std::thread::spawn(move || pieces.try_for_each(|piece| sender.send(piece)));
    Box::new(unpacked.into_iter().map(|piece| piece.map(Cow::Owned)))
}

fn pieces(packed: impl Read, max_bytes: u64) -> impl Iterator<Item = Result<String, String>> {
    let mut input = MultiGzDecoder::new(BufReader::with_capacity(64 << 10, packed));
    let (mut total, mut carried) = (0, Vec::new());
    let mut next = move || {
        let mut piece = Vec::with_capacity(2 * PIECE_BYTES as usize);
        piece.append(&mut carried);
        let size = input.by_ref().take(PIECE_BYTES).read_to_end(&mut piece).map_err(|error| damaged(&error))? as u64;
        total += size;
        if total > max_bytes {
            return Err(Body::too_large(max_bytes));
        }
        if size == PIECE_BYTES {
            carried = piece.split_off(start_of_last_character(&piece));
        }
        Ok((!piece.is_empty()).then(|| lossy_text(piece)))
    };
    std::iter::from_fn(move || next().transpose())
}

fn start_of_last_character(bytes: &[u8]) -> usize {
    let continues = |&at: &usize| bytes[at] & 0xc0 == 0x80;
    (0..bytes.len()).rev().take(4).find(|at| !continues(at)).unwrap_or(bytes.len())
}
