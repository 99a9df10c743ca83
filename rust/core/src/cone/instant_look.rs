use crate::guard::Status;
use crate::sight::{Looks, Surroundings};
use crate::{GuardId, Pose, World};

/// Lets the sensor of a lone cone look between ticks.
#[derive(Default)]
pub struct InstantLook {
    looks: Looks,
}

impl InstantLook {
    /// Brings what one guard sees up to date, even if it is paused. No time passes for it or for any other.
    pub fn take(&mut self, world: &mut World, guard: GuardId, eye: Pose, around: &mut Surroundings) {
        let Some(mut sensor) = world.guard_mut(guard).map(std::mem::take) else { return };
        let status = std::mem::replace(&mut sensor.status, Status::Active);
        sensor.set_eye(eye);
        sensor.schedule.due = true;
        self.looks.run(std::slice::from_mut(&mut sensor), world.targets(), world.scale().metre, around);
        sensor.integrate(0.0, |_| None);
        // The next tick clears away what this look has lost.
        (sensor.status, sensor.stirred) = (status, true);
        if let Some(place) = world.guard_mut(guard) {
            *place = sensor;
        }
    }
}
