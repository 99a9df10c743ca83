//! What guards sensed and did, for the debugger and for scripts.
//!
//! A [`Recorder`] writes entries into a [`Log`], which is a bounded run of bytes. The same bytes go to the editor and
//! into files. A [`Timeline`] reads them back, and answers for any moment.

mod entry;
mod event;
mod file;
mod guard_writer;
mod log;
mod picture;
mod recorder;
mod series;
#[cfg(test)]
mod tests;
mod timeline;
mod walls;
mod words;

pub use entry::{DoorState, Profile, Route, Sample, Sighting, Status, TargetState};
pub use event::{Caller, Event};
pub use file::{MOST_FILE_BYTES, Recording, RecordingError, VERSION};
pub use guard_writer::{Subject, suspicion_of};
pub use log::{Log, MOST_LOG_BYTES};
pub use picture::Picture;
pub use recorder::{PERIOD, Recorder};
pub use series::Series;
pub use timeline::{History, Timeline};
pub use walls::WallTiles;
pub use words::clock;

/// What the host calls a node.
pub type Name = std::sync::Arc<str>;

/// Gives the name of a node.
pub type Names<'a> = dyn FnMut(crate::Id) -> Name + 'a;
