//! Decodes dropped files.

use ingest::decode::decode;
use ingest::files::Opener;
use js_sys::{Function, Uint8Array};
use model::status::{Origin, Status};
use model::words::plural;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use wasm_bindgen::prelude::*;

/// A file of the browser's, of which only what is asked for is read.
struct Slices {
    /// Gives the bytes from one offset to another.
    slice: Function,
    size: u64,
    position: u64,
}

impl Read for Slices {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        const MOST_AT_ONCE: usize = 16 << 20;
        let [from, to] =
            [0, buffer.len().min(MOST_AT_ONCE)].map(|more| JsValue::from(self.position as f64 + more as f64));
        let bytes =
            self.slice.call2(&JsValue::NULL, &from, &to).map_err(|_| io::Error::other("the browser refused"))?;
        let bytes = Uint8Array::new(&bytes);
        let length = bytes.length() as usize;
        bytes.copy_to(&mut buffer[..length]);
        self.position += length as u64;
        Ok(length)
    }
}

impl Seek for Slices {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(offset) => self.size.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

#[wasm_bindgen]
#[derive(Default)]
pub struct Files {
    opener: Opener,
    names: Vec<String>,
}

#[wasm_bindgen]
impl Files {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn add(&mut self, path: String, size: f64, slice: Function) -> Result<(), String> {
        if Opener::ignores(&path) {
            return Ok(());
        }
        let mut file = BufReader::with_capacity(128 << 10, Slices { slice, size: size as u64, position: 0 });
        self.opener.add_file(&path, size as u64, &mut file).map_err(|error| error.to_string())?;
        self.names.push(path);
        Ok(())
    }

    /// The cluster, its tasks and its status, as the server would send them.
    pub fn decode(self) -> Result<Vec<JsValue>, String> {
        let replies = self.opener.finish().map_err(|error| error.to_string())?;
        let decoded = decode(&replies).map_err(|error| error.to_string())?;
        let source = if let [only] = &self.names[..] { only.clone() } else { plural(self.names.len(), "file") };
        let status = Status { origin: Origin::File, source, read_at: decoded.clocks.read_at, ..Status::default() };
        let (snapshot, workload) = decoded.into_snapshot(None);
        let bytes = |bytes: Vec<u8>| Uint8Array::from(&bytes[..]).into();
        Ok(vec![bytes(snapshot.to_bytes()), bytes(workload.to_bytes()), status.to_hex().into()])
    }
}
