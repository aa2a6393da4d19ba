//! From gzip to text, whole or piece by piece.

use crate::fault::Fault;
use flate2::bufread::MultiGzDecoder;
use std::borrow::Cow;
use std::io::{self, BufReader, Read};
use std::sync::mpsc;

/// Small enough to be read while it is still in the processor's cache.
const PIECE_BYTES: u64 = 256 << 10;
const PIECES_AHEAD: usize = 8;

pub type Pieces<'t> = Box<dyn Iterator<Item = Result<Cow<'t, str>, Fault>> + 't>;

/// Mesos passes on whatever bytes a framework put in a label.
pub fn lossy_text(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}

pub fn gunzip(bytes: &[u8], max_bytes: u64) -> Result<Vec<u8>, Fault> {
    /// Deflate cannot do better, so a larger claim comes from a file that was cut short.
    const BEST_RATIO: u64 = 1032;
    let claimed = bytes.last_chunk().map_or(0, |size| u64::from(u32::from_le_bytes(*size)));
    let expected = if claimed <= bytes.len() as u64 * BEST_RATIO { claimed } else { 0 };
    read_up_to(max_bytes, expected, MultiGzDecoder::new(bytes))
        .map_err(|error| as_limit(&error, max_bytes).unwrap_or_else(|| damaged(&error)))
}

/// Reads in blocks, since a buffer that doubles would take twice the limit to find that the input is over it.
pub fn read_up_to(max_bytes: u64, expected_bytes: u64, input: impl Read) -> io::Result<Vec<u8>> {
    const LARGEST_BLOCK: u64 = 16 << 20;
    let (mut input, mut blocks) = (input.take(max_bytes.saturating_add(1)), Vec::new());
    let mut room = (expected_bytes.min(max_bytes) + 1).max(PIECE_BYTES);
    loop {
        let mut block = Vec::new();
        block.try_reserve_exact(room as usize)?;
        let is_last = (input.by_ref().take(room).read_to_end(&mut block)? as u64) < room;
        blocks.push(block);
        if is_last {
            break;
        }
        room = room.saturating_mul(2).min(LARGEST_BLOCK);
    }
    if input.limit() == 0 {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    let (total, mut blocks) = (blocks.iter().map(Vec::len).sum::<usize>(), blocks.into_iter());
    let mut whole = blocks.next().unwrap_or_default();
    whole.try_reserve_exact(total - whole.len())?;
    blocks.for_each(|block| whole.extend_from_slice(&block));
    whole.shrink_to_fit();
    Ok(whole)
}

/// `None` if [`read_up_to`] failed for the input's own fault.
pub fn as_limit(error: &io::Error, max_bytes: u64) -> Option<Fault> {
    match error.kind() {
        io::ErrorKind::FileTooLarge => Some(Fault::TooLarge { max_bytes }),
        io::ErrorKind::OutOfMemory => Some(Fault::OutOfMemory),
        _ => None,
    }
}

fn damaged(error: &io::Error) -> Fault {
    Fault::BadGzip(error.to_string())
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

fn pieces(packed: impl Read, max_bytes: u64) -> impl Iterator<Item = Result<String, Fault>> {
    let mut input = MultiGzDecoder::new(BufReader::with_capacity(64 << 10, packed));
    let (mut total, mut carried) = (0, Vec::new());
    let mut next = move || {
        let mut piece = Vec::with_capacity(2 * PIECE_BYTES as usize);
        piece.append(&mut carried);
        let size = input.by_ref().take(PIECE_BYTES).read_to_end(&mut piece).map_err(|error| damaged(&error))? as u64;
        total += size;
        if total > max_bytes {
            return Err(Fault::TooLarge { max_bytes });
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

/// The pieces as one stream, for a JSON parser.
pub struct PiecesReader<'t> {
    pieces: Pieces<'t>,
    piece: Cow<'t, str>,
    /// How much of that piece has been read.
    at: usize,
    bytes_read: usize,
    first_character: Option<char>,
    fault: Option<Fault>,
}

impl<'t> PiecesReader<'t> {
    pub fn new(pieces: Pieces<'t>) -> Self {
        Self { pieces, piece: Cow::default(), at: 0, bytes_read: 0, first_character: None, fault: None }
    }

    /// Why the parser stopped.
    pub fn explain(&self, error: &serde_json::Error) -> Fault {
        self.fault.clone().unwrap_or_else(|| Fault::of_long_json(self.first_character, self.bytes_read, error))
    }
}

impl Read for PiecesReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.at == self.piece.len() {
            let Some(next) = self.pieces.next() else { return Ok(0) };
            self.piece = next.map_err(|fault| io::Error::other(self.fault.insert(fault).clone()))?;
            self.at = 0;
            self.first_character = self.first_character.or_else(|| self.piece.trim_start().chars().next());
        }
        let count = (&self.piece.as_bytes()[self.at..]).read(buffer)?;
        self.at += count;
        self.bytes_read += count;
        Ok(count)
    }
}
