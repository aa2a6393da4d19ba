//! Mesos's RecordIO: a length in decimal, a line feed, and that many bytes.

use crate::fault::Fault;

const LONGEST_LENGTH: usize = 20;

pub struct Framing {
    buffer: Vec<u8>,
    /// Where the next record's length begins.
    start: usize,
    max_bytes: u64,
}

impl Framing {
    pub fn new(max_bytes: u64) -> Self {
        Self { buffer: Vec::new(), start: 0, max_bytes }
    }

    pub fn push(&mut self, chunk: &[u8]) {
        if self.start > 0 {
            // A new buffer, since the first record's is as large as the cluster.
            self.buffer = self.buffer[std::mem::take(&mut self.start)..].to_vec();
        }
        self.buffer.extend_from_slice(chunk);
    }

    /// `None` until more has come.
    pub fn next_record(&mut self) -> Result<Option<&[u8]>, Fault> {
        let rest = &self.buffer[self.start..];
        let digits = rest.iter().take(LONGEST_LENGTH).take_while(|byte| byte.is_ascii_digit()).count();
        let length: Option<u64> = match rest.get(digits) {
            None => return Ok(None),
            Some(b'\n') => str::from_utf8(&rest[..digits]).ok().and_then(|text| text.parse().ok()),
            Some(_) => None,
        };
        let length = length.ok_or("is not a stream of Mesos's records")?;
        if length > self.max_bytes {
            return Err(Fault::TooLarge { max_bytes: self.max_bytes });
        }
        let record = rest[digits + 1..].get(..length as usize);
        self.start += record.map_or(0, |record| digits + 1 + record.len());
        Ok(record)
    }
}
