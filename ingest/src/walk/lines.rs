use std::io::{self, Write};

/// Hands on what is written to it line by line, without the line ends.
pub struct Lines<'a> {
    line: Vec<u8>,
    take: &'a mut dyn FnMut(&[u8]),
}

impl<'a> Lines<'a> {
    pub fn new(take: &'a mut dyn FnMut(&[u8])) -> Self {
        Self { line: Vec::new(), take }
    }

    /// The line so far, for a writer that knows where its lines end.
    pub fn line(&mut self) -> &mut Vec<u8> {
        &mut self.line
    }

    pub fn finish(&mut self) {
        if !self.line.is_empty() {
            (self.take)(&self.line);
            self.line.clear();
        }
    }
}

impl Write for Lines<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for (index, part) in bytes.split(|&byte| byte == b'\n').enumerate() {
            if index > 0 {
                self.finish();
            }
            self.line.extend_from_slice(part);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
