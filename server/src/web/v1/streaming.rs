//! Writes an answer as fast as its caller reads it, and stops when the caller has gone.

use crate::printable::PrintableJson;
use crate::web::rejection::Rejection;
use crate::web::workers::Workers;
use axum::body::Body;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use std::io::{self, BufWriter, Write};
use tokio::sync::{mpsc, oneshot};

const PIECE_BYTES: usize = 64 << 10;
const PIECES_AHEAD: usize = 16;
/// With this many questions already waiting for a worker, another is refused.
const MOST_WAITING: usize = 16;

struct Pieces(mpsc::Sender<Vec<u8>>);

impl Write for Pieces {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.blocking_send(bytes.to_vec()).map(|()| bytes.len()).map_err(|_| io::ErrorKind::BrokenPipe.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The worker is kept until the last byte has been handed over.
pub async fn respond<A: Serialize>(
    workers: &Workers,
    work: impl FnOnce() -> Result<A, Rejection> + Send + 'static,
) -> Result<Response, Rejection> {
    if workers.waiting() >= MOST_WAITING {
        return Err(Rejection::TooManyQuestions);
    }
    let ((tell, outcome), (send, mut pieces)) = (oneshot::channel(), mpsc::channel(PIECES_AHEAD));
    let write = move || match work() {
        Err(rejection) => drop(tell.send(Err(rejection))),
        Ok(answer) => {
            let mut out = PrintableJson(BufWriter::with_capacity(PIECE_BYTES, Pieces(send)));
            // Writing fails only once the caller has gone.
            let _ = tell.send(Ok(())).map(|()| serde_json::to_writer(&mut out, &answer).map(|()| out.flush()));
        }
    };
    drop(workers.start(write).await);
    outcome.await.map_err(|_| Rejection::Internal)??;
    let body =
        futures_util::stream::poll_fn(move |context| pieces.poll_recv(context).map(|piece| piece.map(io::Result::Ok)));
    Ok(([(header::CONTENT_TYPE, "application/json")], Body::from_stream(body)).into_response())
}

#[cfg(test)]
mod tests {
    use super::*;
    use futures_util::FutureExt;

    #[tokio::test]
    async fn a_question_past_the_limit_is_refused_until_one_that_waits_hangs_up() {
        let workers = Workers::new(0);
        let ask = || Box::pin(respond(&workers, || Ok(())));
        let mut waiting: Vec<_> = (0..MOST_WAITING).map(|_| ask()).collect();
        assert!(waiting.iter_mut().all(|question| question.now_or_never().is_none()));
        assert!(matches!(ask().now_or_never(), Some(Err(Rejection::TooManyQuestions))));
        waiting.pop();
        assert!(ask().now_or_never().is_none());
    }
}
