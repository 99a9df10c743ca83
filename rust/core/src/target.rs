use std::sync::Arc;

use glam::Vec3;
use smallvec::SmallVec;

use crate::{Id, Team};

/// Evidence is seen when a ray meets its own collider within this many metres of it.
pub(crate) const EVIDENCE_SIZE: f32 = 1.5;

/// Something that guards look for: an intruder, or evidence of one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Target {
    /// What guards remember as its position.
    pub origin: Vec3,
    /// Sight points in world space, the most telling first. With none, and no `girth`, the origin is the only one.
    pub points: SmallVec<[Vec3; 3]>,
    /// Adds a sight point at each side, as each guard sees it.
    pub girth: Option<Girth>,
    /// False while it is out of the world. Guards lose it at once and keep their memory of it.
    pub present: bool,
    /// The collision layers that make it a target. `None` makes it one for every guard.
    pub layers: Option<u32>,
    /// Level geometry is no target for a guard whose sight it blocks.
    pub is_static: bool,
    /// The guards' bodies that it is part of. Those guards never see it.
    pub carriers: SmallVec<[Id; 2]>,
    pub team: Team,
    pub crouching: bool,
    pub invisible: bool,
    pub visibility: f32,
    /// The share of its visibility that cover leaves.
    pub cover: f32,
    /// How well lit it is, 0 to 1.
    pub light: f32,
    /// Makes it evidence: it is found once, for this much suspicion, and is then no longer `present`.
    pub evidence: Option<f64>,
    /// The collider of a piece of evidence. To see that is to see the evidence.
    pub collider: Id,
    /// Whether it is evidence that leaves its finder wary.
    pub is_body: bool,
    pub disguise: Option<Arc<str>>,
    /// It is where its disguise is not allowed.
    pub is_trespassing: bool,
    /// It is in a hiding spot, where it is not felt. `cover` is what keeps it from being seen.
    pub is_hiding: bool,
    id: Id,
    pub(crate) previous_origin: Option<Vec3>,
    pub(crate) velocity: Vec3,
}

/// A target's level cross-section: an ellipse with two half axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Girth {
    pub centre: Vec3,
    pub axes: [Vec3; 2],
}

impl Target {
    /// Sight points past this many are not looked at.
    pub const MOST_POINTS: usize = 32;

    pub fn new(id: Id, origin: Vec3) -> Target {
        Target {
            origin,
            points: SmallVec::new(),
            girth: None,
            present: true,
            layers: None,
            is_static: false,
            carriers: SmallVec::new(),
            team: Team::default(),
            crouching: false,
            invisible: false,
            visibility: 1.0,
            cover: 1.0,
            light: 1.0,
            evidence: None,
            collider: Id::NONE,
            is_body: false,
            disguise: None,
            is_trespassing: false,
            is_hiding: false,
            id,
            previous_origin: None,
            velocity: Vec3::ZERO,
        }
    }

    pub fn id(&self) -> Id {
        self.id
    }

    /// Its disguise, unless it is trespassing.
    #[inline]
    pub fn valid_disguise(&self) -> Option<&Arc<str>> {
        self.disguise.as_ref().filter(|_| !self.is_trespassing)
    }

    /// Takes sight points from a box around its body: top, middle, low and both sides. `half_axes` are the box's
    /// half extents as vectors; a flat box, as in 2D, has no top or low point.
    pub fn fit_points(&mut self, centre: Vec3, half_axes: [Vec3; 3]) {
        let mut axes = half_axes;
        axes.sort_unstable_by(|a, b| steepness(*a).total_cmp(&steepness(*b)));
        let up = axes[2] * axes[2].y.signum();
        // Points lie inside the body, so that touching a wall or the floor does not put them in it.
        self.points.clear();
        if up == Vec3::ZERO {
            self.points.push(centre);
        } else {
            self.points.extend([centre + up * 0.9, centre, centre - up * 0.6]);
        }
        self.girth = Some(Girth { centre, axes: [axes[0] * 0.8, axes[1] * 0.8] });
    }

    #[inline]
    pub(crate) fn point_count(&self) -> usize {
        (self.points.len() + if self.girth.is_some() { 2 } else { 0 }).clamp(1, Target::MOST_POINTS)
    }

    /// A sight point, for a guard that looks from `eye`.
    #[inline]
    pub(crate) fn point(&self, index: usize, eye: Vec3) -> Vec3 {
        match (self.points.get(index), &self.girth) {
            (Some(point), _) => *point,
            (None, Some(girth)) => girth.side(eye, if index == self.points.len() { 1.0 } else { -1.0 }),
            (None, None) => self.origin,
        }
    }

    /// The centre and radius of a sphere that holds every sight point.
    pub(crate) fn bounds(&self) -> (Vec3, f32) {
        let centre = self.girth.map(|girth| girth.centre).or(self.points.first().copied()).unwrap_or(self.origin);
        let girth = self.girth.map_or(0.0, |girth| girth.axes.iter().map(|axis| axis.length_squared()).sum());
        (centre, self.points.iter().map(|point| point.distance_squared(centre)).fold(girth, f32::max).sqrt())
    }

    pub(crate) fn spans_height(&self, y: f32, margin: f32) -> bool {
        let top = self.points.iter().map(|point| point.y).fold(self.origin.y, f32::max);
        (self.origin.y..=top + margin).contains(&y)
    }

    pub(crate) fn measure_velocity(&mut self, delta: f32) {
        if delta > 0.0 {
            let moved = self.previous_origin.map_or(Vec3::ZERO, |previous| (self.origin - previous) / delta);
            self.velocity = if moved.is_finite() { moved } else { Vec3::ZERO };
            self.previous_origin = self.present.then_some(self.origin);
        }
    }
}

/// An axis of no length is the height of a flat box.
fn steepness(axis: Vec3) -> f32 {
    axis.try_normalize().map_or(2.0, |direction| direction.y.abs())
}

impl Girth {
    fn side(&self, eye: Vec3, sign: f32) -> Vec3 {
        let across = (self.centre - eye).cross(Vec3::Y).try_normalize().unwrap_or(Vec3::X);
        let [a, b] = self.axes;
        let weights = glam::vec2(a.dot(across), b.dot(across)).normalize_or_zero() * sign;
        self.centre + a * weights.x + b * weights.y
    }
}
