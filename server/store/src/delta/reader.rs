use super::layout::{BUFFER_BYTES, Layout, Run};
use crate::error::Error;
use crate::packing::{unpack, unpacker};
use rayon::prelude::*;
use std::io::{self, BufReader, Read};

/// Bounds what a damaged or forged file can make a reader allocate or unpack.
pub const MOST_BYTES: u64 = 4 * ingest::MAX_REPLY_BYTES;
const MOST_PIECES: usize = 1 << 26;

/// Takes a base and the moments after it, in order. Texts are unpacked last, when it is known which pieces remain.
#[derive(Default)]
pub struct Reader {
    /// Each packed, with the length that its layout gives it.
    texts: Vec<(Vec<u8>, u64)>,
    /// Those lengths together. All of the texts are unpacked, so this bounds the work.
    unpacked_bytes: u64,
    /// Every piece so far.
    pieces: Vec<Piece>,
    /// Those of the last moment.
    order: Vec<u32>,
    parts: Vec<(String, u32)>,
}

#[derive(Clone, Copy)]
struct Piece {
    text: u32,
    length: u32,
    start: u64,
}

/// Where a piece starts in its text, and the place to copy it to.
type Target<'a> = (u64, &'a mut [u8]);

impl Reader {
    pub fn add(&mut self, layout: &[u8], text: Vec<u8>) -> Result<(), Error> {
        let layout: Layout = postcard::from_bytes(&unpack(layout)?).map_err(Error::damaged)?;
        let (mut end, mut unused) = (0, self.pieces.len());
        if unused + layout.lengths.len() > MOST_PIECES {
            return Err(misfit());
        }
        for length in layout.lengths {
            self.pieces.push(Piece { text: self.texts.len() as u32, length, start: end });
            end += u64::from(length);
        }
        self.texts.push((text, end));
        self.unpacked_bytes += end;
        if self.unpacked_bytes > MOST_BYTES {
            return Err(misfit());
        }
        let (mut order, mut cursor) = (Vec::with_capacity(self.order.len()), 0_usize);
        for run in layout.runs {
            match run {
                Run::Kept { skip, count } => {
                    let start = cursor.checked_add_signed(skip as isize).ok_or_else(misfit)?;
                    cursor = start.saturating_add(count as usize);
                    order.extend_from_slice(self.order.get(start..cursor).ok_or_else(misfit)?);
                }
                Run::New { count } => {
                    let start = unused;
                    unused = Some(start + count as usize).filter(|&end| end <= self.pieces.len()).ok_or_else(misfit)?;
                    order.extend(start as u32..unused as u32);
                }
            }
            if order.len() > MOST_PIECES {
                return Err(misfit());
            }
        }
        (self.order, self.parts) = (order, layout.parts);
        Ok(())
    }

    /// The last moment's texts, by name.
    pub fn finish(self) -> Result<Vec<(String, String)>, Error> {
        let piece = |&number: &u32| self.pieces[number as usize];
        let length = |numbers: &[u32]| numbers.iter().map(|number| u64::from(piece(number).length)).sum::<u64>();
        if length(&self.order) > MOST_BYTES {
            return Err(misfit());
        }
        let (mut rest, mut parts) = (&self.order[..], Vec::new());
        for (name, count) in self.parts {
            let numbers = rest.split_off(..count as usize).ok_or_else(misfit)?;
            parts.push((name, numbers, vec![0; length(numbers) as usize]));
        }
        let mut targets: Vec<Vec<Target>> = self.texts.iter().map(|_| Vec::new()).collect();
        for (_, numbers, bytes) in &mut parts {
            let mut free = &mut bytes[..];
            for Piece { text, length, start } in numbers.iter().map(piece).filter(|piece| piece.length > 0) {
                targets[text as usize].push((start, free.split_off_mut(..length as usize).ok_or_else(misfit)?));
            }
        }
        let texts = self.texts.par_iter().zip(targets).with_max_len(1);
        texts.try_for_each(|((packed, length), targets)| fill(packed, *length, targets)).map_err(Error::damaged)?;
        let text = |(name, _, bytes)| Ok((name, String::from_utf8(bytes).map_err(Error::damaged)?));
        parts.into_iter().map(text).collect()
    }
}

fn fill(packed: &[u8], length: u64, mut targets: Vec<Target>) -> io::Result<()> {
    targets.sort_by_key(|(start, _)| *start);
    let (mut text, mut position) = (BufReader::with_capacity(BUFFER_BYTES, unpacker(packed)?), 0);
    let skip = |text: &mut BufReader<_>, bytes| io::copy(&mut text.take(bytes), &mut io::sink());
    for copies in targets.chunk_by_mut(|one, other| one.0 == other.0) {
        let [(start, first), others @ ..] = copies else { continue };
        skip(&mut text, *start - position)?;
        text.read_exact(first)?;
        others.iter_mut().for_each(|(_, other)| other.copy_from_slice(first));
        position = *start + first.len() as u64;
    }
    // The checksum is at the end.
    if position + skip(&mut text, length - position + 1)? == length {
        Ok(())
    } else {
        Err(io::Error::other("a text is not as long as its layout says"))
    }
}

fn misfit() -> Error {
    Error::damaged("the parts of a moment do not fit together")
}
