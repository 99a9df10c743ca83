use std::sync::{Mutex, MutexGuard, PoisonError};

/// A panic on another call, which gdext has reported, does not lock every later one out.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
