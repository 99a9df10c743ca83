use std::collections::VecDeque;

/// Values in order of time, which is in seconds.
#[derive(Clone, Debug)]
pub struct Series<T>(VecDeque<(f64, T)>);

impl<T> Default for Series<T> {
    fn default() -> Self {
        Series(VecDeque::new())
    }
}

impl<T> Series<T> {
    pub(super) fn push(&mut self, time: f64, value: T) {
        self.0.push_back((time, value));
    }

    /// The last at or before a time.
    pub fn at(&self, time: f64) -> Option<&T> {
        self.entry_at(time).map(|(_, value)| value)
    }

    pub fn entry_at(&self, time: f64) -> Option<&(f64, T)> {
        self.0.get(self.count_until(time).checked_sub(1)?)
    }

    /// Those from `start` to `end`, both included.
    pub fn between(&self, start: f64, end: f64) -> impl DoubleEndedIterator<Item = &(f64, T)> {
        let first = self.0.partition_point(|(time, _)| *time < start);
        self.0.range(first..self.count_until(end).max(first))
    }

    /// The value that holds at `start`, with that time, and then each change until `end`.
    pub fn over(&self, start: f64, end: f64) -> impl Iterator<Item = (f64, &T)> {
        let first = self.count_until(start).saturating_sub(1);
        let entries = self.0.range(first..self.count_until(end).max(first));
        entries.map(move |(time, value)| (time.max(start), value))
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &(f64, T)> {
        self.0.iter()
    }

    /// Keeps the value that holds at that time.
    pub(super) fn forget_before(&mut self, time: f64) {
        self.0.drain(..self.0.partition_point(|(other, _)| *other < time).saturating_sub(1));
    }

    pub(super) fn last_time(&self) -> f64 {
        self.0.back().map_or(f64::NEG_INFINITY, |(time, _)| *time)
    }

    fn count_until(&self, time: f64) -> usize {
        self.0.partition_point(|(other, _)| *other <= time)
    }
}
