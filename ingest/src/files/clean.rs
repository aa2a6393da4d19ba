//! Takes off what shells, editors and browsers put around a reply.

use crate::fault::Fault;
use crate::unpack::lossy_text;

pub enum Content {
    Text(String),
    /// A compressed body that stood behind HTTP headers.
    Packed(Vec<u8>),
}

pub fn unwrap(bytes: Vec<u8>) -> Result<Content, Fault> {
    let mut bytes = to_utf8(bytes);
    let start = bytes.len() - after_headers(&bytes)?.len();
    bytes.drain(..start);
    if bytes.starts_with(b"\x1f\x8b") {
        return Ok(Content::Packed(bytes));
    }
    let text = lossy_text(bytes);
    Ok(Content::Text(inside_jsonp(&text).map(str::to_owned).unwrap_or(text)))
}

/// UTF-16 is known by its byte order mark, or by the zero byte beside the first character, which is ASCII.
fn to_utf8(mut bytes: Vec<u8>) -> Vec<u8> {
    let unit: Option<fn([u8; 2]) -> u16> = match bytes[..] {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => Some(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => Some(u16::from_be_bytes),
        _ => None,
    };
    if let Some(unit) = unit {
        let chars = char::decode_utf16(bytes.as_chunks().0.iter().map(|&pair| unit(pair)));
        bytes = chars.map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)).collect::<String>().into_bytes();
    }
    if bytes.starts_with("\u{feff}".as_bytes()) {
        bytes.drain(..3);
    }
    bytes
}

/// `curl -i` writes one block of headers for each redirect, proxy and `100 Continue` on the way.
fn after_headers(mut bytes: &[u8]) -> Result<&[u8], Fault> {
    let mut status = None;
    while bytes.trim_ascii_start().starts_with(b"HTTP/") {
        bytes = bytes.trim_ascii_start();
        let code = bytes.split(u8::is_ascii_whitespace).nth(1).and_then(|code| str::from_utf8(code).ok());
        status = code.and_then(|code| code.parse::<u16>().ok());
        let lines = bytes.split_inclusive(|&byte| byte == b'\n');
        let headers: usize = lines.take_while(|line| !line.trim_ascii().is_empty()).map(<[u8]>::len).sum();
        bytes = bytes[headers..].trim_ascii_start();
    }
    match status {
        None | Some(200..=299) => Ok(bytes),
        Some(300..=399) => Err("is a redirect from a master that is not leading. Save it again with curl -L".into()),
        Some(code @ (401 | 403)) => {
            Err(format!("is a refusal (HTTP {code}). Save it again with a Mesos login: curl -u PRINCIPAL").into())
        }
        Some(code) => Err(format!("is an error reply (HTTP {code}). Save it again when the master answers").into()),
    }
}

fn inside_jsonp(text: &str) -> Option<&str> {
    let call = text.trim().trim_start_matches("/**/").trim_start();
    let arguments = call.trim_start_matches(|c: char| c.is_alphanumeric() || "_$.".contains(c));
    let inner = arguments.trim_start().strip_prefix('(').filter(|_| arguments.len() < call.len())?;
    Some(inner.trim_end_matches(';').strip_suffix(')').unwrap_or(inner))
}
