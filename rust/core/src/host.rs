//! What only the Godot extension needs. **Unstable:** any release may change it.

pub use crate::alarm::{Alarm, AlarmPhase, AlarmSettings, Reserve};
pub use crate::behavior::agents::Obstacle;
pub use crate::behavior::level::{Contact, Crossing, Level, Link, sweep_with_rays};
pub use crate::behavior::open_way::Ground;
pub use crate::behavior::platforms::{
    Agility, Flight, PlatformGraph, PlatformHit, PlatformSearch, PlatformWorld, Platformer, Unfinished,
};
pub use crate::behavior::search::SearchMapTable;
pub use crate::behavior::side_path::{FloorHit, find_side_path};
pub use crate::behavior::walker::{Build, WalkSettings};
pub use crate::cone::floor::DEPTH as FLOOR_DEPTH;
pub use crate::cone::probes::probe_rays;
pub use crate::cover::points::CoverPoints;
pub use crate::door::{Door, DoorFrame, DoorKey, DoorOrder, DoorSettings, Doorways, Visit};
pub use crate::frustum::Frustum;
pub use crate::ground_motion::GroundMotion;
pub use crate::hearing::stride::{Carriers, Strides};
pub use crate::hiding::{HidingSpot, HidingSpots};
pub use crate::light::filter::{DrawnPart, LightFilter};
pub use crate::light::samples::LightSamples;
pub use crate::light::units::Exposure;
pub use crate::light::usage::LightUsage;
pub use crate::navmesh::{Hint, NavMesh, Surface};
pub use crate::save::parts::{SavedAlarm, SavedDoor, SavedFinding, SavedPart};
pub use crate::tally::{Count, LevelStatus, Tally};
pub use crate::voice::{Bark, Chorus, Voice};

pub mod animation {
    pub use crate::animation::*;
}

pub mod recording {
    pub use crate::recording::*;
}

pub mod shadow_polygons {
    pub use crate::light::shadow_polygons::*;
}

pub mod defaults {
    pub use crate::defaults::*;
}

use glam::{Vec2, Vec3};

use crate::behavior::{Behavior, BehaviorKey, Crowd, PatrolPreview, Situation, Step};
use crate::light::{Light, Lighting, Pattern};
use crate::occluders::Occluders;
use crate::save::Save;
use crate::sight::Explanation;
use crate::{Guard, Id, Pose, Target, World};

impl Crowd {
    /// As [`Crowd::tick`], for a host that knows the shape of the body and of the level.
    pub fn tick_in(&mut self, key: BehaviorKey, now: &Situation, build: &Build, level: &mut dyn Level) -> Option<Step> {
        self.tick_member(key, now, build, level)
    }

    /// What the members avoid besides each other. Fill it before [`Crowd::begin_tick`].
    pub fn obstacles_mut(&mut self) -> &mut Vec<Obstacle> {
        &mut self.resources.agents.obstacles
    }

    /// Fill them before the members' ticks, and read their visits after.
    pub fn doorways_mut(&mut self) -> &mut Doorways {
        &mut self.resources.doorways
    }

    /// Fill them before the members' ticks, and read which were checked after.
    pub fn hiding_spots_mut(&mut self) -> &mut HidingSpots {
        &mut self.resources.hiding_spots
    }

    /// Moves what a member remembers with the ground.
    pub fn carry(&mut self, key: BehaviorKey, motion: GroundMotion) {
        self.carry_member(key, motion);
    }
}

impl Behavior {
    pub fn set_walk_settings(&mut self, settings: WalkSettings) {
        self.walk_settings = settings;
    }

    pub fn set_role(&mut self, is_civilian: bool, keys: &[DoorKey]) {
        self.is_civilian = is_civilian;
        keys.clone_into(&mut self.keys);
    }

    pub fn is_civilian(&self) -> bool {
        self.is_civilian
    }

    pub fn keys(&self) -> &[DoorKey] {
        &self.keys
    }

    /// Whether its calls go to an alarm.
    pub fn has_radio(&self) -> bool {
        self.alarm.has_radio && !self.is_civilian
    }

    /// It will not call in the evidence that its guard has just found.
    pub fn keep_quiet(&mut self) {
        self.keeps_quiet = true;
    }

    /// Whether it stands at evidence that it found at `place`. If it was drawn away and is at ease again, it goes back
    /// once. `None` once it is clear that it will not get there.
    pub fn reach_evidence(&mut self, place: Vec3, has_gone_back: &mut bool) -> Option<bool> {
        if self.has_come_to(place) {
            return Some(true);
        }
        if self.is_at_ease() {
            (!std::mem::replace(has_gone_back, true)).then_some(())?;
            self.investigate(self.settings.space.inward(place));
        }
        Some(false)
    }

    /// Has it stand for a moment at evidence that it has reached.
    pub fn stop_at_evidence(&mut self, place: Vec3, is_body: bool) {
        use crate::behavior::Subject;
        self.stop_at(place, if is_body { Subject::Body } else { Subject::Evidence });
    }

    /// The waypoint at which it is waiting.
    pub fn current_waypoint(&self) -> Option<usize> {
        self.waypoint()
    }

    /// Whether [`Behavior::drain_events`] would give any.
    pub fn has_events(&self) -> bool {
        !self.events.is_empty()
    }

    /// What last blocked it.
    pub fn blocker(&self) -> Option<Id> {
        self.walker().blocker().some()
    }

    /// Whether a body that the host carries has been held up for a moment by what its sweeps take for a wall.
    pub fn is_snagged(&self) -> bool {
        self.walker().is_snagged()
    }

    /// What it is looking at, if that is not just where it is going.
    pub fn look_target(&self) -> Option<Vec3> {
        self.walker().look_target()
    }

    /// Where its body was on its last tick, carried along with the ground since.
    pub fn last_position(&self) -> Option<Vec3> {
        self.has_started().then(|| self.position())
    }

    /// Where a guard with no route belongs. `None` until it has run or been given one.
    pub fn post(&self) -> Option<Vec3> {
        self.own_post()
    }

    pub fn set_post(&mut self, post: Vec3) {
        self.move_post(post);
    }
}

impl Save {
    pub fn parts(&self) -> &[(String, SavedPart)] {
        &self.parts
    }

    pub fn add_part(&mut self, name: String, part: SavedPart) {
        self.parts.push((name, part));
    }
}

impl Light {
    pub fn with_filter(self, filter: LightFilter) -> Light {
        Light { filter, ..self }
    }

    /// Makes it replace this share of the light that comes before it in the list, times its pattern's opacity.
    pub fn with_opacity(self, opacity: f32) -> Light {
        Light { opacity, ..self }
    }
}

impl Lighting {
    /// Whether its rays are for 2D light occluders, and not for colliders.
    pub fn uses_occluders(&self) -> bool {
        self.uses_occluders
    }

    pub fn set_uses_occluders(&mut self, uses_occluders: bool) {
        self.uses_occluders = uses_occluders;
    }
}

impl Pattern {
    /// Samples a picture's luminance and opacity over the unit square.
    pub fn with_opacity(mut texel: impl FnMut(Vec2) -> (f32, f32)) -> Pattern {
        Pattern::from_texels(|point| {
            let (luminance, opacity) = texel(point);
            Vec2::new(luminance * opacity, opacity)
        })
    }
}

impl PatrolPreview {
    pub fn set_walk_settings(&mut self, settings: WalkSettings) {
        self.behavior_mut().into_iter().for_each(|behavior| behavior.walk_settings = settings);
    }
}

impl Guard {
    /// Moves the places that it remembers with the ground.
    pub fn carry(&mut self, motion: GroundMotion) {
        self.focus.iter_mut().for_each(|focus| motion.carry_with(&mut focus.position, &mut focus.heading));
        self.memory.current.iter_mut().for_each(|track| motion.carry_with(&mut track.position, &mut track.heading));
        let past = self.memory.past.iter_mut().map(|(_, position)| position);
        past.chain(&mut self.last_noise).for_each(|place| motion.carry(place));
    }

    /// Says of each target that it sees, by its id and last known position, whether something lies between that the
    /// guard cannot pass. Such a target is not caught, and a chase goes on toward it.
    pub fn bar_targets(&mut self, mut is_barred: impl FnMut(Id, Vec3) -> bool) {
        self.memory.current.iter_mut().for_each(|track| track.barred = is_barred(track.target, track.position));
    }

    /// Whether it has announced a target as spotted, and not yet as lost.
    pub fn has_open_sightings(&self) -> bool {
        self.memory.current.iter().any(|track| track.announced)
    }

    /// Whether it has found a body.
    pub fn is_wary(&self) -> bool {
        self.is_wary
    }

    pub fn set_wary(&mut self, is_wary: bool) {
        self.is_wary = is_wary;
    }

    /// As [`Guard::look_now`], for a host that knows the world's collision to be there.
    pub fn look_at_once(&mut self) {
        self.schedule.warm_up = 0;
        self.look_now();
    }

    /// Has the next integration lose what the last look did not reach.
    pub fn skip_lose_delay(&mut self) {
        let hidden = self.memory.current.iter_mut().filter(|track| !track.in_sight());
        hidden.for_each(|track| track.broken_for = self.settings.lose_delay);
    }

    /// Loses sight of every target, and keeps its memory.
    pub fn lose_all(&mut self) {
        self.lose_sight(|_| true);
    }

    /// Why it would or would not see the target from that eye. `keeps_rate` gives the rate in force for a target that
    /// it sees, which the host may have overridden.
    pub fn explain_from(
        &self,
        eye: Pose,
        target: &Target,
        keeps_rate: bool,
        metre: f32,
        occluders: &mut dyn Occluders,
    ) -> Explanation {
        let mut guard = self.clone();
        guard.eye = eye;
        if !keeps_rate {
            guard.memory.current.clear();
        }
        Explanation::of(&guard, target, metre, Some(occluders))
    }

    /// Whether its focus is a target that it cannot get at from where it is.
    pub fn is_focus_barred(&self) -> bool {
        self.focus.and_then(|focus| self.track(focus.target?)).is_some_and(|track| track.barred)
    }
}

impl World {
    /// Whether so many noises have waited for a path that some were judged as muffled.
    pub fn has_muffled_excess(&self) -> bool {
        self.bus.has_overflowed()
    }

    /// Makes the targets' headings those over the ground, and not those of the ground.
    pub fn carry_targets(&mut self, motion: GroundMotion) {
        self.targets_mut().filter_map(|target| target.previous_origin.as_mut()).for_each(|place| motion.carry(place));
    }
}
