//! The way that sound takes round obstacles.

use glam::Vec3;

use super::loss::{Loss, Obstacles, Passed};
use crate::Id;
use crate::behavior::open_way::Ground;
use crate::behavior::polyline::Leg;

/// Sound travels this many metres above the walkable surface: over steps, and under lintels.
const HEIGHT: f32 = 0.8;
/// A path may run along a wall or touch its corner, so each leg is also tried this many metres to either side.
const LEEWAY: f32 = 0.1;

/// Finds ways over the walkable surface.
pub trait Paths {
    /// Fills `corners` with a way from near `from` to as near `to` as can be reached. Leaves it empty if there is no
    /// walkable surface.
    fn find(&mut self, from: Vec3, to: Vec3, corners: &mut Vec<Vec3>);

    /// The share of a noise's radius that a collider takes, from 0 to 1, if it has a loss of its own.
    fn sound_loss(&mut self, _collider: Id) -> Option<f32> {
        None
    }

    /// False saves the rays that would look for such a collider behind the first obstacle.
    fn has_sound_losses(&self) -> bool {
        false
    }

    /// What a collider is part of, such as a door. All its parts take one share.
    #[doc(hidden)]
    fn whole_of(&self, collider: Id) -> Id {
        collider
    }

    /// Where longer ways are sought.
    #[doc(hidden)]
    fn ground(&mut self) -> Option<Ground<'_>> {
        None
    }
}

/// A world with no walkable surface, in which sound is muffled instead.
#[derive(Clone, Copy, Debug, Default)]
pub struct NoPaths;

impl Paths for NoPaths {
    fn find(&mut self, _from: Vec3, _to: Vec3, _corners: &mut Vec<Vec3>) {}
}

/// The way from a noise to an ear.
pub(super) struct Way<'a> {
    pub from: Vec3,
    pub corners: &'a [Vec3],
    pub to: Vec3,
    pub metre: f32,
    pub is_flat: bool,
}

impl Way<'_> {
    pub fn is_under(&self, corner: Vec3, end: Vec3) -> bool {
        (corner - end).with_y(0.0).length() < LEEWAY * self.metre && (corner.y - end.y).abs() < 2.5 * self.metre
    }

    /// From the mesh to where sound travels.
    pub fn lift(metre: f32, is_flat: bool) -> Vec3 {
        if is_flat { Vec3::ZERO } else { Vec3::Y * HEIGHT * metre }
    }

    /// Whether a place lies along the path itself, and not between that and the noise or the ear.
    pub fn is_over_mesh(&self, place: Vec3) -> bool {
        self.corners.windows(2).any(|leg| Leg { from: leg[0], to: leg[1] }.gap(place) < 3.0 * LEEWAY * self.metre)
    }

    fn legs(&self) -> impl Iterator<Item = (Vec3, Vec3)> {
        let lift = Way::lift(self.metre, self.is_flat);
        // A path's ends lie under the noise and the ear; going by them would add a climb that sound does not make.
        let last = self.corners.len().saturating_sub(1);
        let between = self.corners.iter().enumerate().filter(move |&(at, corner)| {
            !(at == 0 && self.is_under(*corner, self.from) || at == last && self.is_under(*corner, self.to))
        });
        let ends = between.map(move |(_, corner)| *corner + lift).chain([self.to]);
        ends.scan(self.from, |start, end| Some((std::mem::replace(start, end), end)))
    }

    pub fn length(&self) -> f32 {
        self.legs().map(|(start, end)| start.distance(end)).sum()
    }

    /// What stands across it, such as a closed door.
    pub fn loss(&self, obstacles: &mut Obstacles) -> Loss {
        let (mut loss, mut passed) = (Loss::NONE, Passed::new());
        for (start, end) in self.legs() {
            let Some(along) = (end - start).try_normalize() else { continue };
            let side = along.cross(Vec3::Y).normalize_or_zero() * LEEWAY * self.metre;
            let inset = along * (0.01 * self.metre).min(start.distance(end) / 4.0);
            let mut least: Option<(Loss, Passed)> = None;
            for shift in [Vec3::ZERO, side, -side] {
                let mut met = passed.clone();
                let own = obstacles.between(start + inset + shift, end - inset + shift, &mut met);
                least = least.filter(|(least, _)| least.left(0.0) >= own.left(0.0)).or(Some((own, met)));
                if own == Loss::NONE {
                    break;
                }
            }
            if let Some((own, met)) = least {
                (loss, passed) = (loss.and(own), met);
            }
            if loss.left(0.0) == 0.0 {
                break;
            }
        }
        loss
    }
}
