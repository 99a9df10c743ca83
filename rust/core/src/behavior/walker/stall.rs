use crate::behavior::values::Timer;

/// When a body looks for a way round what holds it up, in seconds without headway.
const DETOUR_TIMES: [f32; 2] = [0.25, 1.1];

/// Measures headway along the path, so that a guard notices when it is walking on the spot.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Stall {
    /// Since the last real headway.
    pub time: Timer,
    /// Distance made good in that time. A step aside and back adds up to nothing.
    pub gained: f32,
    /// The part of that time which it has spent behind others who are on their way.
    pub queued: Timer,
}

impl Stall {
    pub fn gain(&mut self, distance: f32, unit: f32) {
        self.gained = (self.gained + distance).max(-unit);
    }

    /// Counts a tick of trying to move at `speed`. True when it is time to look for a detour.
    pub fn run(&mut self, delta: f32, speed: f32, unit: f32) -> bool {
        if self.gained >= (0.1 * speed).min(0.25 * unit) {
            *self = Stall::default();
            return false;
        }
        let (before, now) = (self.time.seconds(), self.time.run(delta));
        DETOUR_TIMES.iter().any(|&time| before < time && time <= now)
    }

    pub fn is_stuck(&self) -> bool {
        self.lasts(0.7)
    }

    pub fn lasts(&self, seconds: f32) -> bool {
        self.time.seconds() > seconds
    }
}
