//! What scripts read of a recording, and its file.

use godot::global::Error;
use godot::prelude::*;
use stealth_core::Id;
use stealth_core::host::recording::{Event, History, Status};

use super::sampling;
use crate::engine::{files, report};
use crate::server::{ServerDim, with};

/// Gives a guard's history, with the start and the end of the last so many seconds.
fn read<R: Default>(guard: Id, seconds: f64, read: impl FnOnce(&History, f64, f64) -> R) -> R {
    if seconds.is_nan() || seconds < 0.0 {
        report::error(format_args!("A guard's history was asked for {seconds} seconds, but that must be 0 or more."));
        return R::default();
    }
    let found = with(|server| {
        // A handler may ask about the very mark that has set it off.
        sampling::sample_marks(server);
        let (now, recorder) = (server.recording.recorder.log().now(), &mut server.recording.recorder);
        Some(read(recorder.history(guard)?, now - seconds.min(server.options.recording_seconds), now))
    });
    found.flatten().unwrap_or_default()
}

pub fn marks<D: ServerDim>(guard: Id, seconds: f64) -> Array<VarDictionary> {
    let entry = |history: &History, (time, event): &(f64, Event)| {
        let mut entry = vdict! {
            "time" => *time,
            "kind" => &StringName::from(event.kind()),
            "text" => history.describe(*time, event).as_str(),
            "suspicion" => history.samples.at(*time).map_or(0.0, |sample| sample.suspicion),
            "state" => &StringName::from(history.statuses.at(*time).map_or("", Status::state_name)),
            "subject" => event.subject().map_or("", |name| name),
        };
        entry.set("position", &event.position().map(|place| D::from_core(place).to_variant()).unwrap_or_default());
        event.figures().into_iter().for_each(|(name, value)| entry.set(name, value));
        entry
    };
    read(guard, seconds, |history, start, end| history.marks.between(start, end).map(|it| entry(history, it)).collect())
}

pub fn suspicion(guard: Id, seconds: f64) -> PackedVector2Array {
    let point = |(time, suspicion): (f64, f32)| Vector2::new(time as f32, suspicion);
    read(guard, seconds, |history, start, end| history.suspicion(start, end).into_iter().map(point).collect())
}

pub fn save(path: &GString) -> Error {
    let bytes = with(|server| {
        sampling::sample(server, true);
        Some(server.recording.recorder.log()).filter(|log| !log.is_empty()).map(|log| log.to_file())
    });
    let (error, why) = match bytes.flatten().map(|bytes| files::write(path, &bytes)) {
        Some(Ok(())) => return Error::OK,
        Some(Err(error)) => (error, files::reason(error)),
        None => {
            (Error::ERR_UNCONFIGURED, "no guard has been recorded. Set StealthServer.recording to true first".into())
        }
    };
    report::error(format_args!("StealthServer.save_recording did not write \"{path}\": {why}."));
    error
}
