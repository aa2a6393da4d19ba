//! Work that blocks a thread, in a queue that a caller leaves by hanging up.

use std::sync::Arc;
use tokio::sync::Semaphore;
use tokio::task::{JoinError, JoinHandle, spawn_blocking};

pub struct Workers {
    places: Arc<Semaphore>,
    /// Each caller that waits holds a clone.
    queue: Arc<()>,
}

impl Workers {
    pub fn new(number: usize) -> Self {
        Self { places: Arc::new(Semaphore::new(number)), queue: Arc::default() }
    }

    pub fn waiting(&self) -> usize {
        Arc::strong_count(&self.queue) - 1
    }

    /// Work that has begun runs to its end, and keeps its place until then.
    pub async fn run<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Result<T, JoinError> {
        self.start(work).await.await
    }

    /// Returns as soon as the work has begun.
    pub async fn start<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> JoinHandle<T> {
        let _waiting = self.queue.clone();
        let place = self.places.clone().acquire_owned().await;
        spawn_blocking(move || (work(), place).0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use futures_util::FutureExt;
    use std::sync::mpsc;

    #[tokio::test]
    async fn work_whose_caller_has_gone_is_never_begun() {
        let (workers, (release, gate), (report, done)) = (Workers::new(1), mpsc::channel(), mpsc::channel());
        assert!(workers.run(move || gate.recv()).now_or_never().is_none());
        for _ in 0..40 {
            let report = report.clone();
            assert!(workers.run(move || report.send("abandoned")).now_or_never().is_none());
        }
        release.send(()).unwrap();
        workers.run(move || report.send("wanted")).await.unwrap().unwrap();
        assert_eq!(done.iter().collect::<Vec<_>>(), ["wanted"]);
    }
}
