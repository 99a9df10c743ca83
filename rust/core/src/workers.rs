use std::sync::Mutex;
use std::thread::{self, JoinHandle};

use rayon::{ThreadPool, ThreadPoolBuilder};

/// Waking a thread takes tens of microseconds, so each must get at least this much work.
const MICROS_PER_THREAD: f32 = 120.0;
const MOST_AUTOMATIC_THREADS: usize = 8;

/// Shares work between the calling thread and a pool, which starts only once there is enough work to pay for it.
///
/// Dropping it joins every thread, so a library that holds one can be unloaded.
#[derive(Default)]
pub struct Workers {
    limit: usize,
    threads: usize,
    pool: Option<ThreadPool>,
    handles: Vec<JoinHandle<()>>,
}

impl Workers {
    /// At most `limit` threads, the caller's included. 0 goes by the number of cores; 1 starts none.
    pub fn new(limit: usize) -> Workers {
        let mut workers = Workers::default();
        workers.limit = limit;
        workers
    }

    /// How many threads have been started.
    pub fn started(&self) -> usize {
        self.handles.len()
    }

    /// Calls `work` once on each item, in no fixed order. `micros` is a rough cost of them all on one thread.
    pub fn for_each<I>(&mut self, items: I, micros: f32, work: impl Fn(I::Item) + Sync)
    where
        I: Iterator + Send,
    {
        let worth = (micros / MICROS_PER_THREAD) as usize;
        let Some(pool) = (worth >= 2).then(|| self.pool()).flatten() else {
            return items.for_each(work);
        };
        let items = Mutex::new(items);
        let next = || items.lock().ok()?.next();
        let drain = || std::iter::from_fn(next).for_each(&work);
        pool.in_place_scope(|scope| {
            for _ in 0..pool.current_num_threads().min(worth - 1) {
                scope.spawn(|_| drain());
            }
            drain();
        });
    }

    fn pool(&mut self) -> Option<&ThreadPool> {
        if self.threads == 0 {
            let cores = || thread::available_parallelism().map_or(1, usize::from).min(MOST_AUTOMATIC_THREADS);
            self.threads = if self.limit == 0 { cores() } else { self.limit };
            if self.threads > 1 {
                let handles = &mut self.handles;
                // Where threads cannot be started, the caller does all the work.
                self.pool = ThreadPoolBuilder::new()
                    .num_threads(self.threads - 1)
                    .spawn_handler(|worker| {
                        handles.push(thread::Builder::new().name("stealth-kit".into()).spawn(|| worker.run())?);
                        Ok(())
                    })
                    .build()
                    .ok();
            }
        }
        self.pool.as_ref()
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        self.pool = None;
        for handle in self.handles.drain(..) {
            // A worker's panic has already reached the caller of `for_each`.
            let _ = handle.join();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn doubled(workers: &mut Workers, micros: f32) -> Vec<u32> {
        let mut values: Vec<u32> = (0..1000).collect();
        workers.for_each(values.iter_mut(), micros, |value| *value *= 2);
        values
    }

    #[test]
    fn threads_start_only_when_allowed_and_worth_it() {
        let expected: Vec<u32> = (0..1000).map(|value| value * 2).collect();
        for (limit, micros, started) in [(1, 1e6, 0), (4, 10.0, 0), (4, 1e6, 3)] {
            let mut workers = Workers::new(limit);
            assert_eq!(doubled(&mut workers, micros), expected);
            assert_eq!(workers.started(), started);
        }
    }
}
