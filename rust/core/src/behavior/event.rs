use glam::Vec3;

use super::StateName;

/// Something that the host should pass on to the game.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// A state that the game scripts has ended.
    Exited(StateName),
    /// A state that the game scripts has begun.
    Entered(StateName),
    StateChanged {
        previous: StateName,
        current: StateName,
    },
    WaypointReached(u32),
    DestinationReached,
    PathBlocked(Vec3),
    LinkReached {
        entry: Vec3,
        exit: Vec3,
    },
    /// The guard begins to call its squad, and can still be stopped.
    CallStarted,
    /// The call got through. Later updates of the same chase are silent.
    SquadCalled(Vec3),
    /// There has been nothing to walk on for longer than a level takes to load.
    NoNavigation,
}
