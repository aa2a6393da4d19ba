//! Blobs are compressed with Zstandard, whose checksum finds damage that SQLite would not.

use crate::error::Error;
use std::io::{self, Read, Write};
use zstd::stream::raw::CParameter;
use zstd::stream::{Decoder, Encoder};

/// Zstandard's levels.
#[derive(Clone, Copy)]
pub enum Effort {
    /// For what is kept only in memory.
    Quick = 1,
    Thorough = 9,
}

/// For records. Their random ids match by chance in short runs, which cost more to point at than to spell.
pub fn text_packer(effort: Effort) -> io::Result<Encoder<'static, Vec<u8>>> {
    let mut packer = packer(effort)?;
    packer.set_parameter(CParameter::MinMatch(7))?;
    Ok(packer)
}

fn packer(effort: Effort) -> io::Result<Encoder<'static, Vec<u8>>> {
    let mut packer = Encoder::new(Vec::new(), effort as i32)?;
    packer.include_checksum(true)?;
    Ok(packer)
}

pub fn pack(bytes: &[u8]) -> io::Result<Vec<u8>> {
    let mut packer = packer(Effort::Thorough)?;
    packer.set_pledged_src_size(Some(bytes.len() as u64))?;
    packer.write_all(bytes)?;
    packer.finish()
}

pub fn unpacker(packed: &[u8]) -> io::Result<impl Read> {
    Decoder::with_buffer(packed)
}

pub fn unpack(packed: &[u8]) -> Result<Vec<u8>, Error> {
    const MOST_BYTES: u64 = 256 << 20;
    let mut bytes = Vec::new();
    let read = unpacker(packed).and_then(|unpacker| unpacker.take(MOST_BYTES + 1).read_to_end(&mut bytes));
    match read.map_err(Error::damaged)? as u64 {
        length if length > MOST_BYTES => Err(Error::damaged("a part of it is longer than it can be")),
        _ => Ok(bytes),
    }
}
