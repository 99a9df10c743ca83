//! A recording that has come from a game or a file, and the file's frame.
//!
//! | Bytes | Hold |
//! |---|---|
//! | 8 | `SKREC`, CR, LF, 0x1A, which a transfer as text would change |
//! | 4 each, little-endian | The format version; the length of the entries; their CRC-32 |
//! | The rest | Entries, one after another |

use std::fmt;

use super::entry::Entry;
use super::{Log, Timeline};

const MAGIC: &[u8; 8] = b"SKREC\r\n\x1a";
/// The format that this release writes, and the newest that it reads.
pub const VERSION: u32 = 1;
/// A larger file is refused. A log that is full fits, with an oversized last entry.
pub const MOST_FILE_BYTES: u64 = 17 << 20;

/// Why bytes are not a recording that this release can open.
#[derive(Clone, Debug, PartialEq)]
pub enum RecordingError {
    TooLarge(u64),
    NotARecording,
    Newer(u32),
    /// The bytes that it has.
    CutShort(usize),
    Damaged,
}

impl fmt::Display for RecordingError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::TooLarge(bytes) => write!(out, "it is too large: {bytes} bytes, and the limit is {MOST_FILE_BYTES}"),
            Self::NotARecording => write!(out, "it is not a Stealth Kit recording"),
            Self::Newer(version) => {
                write!(out, "it has format version {version}, which is newer than this Stealth Kit's {VERSION}")
            }
            Self::CutShort(0) => write!(out, "it is empty"),
            Self::CutShort(bytes) => write!(out, "it is cut short after {bytes} bytes"),
            Self::Damaged => write!(out, "it is damaged: its bytes are not those that were saved"),
        }
    }
}

impl std::error::Error for RecordingError {}

impl Log {
    pub fn to_file(&self) -> Vec<u8> {
        let entries = self.read(&mut 0, usize::MAX);
        let header = [VERSION, entries.len() as u32, crc32fast::hash(&entries)].map(u32::to_le_bytes);
        [MAGIC, header.as_flattened(), &entries].concat()
    }
}

/// Entries, both as they are saved and as they are shown.
#[derive(Default)]
pub struct Recording {
    log: Log,
    timeline: Timeline,
}

impl Recording {
    pub fn from_file(bytes: &[u8]) -> Result<Recording, RecordingError> {
        if bytes.len() as u64 > MOST_FILE_BYTES {
            return Err(RecordingError::TooLarge(bytes.len() as u64));
        }
        let cut_short = RecordingError::CutShort(bytes.len());
        let Some(rest) = bytes.strip_prefix(MAGIC) else {
            return Err(match bytes {
                _ if MAGIC.starts_with(bytes) => cut_short,
                _ if bytes.starts_with(&MAGIC[..5]) => RecordingError::Damaged,
                _ => RecordingError::NotARecording,
            });
        };
        let (header, entries) = rest.split_first_chunk::<12>().ok_or(cut_short.clone())?;
        let [version, length, checksum] = std::array::from_fn(|at| u32::from_le_bytes(header.as_chunks().0[at]));
        if version > VERSION {
            return Err(RecordingError::Newer(version));
        }
        if entries.len() < length as usize {
            return Err(cut_short);
        }
        if version == 0 || entries.len() > length as usize || crc32fast::hash(entries) != checksum {
            return Err(RecordingError::Damaged);
        }
        let mut recording = Recording::default();
        recording.append(entries).map(|()| recording)
    }

    /// Takes in pieces of a [`Log`]. Like that, it keeps only the latest.
    pub fn append(&mut self, bytes: &[u8]) -> Result<(), RecordingError> {
        self.timeline.read_each(bytes, |entry| match *entry {
            Entry::Time(time) => {
                self.log.set_time(time);
                self.log.open();
            }
            _ => self.log.write(entry),
        })?;
        self.timeline.forget_before(self.log.start());
        Ok(())
    }

    pub fn log(&self) -> &Log {
        &self.log
    }

    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }
}
