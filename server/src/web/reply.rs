use super::headers::text;
use axum::body::{Body, Bytes};
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Response};
use flate2::bufread::GzDecoder;
use std::io::{self, Cursor, Read};

pub fn accepts(request: &HeaderMap, coding: &str) -> bool {
    let mut offered = text(request, "accept-encoding").unwrap_or_default().split(',').map(|one| one.replace(' ', ""));
    offered.any(|one| {
        one.strip_prefix(coding)
            .is_some_and(|weight| weight.is_empty() || (weight.starts_with(';') && weight != ";q=0"))
    })
}

/// For a client that does not take gzip, it is unpacked piece by piece, as fast as that client reads.
pub fn gzipped(request: &HeaderMap, media_type: &'static str, bytes: Bytes) -> Response {
    const PIECE_BYTES: u64 = 64 << 10;
    let headers = [(header::CONTENT_TYPE, media_type), (header::VARY, "Accept-Encoding")];
    if accepts(request, "gzip") {
        return (headers, [(header::CONTENT_ENCODING, "gzip")], bytes).into_response();
    }
    let pieces = futures_util::stream::try_unfold(GzDecoder::new(Cursor::new(bytes)), async |mut unpacker| {
        // A client that keeps up would otherwise have the thread to itself.
        tokio::task::yield_now().await;
        let mut piece = Vec::with_capacity(PIECE_BYTES as usize);
        let size = unpacker.by_ref().take(PIECE_BYTES).read_to_end(&mut piece)?;
        io::Result::Ok((size > 0).then_some((piece, unpacker)))
    });
    (headers, Body::from_stream(pieces)).into_response()
}
