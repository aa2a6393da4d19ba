//! Blobs are compressed with Zstandard, whose checksum finds damage that SQLite would not.

use crate::error::Error;
use std::io::{self, Read, Write};
use zstd::stream::{Decoder, Encoder};

const LEVEL: i32 = 3;

pub fn packer() -> io::Result<Encoder<'static, Vec<u8>>> {
    let mut packer = Encoder::new(Vec::new(), LEVEL)?;
    packer.include_checksum(true)?;
    Ok(packer)
}

pub fn pack(bytes: &[u8]) -> io::Result<Vec<u8>> {
    let mut packer = packer()?;
    packer.set_pledged_src_size(Some(bytes.len() as u64))?;
    packer.write_all(bytes)?;
    packer.finish()
}

pub fn unpack(packed: &[u8]) -> Result<Vec<u8>, Error> {
    const MOST_BYTES: u64 = 256 << 20;
    let mut bytes = Vec::new();
    unpack_onto(packed, MOST_BYTES, &mut bytes).map(|()| bytes)
}

pub fn unpack_onto(packed: &[u8], most_bytes: u64, bytes: &mut Vec<u8>) -> Result<(), Error> {
    let read = Decoder::with_buffer(packed).and_then(|unpacker| unpacker.take(most_bytes + 1).read_to_end(bytes));
    match read.map_err(Error::damaged)? as u64 {
        length if length > most_bytes => Err(Error::damaged("a part of it is longer than it can be")),
        _ => Ok(()),
    }
}
