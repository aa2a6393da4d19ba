//! tar and zip, one entry at a time. Nothing is written to disk, so an entry's path is only a name.

use std::cell::Cell;
use std::io::{self, Read, Seek, SeekFrom};

/// The libraries hold a header whole, however long it claims to be: in tar one entry's, and in zip all of them.
const MAX_TAR_HEADER_BYTES: u64 = 1 << 20;
const MAX_ZIP_INDEX_BYTES: u64 = 128 << 20;
/// With all that stands between the files of a tar archive.
const MAX_TAR_HEADERS_BYTES: u64 = 2 << 30;
/// Of a longer name only the end is kept, which says what the file is.
const LONGEST_NAME: usize = 256;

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

/// Fails with [`io::ErrorKind::QuotaExceeded`] once it has given as many bytes as are allowed.
struct Metered<'a, R> {
    input: R,
    allowance: &'a Cell<u64>,
}

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.input.read(buffer)?;
        self.allowance.set(self.allowance.get().checked_sub(read as u64).ok_or_else(long_headers)?);
        Ok(read)
    }
}

impl<R: Seek> Seek for Metered<'_, R> {
    fn seek(&mut self, place: SeekFrom) -> io::Result<u64> {
        self.input.seek(place)
    }
}

fn long_headers() -> io::Error {
    let why = format!(
        "has headers past their limit, which is {} MiB for a file in a tar archive, {} MiB for all of them, and {} MiB \
         for the index of a zip archive. Pack only the master's replies",
        MAX_TAR_HEADER_BYTES >> 20,
        MAX_TAR_HEADERS_BYTES >> 20,
        MAX_ZIP_INDEX_BYTES >> 20
    );
    io::Error::new(io::ErrorKind::QuotaExceeded, why)
}

fn shortened(name: &str) -> String {
    match name.char_indices().nth_back(LONGEST_NAME) {
        Some((cut, _)) => format!("…{}", &name[cut..]),
        None => name.to_owned(),
    }
}

pub fn untar(input: &mut dyn Read, sink: &mut Sink) -> io::Result<()> {
    let (allowance, mut headers) = (Cell::new(MAX_TAR_HEADER_BYTES), 0_u64);
    for entry in tar::Archive::new(Metered { input: &mut *input, allowance: &allowance }).entries()? {
        let mut entry = entry?;
        let is_header = entry.header().entry_type().is_pax_global_extensions();
        headers += MAX_TAR_HEADER_BYTES - allowance.replace(if is_header { MAX_TAR_HEADER_BYTES } else { u64::MAX });
        headers = headers.saturating_add(if is_header { entry.size() } else { 0 });
        let (name, size) = (shortened(&String::from_utf8_lossy(&entry.path_bytes())), entry.size());
        // Whatever has content goes to the sink, which counts it.
        if (size > 0 || entry.header().entry_type().is_file()) && !is_header && !sink(&name, size, &mut entry) {
            return Ok(());
        }
        io::copy(&mut entry, &mut io::sink())?;
        allowance.set(MAX_TAR_HEADER_BYTES);
        if headers > MAX_TAR_HEADERS_BYTES {
            return Err(long_headers());
        }
    }
    // A gzip stream around it has its checksum after the padding.
    io::copy(&mut input.take(1 << 20), &mut io::sink()).map(drop)
}

pub fn unzip(input: impl Read + Seek, sink: &mut Sink) -> io::Result<()> {
    let allowance = Cell::new(MAX_ZIP_INDEX_BYTES);
    let mut archive = zip::ZipArchive::new(Metered { input, allowance: &allowance })?;
    allowance.set(u64::MAX);
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index)?;
        let (name, size) = (shortened(entry.name()).replace('\\', "/"), entry.size());
        if entry.is_file() && !sink(&name, size, &mut entry) {
            break;
        }
    }
    Ok(())
}
