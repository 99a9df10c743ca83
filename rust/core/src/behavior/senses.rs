use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{MovementPlane, is_in_bounds, ranges};
use crate::guard::Cause;
use crate::sight::View;
use crate::suspicion::Meter;
pub(super) use crate::suspicion::State as Urgency;
use crate::{Guard, Pose};

/// A place that a guard has sensed or been told about. States know of no other.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lead {
    #[serde(with = "ranges::vector")]
    pub position: Vec3,
    /// Which way the target was going, or zero.
    #[serde(with = "ranges::vector")]
    pub heading: Vec3,
    pub cause: Cause,
    /// Whether there is somebody to chase, and not only a place to check.
    pub has_target: bool,
}

/// What a guard knows on one tick.
#[derive(Clone, Copy, Debug)]
pub struct Senses<'a> {
    pub eye: Pose,
    pub view: &'a View,
    /// The meter's state, if there is a meter.
    pub meter: Option<Urgency>,
    /// Whether the meter stands above its floor, so that more than an alarm phase holds it up.
    pub above_floor: bool,
    pub focus: Option<Lead>,
    /// Whether the focus is a target that is in sight now.
    pub sees_focus: bool,
    /// Changes with each new stimulus.
    pub stimuli: u32,
    /// Where the latest noise came from.
    pub noise: Option<Vec3>,
    pub catch_distance: f32,
}

impl<'a> Senses<'a> {
    pub fn of(guard: &'a Guard, plane: MovementPlane) -> Self {
        let focus = guard.focus().filter(|focus| is_in_bounds(focus.position));
        Senses {
            eye: guard.eye(),
            view: guard.view(),
            meter: guard.meter().map(|meter| meter.state()),
            above_floor: guard.meter().is_some_and(Meter::is_roused),
            focus: focus.map(|focus| Lead {
                position: plane.inward(focus.position),
                heading: plane.inward(focus.heading).normalize_or_zero(),
                cause: focus.cause,
                has_target: focus.target.is_some(),
            }),
            sees_focus: guard.sees_focus() && focus.is_some(),
            stimuli: guard.stimuli(),
            noise: guard.last_noise().filter(|noise| is_in_bounds(*noise)).map(|noise| plane.inward(noise)),
            catch_distance: guard.settings().catch_distance,
        }
        .looking_from(guard.eye(), plane)
    }

    /// The same, from an eye in the guard's world.
    pub fn looking_from(self, eye: Pose, plane: MovementPlane) -> Self {
        let [origin, forward, up] = [eye.origin, eye.forward, eye.up].map(|vector| plane.inward(vector));
        Senses { eye: Pose { origin, forward, up }, ..self }
    }

    /// A guard with a calm meter, to which nothing has happened.
    pub fn calm(eye: Pose, view: &'a View) -> Self {
        Senses {
            eye,
            view,
            meter: Some(Urgency::Unaware),
            above_floor: false,
            focus: None,
            sees_focus: false,
            stimuli: 0,
            noise: None,
            catch_distance: 0.0,
        }
    }
}

/// What is being moved, on one tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body {
    pub position: Vec3,
    pub facing: Vec3,
    /// Whether the host applies [`Step::facing`](super::Step). If not, the behaviour turns a facing of its own, so
    /// that no state waits for a turn that never comes.
    pub turns: bool,
    pub radius: f32,
    /// Whether its last move ran into something.
    pub touching: bool,
    /// What the host's avoidance added to the last [`Step::preferred`](super::Step) to keep clear of others.
    pub avoidance: Vec3,
}

impl Body {
    /// A body that turns as it is told and has met nothing.
    pub fn new(position: Vec3, facing: Vec3, radius: f32) -> Body {
        Body { position, facing, turns: true, radius, touching: false, avoidance: Vec3::ZERO }
    }
}
