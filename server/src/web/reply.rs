use super::headers::text;
use axum::body::Bytes;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use std::io::Read;

/// In plain text.
pub fn refuse(status: u16, message: &str) -> Response {
    let mut response =
        (StatusCode::from_u16(status).unwrap_or(StatusCode::BAD_GATEWAY), format!("{message}\n")).into_response();
    match status {
        429 => response.headers_mut().insert(header::RETRY_AFTER, HeaderValue::from_static("60")),
        503 => response.headers_mut().insert(header::RETRY_AFTER, HeaderValue::from_static("5")),
        _ => None,
    };
    response
}

/// Unpacks it for a client that does not take gzip.
pub async fn gzipped(request: &HeaderMap, media_type: &'static str, bytes: Bytes) -> Response {
    let headers = [(header::CONTENT_TYPE, media_type), (header::VARY, "Accept-Encoding")];
    let mut codings =
        text(request, "accept-encoding").unwrap_or_default().split(',').map(|coding| coding.replace(' ', ""));
    if codings.any(|coding| coding.starts_with("gzip") && coding != "gzip;q=0") {
        return (headers, [(header::CONTENT_ENCODING, "gzip")], bytes).into_response();
    }
    let unpack = move || {
        let mut plain = Vec::new();
        let unpacked = flate2::read::GzDecoder::new(&bytes[..]).read_to_end(&mut plain);
        unpacked.map_or_else(|error| refuse(500, &error.to_string()), |_| (headers, plain).into_response())
    };
    off_thread(unpack).await.unwrap_or_else(|failure| *failure)
}

/// For work that is long enough to hold up other requests.
pub async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T, Box<Response>> {
    tokio::task::spawn_blocking(work)
        .await
        .map_err(|_| Box::new(refuse(500, "The server failed at this request. Its log says more.")))
}
