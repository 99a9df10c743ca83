//! One cone: what it is asked for, and its outline.

mod build;

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Mat3A, Vec2, Vec3, Vec3Swizzles};

use super::bands::Facet;
use super::floor::{self, FloorArea, Floors, LevelArea, Survey};
use super::frame::Frame;
use super::kept::Kept;
use super::outline::{HorizonFinder, HorizonQuery, Spokes};
use super::profile::{Profile, Sector};
use super::surroundings::Surroundings;
use super::volume::VolumeBuffers;
use super::{Floor, Mesh, Settings, Shape};
use crate::Pose;
use crate::occluders::{Filter, Mirror};
use crate::sight::View;

/// What the next update is to do for a cone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Work {
    #[default]
    None,
    /// Find the fan's outline, whatever the shape, and leave the mesh alone.
    Outline,
    /// Build the mesh, and with it a fan's outline.
    Mesh,
    /// Build the mesh and find the outline, whatever the shape.
    Both,
}

impl Work {
    pub(super) fn builds_mesh(self) -> bool {
        matches!(self, Work::Mesh | Work::Both)
    }
}

/// Buffers that one thread reuses from cone to cone.
#[derive(Default)]
pub(super) struct Scratch {
    finder: HorizonFinder,
    facets: Vec<Facet>,
    triangles: Vec<[Vec2; 3]>,
    rim: Vec<Vec2>,
    volume: VolumeBuffers,
}

/// One eye's picture of what it sees. [`Cones`](super::Cones) updates it.
#[derive(Default)]
pub struct Cone {
    view: View,
    settings: Settings,
    eye: Pose,
    to_local: Affine3A,
    aims: Vec<Vec2>,
    target_mask: u32,
    wall_penetration: f32,
    pub(super) work: Work,
    /// Whether the last update needed the host, so that the next need not try without.
    pub(super) needs_host: bool,
    pub(super) floor_area: Option<FloorArea>,
    pub(super) lacks_floor: bool,
    level_area: Option<LevelArea>,
    feet: Option<f32>,
    profile: Profile,
    spokes: Spokes,
    /// Thin obstacles at the eye's height, and at a crouching target's.
    thin: [Vec<Vec2>; 2],
    frame: Frame,
    rim: Vec<Vec2>,
    mesh: Mesh,
    kept: Option<Kept>,
    was_kept: bool,
}

impl Cone {
    #[inline]
    pub fn configure(&mut self, view: &View, settings: &Settings) {
        if self.view != *view || self.settings != *settings {
            self.view.clone_from(view);
            self.settings = *settings;
            self.profile.invalidate();
            self.kept = None;
        }
    }

    /// Makes a fan's mesh, and not its outline, reach this far into what cuts it.
    #[cfg(feature = "host")]
    #[inline]
    pub fn set_wall_penetration(&mut self, depth: f32) {
        if std::mem::replace(&mut self.wall_penetration, depth) != depth {
            self.kept = None;
        }
    }

    pub fn view(&self) -> &View {
        &self.view
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Where it was last asked to look from.
    pub fn eye(&self) -> &Pose {
        &self.eye
    }

    /// Whether the next update has anything to do for it.
    #[cfg(feature = "host")]
    pub fn has_work(&self) -> bool {
        self.work != Work::None
    }

    /// Whether its last update cast rays in the host's physics.
    pub fn needs_host(&self) -> bool {
        self.needs_host
    }

    /// Whether its last update found that nothing had changed, and left the outline and the mesh as they were.
    #[cfg(feature = "host")]
    pub fn was_kept(&self) -> bool {
        self.was_kept
    }

    /// Whether the budget ran out before all its floor was measured, so that it is worth drawing again.
    pub fn lacks_floor(&self) -> bool {
        self.lacks_floor && self.floor_area.is_some()
    }

    /// Half the size of a box about the eye that holds the mesh, and the box's centre, in the space that is drawn in.
    #[inline]
    pub fn bounds(&self) -> (Vec3, Vec3) {
        let radius = self.view.reach() + self.feet.map_or(0.0, |feet| self.eye.origin.y - feet);
        let Mat3A { x_axis, y_axis, z_axis } = self.to_local.matrix3;
        let stretch = Vec3::from(x_axis * x_axis + y_axis * y_axis + z_axis * z_axis).map(f32::sqrt);
        (stretch * radius, self.to_local.transform_point3(self.eye.origin))
    }

    /// Whether it is a fan whose main zone is tilted clear of the level plane, so that there is nothing to draw of it.
    pub fn looks_past_fan(&self) -> bool {
        let Some(zone) = self.view.zones().first().filter(|zone| zone.distance() > 0.0) else { return false };
        let half = if zone.half_vertical() > 0.0 { zone.half_vertical() } else { zone.half_angle() };
        let pitch = self.eye.forward.y.abs().min(1.0).asin();
        self.settings.shape == Shape::Fan && zone.half_angle() > 0.0 && zone.half_angle() < FRAC_PI_2 && pitch > half
    }

    /// Leaves it with no outline and no triangles.
    pub fn clear(&mut self) {
        self.rim.clear();
        self.mesh.clear();
        (self.work, self.floor_area) = (Work::None, None);
        (self.kept, self.was_kept) = (None, false);
    }

    /// Asks the next update for some work. `to_local` takes the world into the space that the mesh is drawn in.
    #[inline]
    pub fn request(&mut self, work: Work, eye: Pose, to_local: Affine3A) {
        (self.work, self.eye, self.to_local) = (work, eye, to_local);
        self.aims.clear();
        self.target_mask = 0;
    }

    /// For the requested work, casts a ray toward a target if it is near. It cuts the cone if it is on `cutting_mask`.
    #[inline]
    pub fn aim_at(&mut self, target: Vec3, cutting_mask: u32) {
        // A target whose origin is just out of reach may still have a shoulder in it.
        let reach = self.view.reach() + 2.0 * self.settings.unit;
        if target.xz().distance_squared(self.eye.origin.xz()) < reach * reach {
            self.aims.push(target.xz());
            self.target_mask |= cutting_mask;
        }
    }

    /// The fan's polygon at eye height: the eye, then the rim from left to right. Only the rim, if that goes all round.
    pub fn outline(&self) -> impl Iterator<Item = Vec3> {
        let (eye, rim) = match &self.rim[..] {
            [first, .., last] if self.profile.all_round => {
                let closed = self.rim.len() > 3 && first.distance(*last) < self.settings.tolerance();
                (None, &self.rim[..self.rim.len() - usize::from(closed)])
            }
            rim => ((!rim.is_empty()).then_some(Vec2::ZERO), rim),
        };
        eye.into_iter().chain(rim.iter().copied()).map(|point| self.frame.world(point))
    }

    pub fn mesh(&self) -> &Mesh {
        &self.mesh
    }

    /// Where each zone lies in the fan, and a number that changes whenever that may have.
    pub fn sectors(&self) -> (&[Sector], u32) {
        (&self.profile.sectors, self.profile.revision)
    }

    /// Drops the requested work if it would give what is there already.
    #[inline]
    pub(super) fn keep_if_unchanged(&mut self, mirror: &Mirror, floors: &Floors) {
        let Some(kept) = self.kept.as_mut().filter(|kept| kept.eye == self.eye) else { return };
        let is_done = match kept.work {
            Work::Both => true,
            Work::Mesh if self.settings.shape == Shape::Fan => true,
            work => work == self.work,
        };
        let floor_area = self.floor_area.as_ref().filter(|_| kept.work.builds_mesh());
        if is_done
            && kept.to_local == self.to_local
            && self.target_mask == 0
            && kept.is_current(self.view.reach(), mirror, floors, floor_area)
        {
            (self.work, self.was_kept) = (Work::None, true);
        }
    }

    /// What is known of the floor that [`Cone::trace`] found the mesh to need.
    pub(super) fn survey(&mut self, floors: &Floors) -> Survey {
        let Some((floor_area, feet)) = self.floor_area.zip(self.feet) else { return Survey::NO_TILES };
        floors.survey(&floor_area, feet, &mut self.level_area)
    }

    /// Ends the requested work.
    pub(super) fn finish(&mut self, around: &Surroundings, floors: &Floors, survey: Survey) {
        self.needs_host = around.asked_host();
        self.kept = around.mirror.filter(|_| !self.needs_host).map(|mirror| Kept {
            work: self.work,
            eye: self.eye,
            to_local: self.to_local,
            mirror: mirror.revision(),
            floors: survey.is_confirmed.then(|| floors.revision()),
        });
        self.work = Work::None;
    }

    /// Finds the outline, and which floor the mesh will need.
    pub(super) fn trace(&mut self, around: &mut Surroundings, scratch: &mut Scratch) {
        self.was_kept = false;
        let is_fan = self.settings.shape == Shape::Fan;
        self.floor_area = self.floor_area.filter(|_| is_fan);
        if self.work == Work::Mesh && !is_fan {
            return;
        }
        self.frame = Frame::of(&self.eye);
        self.profile.fit(&self.view, &self.eye, &self.frame, &self.settings);
        let Cone { frame, profile, settings, aims, target_mask, rim, .. } = self;
        let query =
            HorizonQuery { frame: *frame, profile, settings, filter: settings.filter, target_mask: *target_mask, aims };
        rim.clear();
        if !settings.adaptive {
            query.trace_plain(&mut self.spokes, around, rim);
        } else if scratch.finder.find(&query, around, &mut self.thin[0]) {
            scratch.finder.trace(&query, rim);
        }
        if rim.len() < 2 {
            rim.resize(3, Vec2::ZERO);
        }
        if self.work.builds_mesh() && is_fan {
            let filter = Filter { mask: settings.floor_mask, areas: false, ..settings.filter };
            let looks_down = settings.floor != Floor::Ignore && filter.mask != 0;
            self.feet = looks_down.then(|| floor::height_under(frame.origin, filter, around)).flatten();
            let followed = self.feet.filter(|_| settings.floor == Floor::Follow);
            self.floor_area = followed.map(|feet| FloorArea::new(frame.origin, feet, frame.bounds(rim), filter));
        }
    }
}
