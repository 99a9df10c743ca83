//! The latest entries, as bytes.

use std::collections::VecDeque;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::entry::Entry;

/// Past this, the oldest entries are dropped.
pub const MOST_LOG_BYTES: usize = 16 << 20;
const CHUNK_BYTES: usize = 16 << 10;
/// A chunk is full with less room than this, so that few entries make it grow.
const ROOM: usize = 2 << 10;

/// Whole entries, of which the first is a time.
struct Chunk {
    start: u64,
    /// How many bytes were written before it.
    offset: u64,
    bytes: Vec<u8>,
}

/// It allocates once for each 16 KiB until it is full, and then reuses what it drops.
#[derive(Default)]
pub struct Log {
    chunks: VecDeque<Chunk>,
    spare: Vec<u8>,
    /// The capacity of all chunks but the last.
    held: usize,
    /// Milliseconds: now, and as last written.
    now: u64,
    written: u64,
    /// Where the next chunk begins, while there is none.
    cleared_at: u64,
}

fn append(bytes: &mut Vec<u8>, entry: &Entry) {
    *bytes = postcard::to_extend(entry, std::mem::take(bytes)).expect("every entry knows its length");
}

impl Log {
    pub(super) fn set_time(&mut self, milliseconds: u64) {
        self.now = milliseconds;
    }

    /// Seconds.
    pub fn now(&self) -> f64 {
        self.now as f64 / 1e3
    }

    /// The time of its first entry.
    pub fn start(&self) -> f64 {
        self.chunks.front().map_or(self.now, |chunk| chunk.start) as f64 / 1e3
    }

    pub fn is_empty(&self) -> bool {
        self.chunks.is_empty()
    }

    /// The memory that it holds.
    pub fn bytes_held(&self) -> usize {
        self.held + self.chunks.back().map_or(0, |chunk| chunk.bytes.capacity())
    }

    /// How many bytes have ever been written.
    pub fn end(&self) -> u64 {
        self.chunks.back().map_or(self.cleared_at, |chunk| chunk.offset + chunk.bytes.len() as u64)
    }

    /// What has been written since an earlier [`Log::end`], and is still kept. Each piece holds whole entries.
    pub(super) fn since(&self, cursor: u64) -> impl Iterator<Item = &[u8]> {
        let first = self.chunks.partition_point(|chunk| chunk.offset <= cursor).saturating_sub(1);
        let pieces =
            self.chunks.range(first..).map(move |it| it.bytes.get(cursor.saturating_sub(it.offset) as usize..));
        pieces.flatten().filter(|piece| !piece.is_empty())
    }

    /// The same in one piece of about `most` bytes at most, and moves the cursor past it.
    pub fn read(&self, cursor: &mut u64, most: usize) -> Vec<u8> {
        let (mut bytes, mut left) = (Vec::new(), 0);
        for piece in self.since(*cursor) {
            if bytes.len() < most { bytes.extend_from_slice(piece) } else { left += piece.len() as u64 }
        }
        *cursor = self.end() - left;
        bytes
    }

    pub fn clear(&mut self) {
        *self = Log { now: self.now, cleared_at: self.end(), ..Log::default() };
    }

    /// Drops what is not needed for the last so many seconds.
    pub(super) fn keep_seconds(&mut self, seconds: f64) {
        let oldest = self.now.saturating_sub((seconds * 1e3) as u64);
        while self.chunks.get(1).is_some_and(|next| next.start < oldest) {
            self.drop_oldest();
        }
    }

    pub(super) fn write(&mut self, entry: &Entry) {
        append(self.open(), entry);
    }

    /// Writes an entry unless it has this fingerprint, which it then takes. 0 is that of none.
    pub(super) fn write_change(&mut self, fingerprint: &mut u64, entry: &Entry) {
        let bytes = self.open();
        let start = bytes.len();
        append(bytes, entry);
        if std::mem::replace(fingerprint, FxBuildHasher.hash_one(&bytes[start..]) | 1) == *fingerprint {
            bytes.truncate(start);
        }
    }

    /// The bytes to append to, with the present time written.
    pub(super) fn open(&mut self) -> &mut Vec<u8> {
        let is_full = self.chunks.back().is_none_or(|chunk| chunk.bytes.len() + ROOM > CHUNK_BYTES);
        if is_full {
            self.add_chunk();
        }
        let bytes = &mut self.chunks.back_mut().expect("one has just been added").bytes;
        if std::mem::replace(&mut self.written, self.now) != self.now || is_full {
            append(bytes, &Entry::Time(self.now));
        }
        bytes
    }

    #[cold]
    fn add_chunk(&mut self) {
        (self.held, self.cleared_at) = (self.bytes_held(), self.end());
        while self.held + CHUNK_BYTES > MOST_LOG_BYTES {
            self.drop_oldest();
        }
        let mut bytes = std::mem::take(&mut self.spare);
        bytes.clear();
        bytes.shrink_to(CHUNK_BYTES);
        bytes.reserve_exact(CHUNK_BYTES);
        self.chunks.push_back(Chunk { start: self.now, offset: self.cleared_at, bytes });
    }

    fn drop_oldest(&mut self) {
        if let Some(chunk) = self.chunks.pop_front() {
            self.held -= chunk.bytes.capacity();
            self.spare = chunk.bytes;
        }
    }
}
