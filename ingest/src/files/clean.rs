//! Takes off what shells, editors and browsers put around a reply.

use crate::fault::Fault;
use crate::unpack::lossy_text;
use encoding_rs::UTF_8;
use std::borrow::Cow;

pub enum Content {
    Text(String),
    /// A compressed body that stood behind HTTP headers.
    Packed(Vec<u8>),
}

pub fn unwrap(bytes: Vec<u8>) -> Result<Content, Fault> {
    let body = after_headers(&bytes)?;
    if body.starts_with(b"\x1f\x8b") {
        return Ok(Content::Packed(body.to_owned()));
    }
    let (text, ..) = UTF_8.decode(body);
    // In UTF-16, the headers show only now.
    let body = &text[text.len() - after_headers(text.as_bytes())?.len()..];
    let json = inside_jsonp(body).unwrap_or(body);
    // A file that is clean already is not held twice.
    let is_whole = matches!(text, Cow::Borrowed(_)) && json.len() == bytes.len();
    Ok(Content::Text(if is_whole { lossy_text(bytes) } else { json.to_owned() }))
}

/// What a file's first bytes show of its JSON. Fails if they show that it holds none.
pub fn start_of_json(head: &[u8]) -> Result<String, Fault> {
    let (text, ..) = UTF_8.decode(head);
    let text = inside_jsonp(&text).unwrap_or(&text).trim_start();
    let after = |first: char| text.strip_prefix(first).map(str::trim_start);
    match () {
        () if text.starts_with("HTTP/") => Ok(String::new()),
        () if text.is_empty() || after_record_length(text).starts_with('{') => Ok(text.to_owned()),
        () if after('[').is_some_and(|rest| rest.starts_with(['{', ']'])) => Ok(text.to_owned()),
        () if text.starts_with('<') => Err(Fault::WebPage),
        () => Err(Fault::NotJson),
    }
}

/// In a stream of events, each has its length on a line before it.
pub fn after_record_length(text: &str) -> &str {
    let text = text.trim_start();
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    if rest.starts_with(['\r', '\n']) { rest.trim_start() } else { text }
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
