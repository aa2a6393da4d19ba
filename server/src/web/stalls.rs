//! Closes a connection whose other end has stopped reading, since its reply would stay in memory for good.

use axum_server::accept::Accept;
use std::future::{Ready, ready};
use std::io;
use std::pin::Pin;
use std::time::Duration;
use tokio::net::TcpStream;
use tokio_io_timeout::TimeoutStream;

pub const LONGEST_STALL: Duration = Duration::from_secs(30);

#[derive(Clone, Copy)]
pub struct ImpatientAcceptor;

impl<S> Accept<TcpStream, S> for ImpatientAcceptor {
    type Stream = Pin<Box<TimeoutStream<TcpStream>>>;
    type Service = S;
    type Future = Ready<io::Result<(Self::Stream, S)>>;

    fn accept(&self, stream: TcpStream, service: S) -> Self::Future {
        ready(stream.set_nodelay(true).map(|()| {
            let mut stream = TimeoutStream::new(stream);
            stream.set_write_timeout(Some(LONGEST_STALL));
            (Box::pin(stream), service)
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use tokio::io::AsyncWriteExt;
    use tokio::net::TcpListener;

    #[tokio::test(start_paused = true)]
    async fn a_reader_that_stalls_is_given_up() {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let _reader = TcpStream::connect(listener.local_addr().unwrap()).await.unwrap();
        let (mut stream, ()) = ImpatientAcceptor.accept(listener.accept().await.unwrap().0, ()).await.unwrap();
        assert_eq!(stream.write_all(&vec![0; 64 << 20]).await.unwrap_err().kind(), io::ErrorKind::TimedOut);
    }
}
