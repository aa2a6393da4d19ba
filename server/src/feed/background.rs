use crate::mesos::ReadError;
use tokio::sync::oneshot;

/// Runs long work on rayon's few threads. An allocator keeps what a thread has freed for that thread, so on tokio's
/// changing ones the server would hold the scraps of several reads.
pub async fn in_background<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T, ReadError> {
    let (sender, outcome) = oneshot::channel();
    rayon::spawn(move || drop(sender.send(work())));
    outcome.await.map_err(|_| ReadError::BrokeOff)
}
