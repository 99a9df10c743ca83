use glam::Vec3;
use serde::{Deserialize, Serialize};

/// How the latest trip stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Progress {
    #[default]
    Stopped,
    Walking,
    /// There is nothing to walk on. The trip goes on if that changes.
    Stranded,
    Arrived,
    /// No path leads all the way, and the guard has come as near as one does.
    Nearest,
    /// Something that the path knew nothing of is in the way.
    Blocked,
}

impl Progress {
    /// Whether the guard will get no nearer for now.
    pub fn is_over(self) -> bool {
        !matches!(self, Progress::Stopped | Progress::Walking)
    }
}

/// All that a state can do with its guard's body.
pub(super) trait Navigation {
    fn position(&self) -> Vec3;

    fn facing(&self) -> Vec3;

    /// Whether it goes at less than that speed, with others close by or while it gives way to them.
    fn is_slowed_by_others(&self, speed: f32) -> bool;

    /// Starts a trip, or moves the end of the one that is under way.
    fn set_destination(&mut self, position: Vec3);

    /// Moves at this speed for this tick. Otherwise the guard walks.
    fn set_pace(&mut self, speed: f32);

    /// Slows down on this tick so as to be able to stand this far from the destination.
    fn stop_short(&mut self, distance: f32);

    /// Tells it, for this tick, where it will go on to, so that it can begin to turn.
    fn expect_next(&mut self, position: Vec3);

    fn stop(&mut self);

    fn progress(&self) -> Progress;

    fn is_near(&self, position: Vec3, distance: f32) -> bool;

    /// Turns for this tick, as far as the way that the guard is walking allows. True once it faces the position to
    /// within a degree.
    fn rotate_toward(&mut self, position: Vec3, degrees_per_second: f32) -> bool;
}
