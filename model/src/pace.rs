//! Work that can take seconds, done in steps so that a page can answer keys in between.
//!
//! Such work is an `async fn` only so that it can stop and go on. It waits for nothing, and needs no runtime.

use std::cell::{Cell, RefCell};
use std::future::poll_fn;
use std::ops::Range;
use std::pin::{Pin, pin};
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

/// Steps of a few microseconds stop once in this many.
const LIGHT_STEPS: usize = 256;

/// Where work tells how far it has come.
#[derive(Clone)]
pub struct Pace {
    progress: Rc<Cell<f64>>,
    share: Range<f64>,
}

impl Pace {
    fn whole() -> Self {
        Self { progress: Rc::default(), share: 0.0..1.0 }
    }

    /// For a stage that takes this share of the work.
    pub fn stage(&self, share: Range<f64>) -> Self {
        Self { progress: self.progress.clone(), share: self.within(share.start)..self.within(share.end) }
    }

    /// For steps that show no progress of their own.
    pub fn at(&self, done: usize, of: usize) -> Self {
        let part = done as f64 / of.max(1) as f64;
        self.stage(part..part)
    }

    fn within(&self, part: f64) -> f64 {
        self.share.start + part * (self.share.end - self.share.start)
    }

    pub async fn step(&self, done: usize, of: usize) {
        self.progress.set(self.within(done as f64 / of.max(1) as f64));
        let mut has_stopped = false;
        poll_fn(|_| if std::mem::replace(&mut has_stopped, true) { Poll::Ready(()) } else { Poll::Pending }).await;
    }

    pub async fn light_step(&self, done: usize, of: usize) {
        if done % LIGHT_STEPS == LIGHT_STEPS - 1 {
            self.step(done, of).await;
        }
    }
}

/// Work that has been begun.
pub struct Job<T> {
    work: Pin<Box<dyn Future<Output = T>>>,
    pace: Pace,
}

impl<T> Job<T> {
    pub fn new(work: impl AsyncFnOnce(&Pace) -> T + 'static) -> Self {
        let pace = Pace::whole();
        let own = pace.clone();
        Self { work: Box::pin(async move { work(&own).await }), pace }
    }

    /// Does one step at least. Gives the result, once, or else the part that is done.
    pub fn run_while(&mut self, has_time: impl Fn() -> bool) -> Result<T, f64> {
        loop {
            match advance(self.work.as_mut()) {
                Poll::Ready(result) => return Ok(result),
                Poll::Pending if has_time() => {}
                Poll::Pending => return Err(self.pace.progress.get()),
            }
        }
    }
}

/// Does all of the work now.
pub fn at_once<T>(work: impl AsyncFnOnce(&Pace) -> T) -> T {
    let pace = Pace::whole();
    let mut work = pin!(work(&pace));
    loop {
        if let Poll::Ready(result) = advance(work.as_mut()) {
            return result;
        }
        LISTENER.with_borrow(|listener| listener.iter().for_each(|tell| tell(pace.progress.get())));
    }
}

type Listener = Option<Box<dyn Fn(f64)>>;

thread_local! {
    static LISTENER: RefCell<Listener> = const { RefCell::new(None) };
}

/// Meanwhile, [`at_once`] tells how far its work has come.
pub fn reporting<T>(tell: impl Fn(f64) + 'static, work: impl FnOnce() -> T) -> T {
    let earlier = LISTENER.replace(Some(Box::new(tell)));
    let result = work();
    LISTENER.set(earlier);
    result
}

fn advance<T>(work: Pin<&mut dyn Future<Output = T>>) -> Poll<T> {
    work.poll(&mut Context::from_waker(Waker::noop()))
}
