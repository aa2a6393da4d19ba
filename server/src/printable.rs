//! Keeps text from a cluster from moving the cursor, changing colours or reordering the line.

use std::io::{self, Write};

fn is_unsafe(letter: char) -> bool {
    letter.is_control()
        || matches!(letter, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

pub fn printable(text: &str) -> String {
    text.chars()
        .flat_map(|c| {
            is_unsafe(c).then(|| c.escape_default()).into_iter().flatten().chain((!is_unsafe(c)).then_some(c))
        })
        .collect()
}

/// Takes JSON, and escapes the unsafe characters that JSON allows as they are. Each write must end on a whole
/// character, as those of `serde_json` and of `write!` do.
pub struct PrintableJson<W>(pub W);

impl<W: Write> Write for PrintableJson<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes.iter().all(|&byte| byte < 0x7f) {
            return self.0.write(bytes);
        }
        for letter in String::from_utf8_lossy(bytes).chars() {
            if letter > ' ' && is_unsafe(letter) {
                write!(self.0, "\\u{:04x}", u32::from(letter))?;
            } else {
                write!(self.0, "{letter}")?;
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
