//! gzip, tar and zip. Nothing is written to disk, so an entry's path is only a name.

use crate::body::MAX_REPLY_BYTES;
use crate::fault::Fault;
use crate::unpack::gunzip;
use std::io::{self, Cursor, Read};

/// Takes an entry's name, if it has one, and its bytes. Returns whether to go on.
pub type Sink<'a> = dyn FnMut(Option<&str>, Vec<u8>) -> bool + 'a;

/// `None` if the bytes are no archive.
pub fn unpack(bytes: &[u8], sink: &mut Sink) -> Option<Result<(), Fault>> {
    let damaged = |error: io::Error| match error.kind() {
        io::ErrorKind::FileTooLarge => {
            format!("holds a file that {}", Fault::TooLarge { max_bytes: MAX_REPLY_BYTES }).into()
        }
        _ => format!("is cut off or damaged: the archive does not unpack ({error})").into(),
    };
    let unsupported: [(&[u8], &str); 4] =
        [(b"BZh", "bzip2"), (b"\xfd7zXZ", "xz"), (b"\x28\xb5\x2f\xfd", "zstd"), (b"7z\xbc\xaf", "7-Zip")];
    if bytes.starts_with(b"\x1f\x8b") {
        Some(gunzip(bytes, MAX_REPLY_BYTES).map(|inner| _ = sink(None, inner)))
    } else if bytes.starts_with(b"PK\x03\x04") {
        Some(unzip(bytes, sink).map_err(damaged))
    } else if bytes.get(257..262) == Some(b"ustar") {
        Some(untar(bytes, sink).map_err(damaged))
    } else {
        let (_, format) = unsupported.into_iter().find(|(magic, _)| bytes.starts_with(magic))?;
        Some(Err(format!("is packed with {format}. Unpack it first: only gzip, tar and zip are read").into()))
    }
}

fn untar(bytes: &[u8], sink: &mut Sink) -> io::Result<()> {
    for entry in tar::Archive::new(bytes).entries()? {
        let entry = entry?;
        let (name, size) = (String::from_utf8_lossy(&entry.path_bytes()).into_owned(), entry.size());
        if entry.header().entry_type().is_file() && !sink(Some(&name), read(entry, size)?) {
            break;
        }
    }
    Ok(())
}

fn unzip(bytes: &[u8], sink: &mut Sink) -> io::Result<()> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes))?;
    for index in 0..archive.len() {
        let entry = archive.by_index(index)?;
        let (name, size) = (entry.name().to_owned(), entry.size());
        if entry.is_file() && !sink(Some(&name), read(entry, size)?) {
            break;
        }
    }
    Ok(())
}

fn read(entry: impl Read, size: u64) -> io::Result<Vec<u8>> {
    if size > MAX_REPLY_BYTES {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    let mut bytes = Vec::new();
    // One byte more than stated, so that a zip entry reaches its end and checks its checksum.
    if entry.take(size + 1).read_to_end(&mut bytes)? as u64 == size {
        Ok(bytes)
    } else {
        Err(io::ErrorKind::UnexpectedEof.into())
    }
}
