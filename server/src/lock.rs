use std::sync::{Mutex, MutexGuard, PoisonError};

/// What our locks guard stays whole even if a holder panics.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
