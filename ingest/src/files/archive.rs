//! tar and zip, one entry at a time. Nothing is written to disk, so an entry's path is only a name.

use std::io::{self, Read, Seek};

/// Takes an entry's name, its size and its content, of which it may read as little as it likes. Returns whether to go on.
pub type Sink<'a> = dyn FnMut(&str, u64, &mut dyn Read) -> bool + 'a;

#[derive(PartialEq)]
pub enum Packing {
    Gzip,
    Tar,
    Zip,
    Unsupported(&'static str),
}

impl Packing {
    /// From a file's first bytes.
    pub fn of(head: &[u8]) -> Option<Self> {
        let marks: [(usize, &[u8], Self); 7] = [
            (0, b"\x1f\x8b", Self::Gzip),
            (0, b"PK\x03\x04", Self::Zip),
            (257, b"ustar", Self::Tar),
            (0, b"BZh", Self::Unsupported("bzip2")),
            (0, b"\xfd7zXZ", Self::Unsupported("xz")),
            (0, b"\x28\xb5\x2f\xfd", Self::Unsupported("zstd")),
            (0, b"7z\xbc\xaf", Self::Unsupported("7-Zip")),
        ];
        let is_marked = |at: usize, mark| head.get(at..).is_some_and(|rest| rest.starts_with(mark));
        marks.into_iter().find(|(at, mark, _)| is_marked(*at, *mark)).map(|(.., packing)| packing)
    }
}

pub fn untar(input: &mut dyn Read, sink: &mut Sink) -> io::Result<()> {
    for entry in tar::Archive::new(&mut *input).entries()? {
        let mut entry = entry?;
        let (name, size) = (String::from_utf8_lossy(&entry.path_bytes()).into_owned(), entry.size());
        if entry.header().entry_type().is_file() && !sink(&name, size, &mut entry) {
            return Ok(());
        }
    }
    // A gzip stream around it has its checksum after the padding.
    io::copy(&mut input.take(1 << 20), &mut io::sink()).map(drop)
}

pub fn unzip(input: impl Read + Seek, sink: &mut Sink) -> io::Result<()> {
    let mut archive = zip::ZipArchive::new(input)?;
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index)?;
        let (name, size) = (entry.name().replace('\\', "/"), entry.size());
        if entry.is_file() && !sink(&name, size, &mut entry) {
            break;
        }
    }
    Ok(())
}
